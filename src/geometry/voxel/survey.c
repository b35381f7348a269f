#include "geometry/voxel/survey.h"

#include <string.h>

#include "geometry/voxel/links.h"

static void survey_row(const Grid *grid, const VoxelTile *voxel_tile, const int64_t first[3], int64_t length,
                       uint8_t *kinds)
{
    const bool along_wall = links_reach_wall(grid, 1, first[1]) || links_reach_wall(grid, 2, first[2]);
    memset(kinds, along_wall ? SURVEY_TUNNEL_WALL : SURVEY_FLUID, (size_t)length);
    for (int64_t x = 0; x < length; x += size_max(length - 1, 1))
        if (links_reach_wall(grid, 0, first[0] + x))
            kinds[x] = SURVEY_TUNNEL_WALL;
    if (voxel_tile->is_blank)
        return;
    const uint8_t *marks = voxel_tile->marks + box_offset(voxel_tile->cells, first);
    uint8_t gathered[TILE_SIDE];
    voxel_tile_gather_marks(voxel_tile, first, gathered);
#pragma omp simd
    for (int64_t x = 0; x < length; x++) {
        const uint8_t fluid =
            (marks[x] & MARK_NEAR_CUT) | (gathered[x] & MARK_SOLID) ? SURVEY_BODY_WALL : kinds[x];
        kinds[x] = marks[x] & MARK_SOLID ? SURVEY_SOLID : fluid;
    }
}

Status survey_cells(const Scene *scene, int level, Box box, uint8_t *kinds, Error *error)
{
    VoxelTile voxel_tile;
    const Status status = voxel_tile_create(&voxel_tile, box, true, error);
    for (Box tile = {0}; status == STATUS_OK && voxel_tile_next(box, &tile);) {
        voxel_tile_trace(&voxel_tile, scene, level, tile);
        for (int64_t z = tile.lo[2]; z < tile.hi[2]; z++) {
            for (int64_t y = tile.lo[1]; y < tile.hi[1]; y++) {
                const int64_t first[3] = {tile.lo[0], y, z};
                survey_row(&scene->spec->nest.grids[level], &voxel_tile, first, box_length(tile, 0),
                           kinds + box_offset(box, first));
            }
        }
    }
    voxel_tile_free(&voxel_tile);
    return status;
}

bool survey_may_meet_body(const Scene *scene, int level, Box box)
{
    return box_cells(box) > 0 && voxel_tile_may_meet_body(scene, level, box);
}
