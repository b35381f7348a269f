/* What --resume finds in a result folder, and whether a job may go on from it. Every function is collective,
 * and none changes a file. */
#ifndef SQUALL_CLI_RESUME_H
#define SQUALL_CLI_RESUME_H

#include "cli/job.h"
#include "output/observer.h"

/* Starts as {0}, which is a folder with nothing to go on from. */
typedef struct {
    Checkpoint checkpoint;  /* open if it has a case */
    json_t *summary;        /* on rank 0, if it can be read */
    int64_t finished_steps; /* 0 unless the summary says that the run finished */
    Case *finished_case;    /* only if it did so without a checkpoint */
} Past;

/* Before the job is planned, since it supplies what the case leaves open. Close the past whatever the
 * outcome. */
MUST_CHECK Status resume_find(Past *past, Job *job, const char *folder, Error *error);
void resume_close(Past *past);

/* Refuses a planned job that differs in more than `run` and `output`. */
MUST_CHECK Status resume_check(const Past *past, const Job *job, const char *folder, Error *error);

/* Loads the checkpoint into `state`, the solver's arrays among them, and surveys the flow thoroughly. */
MUST_CHECK Status resume_restore(Past *past, const Job *job, const Registry *state, FluidSurvey *fluid,
                                 Error *error);

/* Notes how the statistics are affected. It is not collective. */
Resumption resume_compare_output(Past *past, Job *job);

/* Adds the notices of earlier legs that this one has not given again. */
void resume_recall_notices(const Past *past, Notes *notes);

#endif
