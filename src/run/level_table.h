/* Describes the grid's levels to the user, as text or JSON. */
#ifndef SQUALL_RUN_LEVEL_TABLE_H
#define SQUALL_RUN_LEVEL_TABLE_H

#include <jansson.h>

#include "base/messages.h"
#include "partition/partition.h"

/* A table of a refined grid's levels, and what they cost. */
void level_table_tell(Messenger *messenger, const Case *spec, const Partition *partition);

/* Adds the grid's size and its split. It takes ownership of `object`, as json_with() does. */
json_t *level_table_describe(const Case *spec, const Partition *partition, json_t *object);

#endif
