/* squall plan: forecasts a case's memory, disk use and run time, and gives its warnings. */
#include <stdio.h>

#include "base/amount.h"
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "cli/target.h"
#include "io/folder.h"
#include "output/disk_estimate.h"
#include "output/series/probes.h"
#include "plan/case_warnings.h"
#include "run/banner.h"

/* The cells round bodies that are counted one by one, which takes some seconds. */
enum { MOST_SURVEYED = 1 << 30 };

typedef struct {
    const Job *job;
    Machine machine;
    Problem problem;
    Calibration calibration;
    Forecast forecast;
    DiskEstimate disk;
} Plan;

static double mlups_of(const Plan *plan)
{
    return 1e-6 * partition_updates(&plan->job->partition) * (double)plan->job->lattice.likely_steps /
           plan->forecast.seconds.solve;
}

/* If the run takes all its steps. */
static double most_seconds(const Plan *plan)
{
    const Lattice *lattice = &plan->job->lattice;
    const RunTime likely = plan->forecast.seconds;
    return time_model_total(likely) +
           likely.solve * ((double)lattice->steps / (double)lattice->likely_steps - 1);
}

static json_t *describe_walls(const Plan *plan)
{
    double walls = 0, layer = 0;
    for (int rank = 0; rank < plan->machine.ranks; rank++) {
        LevelCounts all = {0};
        for (int level = 0; level < plan->job->spec->nest.levels; level++) {
            const LevelCounts counts =
                counts_of(&plan->problem, &plan->forecast.rates, &plan->calibration.traits, level, rank);
            all.wall_cells += counts.wall_cells;
            all.band_cells += counts.band_cells;
        }
        walls = fmax(walls, all.wall_cells);
        layer = fmax(layer, all.band_cells);
    }
    return json_pack("{sIsI}", "cut", (json_int_t)walls, "layer", (json_int_t)layer);
}

static json_t *describe_step(const StepParts *parts)
{
    json_t *object = json_pack("{sfsf}", "launches", parts->launches, "messages", 0.0);
    for (PassId id = 0; id < PASS_COUNT; id++)
        object = json_with(object, passes[id].name, json_real(parts->pass_seconds[id]));
    return object;
}

static json_t *describe_costs(const Plan *plan, json_t *object)
{
    const Forecast *forecast = &plan->forecast;
    const RunTime seconds = forecast->seconds;
    object = json_with(object, "bytes_per_rank",
                       json_integer(memory_model_bytes(&plan->machine, forecast->memory)));
    object = json_with(object, "device_bytes_per_rank", json_integer(forecast->memory.device));
    object = json_with(object, "host_bytes_per_rank", json_integer(forecast->memory.host));
    object =
        json_with(object, "fits", json_boolean(memory_model_fullness(&plan->machine, forecast->memory) <= 1));
    object = json_with(object, "wall_cells_per_rank", describe_walls(plan));
    object = json_with(object, "disk_bytes", json_figure(disk_kept(plan->disk)));
    object = json_with(object, "disk",
                       json_pack("{sfsfsfsfsf}", "peak", disk_peak(plan->disk), "checkpoint",
                                 plan->disk.checkpoint, "fields", plan->disk.fields, "surface",
                                 plan->disk.surface, "rows", plan->disk.rows));
    object = json_with(object, "seconds",
                       json_pack("{sfsfsfsfsfsf}", "coarse_grids", seconds.coarse_grids, "total",
                                 time_model_total(seconds), "most", most_seconds(plan), "setup",
                                 seconds.setup, "solve", seconds.solve, "output", seconds.output));
    object = json_with(object, "mlups", json_figure(mlups_of(plan)));
    object = json_with(object, "model_step", describe_step(&forecast->parts));
    object = json_with(object, "counted", json_string(plan->job->partition.is_estimate ? "sample" : "all"));
    return json_with(object, "timed_on", json_string(forecast->is_timed ? "case" : "stand-in"));
}

static json_t *describe(const Plan *plan)
{
    const Job *job = plan->job;
    const Case *spec = job->spec;
    const Lattice *lattice = &job->lattice;
    json_t *object = banner_describe_case(job, json_object());
    object = json_with(object, "steps", json_integer(lattice->steps));
    object = json_with(object, "likely_steps", json_integer(lattice->likely_steps));
    object = json_with(object, "coarse_grids", json_integer(spec->start.coarse_grids));
    object = json_with(object, "tolerance", json_figure(spec->run.tolerance));
    object = json_with(object, "time_step", json_figure(lattice->time_step));
    object = json_with(object, "time", json_figure((double)lattice->steps * lattice->time_step));
    object =
        json_with(object, "average_from", json_figure((double)lattice->average_from * lattice->time_step));
    object = json_with(object, "updates",
                       json_figure((double)lattice->steps * partition_updates(&job->partition)));
    object = json_with(object, "mach", json_figure(spec->model.mach));
    object = json_with(object, "ranks", json_integer(plan->machine.ranks));
    object = json_with(object, "backend", json_string(backend_name(plan->machine.backend)));
    object = json_with(object, "device", json_any_text(plan->machine.device.name));
    object = json_with(object, "threads", json_integer(plan->machine.threads));
    object = json_with(object, "halo", json_string(plan->machine.has_device_halos ? "device" : "host"));
    return json_with_notes(describe_costs(plan, object), &job->notes);
}

