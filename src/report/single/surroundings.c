#include "report/single/surroundings.h"

#include <stdlib.h>

#include "report/graphics/figures.h"
#include "report/graphics/page.h"
#include "report/mirror.h"
#include "report/reading/field_reader.h"
#include "report/render.h"
#include "report/single/frames.h"

/* A larger volume is thinned. */
enum { MOST_POINTS = 1 << 21 };

static double extent_along(Bounds bounds, Vec3 direction)
{
    const Vec3 size = bounds_size(bounds);
    return fabs(size.v[0] * direction.v[0]) + fabs(size.v[1] * direction.v[1]) +
           fabs(size.v[2] * direction.v[2]);
}

static Subject find_subject(const Case *spec, Bounds bodies, const Model *zones)
{
    const Bounds tunnel = site_bounds_from_tunnel(spec, bounds_of_grid(&spec->grid));
    const WindAxes axes = render_wind_axes(spec);
    for (int64_t i = 0; i < zones->vertex_count; i++)
        bounds_include(&bodies, zones->vertices[i].place);
    const bool is_tunnel = bounds_are_empty(bodies);
    bodies = is_tunnel ? tunnel : mirror_bounds(spec, bodies);
    return (Subject){.axes = axes,
                     .middle = bounds_middle(bodies),
                     .length = fmax(extent_along(bodies, axes.wind), 1e-3 * spec->grid.cell),
                     .width = spec->dimensions == 3 ? extent_along(bodies, axes.side) : 0,
                     .height = extent_along(bodies, axes.up),
                     .speed = case_flow_speed(spec),
                     .is_still = case_is_still(spec),
                     .is_site = case_is_site(spec) && spec->body_count > 0,
                     .is_tunnel = is_tunnel};
}

/* The subject, with some of the approaching flow and of the wake. */
static Bounds wanted_bounds(const Subject *subject, const Case *spec)
{
    const double size = subject_size(subject);
    const double thickness = spec->dimensions == 2 ? subject->height : sqrt(subject->width * subject->height);
    const double aside = subject->is_still ? 1.3 * size : fmax(0.6 * thickness, 0.3 * size),
                 ahead = subject->is_still ? aside : fmax(0.35 * size, 0.8 * thickness),
                 behind = subject->is_still ? aside
                                            : fmax(0.9 * size, (spec->dimensions == 2 ? 4 : 2.5) * thickness);
    const double above = spec->dimensions == 2 ? (ahead + subject->length + behind) / 3.2 : 0;
    Bounds wanted = bounds_empty();
    for (int corner = 0; corner < 8; corner++)
        bounds_include(&wanted,
                       subject_place(subject,
                                     corner & 1 ? subject->length / 2 + behind : -subject->length / 2 - ahead,
                                     (corner & 2 ? 1 : -1) * (subject->width / 2 + aside),
                                     (corner & 4 ? 1 : -1) * fmax(subject->height / 2 + aside, above)));
    return bounds_within(site_bounds_from_tunnel(spec, bounds_of_grid(&spec->grid)), wanted);
}

/* Whether it holds as much of the subject and its near wake as lies in `wanted`. */
static bool holds_subject(const FieldEntry *entry, const Subject *subject, Bounds wanted)
{
    Bounds near = bounds_empty();
    for (int corner = 0; corner < 8; corner++)
        bounds_include(&near, subject_place(subject, (corner & 1 ? 1 : -0.5) * subject->length,
                                            (corner & 2 ? 0.5 : -0.5) * subject->width,
                                            (corner & 4 ? 0.5 : -0.5) * subject->height));
    return !subject->is_still && bounds_enclose(entry->bounds, bounds_within(wanted, near));
}

/* 0 if it is of no use. What matters most is to fill a volume, then to hold the subject or most of what is
 * wanted, then to be a mean, and then to be fine. */
