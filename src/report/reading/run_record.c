#include "report/reading/run_record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "output/core/run.h"
#include "output/series/derived.h"
#include "output/series/forces.h"
#include "output/series/series_window.h"

const char *const record_endings[] = {"finished", "stopped", "diverged", "unfinished"};

const Coefficient record_coefficients[RECORD_FIGURES] = {
    {"cd", "Drag", "C<sub>d</sub>"},
    {"cl", "Lift", "C<sub>l</sub>"},
    {"cs", "Side force", "C<sub>s</sub>"},
    {"cmx", "Moment about x", "C<sub>mx</sub>"},
    {"cmy", "Moment about y", "C<sub>my</sub>"},
    {"cmz", "Moment about z", "C<sub>mz</sub>"},
    {"cl_front", "Front lift", "C<sub>lf</sub>"},
    {"cl_rear", "Rear lift", "C<sub>lr</sub>"},
    {"front_share", "Front share of lift", "C<sub>lf</sub>/C<sub>l</sub>"},
    {"cda", "Drag area", "C<sub>d</sub>A"},
    {"cla", "Lift area", "C<sub>l</sub>A"},
    {"lift_over_drag", "Lift over drag", "L/D"},
    {"centre_of_pressure", "Centre of pressure", "x<sub>cp</sub>"}};

/* A thousand bodies and a thousand probes take 5 MB, and each rank a line. */
#define SUMMARY_MOST_BYTES (INT64_C(1) << 26)

static Status find_folder(RunRecord *record, Error *error)
{
    char whole[PATH_MAX];
    struct stat about;
    const char *folder = record->folder;
    if (!realpath(folder, whole) || stat(folder, &about) != 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: cannot open: %s", folder, strerror(errno));
    if (!S_ISDIR(about.st_mode))
        return FAIL(error, STATUS_BAD_INPUT, "%s: not a folder; give the result folder of a run", folder);
    if (folder_lacks(folder, "summary.json") && folder_lacks(folder, "history.csv"))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: not a result folder: it has no summary.json and no history.csv", folder);
    snprintf(record->name.text, sizeof record->name.text, "%s", strrchr(whole, '/') + 1);
    return STATUS_OK;
}

static Status read_case(RunRecord *record, Error *error)
{
    TRY(folder_read_case(record->folder, &record->case_text, &record->spec, error));
    const Case *spec = record->spec;
    if (!(spec->reference.length > 0 && spec->reference.area > 0 &&
          (spec->run.average_from >= 0 || spec->run.finds_start)))
        return FAIL(error, STATUS_BAD_INPUT, "%s: not the case that the run wrote, which has every default",
                    spec->path);
    return STATUS_OK;
}

static Status parse_summary(RunRecord *record, const char *path, const Text *text, Error *error)
{
    json_error_t cause;
    const json_t *summary = record->summary = json_loadb(text->data, (size_t)text->length, 0, &cause);
    if (!summary)
        return FAIL(error, STATUS_BAD_INPUT, "%s:%d: damaged: %s", path, cause.line, cause.text);
    if (JSON_FIGURE_AT(summary, "format") > RESULT_FORMAT)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: its format is %g, and this Squall reads up to %d; use a newer one", path,
                    JSON_FIGURE_AT(summary, "format"), RESULT_FORMAT);
    for (int i = 0; i < ENDING_NONE; i++)
        if (strcmp(JSON_TEXT_AT(summary, "status"), record_endings[i]) == 0)
            record->ending = (Ending)i;
    record->time = JSON_FIGURE_AT(summary, "time");
    if (record->ending == ENDING_NONE || !(record->time >= 0) ||
        !json_is_object(JSON_AT(summary, "forces", "total")))
        return FAIL(error, STATUS_BAD_INPUT, "%s: damaged: it lacks a run's status, time or forces", path);
    const double from = JSON_FIGURE_AT(summary, "means_from", "forces");
    record->average_from = isnan(from) ? fmax(record->average_from, record->time) : from;
    return STATUS_OK;
}

static Status read_summary(RunRecord *record, Error *error)
{
    record->ending = ENDING_NONE;
    record->average_from = record->spec->run.average_from;
    if (folder_lacks(record->folder, "summary.json"))
        return STATUS_OK;
    const FilePath path = folder_path(record->folder, "summary.json", "");
    Text text = {0};
    Status status = file_read(path.text, SUMMARY_MOST_BYTES, &text, error);
    if (status == STATUS_OK)
        status = parse_summary(record, path.text, &text, error);
    text_free(&text);
    return status;
}

