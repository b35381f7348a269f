#include "sweep/sweep.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "io/ownership.h"
#include "output/backup.h"
#include "report/graphics/page.h"
#include "report/report.h"
#include "sweep/extra_grids.h"
#include "sweep/neighbours.h"
#include "sweep/schedule.h"
#include "sweep/survey.h"

/* Each needs the results of those before it. */
typedef enum { PHASE_AFRESH, PHASE_FROM_NEIGHBOURS, PHASE_EXTRA_GRIDS, PHASES } Phase;

static Status on_rank_0(Status (*action)(Sweep *, Error *), Sweep *sweep, Error *error)
{
    const Comm *comm = sweep->job->comm;
    return comm_agree(comm, comm->rank == 0 ? action(sweep, error) : STATUS_OK, error);
}

static Status lock_folder(Sweep *sweep, Error *error)
{
    const double resume_wait_seconds = 3; /* for a job that is dying */
    Job *job = sweep->job;
    const char *folder = job->config->out;
    if (sweep->lock.is_held)
        return STATUS_OK;
    TRY(folder_lock(folder, job->config->resume ? resume_wait_seconds : 0, &sweep->lock, &job->notes, error));
    if (!realpath(folder, sweep->absolute_folder.text))
        return FAIL(error, STATUS_FAULT, "%s: cannot open: %s", folder, strerror(errno));
    return STATUS_OK;
}

/* Its table tells, unless the job was killed before it wrote one. */
static bool was_grid_study(const Sweep *sweep)
{
    const FilePath path = folder_path(sweep->job->config->out, COMPARISON_TABLE_NAME, "");
    Text table = {0};
    Error unused;
    bool was_one = file_read(path.text, INT32_MAX, &table, &unused) == STATUS_OK && table.length > 0 &&
                   strstr(table.data, "," COMPARISON_GRID_COST);
    text_free(&table);
    for (int point = 0; point < sweep->point_count && !was_one; point++)
        was_one = ownership_is_result(sweep_folder(sweep, point, GRID_MEDIUM).text, "history.csv");
    return was_one;
}

/* As for a run, a folder that is there is locked at once, and a new one is made only once the input has
 * passed. */
static Status reserve_folder(Sweep *sweep, Error *error)
{
    const RunConfig *config = sweep->job->config;
    const char *folder = config->out;
    TRY(folder_check_name(folder, error));
    TRY(page_check_owner(folder, COMPARISON_TABLE_NAME, error));
    TRY(page_check_owner(folder, COMPARISON_NAME, error));
    if (access(folder, F_OK) != 0)
        return STATUS_OK;
    TRY(lock_folder(sweep, error));
    sweep->studies_grid |= config->resume && was_grid_study(sweep);
    if (!config->resume && !config->overwrite && folder_holds(folder, COMPARISON_TABLE_NAME, ""))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: already holds a comparison; add --resume or --overwrite, or choose another --out",
                    folder);
    return STATUS_OK;
}

static Status clear_results(const RunConfig *config, const char *folder, Error *error)
{
    if (!ownership_is_result(folder, "history.csv"))
        return STATUS_OK;
    if (!config->resume && !config->overwrite)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: already holds results; add --overwrite, or choose another --out", folder);
    backup_remove(folder);
    return folder_clear(folder, &(Case){0}, NULL, error);
}

/* Whatever is to be replaced goes at once, or --resume would later take it for this sweep's. That includes
 * the extra grids of a point that begins again. */
static Status take_folder(Sweep *sweep, Error *error)
{
    const RunConfig *config = sweep->job->config;
    TRY(lock_folder(sweep, error));
    if (config->overwrite) {
        unlink(folder_path(config->out, COMPARISON_TABLE_NAME, "").text);
        unlink(folder_path(config->out, COMPARISON_NAME, "").text);
    }
    for (int point = 0; point < sweep->point_count; point++)
        for (StudyGrid grid = GRID_OWN; grid < STUDY_GRIDS; grid++)
            if (config->overwrite || (grid != GRID_OWN && !sweep->points[point].is_stored))
                TRY(clear_results(config, sweep_folder(sweep, point, grid).text, error));
    return STATUS_OK;
}

static int count_runs(const Sweep *sweep, RunState state)
{
    int count = 0;
    for (const SweepPoint *point = sweep->points; point < sweep->points + sweep->point_count; point++)
        for (StudyGrid grid = GRID_OWN; grid < STUDY_GRIDS; grid++)
            count += point->runs[grid].is_wanted && point->runs[grid].state == state;
    return count;
}

