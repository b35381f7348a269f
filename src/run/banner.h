/* Describes a job to the user, as text or JSON: its case, its grid and its ranks. */
#ifndef SQUALL_RUN_BANNER_H
#define SQUALL_RUN_BANNER_H

#include <jansson.h>

#include "run/job.h"

/* The case, the map of ranks to devices, and the notes so far. */
void banner_tell(const Job *job);

void banner_tell_case(const Job *job);

/* The first adds the grid and the flow; the second, which is collective, also the ranks and their
 * devices. Both take ownership of `object`, as json_with() does. */
json_t *banner_describe_case(const Job *job, json_t *object);
json_t *banner_describe(const Job *job, json_t *object);

#endif
