#include "cli/spot_check.h"

#include "kernels/exact.h"
#include "oracle/populations.h"

enum { SPOTS = 256 }; /* in each zone */

typedef struct {
    int64_t count;
    double largest;
    double shift; /* of all densities alike, if this step restored the mass */
} Tally;

static Status read_cell(const Job *job, int zone, StateAge age, const int64_t cell[3], Cumulants *state,
                        Error *error)
{
    const double third = 1.0 / 3;
    double q[MOMENTS];
    TRY(solver_read_moments(job->solver, zone, age, box_round(cell, 0), q, error));
    *state = (Cumulants){1 + q[DENSITY],
                         vec3(q[UX], q[UY], q[UZ]),
                         {{third + q[SXX], q[SXY], q[SXZ]},
                          {q[SXY], third + q[SYY], q[SYZ]},
                          {q[SXZ], q[SYZ], third + q[SZZ]}}};
    return STATUS_OK;
}

static void choose_cell(Box box, int spot, int64_t cell[3])
{
    box_cell_at(box, (int64_t)(scramble((uint64_t)spot) % (uint64_t)box_cells(box)), cell);
    for (int axis = 0; axis < 3 && spot < 8; axis++)
        cell[axis] = spot >> axis & 1 ? box.hi[axis] - 1 : box.lo[axis];
}

static Status predict(const Job *job, int zone, const int64_t cell[3], Cumulants *expected, Error *error)
{
    const Split *split = &job->partition.splits[zone];
    Populations arrived;
    for (int link = 0; link < LINK_COUNT; link++) {
        int64_t from[3];
        for (int axis = 0; axis < 3; axis++) {
            from[axis] = cell[axis] - link_step(link, axis);
            /* Where a block is its own periodic neighbour, read the cell itself, which also checks its
             * ghost. */
            if (split->is_periodic[axis] &&
                box_length(solver_voxels(job->solver, zone)->box, axis) == split->cells[axis])
                from[axis] = from[axis] < 0                    ? split->cells[axis] - 1
                             : from[axis] < split->cells[axis] ? from[axis]
                                                               : 0;
        }
        Cumulants neighbour;
        TRY(read_cell(job, zone, STATE_EARLIER, from, &neighbour, error));
        arrived.f[link] = populations_from_cumulants(&neighbour).f[link];
    }
    const Lattice lattice = lattice_refined(&job->lattice, nest_substeps(&job->spec->nest, zone));
    *expected = populations_collide(&arrived, &lattice);
    return STATUS_OK;
}

static void compare(const Cumulants *found, const Cumulants *expected, Tally *tally)
{
    if (tally->count++ == 0)
        tally->shift = found->density - expected->density;
    tally->largest = fmax(tally->largest, fabs(found->density - expected->density - tally->shift));
    for (int a = 0; a < 3; a++) {
        tally->largest = fmax(tally->largest, fabs(found->velocity.v[a] - expected->velocity.v[a]));
        for (int b = 0; b < 3; b++)
            tally->largest = fmax(tally->largest, fabs(found->covariance[a][b] - expected->covariance[a][b]));
    }
}

static Status check_zones(const Job *job, Tally *tally, Error *error)
{
    for (int zone = 0; zone < job->spec->nest.count; zone++) {
        const Voxels *voxels = solver_voxels(job->solver, zone);
        for (int spot = 0; spot < SPOTS && box_cells(voxels->box) > 0; spot++) {
            int64_t cell[3];
            choose_cell(voxels->box, spot, cell);
            if (!nest_owns(&job->spec->nest, zone, cell) || voxels->solid[box_offset(voxels->box, cell)] ||
                voxels_find_cut(voxels, cell))
                continue;
            Cumulants found, expected;
            TRY(predict(job, zone, cell, &expected, error));
            TRY(read_cell(job, zone, STATE_PRESENT, cell, &found, error));
            compare(&found, &expected, tally);
        }
    }
    return STATUS_OK;
}

Status spot_check_step(const Job *job, SpotCheck *check, Error *error)
{
    Tally tally = {0};
    TRY(solver_advance(job->solver, 1, error));
    TRY(solver_reduce(job->solver, true, &check->after, error));
    TRY(job_check_flow(job, &check->after, error));
    TRY(comm_agree(job->comm, check_zones(job, &tally, error), error));
    check->difference = comm_max(job->comm, tally.largest) / job->lattice.wind_speed;
    check->cells = comm_sum(job->comm, tally.count);
    return STATUS_OK;
}
