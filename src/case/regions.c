/* Points and boxes that a case names, held against its tunnel. Boxes stay as given; snapping clips them. */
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

/* `node` is the entry's. Only the first box of a list to be clipped gets a notice of its own. */
static Status check_bounds(Reader *reader, const Node *node, const char *place, Bounds bounds, int *clipped)
{
    const Case *spec = reader->spec;
    bool sticks_out = false;
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double from = bounds.min.v[axis], to = bounds.max.v[axis];
        const double low = spec->tunnel.min.v[axis], high = spec->tunnel.max.v[axis];
        if (misses_tunnel(spec, axis, fmin(from, to), fmax(from, to)))
            return REFUSE(reader->error, node,
                          "it lies outside the tunnel, which spans %.9g to %.9g along %c; "
                          "the nearest box inside is %s",
                          low, high, 'x' + axis, describe(spec, nearest_in_tunnel(spec, bounds)).text);
        if (from > to)
            return REFUSE(reader->error, node, "min is above max along %c; the nearest box that works is %s",
                          'x' + axis, describe(spec, nearest_in_tunnel(spec, bounds)).text);
        sticks_out |= from < low - slack(spec) || to > high + slack(spec);
    }
    if (sticks_out && (*clipped)++ == 0)
        notes_add(reader->notes, NOTE_NOTICE, "%s: clipped \"%s\" to the tunnel, which leaves %s", place,
                  node->name, describe(spec, nearest_in_tunnel(spec, bounds)).text);
    return STATUS_OK;
}

static void note_others_clipped(Reader *reader, const char *list, int clipped)
{
    if (clipped > 1)
        notes_add(reader->notes, NOTE_NOTICE, "clipped %d more of %s to the tunnel", clipped - 1, list);
}

static Status check_probes(const Reader *reader)
{
    const Case *spec = reader->spec;
    const Node *probes = read_node(reader, "output", "probes");
    const Probe *probe = spec->output.probes;
    const double margin = GRID_TOLERANCE * spec->grid.cell;
    for (const Node *node = probes ? probes->first : NULL; node; node = node->next, probe++) {
        for (int axis = 0; axis < spec->dimensions; axis++) {
            const double at = probe->position.v[axis];
            const double min = spec->tunnel.min.v[axis], max = spec->tunnel.max.v[axis];
            if (at < min - margin || at > max + margin)
                return REFUSE(reader->error, node,
                              "%c = %.9g is outside the tunnel, which spans %.9g to %.9g", 'x' + axis, at,
                              min, max);
        }
    }
    return STATUS_OK;
}

static Status check_refine_boxes(Reader *reader)
{
    const Case *spec = reader->spec;
    const Node *list = read_node(reader, "grid", "refine");
    const int coarsest = nest_levels(&spec->nest) - 1;
    const RefineBox *box = spec->refinement.boxes;
    int clipped = 0;
    for (const Node *node = list ? list->first : NULL; node; node = node->next, box++) {
        if (box->level > coarsest)
            return REFUSE(reader->error, node_member(node, "level"),
                          "with grid.levels %d the coarsest level is %d; use that or less", coarsest + 1,
                          coarsest);
        TRY(check_bounds(reader, node, box->place, box->bounds, &clipped));
    }
    note_others_clipped(reader, "grid.refine", clipped);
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

static Status settle_contents(Reader *reader, const Node *node, FieldEntry *entry)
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

static Status settle_fields(Reader *reader)
{
    Case *spec = reader->spec;
    for (int i = 0; i < spec->output.field_count; i++) {
        FieldEntry *entry = &spec->output.fields[i];
        entry->bounds.min = entry->has_min ? entry->bounds.min : spec->tunnel.min;
        entry->bounds.max = entry->has_max ? entry->bounds.max : spec->tunnel.max;
    }
    const Node *list = read_node(reader, "output", "fields");
    FieldEntry *entry = spec->output.fields;
    int clipped = 0;
    for (const Node *node = list ? list->first : NULL; node; node = node->next, entry++) {
        TRY(check_bounds(reader, node, entry->place, entry->bounds, &clipped));
        TRY(settle_contents(reader, node, entry));
    }
    note_others_clipped(reader, "output.fields", clipped);
    return STATUS_OK;
}

Status read_check_regions(Reader *reader)
{
    TRY(check_probes(reader));
    TRY(check_refine_boxes(reader));
    TRY(check_finest_level_is_used(reader));
    return settle_fields(reader);
}
