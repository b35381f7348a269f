#include "case/face_moves.h"

#include <math.h>

#include "case/fit.h"
#include "case/in_tunnel.h"

typedef enum { MOVE_HIGH, MOVE_BOTH, MOVE_LOW, MOVE_COUNT } Move;

/* A fraction of the tunnel's length or of a body's clearance. More changes the forces enough for a
 * warning. */
static const double notable_growth = 0.05;

/* What is near one face of the tunnel as given. */
typedef struct {
    const Body *body; /* the nearest, or NULL */
    const char *word; /* for its kind */
    double gap;       /* m; negative if the body crosses the face */
    double size;      /* m; the body's extent along the axis */
} Clearance;

static double given_length(const Case *spec, int axis)
{
    return spec->tunnel.given.max.v[axis] - spec->tunnel.given.min.v[axis];
}

static double given_face(const Case *spec, int axis, int side)
{
    return (side ? spec->tunnel.given.max : spec->tunnel.given.min).v[axis];
}

static double fitted_face(const Case *spec, int axis, int side)
{
    return (side ? spec->tunnel.max : spec->tunnel.min).v[axis];
}

static double shift_of_face(const Case *spec, int axis, int side)
{
    return fabs(fitted_face(spec, axis, side) - given_face(spec, axis, side));
}

static void apply(Case *spec, int axis, Move move)
{
    const double length = grid_side(&spec->grid, axis);
    double *min = &spec->tunnel.min.v[axis], *max = &spec->tunnel.max.v[axis];
    *min = given_face(spec, axis, 0);
    *max = given_face(spec, axis, 1);
    if (move == MOVE_BOTH)
        *min -= (length - given_length(spec, axis)) / 2;
    if (move == MOVE_LOW)
        *min = *max - length;
    else
        *max = *min + length;
    spec->grid.origin.v[axis] = *min;
}

/* Coarse cells can add much length, so on a refined grid two slip faces share it to keep a body centred. */
static Move default_move(const Case *spec, int axis)
{
    const FaceKind *faces = spec->grid.faces[axis];
    if (spec->refinement.levels > 1 && faces[0] == FACE_SLIP && faces[1] == FACE_SLIP)
        return MOVE_BOTH;
    return face_may_move(faces[1]) ? MOVE_HIGH : MOVE_LOW;
}

void face_moves_assume(Case *spec, int axis, const Case *stored)
{
    spec->tunnel.has_grown[axis] = true;
    for (int move = 0; stored && move < MOVE_COUNT; move++) {
        apply(spec, axis, (Move)move);
        if (spec->tunnel.min.v[axis] == stored->tunnel.min.v[axis])
            return;
    }
    apply(spec, axis, default_move(spec, axis));
}

static bool is_floor_of_profile(const Case *spec, int axis, int side)
{
    return (case_wind_is_sheared(spec) || spec->terrain_number > 0) && axis == spec->dimensions - 1 &&
           side == 0;
}

/* The grid closes a gap of less than a cell. */
static bool is_touched(const Case *spec, Clearance clearance)
{
    return clearance.gap < spec->grid.cell;
}

static Clearance clearance_of(const Case *spec, const Bounds *bodies, int axis, int side)
{
    Clearance nearest = {.gap = HUGE_VAL};
    const double face = given_face(spec, axis, side);
    for (int i = 0; i < case_object_count(spec); i++) {
        const double low = bodies[i].min.v[axis], high = bodies[i].max.v[axis];
        const double gap = side ? face - high : low - face;
        if (gap < nearest.gap && !case_is_terrain(spec, i))
            nearest = (Clearance){.body = case_object(spec, i),
                                  .word = case_object_word(spec, i),
                                  .gap = gap,
                                  .size = high - low};
    }
    return nearest;
}

static Status refuse_fixed_faces(const Case *spec, int axis, const Clearance clearances[2], Error *error)
{
    const Status status = fit_refuse_misfit(spec, axis, error);
    const int side = face_may_move(spec->grid.faces[axis][0]) ? 0 : 1;
    const Body *body = clearances[side].body;
    error_prefix(error,
                 "make the tunnel %.15g m along %c, or change the cell: ", grid_side(&spec->grid, axis),
                 'x' + axis);
    if (body && is_touched(spec, clearances[side]))
        error_prefix(error, "%s: %s \"%s\" touches the face %c%s, which must stay; ", body->place,
                     clearances[side].word, body->name, 'x' + axis, side ? "max" : "min");
    else
        error_prefix(error, "%s: wind.profile starts from the floor, which must stay; ", spec->path);
    return status;
}

