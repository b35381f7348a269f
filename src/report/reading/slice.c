#include "report/reading/slice.h"

#include <pnetcdf.h>
#include <stdlib.h>
#include <string.h>

#include "report/reading/field_reader.h"

/* One file, and the points that are taken from it. */
typedef struct Source {
    Status (*read)(Slice *slice, struct Source *source, Error *error);
    int most_points; /* along a side */
    Vec3 middle;
    bool is_2d;
    FieldReader reader;
    FieldPoints points;
} Source;

static bool is_plane(const FieldEntry *entry, int normal)
{
    return entry->bounds.min.v[normal] == entry->bounds.max.v[normal];
}

/* 0 if it is of no use. A plane across the wind is shown only where the case asks for one. */
static int merit(const RunRecord *record, const FieldEntry *entry, int normal, Vec3 middle)
{
    for (int axis = 0; axis < record->spec->dimensions; axis++)
        if (axis == normal ? normal == 0 && !is_plane(entry, axis) : is_plane(entry, axis))
            return 0;
    if (entry->above_ground > 0 || !folder_holds(record->folder, entry->name, ".nc"))
        return 0;
    bool holds_middle = true, is_whole = true;
    for (int axis = 0; axis < record->spec->dimensions; axis++) {
        const double low = entry->bounds.min.v[axis], high = entry->bounds.max.v[axis];
        holds_middle &= low == high || (low <= middle.v[axis] && middle.v[axis] <= high);
        is_whole &= low <= record->spec->tunnel.min.v[axis] && high >= record->spec->tunnel.max.v[axis];
    }
    return 1 + 8 * entry->is_mean + 4 * holds_middle + 2 * is_plane(entry, normal) + !is_whole;
}

static void lay_out(Slice *slice, Source *source)
{
    const FieldReader *reader = &source->reader;
    slice->time = reader->time;
    for (int side = 0; side < 3; side++) {
        const int axis = side < 2 ? slice->axes[side] : slice->normal;
        const int64_t length = reader->lengths[axis];
        const double first = reader->first.v[axis], spacing = reader->spacing.v[axis];
        const int64_t step = source->points.steps[axis] = size_divide_up(length, source->most_points);
        const int count = source->points.counts[axis] = side < 2 ? (int)size_divide_up(length, step) : 1;
        if (side == 2) {
            const double layer =
                fmin(fmax(round((source->middle.v[axis] - first) / spacing), 0), (double)(length - 1));
            source->points.first[axis] = (int64_t)layer;
            slice->position = first + layer * spacing;
            continue;
        }
        slice->counts[side] = count;
        slice->low[side] = first - (double)step * spacing / 2;
        slice->high[side] = slice->low[side] + count * (double)step * spacing;
    }
}

/* The quantity stays NULL if the file lacks the variable. */
static Status read_variable(Slice *slice, Source *source, const char *name, int quantity, Error *error)
{
    const int id = field_reader_find(&source->reader, name);
    if (id < 0)
        return STATUS_OK;
    TRY(ALLOCATE(slice->values[quantity], slice_points(slice), error));
    field_reader_get(&source->reader, id, &source->points, slice->values[quantity], 1);
    return STATUS_OK;
}

static Status read_speed_from_velocity(Slice *slice, Source *source, Error *error)
{
    const FieldReader *reader = &source->reader;
    const int ids[3] = {field_reader_find(reader, "ux"), field_reader_find(reader, "uy"),
                        field_reader_find(reader, "uz")};
    if (ids[0] < 0 || ids[1] < 0 || (ids[2] < 0 && !source->is_2d))
        return STATUS_OK;
    float(*velocities)[3];
    TRY(ALLOCATE(slice->values[SLICE_SPEED], slice_points(slice), error));
    TRY(ALLOCATE(velocities, slice_points(slice), error));
    for (int axis = 0; axis < (source->is_2d ? 2 : 3); axis++)
        field_reader_get(&source->reader, ids[axis], &source->points, &velocities[0][axis], 3);
    for (int64_t i = 0; i < slice_points(slice); i++)
        slice->values[SLICE_SPEED][i] = (float)vec3_length(vec3_of_floats(velocities[i]));
    free(velocities);
    return STATUS_OK;
}

