#include "sweep/extra_grids.h"

#include <string.h>

#include "base/memory.h"
#include "grid/bounds.h"

/* Of the point's updates, for all its extra grids together and for the medium one. */
static const double most_share = 0.49, most_medium_share = 0.22;

/* Of cells: the medium grid's over the point's, from the least that can meet those shares in two and in three
 * dimensions; and the coarse grid's over the medium one's. */
static const double least_ratios[] = {[2] = 1.7, [3] = 1.5}, greatest_ratio = 4, coarse_ratio = 1.4;

/* How far a cell may exceed what is wanted, in order to fit the tunnel. */
static const double most_excess = 1.45;

static double length_of(const Case *spec, int axis)
{
    return (double)spec->grid.cells[axis] * spec->grid.cell;
}

static bool is_fixed(const Case *spec, int axis)
{
    return !case_face_is_free(spec, axis, 0) && !case_face_is_free(spec, axis, 1);
}

/* The share by which the tunnel's cross-section must grow for these cells, or infinity if it cannot. */
static double growth_for(const Case *spec, double coarsest_cell, int64_t levels)
{
    const double least_cells = 4, tolerance = 1e-9;
    double growth = 0;
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double cells = length_of(spec, axis) / coarsest_cell;
        const double excess = ceil(cells * (1 - tolerance)) / cells - 1;
        const bool needs_room = levels > 1 && spec->grid.faces[axis][0] != FACE_PERIODIC;
        if ((is_fixed(spec, axis) && excess > tolerance) || (needs_room && cells < least_cells - tolerance))
            return HUGE_VAL;
        growth += axis > 0 ? excess : 0;
    }
    return growth;
}

static int64_t fewest_levels(const Case *spec)
{
    int64_t coarsest_named = 0;
    for (int i = 0; i < case_object_count(spec); i++)
        coarsest_named = size_max(coarsest_named, case_object(spec, i)->level);
    for (int i = 0; i < spec->refinement.entry_count; i++)
        coarsest_named = size_max(coarsest_named, spec->refinement.entries[i].level);
    return size_max(coarsest_named + 1, spec->refinement.levels - 2);
}

/* Of the cells that divide a side of the tunnel, takes one near `wanted` that changes the blockage least.
 * Leaving out the coarsest level gives more to choose from, and costs a little. Shells keep their depth.
 * The grid is not wanted if none fits. */
static PointRun fit_grid(const Case *spec, double wanted)
{
    PointRun run = {0};
    const double growth_weight = 4, level_weight = 0.05;
    double best = HUGE_VAL;
    for (int64_t levels = spec->refinement.levels; levels >= fewest_levels(spec); levels--) {
        for (int axis = 0; axis < spec->dimensions; axis++) {
            const double length = ldexp(length_of(spec, axis), 1 - (int)levels);
            for (int64_t count = (int64_t)(length / wanted + 1e-9);
                 count > 0 && length / (double)count <= most_excess * wanted; count--) {
                const double cell = length / (double)count;
                const double score = log(cell / wanted) +
                                     growth_weight * growth_for(spec, ldexp(cell, (int)levels - 1), levels) +
                                     level_weight * (double)(spec->refinement.levels - levels);
                if (score >= best)
                    continue;
                best = score;
                run = (PointRun){.is_wanted = true,
                                 .dimensions = spec->dimensions,
                                 .cell = cell,
                                 .levels = levels,
                                 .layers =
                                     size_max(llround((double)case_layers(spec) * spec->grid.cell / cell), 1),
                                 .box_level = size_min(spec->refinement.box_level, levels - 1),
                                 .tunnel = {spec->tunnel.min, spec->tunnel.max}};
            }
        }
    }
    return run;
}

