#include "case/in_tunnel.h"

#include <stdio.h>

#include "case/site.h"

#define OUTSIDE_TURNED_TUNNEL "it lies outside the tunnel, as that turns for a wind from %g degrees"

typedef struct {
    char text[256];
} Phrase;

static Phrase describe(const Case *spec, Bounds bounds)
{
    Phrase phrase;
    const double *min = bounds.min.v, *max = bounds.max.v;
    if (spec->dimensions == 2)
        snprintf(phrase.text, sizeof phrase.text, "min: [%.12g, %.12g], max: [%.12g, %.12g]", min[0], min[1],
                 max[0], max[1]);
    else
        snprintf(phrase.text, sizeof phrase.text, "min: [%.12g, %.12g, %.12g], max: [%.12g, %.12g, %.12g]",
                 min[0], min[1], min[2], max[0], max[1], max[2]);
    return phrase;
}

/* The grid's last line may itself be a tolerance beyond the face. */
static double slack(const Case *spec)
{
    return 2 * GRID_TOLERANCE * spec->grid.cell;
}

/* A plane may lie on a face, but a box that only touches one from outside is of no use. */
static bool misses_tunnel(const Case *spec, int axis, double from, double to)
{
    const double low = spec->tunnel.min.v[axis], high = spec->tunnel.max.v[axis];
    return (from < low - slack(spec) && to <= low) || (to > high + slack(spec) && from >= high);
}

/* With its corners in order, slid into the tunnel along any axis where it misses, and clipped. */
static Bounds nearest_in_tunnel(const Case *spec, Bounds bounds)
{
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double low = spec->tunnel.min.v[axis], high = spec->tunnel.max.v[axis];
        const double from = fmin(bounds.min.v[axis], bounds.max.v[axis]);
        const double to = fmax(bounds.min.v[axis], bounds.max.v[axis]);
        const double slide = !misses_tunnel(spec, axis, from, to) ? 0 : from < low ? low - from : high - to;
        bounds.min.v[axis] = fmin(fmax(from + slide, low), high);
        bounds.max.v[axis] = fmin(fmax(to + slide, low), high);
    }
    return bounds;
}

/* One list of boxes. Only the first to be clipped gets a notice of its own. */
typedef struct {
    const Case *spec;
    const char *key;
    Notes *notes;
    int clipped;
} BoxList;

/* Its corners may well stick out in some directions, so that gets no notice. */
static Status check_turned_bounds(const BoxList *list, const char *place, const char *name, Bounds bounds,
                                  Error *error)
{
    const Case *spec = list->spec;
    for (int axis = 0; axis < 3; axis++)
        if (bounds.min.v[axis] > bounds.max.v[axis])
            return FAIL(error, STATUS_BAD_INPUT, "%s: %s.%s: min is above max along %c", place, list->key,
                        name, 'x' + axis);
    const Bounds part = site_box_between(spec, bounds, spec->tunnel.min.v[0], spec->tunnel.max.v[0]);
    for (int axis = 0; axis < 3; axis++)
        if (bounds_are_empty(part) || misses_tunnel(spec, axis, part.min.v[axis], part.max.v[axis]))
            return FAIL(error, STATUS_BAD_INPUT, "%s: %s.%s: " OUTSIDE_TURNED_TUNNEL, place, list->key, name,
                        spec->wind.direction);
    return STATUS_OK;
}