static Status read_speed_and_pressure(Slice *slice, Source *source, Error *error)
{
    TRY(read_variable(slice, source, "speed", SLICE_SPEED, error));
    if (!slice->values[SLICE_SPEED])
        TRY(read_speed_from_velocity(slice, source, error));
    return read_variable(slice, source, "p", SLICE_PRESSURE, error);
}

static Status read_speed_and_gusts(Slice *slice, Source *source, Error *error)
{
    if (field_reader_find(&source->reader, "speed_rms") >= 0)
        TRY(read_variable(slice, source, "speed", SLICE_SPEED, error));
    if (slice->values[SLICE_SPEED])
        TRY(read_variable(slice, source, "speed_rms", SLICE_GUST, error));
    float *speeds = slice->values[SLICE_SPEED], *gusts = slice->values[SLICE_GUST];
    for (int64_t i = 0; speeds && gusts && i < slice_points(slice); i++) {
        gusts[i] = speeds[i] + (float)SLICE_PEAK_FACTOR * gusts[i];
        if (!(speeds[i] >= 0 && gusts[i] >= speeds[i] && gusts[i] < NC_FILL_FLOAT))
            speeds[i] = gusts[i] = nanf("");
    }
    return STATUS_OK;
}

static Status read_ground(Slice *slice, Source *source, Error *error)
{
    float **heights = &slice->values[SLICE_GROUND];
    TRY(ALLOCATE(*heights, slice_points(slice), error));
    if (!field_reader_get_ground(&source->reader, &source->points, *heights)) {
        free(*heights);
        *heights = NULL;
    }
    return STATUS_OK;
}

static Status read_entry(Slice *slice, const Comm *alone, const RunRecord *record, const FieldEntry *entry,
                         Source source, Error *error)
{
    const int64_t *lengths = source.reader.lengths;
    source.is_2d = record->spec->dimensions == 2;
    Status status = field_reader_open(&source.reader, alone, record, entry, error);
    if (status == STATUS_OK && lengths[slice->axes[0]] > 1 && lengths[slice->axes[1]] > 1) {
        lay_out(slice, &source);
        status = source.read(slice, &source, error);
    }
    for (int i = 0; i < SLICE_QUANTITIES; i++)
        slice->entry = slice->values[i] ? entry : slice->entry;
    return field_reader_close(&source.reader, status, error);
}

Status slice_read(Slice *slice, const Comm *alone, const RunRecord *record, int normal, Vec3 middle,
                  Error *error)
{
    *slice = (Slice){.normal = normal, .axes = {normal == 0, normal == 2 ? 1 : 2}};
    const Case *spec = record->spec;
    int merits[CASE_MAX_FIELDS] = {0};
    for (int i = 0; i < spec->output.field_count; i++)
        merits[i] = merit(record, &spec->output.fields[i], normal, middle);
    while (!slice->entry) {
        int best = 0;
        for (int i = 1; i < spec->output.field_count; i++)
            best = merits[i] > merits[best] ? i : best;
        if (merits[best] == 0)
            break;
        merits[best] = 0;
        TRY(read_entry(
            slice, alone, record, &spec->output.fields[best],
            (Source){.read = read_speed_and_pressure, .most_points = SLICE_MOST_POINTS, .middle = middle},
            error));
    }
    return STATUS_OK;
}

Vec3 slice_middle_of(const Case *spec)
{
    Vec3 middle = spec->reference.centre;
    for (const FieldEntry *entry = spec->output.fields;
         entry < spec->output.fields + spec->output.field_count; entry++)
        for (int axis = 0; axis < spec->dimensions; axis++)
            if (entry->is_mean && entry->above_ground == 0 && is_plane(entry, axis)) {
                middle.v[0] = bounds_middle(entry->bounds).v[0];
                middle.v[axis] = entry->bounds.min.v[axis];
            }
    return middle;
}

