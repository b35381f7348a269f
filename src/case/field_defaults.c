#include "case/field_defaults.h"

#include <stdio.h>

#include "base/memory.h"
#include "case/fields.h"
#include "grid/snap.h"

enum { MEAN_ENTRIES = 3 };
_Static_assert(NEST_MAX_ZONES + MEAN_ENTRIES <= CASE_MAX_FIELDS, "the default entries must read back");
_Static_assert((int)NEST_MAX_ZONES <= FIELDS_MAX_MEAN_PATCHES / MEAN_ENTRIES, "and must be allowed");

/* The memory budget for the sums of `mean` is the greater of these. */
static const double share_of_solver = 0.1, small_sums_bytes = 256e6;

/* A plane's points along the wind and across it. */
enum { PLANE_MOST_ALONG = 1024, PLANE_MOST_ACROSS = 512, PLANE_LEAST_MARGIN = 8 };

/* Margins round the bodies: the greater of these multiples of their length and of their thickness. */
static const struct {
    double lengths, thicknesses;
} plane_margin = {0.35, 1}, plane_wake = {1.5, 5};

/* The list must have room for the entry. */
static Status add_entry(Case *spec, const char *name, FieldEntry entry, Error *error)
{
    FieldEntry *added = &spec->output.fields[spec->output.field_count++];
    *added = entry;
    added->has_min = added->has_max = true;
    TRY(memory_copy_string(&added->name, name, error));
    return memory_copy_string(&added->place, spec->path, error);
}

/* A zone's rank by size among those of level 0, from 0 for the largest. */
static int rank_by_size(const Nest *nest, int zone)
{
    const int64_t own = box_cells(nest->zones[zone].cells);
    int rank = 0;
    for (int other = 1; other < nest->count; other++) {
        const int64_t cells = box_cells(nest->zones[other].cells);
        rank += nest->zones[other].level == 0 && (cells > own || (cells == own && other < zone));
    }
    return rank;
}

static Status add_finest(Case *spec, int rank, Error *error)
{
    const Nest *nest = &spec->nest;
    char name[32] = "finest";
    if (rank > 0)
        snprintf(name, sizeof name, "finest-%d", rank + 1);
    for (int zone = 1; zone < nest->count; zone++) {
        if (nest->zones[zone].level > 0 || rank_by_size(nest, zone) != rank)
            continue;
        const Bounds bounds = snap_bounds_of(&spec->grid, spec->dimensions, nest->zones[zone].cells);
        return add_entry(spec, name, (FieldEntry){.bounds = bounds}, error);
    }
    return STATUS_OK;
}

/* Two states of ten numbers a cell. Ghosts and padding are left out, since they depend on the split. */
static double solver_bytes(const Case *spec)
{
    double cells = 0;
    for (int zone = 0; zone < spec->nest.count; zone++)
        cells += (double)box_cells(nest_stepped(&spec->nest, zone));
    return cells * 2 * 10 * spec->model.precision / 8;
}

static FieldEntry whole_mean(const Case *spec)
{
    const double most = fmax(share_of_solver * solver_bytes(spec), small_sums_bytes);
    FieldEntry entry = {.bounds = {spec->tunnel.min, spec->tunnel.max}, .is_mean = true};
    fields_place(spec, &entry);
    while ((double)fields_device_bytes(spec, &entry) >= most) {
        entry.cell *= 2;
        fields_place(spec, &entry);
    }
    return entry;
}

static Bounds hull_of_bodies(const Case *spec, const Bounds *bodies)
{
    if (!bodies || spec->body_count == 0)
        return (Bounds){spec->tunnel.min, spec->tunnel.max};
    Bounds hull = bodies[0];
    for (int body = 1; body < spec->body_count; body++) {
        for (int axis = 0; axis < 3; axis++) {
            hull.min.v[axis] = fmin(hull.min.v[axis], bodies[body].min.v[axis]);
            hull.max.v[axis] = fmax(hull.max.v[axis], bodies[body].max.v[axis]);
        }
    }
    return hull;
}

/* The layer of finest cells through the bodies' middle, with their wake. */
static Box plane_cells(const Case *spec, Bounds bodies, int across)
{
    const Vec3 size = vec3_subtract(bodies.max, bodies.min);
    const double thickness = spec->dimensions == 2 ? size.v[1] : fmin(size.v[1], size.v[2]);
    const double margin = fmax(fmax(plane_margin.lengths * size.v[0], plane_margin.thicknesses * thickness),
                               PLANE_LEAST_MARGIN * spec->grid.cell);
    Bounds bounds = bodies;
    bounds.min.v[0] -= margin;
    bounds.max.v[0] += fmax(fmax(plane_wake.lengths * size.v[0], plane_wake.thicknesses * thickness), margin);
    bounds.min.v[across] -= margin;
    bounds.max.v[across] += margin;
    return snap_outwards(&spec->grid, spec->dimensions, bounds);
}

static FieldEntry mean_plane(const Case *spec, Bounds bodies, int across)
{
    const int normal = 3 - across;
    const Box cells = plane_cells(spec, bodies, across);
    FieldEntry entry = {.bounds = snap_bounds_of(&spec->grid, spec->dimensions, cells), .is_mean = true};
    if (normal < spec->dimensions) {
        const double middle = (bodies.min.v[normal] + bodies.max.v[normal]) / 2;
        entry.bounds.min.v[normal] = entry.bounds.max.v[normal] =
            fmin(fmax(middle, spec->tunnel.min.v[normal]), spec->tunnel.max.v[normal]);
    }
    int64_t step = 1;
    while (box_length(cells, 0) > step * PLANE_MOST_ALONG ||
           box_length(cells, across) > step * PLANE_MOST_ACROSS)
        step *= 2;
    entry.cell = (double)step * spec->grid.cell;
    return entry;
}

Status field_defaults_add(Case *spec, const Bounds *bodies, Error *error)
{
    int64_t capacity = spec->output.field_count;
    TRY(RESERVE(spec->output.fields, capacity, capacity + spec->nest.count + MEAN_ENTRIES, error));
    for (int rank = 0; rank < spec->nest.count; rank++)
        TRY(add_finest(spec, rank, error));
    const Bounds hull = hull_of_bodies(spec, bodies);
    TRY(add_entry(spec, "mean", whole_mean(spec), error));
    if (spec->dimensions == 3)
        TRY(add_entry(spec, "mean-xz", mean_plane(spec, hull, 2), error));
    return add_entry(spec, "mean-xy", mean_plane(spec, hull, 1), error);
}
