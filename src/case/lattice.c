#include "case/lattice.h"

#include <inttypes.h>
#include <math.h>

#include "base/sizes.h"
#include "case/fields.h"
#include "case/model_defaults.h"
#include "case/refinement.h"
#include "case/roughness.h"
#include "case/scalars.h"
#include "case/sequencing.h"

static const double rows_per_length = 50;
enum { LEAST_SAMPLE_STEPS = 20 }; /* so that means cost little */

static double tunnel_length(const Case *spec, int axis)
{
    return axis < spec->dimensions ? grid_side(&spec->grid, axis) : 1;
}

/* A sheet has no length face-on and no frontal area edge-on, so each measure stands in for the other. */
static void resolve_reference(Case *spec, BodyMeasures bodies, Notes *notes)
{
    const bool planar = spec->dimensions == 2;
    const double negligible = 1e-6 * spec->grid.cell;
    const bool has_length = bodies.length > negligible;
    const bool has_area = bodies.frontal_area > (planar ? negligible : negligible * spec->grid.cell);
    double *length = &spec->reference.length, *area = &spec->reference.area;
    if (*length == 0) {
        const double across = planar ? bodies.frontal_area : sqrt(bodies.frontal_area);
        *length = has_length ? bodies.length : has_area ? across : tunnel_length(spec, 0);
        if (!has_length && case_loaded_body_count(spec) > 0)
            notes_add(notes, NOTE_NOTICE,
                      "the bodies have no extent along x, so reference.length is %g m, from %s", *length,
                      has_area ? "their frontal area" : "the tunnel");
    }
    if (*area == 0) {
        const double along = planar ? bodies.length : bodies.length * bodies.length;
        const double cross_section = tunnel_length(spec, 1) * tunnel_length(spec, 2);
        *area = has_area ? bodies.frontal_area : has_length ? along : cross_section;
        if (!has_area && case_loaded_body_count(spec) > 0)
            notes_add(notes, NOTE_NOTICE, "the bodies have no frontal area, so reference.area is %g, from %s",
                      *area, has_length ? "their length" : "the tunnel");
    }
}

static void convert_units(const Case *spec, BodyMeasures bodies, Lattice *lattice)
{
    const double cell = spec->nest.grids[nest_coarsest(&spec->nest)].cell,
                 viscosity = spec->fluid.kinematic_viscosity;
    lattice->smagorinsky = spec->model.smagorinsky;
    lattice->speed_unit = model_fastest_speed(spec, bodies.fastest_surface) * sqrt(3) / spec->model.mach;
    lattice->time_step = cell / lattice->speed_unit;
    lattice->viscosity = viscosity / (lattice->speed_unit * cell);
    lattice->wind_speed = spec->wind.speed / lattice->speed_unit;
    lattice->flow_speed = case_flow_speed(spec) / lattice->speed_unit;
    lattice->acceleration = vec3_scale(spec->fluid.acceleration, lattice->time_step / lattice->speed_unit);
}

bool case_has_walls(const Case *spec)
{
    return spec->body_count > 0 || grid_has_face(&spec->grid, FACE_WALL) ||
           grid_has_face(&spec->grid, FACE_MOVING);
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
    const double length = case_object_count(spec) > 0 ? lattice->scales.length : tunnel_length(spec, 0);
    const double every = given ? spec->output.every : length / case_flow_speed(spec) / rows_per_length;
    lattice->row_steps = (int64_t)fmin(fmax(round(every / lattice->time_step), 1), CASE_MAX_STEPS);
    lattice->sample_steps = size_round_up(LEAST_SAMPLE_STEPS, lattice->row_steps);
    if (!given)
        spec->output.every = (double)lattice->row_steps * lattice->time_step;
    return STATUS_OK;
}

/* A wall that appears at once in a moving stream excites transverse acoustic modes for the whole run. */
int64_t lattice_ramp_steps(const Case *spec)
{
    const Grid *grid = &spec->grid;
    const bool starts_uniform = case_is_still(spec)
                                    ? spec->start.flow != START_TAYLOR_GREEN && !spec->start.from
                                    : spec->start.flow == START_WIND && grid_has_face(grid, FACE_INLET);
    if (!starts_uniform || !(case_has_walls(spec) || case_zone_count(spec) > 0))
        return 0;
    const double width =
        (double)size_max(size_max(grid->cells[1], grid->cells[2]), case_is_still(spec) ? grid->cells[0] : 0);
    return size_divide_up((int64_t)ceil(LATTICE_RAMP_CROSSINGS * sqrt(3) * width),
                          nest_finest_substeps(&spec->nest));
}