static bool suits_pedestrians(const RunRecord *record, const FieldEntry *entry)
{
    return entry->above_ground > 0 && entry->is_mean && folder_holds(record->folder, entry->name, ".nc");
}

static bool is_nearer_heads(const FieldEntry *entry, const FieldEntry *other)
{
    const double head_height = 1.5; /* m */
    return strcmp(other->name, "pedestrians") != 0 &&
           (strcmp(entry->name, "pedestrians") == 0 ||
            fabs(entry->above_ground - head_height) < fabs(other->above_ground - head_height));
}

static Status read_over_ground(Slice *slice, const Comm *alone, const RunRecord *record, Source source,
                               Error *error)
{
    *slice = (Slice){.normal = 2, .axes = {0, 1}};
    const FieldEntry *best = NULL;
    for (int i = 0; i < record->spec->output.field_count; i++) {
        const FieldEntry *entry = &record->spec->output.fields[i];
        if (suits_pedestrians(record, entry) && (!best || is_nearer_heads(entry, best)))
            best = entry;
    }
    return best ? read_entry(slice, alone, record, best, source, error) : STATUS_OK;
}

Status slice_read_head_height(Slice *slice, const Comm *alone, const RunRecord *record, int most_points,
                              Error *error)
{
    return read_over_ground(slice, alone, record,
                            (Source){.read = read_speed_and_gusts, .most_points = most_points}, error);
}

Status slice_read_ground(Slice *slice, const Comm *alone, const RunRecord *record, int most_points,
                         Error *error)
{
    return read_over_ground(slice, alone, record, (Source){.read = read_ground, .most_points = most_points},
                            error);
}

void slice_free(Slice *slice)
{
    for (int i = 0; i < SLICE_QUANTITIES; i++)
        free(slice->values[i]);
}

bool slice_crop(Slice *frame, const Slice *other)
{
    for (int side = 0; side < 2; side++) {
        const double spacing = slice_spacing(frame, side), start = frame->low[side];
        const double from = fmax(round((other->low[side] - start) / spacing), 0),
                     to = fmin(round((other->high[side] - start) / spacing), frame->counts[side]);
        if (to - from < 2)
            return false;
        frame->counts[side] = (int)(to - from);
        frame->low[side] = start + from * spacing;
        frame->high[side] = start + to * spacing;
    }
    return true;
}

bool slice_cut_triangle(const Vec3 corners[3], int axis, double position, Vec3 ends[2])
{
    int found = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 a = corners[i], b = corners[(i + 1) % 3];
        const double from = a.v[axis] - position, to = b.v[axis] - position;
        if ((from < 0 && to >= 0) || (to < 0 && from >= 0))
            ends[found++] = vec3_add(a, vec3_scale(vec3_subtract(b, a), from / (from - to)));
    }
    return found == 2;
}

static double within(double value, double most)
{
    return value > 0 ? (value < most ? value : most) : 0;
}

double slice_interpolate(const Slice *slice, const float *values, double across, double up)
{
    const int left = (int)within(across, slice->counts[0] - 2), low = (int)within(up, slice->counts[1] - 2);
    const double right_share = within(across - left, 1), high_share = within(up - low, 1);
    double sum = 0, fluid = 0;
    for (int corner = 0; corner < 4; corner++) {
        const double value = (double)values[(low + corner / 2) * slice->counts[0] + left + corner % 2];
        const double weight =
            (corner % 2 ? right_share : 1 - right_share) * (corner / 2 ? high_share : 1 - high_share);
        sum += isnan(value) ? 0 : weight * value;
        fluid += isnan(value) ? 0 : weight;
    }
    return fluid > 0.5 ? sum / fluid : nan("");
}
