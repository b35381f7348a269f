/* squall run */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/memory.h"
#include "cli/briefing.h"
#include "cli/commands.h"
#include "cli/outcome.h"
#include "cli/resume.h"
#include "cli/signals.h"
#include "output/backup.h"
#include "output/ownership.h"
#include "output/transplant.h"
#include "plan/cautions.h"

/* A job that has been killed takes a moment to let go of its lock. */
static const double resume_patience_seconds = 3;

/* One call of the command. */
typedef struct {
    const char *folder;
    FolderLock lock;
    Past past;
    Course course;
} Leg;

static bool has_results(const Leg *leg, const Job *job)
{
    return folder_has_results(leg->folder, job->spec) || backup_steps(leg->folder) > 0;
}

static Status check_folder(const Leg *leg, const Job *job, bool may_hold_results, Error *error)
{
    TRY(folder_check_name(leg->folder, error));
    TRY(ownership_check_case(leg->folder, error));
    if (may_hold_results || !has_results(leg, job))
        return STATUS_OK;
    if (!folder_holds(leg->folder, CHECKPOINT_NAME, ""))
        TRY(ownership_check(leg->folder, job->spec, NULL, error));
    return FAIL(error, STATUS_BAD_INPUT,
                "%s: already holds results; add --resume or --overwrite, or choose another --out",
                leg->folder);
}

static Status lock_and_check(Leg *leg, Job *job, bool may_hold_results, Error *error)
{
    const double patience = job->options->resume ? resume_patience_seconds : 0;
    TRY(folder_lock(leg->folder, patience, &leg->lock, &job->notes, error));
    return check_folder(leg, job, may_hold_results, error);
}

/* A folder that is there is locked at once, so that a second job is refused before it takes a device, and
 * before it reads a checkpoint that is about to change. A new one is made only once the input has passed. */
static Status reserve_folder(Leg *leg, Job *job, Error *error)
{
    struct stat about;
    const bool may_hold_results = job->options->overwrite || job->options->resume;
    TRY(check_folder(leg, job, may_hold_results, error));
    if (stat(leg->folder, &about) != 0)
        return STATUS_OK;
    return lock_and_check(leg, job, may_hold_results, error);
}

/* After planning, which names the default fields. */
static Status check_losses(Leg *leg, Job *job, Error *error)
{
    if (job->options->overwrite)
        return STATUS_OK;
    if (!job->options->resume)
        return check_folder(leg, job, false, error);
    const Case *resumed = leg->past.checkpoint.spec;
    const int64_t finished = size_max(leg->past.finished_steps, backup_steps(leg->folder));
    if (!resumed && finished > 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: holds a run that finished at step %" PRId64
                    ", but no checkpoint to go on from; choose "
                    "another --out, or --overwrite to replace it",
                    leg->folder, finished);
    return ownership_check(leg->folder, job->spec, resumed, error);
}

static Status claim_folder(Leg *leg, Job *job, Error *error)
{
    return leg->lock.is_held ? STATUS_OK : lock_and_check(leg, job, job->options->overwrite, error);
}

static Status back_up_finished(Leg *leg, Job *job, Error *error)
{
    const Past *past = &leg->past;
    return past->finished_steps > 0
               ? backup_make(leg->folder, past->finished_steps, past->checkpoint.spec, &job->notes, error)
               : STATUS_OK;
}

static Status on_rank_0(Status (*action)(Leg *, Job *, Error *), Leg *leg, Job *job, Error *error)
{
    const Status status = job->comm->rank == 0 ? action(leg, job, error) : STATUS_OK;
    if (status == STATUS_BAD_INPUT && job_is_stray(job))
        error_prefix(error, JOB_STRAY_ADVICE ". That may be why ");
    return comm_agree(job->comm, status, error);
}

static Status take_up_checkpoint(Leg *leg, Job *job, Error *error)
{
    Course *course = &leg->course;
    const Registry state = course_state(course);
    TRY(resume_restore(&leg->past, job, &state, &course->sample.fluid, error));
    if (job->lattice.average_from != leg->past.checkpoint.average_from)
        course->top_speed = 0;
    const Resumption resumption = resume_compare_output(&leg->past, job);
    TRY(on_rank_0(back_up_finished, leg, job, error));
    return results_begin(&course->results, &resumption, &job->notes, error);
}

static Status begin_afresh(Leg *leg, Job *job, Error *error)
{
    Course *course = &leg->course;
    if (job->spec->start.from)
        TRY(transplant_flow(&course->results.run, &job->notes, error));
    TRY(solver_survey(job->solver, false, &course->sample.fluid, error));
    TRY(on_rank_0(claim_folder, leg, job, error));
    signals_set_fatal(false);
    if (job->comm->rank == 0 && job->options->overwrite)
        backup_remove(leg->folder);
    if (job->options->resume)
        notes_add(&job->notes, NOTE_REMARK, "there is no checkpoint, so the run starts from the beginning");
    return results_begin(&course->results, NULL, &job->notes, error);
}

