/* The interface of a run's outputs. */
#ifndef SQUALL_OUTPUT_CORE_OBSERVER_H
#define SQUALL_OUTPUT_CORE_OBSERVER_H

#include "output/core/checkpoint.h"

/* The flow at step 0, at each row's step, and at the end. */
typedef struct {
    int64_t step;
    FlowStats fluid;
    const BodyLoad *loads; /* means since the last row; NULL at step 0, and if the flow has diverged */
    bool is_last;
    bool is_between_rows; /* a field time series is due, and only the fields' observer is called */
    bool is_averaged;     /* it counts in mean fields, and all such samples count alike */
} Sample;

static inline bool sample_has_diverged(const Sample *sample)
{
    return sample->is_last && !sample->loads;
}

/* The checkpoint that a run resumes from, and how the output settings have changed since. */
typedef struct {
    Checkpoint *checkpoint;
    Notes *notes;
    bool has_new_rows, has_new_probes;
    bool restarts_means; /* the averaging window or interval has changed, so sums restart from zero */
} Resumption;

/* create() touches no file, so that bad input leaves earlier results alone. If the case has no use for the
 * output it leaves `*self` NULL, and nothing else is called. It and observe() are collective, but may fail on
 * one rank, since the caller agrees on them.
 *
 * begin() starts the files; `resumption` is NULL in a fresh run. register_state() registers the current
 * state, for one checkpoint. publish() writes means, after a step that has a checkpoint or is the last, even
 * if the flow has diverged. restart_means() drops the sums so far, after the window's start has moved to the
 * present step. These four are collective, and give every rank the same status.
 *
 * summarise() runs on rank 0. destroy() accepts whatever create() left. Only create(), observe() and
 * destroy() are required. */
typedef struct {
    Status (*create)(const Run *run, void **self, Error *error);
    Status (*begin)(void *self, const Run *run, const Resumption *resumption, Error *error);
    Status (*observe)(void *self, const Run *run, const Sample *sample, Error *error);
    Status (*register_state)(void *self, const Run *run, Registry *registry, Error *error);
    Status (*publish)(void *self, const Run *run, Error *error);
    Status (*restart_means)(void *self, const Run *run, Error *error);
    Status (*summarise)(const void *self, const Run *run, json_t *summary, Error *error);
    void (*destroy)(void *self);
} Observer;

extern const Observer forces_observer, regions_observer, rotors_observer, probes_observer, history_observer,
    fields_observer, surface_observer, part_forces_observer, base_loads_observer, amounts_observer;

#endif
