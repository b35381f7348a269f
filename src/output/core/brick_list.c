#include "output/core/brick_list.h"

#include <stdlib.h>

#include "base/box_copy.h"
#include "base/memory.h"
#include "output/core/checkpoint_format.h"

/* A tile may have a layer of bricks beyond a face on every side. */
enum {
    TILE_SIDE = BRICK_LIST_TILE / BRICK_SIDE,
    TILE_MOST_BRICKS = (TILE_SIDE + 2) * (TILE_SIDE + 2) * (TILE_SIDE + 2),
    MOST_CELLS = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE,
};

/* A brick's cells are a row of the variable. */
static Box rows_of(int64_t first, int64_t count, bool is_2d)
{
    return (Box){{0, first, 0}, {brick_cells(is_2d), first + count, 1}};
}

static Brick nearest_within(const Grid *grid, Brick brick)
{
    for (int axis = 0; axis < 3; axis++)
        brick.at[axis] = (int32_t)size_min(size_max(brick.at[axis], 0), (grid->cells[axis] - 1) / BRICK_SIDE);
    return brick;
}

static int compare_bricks(const void *first, const void *second, void *grid)
{
    const Brick *a = first, *b = second;
    int order = brick_compare(nearest_within(grid, *a), nearest_within(grid, *b));
    for (int axis = 2; axis >= 0 && order == 0; axis--)
        order = (a->at[axis] > b->at[axis]) - (a->at[axis] < b->at[axis]);
    return order;
}

static Status list_own(const StateArray *array, OwnBricks *own, Error *error)
{
    Region bricks = {0};
    Grid grid = *array->brick_grid;
    Status status = region_coarsen(array->owned_cells, BRICK_FACTORS(own->is_2d), &bricks, error);
    if (status == STATUS_OK)
        status = ALLOCATE(own->bricks, region_cells(&bricks), error);
    for (RegionCursor at = {0}; status == STATUS_OK && region_next_cell(&bricks, &at);)
        own->bricks[own->count++] = (Brick){{(int32_t)at.cell[0], (int32_t)at.cell[1], (int32_t)at.cell[2]}};
    if (own->count > 0)
        qsort_r(own->bricks, (size_t)own->count, sizeof(Brick), compare_bricks, &grid);
    region_free(&bricks);
    return status;
}

Status brick_list_lay_out(const Comm *comm, const StateArray *array, bool is_2d, OwnBricks *own,
                          Variable *cells, Variable *coordinates, Error *error)
{
    own->is_2d = is_2d;
    TRY(comm_agree(comm, list_own(array, own, error), error));
    own->first = comm_sum_before(comm, own->count);
    const int64_t total = comm_sum(comm, own->count);
    *cells = (Variable){.element_bytes = array->element_bytes, .extent = rows_of(0, total, is_2d)};
    *coordinates = (Variable){.element_bytes = sizeof(Brick), .extent = checkpoint_list(0, total)};
    return STATUS_OK;
}

/* The owned cells of some bricks, brick after brick. */
typedef struct {
    Box *boxes;
    int64_t count, capacity;
    void *packed;
} Parts;

static Status list_parts(const Region *owned, const OwnBricks *batch, Parts *parts, Error *error)
{
    parts->count = 0;
    for (int64_t k = 0; k < batch->count; k++) {
        const Box brick = brick_box(batch->bricks[k], batch->is_2d);
        const int64_t first = parts->count;
        int64_t cells = 0;
        TRY(RESERVE(parts->boxes, parts->capacity, first + MOST_CELLS, error));
        for (int64_t i = -1; region_next_within(owned, brick, &i);)
            cells += box_cells(parts->boxes[parts->count++] = box_intersection(owned->boxes[i], brick));
        if (cells == box_cells(brick)) {
            parts->boxes[first] = brick;
            parts->count = first + 1;
        }
    }
    return STATUS_OK;
}

static Status read_batch(const StateArray *array, const OwnBricks *batch, Parts *parts, char *elements,
                         Error *error)
{
    const int64_t brick_bytes = (int64_t)brick_cells(batch->is_2d) * array->element_bytes;
    TRY(list_parts(array->owned_cells, batch, parts, error));
    TRY(array->read(array, parts->boxes, parts->count, parts->packed, error));
    memset(elements, 0, (size_t)(batch->count * brick_bytes));
    const void *packed = parts->packed;
    for (int64_t k = 0, i = 0; k < batch->count; k++) {
        const Box brick = brick_box(batch->bricks[k], batch->is_2d);
        for (; i < parts->count && box_encloses(brick, parts->boxes[i]); i++)
            packed = box_scatter(brick, elements + k * brick_bytes, &parts->boxes[i], 1, packed,
                                 array->element_bytes);
    }
    return STATUS_OK;
}

Status brick_list_put(Dataset *file, const StateArray *array, const OwnBricks *own, Variable *cells,
                      Variable *coordinates, Error *error)
{
    const int64_t brick_bytes = (int64_t)brick_cells(own->is_2d) * array->element_bytes;
    const int64_t most = size_min(DATASET_PIECE_BYTES / brick_bytes, own->count);
    Parts parts = {0};
    Status status = memory_allocate(&parts.packed, most, (size_t)brick_bytes, error);
    for (int64_t done = 0; done < own->count && status == STATUS_OK; done += most) {
        const OwnBricks batch = {own->bricks + done, own->first + done, size_min(most, own->count - done),
                                 own->is_2d};
        status = read_batch(array, &batch, &parts, file->piece, error);
        dataset_put(file, coordinates, checkpoint_list(batch.first, batch.count), batch.bricks);
        dataset_put(file, cells, rows_of(batch.first, batch.count, own->is_2d), file->piece);
    }
    free(parts.boxes);
    free(parts.packed);
    return status;
}