/* A face that is near a body may stand for the ground, and so stays. */
static bool may_shift(const Job *job, int axis)
{
    const Case *spec = job->spec;
    const bool is_periodic = spec->grid.faces[axis][0] == FACE_PERIODIC;
    for (int side = 0; side < 2; side++)
        if (is_periodic ? spec->tunnel.is_held[axis][side] : !case_face_is_free(spec, axis, side))
            return false;
    const Bounds *bounds = scene_measures(job->scene).bounds;
    for (int i = 0; i < case_object_count(spec) && axis > 0 && !is_periodic; i++) {
        const double gap = fmin(bounds[i].min.v[axis] - spec->tunnel.min.v[axis],
                                spec->tunnel.max.v[axis] - bounds[i].max.v[axis]);
        if (!case_is_terrain(spec, i) && gap < bounds_size(bounds[i]).v[axis])
            return false;
    }
    return true;
}

static PointRun shifted(const Job *job, PointRun run)
{
    run.is_wanted = false;
    run.share = 0;
    for (int axis = 0; axis < job->spec->dimensions; axis++) {
        if (!may_shift(job, axis))
            continue;
        run.tunnel.min.v[axis] -= run.cell / 2;
        run.tunnel.max.v[axis] -= run.cell / 2;
        run.is_wanted = true;
    }
    return run;
}

void extra_grids_write_overrides(const PointRun *run, Text *overrides)
{
    static const char only_forces[] = "output.fields={}\0output.probes={}\0scalars={}";
    text_append_bytes(overrides, only_forces, sizeof only_forces);
    text_append(overrides, "grid.cell=%s%c", name_number(run->cell).digits, '\0');
    text_append(overrides, "grid.levels=%" PRId64 "%c", run->levels, '\0');
    text_append(overrides, "grid.layers=%" PRId64 "%c", run->layers, '\0');
    text_append(overrides, "grid.box_level=%" PRId64 "%c", run->box_level, '\0');
    for (int side = 0; side < 2; side++) {
        config_write_point(overrides,
                           side ? "tunnel.max=" : "tunnel.min=", side ? run->tunnel.max : run->tunnel.min,
                           run->dimensions);
        text_append(overrides, "%c", '\0');
    }
    if (run->steps > 0)
        text_append(overrides, "run={steps: %" PRId64 ", average_from: %s}%c", run->steps,
                    name_number(run->average_from).digits, '\0');
}

static double update_rate(const Job *job)
{
    return partition_updates(&job->partition) / job->lattice.time_step;
}

/* `text` is the point's resolved case. The grid gets its time step, its share and its fitted tunnel. */
static Status plan(const Job *own, const Text *text, PointRun *run, Error *error)
{
    RunConfig config = *own->config;
    Text overrides = {0};
    config.case_text = text;
    config.override_count = 0;
    extra_grids_write_overrides(run, &overrides);
    Job job = job_open(own->comm, &config, own->messenger);
    Status status = comm_agree(own->comm, config_add_overrides(&config, &overrides, error), error);
    if (status == STATUS_OK)
        status = job_read_case(&job, error);
    if (status == STATUS_OK)
        status = job_plan(&job, error);
    if (status == STATUS_OK) {
        run->time_step = job.lattice.time_step;
        run->share = update_rate(&job) / update_rate(own);
        run->tunnel = (Bounds){job.spec->tunnel.min, job.spec->tunnel.max};
    } else {
        error_prefix(error, "--grid cannot use cells of %.4g m: ", run->cell);
    }
    job_close(&job);
    text_free(&overrides);
    return status;
}

/* The shifted and the coarse grid, each if it can be had. Gives the share of all three. */
static Status complete_set(const Job *job, const Text *text, PointRun runs[STUDY_GRIDS], double *share,
                           Error *error)
{
    runs[GRID_SHIFTED] = shifted(job, runs[GRID_MEDIUM]);
    runs[GRID_COARSE] = fit_grid(job->spec, coarse_ratio * runs[GRID_MEDIUM].cell);
    *share = runs[GRID_MEDIUM].share;
    for (PointRun *run = &runs[GRID_SHIFTED]; run <= &runs[GRID_COARSE]; run++) {
        if (run->is_wanted)
            TRY(plan(job, text, run, error));
        *share += run->share;
    }
    return STATUS_OK;
}

/* Shells are at least 8 cells deep, and boxes grow to whole cells, so only planning tells a grid's cost. If
 * no set has room for a coarse grid, the finest set without one does. */