static Status read_rows(RunRecord *record, const char *name, TimelineRequest request, Timeline *timeline,
                        Error *error)
{
    const FilePath path = folder_path(record->folder, name, "");
    const double steps = JSON_FIGURE_AT(record->summary, "steps");
    request.average_from = record->average_from;
    TRY(timeline_read(timeline, path.text, request, error));
    if (record->ending == ENDING_FINISHED && timeline_last(timeline, TIMELINE_STEP) != steps)
        return FAIL(error, STATUS_BAD_INPUT, "%s: damaged: it ends at step %.0f, but the run at step %.0f",
                    path.text, timeline_last(timeline, TIMELINE_STEP), steps);
    return STATUS_OK;
}

static Status read_timelines(RunRecord *record, Error *error)
{
    static const char *const history[] = {"kinetic_energy", "speed_max"};
    const char *forces[COEFFICIENTS];
    for (int i = 0; i < COEFFICIENTS; i++)
        forces[i] = record_coefficients[i].key;
    const int bodies = case_obstacle_count(record->spec);
    const bool is_open = record->ending == ENDING_NONE;
    const TimelineRequest of_forces = {forces, is_open ? COEFFICIENTS : FORCE_COEFFICIENTS, bodies, 0,
                                       is_open};
    if (bodies > 0)
        TRY(read_rows(record, "forces.csv", of_forces, &record->forces, error));
    if (bodies == 0 || record->ending == ENDING_DIVERGED)
        TRY(read_rows(record, "history.csv",
                      (TimelineRequest){.columns = history, .column_count = COUNT_OF(history)},
                      &record->history, error));
    return STATUS_OK;
}

static Status summarise_total(const RunRecord *record, json_t *forces, Error *error)
{
    json_t *total;
    double frequency;
    TRY(json_put_object(forces, "total", &total, error));
    for (int i = 0; i < COEFFICIENTS; i++)
        TRY(series_put_statistics(total, record_coefficients[i].key,
                                  timeline_window(&record->forces, TIMELINE_FIRST + i), error));
    TRY(statistics_frequency(timeline_window(&record->forces, TIMELINE_FIRST + LIFT),
                             STATISTICS_LEAST_AMPLITUDE, &frequency, error));
    return json_put(
        total, "strouhal",
        json_figure(frequency / record_row_interval(&record->forces) * record_reference_time(record)), error);
}

static Status summarise_bodies(const RunRecord *record, json_t *forces, Error *error)
{
    const double rows = (double)(record->forces.rows - record->forces.first_averaged);
    json_t *bodies, *regions, *own;
    TRY(json_put_object(forces, "bodies", &bodies, error));
    TRY(json_put_object(forces, "regions", &regions, error));
    for (int body = 0; body < case_obstacle_count(record->spec); body++) {
        TRY(json_put_object(body < case_loaded_body_count(record->spec) ? bodies : regions,
                            case_object(record->spec, case_object_of_obstacle(record->spec, body))->name,
                            &own, error));
        for (int i = 0; i < FORCE_COEFFICIENTS; i++)
            TRY(json_put(own, record_coefficients[i].key,
                         json_pack("{so}", "mean",
                                   json_figure(record->forces.body_sums[body][TIMELINE_FIRST + i] / rows)),
                         error));
    }
    return STATUS_OK;
}

static Status summarise_so_far(RunRecord *record, Error *error)
{
    const Timeline *rows = case_obstacle_count(record->spec) > 0 ? &record->forces : &record->history;
    json_t *forces;
    record->time = timeline_last(rows, TIMELINE_TIME);
    record->summary = json_pack("{sf}", "steps", timeline_last(rows, TIMELINE_STEP));
    TRY(json_put_object(record->summary, "forces", &forces, error));
    TRY(summarise_total(record, forces, error));
    return summarise_bodies(record, forces, error);
}

/* Only the summary tells where the run has found that its means begin. Until then, half of it stands in. */
static Status guess_window(RunRecord *record, Error *error)
{
    TRY(read_timelines(record, error));
    record->average_from = timeline_last(&record->forces, TIMELINE_TIME) / 2;
    timeline_free(&record->forces);
    record->forces = (Timeline){0};
    return STATUS_OK;
}

/* Those that need no moments, for a run that has not ended or whose release did not give them. */
static Status add_missing_figures(RunRecord *record, Error *error)
{
    json_t *total = JSON_AT(record->summary, "forces", "total");
    if (case_obstacle_count(record->spec) == 0 || JSON_AT(total, "cda"))
        return STATUS_OK;
    const CoefficientRows rows = {.drag = timeline_window(&record->forces, TIMELINE_FIRST + DRAG),
                                  .lift = timeline_window(&record->forces, TIMELINE_FIRST + LIFT)};
    return derived_put_areas_and_ratio(record->spec, &rows, total, error);
}

