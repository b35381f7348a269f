#include "solver/solver.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "solver/block/number.h"
#include "solver/boundary/wall_motion.h"
#include "solver/hierarchy.h"
#include "solver/readout.h"
#include "solver/state_fields.h"
#include "solver/wall_sums.h"

/* Interpolated and moving walls leak up to 1e-5 of the mass a step. Without an outlet nothing puts that
 * right, so the mean density is restored, at intervals that keep its drift between these bounds. */
static const double small_drift = 5e-6, large_drift = 2e-5;
enum { LONGEST_MASS_INTERVAL = 32 };

_Static_assert(1 << (NEST_MAX_LEVELS - 1) <= LOAD_MAX_STEPS, "loads are collected between coarsest steps");

struct Solver {
    SolverSetup setup;
    Hierarchy hierarchy;
    Registry registry;
    bool restores_mass;
    struct {
        int64_t step, loads_since;
        int64_t mass_interval; /* a power of two */
    } clock;
    ExactSum *load_sums, *fresh_sums; /* LOAD_SUMS a subject: over all ranks, and being collected */
    WallSums wall_sums;
    double reduction_seconds;
    int64_t views_step; /* the step that the views show */
};

static const Nest *nest_of(const Solver *solver)
{
    return &solver->setup.spec->nest;
}

static Subdomain *subdomain_of(const Solver *solver, int level)
{
    return &solver->hierarchy.subdomains[level];
}

/* The subjects are the case's objects, and then the flow through each zone. */
static int load_sum_count(const Solver *solver)
{
    return (case_object_count(solver->setup.spec) + case_zone_count(solver->setup.spec)) * LOAD_SUMS;
}

static Status allocate(const SolverSetup *setup, Solver **result, Error *error)
{
    TRY(ALLOCATE(*result, 1, error));
    Solver *solver = *result;
    const Grid *grid = &setup->spec->grid;
    solver->setup = *setup;
    solver->restores_mass = !grid_has_face(grid, FACE_OUTLET) &&
                            (setup->spec->body_count > 0 || grid_has_face(grid, FACE_MOVING));
    solver->clock.mass_interval = 1;
    solver->views_step = -1;
    solver->wall_sums.hierarchy = &solver->hierarchy;
    TRY(ALLOCATE(solver->load_sums, load_sum_count(solver), error));
    return ALLOCATE(solver->fresh_sums, load_sum_count(solver) + 1, error);
}

static void register_state(Solver *solver)
{
    const int rank = solver->setup.comm->rank;
    for (int level = 0; level < nest_levels(nest_of(solver)); level++)
        state_fields_register(subdomain_of(solver, level), &solver->registry);
    registry_add_shared(&solver->registry, "clock", &solver->clock, sizeof solver->clock / sizeof(int64_t),
                        sizeof(int64_t), rank);
    registry_add_shared(&solver->registry, "load_sums", solver->load_sums, load_sum_count(solver),
                        sizeof(ExactSum), rank);
}

static Status begin(Solver *solver, Error *error)
{
    FlowStats stats;
    const SolverSetup *setup = &solver->setup;
    const Block prototype = {.comm = setup->comm,
                             .device = setup->device,
                             .spec = setup->spec,
                             .scene = setup->scene,
                             .partition = setup->partition,
                             .mpi_reads_device = setup->mpi_reads_device,
                             .lattice = *setup->lattice};
    TRY(hierarchy_create(&solver->hierarchy, &prototype, error));
    register_state(solver);
    for (int level = 0; level < nest_levels(nest_of(solver)); level++)
        subdomain_begin(subdomain_of(solver, level));
    TRY(solver_reduce(solver, false, &stats, error));
    if (stats.cells == 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: the bodies fill the tunnel, and leave no fluid",
                    solver->setup.spec->path);
    return STATUS_OK;
}

