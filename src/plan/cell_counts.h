/* Estimates how many cells of each kind a rank will hold, by voxelising samples with the solver's own
 * geometry code. Nothing here is collective. */
#ifndef SQUALL_PLAN_CELL_COUNTS_H
#define SQUALL_PLAN_CELL_COUNTS_H

#include "geometry/scene/scene.h"
#include "solver/partition.h"
#include "solver/passes.h"

typedef struct {
    ZoneCounts zones[NEST_MAX_ZONES];
} CellCounts;

MUST_CHECK Status counts_estimate(const Case *spec, const Scene *scene, const Partition *partition,
                                  CellCounts *counts, Error *error);

/* As if the tunnel held no walls. */
CellCounts counts_of_empty_tunnel(const Nest *nest, const Partition *partition);

#endif
