/* Every zone split over all ranks. Levels step in turn, so each must balance by itself. Nothing here is
 * collective. */
#ifndef SQUALL_SOLVER_PARTITION_H
#define SQUALL_SOLVER_PARTITION_H

#include "case/case.h"
#include "comm/split.h"

/* What is asked of every split. Starts as {0}, which leaves the choice open. */
typedef struct {
    int parts[3];
    bool loops_back[3];
} SplitRequest;

typedef struct {
    int ranks;
    Split splits[NEST_MAX_ZONES];
} Partition;

Partition partition_of(const Nest *nest, int ranks, SplitRequest wishes);

/* The time of a step if each zone waits for its busiest rank, over the balanced time. Coarse-fine buffers and
 * covered cells count, and wall cells as much as others. */
double partition_imbalance(const Partition *partition, const Nest *nest);

/* Bytes that a rank will need, known before any work is done, with the sums of the mean fields that are
 * resolved. Walls and a step's messages come on top. */
typedef struct {
    int64_t device, host;
    int64_t largest_buffer; /* on the device */
} Footprint;
Footprint partition_footprint(const Partition *partition, const Case *spec, int lanes, int rank);

#endif