Status solver_create(const SolverSetup *setup, Solver **result, Error *error)
{
    Status status = comm_agree(setup->comm, allocate(setup, result, error), error);
    if (status == STATUS_OK)
        status = begin(*result, error);
    if (status != STATUS_OK) {
        solver_destroy(*result);
        *result = NULL;
    }
    return status;
}

void solver_destroy(Solver *solver)
{
    if (!solver)
        return;
    hierarchy_free(&solver->hierarchy);
    wall_sums_free(&solver->wall_sums);
    free(solver->load_sums);
    free(solver->fresh_sums);
    free(solver);
}

static Status collect_loads(Solver *solver, Error *error)
{
    const int count = load_sum_count(solver);
    memset(solver->fresh_sums, 0, (size_t)count * sizeof(ExactSum));
    Status status = STATUS_OK;
    for (int level = 0; level < nest_levels(nest_of(solver)) && status == STATUS_OK; level++) {
        Subdomain *subdomain = subdomain_of(solver, level);
        wall_sums_accumulate(&solver->wall_sums, level);
        status = loads_collect(&subdomain->walls.loads, &subdomain->block, solver->fresh_sums, error);
        if (status == STATUS_OK && subdomain->sources.cells.count > 0)
            status = loads_collect(&subdomain->sources.loads, &subdomain->block,
                                   &solver->fresh_sums[(int64_t)solver->setup.spec->body_count * LOAD_SUMS],
                                   error);
        if (status == STATUS_OK && subdomain->turning.count > 0)
            status = loads_collect(&subdomain->turning.loads, &subdomain->block, solver->fresh_sums, error);
    }
    const double start = clock_seconds();
    TRY(comm_sum_exact(solver->setup.comm, solver->fresh_sums, count, status, error));
    solver->reduction_seconds += clock_seconds() - start;
    for (int i = 0; i < count; i++)
        solver->load_sums[i] = exact_add(solver->load_sums[i], solver->fresh_sums[i]);
    return STATUS_OK;
}

static Status restore_mass(Solver *solver, Error *error)
{
    FlowStats stats;
    TRY(solver_reduce(solver, false, &stats, error));
    for (int level = 0; level < nest_levels(nest_of(solver)); level++)
        subdomain_shift_density(subdomain_of(solver, level), -stats.mean_density);
    int64_t *interval = &solver->clock.mass_interval;
    if (fabs(stats.mean_density) > large_drift)
        *interval = size_max(*interval / 2, 1);
    else if (fabs(stats.mean_density) < small_drift && solver->clock.step % (2 * *interval) == 0)
        *interval = size_min(2 * *interval, LONGEST_MASS_INTERVAL);
    return STATUS_OK;
}

static int load_interval(const Solver *solver)
{
    return LOAD_MAX_STEPS / nest_finest_substeps(nest_of(solver));
}

/* The steps up to the next at which the host has something to do. */
static int next_batch(const Solver *solver, int64_t done, int64_t steps)
{
    const int64_t interval = solver->clock.mass_interval;
    const int64_t batch = size_min(size_min(hierarchy_longest_batch(&solver->hierarchy), steps - done),
                                   load_interval(solver) - done % load_interval(solver));
    return (int)(solver->restores_mass ? size_min(batch, interval - solver->clock.step % interval) : batch);
}

Status solver_advance(Solver *solver, int64_t steps, Error *error)
{
    for (int64_t done = 0; done < steps;) {
        const int batch = next_batch(solver, done, steps);
        hierarchy_advance(&solver->hierarchy, solver->clock.step + 1, batch);
        solver->clock.step += batch;
        done += batch;
        if (solver->restores_mass && solver->clock.step % solver->clock.mass_interval == 0)
            TRY(restore_mass(solver, error));
        if (done == steps || done % load_interval(solver) == 0)
            TRY(collect_loads(solver, error));
    }
    return STATUS_OK;
}

int64_t solver_step(const Solver *solver)
{
    return solver->clock.step;
}

