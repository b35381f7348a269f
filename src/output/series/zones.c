/* regions.csv and rotors.csv, and the summary's `regions` and `rotors`. A case without any has neither. */
#include "case/site.h"
#include "output/core/units.h"
#include "output/series/forces.h"
#include "output/series/series_window.h"

enum { REGION_COLUMNS = 3, ROTOR_COLUMNS = 9 };

static const char *const region_columns[REGION_COLUMNS] = {"force", "flow_rate", "pressure_drop"};
static const char *const rotor_columns[ROTOR_COLUMNS] = {"thrust", "torque", "power", "fx", "fy",
                                                         "fz",     "mx",     "my",    "mz"};
static const CsvLayout of_regions = {
    "regions.csv", "region", region_columns, REGION_COLUMNS, REGION_COLUMNS, "regions_alike_from", true};
static const CsvLayout of_rotors = {"rotors.csv",        "rotor", rotor_columns, ROTOR_COLUMNS, ROTOR_COLUMNS,
                                    "rotors_alike_from", true};

static double cell_face(const Run *run)
{
    return units_cell_volume(run) / run->spec->grid.cell;
}

/* The momentum within a region is its flow times its depth, and the work of its drag is that flow times the
 * pressure that it loses. */
static void describe_region(const Run *run, const Zone *zone, BodyLoad load, double *row)
{
    const Vec3 way = zone->region->has_axis ? zone->axis : load.momentum;
    const double along = fabs(vec3_dot(load.momentum, way));
    const double flow = along > 0 ? along / vec3_length(way) / zone_depth(zone, way) : 0;
    row[0] = vec3_length(load.force) * units_stress(run) * cell_face(run);
    row[1] = flow * run->lattice->speed_unit * cell_face(run);
    row[2] = flow > 0 ? fabs(load.work) / flow * units_stress(run) : 0;
}

static void describe_rotor(const Run *run, const Zone *zone, BodyLoad load, double *row)
{
    double loads[FORCES_ROW_VALUES];
    forces_describe(run, load, loads);
    const Vec3 force = vec3(loads[0], loads[1], loads[2]);
    const Vec3 about_hub =
        vec3_subtract(vec3(loads[3], loads[4], loads[5]),
                      vec3_cross(vec3_subtract(site_point_from_tunnel(run->spec, zone->centre),
                                               run->spec->reference.centre),
                                 force));
    const Vec3 axis = site_vector_from_tunnel(run->spec, zone->axis);
    row[0] = vec3_dot(force, axis);
    row[1] = 0 - vec3_dot(about_hub, axis);
    row[2] = zone->rotor->has_blades
                 ? row[1] * zone->rotor->rpm * PI / 30
                 : load.work * units_stress(run) * cell_face(run) * run->lattice->speed_unit;
    for (int i = 3; i < ROTOR_COLUMNS; i++)
        row[i] = loads[i - 3];
}

static Status create_regions(const Run *run, void **self, Error *error)
{
    const int count = run->spec->region_count;
    return count > 0 ? csv_series_create(&of_regions, count, self, error) : STATUS_OK;
}

static Status create_rotors(const Run *run, void **self, Error *error)
{
    const int count = run->spec->rotor_count;
    return count > 0 ? csv_series_create(&of_rotors, count, self, error) : STATUS_OK;
}

static int object_of(const CsvSeries *csv_series, const Case *spec, int subject)
{
    return subject + (csv_series->layout == &of_rotors ? case_first_rotor(spec) : spec->body_count);
}

static Status observe(void *self, const Run *run, const Sample *sample, Error *error)
{
    CsvSeries *csv_series = self;
    if (run->comm->rank > 0)
        return STATUS_OK;
    for (int i = 0; sample->loads && i < csv_series->subjects; i++) {
        const int object = object_of(csv_series, run->spec, i);
        const Zone *zone = scene_zone(run->scene, object - run->spec->body_count);
        double row[ROTOR_COLUMNS];
        (zone->rotor ? describe_rotor : describe_region)(run, zone, sample->loads[object], row);
        csv_series_add(csv_series, run, sample->step, case_object(run->spec, object)->name, row);
    }
    return csv_series_flush(csv_series, run, sample, error);
}

static Status summarise_window(const SeriesWindow *window, const Run *run, json_t *summary, Error *error)
{
    const CsvSeries *csv_series = window->csv_series;
    json_t *list, *own;
    TRY(json_put_object(summary, csv_series->layout == &of_rotors ? "rotors" : "regions", &list, error));
    for (int i = 0; i < csv_series->subjects; i++) {
        TRY(json_put_object(list, case_object(run->spec, object_of(csv_series, run->spec, i))->name, &own,
                            error));
        TRY(series_window_summarise(window, i, 0, csv_series->layout->column_count, own, error));
    }
    return STATUS_OK;
}

static Status summarise(const void *self, const Run *run, json_t *summary, Error *error)
{
    SeriesWindow window = {0};
    Status status = series_window_read(&window, self, run, error);
    if (status == STATUS_OK)
        status = summarise_window(&window, run, summary, error);
    series_window_free(&window);
    return status;
}

#define OBSERVER(creator)                                                                                    \
    {                                                                                                        \
        .create = (creator), .begin = csv_series_begin, .observe = observe,                                  \
        .register_state = csv_series_register_state, .summarise = summarise, .destroy = csv_series_destroy   \
    }

const Observer regions_observer = OBSERVER(create_regions), rotors_observer = OBSERVER(create_rotors);
