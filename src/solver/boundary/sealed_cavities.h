/* Finds the fluid that no outlet reaches, through all levels and ranks. Walls there must conserve mass. */
#ifndef SQUALL_SOLVER_BOUNDARY_SEALED_CAVITIES_H
#define SQUALL_SOLVER_BOUNDARY_SEALED_CAVITIES_H

#include "solver/block/block.h"
#include "solver/boundary/labelling.h"

/* Starts as {0}. */
typedef struct {
    const Block *blocks[NEST_MAX_LEVELS];
    Labelling *pieces[NEST_MAX_LEVELS]; /* of each block's voxels */
    int32_t *components;                /* for each label of this rank, its component among all ranks' */
    int32_t labels;
    bool has_any; /* on this rank */
} Cavities;

/* Collective. Set `blocks` first, and free the cavities whatever the outcome. */
MUST_CHECK Status cavities_find(Cavities *cavities, Error *error);
void cavities_free(Cavities *cavities);

/* Of a fluid cell that the rank holds. Without an outlet there are no cavities to hold it. */
bool cavities_hold(const Cavities *cavities, int level, const int64_t cell[3]);

/* Without an outlet, only a cell that is cut along every axis counts as sealed. */
bool cavities_are_sealed(const Cavities *cavities, int level, const CutCell *cell);

#endif