static int64_t count_of(const BrickList *list)
{
    return box_cells(list->coordinates.extent);
}

static bool has_shape(const Variable *variable, Box extent, int element_bytes)
{
    return variable->element_bytes == element_bytes && memcmp(&variable->extent, &extent, sizeof extent) == 0;
}

bool brick_list_has_shape(const BrickList *list, int element_bytes)
{
    if (count_of(list) == 0)
        return box_cells(list->cells.extent) == 0;
    return has_shape(&list->coordinates, checkpoint_list(0, count_of(list)), sizeof(Brick)) &&
           has_shape(&list->cells, rows_of(0, count_of(list), list->is_2d), element_bytes);
}

static bool is_at_tunnel(const Grid *grid, Brick brick)
{
    const Brick nearest = nearest_within(grid, brick);
    for (int axis = 0; axis < 3; axis++)
        if (brick.at[axis] < nearest.at[axis] - 1 || brick.at[axis] > nearest.at[axis] + 1)
            return false;
    return true;
}

/* Ranks take pieces in turn, each with the first brick of the next. */
bool brick_list_is_sound(Dataset *file, const BrickList *list)
{
    const int64_t most = DATASET_PIECE_BYTES / sizeof(Brick) - 1;
    const Brick *bricks = file->piece;
    Grid grid = *list->grid;
    int64_t faults = 0;
    for (int64_t first = file->comm->rank * most; first < count_of(list); first += file->comm->size * most) {
        const int64_t count = size_min(most + 1, count_of(list) - first);
        dataset_get(file, &list->coordinates, checkpoint_list(first, count), file->piece);
        for (int64_t i = 0; i < count && file->result == NC_NOERR; i++)
            faults += !is_at_tunnel(&grid, bricks[i]) ||
                      (i > 0 && compare_bricks(&bricks[i - 1], &bricks[i], &grid) >= 0);
    }
    return comm_sum(file->comm, faults) == 0;
}

/* A place in the list that is at most TILE_MOST_BRICKS before the first brick of a tile. */
static int64_t find_tile(Dataset *file, const BrickList *list, Brick corner)
{
    int64_t low = 0;
    for (int64_t high = count_of(list); high - low > TILE_MOST_BRICKS;) {
        const int64_t middle = (low + high) / 2;
        Brick brick = {{0}};
        dataset_get(file, &list->coordinates, checkpoint_list(middle, 1), &brick);
        *(brick_compare(nearest_within(list->grid, brick), corner) < 0 ? &low : &high) = middle;
    }
    return low;
}

static bool is_wanted(const BrickList *list, Brick brick, Brick corner, Box box)
{
    const Brick nearest = nearest_within(list->grid, brick);
    for (int axis = 0; axis < 3; axis++)
        if (nearest.at[axis] / TILE_SIDE * TILE_SIDE != corner.at[axis])
            return false;
    return box_cells(box_intersection(brick_box(brick, list->is_2d), box)) > 0;
}

static void get_from_tile(Dataset *file, const BrickList *list, Brick corner, Box box, void *elements)
{
    Brick bricks[2 * TILE_MOST_BRICKS] = {{{0}}};
    const int64_t start = find_tile(file, list, corner), bytes = list->cells.element_bytes;
    int64_t first = 0, end = size_min(COUNT_OF(bricks), count_of(list) - start);
    dataset_get(file, &list->coordinates, checkpoint_list(start, end), bricks);
    while (first < end && !is_wanted(list, bricks[first], corner, box))
        first++;
    while (first < end && !is_wanted(list, bricks[end - 1], corner, box))
        end--;
    dataset_get(file, &list->cells, rows_of(start + first, end - first, list->is_2d), file->piece);
    for (int64_t i = first; i < end; i++)
        box_copy(box, elements, brick_box(bricks[i], list->is_2d),
                 (const char *)file->piece + (i - first) * brick_cells(list->is_2d) * bytes, bytes);
}

void brick_list_get(Dataset *file, const BrickList *list, Box box, void *elements)
{
    const Brick low = nearest_within(list->grid, brick_of_cell(box.lo));
    const Brick high =
        nearest_within(list->grid, brick_of_cell((int64_t[]){box.hi[0] - 1, box.hi[1] - 1, box.hi[2] - 1}));
    Box tiles;
    for (int axis = 0; axis < 3; axis++) {
        tiles.lo[axis] = low.at[axis] / TILE_SIDE;
        tiles.hi[axis] = high.at[axis] / TILE_SIDE + 1;
    }
    for (int64_t i = 0; i < box_cells(tiles); i++) {
        int64_t tile[3];
        box_cell_at(tiles, i, tile);
        for (int axis = 0; axis < 3; axis++)
            tile[axis] *= BRICK_LIST_TILE;
        get_from_tile(file, list, brick_of_cell(tile), box, elements);
    }
}
