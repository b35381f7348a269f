#include "run/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "base/memory.h"
#include "output/core/init_from_checkpoint.h"
#include "plan/shells.h"
#include "run/halo_path.h"
#include "solver/block/cell_format.h"

Job job_open(const Comm *comm, const RunConfig *config, Messenger *messenger)
{
    Job job = {.comm = comm, .config = config, .messenger = messenger};
    memcpy(job.wishes.parts, config->split, sizeof job.wishes.parts);
    memcpy(job.wishes.loops_back, config->loopback, sizeof job.wishes.loops_back);
    return job;
}

static Status check_loopback(const Job *job, Error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        if (job->config->loopback[axis] && job->spec->grid.faces[axis][0] != FACE_PERIODIC)
            return FAIL(error, STATUS_BAD_INPUT,
                        "--loopback %c needs periodic faces along %c, and this case has none", 'x' + axis,
                        'x' + axis);
    }
    if (job->config->loopback[2] && nest_is_2d(&job->spec->nest))
        return FAIL(error, STATUS_BAD_INPUT,
                    "--loopback z needs three dimensions: a 2D grid has no halo along z");
    return STATUS_OK;
}

int job_ranks(const Job *job)
{
    return job->config->ranks ? (int)job->config->ranks : job->comm->size;
}

static Status check_split(Job *job, Error *error)
{
    int *parts = job->wishes.parts;
    if (parts[0] && job->spec && nest_levels(&job->spec->nest) > 1) {
        notes_add(&job->notes, NOTE_NOTICE,
                  "--split is ignored, since a grid of several levels is shared out by its cost");
        parts[0] = parts[1] = parts[2] = 0;
    }
    if (parts[0] && size_product(size_product(parts[0], parts[1]), parts[2]) != job_ranks(job))
        return FAIL(error, STATUS_BAD_INPUT,
                    "--split %dx%dx%d does not multiply to the number of ranks, which is %d", parts[0],
                    parts[1], parts[2], job_ranks(job));
    return STATUS_OK;
}

bool job_loops_back(const Job *job)
{
    return job->wishes.loops_back[0] || job->wishes.loops_back[1] || job->wishes.loops_back[2];
}

static Status divide(Job *job, Error *error)
{
    return partition_create(&job->partition, job->comm, job->spec, job->scene, job_ranks(job), job->wishes,
                            error);
}

Status job_divide_grid(Job *job, Error *error)
{
    TRY(divide(job, error));
    if (partition_has_idle_ranks(&job->partition))
        notes_add(&job->notes, NOTE_REMARK, "%s, so some ranks are idle",
                  nest_levels(&job->spec->nest) > 1 ? "the finest level has too few bricks to go round"
                                                    : "the split has more parts than cells along an axis");
    return STATUS_OK;
}

static Status read_bodies(Job *job, Error *error)
{
    return comm_agree(job->comm, scene_create(job->spec, &job->scene, &job->notes, error), error);
}

static Status resolve_case(Job *job, Error *error)
{
    return shells_resolve_case(job->comm, job->spec, job->scene, &job->lattice, &job->notes, error);
}

Status job_resolve(Job *job, Error *error)
{
    TRY(read_bodies(job, error));
    return resolve_case(job, error);
}

/* A grid that is too large is refused before any mesh is read. */
static Status plan_uniform_grid(Job *job, Error *error)
{
    TRY(divide(job, error));
    TRY(job_check_memory(job, NULL, error));
    TRY(job_resolve(job, error));
    TRY(job_divide_grid(job, error));
    const Status status = job_check_memory(job, NULL, error);
    if (status != STATUS_OK)
        error_prefix(error, "the means of output.fields need a larger cell, or leaving out. With them, ");
    return status;
}

/* Marking shells and dividing the grid take time in proportion to its size, so a guess comes before each. */
static Status plan_refined_grid(Job *job, Error *error)
{
    TRY(read_bodies(job, error));
    const double cells = shells_estimate_cells(job->spec, job->scene);
    const double bytes = 2 * cells * stored_cell_bytes(job->spec) / job_ranks(job);
    TRY(job_check_memory(job, &(MemoryGuess){cells, {.device = (int64_t)bytes}}, error));
    TRY(resolve_case(job, error));
    const MemoryGuess whole = {(double)nest_cells(&job->spec->nest),
                               partition_rough_footprint(job->spec, job_ranks(job))};
    TRY(job_check_memory(job, &whole, error));
    TRY(job_divide_grid(job, error));
    return job_check_memory(job, NULL, error);
}