static double merit(const RunRecord *record, const FieldEntry *entry, const Subject *subject, Bounds wanted)
{
    const Case *spec = record->spec;
    if (entry->above_ground > 0 || !bounds_overlap(entry->bounds, wanted, spec->grid.cell) ||
        !folder_holds(record->folder, entry->name, ".nc"))
        return 0;
    const Vec3 held = bounds_size(bounds_within(wanted, entry->bounds)), whole = bounds_size(wanted);
    double least_share = 1;
    int flat_axes = 0;
    for (int axis = 0; axis < spec->dimensions; axis++) {
        flat_axes += held.v[axis] == 0;
        least_share = held.v[axis] > 0 ? fmin(least_share, held.v[axis] / whole.v[axis]) : least_share;
    }
    if (flat_axes > spec->dimensions - 2 || held.v[0] == 0 || least_share < 0.2)
        return 0;
    return 8 * (flat_axes == 0) + 4 * (least_share > 0.55 || holds_subject(entry, subject, wanted)) +
           2 * entry->is_mean + spec->grid.cell / fmax(entry->cell, spec->grid.cell) + 0.01 * least_share;
}

/* False if there are too few of them to draw. */
static bool choose_points(const FieldReader *reader, Bounds wanted, FieldPoints *points)
{
    int64_t lengths[3], step = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double last = (double)reader->lengths[axis] - 1, spacing = reader->spacing.v[axis];
        const double from = floor((wanted.min.v[axis] - reader->first.v[axis]) / spacing),
                     to = ceil((wanted.max.v[axis] - reader->first.v[axis]) / spacing);
        points->first[axis] = (int64_t)fmax(fmin(from, last), 0);
        lengths[axis] = (int64_t)fmin(fmax(to, 0), last) + 1 - points->first[axis];
    }
    while (size_product(size_product(size_divide_up(lengths[0], step), size_divide_up(lengths[1], step)),
                        size_divide_up(lengths[2], step)) > MOST_POINTS)
        step++;
    for (int axis = 0; axis < 3; axis++) {
        points->steps[axis] = step;
        points->counts[axis] = (int)size_divide_up(lengths[axis], step);
    }
    return points->counts[0] > 1 && (points->counts[1] > 1 || points->counts[2] > 1);
}

/* Makes every value of a point NaN if any is not a number, and turns its pressure into total pressure. */
static void complete_values(const Volume *volume, const Case *spec, bool has_pressure)
{
    const double speed = case_reference_speed(spec);
    for (int64_t point = 0; point < volume_points(volume); point++) {
        float *values = volume->values[point];
        const Vec3 velocity = vec3_of_floats(values);
        if (has_pressure)
            values[TOTAL_PRESSURE] = (float)((2 * (double)values[TOTAL_PRESSURE] / spec->fluid.density +
                                              vec3_dot(velocity, velocity)) /
                                             (speed * speed));
        if (!(vec3_length(velocity) < 1e3 * speed && fabsf(values[TOTAL_PRESSURE]) < 1e9F))
            values[0] = values[1] = values[2] = values[TOTAL_PRESSURE] = nanf("");
    }
}

static Status read_volume(Surroundings *surroundings, FieldReader *reader, const Case *spec, Bounds wanted,
                          Error *error)
{
    const int total = field_reader_find(reader, "cp_total");
    const int variables[VOLUME_VALUES] = {field_reader_find(reader, "ux"), field_reader_find(reader, "uy"),
                                          field_reader_find(reader, "uz"),
                                          total >= 0 ? total : field_reader_find(reader, "p")};
    FieldPoints points;
    if (variables[0] < 0 || variables[1] < 0 || (variables[2] < 0 && spec->dimensions == 3) ||
        !choose_points(reader, wanted, &points))
        return STATUS_OK;
    Volume *volume = &surroundings->volume;
    for (int axis = 0; axis < 3; axis++) {
        volume->counts[axis] = points.counts[axis];
        volume->first.v[axis] = reader->first.v[axis] + (double)points.first[axis] * reader->spacing.v[axis];
        volume->spacing.v[axis] =
            (double)points.steps[axis] * reader->spacing.v[reader->lengths[axis] > 1 ? axis : 0];
    }
    volume->has_total_pressure = variables[TOTAL_PRESSURE] >= 0;
    TRY(ALLOCATE(volume->values, volume_points(volume), error));
    for (int i = 0; i < VOLUME_VALUES; i++)
        if (variables[i] >= 0)
            field_reader_get(reader, variables[i], &points, &volume->values[0][i], VOLUME_VALUES);
    complete_values(volume, spec, total < 0 && volume->has_total_pressure);
    surroundings->entry = reader->entry;
    surroundings->time = reader->time;
    return STATUS_OK;
}

