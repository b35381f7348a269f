#include "plan/calibration.h"

#include "base/clock.h"
#include "base/memory.h"
#include "plan/synthetic_case.h"
#include "solver/solver.h"

static const double timing_seconds = 0.3, longest_step = 0.25;

/* The synthetic case is a stack of tilted plates, on two levels if the grid is refined, since bricks have
 * their own kernels. Its size is the plates' width in cells. */
enum { LEAST_SIZE = 8, MOST_PLATES = 6, PLATE_PITCH = 14 };

/* Its cells, roughly, over its size squared in 2D or cubed in 3D. */
static const double cells_per_size[] = {[2] = 9, [3] = 14};

/* Enough to outgrow the caches, and to keep every core busy. */
static const double gpu_cells = 4e7, cpu_cells = 2e6, thread_cells = 5e5;

typedef struct {
    Work work;
    double pass_seconds[PASS_COUNT];
    Timings whole;
    double wall_setup; /* one thread's seconds */
} Measurement;

static void write_synthetic(const Case *like, double size, Text *yaml)
{
    const bool is_2d = like->dimensions == 2, is_refined = like->nest.levels > 1;
    text_append(
        yaml,
        "wind: {speed: 1}\nfluid: {kinematic_viscosity: 0.001}\nstart: {flow: wind, noise: 0.01}\n"
        "model: {precision: %d, smagorinsky: %g, walls: %s}\nrun: {steps: 1000}\noutput: {fields: {}}\n"
        "grid: {cell: 1, levels: %s}\n",
        like->model.precision, like->model.smagorinsky, case_walls_word(like),
        is_refined ? "2, wake: 1" : "1");
    const double side = is_refined ? 2 * ceil(0.7 * size + 14) : ceil(size + 4);
    if (is_2d)
        text_append(yaml, "tunnel: {min: [%g, %g], max: [%g, %g]}\n", -side, -side, 2 * side, side);
    else
        text_append(yaml, "tunnel: {min: [%g, %g, %g], max: [%g, %g, %g]}\n", -side, -side, -side, 2 * side,
                    side, side);
    if (case_zone_count(like) > 0)
        text_append(yaml, "regions: {r: {sphere: {diameter: %g}, porous: {inertial: 0.01}}}\n", size);
    if (like->scalar_count > 0)
        text_append(yaml, "scalars: {s: {sources: {s: {point: [%g, 0%s], rate: 1}}}}\n", 1 - side,
                    is_2d ? "" : ", 0");
    text_append(yaml, "bodies:\n");
    const int plates = (int)fmin(fmax(size / PLATE_PITCH, 1), MOST_PLATES);
    for (int i = 0; i < plates; i++) {
        const double low = size * ((i + 0.5) / plates - 0.5), half = size / 2;
        if (is_2d)
            text_append(yaml, "  p%d: {box: {min: [%g, %g], max: [%g, %g]}, rotate: [0, 0, 17]}\n", i, -half,
                        low, half, low + 2);
        else
            text_append(yaml, "  p%d: {box: {min: [%g, %g, %g], max: [%g, %g, %g]}, rotate: [17, 11, 0]}\n",
                        i, -half, -half, low, half, half, low + 2);
    }
}

static Status create_solver(const Comm *comm, Device *device, const Problem *problem, bool has_device_halos,
                            Solver **solver, Error *error)
{
    const SolverSetup setup = {
        comm, device, problem->spec, problem->lattice, problem->scene, problem->partition, has_device_halos};
    return solver_create(&setup, solver, error);
}

