#include "report/drag.h"

#include <stdlib.h>

#include "base/memory.h"

static double friction_on(const SurfaceFile *surface, int64_t triangle)
{
    return vec3_length(surface_file_area(surface, triangle)) * (double)surface->wetted[triangle] *
           (double)surface->cf[triangle][0];
}

static int compare_sizes(const void *first, const void *second)
{
    const PartDrag *a = first, *b = second;
    if (fabs(a->total) != fabs(b->total))
        return fabs(a->total) < fabs(b->total) ? 1 : -1;
    return (a->name > b->name) - (a->name < b->name);
}

Status drag_by_part(const SurfaceFile *surface, PartDrag **parts, Error *error)
{
    TRY(ALLOCATE(*parts, surface->part_count, error));
    const char *name = surface->part_names.data;
    for (int part = 0; part < surface->part_count; part++, name = surface_file_next_name(name))
        (*parts)[part] = (PartDrag){.name = name, .body = -1};
    for (int64_t triangle = 0; triangle < surface->triangle_count; triangle++) {
        PartDrag *part = &(*parts)[surface->part[triangle]];
        part->body = surface->body[triangle];
        part->total += surface_file_force(surface, triangle).v[0];
        part->friction += friction_on(surface, triangle);
    }
    qsort(*parts, (size_t)surface->part_count, sizeof **parts, compare_sizes);
    return STATUS_OK;
}

/* The share of a triangle's area upstream of x, given its corners' x in rising order. */
static double share_upstream(double low, double middle, double high, double x)
{
    if (x >= high || x <= low)
        return x >= high;
    return x < middle ? (x - low) * (x - low) / ((middle - low) * (high - low))
                      : 1 - (high - x) * (high - x) / ((high - middle) * (high - low));
}

static void spread(const SurfaceFile *surface, int64_t triangle, DragAlong *along)
{
    const int32_t *corners = surface->corners[triangle];
    const double a = surface->points[corners[0]].v[0], b = surface->points[corners[1]].v[0],
                 c = surface->points[corners[2]].v[0];
    const double low = fmin(fmin(a, b), c), high = fmax(fmax(a, b), c),
                 middle = fmax(fmin(a, b), fmin(fmax(a, b), c));
    const double total = surface_file_force(surface, triangle).v[0],
                 friction = friction_on(surface, triangle);
    const double first = (low - along->x[0]) / (along->x[1] - along->x[0]);
    double before = 0;
    for (int station = (int)fmin(fmax(first, 1), DRAG_STATIONS - 1); before < 1; station++) {
        const double share =
            station == DRAG_STATIONS - 1 ? 1 : share_upstream(low, middle, high, along->x[station]);
        along->total[station] += (share - before) * total;
        along->friction[station] += (share - before) * friction;
        before = share;
    }
}

static void trace_edge(Vec3 from, Vec3 to, Vec3 up, DragAlong *along)
{
    const double first = ceil((from.v[0] - along->x[0]) / (along->x[1] - along->x[0]));
    for (int station = (int)fmin(fmax(first, 0), DRAG_STATIONS);
         station < DRAG_STATIONS && along->x[station] <= to.v[0]; station++) {
        const double share = (along->x[station] - from.v[0]) / (to.v[0] - from.v[0]);
        const double height = (1 - share) * vec3_dot(from, up) + share * vec3_dot(to, up);
        along->lowest[station] = fmin(along->lowest[station], height);
        along->highest[station] = fmax(along->highest[station], height);
    }
}

static void trace(const SurfaceFile *surface, int64_t triangle, Vec3 up, DragAlong *along)
{
    for (int corner = 0; corner < 3; corner++) {
        const Vec3 a = surface->points[surface->corners[triangle][corner]],
                   b = surface->points[surface->corners[triangle][(corner + 1) % 3]];
        if (a.v[0] != b.v[0])
            trace_edge(a.v[0] < b.v[0] ? a : b, a.v[0] < b.v[0] ? b : a, up, along);
    }
}

void drag_along(const SurfaceFile *surface, double first_x, double last_x, Vec3 up, DragAlong *along)
{
    *along = (DragAlong){0};
    for (int station = 0; station < DRAG_STATIONS; station++) {
        along->x[station] = first_x + (last_x - first_x) * station / (DRAG_STATIONS - 1);
        along->lowest[station] = HUGE_VAL;
        along->highest[station] = -HUGE_VAL;
    }
    for (int64_t triangle = 0; triangle < surface->triangle_count; triangle++) {
        if (surface->wetted[triangle] == 0)
            continue;
        spread(surface, triangle, along);
        trace(surface, triangle, up, along);
    }
    for (int station = 1; station < DRAG_STATIONS; station++) {
        along->total[station] += along->total[station - 1];
        along->friction[station] += along->friction[station - 1];
    }
}
