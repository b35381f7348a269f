/* A run depends only on its registered arrays: not on solid cells, the split or the width of indices. */
#include "rig.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "solver/hierarchy.h"

static const char closed_channel[] =
    "{wind: {speed: 1}, fluid: {kinematic_viscosity: 0.05, acceleration: [0.001, 0]}, grid: {cell: 1},"
    " tunnel: {min: [0, 0], max: [19, 13], faces: {x: periodic, ymin: wall, ymax: moving}}, run: {steps: "
    "100},"
    " bodies: {post: {cylinder: {centre: [9.3, 6.1], diameter: 5}}}}";

/* The finer zone meets the inlet, the floor and a plane of symmetry. */
static const char nested[] =
    "{wind: {speed: 1}, fluid: {kinematic_viscosity: 0.01}, grid: {cell: 0.5, levels: 2, margin: 0, wake: "
    "0},"
    " tunnel: {min: [0, 0, 0], max: [13, 10, 11], faces: {zmin: wall, ymin: symmetry}}, run: {steps: 100},"
    " start: {flow: wind, noise: 0.1}, bodies: {ball: {sphere: {centre: [2.3, 0.4, 0.9], diameter: 1.3}}}}";

static const char *const cases[] = {rig_tunnel, closed_channel, nested};

typedef struct {
    uint64_t digest[2];
    BodyLoad loads[2];
} Outcome;

static Outcome outcome_of(const Job *job)
{
    FlowStats reduction;
    ASSERT_OK(solver_reduce(job->solver, true, &reduction, error));
    assert_int_equal(reduction.not_finite + reduction.runaway, 0);
    Outcome outcome = {.digest = {reduction.digest[0], reduction.digest[1]}};
    solver_take_loads(job->solver, outcome.loads);
    assert_true(fabs(outcome.loads[0].force.v[0]) > 0);
    return outcome;
}

static Outcome plain_run(const Comm *comm, const RunConfig *config, const char *yaml, int64_t steps)
{
    Job job;
    rig_prepare(&job, comm, config, yaml);
    ASSERT_OK(solver_advance(job.solver, steps, error));
    const Outcome outcome = outcome_of(&job);
    job_close(&job);
    return outcome;
}

static bool is_behind_a_wall(const Grid *grid, const int64_t cell[3])
{
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        const FaceKind kind = grid->faces[axis][face % 2];
        if ((kind == FACE_WALL || kind == FACE_MOVING) && cell[axis] == (face % 2 ? grid->cells[axis] : -1))
            return true;
    }
    return false;
}

static Voxels whole_zone(const Job *job, int zone)
{
    const Nest *nest = &job->spec->nest;
    Voxels whole;
    ASSERT_OK(voxels_create(job->scene, nest->zones[zone].level, nest_stepped(nest, zone), &whole, error));
    if (zone + 1 < nest->count)
        voxels_fill(&whole, nest_hidden(nest, zone + 1));
    return whole;
}

/* In solids and covered cells, in ghosts and halos that stand for them, and behind walls. */
static void poison_solids(const Job *job, int zone, const Voxels *whole)
{
    const Grid *grid = nest_grid(&job->spec->nest, zone);
    const StateArray *moments = registry_find(solver_registry(job->solver), "moments", zone);
    double(*values)[MOMENTS];
    ASSERT_OK(ALLOCATE(values, box_cells(moments->held), error));
    ASSERT_OK(solver_read_moments(job->solver, zone, STATE_PRESENT, moments->held, *values, error));
    for (int64_t i = 0; i < box_cells(moments->held); i++) {
        int64_t cell[3], image[3];
        box_cell_at(moments->held, i, cell);
        for (int axis = 0; axis < 3; axis++)
            image[axis] = grid->faces[axis][0] == FACE_PERIODIC
                              ? (cell[axis] + grid->cells[axis]) % grid->cells[axis]
                              : size_min(size_max(cell[axis], 0), grid->cells[axis] - 1);
        for (int k = 0; k < MOMENTS; k++)
            if (is_behind_a_wall(grid, cell) || whole->solid[box_offset(whole->box, image)])
                values[i][k] = nan("");
    }
    ASSERT_OK(solver_write_moments(job->solver, zone, moments->held, *values, error));
    free(values);
}

static void nothing_in_a_solid_reaches_the_fluid(void **state)
{
    Comm comm = comm_open(MPI_COMM_WORLD);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Outcome expected = plain_run(&comm, *state, cases[i], 40);
        Job job;
        rig_prepare(&job, &comm, *state, cases[i]);
        Voxels wholes[NEST_MAX_ZONES];
        const int zones = job.spec->nest.count;
        for (int zone = 0; zone < zones; zone++)
            wholes[zone] = whole_zone(&job, zone);
        for (int step = 0; step < 40; step++) {
            for (int zone = 0; zone < zones; zone++)
                poison_solids(&job, zone, &wholes[zone]);
            ASSERT_OK(solver_advance(job.solver, 1, error));
        }
        const Outcome found = outcome_of(&job);
        assert_memory_equal(&found, &expected, sizeof found);
        for (int zone = 0; zone < zones; zone++)
            voxels_free(&wholes[zone]);
        job_close(&job);
    }
    comm_close(&comm);
}

/* Moves an array's elements between a box of its own and the whole extent. */
static void copy_elements(const StateArray *array, Box box, char *part, char *whole, bool is_saving)
{
    for (int64_t i = 0; i < box_cells(box); i++) {
        int64_t cell[3];
        box_cell_at(box, i, cell);
        for (int axis = 0; axis < 3; axis++) {
            const int64_t lo = array->extent.lo[axis], length = box_length(array->extent, axis);
            cell[axis] += cell[axis] < lo ? length : cell[axis] < lo + length ? 0 : -length;
        }
        char *in_whole = whole + box_offset(array->extent, cell) * array->element_bytes;
        char *in_part = part + i * array->element_bytes;
        memcpy(is_saving ? in_whole : in_part, is_saving ? in_part : in_whole, (size_t)array->element_bytes);
    }
}