static Status open_device(Job *job, Error *error)
{
    const RankDevice *rank_device = &job->binding.own;
    const DeviceSettings settings = solver_device_settings(job->spec, rank_device->threads, job->comm->rank);
    return device_open(job->binding.backend, &rank_device->device, settings, &job->device, &job->notes,
                       error);
}

bool job_is_stray(const Job *job)
{
    static const char *const task_counts[] = {"SLURM_STEP_NUM_TASKS", "PMI_SIZE"};
    bool has_several_tasks = false;
    for (int i = 0; i < COUNT_OF(task_counts); i++) {
        const char *tasks = getenv(task_counts[i]);
        has_several_tasks |= tasks && strtol(tasks, NULL, 10) > 1;
    }
    return job->comm->size == 1 && has_several_tasks && !getenv("OMPI_COMM_WORLD_SIZE");
}

void job_use_threads(const Job *job)
{
#ifdef _OPENMP
    omp_set_num_threads(job->binding.own.threads);
#else
    (void)job;
#endif
}

Status job_bind(Job *job, Error *error)
{
    if (job_is_stray(job))
        notes_add(&job->notes, NOTE_WARNING, JOB_STRAY_ADVICE);
    TRY(check_split(job, error));
    TRY(binding_choose(job->comm, job->config, &job->binding, &job->notes, error));
    job->wishes.is_for_gpu = job->binding.own.device.is_gpu;
    job_use_threads(job);
    return halo_path_choose(job, error);
}

Status job_plan(Job *job, Error *error)
{
    TRY(check_loopback(job, error));
    TRY(job_bind(job, error));
    return (nest_levels(&job->spec->nest) == 1 ? plan_uniform_grid : plan_refined_grid)(job, error);
}

Status job_build(Job *job, Error *error)
{
    TRY(comm_agree(job->comm, open_device(job, error), error));
    const SolverSetup setup = {job->comm,       job->device,          job->spec, &job->lattice, job->scene,
                               &job->partition, job->has_device_halos};
    return solver_create(&setup, &job->solver, error);
}

Status job_prepare(Job *job, Error *error)
{
    job->spec->start.coarse_grids = 0;
    TRY(job_plan(job, error));
    TRY(job_build(job, error));
    const Run run = job_as_run(job, NULL);
    return job->spec->start.from ? init_from_checkpoint(&run, &job->notes, error) : STATUS_OK;
}

Run job_as_run(const Job *job, const char *folder)
{
    return (Run){.comm = job->comm,
                 .spec = job->spec,
                 .lattice = &job->lattice,
                 .scene = job->scene,
                 .solver = job->solver,
                 .folder = folder,
                 .notes = &job->notes,
                 .partition = &job->partition};
}

Problem job_as_problem(const Job *job)
{
    return (Problem){job->spec, &job->lattice, job->scene, &job->partition};
}

void job_close(Job *job)
{
    solver_destroy(job->solver);
    device_close(job->device);
    partition_free(&job->partition);
    scene_destroy(job->scene);
    binding_free(&job->binding);
    case_destroy(job->spec);
    text_free(&job->case_text);
}

Status job_check_flow(const Job *job, const FlowStats *stats, Error *error)
{
    if (stats->not_finite + stats->runaway == 0)
        return STATUS_OK;
    const Grid *grid = &job->spec->nest.grids[stats->first_bad.level];
    const int64_t step = solver_step(job->solver), *cell = stats->first_bad.cell;
    char level[32] = "";
    if (nest_levels(&job->spec->nest) > 1)
        snprintf(level, sizeof level, " of level %d", stats->first_bad.level);
    char advice[160] = "Try a lower model.mach or smaller cells";
    if (job->spec->model.precision == 16)
        snprintf(advice, sizeof advice,
                 "16-bit cells saturate at %.3g m/s, or at a pressure of %.3g Pa; try model.precision 32",
                 SATURATED * cell_format_of(job->spec).velocity_unit * job->lattice.speed_unit,
                 SATURATED * cell_format_of(job->spec).density_unit / 3 * job->spec->fluid.density *
                     job->lattice.speed_unit * job->lattice.speed_unit);
    return FAIL(error, STATUS_DIVERGED,
                "the flow diverged by step %" PRId64 " (%.6g s): cells not finite %" PRId64
                ", out of range %" PRId64 "; the first is cell (%" PRId64 ", %" PRId64 ", %" PRId64
                ")%s at (%.6g, %.6g, %.6g) m. %s",
                step, (double)step * job->lattice.time_step, stats->not_finite, stats->runaway, cell[0],
                cell[1], cell[2], level, grid_centre(grid, 0, cell[0]), grid_centre(grid, 1, cell[1]),
                grid_centre(grid, 2, cell[2]), advice);
}
