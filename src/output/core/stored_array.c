#include "output/core/stored_array.h"

#include "base/box_copy.h"
#include "output/core/checkpoint_format.h"
#include "output/core/migration.h"

bool stored_array_find(const Checkpoint *checkpoint, const StateArray *shape, StoredArray *stored)
{
    const NetcdfName name = checkpoint_name_of(shape->name, "", shape->level);
    bool is_sound;
    *stored = (StoredArray){.element_bytes = shape->element_bytes};
    if (migration_find_parts(checkpoint, shape->name, shape->level, stored, &is_sound)) {
        for (int i = 0; i < stored->part_count; i++)
            is_sound &= stored->parts[i].element_bytes == shape->element_bytes;
        return is_sound;
    }
    if (shape->brick_grid) {
        BrickList *list = &stored->bricks;
        *list = (BrickList){.grid = shape->brick_grid, .is_2d = nest_is_2d(&checkpoint->spec->nest)};
        checkpoint_look_up(checkpoint, name, &list->cells);
        checkpoint_look_up(checkpoint,
                           checkpoint_name_of(shape->name, CHECKPOINT_BRICKS_SUFFIX, shape->level),
                           &list->coordinates);
        return brick_list_has_shape(list, shape->element_bytes);
    }
    Variable *whole = &stored->parts[stored->part_count++];
    return checkpoint_look_up(checkpoint, name, whole) && whole->element_bytes == shape->element_bytes &&
           (box_cells(shape->extent) == 0 || memcmp(&whole->extent, &shape->extent, sizeof(Box)) == 0);
}

Status stored_array_open(Checkpoint *checkpoint, const StateArray *shape, StoredArray *stored, Error *error)
{
    if (!stored_array_find(checkpoint, shape, stored))
        return checkpoint_refuse_damage(checkpoint, checkpoint_name_of(shape->name, "", shape->level).text,
                                        error);
    const bool is_sound = !stored->bricks.grid || brick_list_is_sound(&checkpoint->file, &stored->bricks);
    TRY(checkpoint_agree(checkpoint, error));
    const NetcdfName list = checkpoint_name_of(shape->name, CHECKPOINT_BRICKS_SUFFIX, shape->level);
    return is_sound ? STATUS_OK : checkpoint_refuse_damage(checkpoint, list.text, error);
}

void stored_array_read(Checkpoint *checkpoint, const StoredArray *stored, Box box, void *elements)
{
    Dataset *file = &checkpoint->file;
    if (stored->part_count == 1 && box_encloses(stored->parts[0].extent, box)) {
        dataset_get(file, &stored->parts[0], box, elements);
        return;
    }
    memset(elements, 0, (size_t)(box_cells(box) * stored->element_bytes));
    if (stored->bricks.grid)
        brick_list_get(file, &stored->bricks, box, elements);
    for (const Variable *part = stored->parts; part < stored->parts + stored->part_count; part++) {
        const Box shared = box_intersection(box, part->extent);
        dataset_get(file, part, shared, file->piece);
        box_copy(box, elements, shared, file->piece, stored->element_bytes);
    }
}

static Status visit_tiles(const Region *cells, PieceVisitor *visit, void *self, Error *error)
{
    Region tiles = {0}, piece = {0};
    Status status =
        region_coarsen(cells, (int64_t[]){BRICK_LIST_TILE, BRICK_LIST_TILE, BRICK_LIST_TILE}, &tiles, error);
    for (RegionCursor at = {0}; status == STATUS_OK && region_next_cell(&tiles, &at);) {
        Box tile;
        for (int axis = 0; axis < 3; axis++) {
            tile.lo[axis] = at.cell[axis] * BRICK_LIST_TILE;
            tile.hi[axis] = tile.lo[axis] + BRICK_LIST_TILE;
        }
        status = region_clip(cells, tile, &piece, error);
        if (status == STATUS_OK)
            status = visit(self, &piece, error);
    }
    region_free(&tiles);
    region_free(&piece);
    return status;
}

Status stored_array_visit(const Region *cells, bool is_tiled, int64_t most, PieceVisitor *visit, void *self,
                          Error *error)
{
    if (is_tiled)
        return visit_tiles(cells, visit, self, error);
    const Box whole = region_bounds(cells);
    for (int64_t offset = 0; offset < box_cells(whole);) {
        Box box = box_piece(whole, offset, most);
        const Region piece = region_view(&box);
        TRY(visit(self, &piece, error));
        offset += box_cells(box);
    }
    return STATUS_OK;
}
