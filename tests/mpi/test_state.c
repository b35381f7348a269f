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

/* The finer level meets the inlet, the floor and a plane of symmetry. */
static const char nested[] =
    "{wind: {speed: 1}, fluid: {kinematic_viscosity: 0.01}, grid: {cell: 0.5, levels: 2, margin: 0, wake: "
    "0},"
    " tunnel: {min: [0, 0, 0], max: [13, 10, 11], faces: {zmin: wall, ymin: symmetry}}, run: {steps: 100},"
    " start: {flow: wind, noise: 0.1}, bodies: {ball: {sphere: {centre: [2.3, 0.4, 0.9], diameter: 1.3}}}}";

/* A sheet crosses two interfaces, and the finer one also crosses a cavity that four more sheets seal. */
static const char pierced[] =
    "{wind: {speed: 1}, fluid: {kinematic_viscosity: 0.002}, tunnel: {min: [0, 0], max: [9.6, 7.2]},"
    " grid: {cell: 0.05, levels: 3, refine: {nose: {min: [2, 2], max: [4, 5]}}}, model: {walls: resolved},"
    " start: {flow: wind, noise: 0.05}, run: {steps: 100}, bodies: {"
    " sail: {box: {min: [2.1, 3.1], max: [6.3, 3.1]}, rotate: [0, 0, -5], level: 2},"
    " lid: {box: {min: [3.2, 4.63], max: [4.7, 4.63]}, level: 2},"
    " base: {box: {min: [3.2, 3.81], max: [4.7, 3.81]}, level: 2},"
    " front: {box: {min: [3.31, 3.7], max: [3.31, 4.7]}, level: 2},"
    " back: {box: {min: [4.56, 3.7], max: [4.56, 4.7]}, level: 2}}}";

/* An interface crosses a ball, a block that stands on the floor, and the floor. */
static const char crossed[] =
    "{wind: {speed: 1}, fluid: {kinematic_viscosity: 0.007}, model: {walls: resolved}, run: {steps: 100},"
    " tunnel: {min: [0, 0, 0], max: [5.5, 3.25, 3], faces: {zmin: wall, ymin: symmetry}},"
    " grid: {cell: 0.125, levels: 2, refine: {front: {min: [1, 0, 0], max: [3, 2, 1.75]}}},"
    " start: {flow: wind, noise: 0.1}, bodies: {"
    " ball: {sphere: {centre: [2.63, 0.22, 1.31], diameter: 1.4}, level: 1},"
    " block: {box: {min: [1.7, 1.2, -1], max: [3.9, 1.9, 0.6]}, rotate: [0, 0, 6], level: 1}}}";

static const char *const cases[] = {rig_tunnel, closed_channel, nested, rig_ringed, pierced, crossed};

enum { MOST_BODIES = 5 };

typedef struct {
    uint64_t digest[2];
    BodyLoad loads[MOST_BODIES];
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
        if ((kind == FACE_WALL || kind == FACE_MOVING) &&
            (face % 2 ? cell[axis] >= grid->cells[axis] : cell[axis] < 0))
            return true;
    }
    return false;
}

static const StateArray *find_array(const Solver *solver, const char *name, int level)
{
    const Registry *registry = solver_registry(solver);
    for (const StateArray *array = registry->arrays; array < registry->arrays + registry->count; array++)
        if (array->level == level && strcmp(array->name, name) == 0)
            return array;
    return NULL;
}

/* In solids and inactive cells, in ghosts and halos that stand for them, and behind walls. A brick may reach
 * past the cells that are held. */
static void poison_solids(const Job *job, int level, const VoxelSet *active)
{
    const Grid *grid = &job->spec->nest.grids[level];
    Box stored = find_array(job->solver, "moments", level)->held;
    for (int axis = 0; axis < job->spec->dimensions; axis++) {
        stored.lo[axis] -= BRICK_SIDE - 1;
        stored.hi[axis] += BRICK_SIDE - 1;
    }
    double(*values)[MOMENTS];
    ASSERT_OK(ALLOCATE(values, box_cells(stored), error));
    ASSERT_OK(solver_read_moments(job->solver, level, STATE_PRESENT, stored, *values, error));
    for (int64_t i = 0; i < box_cells(stored); i++) {
        int64_t cell[3], image[3];
        box_cell_at(stored, i, cell);
        for (int axis = 0; axis < 3; axis++)
            image[axis] = grid->faces[axis][0] == FACE_PERIODIC
                              ? (cell[axis] + grid->cells[axis]) % grid->cells[axis]
                              : size_min(size_max(cell[axis], 0), grid->cells[axis] - 1);
        if (is_behind_a_wall(grid, cell) || !voxel_set_is_fluid(active, image))
            for (int k = 0; k < MOMENTS; k++)
                values[i][k] = nan("");
    }
    ASSERT_OK(solver_write_moments(job->solver, level, stored, *values, error));
    free(values);
}