static void print_flow(const Plan *plan)
{
    const Case *spec = plan->job->spec;
    const Lattice *lattice = &plan->job->lattice;
    const int *parts = plan->job->partition.split.parts;
    banner_tell_case(plan->job);
    if (plan->job->partition.is_estimate)
        puts("Fluid cells are estimated from a sample, since the grid is so large");
    if (spec->body_count > 0)
        printf("Blockage  %.2g%%, by bodies %.0f cells long\n", 100 * case_warnings_blockage(&plan->problem),
               scene_measures(plan->job->scene).length / spec->grid.cell);
    printf("Steps     %s%" PRId64 " at lattice Mach %g, for %.4g s of flow, averaged from %.4g s%s\n",
           spec->run.tolerance > 0 ? "at most " : "", lattice->steps, spec->model.mach,
           (double)lattice->steps * lattice->time_step, (double)lattice->average_from * lattice->time_step,
           spec->run.finds_start ? " or later" : "");
    if (spec->run.tolerance > 0)
        printf("          perhaps %" PRId64 ", until the drag is known to %.3g%%\n", lattice->likely_steps,
               100 * spec->run.tolerance);
    printf("Machine   %s", target_describe(&plan->machine).text);
    if (plan->machine.ranks > 1 && spec->nest.levels == 1)
        printf("; split %dx%dx%d", parts[0], parts[1], parts[2]);
    if (plan->machine.ranks > 1 && plan->machine.backend != BACKEND_CPU)
        printf("; halos from %s memory", plan->machine.has_device_halos ? "device" : "host");
    putchar('\n');
}

static void print_costs(const Plan *plan)
{
    const Machine *machine = &plan->machine;
    const Forecast *forecast = &plan->forecast;
    const RunTime seconds = forecast->seconds;
    printf("Memory    %s a rank",
           amount_of_bytes((double)memory_model_bytes(machine, forecast->memory)).text);
    if (machine->device.is_gpu)
        printf(" on the GPU, which has %s, and %s on the host\n",
               amount_of_bytes((double)machine->device.memory).text,
               amount_of_bytes((double)forecast->memory.host).text);
    else
        printf("; this machine has %s free\n", amount_of_bytes((double)machine->node_memory).text);
    printf("Disk      %s: fields %s, surface %s, checkpoint %s, rows %s\n",
           amount_of_bytes(disk_kept(plan->disk)).text, amount_of_bytes(plan->disk.fields).text,
           amount_of_bytes(plan->disk.surface).text, amount_of_bytes(plan->disk.checkpoint).text,
           amount_of_bytes(plan->disk.rows).text);
    printf("Run time  about %s: set-up %s, solve %s at %.0f MLUPS, output %s\n",
           amount_of_time(time_model_total(seconds)).text, amount_of_time(seconds.setup).text,
           amount_of_time(seconds.solve).text, mlups_of(plan), amount_of_time(seconds.output).text);
    if (seconds.coarse_grids > 0)
        printf("          with %s on coarse grids\n", amount_of_time(seconds.coarse_grids).text);
    if (plan->job->lattice.likely_steps < plan->job->lattice.steps)
        printf("          and at most %s, if the drag is slow to reach run.tolerance\n",
               amount_of_time(most_seconds(plan)).text);
    if (forecast->is_timed)
        puts("          from a few steps of this case");
    else if (machine->ranks == 1)
        puts("          from a stand-in that was timed on this machine");
    else
        puts("          from a stand-in that was timed on this machine, without the cost of halos");
}

static Status make_plan(Job *job, Plan *plan, Error *error)
{
    const double start = clock_seconds();
    TRY(job_read_case(job, error));
    TRY(job_bind(job, error));
    TRY(job_resolve(job, error));
    TRY(comm_agree(job->comm, probes_check(job->spec, job->scene, error), error));
    job->wishes.most_surveyed = MOST_SURVEYED;
    TRY(job_divide_grid(job, error));
    plan->problem = job_as_problem(job);
    TRY(comm_agree(job->comm, case_warnings_of_answer(&plan->problem, &job->notes, error), error));
    const LoadCost loading = forecast_load_cost(job->comm, start);
    plan->machine = target_machine(job);
    plan->disk = disk_estimate_of(job->spec, &job->lattice, job->scene, &job->partition);

    Calibration *calibration = &plan->calibration;
    const double cells = (double)partition_stored_cells(&job->partition) / plan->machine.ranks;
    TRY(calibration_measure(&plan->machine, job->spec, cells, calibration, error));
    TRY(forecast_model(&plan->machine, &plan->problem, calibration, loading, &plan->forecast, error));
    return forecast_time_case(&plan->machine, &plan->problem, calibration, loading, &plan->forecast, error);
}

Status command_plan(Job *job, const Options *options, Error *error)
{
    Plan plan = {.job = job};
    TRY(make_plan(job, &plan, error));
    case_warnings_of_cost(&plan.machine, &plan.problem, &plan.forecast, &job->notes);
    const FilePath folder =
        folder_default_name(options->file, options->run.overrides, options->run.override_count);
    disk_check(options->run.out ? options->run.out : folder.text, job->spec, plan.disk, &job->notes);
    if (options->json)
        return print_json(job->comm, describe(&plan), error);
    if (job->comm->rank == 0) {
        print_flow(&plan);
        print_costs(&plan);
        message_notes(job->messenger, &job->notes, 0, false);
    }
    return STATUS_OK;
}