static Status set_out(Leg *leg, Job *job, Error *error)
{
    Course *course = &leg->course;
    const Subject subject = job_as_subject(job);
    TRY(comm_agree(job->comm, cautions_of_answer(&subject, &job->notes, error), error));
    TRY(job_build(job, error));
    course->results.run = job_as_run(job, leg->folder);
    TRY(comm_agree(job->comm, ALLOCATE(course->loads, job->spec->body_count, error), error));
    TRY(results_open(&course->results, error));
    TRY(leg->past.checkpoint.spec ? take_up_checkpoint(leg, job, error) : begin_afresh(leg, job, error));
    briefing_print(job);
    resume_recall_notices(&leg->past, &job->notes);
    resume_close(&leg->past);
    return STATUS_OK;
}

/* If its results cannot be written, the divergence is still the news. */
static Status report_divergence(Course *course, Error *error)
{
    Error later;
    if (course_record_divergence(course, &later) != STATUS_OK ||
        outcome_report(course, STATUS_DIVERGED, &later) != STATUS_OK)
        error_prefix(error, "its results are incomplete, and ");
    return STATUS_DIVERGED;
}

static Status report_stop(const Course *course, Error *error)
{
    TRY(outcome_report(course, STATUS_STOPPED, error));
    return FAIL(error, STATUS_STOPPED,
                "%s: stopped by %s at step %" PRId64 " of %" PRId64
                ", with a checkpoint; run again with --resume",
                course->results.run.folder, watch_stop_name(course->stop), course->sample.step,
                course->job->lattice.steps);
}

/* The answer is kept even if a large file could not be written. */
static Status report_end(const Course *course, Error *error)
{
    const Job *job = course->job;
    const char *folder = course->results.run.folder;
    const Status status = outcome_report(course, STATUS_OK, error);
    if (course->is_incomplete && status == STATUS_OK)
        return FAIL(error, STATUS_FAULT, "the run finished and has its summary, but %s",
                    course->failure.message);
    if (course->is_incomplete)
        error_prefix(error, "%s; after that, ", course->failure.message);
    if (status == STATUS_OK && job->comm->rank == 0)
        backup_remove_replaced(folder, job->lattice.steps);
    return status;
}

/* On rank 0. */
static bool was_incomplete(const Past *past)
{
    return json_object_get(past->summary, "incomplete") != NULL;
}

/* Collective. A checkpoint can supply what a finished run failed to write. */
static bool has_nothing_to_do(const Past *past, const Job *job)
{
    if (job->lattice.steps == past->finished_steps && past->checkpoint.spec)
        return comm_sum(job->comm, was_incomplete(past)) == 0;
    return job->lattice.steps <= past->finished_steps;
}

/* A run that was killed after its summary has only its report still to write, and its backup to remove. */
static void leave_finished(const Leg *leg, const Job *job)
{
    if (job_is_talking(job))
        printf("Nothing to do: %s finished at step %" PRId64
               ". Changes to run.average_from or output take effect only in a longer run\n",
               leg->folder, leg->past.finished_steps);
    if (job->comm->rank == 0 && was_incomplete(&leg->past))
        puts("Warning: some of its files could not be written, and it has no checkpoint to write them from; "
             "--overwrite runs it again");
    if (job->comm->rank == 0 && folder_lacks(leg->folder, REPORT_NAME)) {
        folder_remove_leftovers(leg->folder);
        outcome_write_page(leg->folder);
    }
    if (job->comm->rank == 0 && !was_incomplete(&leg->past))
        backup_remove_replaced(leg->folder, leg->past.finished_steps);
}

static Status run_leg(Leg *leg, Job *job, Error *error)
{
    const double start = clock_seconds();
    signals_acknowledge(job_is_talking(job));
    TRY(job_read_case(job, error));
    TRY(on_rank_0(reserve_folder, leg, job, error));
    /* Whoever interrupts now may have seen that --overwrite is aimed at the wrong folder. */
    if (job->options->overwrite)
        signals_set_fatal(comm_sum(job->comm, leg->lock.is_held && has_results(leg, job)) > 0);
    if (job->options->resume && comm_sum(job->comm, leg->lock.is_held) > 0)
        TRY(resume_find(&leg->past, job, leg->folder, error));
    TRY(job_plan(job, error));
    TRY(resume_check(&leg->past, job, leg->folder, error));
    if (has_nothing_to_do(&leg->past, job)) {
        leave_finished(leg, job);
        return STATUS_OK;
    }
    TRY(on_rank_0(check_losses, leg, job, error));
    TRY(checkpoint_check_case(job->comm, job->spec, error));

    Course *course = &leg->course;
    TRY(set_out(leg, job, error));
    course->costs.setup = clock_seconds() - start;
    const Status status = course_follow(course, error);
    if (status == STATUS_DIVERGED)
        return report_divergence(course, error);
    TRY(status);
    return course->stop == STOP_NONE ? report_end(course, error) : report_stop(course, error);
}

Status command_run(Job *job, Error *error)
{
    const Options *options = job->options;
    const FilePath default_folder =
        folder_default_name(options->file, options->overrides, options->override_count);
    Leg leg = {.folder = options->out ? options->out : default_folder.text,
               .course = {.job = job, .lock = &leg.lock, .drag = nan("")}};
    const Status status = run_leg(&leg, job, error);
    signals_acknowledge(false); /* a launcher signals the other ranks once the first has failed */
    resume_close(&leg.past);
    results_close(&leg.course.results);
    free(leg.course.loads);
    folder_release(&leg.lock);
    return status;
}
