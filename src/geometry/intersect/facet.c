#include "geometry/intersect/facet.h"

/* A direction along which the triangle covers [least, most], measured from its first corner. */
typedef struct {
    Vec3 direction;
    double least, most;
} Projection;

typedef struct {
    const Point *corner;
    const PointGrid *grid;
    WideVector normal;
    Projection projections[10];
    HalfLinkVisitor *visit;
    void *context;
} Tracer;

Box facet_span(const Point corner[3])
{
    Box span;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t a = corner[0].v[axis], b = corner[1].v[axis], c = corner[2].v[axis];
        span.lo[axis] = size_min(a, size_min(b, c)) - 1;
        span.hi[axis] = size_max(a, size_max(b, c)) + 1;
    }
    return span;
}

/* Those of `cells` whose centres are within the triangle's bounds across an axis. Along it, they are those
 * that the bounds touch. */
static Box cells_in_line(const Point corner[3], const PointGrid *grid, Box cells, int along)
{
    Box span = facet_span(corner);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t inset = axis == along ? 0 : point_grid_cell_length(grid) / 2;
        span.lo[axis] += inset;
        span.hi[axis] -= inset;
    }
    return box_intersection(cells, point_grid_cells(grid, span));
}

static Wide wide_abs(Wide value)
{
    return value < 0 ? -value : value;
}

static Wide along_link(const WideVector *vector, int link)
{
    return link_step(link, 0) * vector->v[0] + link_step(link, 1) * vector->v[1] +
           link_step(link, 2) * vector->v[2];
}

/* A line meets the triangle if no two edges pass it on opposite sides. Neighbours compute the same integer
 * for their common edge, so nothing slips between them. */
static bool line_meets(const WideVector moments[3], int link)
{
    const Wide a = along_link(&moments[0], link), b = along_link(&moments[1], link),
               c = along_link(&moments[2], link);
    return (a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0);
}

static HalfLinks meet_half_links(const Tracer *tracer, const int64_t cell[3])
{
    const Point centre = point_grid_centre(tracer->grid, cell);
    const Point a = point_subtract(tracer->corner[0], centre), b = point_subtract(tracer->corner[1], centre),
                c = point_subtract(tracer->corner[2], centre);
    const WideVector moments[3] = {point_cross(a, b), point_cross(b, c), point_cross(c, a)};
    const Wide *normal = tracer->normal.v;
    const Wide height = a.v[0] * normal[0] + a.v[1] * normal[1] + a.v[2] * normal[2];
    HalfLinks half_links = {0};
#pragma GCC unroll 13
    for (int link = 0; link < LINK_REST; link++) {
        /* The plane lies height / rise of the way along the link. */
        const Wide rise = along_link(&tracer->normal, link) * point_grid_cell_length(tracer->grid);
        if (rise == 0 || 2 * wide_abs(height) > wide_abs(rise) || !line_meets(moments, link))
            continue;
        const int half_link = (height < 0) == (rise < 0) ? link : LINK_COUNT - 1 - link;
        half_links.first[half_link] = half_links.last[half_link] =
            (uint8_t)((FRACTION_UNITS * wide_abs(height) + wide_abs(rise) / 2) / wide_abs(rise));
        half_links.met |= UINT32_C(1) << half_link;
        if (height == 0) {
            half_links.covers_centre = true;
            half_links.met |= UINT32_C(1) << (LINK_COUNT - 1 - half_link);
        }
    }
    return half_links;
}

static Projection project(Vec3 direction, const Vec3 arm[3])
{
    const double b = vec3_dot(direction, arm[1]), c = vec3_dot(direction, arm[2]);
    const double low = b < c ? b : c, high = b < c ? c : b;
    return (Projection){direction, low < 0 ? low : 0, high > 0 ? high : 0};
}

/* With the grid's own axes, these separate a triangle from any box that it misses (Akenine-Moeller, 2001). */
static void project_on_separating_axes(Tracer *tracer)
{
    Vec3 arm[3];
    for (int i = 0; i < 3; i++)
        arm[i] = point_position(point_subtract(tracer->corner[i], tracer->corner[0]));
    tracer->projections[0] = project(vec3_cross(arm[1], arm[2]), arm);
    for (int i = 0; i < 9; i++) {
        Vec3 axis = {{0}};
        axis.v[i % 3] = 1;
        const Vec3 edge = vec3_subtract(arm[(i / 3 + 1) % 3], arm[i / 3]);
        tracer->projections[i + 1] = project(vec3_cross(edge, axis), arm);
    }
}

/* The box is widened by a point unit, far more than rounding can cost, so this never decides a result. */
static bool surely_misses(const Tracer *tracer, Box cells)
{
    const Box span = point_grid_span(tracer->grid, cells);
    Vec3 middle, half;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t reach = (span.hi[axis] - span.lo[axis]) / 2;
        middle.v[axis] = (double)(span.lo[axis] + reach - tracer->corner[0].v[axis]);
        half.v[axis] = (double)(reach + 1);
    }
    for (int i = 0; i < 10; i++) {
        const Projection *projection = &tracer->projections[i];
        const double *d = projection->direction.v;
        const double at = vec3_dot(projection->direction, middle);
        const double reach = vec3_dot(vec3(fabs(d[0]), fabs(d[1]), fabs(d[2])), half);
        if (at - reach > projection->most || at + reach < projection->least)
            return true;
    }
    return false;
}

