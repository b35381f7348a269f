/* squall verify: compares a run with the oracle. Rank 0 runs that, and broadcasts its field in pieces. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "case/scalars.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "io/json.h"
#include "oracle/oracle.h"
#include "run/banner.h"

enum { PIECE_CELLS = 1 << 16, MOST_VALUES = CASE_MAX_SCALARS };
_Static_assert((int)FLOW_VALUES <= MOST_VALUES, "the flow and the scalars take turns in a piece");

typedef struct {
    Oracle *oracle;
    double *expected, *found;
    BodyLoad *loads;
    double scalar_errors[CASE_MAX_SCALARS], scalar_peaks[CASE_MAX_SCALARS];
    double velocity, pressure, force, scalar; /* the largest differences, each over its scale */
} Verification;

/* fmax() would lose a NaN. */
static void keep_largest(double *largest, double difference)
{
    *largest = isnan(difference) ? HUGE_VAL : fmax(*largest, fabs(difference));
}

static Status check_oracle_fits(const Job *job, Error *error)
{
    const int64_t needed = oracle_bytes(job->spec), available = memory_available();
    if (job->comm->rank > 0 || needed <= available)
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "%s: the oracle is serial, and needs %.4g GB of memory where there are %.4g; verify with "
                "larger cells",
                job->spec->path, 1e-9 * (double)needed, 1e-9 * (double)available);
}

static Status run_oracle(const Job *job, Verification *check, Error *error)
{
    TRY(ALLOCATE(check->expected, (int64_t)PIECE_CELLS * MOST_VALUES, error));
    TRY(ALLOCATE(check->found, (int64_t)PIECE_CELLS * MOST_VALUES, error));
    TRY(ALLOCATE(check->loads, case_object_count(job->spec), error));
    if (job->comm->rank > 0)
        return STATUS_OK;
    TRY(oracle_create(job->spec, &job->lattice, job->scene, &check->oracle, error));
    for (int64_t step = 0; step < job->lattice.steps; step++)
        oracle_step(check->oracle);
    return STATUS_OK;
}

static Status compare_box(const Job *job, Verification *check, int level, Box piece, Box own, Error *error)
{
    const double speed = job->lattice.flow_speed;
    TRY(solver_read_flow(job->solver, level, &own, 1, check->found, error));
    for (int64_t i = 0; i < box_cells(own); i++) {
        int64_t cell[3];
        box_cell_at(own, i, cell);
        if (!voxel_set_is_fluid(solver_voxels(job->solver, level), cell))
            continue;
        const double *found = &check->found[i * FLOW_VALUES];
        const double *expected = &check->expected[box_offset(piece, cell) * FLOW_VALUES];
        keep_largest(&check->pressure, (found[DENSITY] - expected[DENSITY]) / 3 / (speed * speed / 2));
        for (int k = UX; k <= UZ; k++)
            keep_largest(&check->velocity, (found[k] - expected[k]) / speed);
    }
    return STATUS_OK;
}

typedef Status BoxComparer(const Job *job, Verification *check, int level, Box piece, Box own, Error *error);

/* Rank 0 has the oracle's values, so many for each cell of the piece. */
static Status compare_own(const Job *job, Verification *check, int level, Box piece, int values,
                          BoxComparer *comparer, Error *error)
{
    comm_broadcast(job->comm, check->expected, box_cells(piece) * values * (int64_t)sizeof(double));
    const Region *own = solver_own_cells(job->solver, level, false);
    Status status = STATUS_OK;
    for (int64_t i = -1; status == STATUS_OK && region_next_within(own, piece, &i);)
        status = comparer(job, check, level, piece, box_intersection(piece, own->boxes[i]), error);
    return comm_agree(job->comm, status, error);
}

/* The level owns all of the piece. */
static Status compare_piece(const Job *job, Verification *check, int level, Box piece, Error *error)
{
    for (int64_t i = 0; check->oracle && i < box_cells(piece); i++) {
        int64_t cell[3];
        box_cell_at(piece, i, cell);
        oracle_flow(check->oracle, level, cell, &check->expected[i * FLOW_VALUES]);
    }
    return compare_own(job, check, level, piece, FLOW_VALUES, compare_box, error);
}

static Status compare_scalars_in(const Job *job, Verification *check, int level, Box piece, Box own,
                                 Error *error)
{
    const int scalars = job->spec->scalar_count;
    const Region cells = region_view(&own);
    TRY(solver_read_scalars(job->solver, selection_of_level(level), &cells, check->found, error));
    for (int k = 0; k < scalars; k++) {
        const double unit = scalar_unit(job->spec, &job->lattice, k);
        for (RegionCursor at = {0}; region_next_cell(&cells, &at);) {
            const double expected = check->expected[box_offset(piece, at.cell) * scalars + k];
            keep_largest(&check->scalar_peaks[k], expected);
            keep_largest(&check->scalar_errors[k],
                         unit * check->found[box_offset(own, at.cell) * scalars + k] - expected);
        }
    }
    return STATUS_OK;
}

static Status compare_scalars(const Job *job, Verification *check, int level, Box piece, Error *error)
{
    const int scalars = job->spec->scalar_count;
    for (int64_t i = 0; check->oracle && i < box_cells(piece) * scalars; i++) {
        int64_t cell[3];
        box_cell_at(piece, i / scalars, cell);
        check->expected[i] = oracle_concentration(check->oracle, level, cell, (int)(i % scalars));
    }
    return compare_own(job, check, level, piece, scalars, compare_scalars_in, error);
}

