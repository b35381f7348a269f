#include "cli/course.h"

#include <string.h>

#include "base/clock.h"
#include "case/fields.h"
#include "cli/progress.h"
#include "output/forces.h"
#include "output/space.h"
#include "report/report.h"

Registry course_state(Course *course)
{
    Registry state = *solver_registry(course->job->solver);
    registry_add_shared(&state, "top_speed", &course->top_speed, 1, sizeof course->top_speed,
                        course->job->comm->rank);
    return state;
}

/* It depends on the step alone, so a run looks at the same steps wherever it pauses or is resumed. */
static int64_t next_look(const Job *job, int64_t step)
{
    const Lattice *lattice = &job->lattice;
    const int64_t row = step - step % lattice->row_steps;
    const int64_t beyond = size_min(size_round_up(step + 1 - row, LATTICE_LOOK_STEPS), lattice->row_steps);
    return size_min(row + beyond, fields_next_record(job->spec, step));
}

static bool is_look(const Job *job, int64_t step)
{
    return next_look(job, step - 1) == step;
}

static Status look(Course *course, bool is_thorough, Error *error)
{
    const Job *job = course->job;
    const Stopwatch stopwatch = costs_start(job->solver);
    TRY(solver_survey(job->solver, is_thorough, &course->sample.fluid, error));
    costs_add_solving(&course->costs, job->solver, stopwatch);
    TRY(job_check_flow(job, &course->sample.fluid, error));
    for (int body = 0; body < job->spec->body_count; body++)
        if (!solver_load_is_in_range(job->solver, body))
            return FAIL(error, STATUS_DIVERGED,
                        "the flow diverged by step %" PRId64 ": the force on body '%s' is out of range. "
                        "Try a lower model.mach or smaller cells",
                        course->sample.step, job->spec->bodies[body].name);
    return STATUS_OK;
}

/* Goes on to the next look at the flow, or pauses after `most` steps. */
static Status advance(Course *course, Watch *watch, int64_t most, Error *error)
{
    const Job *job = course->job;
    const int64_t now = course->sample.step, steps = size_min(next_look(job, now) - now, most);
    course->sample = (Sample){.step = now + steps, .is_last = now + steps == job->lattice.steps};
    const Stopwatch stopwatch = costs_start(job->solver);
    TRY(solver_advance(job->solver, steps, error));
    watch_note_steps(watch, steps, costs_add_solving(&course->costs, job->solver, stopwatch));
    return is_look(job, course->sample.step) ? look(course, course->sample.is_last, error) : STATUS_OK;
}

static Status observe(Course *course, Error *error)
{
    const double start = clock_seconds();
    const Status status = results_observe(&course->results, &course->sample, error);
    course->costs.output += clock_seconds() - start;
    return status;
}

static Status publish(Course *course, Error *error)
{
    const double start = clock_seconds();
    const Status status = results_publish(&course->results, error);
    course->costs.output += clock_seconds() - start;
    return status;
}

/* Once the last step is taken, only the rows are needed for the answer. Other failures wait for the summary.
 */
static void postpone_failure(Course *course, const Error *error)
{
    Error both = *error;
    if (course->is_incomplete)
        error_prefix(&both, "%s; and ", course->failure.message);
    course->failure = both;
    course->is_incomplete = true;
    notes_add(&course->job->notes, NOTE_WARNING, "the results are incomplete: %s", error->message);
}

/* The fields and the surface must not take the disk's last room from the summary. */
static void publish_last(Course *course)
{
    const Run *run = &course->results.run;
    const int reservation = run->comm->rank == 0 ? space_reserve_summary(run->folder, run->spec) : -1;
    Error error;
    if (publish(course, &error) != STATUS_OK)
        postpone_failure(course, &error);
    space_release(reservation);
}