Status record_read(RunRecord *record, const char *folder, Error *error)
{
    record->folder = folder;
    TRY(find_folder(record, error));
    TRY(read_case(record, error));
    TRY(read_summary(record, error));
    if (isnan(record->average_from))
        TRY(guess_window(record, error));
    TRY(read_timelines(record, error));
    if (record->ending == ENDING_NONE)
        TRY(summarise_so_far(record, error));
    return add_missing_figures(record, error);
}

void record_free(RunRecord *record)
{
    text_free(&record->case_text);
    case_destroy(record->spec);
    json_decref(record->summary);
    timeline_free(&record->forces);
    timeline_free(&record->history);
}

Status record_read_surface(const RunRecord *record, SurfaceFile *surface, Bounds *wet, Error *error)
{
    const char *folder = record->folder;
    const char *name =
        folder_holds(folder, SURFACE_FINE_FILE_NAME, "") ? SURFACE_FINE_FILE_NAME : SURFACE_FILE_NAME;
    *wet = bounds_empty();
    if (record->ending == ENDING_DIVERGED || folder_lacks(folder, name))
        return STATUS_OK;
    TRY(surface_file_read(surface, folder_path(folder, name, "").text, error));
    for (int64_t triangle = 0; triangle < surface->triangle_count; triangle++)
        for (int corner = 0; corner < 3 && surface->wetted[triangle] > 0; corner++)
            bounds_include(wet, surface->points[surface->corners[triangle][corner]]);
    if (bounds_are_empty(*wet))
        surface->triangle_count = 0;
    return STATUS_OK;
}

/* A face of symmetry that cuts no body, such as a roof, leaves the whole body its force along that axis. */
static bool is_halved_across(const RunRecord *record, int axis)
{
    const FaceKind *faces = record->spec->grid.faces[axis];
    return (faces[0] == FACE_SYMMETRY || faces[1] == FACE_SYMMETRY) &&
           JSON_FIGURE_AT(record->summary, "forces", "whole", forces_columns[axis]) == 0;
}

/* An image has the opposite force across its plane, and the opposite moments about axes in it. */
bool record_is_mirrored_away(const RunRecord *record, int figure)
{
    const Case *spec = record->spec;
    const Vec3 wind = vec3(1, 0, 0), lift = spec->reference.lift;
    const Vec3 direction = figure == DRAG || figure == DRAG_AREA ? wind
                           : figure == SIDE                      ? vec3_cross(lift, wind)
                                                                 : lift;
    const bool is_moment = figure >= FORCE_COEFFICIENTS && figure < COEFFICIENTS;
    for (int axis = 0; axis < 3 && figure < RECORD_FIGURES; axis++)
        if (is_halved_across(record, axis) &&
            (is_moment ? figure - FORCE_COEFFICIENTS != axis : fabs(direction.v[axis]) == 1))
            return true;
    return false;
}

double record_row_interval(const Timeline *timeline)
{
    const Series times = timeline_window(timeline, TIMELINE_TIME);
    return times.count >= 2 ? series_at(times, 1) - series_at(times, 0) : nan("");
}

Bounds record_bounds_of(const json_t *box)
{
    Bounds bounds;
    for (size_t axis = 0; axis < 3; axis++) {
        bounds.min.v[axis] = json_as_figure(json_array_get(JSON_AT(box, "min"), axis));
        bounds.max.v[axis] = json_as_figure(json_array_get(JSON_AT(box, "max"), axis));
    }
    return bounds;
}

int record_box_level(const RunRecord *record)
{
    const Case *spec = record->spec;
    int64_t level = case_object_count(spec) > 0 ? NEST_MAX_LEVELS : 0;
    for (int i = 0; i < case_object_count(spec); i++)
        level = size_min(level, size_max(case_object(spec, i)->level, spec->refinement.box_level));
    return (int)level;
}

static bool is_same_box(const json_t *a, const json_t *b)
{
    return json_equal(JSON_AT(a, "cell"), JSON_AT(b, "cell")) &&
           json_equal(JSON_AT(a, "min"), JSON_AT(b, "min")) &&
           json_equal(JSON_AT(a, "max"), JSON_AT(b, "max"));
}

static bool have_same_boxes(const json_t *a, const json_t *b)
{
    return is_same_box(a, b) || json_equal(JSON_AT(a, "without_shells"), JSON_AT(b, "without_shells"));
}

bool record_tunnels_differ(const json_t *first, const json_t *second)
{
    return !is_same_box(json_array_get(first, 0), json_array_get(second, 0));
}

bool record_boxes_differ(const json_t *first, const json_t *second, int level)
{
    bool differ = json_array_size(first) != json_array_size(second);
    for (size_t i = 1; i < json_array_size(first); i++)
        differ |= JSON_FIGURE_AT(json_array_get(first, i), "level") >= level &&
                  !have_same_boxes(json_array_get(first, i), json_array_get(second, i));
    return differ;
}
