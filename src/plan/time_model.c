#include "plan/time_model.h"

#include "case/fields.h"
#include "case/sequencing.h"
#include "output/disk_estimate.h"

/* Set-up visits each cell of a box on the host, and a CPU run also takes a fault for each new page. */
static const double host_cell_seconds = 2e-9, first_touch_steps = 4;

/* Assumed for each node, up to what a large file system gives one job. */
static const double node_disk_rate = 1.7e9, most_disk_rate = 20e9;

/* One thread's seconds to make and check a byte of each kind of file. */
static const double checkpoint_byte = 3e-9, field_byte = 9e-9;

static void add_work(Work work, const Calibration *calibration, StepParts *parts)
{
    for (PassId pass = 0; pass < PASS_COUNT; pass++) {
        parts->pass_seconds[pass] += work.units[pass] * calibration->unit[pass];
        parts->launches += work.launches[pass] * calibration->launch;
    }
}

static double sum_of(const StepParts *parts)
{
    double seconds = parts->launches;
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        seconds += parts->pass_seconds[pass];
    return seconds;
}

static double setup_seconds(const Machine *machine, const LevelCounts *counts, const Calibration *calibration)
{
    const double first_touch = machine->device.is_gpu ? 0 : first_touch_steps * calibration->unit[PASS_BULK];
    return counts->seconds / machine->threads +
           counts->cells * (counts->bricks > 0 ? calibration->brick_setup : host_cell_seconds + first_touch);
}

Timings time_model_timings(const Machine *machine, const Problem *problem, const WallRates *rates,
                           const Calibration *calibration, StepParts *parts)
{
    const Nest *nest = &problem->spec->nest;
    Timings model = {0};
    *parts = (StepParts){0};
    for (int level = 0; level < nest->levels; level++) {
        const StepParts before = *parts;
        double cells = 0, setup = 0;
        for (int rank = 0; rank < machine->ranks; rank++) {
            const LevelCounts counts = counts_of(problem, rates, &calibration->traits, level, rank);
            StepParts with_rank = before;
            add_work(pass_costs_work(&counts, nest_substeps(nest, level)), calibration, &with_rank);
            *parts = sum_of(&with_rank) > sum_of(parts) ? with_rank : *parts;
            cells = fmax(cells, counts.cells);
            setup = fmax(setup, setup_seconds(machine, &counts, calibration));
        }
        model.reduction += calibration->reduction_level + cells * calibration->reduction_cell;
        model.setup += setup;
    }
    model.step = sum_of(parts);
    return model;
}

static double disk_rate(const Machine *machine)
{
    return fmin(node_disk_rate * ceil((double)machine->ranks / machine->node_ranks), most_disk_rate);
}

/* Each sample reads and writes its sums, and views copy the coarser levels and read the finer ones. */
static double sampling_seconds(const Machine *machine, const Problem *problem, const Calibration *calibration)
{
    const Case *spec = problem->spec;
    double sums = 0;
    for (int i = 0; i < spec->output.field_count; i++)
        sums += (double)fields_device_bytes(spec, &spec->output.fields[i]);
    const double viewed =
        sums > 0 && fields_need_views(spec) ? (double)partition_stored_cells(problem->partition) : 0;
    const double window = (double)(problem->lattice->likely_steps - problem->lattice->average_from);
    return ceil(window / (double)problem->lattice->sample_steps) * (sums / stored_cell_bytes(spec) + viewed) *
           calibration->unit[PASS_BULK] / machine->ranks;
}

/* The surface is written with each checkpoint. So are mean fields, but they are small beside it. */
static double writing_seconds(const Machine *machine, const Problem *problem, double solve)
{
    const DiskEstimate disk =
        disk_estimate_of(problem->spec, problem->lattice, problem->scene, problem->partition);
    const double interval = problem->spec->output.checkpoint,
                 times = 1 + (interval > 0 ? floor(solve / interval) : 0);
    const double surface = surface_layout_seconds(disk.surface_layout, machine->threads);
    const double shared = disk.fields * field_byte + times * disk.checkpoint * checkpoint_byte;
    const double bytes = disk.fields + disk.rows + times * (disk.checkpoint + disk.surface);
    return bytes / disk_rate(machine) + shared / machine->threads / machine->ranks + times * surface;
}

/* A coarser grid takes half the steps. Levels keep a margin of so many cells, so they shrink as a surface
 * does. Each grid reads the meshes and opens the device again. */
static double coarse_grid_seconds(const Problem *problem, const Calibration *calibration, Timings timings,
                                  double loading)
{
    const Case *spec = problem->spec;
    const int power = spec->dimensions - (nest_levels(&spec->nest) > 1);
    const double launches =
        fmin(2 * PASS_COUNT * nest_finest_substeps(&spec->nest) * calibration->launch, timings.step);
    double seconds = 0;
    for (int grid = 1; grid <= spec->start.coarse_grids; grid++) {
        const double steps =
            ldexp(sequencing_time(spec, problem->lattice, grid) / problem->lattice->time_step, -grid);
        const double cells = ldexp(1, -power * grid);
        seconds += loading + calibration->opening + cells * timings.setup +
                   steps * fmax(cells * timings.step, launches);
    }
    return seconds;
}

RunTime time_model_of(const Machine *machine, const Problem *problem, const Calibration *calibration,
                      Timings timings, double loading)
{
    const Lattice *lattice = problem->lattice;
    const double steps = (double)lattice->likely_steps,
                 row_steps = (double)size_min(lattice->row_steps, lattice->likely_steps);
    const double reductions = ceil(steps / row_steps * ceil(row_steps / LATTICE_REDUCTION_STEPS));
    const double solve = steps * timings.step + reductions * timings.reduction;
    return (RunTime){loading + calibration->opening + timings.setup, solve,
                     sampling_seconds(machine, problem, calibration) +
                         writing_seconds(machine, problem, solve),
                     coarse_grid_seconds(problem, calibration, timings, loading)};
}