/* A face that is much nearer to the bodies than its opposite also stays, since it may stand for the
 * ground. */
static Status choose(Case *spec, int axis, const Clearance clearances[2], Error *error)
{
    const bool is_free[2] = {case_face_is_free(spec, axis, 0), case_face_is_free(spec, axis, 1)};
    if (!is_free[0] && !is_free[1])
        return refuse_fixed_faces(spec, axis, clearances, error);
    if (!is_free[0] || (is_free[1] && clearances[0].gap < clearances[1].gap / 2))
        apply(spec, axis, MOVE_HIGH);
    else if (!is_free[1] || clearances[1].gap < clearances[0].gap / 2)
        apply(spec, axis, MOVE_LOW);
    return STATUS_OK;
}

static void note_move(const Case *spec, int axis, Notes *notes)
{
    const bool is_refined = spec->refinement.levels > 1;
    const double length = grid_side(&spec->grid, axis), before = given_length(spec, axis);
    const NoteKind kind = is_refined && length > (1 + notable_growth) * before ? NOTE_WARNING : NOTE_NOTICE;
    const double cells = (double)spec->refinement.coarsest_cells[axis];
    const int side = shift_of_face(spec, axis, 1) > shift_of_face(spec, axis, 0);
    if (shift_of_face(spec, axis, !side) > 0)
        notes_add(notes, kind,
                  "moved both of the tunnel's faces along %c out by %.9g m, to fit %.0f coarsest cells",
                  'x' + axis, (length - before) / 2, cells);
    else
        notes_add(notes, kind, "moved the tunnel's %c%s face from %.9g to %.9g m, to fit %.0f %s", 'x' + axis,
                  side ? "max" : "min", given_face(spec, axis, side), fitted_face(spec, axis, side), cells,
                  is_refined ? "coarsest cells" : "cells");
}

static void note_clearance(const Case *spec, int axis, int side, Clearance clearance, Notes *notes)
{
    const double shift = shift_of_face(spec, axis, side);
    if (shift > 0 && spec->tunnel.is_held[axis][side])
        notes_add(notes, NOTE_DOUBT,
                  "the stored run moved the face %c%s by %.3g m, away from %s, and goes on so; "
                  "--overwrite starts again with the face in its place",
                  'x' + axis, side ? "max" : "min", shift,
                  is_touched(spec, clearance) ? "a body that touches it" : "where wind.profile starts");
    else if (shift > 0 && clearance.body && clearance.gap < clearance.size &&
             shift > notable_growth * clearance.gap)
        notes_add(notes, NOTE_WARNING,
                  "moving the face %c%s took its gap to %s \"%s\" from %.3g to %.3g m; to keep the gap, make "
                  "the tunnel %.15g m along %c",
                  'x' + axis, side ? "max" : "min", clearance.word, clearance.body->name, clearance.gap,
                  clearance.gap + shift, grid_side(&spec->grid, axis), 'x' + axis);
}

Status face_moves_settle(Case *spec, const Bounds *bodies, Notes *notes, Error *error)
{
    Clearance clearances[3][2] = {0};
    for (int face = 0; face < 2 * spec->dimensions; face++) {
        const int axis = face / 2, side = face % 2;
        clearances[axis][side] = clearance_of(spec, bodies, axis, side);
        spec->tunnel.is_held[axis][side] =
            is_touched(spec, clearances[axis][side]) || is_floor_of_profile(spec, axis, side);
    }
    for (int axis = 0; axis < spec->dimensions; axis++) {
        if (!spec->tunnel.has_grown[axis])
            continue;
        if (!spec->is_resumed)
            TRY(choose(spec, axis, clearances[axis], error));
        for (int level = 0; level < nest_levels(&spec->nest); level++)
            spec->nest.grids[level].origin.v[axis] = spec->grid.origin.v[axis];
        note_move(spec, axis, notes);
        for (int side = 0; side < 2; side++)
            note_clearance(spec, axis, side, clearances[axis][side], notes);
    }
    return in_tunnel_check_all(spec, notes, error);
}
