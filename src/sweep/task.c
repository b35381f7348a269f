#include "sweep/task.h"

#include <signal.h>
#include <string.h>

#include "base/clock.h"
#include "report/graphics/figures.h"
#include "sweep/extra_grids.h"

/* Less what the comparison takes. */
static double time_left(const Sweep *sweep)
{
    const double whole = sweep->job->config->wall_time, seconds_a_point = 0.2, most_share = 0.05;
    return whole - fmin(seconds_a_point * sweep->point_count, most_share * whole) -
           (clock_seconds() - sweep->job->started);
}

static void add_start(FilePath source, Text *overrides)
{
    text_append(overrides, "start.from='");
    for (const char *c = source.text; *c; c++)
        text_append(overrides, *c == '\'' ? "'%c" : "%c", *c);
    text_append_bytes(overrides, "'", 2);
}

/* A stored run keeps its own grid and start, even if points have been added to the sweep since. */
static void set_up_point(const Sweep *sweep, int index, TaskSetup *setup)
{
    const SweepPoint *point = &sweep->points[index];
    setup->config.case_text = &sweep->job->case_text;
    for (int i = 0; i < sweep->request->variation_count; i++) {
        const char *assignment = sweep_assignment(sweep, index, i);
        text_append_bytes(&setup->overrides, assignment, strlen(assignment) + 1);
    }
    if (!point->is_stored && sweep->shared.length > 0)
        text_append_bytes(&setup->overrides, sweep->shared.data, (size_t)sweep->shared.length);
    if (*point->stored_source)
        add_start(folder_path(sweep->absolute_folder.text, point->stored_source, ""), &setup->overrides);
    else if (!point->is_stored && point->neighbour > 0)
        add_start(sweep_absolute_folder(sweep, point->neighbour - 1, GRID_OWN), &setup->overrides);
}

/* It changes the point's resolved case, so that no default changes with the cell. */
static void set_up_extra_grid(const Sweep *sweep, Task task, TaskSetup *setup)
{
    const PointRun *run = &sweep->points[task.point].runs[task.grid];
    setup->case_path = folder_path(sweep_folder(sweep, task.point, GRID_OWN).text, "case.yaml", "");
    setup->config.case_path = setup->case_path.text;
    setup->config.override_count = 0;
    extra_grids_write_overrides(run, &setup->overrides);
    if (run->takes_flow)
        add_start(sweep_absolute_folder(sweep, task.point, GRID_OWN), &setup->overrides);
}

Status task_set_up(const Sweep *sweep, Task task, TaskSetup *setup, Error *error)
{
    const Binding *binding = &sweep->job->binding;
    RunConfig *config = &setup->config;
    *config = *sweep->job->config;
    setup->folder = sweep_folder(sweep, task.point, task.grid);
    config->out = setup->folder.text;
    config->wall_time = config->wall_time > 0 ? fmax(time_left(sweep), 1e-3) : 0;
    config->has_backend = true;
    config->backend = binding->backend;
    config->devices[0] = binding->own.device.index;
    config->device_count = 1;
    config->threads = binding->own.threads;
    if (task.grid == GRID_OWN)
        set_up_point(sweep, task.point, setup);
    else
        set_up_extra_grid(sweep, task, setup);
    return config_add_overrides(config, &setup->overrides, error);
}

void task_free_setup(TaskSetup *setup)
{
    text_free(&setup->overrides);
}

int task_poll_stop(const Sweep *sweep)
{
    const int signal = listener_notify(sweep->request->listener, EVENT_STOP_POLL);
    return signal ? signal : folder_holds(sweep->job->config->out, "STOP", "") ? SIGUSR1 : 0;
}

bool task_has_time(const Sweep *sweep, Task task)
{
    const double setups = 4; /* building the solver takes longer than the survey did */
    return sweep->job->config->wall_time == 0 || !sweep->has_begun ||
           time_left(sweep) > 1 + setups * sweep->points[task.point].survey_seconds;
}

RunState task_outcome_of(Status status)
{
    return status == STATUS_OK          ? RUN_FINISHED
           : status == STATUS_DIVERGED  ? RUN_DIVERGED
           : status == STATUS_STOPPED   ? RUN_STOPPED
           : status == STATUS_BAD_INPUT ? RUN_REFUSED
                                        : RUN_FAULTY;
}

void task_tell_begin(const Sweep *sweep, Task task, const char *where)
{
    const SweepPoint *point = &sweep->points[task.point];
    Messenger *messenger = sweep->job->messenger;
    message(messenger, MESSAGE_INFO, "%s: %s%s", sweep_name(sweep, task.point, task.grid).text,
            task.grid == GRID_OWN && point->is_stored ? "resumed" : "started", where);
    if (task.grid == GRID_OWN && !point->is_stored && point->neighbour > 0)
        message(messenger, MESSAGE_INFO, ", from the flow of %s",
                sweep_name(sweep, point->neighbour - 1, GRID_OWN).text);
    if (task.grid != GRID_OWN)
        message(messenger, MESSAGE_INFO, ", with cells of %.4g m", point->runs[task.grid].cell);
    message(messenger, MESSAGE_INFO, "\n");
}

void task_tell_end(const Sweep *sweep, Task task, double seconds, const char *failure)
{
    Messenger *messenger = sweep->job->messenger;
    const RunName name = sweep_name(sweep, task.point, task.grid);
    if (task.outcome == RUN_STOPPED) {
        message(messenger, MESSAGE_INFO, "%s: stopped with a checkpoint\n", name.text);
    } else if (task.outcome != RUN_FINISHED) {
        message(messenger, MESSAGE_WARNING, "Warning: %s: %s\n", name.text, failure);
    } else {
        json_t *summary = folder_load_summary(sweep_folder(sweep, task.point, task.grid).text);
        const json_t *total = JSON_AT(summary, "forces", "total");
        message(messenger, MESSAGE_INFO, "%s: finished in %s", name.text, figure_duration(seconds).text);
        if (json_object_size(JSON_AT(summary, "forces", "bodies")) > 0)
            message(messenger, MESSAGE_INFO, ", Cd %s, Cl %s",
                    figure_coefficient(JSON_FIGURE_AT(total, "cd", "mean")).text,
                    figure_coefficient(JSON_FIGURE_AT(total, "cl", "mean")).text);
        message(messenger, MESSAGE_INFO, "\n");
        json_decref(summary);
    }
}

bool task_is_progress_due(double began, double *told)
{
    const double now = clock_seconds(), least_seconds = 15, most_seconds = 600;
    if (now - *told < fmin(fmax((now - began) / 4, least_seconds), most_seconds))
        return false;
    *told = now;
    return true;
}
