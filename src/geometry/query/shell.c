/* Boxes of bricks are halved until each is wholly near the surface, or wholly far from it. Lengths are in the
 * finest cells. */
#include "geometry/query/shell.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/intersect/facet.h"
#include "geometry/query/nearest.h"
#include "geometry/scene/parts.h"
#include "geometry/scene/scene_private.h"
#include "geometry/voxel/links.h"
#include "grid/brick.h"

enum { TASK_HALVINGS = 8, TASKS = 1 << TASK_HALVINGS };

typedef struct {
    const SceneBody *body;
    int index;
    bool *is_chosen; /* for each triangle of the file; NULL for the whole body */
    const Grid *finest, *grid;
    PointGrid point_grid;
    bool is_2d, turns;
    double distance;
} Shell;

/* The box that some cells' centres span, and how far from it the surface is sought. */
typedef struct {
    Vec3 middle, half;
    double reach;
} Centres;

typedef enum { NEAR_NONE, NEAR_SOME, NEAR_ALL } Nearness;

static bool takes_facet(const Shell *shell, const Facet *facet)
{
    if (facet->body != shell->index || !shell->is_chosen)
        return facet->body == shell->index;
    return facet->role != FACET_FILLER &&
           (shell->is_chosen[facet->triangle] || (facet->twin && shell->is_chosen[facet->twin]));
}

/* The offset leads to the middle from the nearest point of something convex. All of that lies behind the
 * plane through the point, so the box is no nearer to it than to the plane. */
static Nearness judge(const Shell *shell, const Centres *centres, Vec3 offset)
{
    const double length = vec3_length(offset);
    const double support =
        vec3_dot(vec3(fabs(offset.v[0]), fabs(offset.v[1]), fabs(offset.v[2])), centres->half);
    if (length + vec3_length(centres->half) <= shell->distance)
        return NEAR_ALL;
    return length * (length - centres->reach) <= support ? NEAR_SOME : NEAR_NONE;
}

static double squared_gap(const Centres *centres, const Bounds *span)
{
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double below = span->min.v[axis] / POINT_UNITS - centres->middle.v[axis],
                     above = centres->middle.v[axis] - span->max.v[axis] / POINT_UNITS;
        const double gap = (below > above ? below : above) - centres->half.v[axis];
        squared += gap > 0 ? gap * gap : 0;
    }
    return squared;
}

static Nearness judge_facet(const Shell *shell, const Centres *centres, const Facet *facet)
{
    const RepairedMesh *surface = &shell->body->assembly->surface;
    Point corner[3];
    facet_corners(surface, facet, corner);
    const Bounds span = cells_bounds(facet_span(corner));
    Vec3 offset;
    return squared_gap(centres, &span) <= centres->reach * centres->reach &&
                   nearest_on_facet(surface, facet, shell->is_2d, centres->middle, &offset)
               ? judge(shell, centres, offset)
               : NEAR_NONE;
}

/* The first facet that is near decides, and the nearer branch goes first. */
static Nearness judge_below(const Shell *shell, const Centres *centres, const BvhNode *node, double gap)
{
    const Assembly *assembly = shell->body->assembly;
    const double plane = centres->middle.v[2] * POINT_UNITS;
    if (gap > centres->reach * centres->reach ||
        (shell->is_2d && (plane < node->span.min.v[2] || plane > node->span.max.v[2])))
        return NEAR_NONE;
    Nearness nearness = NEAR_NONE;
    for (int32_t i = node->first; i < node->first + node->count && nearness == NEAR_NONE; i++)
        if (takes_facet(shell, &assembly->surface.facets[i]))
            nearness = judge_facet(shell, centres, &assembly->surface.facets[i]);
    if (&assembly->bvh.nodes[node->after] == node + 1)
        return nearness;
    const BvhNode *branch[2] = {node + 1, &assembly->bvh.nodes[node[1].after]};
    const double gaps[2] = {squared_gap(centres, &branch[0]->span), squared_gap(centres, &branch[1]->span)};
    const int first = gaps[1] < gaps[0];
    nearness = judge_below(shell, centres, branch[first], gaps[first]);
    return nearness != NEAR_NONE ? nearness : judge_below(shell, centres, branch[!first], gaps[!first]);
}

static Nearness judge_swept_volume(const Shell *shell, const Centres *centres)
{
    const Grid *finest = shell->finest;
    const SweptVolume *swept = &shell->body->swept;
    const Vec3 middle = vec3_add(finest->origin, vec3_scale(centres->middle, finest->cell));
    Nearness nearness = NEAR_NONE;
    for (int disc = 0; disc < SWEPT_DISCS && nearness == NEAR_NONE; disc++)
        if (swept->radii[disc] >= 0)
            nearness = judge(shell, centres,
                             vec3_scale(swept_volume_disc_offset(swept, shell->body->pose, disc, middle),
                                        1 / finest->cell));
    return nearness;
}

