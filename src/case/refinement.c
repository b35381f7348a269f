#include "case/refinement.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/site.h"
#include "grid/snap.h"

/* In cells of the next level. A box is at least this long for each of its interfaces, so that it has a
 * restriction layer. A strip between a default box and a face that is thinner than FACE_SNAP saves little. */
enum { LENGTH_PER_INTERFACE = NEST_OVERLAP + 1, FACE_SNAP = 8 };

/* A box that lies obliquely is covered by this many strips across the wind. */
enum { OBLIQUE_STRIPS = 32 };

/* In cells: more than the geometry's rounding can move a surface. */
static const double touching = 0.01;

/* Of its own margin and wake, a body keeps this much in an envelope that was made for another. */
static const double least_margin_share = 0.5, least_wake_share = 2.0 / 3;

double refinement_extent_across(const Case *spec, Bounds body, int axis)
{
    const Grid *grid = &spec->grid;
    const bool meets_low = snap_position(grid, axis, body.min.v[axis]) < touching;
    const bool meets_high =
        snap_position(grid, axis, body.max.v[axis]) > (double)grid->cells[axis] - touching;
    if (axis >= spec->dimensions || (meets_low && meets_high && grid->faces[axis][0] == FACE_PERIODIC))
        return HUGE_VAL;
    const bool is_half = (meets_low && grid->faces[axis][0] == FACE_SYMMETRY) ||
                         (meets_high && grid->faces[axis][1] == FACE_SYMMETRY);
    return (body.max.v[axis] - body.min.v[axis]) * (is_half ? 2 : 1);
}

double refinement_body_width(const Case *spec, Bounds body)
{
    const double length = body.max.v[0] - body.min.v[0];
    const double across =
        fmin(refinement_extent_across(spec, body, 1), refinement_extent_across(spec, body, 2));
    return isinf(across) ? length : fmax(across, length / 4);
}

/* Further out it is another body, or in another place, and the envelope would only waste cells. */
static bool fits_envelope(const Case *spec, Bounds body, Bounds envelope)
{
    const double allowed = refinement_body_width(spec, envelope) / 2;
    for (int axis = 0; axis < spec->dimensions; axis++)
        if (body.min.v[axis] < envelope.min.v[axis] - allowed ||
            body.max.v[axis] > envelope.max.v[axis] + allowed)
            return false;
    return true;
}

/* A run that was stored without envelopes resumes so. Those of a site would not turn with it. */
void refinement_resolve_envelopes(Case *spec, const Bounds *bodies, Notes *notes)
{
    const Bounds tunnel = bounds_of_grid(&spec->grid);
    for (int i = 0; i < case_object_count(spec) && bodies; i++) {
        Body *body = case_object(spec, i);
        const bool is_given = body->has_envelope;
        body->envelope = bounds_within(tunnel, body->envelope);
        if (is_given ? fits_envelope(spec, bodies[i], body->envelope) : spec->is_resumed)
            continue;
        if (is_given)
            notes_add(notes, NOTE_NOTICE,
                      "%s: %s \"%s\" reaches far beyond its envelope, so its boxes go round its own bounds",
                      body->place, case_object_word(spec, i), body->name);
        body->envelope = bounds_within(tunnel, bodies[i]);
        body->has_envelope =
            nest_levels(&spec->nest) > 1 && !spec->wind.has_direction && !case_is_terrain(spec, i);
    }
}

static bool holds_body(const Case *spec, Bounds box, Bounds body)
{
    if (fmod(site_turn(spec), 90) != 0)
        return bounds_enclose(box, site_bounds_from_tunnel(spec, body));
    return box_encloses(snap_outwards(&spec->grid, spec->dimensions, site_bounds_to_tunnel(spec, box)),
                        snap_outwards(&spec->grid, spec->dimensions, body));
}

int refinement_body_level(const Case *spec, int body, Bounds bounds)
{
    int64_t level = case_object(spec, body)->level;
    for (int i = 0; i < spec->refinement.entry_count; i++) {
        const RefineEntry *entry = &spec->refinement.entries[i];
        if (entry->is_box ? holds_body(spec, entry->bounds, bounds)
                          : entry->body == body && entry->part_count == 0)
            level = size_min(level, entry->level);
    }
    return (int)level;
}