static Status check_bounds(BoxList *list, const char *place, const char *name, Bounds bounds, Error *error)
{
    const Case *spec = list->spec;
    if (spec->wind.has_direction)
        return check_turned_bounds(list, place, name, bounds, error);
    const Phrase nearest = describe(spec, nearest_in_tunnel(spec, bounds));
    bool sticks_out = false;
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double from = bounds.min.v[axis], to = bounds.max.v[axis];
        const double low = spec->tunnel.min.v[axis], high = spec->tunnel.max.v[axis];
        if (misses_tunnel(spec, axis, fmin(from, to), fmax(from, to)))
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: %s.%s: it lies outside the tunnel, which spans %.9g to %.9g along %c; "
                        "the nearest box inside is %s",
                        place, list->key, name, low, high, 'x' + axis, nearest.text);
        if (from > to)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: %s.%s: min is above max along %c; the nearest box that works is %s", place,
                        list->key, name, 'x' + axis, nearest.text);
        sticks_out |= from < low - slack(spec) || to > high + slack(spec);
    }
    if (sticks_out && list->notes && list->clipped++ == 0)
        notes_add(list->notes, NOTE_NOTICE, "%s: clipped \"%s\" to the tunnel, which leaves %s", place, name,
                  nearest.text);
    return STATUS_OK;
}

static void note_others_clipped(const BoxList *list)
{
    if (list->clipped > 1)
        notes_add(list->notes, NOTE_NOTICE, "clipped %d more of %s to the tunnel", list->clipped - 1,
                  list->key);
}

Status in_tunnel_check_probe(const Case *spec, const Probe *probe, Error *error)
{
    const double margin = GRID_TOLERANCE * spec->grid.cell;
    const Vec3 position = site_point_to_tunnel(spec, probe->position);
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double at = position.v[axis];
        const double min = spec->tunnel.min.v[axis], max = spec->tunnel.max.v[axis];
        if (!(at >= min - margin && at <= max + margin) && axis < 2 && site_turn(spec) != 0)
            return FAIL(error, STATUS_BAD_INPUT, "%s: %s%s: " OUTSIDE_TURNED_TUNNEL, probe->place,
                        probe->is_tap ? "" : "output.probes.", probe->name, spec->wind.direction);
        if (!(at >= min - margin && at <= max + margin))
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: %s%s: %c = %.9g is outside the tunnel, which spans %.9g to %.9g", probe->place,
                        probe->is_tap ? "" : "output.probes.", probe->name, 'x' + axis, at, min, max);
    }
    return STATUS_OK;
}

/* Whatever heights its corners were given. */
static Status lay_on_floor(const Case *spec, FieldEntry *entry, Error *error)
{
    const int up = spec->dimensions - 1;
    const double depth = spec->tunnel.max.v[up] - spec->tunnel.min.v[up];
    entry->bounds.min.v[up] = entry->bounds.max.v[up] = spec->tunnel.min.v[up];
    if (entry->above_ground > depth)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: output.fields.%s.above_ground: %g m is above the tunnel, which is %g m high",
                    entry->place, entry->name, entry->above_ground, depth);
    return STATUS_OK;
}

Status in_tunnel_check_all(Case *spec, Notes *notes, Error *error)
{
    for (int i = 0; i < spec->output.probe_count; i++)
        TRY(in_tunnel_check_probe(spec, &spec->output.probes[i], error));
    const Probe tap = case_pressure_tap(spec);
    if (spec->reference.has_pressure)
        TRY(in_tunnel_check_probe(spec, &tap, error));
    BoxList boxes = {spec, "grid.refine", notes, 0}, fields = {spec, "output.fields", notes, 0};
    for (int i = 0; i < spec->refinement.entry_count; i++) {
        const RefineEntry *box = &spec->refinement.entries[i];
        if (box->is_box)
            TRY(check_bounds(&boxes, box->place, box->name, box->bounds, error));
    }
    note_others_clipped(&boxes);
    for (int i = 0; i < spec->output.field_count; i++) {
        FieldEntry *entry = &spec->output.fields[i];
        const Bounds whole = site_bounds_from_tunnel(spec, (Bounds){spec->tunnel.min, spec->tunnel.max});
        entry->bounds.min = entry->has_min ? entry->bounds.min : whole.min;
        entry->bounds.max = entry->has_max ? entry->bounds.max : whole.max;
        if (entry->above_ground > 0)
            TRY(lay_on_floor(spec, entry, error));
        TRY(check_bounds(&fields, entry->place, entry->name, entry->bounds, error));
    }
    note_others_clipped(&fields);
    return STATUS_OK;
}
