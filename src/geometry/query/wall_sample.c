/* An octree descent: cubes far from every wall are dropped, and the rest are subsampled at each depth. */
#include "geometry/query/wall_sample.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/intersect/cells.h"
#include "geometry/query/nearest.h"
#include "kernels/exact.h"

enum { OCTANTS = 8 };

Vec3 wall_sample_scatter(int64_t n)
{
    Vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = (double)(scramble((uint64_t)(3 * n + axis)) >> 32) * 0x1p-32;
    return point;
}

static Box octant_of(Box box, int64_t side, int octant)
{
    Box part;
    for (int axis = 0; axis < 3; axis++) {
        part.lo[axis] = box.lo[axis] + (octant >> axis & 1) * side;
        part.hi[axis] = part.lo[axis] + side;
    }
    return box_intersection(part, box);
}

static bool is_near_wall(const Scene *scene, int level, Box box, double reach)
{
    return nearest_wall(scene, level, cells_middle(box), vec3_length(cells_half_size(box)) + reach).surface !=
           NO_SURFACE;
}

/* Stratified sampling: one brick from each of up to WALL_SAMPLE_MAX_BRICKS equal parts of the list. */
static void keep_sample(WallSample *sample, const Box *found, int count, int64_t seed)
{
    sample->count = count < WALL_SAMPLE_MAX_BRICKS ? count : WALL_SAMPLE_MAX_BRICKS;
    const double stratum = count > WALL_SAMPLE_MAX_BRICKS ? (double)count / WALL_SAMPLE_MAX_BRICKS : 1;
    for (int i = 0; i < sample->count; i++)
        sample->bricks[i] =
            found[(int)((i + wall_sample_scatter(seed * WALL_SAMPLE_MAX_BRICKS + i).v[0]) * stratum)];
    sample->weight *= stratum;
}

Status wall_sample_create(const Scene *scene, int level, Box within, double reach, WallSample *sample,
                          Error *error)
{
    TRY(ALLOCATE(sample->bricks, WALL_SAMPLE_MAX_BRICKS, error));
    Box *found;
    TRY(ALLOCATE(found, (int64_t)OCTANTS * WALL_SAMPLE_MAX_BRICKS, error));
    sample->bricks[0] = within;
    sample->count = 1;
    sample->weight = 1;
    for (int64_t side = GRID_MAX_LENGTH; side >= WALL_SAMPLE_BRICK; side /= 2) {
        int count = 0;
        for (int i = 0; i < OCTANTS * sample->count; i++) {
            found[count] = octant_of(sample->bricks[i / OCTANTS], side, i % OCTANTS);
            count += box_cells(found[count]) > 0 && is_near_wall(scene, level, found[count], reach);
        }
        keep_sample(sample, found, count, side);
    }
    free(found);
    return STATUS_OK;
}