static int64_t surface_level(const Case *spec, int object)
{
    return object < spec->body_count && case_body_turns(spec, object) ? 0 : case_object(spec, object)->level;
}

/* A box round terrain would fill the tunnel. */
static int first_box_level(const Case *spec, int body)
{
    if (case_is_terrain(spec, body))
        return nest_coarsest(&spec->nest);
    return (int)size_max(spec->refinement.box_level, surface_level(spec, body));
}

/* Each level reaches NEST_MARGIN cells past the last, which gives it up to twice that many layers unasked. */
static bool is_needed(const Case *spec, const Shell *shell)
{
    const int64_t first = shell->entry ? shell->entry->level : surface_level(spec, shell->body);
    const int64_t end = shell->entry ? surface_level(spec, shell->body) : first_box_level(spec, shell->body);
    if (shell->level == first)
        return first < end || (shell->entry && shell->entry->distance > 0);
    return shell->level > first && shell->level < end && case_layers(spec) > INT64_C(2) * NEST_MARGIN;
}

bool refinement_next_shell(const Case *spec, Shell *shell)
{
    const int levels = spec->nest.is_complete ? 0 : nest_coarsest(&spec->nest);
    for (int i = shell->next; i < (spec->body_count + spec->refinement.entry_count) * levels; i++) {
        const int site = i / levels, level = i % levels;
        const RefineEntry *entry =
            site < spec->body_count ? NULL : &spec->refinement.entries[site - spec->body_count];
        *shell = (Shell){entry ? entry->body : site, entry, level,
                         (double)case_layers(spec) * spec->nest.grids[level].cell, i + 1};
        if (entry && level == entry->level)
            shell->distance = fmax(shell->distance, entry->distance);
        if (!(entry && entry->is_box) && is_needed(spec, shell))
            return true;
    }
    return false;
}

/* The cells of a level that hold those finest cells which the body touches, and `clearance` more. */
static Box cells_round_body(const Case *spec, Bounds body, double clearance, int level)
{
    Box cells = box_of_size(spec->nest.grids[level].cells);
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double low = snap_position(&spec->grid, axis, body.min.v[axis]) - touching - clearance;
        const double high = snap_position(&spec->grid, axis, body.max.v[axis]) + touching + clearance;
        cells.lo[axis] = size_max(cells.lo[axis], (int64_t)floor(ldexp(low, -level)));
        cells.hi[axis] = size_min(cells.hi[axis], (int64_t)ceil(ldexp(high, -level)));
    }
    return cells;
}

/* A rotor's wake is its slipstream. */
static double reach_beyond(const Case *spec, const Rotor *rotor, int face, double margin, double wake)
{
    if (rotor)
        return fmax(margin, (face % 2 ? 1 : -1) * rotor->wake.v[face / 2] * wake);
    return face == 1 && !case_is_still(spec) ? wake : margin;
}

/* The margin and the wake are in widths. */
static Bounds with_reach(const Case *spec, int object, Bounds body, int level, double margin, double wake)
{
    const Rotor *rotor = case_object_rotor(spec, object);
    const double width = ldexp(rotor ? rotor->diameter : refinement_body_width(spec, body),
                               level - (int)spec->refinement.box_level);
    for (int axis = 0; axis < 3; axis++) {
        body.min.v[axis] -= reach_beyond(spec, rotor, 2 * axis, margin * width, wake * width);
        body.max.v[axis] += reach_beyond(spec, rotor, 2 * axis + 1, margin * width, wake * width);
    }
    return body;
}

/* Here and below, a level's box is in cells of the next. A side without any reach asks for the least, so it
 * does not snap to a face. */