/* `scale` is the force for a coefficient of 1. */
static void compare_zone_flow(const Job *job, Verification *check, int object, double scale)
{
    const BodyLoad *found = &check->loads[object];
    const double speed = job->lattice.flow_speed,
                 volume = scene_zone(job->scene, object - job->spec->body_count)->volume;
    Vec3 momentum;
    double work;
    oracle_zone_flow(check->oracle, object, &momentum, &work);
    keep_largest(&check->force, vec3_length(vec3_subtract(found->momentum, momentum)) / (speed * volume));
    keep_largest(&check->force, (found->work - work) / (scale * speed));
}

static void compare_loads(const Job *job, Verification *check)
{
    const Case *spec = job->spec;
    const double cell = spec->grid.cell,
                 area = spec->reference.area / (spec->dimensions == 3 ? cell * cell : cell);
    const double scale = job->lattice.flow_speed * job->lattice.flow_speed / 2 * area;
    solver_take_loads(job->solver, check->loads);
    for (int body = 0; check->oracle && body < case_object_count(spec); body++) {
        if (case_is_terrain(spec, body))
            continue;
        if (body >= spec->body_count)
            compare_zone_flow(job, check, body, scale);
        Vec3 force, moment;
        oracle_load(check->oracle, body, &force, &moment);
        for (int axis = 0; axis < 3; axis++) {
            keep_largest(&check->force, (check->loads[body].force.v[axis] - force.v[axis]) / scale);
            keep_largest(&check->force, (check->loads[body].moment.v[axis] - moment.v[axis]) /
                                            (scale * spec->reference.length / cell));
        }
    }
}

static Status compare(const Job *job, Verification *check, Error *error)
{
    FlowStats stats;
    TRY(solver_advance(job->solver, job->lattice.steps, error));
    TRY(solver_reduce(job->solver, true, &stats, error));
    TRY(job_check_flow(job, &stats, error));
    TRY(comm_agree(job->comm, run_oracle(job, check, error), error));

    for (int level = 0; level < nest_levels(&job->spec->nest); level++) {
        const Region *owned = &job->spec->nest.regions[level].owned;
        for (const Box *whole = owned->boxes; whole < owned->boxes + owned->count; whole++) {
            for (int64_t offset = 0; offset < box_cells(*whole);) {
                const Box piece = box_piece(*whole, offset, PIECE_CELLS);
                TRY(compare_piece(job, check, level, piece, error));
                if (job->spec->scalar_count > 0)
                    TRY(compare_scalars(job, check, level, piece, error));
                offset += box_cells(piece);
            }
        }
    }
    compare_loads(job, check);
    check->velocity = comm_max(job->comm, check->velocity);
    check->pressure = comm_max(job->comm, check->pressure);
    for (int k = 0; k < job->spec->scalar_count; k++) {
        const double peak = comm_max(job->comm, check->scalar_peaks[k]),
                     worst = comm_max(job->comm, check->scalar_errors[k]);
        keep_largest(&check->scalar, worst == 0 ? 0 : worst / peak);
    }
    return STATUS_OK;
}

static Status report(const Job *job, const Options *options, const Verification *check, Error *error)
{
    const double tolerance = options->tolerance;
    const bool has_passed = check->velocity <= tolerance && check->scalar <= tolerance;
    if (options->json) {
        json_t *result = json_pack("{sososososbsI}", "linf_over_u", json_figure(check->velocity), "linf_cp",
                                   json_figure(check->pressure), "linf_coefficients",
                                   json_figure(check->force), "tolerance", json_figure(tolerance), "passed",
                                   has_passed, "steps", (json_int_t)job->lattice.steps);
        if (job->spec->scalar_count > 0)
            result = json_with(result, "linf_scalars", json_figure(check->scalar));
        TRY(print_json(job->comm, banner_describe(job, result), error));
    } else if (job->comm->rank == 0) {
        if (job->spec->scalar_count > 0)
            printf("linf_scalars %.3g\n", check->scalar);
        printf("linf_over_u %.3g\nlinf_cp %.3g\nlinf_coefficients %.3g\n%s after %" PRId64
               " steps, with tolerance %g\n",
               check->velocity, check->pressure, check->force, has_passed ? "Passed" : "Failed",
               job->lattice.steps, tolerance);
    }
    if (has_passed)
        return STATUS_OK;
    const bool is_scalar = check->velocity <= tolerance;
    return FAIL(error, STATUS_CHECK_FAILED,
                "the %s backend differs from the oracle by %.3g of %s, over the tolerance of %g",
                backend_name(job->binding.backend), is_scalar ? check->scalar : check->velocity,
                is_scalar ? "a scalar's peak" : "the wind speed", tolerance);
}

Status command_verify(Job *job, const Options *options, Error *error)
{
    TRY(job_read_case(job, error));
    if (job->spec->start.from)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: the oracle cannot take start.from; verify with --set start={}", job->spec->path);
    job->spec->start.coarse_grids = 0; /* the oracle starts on the case's own grid */
    TRY(job_plan(job, error));
    TRY(comm_agree(job->comm, check_oracle_fits(job, error), error));
    TRY(job_build(job, error));
    banner_tell(job);

    Verification check = {0};
    Status status = compare(job, &check, error);
    if (status == STATUS_OK)
        status = report(job, options, &check, error);
    oracle_destroy(check.oracle);
    free(check.expected);
    free(check.found);
    free(check.loads);
    return status;
}
