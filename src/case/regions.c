#include "case/regions.h"

#include <stdio.h>
#include <string.h>

#include "case/read.h"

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

static Status check_bounds(BoxList *list, const char *place, const char *name, Bounds bounds, Error *error)
{
    const Case *spec = list->spec;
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

Status regions_check_probe(const Case *spec, const Probe *probe, Error *error)
{
    const double margin = GRID_TOLERANCE * spec->grid.cell;
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double at = probe->position.v[axis];
        const double min = spec->tunnel.min.v[axis], max = spec->tunnel.max.v[axis];
        if (!(at >= min - margin && at <= max + margin))
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: output.probes.%s: %c = %.9g is outside the tunnel, which spans %.9g to %.9g",
                        probe->place, probe->name, 'x' + axis, at, min, max);
    }
    return STATUS_OK;
}

Status regions_fit_tunnel(Case *spec, Notes *notes, Error *error)
{
    for (int i = 0; i < spec->output.probe_count; i++)
        TRY(regions_check_probe(spec, &spec->output.probes[i], error));
    BoxList boxes = {spec, "grid.refine", notes, 0}, fields = {spec, "output.fields", notes, 0};
    for (int i = 0; i < spec->refinement.box_count; i++) {
        const RefineBox *box = &spec->refinement.boxes[i];
        TRY(check_bounds(&boxes, box->place, box->name, box->bounds, error));
    }
    note_others_clipped(&boxes);
    for (int i = 0; i < spec->output.field_count; i++) {
        FieldEntry *entry = &spec->output.fields[i];
        entry->bounds.min = entry->has_min ? entry->bounds.min : spec->tunnel.min;
        entry->bounds.max = entry->has_max ? entry->bounds.max : spec->tunnel.max;
        TRY(check_bounds(&fields, entry->place, entry->name, entry->bounds, error));
    }
    note_others_clipped(&fields);
    return STATUS_OK;
}

static Status check_box_levels(Reader *reader)
{
    const Case *spec = reader->spec;
    const Node *list = read_node(reader, "grid", "refine");
    const int coarsest = nest_levels(&spec->nest) - 1;
    const RefineBox *box = spec->refinement.boxes;
    for (const Node *node = list ? list->first : NULL; node; node = node->next, box++)
        if (box->level > coarsest)
            return REFUSE(reader->error, node_member(node, "level"),
                          "with grid.levels %d the coarsest level is %d; use that or less", coarsest + 1,
                          coarsest);
    return STATUS_OK;
}

static Status check_finest_level_is_used(Reader *reader)
{
    const Case *spec = reader->spec;
    const int levels = nest_levels(&spec->nest);
    int finest = spec->body_count > 0 ? 0 : levels - 1;
    for (int i = 0; i < spec->refinement.box_count; i++)
        finest = (int)size_min(finest, spec->refinement.boxes[i].level);
    if (finest == 0)
        return STATUS_OK;
    char lowering[64] = "";
    if (spec->refinement.box_count > 0)
        snprintf(lowering, sizeof lowering, ", with each box's level lowered by %d,", finest);
    char cell[64] = "the same grid.cells";
    if (!read_node(reader, "grid", "cells"))
        snprintf(cell, sizeof cell, "grid.cell %.15g", spec->nest.grids[finest].cell);
    return REFUSE(reader->error, read_node(reader, "grid", "levels"),
                  "level 0 would be empty, since there is no body and no box of level 0 in grid.refine; "
                  "grid.levels %d and %s%s give the same grid",
                  levels - finest, cell, lowering);
}

static Status resolve_contents(Reader *reader, const Node *node, FieldEntry *entry)
{
    const Node *variables = node_member(node, "variables");
    entry->is_mean |= strcmp(entry->name, "mean") == 0 && !node_member(node, "mean");
    if (entry->is_mean && entry->every > 0)
        return REFUSE(reader->error, node_member(node, "every"),
                      "a mean has one record, and is sampled with output.every; leave this out, or give "
                      "`mean: false` for a time series");
    if (entry->is_mean && entry->variables & FIELD_SET_OF_GRADIENTS)
        return REFUSE(reader->error, variables,
                      "a mean has no vorticity or q_criterion; ask for them in an entry that is not a mean");
    if (!entry->is_mean && entry->variables & FIELD_SET_OF_FLUCTUATIONS)
        return REFUSE(reader->error, variables, "speed_rms and the Reynolds stresses need `mean: true`");
    return STATUS_OK;
}

Status read_check_regions(Reader *reader)
{
    TRY(check_box_levels(reader));
    TRY(regions_fit_tunnel(reader->spec, NULL, reader->error));
    TRY(check_finest_level_is_used(reader));
    const Node *list = read_node(reader, "output", "fields");
    FieldEntry *entry = reader->spec->output.fields;
    for (const Node *node = list ? list->first : NULL; node; node = node->next, entry++)
        TRY(resolve_contents(reader, node, entry));
    return STATUS_OK;
}