static Nearness judge_body(const Shell *shell, const Centres *centres)
{
    if (shell->turns)
        return judge_swept_volume(shell, centres);
    if (shell->body->assembly) {
        const BvhNode *root = shell->body->assembly->bvh.nodes;
        return judge_below(shell, centres, root, squared_gap(centres, &root->span));
    }
    const Vec3 offset = shape_offset(&shell->body->shape, centres->middle);
    const Nearness nearness = judge(shell, centres, offset);
    /* From within, the surface is not convex. */
    const bool may_be_near = shape_clearance(&shell->body->shape, centres->middle) < 0 &&
                             vec3_length(offset) <= centres->reach + vec3_length(centres->half);
    return nearness == NEAR_NONE && may_be_near ? NEAR_SOME : nearness;
}

static Bounds tunnel_span(const Shell *shell)
{
    return cells_bounds(point_grid_span(&POINT_GRID_FINEST, box_of_size(shell->finest->cells)));
}

static Box cells_of_bricks(const Shell *shell, Box bricks)
{
    for (int axis = 0; axis < 3; axis++) {
        bricks.lo[axis] *= BRICK_SIDE;
        bricks.hi[axis] = size_min(bricks.hi[axis] * BRICK_SIDE, shell->grid->cells[axis]);
    }
    return bricks;
}

/* Several bricks are dropped only with room to spare, so that each would have been dropped alone. */
static Nearness judge_bricks(const Shell *shell, Box bricks)
{
    const Box cells = cells_of_bricks(shell, bricks);
    const Bounds tunnel = tunnel_span(shell);
    const double scale = point_grid_scale(&shell->point_grid);
    const Vec3 middle = point_grid_to_finest(&shell->point_grid, cells_middle(cells));
    Centres centres = {middle, vec3_scale(cells_half_size(cells), scale),
                       shell->distance + (box_cells(bricks) > 1 ? BRICK_SIDE * scale : 0)};
    Nearness nearness = judge_body(shell, &centres);
    for (int link = 0;
         link < LINK_COUNT && nearness == NEAR_NONE && grid_has_face(shell->finest, FACE_PERIODIC); link++) {
        int64_t period[3];
        if (link == LINK_REST || !links_period(shell->finest, link, period))
            continue;
        centres.middle = vec3_add(middle, vec3((double)period[0], (double)period[1], (double)period[2]));
        if (squared_gap(&centres, &tunnel) <= centres.reach * centres.reach)
            nearness = judge_body(shell, &centres);
    }
    return nearness;
}

/* Boxes of cells that are not yet in a region's order. */
typedef struct {
    Box *items;
    int64_t count, capacity;
} Boxes;

static Status append(Boxes *boxes, Box box, Error *error)
{
    TRY(RESERVE(boxes->items, boxes->capacity, boxes->count + 1, error));
    boxes->items[boxes->count++] = box;
    return STATUS_OK;
}

static Status mark_within(const Shell *shell, Box bricks, Boxes *found, Error *error)
{
    const Nearness nearness = box_cells(bricks) > 0 ? judge_bricks(shell, bricks) : NEAR_NONE;
    if (nearness == NEAR_NONE)
        return STATUS_OK;
    const Box cells = cells_of_bricks(shell, bricks);
    if (nearness == NEAR_SOME && box_cells(bricks) > 1) {
        const int64_t first = found->count;
        TRY(mark_within(shell, cells_half(bricks, 0), found, error));
        TRY(mark_within(shell, cells_half(bricks, 1), found, error));
        if (found->count != first + 2 ||
            box_cells(found->items[first]) + box_cells(found->items[first + 1]) < box_cells(cells))
            return STATUS_OK;
        found->count = first;
    }
    return append(found, cells, error);
}

static Status mark_task(const Shell *shell, Box bricks, int task, Region *cells, Error *error)
{
    for (int bit = TASK_HALVINGS - 1; bit >= 0; bit--)
        bricks = cells_half(bricks, task >> bit & 1);
    Boxes found = {0};
    Status status = mark_within(shell, bricks, &found, error);
    if (status == STATUS_OK)
        status = region_of_boxes(found.items, found.count, cells, error);
    free(found.items);
    return status;
}

/* All that may be marked. The bounds are in metres. */
static Box bricks_round(const Shell *shell, Bounds bounds)
{
    const Grid *grid = shell->grid;
    const double reach = shell->distance / point_grid_scale(&shell->point_grid) + BRICK_SIDE;
    Box bricks;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (bounds.min.v[axis] - grid->origin.v[axis]) / grid->cell - reach,
                     high = (bounds.max.v[axis] - grid->origin.v[axis]) / grid->cell + reach,
                     length = (double)grid->cells[axis];
        const bool wraps = grid->faces[axis][0] == FACE_PERIODIC && (low < 0 || high > length);
        bricks.lo[axis] = (int64_t)(wraps ? 0 : fmax(low, 0)) / BRICK_SIDE;
        bricks.hi[axis] = size_divide_up((int64_t)(wraps ? length : fmin(high, length)), BRICK_SIDE);
    }
    return bricks;
}

