/* What watches a run and writes its results. */
#ifndef SQUALL_OUTPUT_OBSERVER_H
#define SQUALL_OUTPUT_OBSERVER_H

#include <jansson.h>

#include "solver/solver.h"

/* The version of the result folder's formats. Additions keep it; any other change raises it. */
enum { RESULT_FORMAT = 1 };

typedef struct {
    const Comm *comm;
    const Case *spec;
    const Lattice *lattice;
    Solver *solver;
    const char *folder;
    const char *case_text; /* the resolved case */
} Run;

/* The flow at step 0, at each row's step, and at the end. */
typedef struct {
    int64_t step;
    FluidSurvey fluid;
    const BodyLoad *loads; /* means since the last row; NULL at step 0, and if the flow has diverged */
    bool is_last;
} Sample;

/* create() and observe() are collective, and give every rank the same status. create() touches no file,
 * so that bad input leaves earlier results alone. destroy() takes whatever create() left, NULL too.
 * summarise() runs on rank 0, and may be absent. */
typedef struct {
    Status (*create)(const Run *run, void **self, Error *error);
    Status (*observe)(void *self, const Run *run, const Sample *sample, Error *error);
    Status (*summarise)(const void *self, const Run *run, json_t *summary, Error *error);
    void (*destroy)(void *self);
} Observer;

extern const Observer forces_observer, probes_observer, history_observer, fields_observer;

#endif
