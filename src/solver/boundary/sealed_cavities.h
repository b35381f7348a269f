/* Finds the connected parts of the fluid, through all levels and ranks. Each keeps its own mass at
 * interfaces, and where no outlet reaches, walls must conserve it too. */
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
    int32_t count; /* of components. The first has all that outlets reach, which may be nothing */
} Cavities;

/* Collective. Set `blocks` first, and free the cavities whatever the outcome. */
MUST_CHECK Status cavities_find(Cavities *cavities, Error *error);
void cavities_free(Cavities *cavities);

/* Of a fluid cell that the rank holds. */
int32_t cavities_component(const Cavities *cavities, int level, const int64_t cell[3]);

/* Without an outlet, only a cell that is cut along every axis counts as sealed. */
bool cavities_are_sealed(const Cavities *cavities, int level, const CutCell *cell);

#endif
