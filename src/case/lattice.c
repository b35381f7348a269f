#include "case/lattice.h"

#include <inttypes.h>
#include <math.h>

#include "base/sizes.h"
#include "case/fields.h"
#include "case/refinement.h"

static const double longest_relaxation_time = 1.5;
static const double resolved_cell_reynolds = 50;
static const double default_smagorinsky = 0.1;
static const double resolved_y_plus = 10;   /* where the viscous sublayer ends */
static const double laminar_reynolds = 2e5; /* where a round body's drag crisis begins */
static const double default_transition = 3e5;
static const double rows_per_length = 50;
enum { LEAST_SAMPLE_STEPS = 20 }; /* so that means cost little */

static int finest_substeps(const Case *spec)
{
    return 1 << (nest_levels(&spec->nest) - 1);
}

static double tunnel_length(const Case *spec, int axis)
{
    return axis < spec->dimensions ? (double)spec->grid.cells[axis] * spec->grid.cell : 1;
}

/* A sheet has no length face-on and no frontal area edge-on, so each measure stands in for the other. */
static void resolve_reference(Case *spec, BodyMeasures bodies, Notes *notes)
{
    const bool planar = spec->dimensions == 2;
    const double speck = 1e-6 * spec->grid.cell;
    const bool has_length = bodies.length > speck;
    const bool has_area = bodies.frontal_area > (planar ? speck : speck * spec->grid.cell);
    double *length = &spec->reference.length, *area = &spec->reference.area;
    if (*length == 0) {
        const double across = planar ? bodies.frontal_area : sqrt(bodies.frontal_area);
        *length = has_length ? bodies.length : has_area ? across : tunnel_length(spec, 0);
        if (!has_length && spec->body_count > 0)
            notes_add(notes, NOTE_NOTICE,
                      "the bodies have no extent along x, so reference.length is %g m, from %s", *length,
                      has_area ? "their frontal area" : "the tunnel");
    }
    if (*area == 0) {
        const double along = planar ? bodies.length : bodies.length * bodies.length;
        const double cross_section = tunnel_length(spec, 1) * tunnel_length(spec, 2);
        *area = has_area ? bodies.frontal_area : has_length ? along : cross_section;
        if (!has_area && spec->body_count > 0)
            notes_add(notes, NOTE_NOTICE, "the bodies have no frontal area, so reference.area is %g, from %s",
                      *area, has_length ? "their length" : "the tunnel");
    }
}

static double fastest_imposed_speed(const Case *spec, BodyMeasures bodies)
{
    double fastest = fmax(fmax(spec->wind.speed, case_wind_peak(spec)), bodies.fastest_surface);
    for (int face = 0; face < 6; face++)
        fastest = fmax(fastest, vec3_length(spec->tunnel.face_velocity[face / 2][face % 2]));
    return fastest;
}

static void convert_units(Case *spec, BodyMeasures bodies, Lattice *lattice)
{
    const double cell = nest_grid(&spec->nest, 0)->cell, viscosity = spec->fluid.kinematic_viscosity;
    if (isnan(spec->model.smagorinsky))
        spec->model.smagorinsky = spec->wind.speed * spec->grid.cell / viscosity <= resolved_cell_reynolds
                                      ? 0
                                      : default_smagorinsky;
    lattice->smagorinsky = spec->model.smagorinsky;
    lattice->speed_unit = fastest_imposed_speed(spec, bodies) * sqrt(3) / spec->model.mach;
    lattice->time_step = cell / lattice->speed_unit;
    lattice->viscosity = viscosity / (lattice->speed_unit * cell);
    lattice->wind_speed = spec->wind.speed / lattice->speed_unit;
    lattice->acceleration = vec3_scale(spec->fluid.acceleration, lattice->time_step / lattice->speed_unit);
}

bool case_has_walls(const Case *spec)
{
    return spec->body_count > 0 || grid_has_face(&spec->grid, FACE_WALL) ||
           grid_has_face(&spec->grid, FACE_MOVING);
}

static double reynolds_number(const Case *spec, const Lattice *lattice)
{
    const double fastest = lattice->speed_unit * spec->model.mach / sqrt(3);
    return fastest * spec->reference.length / spec->fluid.kinematic_viscosity;
}

double case_y_plus(const Case *spec, const Lattice *lattice)
{
    const double reynolds = reynolds_number(spec, lattice);
    const double skin_friction = fmax(0.664 / sqrt(reynolds), 0.0576 * pow(reynolds, -0.2));
    return sqrt(skin_friction / 2) * reynolds * spec->grid.cell / (2 * spec->reference.length);
}

static bool is_duct(const Case *spec)
{
    return spec->body_count == 0 || spec->grid.faces[0][0] == FACE_PERIODIC;
}

/* The model's layers are turbulent, and would cling to a body whose own are laminar. */
WallKind case_best_walls(const Case *spec, const Lattice *lattice)
{
    const bool is_turbulent = is_duct(spec) || reynolds_number(spec, lattice) > laminar_reynolds;
    const bool is_coarse = case_has_walls(spec) && case_y_plus(spec, lattice) > resolved_y_plus;
    return is_coarse && is_turbulent ? WALLS_MODELLED : WALLS_RESOLVED;
}

