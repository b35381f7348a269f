#include "wall_model/wall_band.h"

#include <stdlib.h>

#include "base/parallel_list.h"
#include "geometry/scene/scene_private.h"

/* A scan skips as many cells as the distance to the nearest wall allows. Searching further costs more than it
 * saves. */
enum { MAX_SKIP = 24, ROWS_AT_ONCE = 256 };

typedef struct {
    const Scene *scene;
    int level;
    const Voxels *voxels;
    double depth;
} BandSearch;

static bool is_laminar(const Scene *scene, int surface)
{
    return surface >= SURFACE_FIRST_BODY &&
           scene->spec->bodies[surface - SURFACE_FIRST_BODY].transition == CASE_NO_TRANSITION;
}

static int64_t scan_row(const void *context, int64_t row, void *items)
{
    const BandSearch *search = context;
    WallBandCell *found = items;
    const Box box = search->voxels->box;
    int64_t cell[3], count = 0;
    for (box_cell_at(box, row * box_length(box, 0), cell); cell[0] < box.hi[0]; cell[0]++) {
        if (search->voxels->solid[box_offset(box, cell)])
            continue;
        const Nearest wall =
            nearest_wall(search->scene, search->level, nearest_cell_centre(cell), search->depth + MAX_SKIP);
        if (wall.distance >= search->depth) {
            cell[0] += (int64_t)fmax(wall.distance - search->depth - GRID_TOLERANCE, 0);
        } else if (wall.distance > 0 && !is_laminar(search->scene, wall.surface) &&
                   !voxels_find_cut(search->voxels, cell)) {
            WallBandCell *near = &found[count++];
            near->surface = wall.surface;
            for (int axis = 0; axis < 3; axis++) {
                near->cell[axis] = cell[axis];
                near->from_wall[axis] = (float)(wall.distance * wall.away.v[axis]);
            }
        }
    }
    return count;
}

Status wall_band_find(const Scene *scene, int level, const Voxels *voxels, double depth, WallBand *band,
                      Error *error)
{
    const BandSearch search = {scene, level, voxels, depth};
    const ParallelList parallel_list = {.places = box_rows(voxels->box),
                                        .places_at_once = ROWS_AT_ONCE,
                                        .most_items = box_length(voxels->box, 0),
                                        .item_bytes = sizeof(WallBandCell),
                                        .find = scan_row,
                                        .context = &search};
    int64_t *first;
    const Status status = parallel_list_gather(&parallel_list, &band->cells, &first, error);
    band->count = status == STATUS_OK ? first[parallel_list.places] : 0;
    free(first);
    return status;
}