static void tell_plan(const Sweep *sweep)
{
    const Job *job = sweep->job;
    double share = 0;
    for (StudyGrid grid = GRID_MEDIUM; grid < STUDY_GRIDS; grid++)
        share += sweep->points[0].runs[grid].share;
    message(job->messenger, MESSAGE_INFO, "%s: %d point%s", config_case_name(job->config), sweep->point_count,
            sweep->point_count > 1 ? "s" : "");
    if (count_runs(sweep, RUN_FINISHED) > 0)
        message(job->messenger, MESSAGE_INFO, ", %d finished before", count_runs(sweep, RUN_FINISHED));
    if (share > 0)
        message(job->messenger, MESSAGE_INFO,
                ", and coarser and shifted grids that add %.0f%% to the updates", 100 * share);
    message(job->messenger, MESSAGE_INFO, "\n");
    binding_tell(job->messenger, &job->binding);
    message_notes(job->messenger, &job->notes, 0, false);
}

/* Rank 0 reads from the folders what the phase takes from those before it. */
static void prepare_phase(Sweep *sweep, Phase phase)
{
    const Comm *comm = sweep->job->comm;
    if (phase == PHASE_FROM_NEIGHBOURS && comm->rank == 0)
        neighbours_confirm(sweep);
    for (int i = 0; i < sweep->point_count && phase == PHASE_EXTRA_GRIDS && comm->rank == 0; i++) {
        SweepPoint *point = &sweep->points[i];
        if (point->runs[GRID_OWN].state == RUN_FINISHED)
            extra_grids_follow(sweep, i);
        else if (!sweep_is_interrupted(point->runs[GRID_OWN].state))
            point->runs[GRID_MEDIUM] = point->runs[GRID_SHIFTED] = point->runs[GRID_COARSE] = (PointRun){0};
    }
    comm_broadcast(comm, sweep->points, sweep->point_count * (int64_t)sizeof *sweep->points);
}

static int list_tasks(const Sweep *sweep, Phase phase, Task *tasks)
{
    int count = 0;
    for (int i = 0; i < sweep->point_count; i++) {
        const SweepPoint *point = &sweep->points[i];
        for (StudyGrid grid = GRID_OWN; grid < STUDY_GRIDS; grid++) {
            const Phase earliest = grid != GRID_OWN   ? PHASE_EXTRA_GRIDS
                                   : point->neighbour ? PHASE_FROM_NEIGHBOURS
                                                      : PHASE_AFRESH;
            if (earliest <= phase && point->runs[grid].is_wanted && point->runs[grid].state == RUN_WAITING)
                tasks[count++] = (Task){i, grid, point->runs[grid].updates, RUN_WAITING};
        }
    }
    return count;
}

static Status run_phases(Sweep *sweep, Error *error)
{
    Task *tasks;
    Status status = comm_agree(sweep->job->comm,
                               ALLOCATE(tasks, (int64_t)sweep->point_count * STUDY_GRIDS, error), error);
    bool goes_on = true;
    for (Phase phase = PHASE_AFRESH; phase < PHASES && status == STATUS_OK; phase++) {
        prepare_phase(sweep, phase);
        const int count = goes_on ? list_tasks(sweep, phase, tasks) : 0;
        status = schedule_run(sweep, tasks, count, error);
        for (int i = 0; i < count; i++)
            goes_on &= !sweep_is_interrupted(tasks[i].outcome);
    }
    free(tasks);
    return status;
}

/* A point's extra grids count once all have ended. */
static Status describe_point(const Sweep *sweep, int index, RunSource *run, Error *error)
{
    const PointRun *runs = sweep->points[index].runs;
    bool has_all = runs[GRID_OWN].state == RUN_FINISHED;
    for (StudyGrid grid = GRID_MEDIUM; grid < STUDY_GRIDS; grid++)
        has_all &= !runs[grid].is_wanted || !sweep_is_interrupted(runs[grid].state);
    for (StudyGrid grid = GRID_OWN; grid < STUDY_GRIDS; grid++)
        if (grid == GRID_OWN || (has_all && runs[grid].is_wanted && runs[grid].state == RUN_FINISHED))
            TRY(memory_copy_string(&run->folders[grid], sweep_folder(sweep, index, grid).text, error));
    for (int i = 0; i < sweep->request->variation_count; i++)
        run->values[i] = variation_value(&sweep->variations[i], sweep_choice(sweep, index, i));
    return STATUS_OK;
}