static Status choose(const Job *job, const Text *text, PointRun runs[STUDY_GRIDS], Error *error)
{
    const double cell = job->spec->grid.cell, least_step = 1.03;
    for (double wanted = least_ratios[job->spec->dimensions] * cell; wanted <= greatest_ratio * cell;) {
        PointRun set[STUDY_GRIDS] = {runs[GRID_OWN], fit_grid(job->spec, wanted)},
                 *medium = &set[GRID_MEDIUM];
        if (!medium->is_wanted) {
            wanted *= most_excess;
            continue;
        }
        TRY(plan(job, text, medium, error));
        wanted = medium->cell * fmax(cbrt(medium->share / most_medium_share), least_step);
        if (medium->share > most_medium_share)
            continue;
        double share;
        TRY(complete_set(job, text, set, &share, error));
        if (share > most_share) {
            share -= set[GRID_COARSE].share;
            set[GRID_COARSE] = (PointRun){0};
        }
        if (share <= most_share && (set[GRID_COARSE].is_wanted || !runs[GRID_MEDIUM].is_wanted))
            memcpy(runs, set, sizeof set);
        if (runs[GRID_COARSE].is_wanted)
            break;
    }
    if (runs[GRID_MEDIUM].is_wanted)
        return STATUS_OK;
    return FAIL(
        error, STATUS_BAD_INPUT,
        "--grid finds no coarser grid that fits the tunnel and takes under half of the run's updates; "
        "make grid.cell smaller, with a number of cells that has small factors between faces that may not "
        "move");
}

Status extra_grids_choose(const Job *job, PointRun runs[STUDY_GRIDS], Error *error)
{
    if (case_obstacle_count(job->spec) + job->spec->rotor_count == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "--grid gives the uncertainty of forces, and the case has no body, region or rotor");
    Text text = {0};
    Status status = comm_agree(job->comm, case_write(job->spec, &text, error), error);
    if (status == STATUS_OK)
        status = choose(job, &text, runs, error);
    text_free(&text);
    return status;
}

static RunState stored_state(const char *folder, int64_t steps)
{
    json_t *summary = folder_load_summary(folder);
    const char *status = JSON_TEXT_AT(summary, "status");
    const bool is_whole =
        JSON_FIGURE_AT(summary, "steps") >= (double)steps && !JSON_AT(summary, "incomplete");
    const RunState state = strcmp(status, "diverged") == 0               ? RUN_DIVERGED
                           : strcmp(status, "finished") == 0 && is_whole ? RUN_FINISHED
                                                                         : RUN_WAITING;
    json_decref(summary);
    return state;
}

/* A wake that formed on coarse grids before time 0 may have too few cells to do so again, so then the point's
 * own flow is the start. */
static bool takes_flow(const char *folder)
{
    Text text = {0};
    Case *spec = NULL;
    Error unused; /* the run will meet it again */
    const bool was_sequenced =
        folder_read_case(folder, &text, &spec, &unused) == STATUS_OK && spec->start.coarse_grids > 0;
    case_destroy(spec);
    text_free(&text);
    return was_sequenced && folder_holds(folder, CHECKPOINT_NAME, "");
}

void extra_grids_follow(Sweep *sweep, int point)
{
    const FilePath folder = sweep_folder(sweep, point, GRID_OWN);
    json_t *summary = folder_load_summary(folder.text);
    for (StudyGrid grid = GRID_MEDIUM; grid < STUDY_GRIDS; grid++) {
        PointRun *run = &sweep->points[point].runs[grid];
        if (!run->is_wanted || run->state != RUN_WAITING)
            continue;
        run->steps = (int64_t)fmax(floor(JSON_FIGURE_AT(summary, "time") / run->time_step), 1);
        run->average_from = fmin(fmax(JSON_FIGURE_AT(summary, "means_from", "forces"), 0),
                                 (double)(run->steps - 1) * run->time_step);
        run->updates = fmax(run->share * JSON_FIGURE_AT(summary, "updates"), 1);
        run->takes_flow = takes_flow(folder.text);
        run->state = stored_state(sweep_folder(sweep, point, grid).text, run->steps);
    }
    json_decref(summary);
}
