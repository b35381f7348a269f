/* Teams claim tasks, and tell each other of a stop, by creating files in the sweep's folder. A message would
 * wait until a busy rank next called MPI, and many installations have no one-sided communication. */
#include "sweep/teams.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "run/segment.h"

enum { STOP_CLAIM = -1 };

typedef struct {
    Sweep *sweep;
    Team team;
    Task task;
    const Segment *segment;
    double began, told, polled;
    int signal;
} Member;

Team teams_split(const Comm *whole, int count)
{
    Team team = {.index = (int)((int64_t)whole->rank * count / whole->size), .count = count};
    MPI_Comm part;
    MPI_Comm_split(whole->world, team.index, whole->rank, &part);
    team.comm = comm_open(part);
    MPI_Comm_free(&part);
    return team;
}

static FilePath claim_path(const Sweep *sweep, int number)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%d", number);
    return folder_path(sweep->job->config->out, ".claim", digits);
}

/* Gives 0 or an errno. */
static int create_claim(const Sweep *sweep, int number)
{
    const int file = open(claim_path(sweep, number).text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file < 0 ? errno : close(file);
}

/* A job that was killed leaves them too. */
static void remove_claims(const Sweep *sweep, int count)
{
    for (int number = STOP_CLAIM; number < count && sweep->job->comm->rank == 0; number++)
        unlink(claim_path(sweep, number).text);
}

static int poll_stop(const Member *member)
{
    const Sweep *sweep = member->sweep;
    if (member->team.comm.rank > 0)
        return listener_notify(sweep->request->listener, EVENT_STOP_POLL);
    const int signal = task_poll_stop(sweep);
    return signal ? signal : access(claim_path(sweep, STOP_CLAIM).text, F_OK) == 0 ? SIGUSR1 : 0;
}

static void tell_progress(const Member *member)
{
    const CoarseGrid *coarse = &member->segment->coarse;
    const TimeLoop *loop = coarse->number > 0 ? &coarse->loop : &member->segment->loop;
    message(member->sweep->job->messenger, MESSAGE_INFO, "%s: step %" PRId64 "/%" PRId64 "%s\n",
            sweep_name(member->sweep, member->task.point, member->task.grid).text, loop->sample.step,
            loop->job->lattice.steps, coarse->number > 0 ? " before time 0" : "");
}

/* A run polls at every row, which is too often to ask a file system. */
static int notify(void *context, RunEvent event)
{
    const double poll_seconds = 0.25;
    Member *member = context;
    if (event == EVENT_PROGRESS && member->team.comm.rank == 0 &&
        task_is_progress_due(member->began, &member->told))
        tell_progress(member);
    if (event == EVENT_STOP_POLL && !member->signal && clock_seconds() - member->polled >= poll_seconds) {
        member->signal = poll_stop(member);
        member->polled = clock_seconds();
    }
    return event == EVENT_STOP_POLL ? member->signal : 0;
}

static Status run_segment(Member *member, const RunConfig *config, Error *error)
{
    Messenger silent = {0};
    Job job = job_open(&member->team.comm, config, &silent);
    Segment segment = {0};
    job.started = member->began;
    member->segment = &segment;
    Status status = segment_begin(&segment, &job, (Listener){notify, member}, error);
    if (status == STATUS_OK)
        status = segment_advance(&segment, INT64_MAX, error);
    member->segment = NULL;
    segment_close(&segment);
    job_close(&job);
    return status;
}

static RunState run_task(Member *member, Task task, Error *error)
{
    const Comm *comm = &member->team.comm;
    char where[32] = "";
    if (member->sweep->job->comm->size > 1)
        snprintf(where, sizeof where, " on %d rank%s", comm->size, comm->size > 1 ? "s" : "");
    if (comm->rank == 0)
        task_tell_begin(member->sweep, task, where);
    member->task = task;
    member->began = member->told = clock_seconds();
    member->sweep->has_begun = true;
    TaskSetup setup = {0};
    Status status = comm_agree(comm, task_set_up(member->sweep, task, &setup, error), error);
    if (status == STATUS_OK)
        status = run_segment(member, &setup.config, error);
    task_free_setup(&setup);
    task.outcome = task_outcome_of(status);
    if (comm->rank == 0)
        task_tell_end(member->sweep, task, clock_seconds() - member->began, error->message);
    return task.outcome;
}

/* From `*next` on. Each team's first task is its own by right. */
static Status claim_next(const Member *member, int task_count, int *next, Error *error)
{
    if (member->team.count == 1)
        return STATUS_OK;
    for (*next = (int)size_max(*next, member->team.count); *next < task_count; ++*next) {
        const int cause = create_claim(member->sweep, *next);
        if (cause == 0)
            break;
        if (cause != EEXIST)
            return FAIL(error, STATUS_FAULT, "%s: cannot create: %s", claim_path(member->sweep, *next).text,
                        strerror(cause));
    }
    return STATUS_OK;
}

/* A team with a fault takes no more tasks, since a lost device would fail them all. */
static Status work(Member *member, const Task *tasks, int task_count, RunState *outcomes, Error *error)
{
    const Comm *comm = &member->team.comm;
    for (int next = member->team.index; next < task_count;) {
        const bool must_stop = poll_stop(member) || !task_has_time(member->sweep, tasks[next]);
        if (comm_sum(comm, must_stop) > 0)
            break;
        Error cause;
        outcomes[next] = run_task(member, tasks[next], &cause);
        if (outcomes[next] >= RUN_REFUSED)
            member->sweep->failure = cause;
        if (outcomes[next] == RUN_STOPPED && comm->rank == 0 && member->team.count > 1)
            create_claim(member->sweep, STOP_CLAIM);
        if (outcomes[next] == RUN_STOPPED || outcomes[next] == RUN_FAULTY)
            break;
        next++;
        TRY(comm_agree(comm, comm->rank == 0 ? claim_next(member, task_count, &next, error) : STATUS_OK,
                       error));
        comm_broadcast(comm, &next, sizeof next);
    }
    return STATUS_OK;
}

Status teams_run(Sweep *sweep, Task *tasks, int task_count, int team_count, Error *error)
{
    const Comm *whole = sweep->job->comm;
    RunState *outcomes;
    remove_claims(sweep, task_count);
    Status status = comm_agree(whole, ALLOCATE(outcomes, task_count, error), error);
    if (status == STATUS_OK) {
        Member member = {.sweep = sweep, .team = teams_split(whole, team_count)};
        status = comm_agree(whole, work(&member, tasks, task_count, outcomes, error), error);
        comm_close(&member.team.comm);
        comm_overlay(whole, outcomes, task_count * (int)sizeof *outcomes);
        for (int i = 0; i < task_count; i++)
            tasks[i].outcome = outcomes[i];
        remove_claims(sweep, task_count);
    }
    free(outcomes);
    return status;
}
