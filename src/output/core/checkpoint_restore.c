/* Loads a checkpoint's arrays into their owners. */
#include "output/core/checkpoint_format.h"

#include <stdlib.h>

#include "base/box_copy.h"
#include "base/memory.h"
#include "output/core/stored_array.h"

typedef struct {
    Checkpoint *checkpoint;
    const StateArray *array;
    StoredArray stored;
    int64_t shift[3]; /* from the array to the periodic image that is being restored */
    Region cells;     /* of the array, that the rank holds in that image */
    Region moved;
    void *elements;
} Restoration;

bool checkpoint_holds(const Checkpoint *checkpoint, const StateArray *array)
{
    StoredArray stored;
    return box_cells(array->extent) == 0 || stored_array_find(checkpoint, array, &stored);
}

static Status restore_piece(void *self, const Region *piece, Error *error)
{
    Restoration *restoration = self;
    const StateArray *array = restoration->array;
    Dataset *file = &restoration->checkpoint->file;
    const Box bounds = region_bounds(piece);
    stored_array_read(restoration->checkpoint, &restoration->stored, bounds, restoration->elements);
    if (file->result != NC_NOERR)
        return STATUS_OK;
    char *packed = file->piece;
    for (int64_t i = 0; i < piece->count && piece->count > 1; i++) {
        box_copy(piece->boxes[i], packed, bounds, restoration->elements, array->element_bytes);
        packed += box_cells(piece->boxes[i]) * array->element_bytes;
    }
    TRY(region_copy(piece, &restoration->moved, error));
    region_move(&restoration->moved, restoration->shift);
    return array->write(array, restoration->moved.boxes, restoration->moved.count,
                        piece->count > 1 ? file->piece : restoration->elements, error);
}

static Status restore_images(Restoration *restoration, Error *error)
{
    const StateArray *array = restoration->array;
    const int64_t most = size_min(DATASET_PIECE_BYTES / array->element_bytes, box_cells(array->extent));
    Box bounds = array->held;
    const Region whole = region_view(&bounds), *held = array->held_cells ? array->held_cells : &whole;
    TRY(memory_allocate(&restoration->elements, most, (size_t)array->element_bytes, error));
    for (int link = 0; link < LINK_COUNT; link++) {
        int64_t back[3];
        for (int axis = 0; axis < 3; axis++) {
            restoration->shift[axis] = link_step(link, axis) * box_length(array->extent, axis);
            back[axis] = -restoration->shift[axis];
        }
        TRY(region_clip(held, box_moved(array->extent, back, -1), &restoration->cells, error));
        region_move(&restoration->cells, back);
        TRY(stored_array_visit(&restoration->cells, array->held_cells, most, restore_piece, restoration,
                               error));
    }
    return STATUS_OK;
}

Status checkpoint_restore(Checkpoint *checkpoint, const StateArray *array, Error *error)
{
    if (box_cells(array->extent) == 0)
        return STATUS_OK;
    Restoration restoration = {.checkpoint = checkpoint, .array = array};
    TRY(stored_array_open(checkpoint, array, &restoration.stored, error));
    const Status status = restore_images(&restoration, error);
    region_free(&restoration.cells);
    region_free(&restoration.moved);
    free(restoration.elements);
    TRY(comm_agree(checkpoint->file.comm, status, error));
    return checkpoint_agree(checkpoint, error);
}