static Status build_synthetic(const Comm *self, Device *device, const Text *yaml, SyntheticCase *synthetic,
                              Solver **solver, Measurement *measured, Error *error)
{
    TRY(synthetic_case_parse(synthetic, "stand-in", yaml, error));
    TRY(synthetic_case_resolve(synthetic, NULL, 1, (SplitRequest){0}, error));
    const Problem problem = synthetic_case_as_problem(synthetic);
    const double start = clock_seconds();
    TRY(create_solver(self, device, &problem, false, solver, error));
    measured->whole.setup = clock_seconds() - start;
    Work *work = &measured->work;
    WallRates rates;
    TRY(counts_sample_walls(&problem, &rates, error));
    for (int level = 0; level < problem.spec->nest.levels; level++) {
        const LevelCounts counts = counts_of(&problem, &rates, device_traits(device), level, 0);
        const Work part = pass_costs_work(&counts, nest_substeps(&problem.spec->nest, level));
        measured->wall_setup += counts.seconds;
        work->levels++;
        work->cells += part.cells;
        for (PassId pass = 0; pass < PASS_COUNT; pass++) {
            work->units[pass] += part.units[pass];
            work->launches[pass] += part.launches[pass];
        }
    }
    return STATUS_OK;
}

static Status time_batch(const Comm *comm, Solver *solver, int64_t steps, Timings *seconds, Error *error)
{
    FlowStats reduction;
    const double start = clock_seconds();
    TRY(solver_advance(solver, steps, error));
    const double stepped = clock_seconds();
    TRY(solver_reduce(solver, false, &reduction, error));
    seconds->reduction += comm_max(comm, clock_seconds() - stepped);
    seconds->step += comm_max(comm, stepped - start);
    return STATUS_OK;
}

/* In batches of up to `most` steps, as between a run's reductions. A GPU records its first two, so they are
 * slow. */
static Status time_steps(const Comm *comm, Solver *solver, int64_t most, double budget, Timings *each,
                         Error *error)
{
    Timings first = {0}, warm_up = {0}, all = {0};
    TRY(time_batch(comm, solver, 1, &first, error));
    TRY(time_batch(comm, solver, 1, &warm_up, error));
    const int64_t steps = (int64_t)fmin(fmax(budget / 4 / warm_up.step, 1), (double)most);
    for (int i = 0; i < 2 && steps > 1; i++)
        TRY(time_batch(comm, solver, steps, &warm_up, error));
    int64_t batches = 0;
    for (; all.step + all.reduction < budget; batches++)
        TRY(time_batch(comm, solver, steps, &all, error));
    each->step = all.step / (double)(batches * steps);
    each->reduction = all.reduction / (double)batches;
    return STATUS_OK;
}

static Status time_passes(const Comm *self, Device *device, Solver *solver, double budget,
                          Measurement *measured, Error *error)
{
    TRY(time_steps(self, solver, 32, budget / 4, &measured->whole, error));
    int repeats = 0;
    for (const double start = clock_seconds(); repeats < 2 || clock_seconds() - start < budget; repeats++)
        solver_time_passes(solver, measured->pass_seconds);
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        measured->pass_seconds[pass] /= repeats;
    return device_finish(device, error);
}

/* Each rank has its own case, and all time theirs at once, since they may share a device or its memory. */
static Status time_synthetic(const Machine *machine, Device *device, const Case *like, double size,
                             Measurement *measured, Error *error)
{
    Comm self = comm_open(MPI_COMM_SELF);
    SyntheticCase synthetic = {0};
    Solver *solver = NULL;
    Text yaml = {0};
    *measured = (Measurement){0};
    write_synthetic(like, size, &yaml);
    Status status = comm_agree(
        machine->comm, build_synthetic(&self, device, &yaml, &synthetic, &solver, measured, error), error);
    const double budget = size > LEAST_SIZE ? timing_seconds : timing_seconds / 10;
    if (status == STATUS_OK)
        status =
            comm_agree(machine->comm, time_passes(&self, device, solver, budget, measured, error), error);
    text_free(&yaml);
    solver_destroy(solver);
    synthetic_case_free(&synthetic);
    comm_close(&self);
    return status;
}

static double large_size(const Machine *machine, const Case *like, double cells, const Measurement *small)
{
    const double useful =
        machine->device.is_gpu ? gpu_cells : fmax(cpu_cells, thread_cells * machine->own_threads);
    const double room = (double)machine->device.memory / machine->comm->node_size / 4;
    const double within_step_limit = small->work.cells * longest_step / small->whole.step;
    cells = fmin(machine->device.is_gpu ? useful : fmin(useful, cells / machine->share), within_step_limit);
    cells = fmin(cells, room / (2 * stored_cell_bytes(like)));
    return fmax(round(pow(cells / cells_per_size[like->dimensions], 1.0 / like->dimensions)), 2 * LEAST_SIZE);
}