static Status mark_share(const Shell *shell, Box bricks, int share, int shares, Region *cells, Error *error)
{
    Region marks[TASKS] = {{0}};
    Status status = STATUS_OK;
#pragma omp parallel for schedule(dynamic) if (box_cells(bricks) > SIZE_WORTH_THREADS)
    for (int task = share; task < TASKS; task += shares) {
        Error own_error;
        const Status own = mark_task(shell, bricks, task, &marks[task], &own_error);
#pragma omp critical(shell_failure)
        if (own != STATUS_OK) {
            status = own;
            *error = own_error;
        }
    }
    for (int64_t stride = 1; stride < TASKS; stride *= 2) {
        for (Region *low = marks; low < marks + TASKS; low += 2 * stride) {
            if (status == STATUS_OK)
                status = region_combine(low, REGION_UNION, low + stride, low, error);
            region_free(low + stride);
        }
    }
    if (status == STATUS_OK)
        status = region_combine(cells, REGION_UNION, marks, cells, error);
    region_free(marks);
    return status;
}

/* The caller frees `is_chosen` whatever the outcome. */
static Status shell_create(const Scene *scene, ShellRequest request, Shell *shell, Error *error)
{
    const Case *spec = scene->spec;
    const Grid *grid = &spec->nest.grids[request.level];
    const double beyond_any_tunnel = 4 * (double)GRID_MAX_LENGTH;
    const bool turns = case_body_turns(spec, request.body);
    const double distance = fmax(request.distance / spec->grid.cell, turns ? TURNING_WALL_REACH : 0);
    *shell = (Shell){&scene->bodies[request.body],
                     request.body,
                     NULL,
                     &spec->grid,
                     grid,
                     scene_point_grid(scene, request.level),
                     spec->dimensions == 2,
                     turns,
                     fmin(distance + GRID_TOLERANCE, beyond_any_tunnel)};
    const PlacedBody *placed_body = &scene->placed_bodies.items[request.body];
    if (request.part_count == 0)
        return STATUS_OK;
    if (!placed_body->mesh)
        return FAIL(error, STATUS_BAD_INPUT, "body \"%s\" is no mesh, and has no parts",
                    placed_body->body->name);
    return parts_choose(placed_body, request.parts, request.part_count, &shell->is_chosen, error);
}

Status shell_mark(const Scene *scene, ShellRequest request, int share, int shares, Region *cells,
                  Error *error)
{
    Shell shell;
    Status status = shell_create(scene, request, &shell, error);
    if (status == STATUS_OK)
        status = mark_share(&shell, bricks_round(&shell, scene->body_bounds[request.body]), share, shares,
                            cells, error);
    free(shell.is_chosen);
    return status;
}

Status shell_check_parts(const Scene *scene, ShellRequest request, Error *error)
{
    Shell shell;
    const Status status = shell_create(scene, request, &shell, error);
    free(shell.is_chosen);
    return status;
}

/* In two dimensions, it is of a slab one cell thick. */
static double area_of_facets(const Shell *shell)
{
    const RepairedMesh *surface = &shell->body->assembly->surface;
    const Bounds tunnel = tunnel_span(shell);
    double area = 0;
    for (const Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++)
        area += takes_facet(shell, facet) ? facet_area_within(surface, facet, tunnel) : 0;
    return area / POINT_UNITS / POINT_UNITS;
}

static double area_of_shape(const Shell *shell)
{
    Shape shape = shell->body->shape;
    const Bounds tunnel = bounds_of_cells(shell->finest);
    if (!shape_trim(&shape, tunnel))
        return 0;
    const double *half = shape.half, radius = shape.radius, ends = !shell->is_2d;
    const double whole = shape.round_axes == 3 ? 4 * PI * radius * radius
                         : shape.round_axes == 2
                             ? 2 * PI * radius * (2 * half[2] + ends * radius)
                             : 8 * (ends * half[0] * half[1] + (half[0] + half[1]) * half[2]);
    /* What is convex has no more surface within a box than the box has. */
    const Vec3 size = bounds_size(bounds_within(tunnel, shape_bounds(&shape)));
    return fmin(whole, 2 * (ends * size.v[0] * size.v[1] + (size.v[0] + size.v[1]) * size.v[2]));
}

double shell_area(const Scene *scene, ShellRequest request)
{
    Shell shell;
    Error error;
    double area = 0;
    if (shell_create(scene, request, &shell, &error) == STATUS_OK)
        area = shell.body->assembly ? area_of_facets(&shell) : area_of_shape(&shell);
    free(shell.is_chosen);
    return area * pow(scene->spec->grid.cell, scene->spec->dimensions - 1);
}
