/* A run's result folder, with all its observers. Every function is collective. */
#ifndef SQUALL_OUTPUT_RESULTS_H
#define SQUALL_OUTPUT_RESULTS_H

#include "output/folder.h"
#include "output/observer.h"

enum { OBSERVER_COUNT = 4 };

/* Starts as {0}, with all of `run` set but its case_text. */
typedef struct {
    Run run;
    Text case_text;
    FolderLock lock;
    void *observers[OBSERVER_COUNT];
} Results;

/* Close it whatever the outcome. */
MUST_CHECK Status results_open(Results *results, bool may_overwrite, Notes *notes, Error *error);
void results_close(Results *results);

/* The first sample must be of step 0. */
MUST_CHECK Status results_observe(Results *results, const Sample *sample, Error *error);

/* On rank 0, adds the flow's figures to `summary` and writes it. */
MUST_CHECK Status results_summarise(const Results *results, const Sample *last, json_t *summary,
                                    Error *error);

#endif
