/* Finds what --resume needs in a result folder, and checks that the job may continue from it. Every function
 * is collective, and none changes a file. */
#ifndef SQUALL_RUN_RESUME_H
#define SQUALL_RUN_RESUME_H

#include "output/core/observer.h"
#include "run/job.h"

/* Starts as {0}, which is a folder with nothing to resume. */
typedef struct {
    Checkpoint checkpoint;  /* open if it has a case */
    Checkpoint coarse;      /* in its place, if it is of one of the grids before time 0 */
    json_t *summary;        /* on rank 0, if it can be read */
    int64_t finished_steps; /* 0 unless the summary says that the run finished */
    double uncertainty;     /* of its drag, if it finished by reaching a tolerance; otherwise NaN */
    Case *finished_case;    /* only if it did so without a checkpoint */
} Restart;

/* Before the job is planned, since it supplies what the case leaves open. Close `restart` whatever the
 * outcome. */
MUST_CHECK Status resume_find(Restart *restart, Job *job, const char *folder, Error *error);
void resume_close(Restart *restart);

/* Gives a planned job what the earlier run found: the start of its means, and its end if that meets the
 * tolerance. It is not collective. */
void resume_adopt_window(const Restart *restart, Job *job);

/* Appends the keys of the meshes and tables whose contents have changed. For rank 0 alone. */
void resume_list_changed_files(const Restart *restart, const Job *job, Text *changes);

/* Refuses a planned job that differs in more than `run` and `output`. */
MUST_CHECK Status resume_check(const Restart *restart, const Job *job, const char *folder, Error *error);

/* Loads the checkpoint into `state`, the solver's arrays among them, and makes a thorough reduction of the
 * flow. */
MUST_CHECK Status resume_restore(Checkpoint *checkpoint, const Job *job, const Registry *state,
                                 FlowStats *fluid, Error *error);

/* Notes how the statistics are affected. It is not collective. */
Resumption resume_compare_output(Restart *restart, Job *job);

/* Adds the notices of earlier segments that this one has not given again. */
void resume_copy_notices(const Checkpoint *checkpoint, Notes *notes);

#endif