static void nothing_in_a_solid_reaches_the_fluid(void **state)
{
    Comm comm = comm_open(MPI_COMM_WORLD);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Outcome expected = plain_run(&comm, *state, cases[i], 40);
        Job job;
        rig_prepare(&job, &comm, *state, cases[i]);
        const Nest *nest = &job.spec->nest;
        VoxelSet active[NEST_MAX_LEVELS] = {0};
        for (int level = 0; level < nest_levels(nest); level++)
            ASSERT_OK(
                voxel_set_create(job.scene, level, &nest->regions[level].active, &active[level], error));
        for (int step = 0; step < 40; step++) {
            for (int level = 0; level < nest_levels(nest); level++)
                poison_solids(&job, level, &active[level]);
            ASSERT_OK(solver_advance(job.solver, 1, error));
        }
        const Outcome found = outcome_of(&job);
        assert_memory_equal(&found, &expected, sizeof found);
        for (int level = 0; level < nest_levels(nest); level++)
            voxel_set_free(&active[level]);
        job_close(&job);
    }
    comm_close(&comm);
}

/* Where the array repeats, a cell has the place of its image. */
static int64_t place_in_extent(const StateArray *array, const int64_t cell[3])
{
    int64_t image[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t lo = array->extent.lo[axis], length = box_length(array->extent, axis);
        image[axis] = lo + (cell[axis] - lo + length) % size_max(length, 1);
    }
    return box_offset(array->extent, image);
}

/* Collective. No cell is saved twice, and of a box every cell is saved. */
static void check_owners(const Comm *world, const StateArray *array, const Region *owned)
{
    const int64_t cells = box_cells(array->extent);
    uint8_t *is_saved;
    ASSERT_OK(ALLOCATE(is_saved, cells, error));
    assert_int_equal(region_cells_within(owned, array->extent), region_cells(owned));
    for (RegionCursor at = {0}; region_next_cell(owned, &at);)
        is_saved[box_offset(array->extent, at.cell)] = true;
    comm_overlay(world, is_saved, (int)cells);
    int64_t saved = 0;
    for (int64_t i = 0; i < cells; i++)
        saved += is_saved[i];
    assert_int_equal(comm_sum(world, region_cells(owned)), saved);
    assert_true(array->owned_cells ? saved > 0 : saved == cells);
    free(is_saved);
}

/* Collective. Gives every rank the whole extent, for it to free. */
static char *save(const Comm *world, const StateArray *array)
{
    Box bounds = array->owned;
    const Region owned = array->owned_cells ? *array->owned_cells : region_view(&bounds);
    const int bytes = array->element_bytes;
    char *whole, *part;
    check_owners(world, array, &owned);
    ASSERT_OK(ALLOCATE(whole, box_cells(array->extent) * bytes, error));
    ASSERT_OK(ALLOCATE(part, region_cells(&owned) * bytes, error));
    ASSERT_OK(array->read(array, owned.boxes, owned.count, part, error));
    const char *element = part;
    for (RegionCursor at = {0}; region_next_cell(&owned, &at); element += bytes)
        memcpy(whole + place_in_extent(array, at.cell) * bytes, element, (size_t)bytes);
    comm_overlay(world, whole, (int)box_cells(array->extent) * bytes);
    free(part);
    return whole;
}

