/* Reads any box of one of a checkpoint's arrays, however the file holds it. */
#ifndef SQUALL_OUTPUT_CORE_STORED_ARRAY_H
#define SQUALL_OUTPUT_CORE_STORED_ARRAY_H

#include "output/core/brick_list.h"
#include "output/core/checkpoint.h"

/* Either bricks, which then have a grid, or dense parts that do not overlap. */
typedef struct {
    int element_bytes;
    BrickList bricks;
    Variable parts[CHECKPOINT_MOST_BOXES];
    int part_count;
} StoredArray;

/* Whether the file has an array with the name, level and layout of `shape`, and its extent unless that is
 * empty. */
bool stored_array_find(const Checkpoint *checkpoint, const StateArray *shape, StoredArray *stored);

/* Collective. The same, but refuses one that is missing or damaged. */
MUST_CHECK Status stored_array_open(Checkpoint *checkpoint, const StateArray *shape, StoredArray *stored,
                                    Error *error);

/* The box has up to DATASET_PIECE_BYTES, and cells that the file lacks are zero. It uses the dataset's
 * buffer, and a failure shows in checkpoint_agree(). */
void stored_array_read(Checkpoint *checkpoint, const StoredArray *stored, Box box, void *elements);

/* Cuts a region into pieces whose bounds are quick to read, and do not overlap. Those are parts of tiles,
 * which suit bricks, or else ranges of up to `most` cells of the region's one box. */
typedef Status PieceVisitor(void *self, const Region *piece, Error *error);
MUST_CHECK Status stored_array_visit(const Region *cells, bool is_tiled, int64_t most, PieceVisitor *visit,
                                     void *self, Error *error);

#endif