/* Whoever asks for the model on a body with laminar layers means that they are tripped. */
static void choose_walls(Case *spec, const Lattice *lattice)
{
    const bool is_large = reynolds_number(spec, lattice) > laminar_reynolds;
    if (spec->model.walls == WALLS_AUTO)
        spec->model.walls = case_best_walls(spec, lattice);
    if (isnan(spec->model.transition))
        spec->model.transition =
            spec->model.walls == WALLS_MODELLED && is_large && !is_duct(spec) ? default_transition : 0;
}

static void warn_of_errors(const Case *spec, const Lattice *lattice, Notes *notes)
{
    if (spec->model.mach > LATTICE_COMPRESSIBLE_MACH)
        notes_add(notes, NOTE_WARNING,
                  "model.mach is %g; above %g the fluid is noticeably compressible and the run may diverge",
                  spec->model.mach, LATTICE_COMPRESSIBLE_MACH);
    const double relaxation_time = 0.5 + 3 * lattice_refined(lattice, finest_substeps(spec)).viscosity;
    if (relaxation_time > longest_relaxation_time)
        notes_add(
            notes, NOTE_WARNING,
            "the relaxation time is %.3g steps, and above %g walls and viscous stress lose accuracy; lower "
            "model.mach to %.2g",
            relaxation_time, longest_relaxation_time,
            0.9 * spec->model.mach * (longest_relaxation_time - 0.5) / (relaxation_time - 0.5));
}

static Status resolve_steps(Case *spec, Lattice *lattice, Error *error)
{
    if (spec->run.time > 0) {
        const double steps = fmax(ceil(spec->run.time / lattice->time_step - 1e-6), 1);
        if (steps > CASE_MAX_STEPS)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: run.time: %g s is %g steps of %g s, over the limit of %g", spec->path,
                        spec->run.time, steps, lattice->time_step, CASE_MAX_STEPS);
        spec->run.steps = (int64_t)steps;
    }
    lattice->steps = spec->run.steps;

    const bool given = spec->output.every > 0;
    const double every =
        given ? spec->output.every : spec->reference.length / spec->wind.speed / rows_per_length;
    lattice->row_steps = (int64_t)fmin(fmax(round(every / lattice->time_step), 1), CASE_MAX_STEPS);
    lattice->sample_steps = size_round_up(LEAST_SAMPLE_STEPS, lattice->row_steps);
    if (!given)
        spec->output.every = (double)lattice->row_steps * lattice->time_step;
    return STATUS_OK;
}

/* A wall that appears at once in a moving stream rings the tunnel sideways for the whole run. */
static int64_t ramp_steps(const Case *spec)
{
    const Grid *grid = &spec->grid;
    if (spec->start.flow != START_WIND || !grid_has_face(grid, FACE_INLET) || !case_has_walls(spec))
        return 0;
    const double width = (double)size_max(grid->cells[1], grid->cells[2]);
    return size_divide_up((int64_t)ceil(LATTICE_RAMP_CROSSINGS * sqrt(3) * width), finest_substeps(spec));
}

static void resolve_window(Case *spec, Lattice *lattice, Notes *notes)
{
    /* The slack covers the rounding of a resolved time, in even the longest run. */
    const double given = floor(spec->run.average_from / lattice->time_step + 1e-3);
    if (given < (double)lattice->steps) {
        lattice->average_from = (int64_t)given;
    } else {
        const int64_t half = lattice->steps / 2;
        lattice->average_from =
            lattice->ramp_steps < lattice->steps ? size_max(half, lattice->ramp_steps) : half;
        const double from = (double)lattice->average_from * lattice->time_step;
        if (!isnan(given))
            notes_add(notes, NOTE_WARNING,
                      "the run ends before run.average_from, %g s, so averages begin at %g s",
                      spec->run.average_from, from);
        spec->run.average_from = from;
    }
    if (lattice->average_from < lattice->ramp_steps)
        notes_add(notes, NOTE_WARNING,
                  "averages begin at step %" PRId64 ", but the gentle start lasts until step %" PRId64
                  " (%.3g s); run for longer, and average after it",
                  lattice->average_from, lattice->ramp_steps,
                  (double)lattice->ramp_steps * lattice->time_step);
}

Status case_resolve(Case *spec, BodyMeasures bodies, Lattice *lattice, Notes *notes, Error *error)
{
    *lattice = (Lattice){.ramp_steps = ramp_steps(spec)};
    resolve_reference(spec, bodies, notes);
    convert_units(spec, bodies, lattice);
    choose_walls(spec, lattice);
    warn_of_errors(spec, lattice, notes);
    TRY(resolve_steps(spec, lattice, error));
    resolve_window(spec, lattice, notes);
    TRY(refinement_place_zones(spec, bodies.bounds, notes, error));
    return fields_resolve(spec, lattice, bodies.bounds, notes, error);
}

Lattice lattice_refined(const Lattice *lattice, int substeps)
{
    Lattice fine = *lattice;
    fine.time_step /= substeps;
    fine.viscosity *= substeps;
    fine.acceleration = vec3_scale(lattice->acceleration, 1.0 / substeps);
    fine.steps *= substeps;
    fine.ramp_steps *= substeps;
    fine.row_steps *= substeps;
    fine.sample_steps *= substeps;
    fine.average_from *= substeps;
    return fine;
}