static Status write_comparison(Sweep *sweep, Error *error)
{
    RunSource *runs;
    TRY(ALLOCATE(runs, sweep->point_count, error));
    ComparisonRequest request = {.runs = runs,
                                 .key_count = sweep->request->variation_count,
                                 .is_sweep = true,
                                 .planned_count = sweep->point_count,
                                 .studies_grid = sweep->studies_grid};
    for (int i = 0; i < request.key_count; i++)
        request.keys[i] = sweep->variations[i].key;
    Status status = STATUS_OK;
    for (int i = 0; i < sweep->point_count && status == STATUS_OK; i++)
        if (folder_holds(sweep_folder(sweep, i, GRID_OWN).text, "summary.json", ""))
            status = describe_point(sweep, i, &runs[request.run_count++], error);
    if (status == STATUS_OK && request.run_count > 0)
        status = compare_runs(&request, sweep->job->config->out, sweep->job->messenger, error);
    for (int i = 0; i < request.run_count; i++)
        for (StudyGrid grid = GRID_OWN; grid < STUDY_GRIDS; grid++)
            free(runs[i].folders[grid]);
    free(runs);
    return status;
}

static StopCause find_stop_cause(const Sweep *sweep)
{
    const Job *job = sweep->job;
    const bool has_file = job->comm->rank == 0 && unlink(folder_path(job->config->out, "STOP", "").text) == 0;
    const StopCause own =
        has_file ? STOP_FILE : triggers_cause_of(listener_notify(sweep->request->listener, EVENT_STOP_POLL));
    return (StopCause)comm_max(job->comm, own);
}

/* A fault outranks a stop, so that a script which resumes does not go round for ever. */
static Status conclude(Sweep *sweep, Error *error)
{
    const RunConfig *config = sweep->job->config;
    const StopCause cause = find_stop_cause(sweep);
    const int faulty = count_runs(sweep, RUN_FAULTY), refused = count_runs(sweep, RUN_REFUSED),
              diverged = count_runs(sweep, RUN_DIVERGED),
              left = count_runs(sweep, RUN_WAITING) + count_runs(sweep, RUN_STOPPED),
              all = faulty + refused + diverged + left + count_runs(sweep, RUN_FINISHED);
    Error *failure = &sweep->failure;
    if (comm_agree(sweep->job->comm, *failure->message ? STATUS_FAULT : STATUS_OK, failure) != STATUS_OK &&
        (faulty > 0 || left == 0))
        return FAIL(error, faulty > 0 ? STATUS_FAULT : STATUS_BAD_INPUT,
                    "%s: %d of %d runs failed, and --resume tries them again: %.1500s", config->out,
                    faulty + refused, all, failure->message);
    if (left > 0)
        return FAIL(error, STATUS_STOPPED,
                    "%s: stopped by %s with %d of %d runs to go; run again with --resume", config->out,
                    cause != STOP_NONE      ? triggers_stop_name(cause)
                    : config->wall_time > 0 ? triggers_stop_name(STOP_WALL_TIME)
                                            : "a request to one run",
                    left, all);
    if (diverged > 0)
        return FAIL(error, STATUS_DIVERGED, "%s: %d of %d runs diverged; %s", config->out, diverged, all,
                    diverged < all ? "the comparison has the others" : "each one's report shows where");
    return STATUS_OK;
}

static Status conduct(Sweep *sweep, Job *job, const SweepRequest *request, Error *error)
{
    TRY(comm_agree(job->comm, sweep_open(sweep, job, request, error), error));
    TRY(job_read_text(job, error));
    TRY(job_bind(job, error));
    TRY(on_rank_0(reserve_folder, sweep, error));
    comm_broadcast(job->comm, &sweep->absolute_folder, sizeof sweep->absolute_folder);
    comm_broadcast(job->comm, &sweep->studies_grid, sizeof sweep->studies_grid);
    TRY(survey_sweep(sweep, error));
    neighbours_choose(sweep);
    listener_notify(request->listener, EVENT_OVERWRITE_BEGINS);
    TRY(on_rank_0(take_folder, sweep, error));
    comm_broadcast(job->comm, &sweep->absolute_folder, sizeof sweep->absolute_folder);
    if (job->comm->rank == 0)
        tell_plan(sweep);
    TRY(run_phases(sweep, error));
    Error unwritten;
    const Status written = on_rank_0(write_comparison, sweep, &unwritten);
    const Status status = conclude(sweep, error);
    if (written == STATUS_OK || status == STATUS_FAULT)
        return status;
    *error = unwritten;
    return written;
}

Status sweep_run(Job *job, const SweepRequest *request, Error *error)
{
    Sweep sweep = {0};
    const Status status = conduct(&sweep, job, request, error);
    folder_release(&sweep.lock);
    sweep_close(&sweep);
    return status;
}
