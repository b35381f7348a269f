/* forces.csv, and the summary's `forces`. */
#include "output/series/forces.h"

#include "case/site.h"
#include "geometry/mesh/placement.h"
#include "io/json.h"
#include "output/core/units.h"
#include "output/series/derived.h"
#include "output/series/half_model.h"
#include "output/series/series_window.h"

enum {
    FORCE = 0,
    MOMENT = 3,
    CD = FORCES_CD,
    CS,
    CL,
    CM,
    BODY_AXES = FORCES_ROW_VALUES,
    COLUMN_COUNT = BODY_AXES + 6
};

const char *const forces_columns[COLUMN_COUNT] = {"fx",  "fy",  "fz",  "mx", "my", "mz", "cd",  "cs",  "cl",
                                                  "cmx", "cmy", "cmz", "cd", "cs", "cl", "cmx", "cmy", "cmz"};
static const CsvLayout layout = {"forces.csv",        "body", forces_columns, BODY_AXES, COLUMN_COUNT,
                                 "forces_alike_from", true};

void forces_resolve(const Case *spec, Vec3 force, double drag_side_lift[3])
{
    const Vec3 wind = vec3(1, 0, 0), lift = spec->reference.lift;
    drag_side_lift[0] = force.v[0];
    drag_side_lift[1] = vec3_dot(force, vec3_cross(lift, wind));
    drag_side_lift[2] = vec3_dot(force, lift);
}

static Vec3 coefficient_of(const Case *spec, const double *row)
{
    const double reference = case_reference_force(spec);
    return vec3(row[FORCE] / reference, row[FORCE + 1] / reference, row[FORCE + 2] / reference);
}

void forces_describe(const Run *run, BodyLoad load, double row[FORCES_ROW_VALUES])
{
    const Case *spec = run->spec;
    const double newtons = units_stress(run) * units_cell_volume(run) / spec->grid.cell;
    for (int axis = 0; axis < 3; axis++)
        row[FORCE + axis] = load.force.v[axis] * newtons;
    forces_resolve(spec, coefficient_of(spec, row), &row[CD]);
    const Vec3 force = site_vector_from_tunnel(spec, load.force),
               moment = site_vector_from_tunnel(spec, load.moment);
    for (int axis = 0; axis < 3; axis++) {
        row[FORCE + axis] = force.v[axis] * newtons;
        row[MOMENT + axis] = moment.v[axis] * newtons * spec->grid.cell;
        row[CM + axis] = row[MOMENT + axis] / (case_reference_force(spec) * spec->reference.length);
    }
}

static void add_body_axes(const Run *run, const SeriesWindow *window)
{
    Placement mounting = placement_of_mounting(run->spec, true);
    for (int axis = 0; axis < 3; axis++)
        mounting.axes[axis] = site_vector_from_tunnel(run->spec, mounting.axes[axis]);
    for (int64_t first = 0; first < window->count; first += COLUMN_COUNT) {
        double *row = &window->values[first];
        const Vec3 force = coefficient_of(run->spec, row), moment = vec3(row[CM], row[CM + 1], row[CM + 2]);
        Vec3 turned;
        for (int axis = 0; axis < 3; axis++) {
            turned.v[axis] = vec3_dot(force, mounting.axes[axis]);
            row[BODY_AXES + 3 + axis] = vec3_dot(moment, mounting.axes[axis]);
        }
        forces_resolve(run->spec, turned, &row[BODY_AXES]);
    }
}

BodyLoad forces_total(const Run *run, const BodyLoad *loads)
{
    BodyLoad total = {0};
    for (int i = 0; i < case_obstacle_count(run->spec); i++) {
        const int body = case_object_of_obstacle(run->spec, i);
        total.force = vec3_add(total.force, loads[body].force);
        total.moment = vec3_add(total.moment, loads[body].moment);
    }
    return total;
}

static Status create(const Run *run, void **self, Error *error)
{
    return csv_series_create(&layout, case_obstacle_count(run->spec) + 1, self, error);
}