Status surroundings_read(Surroundings *surroundings, const Comm *alone, const RunRecord *record,
                         Bounds bodies, Error *error)
{
    const Case *spec = record->spec;
    if (spec->dimensions == 3)
        TRY(frames_add_zones(spec, &surroundings->frames, error));
    surroundings->subject = find_subject(spec, bodies, &surroundings->frames);
    if (surroundings->subject.is_tunnel)
        TRY(frames_add_tunnel(spec, &surroundings->frames, error));
    const Bounds wanted = wanted_bounds(&surroundings->subject, spec);
    double merits[CASE_MAX_FIELDS] = {0};
    for (int i = 0; i < spec->output.field_count && record->ending != ENDING_DIVERGED; i++)
        merits[i] = merit(record, &spec->output.fields[i], &surroundings->subject, wanted);
    while (!surroundings->entry) {
        int best = 0;
        for (int i = 1; i < spec->output.field_count; i++)
            best = merits[i] > merits[best] ? i : best;
        if (merits[best] == 0)
            return STATUS_OK;
        merits[best] = 0;
        FieldReader reader;
        Status status = field_reader_open(&reader, alone, record, &spec->output.fields[best], error);
        if (status == STATUS_OK)
            status = read_volume(surroundings, &reader, spec, wanted, error);
        TRY(field_reader_close(&reader, status, error));
    }
    for (int axis = 0; axis < spec->dimensions; axis++)
        if (!isnan(mirror_plane(spec, bodies, axis)))
            TRY(volume_mirror(&surroundings->volume, axis, mirror_plane(spec, bodies, axis), error));
    return STATUS_OK;
}

void surroundings_free(Surroundings *surroundings)
{
    free(surroundings->volume.values);
    model_free(&surroundings->frames);
}

void surroundings_name(Text *html, const Surroundings *surroundings)
{
    if (surroundings->entry->is_mean)
        text_append(html, "the mean flow");
    else
        text_append(html, "the flow at %s s", figure_of(surroundings->time, 4).text);
    page_name_between(html, " in ", surroundings->entry->name, ".nc");
    text_append(html, ", on points %s apart", figure_length(surroundings->volume.spacing.v[0]).text);
}

double surroundings_wake_level(const Surroundings *surroundings, const Case *spec)
{
    enum { LEVELS = 5 };
    static const double of_wakes[LEVELS] = {0, 0.25, 0.5, 0.75, 0.9},
                        of_slipstreams[LEVELS] = {0.5, 0.25, 0.1, 0.03, 0.01};
    const Volume *volume = &surroundings->volume;
    const Subject *subject = &surroundings->subject;
    const bool is_still = subject->is_still;
    if (!volume->has_total_pressure || volume_is_plane(volume) || subject->is_tunnel)
        return nan("");
    const double enough = fmax(20, (is_still ? 4e-3 : 1e-3) * (double)volume_points(volume));
    const int levels = case_wind_is_sheared(spec) ? 1 : LEVELS; /* such a wind crosses the others itself */
    for (int i = 0; i < levels; i++) {
        const double level = is_still ? of_slipstreams[i]
                                      : of_wakes[i] * pow(spec->wind.speed / case_reference_speed(spec), 2);
        double inside = 0;
        for (int64_t point = 0; point < volume_points(volume); point++) {
            const double value = (double)volume->values[point][TOTAL_PRESSURE];
            if (!(is_still ? value > level : value < level))
                continue;
            /* Boundary layers alone would meet a higher level, and they are not drawn. */
            inside += is_still || i == 0 ||
                      subject_offset(subject, volume_place(volume, point)).v[0] > subject->length / 2;
        }
        if (inside >= enough)
            return level;
    }
    return nan("");
}
