/* The memory that follows from a rank's cells alone. */
#ifndef SQUALL_SOLVER_FOOTPRINT_H
#define SQUALL_SOLVER_FOOTPRINT_H

#include "partition/partition.h"

/* In bytes. */
typedef struct {
    int64_t device, host, largest_buffer;
} Footprint;

/* A rank's states on one level. On a refined grid they have room for `outer_bricks` of halos and ghosts. */
Footprint partition_level_footprint(const Partition *partition, const Case *spec, int lanes, int level,
                                    int rank, int64_t outer_bricks);

/* The least that a rank needs: its states and means, without lists or messages. */
Footprint partition_footprint(const Partition *partition, const Case *spec, int lanes, int rank);

/* The same for an even share of a refined grid, at once, as if it had no solids. They take no memory, so only
 * a grid that is PARTITION_ROUGHNESS times too large by this measure may be refused for it. */
enum { PARTITION_ROUGHNESS = 10 };
Footprint partition_rough_footprint(const Case *spec, int ranks);

#endif