/* Makes the outputs of the present step, if it has any. */
static Status record(Course *course, Error *error)
{
    const Job *job = course->job;
    Sample *sample = &course->sample;
    if (sample->step > job->lattice.average_from && is_look(job, sample->step))
        course->top_speed = fmax(course->top_speed, sample->fluid.speed_max);
    sample->is_between_rows = sample->step % job->lattice.row_steps != 0 && !sample->is_last;
    if (sample->is_between_rows)
        return fields_next_record(job->spec, sample->step - 1) == sample->step ? observe(course, error)
                                                                               : STATUS_OK;
    if (sample->step > 0) {
        solver_take_loads(job->solver, course->loads);
        sample->loads = course->loads;
        if (job->spec->body_count > 0)
            course->drag = forces_total_drag(&course->results.run, course->loads);
    }
    sample->is_averaged = sample->step > job->lattice.average_from &&
                          (sample->step % job->lattice.sample_steps == 0 || sample->is_last);
    TRY(observe(course, error));
    if (sample->is_last)
        publish_last(course);
    return STATUS_OK;
}

/* The thorough look keeps a diverged flow from replacing a sound one. */
static Status save(Course *course, Error *error)
{
    if (!course->sample.is_last)
        TRY(look(course, true, error));
    const Status status = results_save(&course->results, course_state(course), &course->sample.fluid, error);
    course->costs.output += course->results.checkpoint.seconds;
    return status;
}

/* After a checkpoint the watch is asked again, so that one checkpoint serves a stop that has become due. */
static Status attend(Course *course, Watch *watch, Verdict *verdict, Error *error)
{
    TRY(watch_consult(watch, verdict, error));
    if (!verdict->is_checkpoint_due)
        return record(course, error);
    const double start = clock_seconds();
    TRY(save(course, error));
    TRY(record(course, error));
    TRY(publish(course, error));
    watch_note_checkpoint(watch, clock_seconds() - start);
    const StopCause before = verdict->stop;
    TRY(watch_consult(watch, verdict, error));
    course->stop = verdict->stop > before ? verdict->stop : before;
    return STATUS_OK;
}

/* A disk without room for the last checkpoint may still take the last rows and the fields. */
static Status finish(Course *course, const Watch *watch, Error *error)
{
    TRY(watch_check_folder(watch, error));
    if (course->job->spec->output.checkpoint > 0 && save(course, error) != STATUS_OK)
        postpone_failure(course, error);
    const Status status = record(course, error);
    if (status != STATUS_OK && course->is_incomplete && strcmp(course->failure.message, error->message) != 0)
        error_prefix(error, "%s; after that, ", course->failure.message);
    return status;
}

Status course_follow(Course *course, Error *error)
{
    const Job *job = course->job;
    const Run *run = &course->results.run;
    course->first_step = course->sample.step = solver_step(job->solver);
    course->sample.is_last = course->first_step == job->lattice.steps;
    const Space space = space_foreseen(job->spec, &job->lattice, job->scene);
    Watch watch = watch_begin(job->comm, run->folder, course->lock, job->started, job->options->wall_time,
                              job->spec->output.checkpoint, (int64_t)space.state);
    /* A checkpoint before the means begin has no surface, so its time is no guide to the last one's. */
    watch_keep_in_hand(&watch, surface_layout_seconds(space.surface_layout, job->binding.own.threads));
    watch_keep_in_hand(&watch, report_guess_seconds(space.surface));
    Progress progress =
        progress_begin(course->first_step, job->lattice.steps, nest_updates(&job->spec->nest));
    Verdict verdict = {.steps = 1};
    Status status = record(course, error);
    while (status == STATUS_OK && !course->sample.is_last && course->stop == STOP_NONE) {
        status = advance(course, &watch, verdict.steps, error);
        if (status == STATUS_OK)
            status = course->sample.is_last ? finish(course, &watch, error)
                                            : attend(course, &watch, &verdict, error);
        if (status == STATUS_OK && job_is_talking(job))
            progress_show(&progress, course->sample.step, course->drag);
    }
    progress_end(&progress);
    if (status == STATUS_OK && (course->sample.is_last || course->stop == STOP_FILE))
        watch_end(&watch);
    return status;
}

json_t *course_describe(const Course *course, json_t *summary)
{
    if (course->is_incomplete)
        summary = json_with(summary, "incomplete", json_any_text(course->failure.message));
    return course->stop == STOP_NONE
               ? summary
               : json_with(summary, "stopped_by", json_string(watch_stop_name(course->stop)));
}

Status course_record_divergence(Course *course, Error *error)
{
    course->sample.is_last = true;
    TRY(solver_survey(course->job->solver, true, &course->sample.fluid, error));
    course->sample.is_averaged = course->sample.is_between_rows = false;
    TRY(observe(course, error));
    return publish(course, error);
}
