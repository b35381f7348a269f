/* What init and plan have in common: the ranks that they look ahead to, and their words for them. */
#ifndef SQUALL_CLI_TARGET_H
#define SQUALL_CLI_TARGET_H

#include "plan/machine.h"
#include "run/job.h"

/* Collective, for a job that is bound. Ranks beyond those at hand get a GPU each, or a share of a node's
 * cores. */
Machine target_machine(const Job *job);

typedef struct {
    char text[256];
} Phrase;

/* Such as "4 ranks, each on one NVIDIA H100". */
Phrase target_describe(const Machine *machine);

#endif
