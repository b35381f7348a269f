#include "geometry/zones/zone.h"

#include "geometry/mesh/clip.h"
#include "grid/snap.h"

void zone_free(Zone *zone)
{
    closed_surface_free(&zone->surface);
    blade_free(&zone->blade);
}

/* Opposite ways share a bin. */
static void add_facing(Zone *zone, Vec3 area)
{
    int bin = 0;
    for (int axis = 1; axis < 3; axis++)
        bin = fabs(area.v[axis]) > fabs(area.v[bin]) ? axis : bin;
    const int major = bin;
    if (area.v[major] == 0)
        return;
    for (int i = 1; i < 3; i++) {
        const double slope = area.v[(major + i) % 3] / area.v[major];
        bin = ZONE_FACING_STEPS * bin + (int)lround((slope + 1) / 2 * (ZONE_FACING_STEPS - 1));
    }
    zone->facings[bin] = vec3_add(zone->facings[bin], vec3_scale(area, area.v[major] > 0 ? 1 : -1));
}

/* Where a face of the tunnel cuts the zone. The cut counts as a side of it if air enters or leaves there. */
static void measure_cut(Zone *zone, const Case *spec, int face, double depth, Bounds *extent)
{
    const int axis = face / 2, side = face % 2;
    const FaceKind kind = spec->grid.faces[axis][side];
    Bounds layer = bounds_of_cells(&spec->grid);
    const double place = (side ? layer.max : layer.min).v[axis];
    (side ? &layer.min : &layer.max)->v[axis] = place + (side ? -depth : depth);
    Vec3 area = {{0}};
    area.v[axis] = volume_within(&zone->surface, layer) / depth;
    if (area.v[axis] < depth)
        return;
    extent->min.v[axis] = fmin(extent->min.v[axis], place);
    extent->max.v[axis] = fmax(extent->max.v[axis], place);
    if (kind == FACE_INLET || kind == FACE_OUTLET || (kind == FACE_PERIODIC && axis == 0))
        add_facing(zone, area);
}

void zone_measure(Zone *zone, const Case *spec)
{
    const double skin = 0x1p-10; /* a side that lies on a face of the tunnel is left to measure_cut() */
    const Bounds tunnel = bounds_of_cells(&spec->grid);
    const Bounds inner = {vec3(skin, skin, skin), vec3_subtract(tunnel.max, vec3(skin, skin, skin))};
    Bounds extent = bounds_empty();
    for (int64_t i = 0; i < zone->surface.count; i++) {
        const Polygon part = clip_triangle(zone->surface.triangles[i], inner);
        polygon_widen_bounds(&part, &extent);
        add_facing(zone, polygon_area_vector(&part));
    }
    for (int face = 0; face < 6; face++)
        measure_cut(zone, spec, face, skin, &extent);
    zone->volume = volume_within(&zone->surface, tunnel);
    zone->bounds = (Bounds){vec3_add(spec->grid.origin, vec3_scale(extent.min, spec->grid.cell)),
                            vec3_add(spec->grid.origin, vec3_scale(extent.max, spec->grid.cell))};
}

double zone_depth(const Zone *zone, Vec3 direction)
{
    double both_sides = 0;
    for (int i = 0; i < ZONE_FACINGS; i++)
        both_sides += fabs(vec3_dot(zone->facings[i], direction));
    return 2 * zone->volume * vec3_length(direction) / both_sides;
}

Box zone_cells(const Zone *zone, const Case *spec, int level)
{
    const Grid *grid = &spec->nest.grids[level];
    const Vec3 margin = vec3_scale(vec3(1, 1, 1), 0.01 * grid->cell);
    return snap_outwards(
        grid, spec->dimensions,
        (Bounds){vec3_subtract(zone->bounds.min, margin), vec3_add(zone->bounds.max, margin)});
}

/* Half of those that its surface cuts are beyond its volume. */
double zone_cell_count(const Zone *zone, const Case *spec, int level)
{
    double cut = 0;
    for (int i = 0; i < ZONE_FACINGS; i++)
        for (int axis = 0; axis < 3; axis++)
            cut += fabs(zone->facings[i].v[axis]);
    return ldexp(zone->volume + ldexp(cut, level) / 2, -level * spec->dimensions);
}

typedef struct {
    const Zone *zone;
    const Grid *grid;
    int dimensions;
    ZoneVisitor *visit;
    void *context;
} Visit;

static Status visit_cell(void *context, const int64_t cell[3], float fraction, Error *error)
{
    const Visit *visit = context;
    const Zone *zone = visit->zone;
    ZoneCell part = {.cell = {cell[0], cell[1], cell[2]}, .fraction = fraction};
    for (int axis = 0; axis < visit->dimensions; axis++)
        part.arm[axis] =
            (float)((grid_centre(visit->grid, axis, cell[axis]) - zone->centre.v[axis]) / visit->grid->cell);
    if (zone->blade.polar) {
        part.section =
            blade_section(zone->rotor, &zone->blade, zone_axis_distance(zone, &part), visit->grid->cell);
        if (part.section.solidity == 0)
            return STATUS_OK;
    }
    return visit->visit(visit->context, &part, error);
}

Status zone_visit(const Zone *zone, const Case *spec, int level, Box cells, ZoneVisitor *visit, void *context,
                  Error *error)
{
    const double size = ldexp(1, level);
    return volume_fractions_visit(&zone->surface, vec3(size, size, spec->dimensions == 3 ? size : 1),
                                  box_intersection(cells, zone_cells(zone, spec, level)), visit_cell,
                                  &(Visit){zone, &spec->nest.grids[level], spec->dimensions, visit, context},
                                  error);
}
