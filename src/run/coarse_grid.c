#include "run/coarse_grid.h"

#include <string.h>

#include "case/sequencing.h"
#include "geometry/query/gaps.h"
#include "output/core/init_from_checkpoint.h"
#include "run/resume.h"

static Status plan(CoarseGrid *grid, const TimeLoop *final, const Checkpoint *stored, Error *error)
{
    const Job *whole = final->job;
    Job *job = &grid->job;
    *job = job_open(whole->comm, whole->config, whole->messenger);
    job->started = whole->started;
    grid->loop = (TimeLoop){.job = job, .lock = final->lock, .listener = final->listener};
    TRY(comm_agree(job->comm, case_write(whole->spec, &grid->final_text, error), error));
    TRY(comm_agree(job->comm,
                   sequencing_case(whole->spec, &whole->lattice, grid->number, stored ? stored->spec : NULL,
                                   &job->spec, error),
                   error));
    TRY(job_plan(job, error));
    job->lattice.average_from = size_round_up(job->lattice.steps, job->lattice.row_steps); /* so never */
    job->notes = whole->notes; /* its own are about a case that the user did not write */
    return STATUS_OK;
}

/* A choked underbody gives the wrong wake, and its stalled flow rings for many passages on the next grid. */
static Status check_gaps(const Job *job, Error *error)
{
    const double most_choked_share = 0.1;
    Gaps gaps;
    TRY(comm_agree(job->comm, gaps_measure(job->scene, &gaps, error), error));
    if (gaps.share > most_choked_share)
        return FAIL(error, STATUS_BAD_INPUT, "it would choke gaps that %.0f%% of the surface faces",
                    100 * gaps.share);
    return STATUS_OK;
}

static Status load_flow(CoarseGrid *grid, Checkpoint *stored, Error *error)
{
    TimeLoop *loop = &grid->loop;
    if (stored) {
        const Registry state = time_loop_state(loop);
        return resume_restore(stored, &grid->job, &state, &loop->sample.fluid, error);
    }
    loop->results.keeps_checkpoint = grid->job.spec->start.coarse_grids > 0;
    if (loop->results.keeps_checkpoint)
        TRY(init_from_coarse_grid(&loop->results.run, error));
    return solver_reduce(grid->job.solver, false, &loop->sample.fluid, error);
}

static Status begin(CoarseGrid *grid, Checkpoint *stored, Error *error)
{
    Job *job = &grid->job;
    TimeLoop *loop = &grid->loop;
    loop->results.run.coarse_grid = grid->number;
    loop->results.run.final_text = grid->final_text.data;
    TRY(load_flow(grid, stored, error));
    const Resumption resumption = {.checkpoint = stored, .notes = &job->notes};
    TRY(results_begin(&loop->results, stored ? &resumption : NULL, &job->notes, error));
    if (stored)
        checkpoint_close(stored);
    time_loop_begin(loop);
    message(job->messenger, MESSAGE_INFO,
            "Coarse grid %d: %" PRId64 " cells of %.4g m and up, for %.4g s of flow%s\n", grid->number,
            nest_cells(&job->spec->nest), job->spec->grid.cell, job->spec->run.time,
            stored ? ", resumed" : "");
    return STATUS_OK;
}

/* The run is then what it would have been, had its case asked for only the finer grids. */
static void leave_out(Job *whole, int number, const char *reason)
{
    const int told = whole->notes.count;
    notes_add(&whole->notes, NOTE_NOTICE, "coarse grid %d is left out, and the %s starts afresh, since %s",
              number, number > 1 ? "next" : "case's own", reason);
    whole->spec->start.coarse_grids = number - 1;
    lattice_resolve_start(whole->spec, &whole->lattice, &whole->notes);
    message_notes(whole->messenger, &whole->notes, told, false);
}

Status coarse_grid_run(CoarseGrid *grid, const TimeLoop *final, const char *folder, int number,
                       Checkpoint *stored, Error *error)
{
    grid->number = number;
    Status status = plan(grid, final, stored, error);
    if (status == STATUS_OK && stored && stored->step >= grid->job.lattice.steps)
        return STATUS_OK;
    if (status == STATUS_OK && !stored)
        status = check_gaps(&grid->job, error);
    if (status == STATUS_OK)
        status = time_loop_open(&grid->loop, folder, error);
    if (status == STATUS_BAD_INPUT && !stored) {
        leave_out(final->job, number, error->message);
        return STATUS_OK;
    }
    TRY(status);
    TRY(begin(grid, stored, error));
    status = time_loop_advance(&grid->loop, INT64_MAX, error);
    if (status != STATUS_DIVERGED)
        return status;
    grid->loop.stop = STOP_NONE; /* it has no checkpoint, so the next grid must take it up */
    leave_out(final->job, number, "its flow diverged");
    return STATUS_OK;
}

void coarse_grid_close(CoarseGrid *grid)
{
    time_loop_close(&grid->loop);
    job_close(&grid->job);
    text_free(&grid->final_text);
    memset(grid, 0, sizeof *grid);
}
