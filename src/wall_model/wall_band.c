/* A search for each cell would take too long, so most distances are interpolated between nodes a few cells
 * apart. That is exact over a plane. The nodes are counted from the tunnel's middle, so that a symmetric
 * scene gets symmetric distances whatever the number of cells. */
#include "wall_model/wall_band.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/intersect/cells.h"
#include "geometry/scene/scene_private.h"

enum { NODE_SPACING = 4, CORNERS = 8 };

/* No point is further from its nearest node, and no interpolated distance is out by more. */
static const double node_reach = 3.5;

/* Up to this depth, cells midway between walls have a search of their own too. The distance has a ridge
 * there, which interpolation would cut off. */
static const double ridge_depth = 32;

/* How far a smooth cube's mean gradient may be from 1, and its nodes' distances from a linear fit. */
static const double most_bend = 0.03, most_misfit = 0.2;

typedef struct {
    double distance, depth;
    bool is_known;
} Node;

/* The space between eight nodes. */
typedef struct {
    int64_t first[3]; /* its lowest node */
    Vec3 corner, size;
    double distances[CORNERS], least;
    double depth; /* of the first node's wall */
    bool is_smooth, has_one_depth;
} NodeCube;

typedef struct {
    const Scene *scene;
    int level;
    const Grid *grid;
    BandDepths depths;
    Box node_box;
    Node *nodes; /* found as they are needed */
} BandSearch;

static double depth_over(const Case *spec, BandDepths depths, int surface)
{
    const int body = surface - SURFACE_FIRST_BODY;
    if (body < 0)
        return surface == case_floor_face(spec) || surface == NO_SURFACE ? depths.ground : depths.walls;
    if (case_transition(spec, body) == CASE_NO_TRANSITION)
        return 0;
    return case_is_terrain(spec, body) ? depths.ground : depths.walls;
}

/* The node below a cell's centre. A centre that lies on a node goes with the cube nearer the tunnel's middle,
 * as its mirror image does. */
static int64_t node_below(const BandSearch *search, int axis, int64_t index)
{
    const double place = ((double)index + 0.5 - (double)search->grid->cells[axis] / 2) / NODE_SPACING;
    return (int64_t)(place > 0 ? ceil(place) - 1 : floor(place));
}

/* The outermost lie on the tunnel's faces. On a 2D grid, the cells' centres are at the first along z. */
static double node_place(const BandSearch *search, int axis, int64_t node)
{
    const double length = (double)search->grid->cells[axis];
    return fmin(fmax(length / 2 + (double)node * NODE_SPACING, 0), length);
}

static const Node *node_at(const BandSearch *search, const int64_t at[3])
{
    Node *node = &search->nodes[box_offset(search->node_box, at)];
    if (node->is_known)
        return node;
    const Vec3 point =
        vec3(node_place(search, 0, at[0]), node_place(search, 1, at[1]), node_place(search, 2, at[2]));
    const double reach = search->depths.ground + 3 * node_reach;
    const double guess =
        node > search->nodes && node[-1].is_known ? node[-1].distance + NODE_SPACING + GRID_TOLERANCE : reach;
    const Nearest wall = nearest_wall_guessed(search->scene, search->level, point, guess, reach);
    *node = (Node){wall.distance, depth_over(search->scene->spec, search->depths, wall.surface), true};
    return node;
}

