#include "case/refinement.h"

#include "grid/clustering.h"
#include "grid/snap.h"

enum {
    BODY_CLEARANCE = 12, /* finest cells between a body and an interface */
    FACE_SNAP = 8,       /* parent cells; a thinner strip between a default box and a face saves little */
};

/* In cells: more than the geometry's rounding can move a surface. */
static const double touching = 0.01;

/* How far a level's default box reaches beyond the body, in metres: [axis][low, high]. */
typedef struct {
    double beyond[3][2];
} Reach;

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

static Reach default_reach(const Case *spec, Bounds body, int level)
{
    const double width = ldexp(refinement_body_width(spec, body), level);
    const double margin = spec->refinement.margin * width, wake = spec->refinement.wake * width;
    return (Reach){{{margin, wake}, {margin, margin}, {margin, margin}}};
}

/* The cells of a level that hold those finest cells which the body touches, and `clearance` more. */
static Box cells_round_body(const Case *spec, Bounds body, int clearance, int level)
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

/* In parent cells. A side without any reach asks for the least that is legal, so it does not snap to a
 * face. */
static Box default_box(const Case *spec, Bounds body, int level)
{
    const Grid *parent = &spec->nest.grids[level + 1];
    const Reach reach = default_reach(spec, body, level);
    Bounds wanted = body;
    for (int axis = 0; axis < spec->dimensions; axis++) {
        wanted.min.v[axis] -= reach.beyond[axis][0];
        wanted.max.v[axis] += reach.beyond[axis][1];
    }
    Box box = box_hull(snap_outwards(parent, spec->dimensions, wanted),
                       cells_round_body(spec, body, BODY_CLEARANCE, level + 1));
    for (int axis = 0; axis < spec->dimensions; axis++) {
        if (parent->faces[axis][0] == FACE_PERIODIC)
            continue;
        if (reach.beyond[axis][0] > 0 && box.lo[axis] < FACE_SNAP)
            box.lo[axis] = 0;
        if (reach.beyond[axis][1] > 0 && parent->cells[axis] - box.hi[axis] < FACE_SNAP)
            box.hi[axis] = parent->cells[axis];
    }
    return box;
}

static void add_boxes(const Case *spec, const Bounds *bodies, Clustering *clustering)
{
    const int coarsest = nest_levels(&spec->nest) - 1;
    for (int level = 0; level < coarsest; level++)
        for (int i = 0; i < spec->body_count; i++)
            clustering_add(clustering, level, default_box(spec, bodies[i], level));
    for (int i = 0; i < spec->refinement.box_count; i++) {
        const RefineBox *box = &spec->refinement.boxes[i];
        if (box->level < coarsest)
            clustering_add(clustering, (int)box->level,
                           snap_outwards(&spec->nest.grids[box->level + 1], spec->dimensions, box->bounds));
    }
}

/* Each kind of notice is given once, since a case may have a thousand causes for it. */
static void note_cut_body(const Case *spec, const Bounds *bodies, Notes *notes)
{
    for (int i = 0; i < spec->body_count; i++) {
        const Box body = snap_outwards(&spec->grid, spec->dimensions, bodies[i]);
        const Box touched = cells_round_body(spec, bodies[i], 0, 0);
        for (int k = 0; k < spec->refinement.box_count; k++) {
            const RefineBox *box = &spec->refinement.boxes[k];
            const Box cells = snap_outwards(&spec->grid, spec->dimensions, box->bounds);
            if (box->level > 0 || box_cells(box_intersection(cells, touched)) == 0 ||
                box_encloses(cells, body))
                continue;
            notes_add(notes, NOTE_NOTICE,
                      "%s: box \"%s\" cuts through body \"%s\", so it was grown to hold the body", box->place,
                      box->name, spec->bodies[i].name);
            return;
        }
    }
}

static void note_spanning_body(const Case *spec, const Bounds *bodies, Notes *notes)
{
    for (int i = 0; i < spec->body_count; i++) {
        const Box touched = cells_round_body(spec, bodies[i], 0, 0);
        for (int axis = 0; axis < spec->dimensions; axis++) {
            if (box_length(touched, axis) < spec->grid.cells[axis])
                continue;
            notes_add(notes, NOTE_NOTICE,
                      "%s: body \"%s\" spans the tunnel along %c, so the finest box was grown to span it too",
                      spec->bodies[i].place, spec->bodies[i].name, 'x' + axis);
            return;
        }
    }
}

static void note_redundant_levels(const Nest *nest, Notes *notes)
{
    for (int zone = nest->count - 1; zone > 0; zone--) {
        if (!box_encloses(nest->zones[zone].cells, box_of_size(nest_grid(nest, zone)->cells)))
            continue;
        notes_add(notes, NOTE_NOTICE,
                  "level %d covers the whole tunnel, so a coarser level does nothing; "
                  "grid.levels %d is enough",
                  nest->zones[zone].level, nest->zones[zone].level + 1);
        return;
    }
}

Status refinement_place_zones(Case *spec, const Bounds *bodies, Notes *notes, Error *error)
{
    if (nest_levels(&spec->nest) == 1 || spec->nest.count > 1)
        return STATUS_OK;
    Clustering clustering;
    const int sites = spec->body_count + spec->refinement.box_count;
    const Status status = clustering_create(&clustering, &spec->nest, spec->dimensions, sites, error);
    if (status == STATUS_OK) {
        add_boxes(spec, bodies, &clustering);
        if (clustering_count(&clustering) > NEST_MAX_ZONES)
            notes_add(notes, NOTE_NOTICE,
                      "the grid would have %d boxes, so near ones were merged to keep within the limit of %d",
                      clustering_count(&clustering), NEST_MAX_ZONES);
        clustering_finish(&clustering);
        note_cut_body(spec, bodies, notes);
        note_spanning_body(spec, bodies, notes);
        note_redundant_levels(&spec->nest, notes);
    }
    clustering_free(&clustering);
    return status;
}