static void restore(const StateArray *array, const char *whole)
{
    Box bounds = array->held;
    const Region held = array->held_cells ? *array->held_cells : region_view(&bounds);
    const int bytes = array->element_bytes;
    char *part;
    ASSERT_OK(ALLOCATE(part, region_cells(&held) * bytes, error));
    char *element = part;
    for (RegionCursor at = {0}; region_next_cell(&held, &at); element += bytes)
        memcpy(element, whole + place_in_extent(array, at.cell) * bytes, (size_t)bytes);
    ASSERT_OK(array->write(array, held.boxes, held.count, part, error));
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
        for (const StateArray *array = saved->arrays; array < saved->arrays + saved->count; array++) {
            char *whole = save(&world, array);
            if (continues)
                restore(find_array(second.solver, array->name, array->level), whole);
            free(whole);
        }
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

static void move_pointer(void *pointer, int64_t bytes)
{
    uintptr_t address;
    memcpy(&address, pointer, sizeof address);
    address += (uintptr_t)bytes;
    memcpy(pointer, &address, sizeof address);
}

/* Lowers the states' addresses, to match indices that are higher by `cells`. */
static void lower_states(Block *block, int64_t cells)
{
    ASSERT_OK(device_finish(block->device, error));
    const int64_t bytes = cells * block->precision / 8, flow_width = FLOW_WIDTH(block->precision);
    State *states[] = {&block->current, &block->next};
    for (int i = 0; i < COUNT_OF(states); i++) {
        move_pointer(&states[i]->flow.handle, -flow_width * bytes);
        move_pointer(&states[i]->stress.handle, -(SXZ - flow_width) * bytes);
        move_pointer(&states[i]->shear.handle, -(MOMENTS - SXZ) * bytes);
    }
    block->layout.count += cells;
    block->view_count += cells;
}

/* Raises every index of a box, as if that many cells came before. Lists that are made later follow it. */
static void pretend_cells_before(Block *block, int64_t cells)
{
    lower_states(block, cells);
    move_pointer(&block->is_fluid, -cells / 8);
    block->layout.origin += cells;
}

static Reduction reduce(Subdomain *subdomain)
{
    Reduction reduction;
    ASSERT_OK(reducer_run(&subdomain->reducer, &subdomain->block, true, &reduction, error));
    ASSERT_OK(comm_merge_reduction(subdomain->block.comm, &reduction, STATUS_OK, error));
    assert_true(reduction.fluid > 0);
    assert_int_equal(reduction.not_finite + reduction.runaway, 0);
    return reduction;
}

static void add_box_passes(Subdomain *subdomain)
{
    Cavities cavities = {.blocks = {&subdomain->block}};
    Tiling tiling;
    ChosenBy chosen_by;
    ASSERT_OK(cavities_find(&cavities, error));
    ASSERT_OK(subdomain_add_passes(subdomain, &cavities, error));
    cavities_free(&cavities);
    subdomain_swap(subdomain);
    ASSERT_OK(autotune_tiling(subdomain, &tiling, &chosen_by, error));
    subdomain_swap(subdomain);
    ASSERT_OK(bulk_plan(&subdomain->bulk, &subdomain->block, tiling, error));
}

/* With `wanted` cells before it, or as many as the device allows. */
static Reduction step_box(const Job *job, int64_t wanted)
{
    Subdomain subdomain = {.block = rig_block(job, job->device, 0)};
    Block *block = &subdomain.block;
    ASSERT_OK(subdomain_create(&subdomain, error));
    const int64_t spare = device_traits(job->device)->most_cells - block->layout.count;
    const int64_t cells_before = size_min(wanted, spare / 64 * 64);
    assert_true(cells_before == wanted || block->precision < 64);
    pretend_cells_before(block, cells_before);
    halo_free(&subdomain.halo, block);
    subdomain.halo = (Halo){0};
    ASSERT_OK(halo_create(&subdomain.halo, block, error));
    add_box_passes(&subdomain);
    subdomain_begin(&subdomain);
    step_table_fill(&subdomain.step_table, block, 1, 5);
    for (int slot = 0; slot < 5; slot++) {
        subdomain_update(&subdomain, slot);
        subdomain_finish(&subdomain, slot);
    }
    pretend_cells_before(block, -cells_before);
    const Reduction reduction = reduce(&subdomain);
    subdomain_free(&subdomain);
    return reduction;
}

static void raise_table(Subdomain *subdomain, int64_t cells)
{
    Device *device = subdomain->block.device;
    const Buffer table = subdomain->brick_tiles[0].table;
    const int64_t count = table.bytes / (int64_t)sizeof(uint32_t);
    uint32_t *entries;
    ASSERT_OK(ALLOCATE(entries, count, error));
    device_download(device, QUEUE_COMPUTE, entries, table, table.bytes);
    ASSERT_OK(device_finish(device, error));
    for (int64_t i = 0; i < count; i++)
        entries[i] += (uint32_t)cells;
    device_upload(device, QUEUE_COMPUTE, table, entries, table.bytes);
    ASSERT_OK(device_finish(device, error));
    free(entries);
}

/* The bulk step alone, since the kernels of lists are those that a box has. */
static Reduction step_bricks(const Job *job, bool is_at_the_limit)
{
    Subdomain subdomain = {.block = rig_block(job, job->device, 0)};
    Block *block = &subdomain.block;
    ASSERT_OK(subdomain_create(&subdomain, error));
    ASSERT_OK(brick_tiles_plan(subdomain.brick_tiles, block, false, error));
    const int64_t spare_bricks = (INT32_MAX - block->layout.count) / block->layout.brick_cells;
    /* Never none: a CPU skips missing bricks only while their index is 0, and no walls mend that here. */
    const int64_t cells_before = (is_at_the_limit ? spare_bricks : 1) * block->layout.brick_cells;
    raise_table(&subdomain, cells_before);
    lower_states(block, cells_before);
    step_table_fill(&subdomain.step_table, block, 1, 2);
    subdomain_swap(&subdomain);
    for (int slot = 0; slot < 2; slot++) {
        for (BlockPart part = 0; part < PART_COUNT; part++)
            brick_tiles_launch(subdomain.brick_tiles, block, part, subdomain.step_table.table, slot);
        subdomain_swap(&subdomain);
    }
    lower_states(block, -cells_before);
    const Reduction reduction = reduce(&subdomain);
    subdomain_free(&subdomain);
    return reduction;
}

static void check_box(const Job *job)
{
    const Reduction expected = step_box(job, 0);
    /* A GPU's tile has narrow indices at the first, and wide ones at the second. */
    for (int bits = 30; bits <= 31; bits++) {
        const Reduction found = step_box(job, INT64_C(3) << bits);
        assert_memory_equal(&found, &expected, sizeof found);
    }
}

/* Their indices stop at 31 bits, but the places of their values do not. */
static void check_bricks(const Job *job)
{
    const Reduction expected = step_bricks(job, false), found = step_bricks(job, true);
    assert_memory_equal(&found, &expected, sizeof found);
}

static void prepare_in(int precision, Job *job, const Comm *comm, const RunConfig *config, const char *yaml)
{
    *job = rig_parse(comm, config, yaml);
    job->spec->model.precision = precision;
    ASSERT_OK(job_prepare(job, error));
}

/* A reduction reads its mask from index 0, so the cells before need real bits. */
static void lengthen_mask(Reducer *reducer, Device *device, int64_t cells)
{
    enum { CHUNK = 1 << 20 };
    Buffer own = reducer->unowned;
    uint8_t *bits;
    ASSERT_OK(ALLOCATE(bits, CHUNK, error));
    ASSERT_OK(device_allocate(device, cells / 8 + own.bytes, NULL, &reducer->unowned, error));
    Buffer rest = reducer->unowned;
    memset(bits, UINT8_MAX, CHUNK);
    for (; rest.bytes > own.bytes; rest.bytes -= CHUNK) {
        device_upload(device, QUEUE_COMPUTE, rest, bits, CHUNK);
        move_pointer(&rest.handle, CHUNK);
    }
    ASSERT_OK(device_finish(device, error));
    device_copy(device, rest, own);
    ASSERT_OK(device_finish(device, error));
    device_release(device, &own);
    free(bits);
}

/* The mask takes half a gigabyte, so one rank does this once. */
static void check_reduction(const RunConfig *config)
{
    const int64_t cells_before = INT64_C(1) << 32;
    Comm alone;
    if (!rig_first_ranks(1, &alone))
        return;
    Job job;
    prepare_in(64, &job, &alone, config, rig_tunnel);
    Subdomain subdomain = {.block = rig_block(&job, job.device, 0)};
    ASSERT_OK(subdomain_create(&subdomain, error));
    subdomain_swap(&subdomain);
    const Reduction expected = reduce(&subdomain);
    lengthen_mask(&subdomain.reducer, job.device, cells_before);
    pretend_cells_before(&subdomain.block, cells_before);
    const Reduction found = reduce(&subdomain);
    assert_memory_equal(&found, &expected, sizeof found);
    pretend_cells_before(&subdomain.block, -cells_before);
    subdomain_free(&subdomain);
    job_close(&job);
    comm_close(&alone);
}

static void indices_beyond_32_bits_do_not_wrap(void **state)
{
    if (((const RunConfig *)*state)->backend == BACKEND_OPENCL)
        skip(); /* its handles are not addresses */
    Comm comm = comm_open(MPI_COMM_WORLD);
    /* In single precision a CPU's indices stop at 32 bits. */
    for (int precision = 32; precision <= 64; precision *= 2) {
        for (int i = 0; i < COUNT_OF(cases); i++) {
            Job job;
            prepare_in(precision, &job, &comm, *state, cases[i]);
            (nest_levels(&job.spec->nest) == 1 ? check_box : check_bricks)(&job);
            job_close(&job);
        }
    }
    comm_close(&comm);
    check_reduction(*state);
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
