#include "report/single/drag.h"

#include <stdlib.h>

#include "base/memory.h"

static double friction_on(const SurfaceFile *surface, int64_t triangle, Vec3 wind)
{
    return vec3_length(surface_file_area(surface, triangle)) * (double)surface->wetted[triangle] *
           vec3_dot(vec3_of_floats(surface->cf[triangle]), wind);
}

static int compare_sizes(const void *first, const void *second)
{
    const PartDrag *a = first, *b = second;
    if (fabs(a->total) != fabs(b->total))
        return fabs(a->total) < fabs(b->total) ? 1 : -1;
    return (a->name > b->name) - (a->name < b->name);
}

Status drag_by_part(const SurfaceFile *surface, Vec3 wind, PartDrag **parts, Error *error)
{
    TRY(ALLOCATE(*parts, surface->part_count, error));
    const char *name = surface->part_names.data;
    for (int part = 0; part < surface->part_count; part++, name = surface_file_next_name(name))
        (*parts)[part] = (PartDrag){.name = name, .body = -1};
    for (int64_t triangle = 0; triangle < surface->triangle_count; triangle++) {
        PartDrag *part = &(*parts)[surface->part[triangle]];
        part->body = surface->body[triangle];
        part->total += vec3_dot(surface_file_force(surface, triangle), wind);
        part->friction += friction_on(surface, triangle, wind);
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

static void spread(const SurfaceFile *surface, int64_t triangle, Vec3 wind, DragAlong *along)
{
    const int32_t *corners = surface->corners[triangle];
    const double a = vec3_dot(surface->points[corners[0]], wind),
                 b = vec3_dot(surface->points[corners[1]], wind),
                 c = vec3_dot(surface->points[corners[2]], wind);
    const double low = fmin(fmin(a, b), c), high = fmax(fmax(a, b), c),
                 middle = fmax(fmin(a, b), fmin(fmax(a, b), c));
    const double total = vec3_dot(surface_file_force(surface, triangle), wind),
                 friction = friction_on(surface, triangle, wind);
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

/* The ends are given as x and height. */
static void trace_edge(const double from[2], const double to[2], DragAlong *along)
{
    const double first = ceil((from[0] - along->x[0]) / (along->x[1] - along->x[0]));
    for (int station = (int)fmin(fmax(first, 0), DRAG_STATIONS);
         station < DRAG_STATIONS && along->x[station] <= to[0]; station++) {
        const double share = (along->x[station] - from[0]) / (to[0] - from[0]);
        const double height = (1 - share) * from[1] + share * to[1];
        along->lowest[station] = fmin(along->lowest[station], height);
        along->highest[station] = fmax(along->highest[station], height);
    }
}

static void trace(const SurfaceFile *surface, int64_t triangle, Vec3 wind, Vec3 up, DragAlong *along)
{
    double corners[3][2];
    for (int corner = 0; corner < 3; corner++) {
        corners[corner][0] = vec3_dot(surface->points[surface->corners[triangle][corner]], wind);
        corners[corner][1] = vec3_dot(surface->points[surface->corners[triangle][corner]], up);
    }
    for (int corner = 0; corner < 3; corner++) {
        const double *a = corners[corner], *b = corners[(corner + 1) % 3];
        if (a[0] != b[0])
            trace_edge(a[0] < b[0] ? a : b, a[0] < b[0] ? b : a, along);
    }
}

void drag_along(const SurfaceFile *surface, Vec3 wind, Vec3 up, double first_x, double last_x,
                DragAlong *along)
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
        spread(surface, triangle, wind, along);
        trace(surface, triangle, wind, up, along);
    }
    for (int station = 1; station < DRAG_STATIONS; station++) {
        along->total[station] += along->total[station - 1];
        along->friction[station] += along->friction[station - 1];
    }
}
