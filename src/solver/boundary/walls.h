/* A block's wall cells as sparse lists on the device. */
#ifndef SQUALL_SOLVER_BOUNDARY_WALLS_H
#define SQUALL_SOLVER_BOUNDARY_WALLS_H

#include "solver/boundary/loads.h"
#include "solver/boundary/sealed_cavities.h"
#include "solver/boundary/wall_motion.h"

/* Starts as {0}. */
typedef struct {
    int first[2 * PART_COUNT + 1]; /* of each part's no-slip cells, and then of its modelled ones */
    ItemList cells, volumes, link_groups, frames, shares, surfaces;
    ItemList kept_volumes; /* stays on the host */
    Loads loads;
} Walls;

MUST_CHECK Status walls_create(Walls *walls, const Block *block, const Cavities *cavities, Error *error);
void walls_free(Walls *walls, const Block *block);

/* That of a modelled wall's cell where two levels overlap or a zone may act, by its index in the block.
 * Otherwise NULL. */
const ControlVolume *walls_kept_volume(const Walls *walls, int64_t index);

Surface walls_describe_surface(const Block *block, SurfaceEntry entry);

/* For a kernel that takes a range of a list of cells near walls. */
WallArgs walls_arguments(const Block *block, int first, int end, int slot);

void walls_launch(const Walls *walls, const Block *block, BlockPart part, Buffer step_table, int slot);

#endif