static Status reduce_own_cells(Solver *solver, bool is_thorough, Reduction *total, Error *error)
{
    *total = reduction_identity();
    for (int level = 0; level < nest_levels(nest_of(solver)); level++) {
        Subdomain *subdomain = subdomain_of(solver, level);
        Reduction part;
        TRY(reducer_run(&subdomain->reducer, &subdomain->block, is_thorough, &part, error));
        *total = reduction_merge(*total, part);
    }
    return STATUS_OK;
}

static CellPlace place_of_number(const Solver *solver, int64_t number)
{
    CellPlace place;
    place.level = nest_cell_of_number(nest_of(solver), number, place.cell);
    return place;
}

Status solver_reduce(Solver *solver, bool is_thorough, FlowStats *stats, Error *error)
{
    device_wait(solver->setup.device, QUEUE_COMPUTE); /* queued steps are not the reduction's time */
    const double start = clock_seconds();
    Reduction exact;
    const Status status = reduce_own_cells(solver, is_thorough, &exact, error);
    TRY(comm_merge_reduction(solver->setup.comm, &exact, status, error));
    solver->reduction_seconds += clock_seconds() - start;

    const int precision = solver->setup.spec->model.precision;
    const double counted = (double)size_max(exact.volume - exact.not_finite - exact.runaway, 1);
    const bool has_extremes = exact.fastest != GREATEST_KEY;
    *stats = (FlowStats){
        .cells = exact.fluid,
        .volume = exact.volume,
        .mean_speed_squared = number_from_sum(exact.speed_squared, REDUCTION_BITS) / counted,
        .speed_min = has_extremes ? sqrt(number_from_key(exact.speed_squared_min, precision)) : nan(""),
        .speed_max = has_extremes ? sqrt(number_from_key(exact.speed_squared_max, precision)) : nan(""),
        .mean_density = number_from_sum(exact.density, REDUCTION_BITS) / counted,
        .density_min = has_extremes ? number_from_key(exact.density_min, precision) : nan(""),
        .density_max = has_extremes ? number_from_key(exact.density_max, precision) : nan(""),
        .fastest = place_of_number(solver, exact.fastest),
        .first_bad = place_of_number(solver, exact.first_bad),
        .not_finite = exact.not_finite,
        .runaway = exact.runaway,
        .digest = {exact.digest[0], exact.digest[1]},
    };
    return STATUS_OK;
}

bool solver_load_is_in_range(const Solver *solver, int object)
{
    return solver->load_sums[(int64_t)object * LOAD_SUMS + LOAD_OVERFLOWS].low == 0;
}

/* `steps` are the finest level's. */
static void peek_flow(const Solver *solver, int object, double steps, BodyLoad *load)
{
    const ExactSum *sums =
        &solver->load_sums[(int64_t)(object + case_zone_count(solver->setup.spec)) * LOAD_SUMS];
    for (int axis = 0; axis < 3; axis++)
        load->momentum.v[axis] =
            number_from_sum(sums[axis], LOAD_BITS) * nest_finest_substeps(nest_of(solver)) / steps;
    load->work = number_from_sum(sums[3], LOAD_BITS) / steps;
}