static Box default_box(const Case *spec, int object, Bounds body, int level)
{
    const Grid *parent = &spec->nest.grids[level + 1];
    const int first_level = first_box_level(spec, object);
    const double layers = (double)case_layers(spec);
    const Bounds envelope = case_envelope(spec, object, body);
    const double margin = spec->refinement.margin, wake = spec->refinement.wake;
    const Bounds wanted = with_reach(spec, object, envelope, level, margin, wake);
    const Bounds least =
        with_reach(spec, object, body, level, least_margin_share * margin, least_wake_share * wake);
    Box box = box_hull(snap_outwards(parent, spec->dimensions, bounds_hull(wanted, least)),
                       cells_round_body(spec, envelope, ldexp(layers, first_level), level + 1));
    for (int axis = 0; axis < 3; axis++) {
        if (axis >= spec->dimensions || parent->faces[axis][0] == FACE_PERIODIC)
            continue;
        if (wanted.min.v[axis] < envelope.min.v[axis] && box.lo[axis] < FACE_SNAP)
            box.lo[axis] = 0;
        if (wanted.max.v[axis] > envelope.max.v[axis] && parent->cells[axis] - box.hi[axis] < FACE_SNAP)
            box.hi[axis] = parent->cells[axis];
    }
    box = box_hull(box, cells_round_body(spec, envelope, ldexp(layers, level), level + 1));
    return box_hull(box, cells_round_body(spec, body, ldexp(layers, level), level + 1));
}

/* Between periodic faces a box has two interfaces or none. */
static void reach_near_faces(const Grid *parent, int axis, Box *box)
{
    const bool low = box->lo[axis] < NEST_FACE_GAP,
               high = parent->cells[axis] - box->hi[axis] < NEST_FACE_GAP;
    const bool spans = parent->faces[axis][0] == FACE_PERIODIC && (low || high);
    if (low || spans)
        box->lo[axis] = 0;
    if (high || spans)
        box->hi[axis] = parent->cells[axis];
}

static void lengthen(const Grid *parent, int axis, Box *box)
{
    const int64_t low = box->lo[axis] > 0, high = box->hi[axis] < parent->cells[axis];
    const int64_t missing = size_max(LENGTH_PER_INTERFACE * (low + high) - box_length(*box, axis), 0);
    const int64_t below = high ? low * missing / 2 : missing;
    box->lo[axis] -= below;
    box->hi[axis] += missing - below;
}

static Box grown(const Case *spec, int level, Box box)
{
    const Grid *parent = &spec->nest.grids[level + 1];
    for (int axis = 0; axis < spec->dimensions; axis++) {
        reach_near_faces(parent, axis, &box);
        lengthen(parent, axis, &box);
        reach_near_faces(parent, axis, &box);
    }
    return box;
}

/* The least box of a level that nests one of the last. */
static Box room_round(const Case *spec, int level, Box finer)
{
    for (int axis = 0; axis < spec->dimensions; axis++) {
        finer.lo[axis] = size_max(finer.lo[axis] - NEST_MARGIN, 0);
        finer.hi[axis] = size_min(finer.hi[axis] + NEST_MARGIN, spec->nest.grids[level].cells[axis]);
    }
    return grown(spec, level, box_halved(finer));
}

static Box default_box_at(const Case *spec, int object, Bounds body, int level)
{
    const Box own = grown(spec, level, default_box(spec, object, body, level));
    if (level == first_box_level(spec, object))
        return own;
    return box_hull(own, room_round(spec, level, default_box_at(spec, object, body, level - 1)));
}

static Box given_box_at(const Case *spec, const RefineEntry *entry, Bounds bounds, int level)
{
    if (level > entry->level)
        return room_round(spec, level, given_box_at(spec, entry, bounds, level - 1));
    return grown(spec, level, snap_outwards(&spec->nest.grids[level + 1], spec->dimensions, bounds));
}

static int list_given_boxes(const Case *spec, const RefineEntry *entry, int level, Box *boxes)
{
    const Bounds whole = site_bounds_to_tunnel(spec, entry->bounds), tunnel = bounds_of_grid(&spec->grid);
    if (fmod(site_turn(spec), 90) == 0) {
        *boxes = given_box_at(spec, entry, whole, level);
        return 1;
    }
    const double from = fmax(whole.min.v[0], tunnel.min.v[0]);
    const double width = (fmin(whole.max.v[0], tunnel.max.v[0]) - from) / OBLIQUE_STRIPS;
    int count = 0;
    for (int i = 0; i < OBLIQUE_STRIPS; i++) {
        const Bounds strip = site_box_between(spec, entry->bounds, from + i * width, from + (i + 1) * width);
        if (!bounds_are_empty(strip) && bounds_overlap(strip, tunnel, 0))
            boxes[count++] = given_box_at(spec, entry, strip, level);
    }
    return count;
}