static void hand_over(const Comm *world, const StateArray *from, const StateArray *to)
{
    char *whole, *part;
    ASSERT_OK(ALLOCATE(whole, box_cells(from->extent) * from->element_bytes, error));
    ASSERT_OK(ALLOCATE(part, box_cells(from->extent) * from->element_bytes, error));
    assert_int_equal(comm_sum(world, box_cells(from->owned)), box_cells(from->extent));
    ASSERT_OK(from->read(from, from->owned, part, error));
    copy_elements(from, from->owned, part, whole, true);
    comm_overlay(world, whole, (int)box_cells(from->extent) * from->element_bytes);
    if (to) {
        copy_elements(to, to->held, part, whole, false);
        ASSERT_OK(to->write(to, to->held, part, error));
    }
    free(whole);
    free(part);
}

/* Part-way through the ramp, a row of forces and an interval of the mass correction. */
static void registered_arrays_continue_a_run_on_other_ranks(void **state)
{
    Comm world = comm_open(MPI_COMM_WORLD), fewer;
    const bool continues = rig_first_ranks((int)size_max(world.size - 1, 1), &fewer);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Outcome expected = plain_run(&world, *state, cases[i], 70);
        Job first, second;
        rig_prepare(&first, &world, *state, cases[i]);
        ASSERT_OK(solver_advance(first.solver, 23, error));
        if (continues)
            rig_prepare(&second, &fewer, *state, cases[i]);
        const Registry *saved = solver_registry(first.solver);
        for (const StateArray *array = saved->arrays; array < saved->arrays + saved->count; array++)
            hand_over(&world, array,
                      continues ? registry_find(solver_registry(second.solver), array->name, array->zone)
                                : NULL);
        job_close(&first);
        if (!continues)
            continue;
        ASSERT_OK(solver_advance(second.solver, 47, error));
        const Outcome found = outcome_of(&second);
        assert_memory_equal(&found, &expected, sizeof found);
        job_close(&second);
    }
    if (continues)
        comm_close(&fewer);
    comm_close(&world);
}

static void move_handle(Buffer *buffer, int64_t bytes)
{
    uintptr_t address;
    memcpy(&address, &buffer->handle, sizeof address);
    address += (uintptr_t)bytes;
    memcpy(&buffer->handle, &address, sizeof address);
}

/* Raises every index and lowers every address to match, as if that many cells came before. */
static void pretend_cells_before(Subdomain *subdomain, int64_t cells)
{
    Block *block = &subdomain->block;
    State *states[] = {&block->current, &block->next};
    for (int i = 0; i < COUNT_OF(states); i++) {
        move_handle(&states[i]->flow, -16 * cells);
        move_handle(&states[i]->stress, -16 * cells);
        move_handle(&states[i]->shear, -8 * cells);
    }
    move_handle(&subdomain->reducer.unowned, -cells / 8);
    block->layout.origin += cells;
    block->layout.count += cells;
    subdomain->faces.args.layout = block->layout;
    ASSERT_OK(device_finish(block->device, error));
    Tiling tiling;
    ChosenBy chosen_by;
    ASSERT_OK(autotune_tiling(subdomain, block->layout.count, &tiling, &chosen_by, error));
    bulk_free(&subdomain->bulk, block);
    ASSERT_OK(bulk_plan(&subdomain->bulk, block, &subdomain->voxels, tiling, error));
}

static Reduction run_subdomain(const Job *job, int64_t cells_before)
{
    Subdomain subdomain = {.block = {.comm = job->comm,
                                     .device = job->device,
                                     .spec = job->spec,
                                     .lattice = job->lattice,
                                     .split = job->partition.splits[0]}};
    Reduction reduction;
    ASSERT_OK(subdomain_create(&subdomain, job->scene, false, error));
    pretend_cells_before(&subdomain, cells_before);
    subdomain_begin(&subdomain);
    step_table_fill(&subdomain.step_table, &subdomain.block, 1, 5);
    for (int slot = 0; slot < 5; slot++) {
        subdomain_update(&subdomain, slot);
        subdomain_finish(&subdomain, slot);
    }
    ASSERT_OK(reducer_run(&subdomain.reducer, &subdomain.block, true, &reduction, error));
    pretend_cells_before(&subdomain, -cells_before);
    subdomain_free(&subdomain);
    return reduction;
}

static void indices_beyond_32_bits_do_not_wrap(void **state)
{
    if (((const RunConfig *)*state)->backend == BACKEND_OPENCL)
        skip(); /* its handles are not addresses */
    Comm comm = comm_open(MPI_COMM_WORLD);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Job job;
        rig_prepare(&job, &comm, *state, cases[i]);
        const Reduction expected = run_subdomain(&job, 0);
        assert_true(expected.fluid > 0);
        /* A GPU's tile has narrow indices at the first, and wide ones at the second. */
        for (int bits = 30; bits <= 31; bits++) {
            const Reduction found = run_subdomain(&job, INT64_C(3) << bits);
            assert_memory_equal(&found, &expected, sizeof found);
        }
        job_close(&job);
    }
    comm_close(&comm);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_in_a_solid_reaches_the_fluid),
        cmocka_unit_test(registered_arrays_continue_a_run_on_other_ranks),
        cmocka_unit_test(indices_beyond_32_bits_do_not_wrap),
    };
    return rig_main(argc, argv, tests, COUNT_OF(tests));
}