void solver_peek_loads(const Solver *solver, BodyLoad *loads)
{
    const SolverSetup *setup = &solver->setup;
    const int substeps = nest_finest_substeps(nest_of(solver));
    const Lattice finest = lattice_refined(setup->lattice, substeps);
    const double steps = (double)(solver->clock.step - solver->clock.loads_since) * substeps;
    const double arm_scale = loads_arm_scale(&setup->spec->grid);
    const Vec3 reference = surface_point_in_cells(&setup->spec->grid, setup->spec->reference.centre);
    for (int body = 0; body < case_object_count(setup->spec); body++) {
        const int zone = body - setup->spec->body_count;
        const ExactSum *sums = &solver->load_sums[(int64_t)body * LOAD_SUMS];
        const double divisor = solver_load_is_in_range(solver, body) ? steps : nan("");
        BodyLoad *load = &loads[body];
        for (int axis = 0; axis < 3; axis++) {
            load->force.v[axis] = number_from_sum(sums[axis], LOAD_BITS) / divisor;
            load->moment.v[axis] = number_from_sum(sums[3 + axis], LOAD_BITS) / arm_scale / divisor;
        }
        if (zone >= 0)
            peek_flow(solver, body, divisor, load);
        const Vec3 centre =
            zone >= 0
                ? surface_point_in_cells(&setup->spec->grid, scene_zone(setup->scene, zone)->centre)
                : surface_motion_of(setup->spec, &finest, setup->scene, SURFACE_FIRST_BODY + body).centre;
        load->moment = vec3_add(load->moment, vec3_cross(vec3_subtract(centre, reference), load->force));
    }
}

void solver_take_loads(Solver *solver, BodyLoad *loads)
{
    solver_peek_loads(solver, loads);
    memset(solver->load_sums, 0, (size_t)load_sum_count(solver) * sizeof(ExactSum));
    solver->clock.loads_since = solver->clock.step;
}

WallSums *solver_wall_sums(Solver *solver)
{
    return &solver->wall_sums;
}

const Turning *solver_turning(const Solver *solver)
{
    return &subdomain_of(solver, 0)->turning;
}

const VoxelSet *solver_voxels(const Solver *solver, int level)
{
    return &subdomain_of(solver, level)->block.cells.voxels;
}

const Region *solver_own_cells(const Solver *solver, int level, bool is_view)
{
    const BlockCells *cells = &subdomain_of(solver, level)->block.cells;
    return is_view ? &cells->own_in_view : &cells->own;
}

Status solver_read_flow(Solver *solver, int level, const Box *boxes, int count, double *values, Error *error)
{
    return readout_flow(subdomain_of(solver, level), selection_of_level(level), boxes, count, values, error);
}

void solver_show_midstep(Solver *solver, bool is_shown)
{
    for (int level = 0; level < nest_levels(nest_of(solver)); level++) {
        const Subdomain *subdomain = subdomain_of(solver, level);
        (is_shown ? midstep_show : midstep_hide)(&subdomain->sources.midstep, &subdomain->block);
    }
    if (is_shown && case_zone_count(solver->setup.spec) > 0)
        solver->views_step = -1; /* they share the scratch state */
}

Status solver_prepare_views(Solver *solver, Error *error)
{
    return hierarchy_prepare_views(&solver->hierarchy, error);
}

void solver_update_views(Solver *solver)
{
    if (solver->views_step != solver->clock.step)
        hierarchy_update_views(&solver->hierarchy);
    solver->views_step = solver->clock.step;
}

Status solver_read_selection(Solver *solver, Selection selection, const Region *indices, double *values,
                             Error *error)
{
    return readout_flow(subdomain_of(solver, selection.level), selection, indices->boxes, indices->count,
                        values, error);
}

Status solver_read_marks(Solver *solver, Selection selection, const Region *indices, uint8_t *marks,
                         Error *error)
{
    return readout_marks(subdomain_of(solver, selection.level), selection, indices, marks, error);
}

Status solver_read_scalars(Solver *solver, Selection selection, const Region *indices, double *values,
                           Error *error)
{
    return readout_scalars(subdomain_of(solver, selection.level), selection, indices, values, error);
}

Status solver_read_fluid_shares(Solver *solver, Selection selection, const Region *indices, double *shares,
                                Error *error)
{
    return readout_fluid_shares(subdomain_of(solver, selection.level), selection, indices, shares, error);
}

Status solver_create_averager(Solver *solver, Selection selection, Averager **result, Error *error)
{
    return averager_create(subdomain_of(solver, selection.level), selection, result, error);
}

Status solver_finish(Solver *solver, Error *error)
{
    return device_finish(solver->setup.device, error);
}

