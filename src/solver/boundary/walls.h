/* A block's wall cells as sparse lists on the device, and the loads that they sum. */
#ifndef SQUALL_SOLVER_BOUNDARY_WALLS_H
#define SQUALL_SOLVER_BOUNDARY_WALLS_H

#include "geometry/voxel/voxels.h"
#include "solver/block/block.h"

/* Starts as {0}. */
typedef struct {
    int first[PART_COUNT], count[PART_COUNT];
    Buffer cells, link_groups, frames, surfaces, loads, spans, totals;
    int span_count;
    LoadSpan *host_spans;
    LoadTotal *host_totals;
} Walls;

/* `is_sealed` is as cavities_find() gives it. */
MUST_CHECK Status walls_create(Walls *walls, const Block *block, const Scene *scene, const Voxels *voxels,
                               const bool *is_sealed, Error *error);
void walls_free(Walls *walls, const Block *block);

/* For a kernel that takes a range of a list of cells near walls. */
WallArgs walls_arguments(const Block *block, int first, int count, int slot);

void walls_launch(const Walls *walls, const Block *block, BlockPart part, Buffer step_table, int slot);

/* For each body: its force, its moment times walls_arm_scale(), and the count of terms that overflowed. */
enum { LOAD_OVERFLOWS = 6, LOAD_SUMS };

/* Moves this rank's loads into `sums`, LOAD_SUMS a body. Call it at least every LOAD_MAX_STEPS. */
MUST_CHECK Status walls_collect(Walls *walls, const Block *block, ExactSum *sums, Error *error);

double walls_arm_scale(const Grid *grid);

#endif
