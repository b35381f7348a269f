#include "output/doubts.h"

#include "output/forces.h"
#include "output/statistics.h"

/* model.mach bounds only the imposed speeds; blockage or a body force can drive the flow much faster. */
static void doubt_compressible(const Run *run, double top_speed, Notes *notes)
{
    const double mach = sqrt(3) * top_speed;
    if (mach > 0.35)
        notes_add(notes, NOTE_WARNING,
                  "the flow reached %.3g times wind.speed, which on the lattice is Mach %.2g; above about "
                  "0.3 it acts as if compressible, so lower model.mach",
                  top_speed / run->lattice->wind_speed, mach);
}

/* The arithmetic favours no side, so nothing upsets a symmetric wake. A real one loses its symmetry above
 * about Re 45 behind a cylinder, and 200 behind a sphere. */
static void doubt_symmetric(const Run *run, const BodyLoad *loads, Notes *notes)
{
    const Case *spec = run->spec;
    const double reynolds = case_reynolds(spec);
    if (spec->start.noise > 0 || reynolds < (spec->dimensions == 2 ? 45 : 200))
        return;
    const Vec3 force = forces_total(run, loads).force;
    for (int axis = 1; axis < (spec->dimensions == 2 ? 2 : 3); axis++) {
        const FaceKind *faces = spec->grid.faces[axis];
        const bool is_meant =
            faces[0] == FACE_SYMMETRY || faces[1] == FACE_SYMMETRY || spec->grid.cells[axis] == 1;
        if (!is_meant && fabs(force.v[axis]) < 1e-7 * fabs(force.v[0])) {
            notes_add(
                notes, NOTE_WARNING,
                "there is no force along %c, so the flow may have stayed symmetric, which a real wake at "
                "Re %.3g would not; set start.noise, to 0.01 say",
                "xyz"[axis], reynolds);
            return;
        }
    }
}

void doubts_raise(const Run *run, double top_speed, const BodyLoad *loads, Notes *notes)
{
    doubt_compressible(run, top_speed, notes);
    doubt_symmetric(run, loads, notes);
}

/* The grid gives an edge or a wire a cell's thickness, and no triangle is there to take that force. */
void doubts_of_summary(const Case *spec, const json_t *summary, Notes *notes)
{
    const double own_share = 0.2, total_share = 0.02;
    if (JSON_FIGURE_AT(summary, "means_from", "surface") > JSON_FIGURE_AT(summary, "means_from", "forces"))
        return;
    for (const Body *body = spec->bodies; body < spec->bodies + spec->body_count; body++) {
        const json_t *surface = JSON_AT(summary, "surface", "bodies", body->name);
        const double drag = JSON_FIGURE_AT(summary, "forces", "bodies", body->name, "cd", "mean");
        const double shown = JSON_FIGURE_AT(surface, "cd_pressure") + JSON_FIGURE_AT(surface, "cd_friction");
        const double total = JSON_FIGURE_AT(summary, "forces", "total", "cd", "mean");
        if (drag > STATISTICS_LEAST_AMPLITUDE &&
            drag - shown > fmax(own_share * drag, total_share * fabs(total))) {
            notes_add(notes, NOTE_WARNING,
                      "body \"%s\" has a Cd of %.3g, but its surface carries only %.3g; the rest acts on "
                      "closed holes, or on edges and parts thinner than a cell, which the grid thickens; for "
                      "those, lower grid.cell",
                      body->name, drag, shown);
            return;
        }
    }
}