/* An inlet with the fluid's own acoustic impedance reflects nothing, but yields to a nearby body's pressure.
 * Twice that still absorbs 8/9 of a wave's energy, which suits open air. A duct's inflow is part of the
 * problem, though: at 1.5 widths, yielding takes 2% off the lift of Schaefer and Turek's cylinder. So there
 * the inlet stiffens as a body comes near. A body that reaches the inlet is one of the duct's walls. */
static void resolve_inlet_impedance(const Case *spec, BodyMeasures bodies, Lattice *lattice)
{
    const double usual = 2, greatest = 32, widths_clear = 4;
    double *impedance = lattice->inlet_impedance;
    impedance[0] = impedance[1] = impedance[2] = usual;
    for (int i = 0; i < spec->body_count && bodies.bounds && spec->wind.profile == PROFILE_PARABOLIC; i++) {
        const double gap = bodies.bounds[i].min.v[0] - spec->grid.origin.v[0];
        const double clear = widths_clear * refinement_body_width(spec, bodies.bounds[i]);
        if (gap < spec->grid.cell || gap >= clear)
            continue;
        const double nearness = clear / gap;
        impedance[0] = fmax(impedance[0], fmin(usual * nearness * nearness * nearness, greatest));
    }
}

/* The start's sound is loud until the wind has passed the body once. Means over whole samples cover the same
 * steps in every output. */
static int64_t record_start(const Lattice *lattice)
{
    const double pass = fmin(lattice_steps_over(lattice, lattice->scales.length), CASE_MAX_STEPS);
    return size_round_up(lattice->ramp_steps + (int64_t)pass, lattice->sample_steps);
}

static int64_t likely_steps(const Case *spec, const Lattice *lattice)
{
    if (spec->run.tolerance == 0)
        return lattice->steps;
    const double formed = spec->run.finds_start && spec->start.coarse_grids == 0
                              ? lattice_steps_over(lattice, wake_forming_distance(spec, lattice->wake))
                              : 0;
    const double window = lattice_steps_over(lattice, wake_averaging_distance(spec, lattice->wake));
    return (int64_t)fmin(ceil((double)lattice->average_from + formed + window), (double)lattice->steps);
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
        if (spec->run.finds_start)
            lattice->average_from = size_min(lattice->average_from, lattice->record_from);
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

void lattice_resolve_start(Case *spec, Lattice *lattice, Notes *notes)
{
    lattice->ramp_steps = spec->start.coarse_grids > 0 ? 0 : lattice_ramp_steps(spec);
    lattice->record_from = record_start(lattice);
    if (spec->run.finds_start)
        spec->run.average_from = nan("");
    resolve_window(spec, lattice, notes);
    lattice->likely_steps = likely_steps(spec, lattice);
}

Status case_resolve(Case *spec, BodyMeasures bodies, Lattice *lattice, Notes *notes, Error *error)
{
    *lattice = (Lattice){.ramp_steps = lattice_ramp_steps(spec)};
    TRY(roughness_check_bodies(spec, bodies, error));
    resolve_reference(spec, bodies, notes);
    lattice->scales = model_defaults_resolve(spec, bodies, notes);
    for (int i = 0; i < case_zone_count(spec) && case_loaded_body_count(spec) == 0 && bodies.scales; i++)
        lattice->scales.length =
            fmax(i > 0 ? lattice->scales.length : 0, bodies.scales[spec->body_count + i].length);
    convert_units(spec, bodies, lattice);
    TRY(scalars_check_step(spec, lattice, error));
    resolve_inlet_impedance(spec, bodies, lattice);
    TRY(resolve_steps(spec, lattice, error));
    lattice->wake = wake_of(spec, bodies.bounds, bodies.length);
    sequencing_resolve(spec, bodies, lattice, notes);
    lattice_resolve_start(spec, lattice, notes);
    refinement_resolve_envelopes(spec, bodies.bounds, notes);
    TRY(refinement_complete_nest(spec, bodies.bounds, bodies.shells, notes, error));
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
