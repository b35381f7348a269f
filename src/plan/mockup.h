/* A case that Squall has written for itself, to time it or to weigh it up. Nothing here is collective. */
#ifndef SQUALL_PLAN_MOCKUP_H
#define SQUALL_PLAN_MOCKUP_H

#include "plan/venue.h"

/* Starts as {0}. */
typedef struct {
    Case *spec;
    Scene *scene;
    Lattice lattice;
    Partition partition;
} Mockup;

/* These two come in turn. Free it whatever the outcome. Given `measures`, the bodies are not read. */
MUST_CHECK Status mockup_parse(Mockup *mockup, const char *path, const Text *yaml, Error *error);
MUST_CHECK Status mockup_resolve(Mockup *mockup, const BodyMeasures *measures, int ranks, SplitWishes wishes,
                                 Error *error);
void mockup_free(Mockup *mockup);

static inline Subject mockup_as_subject(const Mockup *mockup)
{
    return (Subject){mockup->spec, &mockup->lattice, mockup->scene, &mockup->partition};
}

#endif
