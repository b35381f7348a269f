/* The launches of the bulk kernel that cover a block that is a box. */
#ifndef SQUALL_SOLVER_BLOCK_BULK_H
#define SQUALL_SOLVER_BLOCK_BULK_H

#include "solver/block/block.h"

/* Starts as {0}. */
typedef struct {
    Tiling tiling;
    int count[PART_COUNT];
    BulkArgs regions[PART_COUNT][BOX_SIDES];
    Buffer is_idle; /* for each tile of a GPU: whether all its cells are solid */
} Bulk;

/* With the tiling that the device is using. A 2D grid has a fixed one. Free it even after a failure. */
MUST_CHECK Status bulk_plan(Bulk *bulk, const Block *block, Tiling tiling, Error *error);
void bulk_free(Bulk *bulk, const Block *block);
void bulk_launch(const Bulk *bulk, const Block *block, BlockPart part, Buffer step_table, int slot);

#endif