/* The slope from the small synthetic case to the large, which leaves out what a launch costs whatever its
 * size. */
static double slope(double small_seconds, double small_units, double seconds, double units)
{
    return units > small_units ? fmax((seconds - small_seconds) / (units - small_units), seconds / units / 4)
                               : 0;
}

static void fit(const Measurement *small, const Measurement *large, Calibration *calibration)
{
    double launching = small->whole.step, launches = 0;
    for (PassId pass = 0; pass < PASS_COUNT; pass++) {
        calibration->unit[pass] = slope(small->pass_seconds[pass], small->work.units[pass],
                                        large->pass_seconds[pass], large->work.units[pass]);
        launching -= calibration->unit[pass] * small->work.units[pass];
        launches += small->work.launches[pass];
    }
    calibration->launch = fmax(launching, 0) / fmax(launches, 1);
    calibration->reduction_cell =
        slope(small->whole.reduction, small->work.cells, large->whole.reduction, large->work.cells);
    calibration->reduction_level =
        fmax(small->whole.reduction - calibration->reduction_cell * small->work.cells, 0) /
        large->work.levels;
}

static Status open_device(const Machine *machine, const Case *spec, Device **device, Error *error)
{
    Notes ignored = {0};
    const DeviceSettings settings = solver_device_settings(spec, machine->own_threads, machine->comm->rank);
    return comm_agree(machine->comm,
                      device_open(machine->backend, &machine->own_device, settings, device, &ignored, error),
                      error);
}

static Status measure(const Machine *machine, Device *device, const Case *like, double cells,
                      Calibration *calibration, Error *error)
{
    Measurement small, large;
    TRY(time_synthetic(machine, device, like, LEAST_SIZE, &small, error));
    const double size = -comm_max(machine->comm, -large_size(machine, like, cells, &small));
    TRY(time_synthetic(machine, device, like, size, &large, error));
    /* Without a queue, a launch costs too little to tell from the noise. */
    fit(device_traits(device)->is_synchronous ? &(Measurement){0} : &small, &large, calibration);
    calibration->brick_setup =
        fmax(large.whole.setup - large.wall_setup / machine->own_threads, 0) / large.work.cells;
    calibration->traits = *device_traits(device);
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        calibration->unit[pass] /= machine->share;
    calibration->reduction_cell /= machine->share;
    comm_broadcast(machine->comm, calibration, sizeof *calibration);
    return STATUS_OK;
}

Status calibration_measure(const Machine *machine, const Case *like, double cells, Calibration *calibration,
                           Error *error)
{
    const double cached_opening = 1; /* any more went on compiling kernels, which the run will find ready */
    const double start = clock_seconds();
    const int64_t resident = memory_resident();
    Device *device = NULL;
    Status status = open_device(machine, like, &device, error);
    calibration->driver_bytes = size_max(memory_resident() - resident, 0);
    calibration->opening = fmin(clock_seconds() - start, cached_opening);
    if (status == STATUS_OK)
        status = measure(machine, device, like, cells, calibration, error);
    device_close(device);
    return status;
}

Status calibration_time_case(const Machine *machine, const Problem *problem, Timings *timings, Error *error)
{
    Device *device = NULL;
    Solver *solver = NULL;
    Status status = open_device(machine, problem->spec, &device, error);
    const double start = clock_seconds();
    if (status == STATUS_OK)
        status = create_solver(machine->comm, device, problem, machine->has_device_halos, &solver, error);
    timings->setup = comm_max(machine->comm, clock_seconds() - start);
    if (status == STATUS_OK)
        status =
            time_steps(machine->comm, solver, size_min(problem->lattice->row_steps, LATTICE_REDUCTION_STEPS),
                       2 * timing_seconds, timings, error);
    solver_destroy(solver);
    device_close(device);
    return status;
}
