/* Loads a case that Squall has generated itself, for calibration or sizing. Nothing here is collective. */
#ifndef SQUALL_PLAN_SYNTHETIC_CASE_H
#define SQUALL_PLAN_SYNTHETIC_CASE_H

#include "plan/machine.h"

/* Starts as {0}. */
typedef struct {
    Case *spec;
    Scene *scene;
    Lattice lattice;
    Partition partition;
} SyntheticCase;

/* Call these two in order. Free it whatever the outcome. Given `measures`, the bodies are not read. */
MUST_CHECK Status synthetic_case_parse(SyntheticCase *synthetic, const char *path, const Text *yaml,
                                       Error *error);
MUST_CHECK Status synthetic_case_resolve(SyntheticCase *synthetic, const BodyMeasures *measures, int ranks,
                                         SplitRequest wishes, Error *error);
void synthetic_case_free(SyntheticCase *synthetic);

static inline Problem synthetic_case_as_problem(const SyntheticCase *synthetic)
{
    return (Problem){synthetic->spec, &synthetic->lattice, synthetic->scene, &synthetic->partition};
}

#endif
