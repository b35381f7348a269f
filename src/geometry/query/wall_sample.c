/* Cubes are halved again and again. Those far from every wall are dropped, and the rest are thinned out. */
#include "geometry/query/wall_sample.h"

#include <stdlib.h>

#include "base/memory.h"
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
    Vec3 middle, half;
    for (int axis = 0; axis < 3; axis++) {
        middle.v[axis] = (double)(box.lo[axis] + box.hi[axis]) / 2;
        half.v[axis] = (double)(box_length(box, axis) - 1) / 2;
    }
    return nearest_wall(scene, level, middle, vec3_length(half) + reach).surface != NO_SURFACE;
}

/* One from each of as many equal stretches of the list as there is room for. */
static void keep_sample(WallSample *wall_sample, const Box *found, int count, int64_t seed)
{
    wall_sample->count = count < WALL_SAMPLE_MAX_BRICKS ? count : WALL_SAMPLE_MAX_BRICKS;
    const double stretch = count > WALL_SAMPLE_MAX_BRICKS ? (double)count / WALL_SAMPLE_MAX_BRICKS : 1;
    for (int i = 0; i < wall_sample->count; i++)
        wall_sample->bricks[i] =
            found[(int)((i + wall_sample_scatter(seed * WALL_SAMPLE_MAX_BRICKS + i).v[0]) * stretch)];
    wall_sample->weight *= stretch;
}

Status wall_sample_sample(const Scene *scene, int level, Box within, double reach, WallSample *wall_sample,
                          Error *error)
{
    TRY(ALLOCATE(wall_sample->bricks, WALL_SAMPLE_MAX_BRICKS, error));
    Box *found;
    TRY(ALLOCATE(found, (int64_t)OCTANTS * WALL_SAMPLE_MAX_BRICKS, error));
    wall_sample->bricks[0] = within;
    wall_sample->count = 1;
    wall_sample->weight = 1;
    for (int64_t side = GRID_MAX_LENGTH; side >= WALL_SAMPLE_BRICK; side /= 2) {
        int count = 0;
        for (int i = 0; i < OCTANTS * wall_sample->count; i++) {
            found[count] = octant_of(wall_sample->bricks[i / OCTANTS], side, i % OCTANTS);
            count += box_cells(found[count]) > 0 && is_near_wall(scene, level, found[count], reach);
        }
        keep_sample(wall_sample, found, count, side);
    }
    free(found);
    return STATUS_OK;
}
