#include "geometry/intersect/shape.h"

/* Shapes grow by this many cells. A surface meant to pass through a cell's centre then covers it, whichever
 * way its decimals were rounded. */
#define SHAPE_PADDING 0x1p-16

typedef struct {
    double from, to; /* empty unless from <= to */
} Interval;

static void set_cylinder_axes(Shape *shape, Vec3 axis)
{
    int least = 0;
    for (int i = 1; i < 3; i++)
        if (fabs(axis.v[i]) < fabs(axis.v[least]))
            least = i;
    Vec3 aside = {{0}};
    aside.v[least] = 1;
    shape->axes[2] = vec3_unit(axis);
    shape->axes[0] = vec3_unit(vec3_cross(shape->axes[2], aside));
    shape->axes[1] = vec3_cross(shape->axes[2], shape->axes[0]);
}

static Shape unplaced_shape(const Body *body, int dimensions)
{
    Shape shape = {.centre = body->centre, .axes = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
    if (body->kind == BODY_BOX) {
        shape.centre = bounds_middle((Bounds){body->min, body->max});
        for (int axis = 0; axis < 3; axis++)
            shape.half[axis] = (body->max.v[axis] - body->min.v[axis]) / 2;
    } else {
        shape.round_axes = body->kind == BODY_SPHERE && dimensions == 3 ? 3 : 2;
        shape.radius = body->diameter / 2;
    }
    if (dimensions == 2) {
        shape.half[2] = HUGE_VAL;
    } else if (body->kind == BODY_CYLINDER) {
        set_cylinder_axes(&shape, body->axis);
        shape.half[2] = body->length > 0 ? body->length / 2 : HUGE_VAL;
    }
    return shape;
}

static Shape place(Shape shape, const Placement *placement)
{
    shape.centre = placement_point(placement, shape.centre);
    shape.radius *= placement->scale;
    for (int i = 0; i < 3; i++) {
        shape.axes[i] = placement_direction(placement, shape.axes[i]);
        shape.half[i] *= placement->scale;
    }
    return shape;
}

Shape shape_of_body(const Body *body, int dimensions, const Placement *placement)
{
    return place(unplaced_shape(body, dimensions), placement);
}

Shape shape_in_grid(Shape shape, const Grid *grid)
{
    const Placement to_cells = placement_in_grid(placement_unturned(1, vec3(0, 0, 0)), grid, 1);
    shape = place(shape, &to_cells);
    shape.radius += SHAPE_PADDING;
    for (int i = 0; i < 3; i++)
        shape.half[i] += SHAPE_PADDING;
    return shape;
}

Shape shape_on_level(Shape shape, const PointGrid *grid)
{
    const double scale = 1 / point_grid_scale(grid);
    shape.centre = vec3_scale(vec3_subtract(shape.centre, point_grid_to_finest(grid, vec3(0, 0, 0))), scale);
    shape.radius *= scale;
    for (int i = 0; i < 3; i++)
        shape.half[i] *= scale;
    return shape;
}

Bounds shape_bounds(const Shape *shape)
{
    Vec3 reach;
    for (int axis = 0; axis < 3; axis++) {
        double round = 0, straight = 0;
        for (int i = 0; i < 3; i++) {
            const double share = fabs(shape->axes[i].v[axis]);
            if (i < shape->round_axes)
                round += share * share;
            else if (share > 0)
                straight += share * shape->half[i];
        }
        reach.v[axis] = shape->radius * sqrt(round) + straight;
    }
    return (Bounds){vec3_subtract(shape->centre, reach), vec3_add(shape->centre, reach)};
}

bool shape_trim(Shape *shape, Bounds within)
{
    /* Rounding must not push an end outside the box, where it would be clipped away. */
    const Vec3 half_size = vec3_scale(bounds_size(within), 0.5 - 1e-13);
    for (int i = shape->round_axes; i < 3; i++) {
        const double *axis = shape->axes[i].v;
        const double middle = vec3_dot(shape->axes[i], vec3_subtract(bounds_middle(within), shape->centre));
        const double reach = vec3_dot(vec3(fabs(axis[0]), fabs(axis[1]), fabs(axis[2])), half_size);
        const double from = fmax(-shape->half[i], middle - reach), to = fmin(shape->half[i], middle + reach);
        if (from > to)
            return false;
        shape->centre = vec3_add(shape->centre, vec3_scale(shape->axes[i], (from + to) / 2));
        shape->half[i] = (to - from) / 2;
    }
    return true;
}

static Vec3 along_own_axes(const Shape *shape, Vec3 vector)
{
    return vec3(vec3_dot(shape->axes[0], vector), vec3_dot(shape->axes[1], vector),
                vec3_dot(shape->axes[2], vector));
}

static Vec3 round_part(const Shape *shape, Vec3 own)
{
    for (int i = shape->round_axes; i < 3; i++)
        own.v[i] = 0;
    return own;
}

double shape_clearance(const Shape *shape, Vec3 point)
{
    const Vec3 own = along_own_axes(shape, vec3_subtract(point, shape->centre));
    double clearance =
        shape->round_axes > 0 ? vec3_length(round_part(shape, own)) - shape->radius : -HUGE_VAL;
    for (int i = shape->round_axes; i < 3; i++)
        clearance = fmax(clearance, fabs(own.v[i]) - shape->half[i]);
    return clearance;
}

Vec3 shape_offset(const Shape *shape, Vec3 point)
{
    const Vec3 own = along_own_axes(shape, vec3_subtract(point, shape->centre));
    const Vec3 round = round_part(shape, own);
    const double radius = vec3_length(round);
    Vec3 outside = {{0}}, inside = {{0}};
    double clearance = -HUGE_VAL;
    if (shape->round_axes > 0) {
        clearance = radius - shape->radius;
        inside = radius > 0 ? vec3_scale(round, clearance / radius) : vec3(clearance, 0, 0);
        outside = clearance > 0 ? inside : outside;
    }
    for (int i = shape->round_axes; i < 3; i++) {
        const double beyond = fabs(own.v[i]) - shape->half[i];
        if (beyond > 0)
            outside.v[i] = copysign(beyond, own.v[i]);
        if (beyond > clearance) {
            clearance = beyond;
            inside = vec3(0, 0, 0);
            inside.v[i] = copysign(beyond, -own.v[i]);
        }
    }
    Vec3 offset = {{0}};
    for (int i = 0; i < 3; i++)
        offset = vec3_add(offset, vec3_scale(shape->axes[i], (clearance > 0 ? outside : inside).v[i]));
    return offset;
}

/* The t for which |start + t step| <= radius. It goes by the nearest point, since the usual discriminant
 * cancels badly. */
static Interval interval_within(Vec3 start, Vec3 step, double radius)
{
    const double speed_squared = vec3_dot(step, step);
    const double nearest = speed_squared > 0 ? -vec3_dot(start, step) / speed_squared : 0;
    const double miss = vec3_length(vec3_add(start, vec3_scale(step, nearest)));
    if (miss > radius)
        return (Interval){HUGE_VAL, -HUGE_VAL};
    const double half =
        speed_squared > 0 ? sqrt((radius - miss) * (radius + miss) / speed_squared) : HUGE_VAL;
    return (Interval){nearest - half, nearest + half};
}

static Interval interval_inside(const Shape *shape, Vec3 start, Vec3 step)
{
    Interval interval = interval_within(round_part(shape, start), round_part(shape, step), shape->radius);
    for (int i = shape->round_axes; i < 3; i++) {
        const Interval slab = interval_within(vec3(start.v[i], 0, 0), vec3(step.v[i], 0, 0), shape->half[i]);
        interval = (Interval){fmax(interval.from, slab.from), fmin(interval.to, slab.to)};
    }
    return interval;
}

bool shape_blocks(const Shape *shape, Vec3 from, Vec3 to)
{
    const Interval inside = interval_inside(shape, along_own_axes(shape, vec3_subtract(from, shape->centre)),
                                            along_own_axes(shape, vec3_subtract(to, from)));
    return fmax(inside.from, 0) <= fmin(inside.to, 1);
}

static void meet_half_link(HalfLinks *half_links, int link, Interval inside)
{
    const double first = fmax(inside.from, 0), last = fmin(inside.to, 0.5);
    if (first > last)
        return;
    half_links->met |= UINT32_C(1) << link;
    half_links->first[link] = (uint8_t)lrint(first * FRACTION_UNITS);
    half_links->last[link] = (uint8_t)lrint(last * FRACTION_UNITS);
}

static HalfLinks meet_half_links(const Shape *shape, uint32_t links, Vec3 centre)
{
    const Vec3 start = along_own_axes(shape, vec3_subtract(centre, shape->centre));
    HalfLinks half_links = {.covers_centre = shape_clearance(shape, centre) <= 0};
    for (int link = 0; link < LINK_REST; link++) {
        if (!(links >> link & 1))
            continue;
        const Vec3 step = vec3(link_step(link, 0), link_step(link, 1), link_step(link, 2));
        const Interval inside = interval_inside(shape, start, along_own_axes(shape, step));
        meet_half_link(&half_links, link, inside);
        meet_half_link(&half_links, LINK_COUNT - 1 - link, (Interval){-inside.to, -inside.from});
    }
    return half_links;
}

bool shape_trace(const Shape *shape, uint32_t links, Box cells, HalfLinkVisitor *visit, void *context)
{
    const Vec3 middle = cells_middle(cells);
    /* No half-link is longer than 1. A box is settled as a whole only with room to spare, so that each of its
     * cells would have been settled in the same way alone. */
    const double clearance = shape_clearance(shape, middle),
                 reach = 1 + 1.02 * vec3_length(cells_half_size(cells));
    if (!(clearance <= reach))
        return false;
    if (clearance < -reach)
        return visit(context, cells, &(HalfLinks){.covers_centre = true});
    if (box_cells(cells) == 1) {
        const HalfLinks half_links = meet_half_links(shape, links, middle);
        return (half_links.met || half_links.covers_centre) && visit(context, cells, &half_links);
    }
    return shape_trace(shape, links, cells_half(cells, 0), visit, context) ||
           shape_trace(shape, links, cells_half(cells, 1), visit, context);
}