static Status record(CsvSeries *csv_series, const Run *run, const Sample *sample, Error *error)
{
    for (int i = 0; sample->loads && i <= case_obstacle_count(run->spec); i++) {
        const bool is_total = i == case_obstacle_count(run->spec);
        const int body = case_object_of_obstacle(run->spec, i);
        double row[BODY_AXES];
        forces_describe(run, is_total ? forces_total(run, sample->loads) : sample->loads[body], row);
        csv_series_add(csv_series, run, sample->step, is_total ? "total" : case_object(run->spec, body)->name,
                       row);
    }
    return csv_series_flush(csv_series, run, sample, error);
}

static Status observe(void *self, const Run *run, const Sample *sample, Error *error)
{
    return run->comm->rank == 0 ? record(self, run, sample, error) : STATUS_OK;
}

/* The rows after lattice->average_from, and then the latest, unless it is a short one. */
static Status read_record(SeriesWindow *rows, const CsvSeries *csv_series, const Run *run,
                          const Sample *latest, Error *error)
{
    const int64_t row_values = (int64_t)csv_series->subjects * COLUMN_COUNT;
    TRY(series_window_read(rows, csv_series, run, error));
    rows->last_weight = 1;
    if (latest->step % run->lattice->row_steps != 0)
        return STATUS_OK;
    TRY(RESERVE(rows->values, rows->capacity, rows->count + row_values, error));
    rows->count += row_values;
    forces_describe(run, forces_total(run, latest->loads), rows->values + rows->count - COLUMN_COUNT);
    return STATUS_OK;
}

static ForceRecord record_of(const SeriesWindow *rows, const Run *run, int64_t step)
{
    const double untold_tolerance = 1e-3; /* for a run that only finds the start of its means */
    const Case *spec = run->spec;
    const Lattice *lattice = run->lattice;
    const double row_steps = (double)lattice->row_steps;
    const Series drag = series_window_series(rows, case_obstacle_count(spec), CD);
    const int64_t before = step / lattice->row_steps - drag.count;
    const double least_window =
        lattice->wake.shedding > 0 ? CONVERGENCE_FEWEST_WIDTHS * lattice->wake.width : 0;
    ForceRecord record = {.forces = {drag},
                          .count = 1,
                          .first = size_max(lattice->average_from / lattice->row_steps - before, 0),
                          .before = before,
                          .pass_rows = lattice_steps_over(lattice, lattice->scales.length) / row_steps,
                          .least_rows = lattice_steps_over(lattice, least_window) / row_steps,
                          .tolerance = spec->run.tolerance > 0 ? spec->run.tolerance : untold_tolerance};
    const Vec3 lift = spec->reference.lift, side = vec3_cross(lift, vec3(1, 0, 0));
    if (!half_model_cancels(run->scene, lift))
        record.forces[record.count++] = series_window_series(rows, case_obstacle_count(spec), CL);
    if (spec->dimensions == 3 && !half_model_cancels(run->scene, side))
        record.forces[record.count++] = series_window_series(rows, case_obstacle_count(spec), CS);
    return record;
}

Status forces_assess(const void *self, const Run *run, const Sample *latest, Assessment *assessment,
                     Error *error)
{
    Lattice whole_record = *run->lattice;
    whole_record.average_from = size_min(whole_record.average_from, whole_record.record_from);
    Run reading = *run;
    reading.lattice = &whole_record;
    SeriesWindow rows = {0};
    Status status = read_record(&rows, self, &reading, latest, error);
    if (status == STATUS_OK) {
        const ForceRecord record = record_of(&rows, run, latest->step);
        status = stopping_assess(&record, assessment, error);
    }
    series_window_free(&rows);
    return status;
}

static Status widen_error(json_t *statistics, double least, Error *error)
{
    return least > JSON_FIGURE_AT(statistics, "error")
               ? json_put(statistics, "error", json_figure(least), error)
               : STATUS_OK;
}