Status solver_read_moments(Solver *solver, int level, StateAge age, Box box, double *values, Error *error)
{
    Subdomain *subdomain = subdomain_of(solver, level);
    StateCells cells = state_cells(&subdomain->block, &box, 1);
    cells.state = age == STATE_PRESENT ? subdomain->block.current : subdomain->block.next;
    return host_copy_read(&subdomain->host_copy, &cells, MOMENTS, values, error);
}

Status solver_write_moments(Solver *solver, int level, Box box, const double *values, Error *error)
{
    Subdomain *subdomain = subdomain_of(solver, level);
    const StateCells cells = state_cells(&subdomain->block, &box, 1);
    return host_copy_write(&subdomain->host_copy, &cells, values, error);
}

Status solver_read_eddy_viscosity(Solver *solver, int level, Box box, double *values, Error *error)
{
    Subdomain *subdomain = subdomain_of(solver, level);
    const StateCells cells = state_cells(&subdomain->block, &box, 1);
    return host_copy_read_reals(&subdomain->host_copy, &cells, subdomain->block.eddy_viscosity, values,
                                error);
}

Status solver_read_nu_tilde(Solver *solver, int level, Box box, double *values, Error *error)
{
    Subdomain *subdomain = subdomain_of(solver, level);
    const StateCells cells = state_cells(&subdomain->block, &box, 1);
    return host_copy_read_reals(&subdomain->host_copy, &cells, subdomain->block.nu_tilde, values, error);
}

Status solver_write_nu_tilde(Solver *solver, int level, Box box, const double *values, Error *error)
{
    Subdomain *subdomain = subdomain_of(solver, level);
    const StateCells cells = state_cells(&subdomain->block, &box, 1);
    return host_copy_write_reals(&subdomain->host_copy, &cells, subdomain->block.nu_tilde, values, error);
}

void solver_start_as_written(Solver *solver)
{
    for (int level = 0; level < nest_levels(nest_of(solver)); level++) {
        Subdomain *subdomain = subdomain_of(solver, level);
        band_clear_outside(&subdomain->band, &subdomain->block);
        subdomain_swap(subdomain);
        subdomain_begin(subdomain);
    }
}

const Registry *solver_registry(const Solver *solver)
{
    return &solver->registry;
}

SolverTiles solver_tiles(const Solver *solver)
{
    static const char *const choosers[] = {
        [CHOSEN_BY_RULE] = "rule", [CHOSEN_BY_AUTOTUNE] = "trial", [CHOSEN_BY_CACHE] = "cache"};
    const Subdomain *finest = subdomain_of(solver, 0);
    const bool has_bricks = block_has_bricks(&finest->block);
    const Tiling *tiling = has_bricks ? &finest->brick_tiles[0].tiling : &finest->bulk.tiling;
    const int side = has_bricks ? BRICK_SIDE : 1;
    return (SolverTiles){
        {side * tiling->size[0], side * tiling->size[1], (finest->block.is_2d ? 1 : side) * tiling->size[2]},
        tiling->strip,
        choosers[solver->hierarchy.tiling_chosen_by]};
}

SolverWaits solver_waits(const Solver *solver)
{
    return (SolverWaits){hierarchy_wait_seconds(&solver->hierarchy),
                         solver->reduction_seconds + hierarchy_reflux_seconds(&solver->hierarchy)};
}

void solver_time_passes(Solver *solver, double seconds[PASS_COUNT])
{
    hierarchy_time_passes(&solver->hierarchy, seconds);
}

int64_t solver_copy_state(Solver *solver)
{
    int64_t bytes = 0;
    for (int level = 0; level < nest_levels(nest_of(solver)); level++) {
        const Block *block = &subdomain_of(solver, level)->block;
        block_copy_state(block);
        bytes += 2 * block->layout.count * block_cell_bytes(block);
    }
    return bytes;
}
