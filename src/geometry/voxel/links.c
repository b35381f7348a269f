#include "geometry/voxel/links.h"

#include <string.h>

#include "base/memory.h"

enum { NO_WALL = -1 };

/* What one axis adds to a link's path from its cell to the one whose state it reaches. */
typedef struct {
    int leaving, arriving; /* to the numbers of the two half-links */
    int64_t offset;        /* to the neighbour's index in the voxel tile */
    int wall;              /* the face in the way, if any */
} LinkPath;

bool links_period(const Grid *grid, int link, int64_t period[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const int step = link_step(link, axis);
        if (step != 0 && (grid->faces[axis][0] != FACE_PERIODIC || (axis == 2 && grid_is_2d(grid))))
            return false;
        period[axis] = step * grid->cells[axis];
    }
    return true;
}

bool links_reach_wall(const Grid *grid, int axis, int64_t index)
{
    return (index == 0 && face_is_wall(grid->faces[axis][0])) ||
           (index == grid->cells[axis] - 1 && face_is_wall(grid->faces[axis][1]));
}

bool links_box_reaches_wall(const Grid *grid, Box cells)
{
    for (int axis = 0; axis < 3; axis++)
        if (links_reach_wall(grid, axis, cells.lo[axis]) || links_reach_wall(grid, axis, cells.hi[axis] - 1))
            return true;
    return false;
}

static LinkPath path_along_axis(const Grid *grid, int axis, int64_t index, int step, int64_t stride)
{
    const LinkPath none = {.wall = NO_WALL};
    if (axis == 2 && grid_is_2d(grid))
        return none;
    const int half_link = step * (axis == 0 ? 9 : axis == 1 ? 3 : 1), side = step > 0;
    const FaceKind face = grid->faces[axis][side];
    if ((index + step >= 0 && index + step < grid->cells[axis]) || face == FACE_PERIODIC)
        return (LinkPath){half_link, -half_link, step * stride, NO_WALL};
    /* These ghosts repeat the last layer, so the link is as good as one within that layer. */
    if (face == FACE_INLET || face == FACE_OUTLET)
        return none;
    /* A mirror sends the link back the way it came. */
    return (LinkPath){half_link, half_link, 0, face_is_wall(face) ? 2 * axis + side : NO_WALL};
}

static bool is_moving(const Grid *grid, int wall)
{
    return grid->faces[wall / 2][wall % 2] == FACE_MOVING;
}

/* Where two walls meet, a still one takes the link, and otherwise the earlier axis. A lid that took it would
 * leave a net flow of a sixth of a cell across a cavity, which is a first-order error. */
static LinkPath join_paths(const Grid *grid, LinkPath a, LinkPath b)
{
    const bool b_wins =
        a.wall == NO_WALL || (b.wall != NO_WALL && is_moving(grid, a.wall) && !is_moving(grid, b.wall));
    return (LinkPath){a.leaving + b.leaving, a.arriving + b.arriving, a.offset + b.offset,
                      b_wins ? b.wall : a.wall};
}

static Hit first_hit(const VoxelTile *tile, Layer layer, int64_t offset, LinkPath path)
{
    const HalfLinkHits *hits = tile->hits[layer];
    const int64_t neighbour = offset + path.offset;
    const Hit near =
        tile->marks[offset] & 1 << layer ? hits[offset].leaving[LINK_REST + path.leaving] : NO_HIT;
    const Hit far =
        tile->marks[neighbour] & 1 << layer ? hits[neighbour].arriving[LINK_REST + path.arriving] : NO_HIT;
    return near < far ? near : far;
}

static Hit cut_link(const VoxelTile *tile, int64_t offset, LinkPath path)
{
    Hit hit = first_hit(tile, LAYER_WALLS, offset, path);
    if (path.wall != NO_WALL) {
        const Hit wall = hit_at(HALF_LINK_LENGTH, path.wall);
        return hit < wall ? hit : wall;
    }
    const int64_t neighbour = offset + path.offset;
    if (hit != NO_HIT || !(tile->marks[neighbour] & MARK_SOLID))
        return hit;
    hit = first_hit(tile, LAYER_FILLERS, offset, path);
    /* Nothing is met if a periodic face has cut the solid off, or if the link lies in a sheet's plane. */
    return hit != NO_HIT ? hit : hit_at(HALF_LINK_LENGTH, SURFACE_FIRST_BODY + tile->solid_body[neighbour]);
}

/* Entries of links that are not cut are zero. */
static void cut_cell(const Grid *grid, const VoxelTile *tile, const int64_t cell[3], CutCell *result)
{
    memset(result, 0, sizeof *result);
    memcpy(result->cell, cell, sizeof result->cell);
    LinkPath paths[3][3];
    int64_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        for (int step = -1; step <= 1; step++)
            paths[axis][step + 1] = path_along_axis(grid, axis, cell[axis], step, stride);
        stride *= box_length(tile->cells, axis);
    }
    const int64_t offset = box_offset(tile->cells, cell);
    for (int link = 0; link < LINK_COUNT; link++) {
        const LinkPath path = join_paths(grid, join_paths(grid, paths[0][link / 9], paths[1][link / 3 % 3]),
                                         paths[2][link % 3]);
        const Hit hit = cut_link(tile, offset, path);
        if (hit == NO_HIT)
            continue;
        result->cut |= UINT32_C(1) << link;
        result->fraction[link] = hit_fraction(hit);
        result->surface[link] = hit_surface(hit);
    }
}

static void cut_row(const Grid *grid, const VoxelTile *tile, const int64_t first[3], int64_t length,
                    Voxels *voxels)
{
    const bool along_wall = links_reach_wall(grid, 1, first[1]) || links_reach_wall(grid, 2, first[2]);
    const uint8_t *marks = tile->marks + box_offset(tile->cells, first);
    uint8_t *solid = voxels->solid + box_offset(voxels->box, first), gathered[TILE_SIDE];
    voxel_tile_gather_marks(tile, first, gathered);
    for (int64_t x = 0; x < length; x++) {
        if (marks[x] & MARK_SOLID) {
            solid[x] = 1;
        } else if (!solid[x] && (gathered[x] || along_wall || links_reach_wall(grid, 0, first[0] + x))) {
            CutCell *candidate = &voxels->cut_cells[voxels->cut_count];
            cut_cell(grid, tile, (int64_t[]){first[0] + x, first[1], first[2]}, candidate);
            voxels->cut_count += candidate->cut != 0;
        }
    }
}

Status links_cut_tile(const Grid *grid, const VoxelTile *voxel_tile, Box tile, Voxels *voxels,
                      int64_t *capacity, Error *error)
{
    if (voxel_tile->is_blank && !links_box_reaches_wall(grid, tile))
        return STATUS_OK;
    for (int64_t z = tile.lo[2]; z < tile.hi[2]; z++) {
        for (int64_t y = tile.lo[1]; y < tile.hi[1]; y++) {
            TRY(memory_reserve(&voxels->cut_cells, capacity, voxels->cut_count + box_length(tile, 0),
                               sizeof(CutCell), error));
            cut_row(grid, voxel_tile, (int64_t[]){tile.lo[0], y, z}, box_length(tile, 0), voxels);
        }
    }
    return STATUS_OK;
}
