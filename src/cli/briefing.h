/* What users are told of a job: its case, its grid and its ranks. */
#ifndef SQUALL_CLI_BRIEFING_H
#define SQUALL_CLI_BRIEFING_H

#include <jansson.h>

#include "cli/job.h"

/* Prints the case, the map of ranks and the notes so far, as far as the options allow. */
void briefing_print(const Job *job);

void briefing_print_case(const Job *job);

/* The first adds the grid and the flow; the second, which is collective, also the ranks, their devices and
 * the warnings. Both take over `object`, as json_with() does. */
json_t *briefing_describe_case(const Job *job, json_t *object);
json_t *briefing_describe(const Job *job, json_t *object);

#endif