/* Below `box_level` a zone has no shell, since its inside needs the cells too.
 * Each object gives at most one box, and each entry OBLIQUE_STRIPS. Returns their number. */
static int list_boxes(const Case *spec, const Bounds *bodies, bool has_shells, int level, Box *boxes)
{
    int count = 0;
    for (int i = 0; i < case_object_count(spec); i++) {
        const double layers = ldexp((double)case_layers(spec), level);
        if (level >= first_box_level(spec, i))
            boxes[count++] = default_box_at(spec, i, bodies[i], level);
        else if (i >= spec->body_count && level >= case_object(spec, i)->level)
            boxes[count++] =
                grown(spec, level,
                      cells_round_body(spec, bounds_hull(bodies[i], case_envelope(spec, i, bodies[i])),
                                       layers, level + 1));
    }
    for (int i = 0; i < spec->refinement.entry_count; i++)
        if (spec->refinement.entries[i].is_box && level >= spec->refinement.entries[i].level)
            count += list_given_boxes(spec, &spec->refinement.entries[i], level, boxes + count);
    for (Shell shell = {0}; !has_shells && refinement_next_shell(spec, &shell);) {
        const double cells = fmin(shell.distance / spec->grid.cell, (double)GRID_MAX_LENGTH);
        if (shell.level == level)
            boxes[count++] = cells_round_body(spec, bodies[shell.body], cells, level + 1);
    }
    return count;
}

static int most_boxes(const Case *spec)
{
    return case_object_count(spec) + OBLIQUE_STRIPS * spec->refinement.entry_count;
}

static Status find_box_hulls(Case *spec, const Bounds *bodies, Error *error)
{
    Box *boxes;
    TRY(ALLOCATE(boxes, most_boxes(spec), error));
    for (int level = 0; level < nest_coarsest(&spec->nest); level++) {
        const int count = list_boxes(spec, bodies, true, level, boxes);
        Box hull = {0};
        for (int i = 0; i < count; i++)
            hull = i ? box_hull(hull, boxes[i]) : boxes[i];
        spec->refinement.box_hulls[level] = hull;
    }
    free(boxes);
    return STATUS_OK;
}

static Status mark_level(const Case *spec, const Bounds *bodies, const Region *shells, int level,
                         Region *marks, Error *error)
{
    Box *boxes;
    TRY(ALLOCATE(boxes, most_boxes(spec), error));
    const Status status =
        region_of_boxes(boxes, list_boxes(spec, bodies, shells != NULL, level, boxes), marks, error);
    free(boxes);
    TRY(status);
    TRY(nest_children(&spec->nest, marks, marks, error));
    return shells ? region_combine(marks, REGION_UNION, &shells[level], marks, error) : STATUS_OK;
}

static void note_redundant_levels(const Nest *nest, Notes *notes)
{
    for (int level = 0; level < nest_coarsest(nest); level++) {
        if (region_cells(&nest->regions[level].extent) < box_cells(box_of_size(nest->grids[level].cells)))
            continue;
        notes_add(notes, NOTE_NOTICE,
                  "level %d covers the whole tunnel, so a coarser level does nothing; "
                  "grid.levels %d is enough",
                  level, level + 1);
        return;
    }
}

Status refinement_complete_nest(Case *spec, const Bounds *bodies, const Region *shells, Notes *notes,
                                Error *error)
{
    TRY(find_box_hulls(spec, bodies, error));
    if (spec->nest.is_complete)
        return STATUS_OK;
    Region marks[NEST_MAX_LEVELS] = {{0}};
    Status status = STATUS_OK;
    for (int level = 0; level < nest_coarsest(&spec->nest) && status == STATUS_OK; level++)
        status = mark_level(spec, bodies, shells, level, &marks[level], error);
    if (status == STATUS_OK)
        status = nest_complete(&spec->nest, marks, error);
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        region_free(&marks[level]);
    TRY(status);
    if (spec->nest.regions[0].extent.count == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: level 0 would be empty, since no surface of that level is in the tunnel",
                    spec->path);
    note_redundant_levels(&spec->nest, notes);
    return STATUS_OK;
}