/* For the total, or for a sole body. */
static Status widen_drag_intervals(const Run *run, const json_t *forces, Error *error)
{
    TRY(widen_error(JSON_AT(forces, "cd"), run->least_drag_error, error));
    if (site_turn(run->spec) != 0)
        return STATUS_OK;
    TRY(widen_error(JSON_AT(forces, "body_axes", "cd"), run->least_drag_error, error));
    return widen_error(JSON_AT(forces, "fx"), run->least_drag_error * case_reference_force(run->spec), error);
}

static Status put_derived(const SeriesWindow *window, const Run *run, int body, json_t *object, Error *error)
{
    CoefficientRows rows = {.drag = series_window_series(window, body, CD),
                            .side = series_window_series(window, body, CS),
                            .lift = series_window_series(window, body, CL)};
    for (int axis = 0; axis < 3; axis++)
        rows.moments[axis] = series_window_series(window, body, CM + axis);
    TRY(derived_put_areas_and_ratio(run->spec, &rows, object, error));
    return derived_put_balance(run->spec, derived_ground(run->spec, run_obstacle_bounds(run)), &rows, object,
                               error);
}

static Status summarise_body(const SeriesWindow *window, const Run *run, int body, json_t *parent,
                             const char *key, Error *error)
{
    json_t *object, *body_axes;
    TRY(json_put_object(parent, key, &object, error));
    TRY(series_window_summarise(window, body, 0, BODY_AXES, object, error));

    const Series lift = series_window_series(window, body, CL);
    double frequency = nan("");
    if (lift.count > 0)
        TRY(statistics_frequency(lift, STATISTICS_LEAST_AMPLITUDE, &frequency, error));
    const double hertz = frequency / units_time(run, run->lattice->row_steps);
    TRY(json_put(object, "strouhal",
                 json_figure(hertz * run->spec->reference.length / case_reference_speed(run->spec)), error));

    TRY(json_put_object(object, "body_axes", &body_axes, error));
    TRY(series_window_summarise(window, body, BODY_AXES, COLUMN_COUNT, body_axes, error));
    const bool is_whole = body == case_obstacle_count(run->spec) || case_obstacle_count(run->spec) == 1;
    if (is_whole)
        TRY(widen_drag_intervals(run, object, error));
    return put_derived(window, run, body, object, error);
}

static Status summarise_bodies(const SeriesWindow *window, const Run *run, json_t *summary, Error *error)
{
    json_t *forces, *bodies, *regions = NULL;
    TRY(series_window_note_start(window, run, summary, "forces", error));
    TRY(json_put_object(summary, "forces", &forces, error));
    TRY(summarise_body(window, run, case_obstacle_count(run->spec), forces, "total", error));
    if (half_model_copies(run->scene) > 1)
        TRY(json_put(forces, "whole", half_model_whole(run->scene, json_object_get(forces, "total")), error));
    TRY(json_put(forces, "ground", json_figure(derived_ground(run->spec, run_obstacle_bounds(run))), error));
    TRY(json_put_object(forces, "bodies", &bodies, error));
    if (run->spec->region_count > 0)
        TRY(json_put_object(forces, "regions", &regions, error));
    for (int i = 0; i < case_obstacle_count(run->spec); i++)
        TRY(summarise_body(window, run, i, i < case_loaded_body_count(run->spec) ? bodies : regions,
                           case_object(run->spec, case_object_of_obstacle(run->spec, i))->name, error));
    return STATUS_OK;
}

static Status summarise(const void *self, const Run *run, json_t *summary, Error *error)
{
    SeriesWindow window = {0};
    Status status = series_window_read(&window, self, run, error);
    if (status == STATUS_OK) {
        add_body_axes(run, &window);
        status = summarise_bodies(&window, run, summary, error);
    }
    series_window_free(&window);
    return status;
}

const Observer forces_observer = {
    .create = create,
    .begin = csv_series_begin,
    .observe = observe,
    .register_state = csv_series_register_state,
    .summarise = summarise,
    .destroy = csv_series_destroy,
};