/* Whether the distances are nearly a plane's. A ridge, an edge or a jump among the nodes spoils that. */
static bool is_smooth(const NodeCube *cube)
{
    double mean = 0, misfit = 0;
    Vec3 rise = {{0}}, gradient;
    for (int i = 0; i < CORNERS; i++) {
        mean += cube->distances[i] / CORNERS;
        for (int axis = 0; axis < 3; axis++)
            rise.v[axis] += (i >> axis & 1 ? 0.25 : -0.25) * cube->distances[i];
    }
    for (int i = 0; i < CORNERS; i++) {
        const Vec3 place = vec3((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5);
        const double gap = fabs(mean + vec3_dot(rise, place) - cube->distances[i]);
        if (gap > misfit) /* GCC 12 for AArch64 crashes as it vectorises fmax() here */
            misfit = gap;
    }
    for (int axis = 0; axis < 3; axis++)
        gradient.v[axis] = rise.v[axis] / cube->size.v[axis];
    return fabs(vec3_length(gradient) - 1) < most_bend && misfit < most_misfit;
}

static NodeCube cube_from(const BandSearch *search, const int64_t first[3])
{
    const bool is_2d = search->scene->spec->dimensions == 2;
    NodeCube cube = {.first = {first[0], first[1], first[2]}, .least = HUGE_VAL, .has_one_depth = true};
    for (int axis = 0; axis < 3; axis++) {
        cube.corner.v[axis] = node_place(search, axis, first[axis]);
        cube.size.v[axis] = node_place(search, axis, first[axis] + 1) - cube.corner.v[axis];
    }
    for (int i = 0; i < CORNERS; i++) {
        const Node *node = node_at(search, (int64_t[]){first[0] + (i & 1), first[1] + (i >> 1 & 1),
                                                       first[2] + (is_2d ? 0 : i >> 2)});
        cube.distances[i] = node->distance;
        cube.least = node->distance < cube.least ? node->distance : cube.least;
        if (i == 0)
            cube.depth = node->depth;
        cube.has_one_depth &= node->depth == cube.depth;
    }
    cube.is_smooth = is_smooth(&cube);
    return cube;
}

static double interpolate(const NodeCube *cube, Vec3 point)
{
    double values[CORNERS];
    memcpy(values, cube->distances, sizeof values);
    for (int axis = 2; axis >= 0; axis--) {
        const double share = (point.v[axis] - cube->corner.v[axis]) / cube->size.v[axis];
        for (int i = 0; i < 1 << axis; i++)
            values[i] += share * (values[i + (1 << axis)] - values[i]);
    }
    return values[0];
}

/* 0 outside the band. */
static float distance_of(const BandSearch *search, const NodeCube *cube, const int64_t cell[3])
{
    const Vec3 centre = nearest_cell_centre(cell);
    double distance = interpolate(cube, centre), depth = cube->depth;
    /* Floats are compared, since a cell and its mirror image may differ in a double's last bit. */
    if ((float)distance < (float)(cube->is_smooth ? WALL_BAND_EXACT_DEPTH : ridge_depth) ||
        !cube->has_one_depth) {
        const Nearest wall =
            nearest_wall_guessed(search->scene, search->level, centre,
                                 distance + (cube->is_smooth ? 0.5 : node_reach), search->depths.ground + 1);
        distance = wall.distance;
        depth = depth_over(search->scene->spec, search->depths, wall.surface);
    }
    return (float)distance < (float)depth ? (float)distance : 0;
}

static Status scan_cells(const BandSearch *search, const Voxels *voxels, WallBand *band, Error *error)
{
    const Box box = voxels->box;
    NodeCube cube = {.first = {INT64_MAX}};
    const Region view = region_view(&band->box);
    int64_t offset = 0, cuts = 0;
    for (RegionCursor at = {0}; region_next_cell(&view, &at); offset++) {
        const bool is_cut =
            cuts < voxels->cut_count && memcmp(voxels->cut_cells[cuts].cell, at.cell, sizeof at.cell) == 0;
        cuts += is_cut;
        if (is_cut || voxels->solid[offset])
            continue;
        const int64_t first[3] = {node_below(search, 0, at.cell[0]), node_below(search, 1, at.cell[1]),
                                  node_below(search, 2, at.cell[2])};
        if (memcmp(first, cube.first, sizeof first) != 0)
            cube = cube_from(search, first);
        const float distance =
            cube.least < search->depths.ground + node_reach ? distance_of(search, &cube, at.cell) : 0;
        if (distance == 0)
            continue;
        if (band->count++ == 0)
            TRY(ALLOCATE(band->distances, box_cells(box), error));
        band->distances[offset] = distance;
    }
    return STATUS_OK;
}

/* Where a periodic face cuts a body off, the distance jumps, so near one it tells nothing about other cells.
 */
static bool may_reach(const BandSearch *search, Box cells)
{
    const Case *spec = search->scene->spec;
    const double reach = search->depths.ground + node_reach + vec3_length(cells_half_size(cells));
    const Vec3 middle = cells_middle(cells);
    for (int axis = 0; axis < spec->dimensions && spec->body_count > 0; axis++)
        if (search->grid->faces[axis][0] == FACE_PERIODIC &&
            fmin(middle.v[axis], (double)search->grid->cells[axis] - middle.v[axis]) < reach)
            return true;
    return nearest_wall(search->scene, search->level, middle, reach).surface != NO_SURFACE;
}

Status wall_band_find(const Scene *scene, int level, const Voxels *voxels, BandDepths depths, WallBand *band,
                      Error *error)
{
    BandSearch search = {scene, level, &scene->spec->nest.grids[level], .depths = depths};
    *band = (WallBand){.box = voxels->box};
    if (box_cells(voxels->box) == 0 || !may_reach(&search, voxels->box))
        return STATUS_OK;
    for (int axis = 0; axis < 3; axis++) {
        search.node_box.lo[axis] = node_below(&search, axis, voxels->box.lo[axis]);
        search.node_box.hi[axis] = node_below(&search, axis, voxels->box.hi[axis] - 1) + 2;
    }
    TRY(ALLOCATE(search.nodes, box_cells(search.node_box), error));
    const Status status = scan_cells(&search, voxels, band, error);
    free(search.nodes);
    return status;
}

bool wall_band_estimate(const Scene *scene, int level, Box cells, BandDepths depths, double *share)
{
    const Vec3 half = cells_half_size(cells);
    const double radius = vec3_length(half);
    const Nearest wall = nearest_wall(scene, level, cells_middle(cells), depths.ground + radius + 1);
    *share = 0;
    if (wall.surface == NO_SURFACE)
        return true;
    double thickness = GRID_TOLERANCE; /* of the box, across the band's edge */
    for (int axis = 0; axis < 3; axis++)
        thickness = hypot(thickness, wall.away.v[axis] * (double)box_length(cells, axis));
    const double depth = depth_over(scene->spec, depths, wall.surface);
    if (depth > 0)
        *share = fmin(fmax(0.5 + (depth - wall.distance) / thickness, 0), 1);
    return radius <= fmax(depths.walls / 2, node_reach) || wall.distance + radius < depths.walls;
}

void wall_band_free(WallBand *band)
{
    free(band->distances);
    *band = (WallBand){0};
}
