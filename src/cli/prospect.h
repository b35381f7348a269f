/* What init and plan have in common: the ranks that they look ahead to, and their words for them. */
#ifndef SQUALL_CLI_PROSPECT_H
#define SQUALL_CLI_PROSPECT_H

#include "cli/job.h"
#include "plan/venue.h"

/* Collective, for a job that is bound. Ranks beyond those at hand get a GPU each, or a share of a node's
 * cores. */
Venue prospect_venue(const Job *job);

typedef struct {
    char text[256];
} Phrase;

/* Such as "4 ranks, each on one NVIDIA H100". */
Phrase prospect_describe(const Venue *venue);

#endif
