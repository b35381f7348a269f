/* Builds and describes the machine that init and plan forecast for. */
#ifndef SQUALL_CLI_TARGET_H
#define SQUALL_CLI_TARGET_H

#include "plan/machine.h"
#include "run/job.h"

/* Collective, after job_bind(). Ranks beyond the job's own get a GPU each, or a share of a node's cores. */
Machine target_machine(const Job *job);

typedef struct {
    char text[256];
} MachineText;

/* Such as "4 ranks, each on one NVIDIA H100". */
MachineText target_describe(const Machine *machine);

#endif