static bool trace_within(const Tracer *tracer, Box cells)
{
    if (surely_misses(tracer, cells))
        return false;
    if (box_cells(cells) == 1) {
        const HalfLinks half_links = meet_half_links(tracer, cells.lo);
        return half_links.met && tracer->visit(tracer->context, cells, &half_links);
    }
    return trace_within(tracer, cells_half(cells, 0)) || trace_within(tracer, cells_half(cells, 1));
}

bool facet_trace(const Point corner[3], const PointGrid *grid, Box cells, HalfLinkVisitor *visit,
                 void *context)
{
    cells = box_intersection(cells, point_grid_cells(grid, facet_span(corner)));
    if (box_cells(cells) == 0)
        return false;
    Tracer tracer = {
        .corner = corner, .grid = grid, .normal = point_normal(corner), .visit = visit, .context = context};
    project_on_separating_axes(&tracer);
    return trace_within(&tracer, cells);
}

/* Whether the line along an axis through a point meets the triangle, and if so how far ahead, as a fraction
 * with a positive denominator. */
static bool meet_line(const Point corner[3], Point point, int axis, Wide *ahead, Wide *area)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    int signs = 0;
    *ahead = *area = 0;
    for (int i = 0; i < 3 && signs != 3; i++) {
        const int64_t *from = corner[(i + 1) % 3].v, *to = corner[(i + 2) % 3].v;
        const Wide moment = (Wide)(from[u] - point.v[u]) * (to[v] - point.v[v]) -
                            (Wide)(from[v] - point.v[v]) * (to[u] - point.v[u]);
        signs |= (moment > 0) | (moment < 0) << 1;
        *area += wide_abs(moment);
        *ahead += wide_abs(moment) * (corner[i].v[axis] - point.v[axis]);
    }
    return signs == 1 || signs == 2;
}

/* A crossing at a cell's face counts for the cell above. */
static void trace_line(const Tracer *tracer, Box line, int axis)
{
    const int64_t length = point_grid_cell_length(tracer->grid);
    Wide ahead, area;
    if (!meet_line(tracer->corner, point_grid_centre(tracer->grid, line.lo), axis, &ahead, &area))
        return;
    const Wide from_face = ahead + area * (length / 2);
    if (from_face < 0 || from_face >= area * length * box_length(line, axis))
        return;
    const int64_t steps = (int64_t)(from_face / (area * length));
    const Wide from_centre = ahead - area * length * steps;
    line.lo[axis] += steps;
    tracer->visit(tracer->context, box_round(line.lo, 0),
                  &(HalfLinks){.covers_centre = from_centre == 0,
                               .met = UINT32_C(1) << link_towards(axis, from_centre > 0)});
}

void facet_trace_axes(const Point corner[3], const PointGrid *grid, Box cells, HalfLinkVisitor *visit,
                      void *context)
{
    const Tracer tracer = {.corner = corner, .grid = grid, .visit = visit, .context = context};
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        const Box lines = cells_in_line(corner, grid, cells, axis);
        Box line = lines;
        for (; line.lo[v] < lines.hi[v] && box_length(lines, axis) > 0; line.lo[v]++)
            for (line.lo[u] = lines.lo[u]; line.lo[u] < lines.hi[u]; line.lo[u]++)
                trace_line(&tracer, line, axis);
    }
}

/* Which side of the x axis the edge passes, given its moment about that axis. In a tie the axis is moved by
 * (e, e^2) in y and z for a vanishing e (Edelsbrunner and Muecke, 1990), so that of the triangles round an
 * edge or vertex just the right ones are crossed. */
static int passing_side(Wide moment, Point from, Point to)
{
    if (moment == 0)
        moment = from.v[2] != to.v[2] ? from.v[2] - to.v[2] : to.v[1] - from.v[1];
    return (moment > 0) - (moment < 0);
}

static void cross_row(const Point corner[3], const PointGrid *grid, const int64_t first[3], int64_t length,
                      int32_t *steps)
{
    const Point first_centre = point_grid_centre(grid, first);
    Point arm[3];
    for (int i = 0; i < 3; i++)
        arm[i] = point_subtract(corner[i], first_centre);
    Wide area = 0, weighted_x = 0;
    int sides = 0;
    for (int i = 0; i < 3; i++) {
        const Point from = arm[(i + 1) % 3], to = arm[(i + 2) % 3];
        const Wide moment = point_cross(from, to).v[0];
        sides += passing_side(moment, from, to);
        area += moment;
        weighted_x += moment * arm[i].v[0];
    }
    if (sides != 3 && sides != -3)
        return;
    const Wide ahead = sides > 0 ? weighted_x : -weighted_x,
               cell_length = wide_abs(area) * point_grid_cell_length(grid);
    const Wide cell = ahead <= 0 ? 0 : (ahead + cell_length - 1) / cell_length;
    if (cell < length)
        steps[cell] -= sides / 3;
}

void facet_cross_rows(const Point corner[3], const PointGrid *grid, Box cells, int32_t *steps)
{
    const Box rows = cells_in_line(corner, grid, cells, 0);
    for (int64_t z = rows.lo[2]; z < rows.hi[2]; z++) {
        for (int64_t y = rows.lo[1]; y < rows.hi[1]; y++) {
            const int64_t first[3] = {cells.lo[0], y, z};
            cross_row(corner, grid, first, box_length(cells, 0), steps + box_offset(cells, first));
        }
    }
}
