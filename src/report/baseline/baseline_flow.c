/* The mean flow of each design, and its change, on planes and colour scales that they all share. */
#include <stdlib.h>
#include <string.h>

#include "report/baseline/baseline_page.h"
#include "report/graphics/page.h"
#include "report/slice_picture.h"

enum { PICTURED = SLICE_PRESSURE + 1, MOST_RUNS = DESIGNS_MOST_SHOWN + 1 };

static const double rare_points = 1e-3;

/* Starts as {0}. Of the designs that have it; the first is the baseline's. */
typedef struct {
    Slice frame; /* the baseline's points that all cover; it has no values */
    const Design *designs[MOST_RUNS];
    Slice slices[MOST_RUNS];
    float *values[MOST_RUNS][PICTURED]; /* on the frame: speed over the reference speed, and Cp */
    int count;
} Plane;

static const FieldEntry *find_mean(const Case *spec, const char *name)
{
    for (const FieldEntry *entry = spec->output.fields;
         entry < spec->output.fields + spec->output.field_count; entry++)
        if (entry->is_mean && strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

/* Whether the designs that have means have this one, with a layer where it has. Whole tunnels pass anyway. */
static bool is_shared(const Designs *designs, const FieldEntry *entry, int normal)
{
    for (const Design *design = designs->items + 1; design < designs->items + designs->shown; design++) {
        const FieldEntry *own = find_mean(design->record.spec, entry->name);
        const double near = design->record.spec->grid.cell / 4;
        if (own && strcmp(entry->name, "mean") != 0 &&
            (fabs(own->bounds.min.v[normal] - entry->bounds.min.v[normal]) > near ||
             fabs(own->bounds.max.v[normal] - entry->bounds.max.v[normal]) > near))
            return false;
    }
    return entry->is_mean;
}

/* As slice_read(), from some entries alone. The slice's entry lasts as long as those do. */
static Status read_from(Slice *slice, const Comm *alone, const Design *design, FieldEntry *entries, int count,
                        int normal, Vec3 middle, Error *error)
{
    Case spec = *design->record.spec;
    RunRecord record = design->record;
    spec.output.fields = entries;
    spec.output.field_count = count;
    record.spec = &spec;
    return slice_read(slice, alone, &record, normal, middle, error);
}

static bool is_whole(const Slice *slice)
{
    return slice->values[SLICE_SPEED] && slice->values[SLICE_PRESSURE];
}

static Status read_slices(Plane *plane, const Comm *alone, const Designs *designs, int normal, Error *error)
{
    const Case *spec = designs->items->record.spec;
    FieldEntry shared[CASE_MAX_FIELDS];
    int count = 0;
    for (int i = 0; i < spec->output.field_count; i++)
        if (is_shared(designs, &spec->output.fields[i], normal))
            shared[count++] = spec->output.fields[i];
    Slice *first = plane->slices;
    Vec3 middle = slice_middle_of(spec);
    TRY(read_from(first, alone, designs->items, shared, count, normal, middle, error));
    if (!is_whole(first))
        return STATUS_OK;
    first->entry = find_mean(spec, first->entry->name);
    middle.v[normal] = first->position;
    plane->designs[plane->count++] = designs->items;
    for (const Design *design = designs->items + 1; design < designs->items + designs->shown; design++) {
        const FieldEntry *entry = find_mean(design->record.spec, first->entry->name);
        Slice *slice = &plane->slices[plane->count];
        if (!entry || design_has_diverged(design))
            continue;
        slice_free(slice);
        TRY(read_from(slice, alone, design, (FieldEntry *)entry, 1, normal, middle, error));
        plane->designs[plane->count] = design;
        plane->count += is_whole(slice);
    }
    return STATUS_OK;
}

/* Returns whether anything is left. */
static bool crop_frame(Plane *plane)
{
    Slice *frame = &plane->frame;
    *frame = plane->slices[0];
    memset(frame->values, 0, sizeof frame->values);
    for (int run = 1; run < plane->count; run++)
        if (!slice_crop(frame, &plane->slices[run]))
            return false;
    return true;
}

static Status resample(Plane *plane, int run, int quantity, Error *error)
{
    const Slice *frame = &plane->frame, *slice = &plane->slices[run];
    const Case *spec = plane->designs[run]->record.spec;
    const double unit = quantity == SLICE_SPEED ? case_reference_speed(spec)
                                                : case_reference_force(spec) / spec->reference.area;
    TRY(ALLOCATE(plane->values[run][quantity], slice_points(frame), error));
    for (int64_t i = 0; i < slice_points(frame); i++) {
        const double across = slice_place(frame, 0, i % frame->counts[0]),
                     up = slice_place(frame, 1, i / frame->counts[0]);
        plane->values[run][quantity][i] =
            (float)(slice_at(slice, slice->values[quantity], across, up) / unit);
    }
    return STATUS_OK;
}

/* A picture for each run from `first` on, in one scale. */
static Status write_pictures(Text *html, const Plane *plane, int first, int quantity, const char *label,
                             Error *error)
{
    const Case *spec = plane->designs[0]->record.spec;
    Axis axis = baseline_axis(label);
    axis.low = first == 0 ? 0 : axis.low;
    const int64_t count = slice_points(&plane->frame);
    for (int run = first; run < plane->count; run++) {
        const float *values = plane->values[run][quantity];
        baseline_include(&axis, colours_range(NULL, values, NULL, count, rare_points), values, count);
    }
    ColourScale scale;
    colours_make_scale(first == 0 ? COLOURS_RISING : COLOURS_ABOUT_ZERO, axis, &scale);
    for (int run = first; run < plane->count; run++) {
        const SliceFigure figure = {html, BASELINE_PICTURE_WIDTH, &plane->frame, plane->values[run][quantity],
                                    NULL};
        text_append(html, "<figure class=\"slice\"><figcaption>%s", label);
        page_name_between(html, ": ", plane->designs[run]->name, "");
        if (spec->dimensions == 3)
            text_append(html, " <small>on %c = %s m</small>", 'x' + plane->frame.normal,
                        figure_in_steps(plane->slices[run].position, spec->grid.cell / 2).text);
        TRY(slice_picture_draw(&figure, &scale, error));
        slice_picture_end(&figure, &scale);
    }
    return STATUS_OK;
}

static Status write_plane(Text *html, Plane *plane, Error *error)
{
    for (int run = 0; run < plane->count; run++)
        for (int quantity = 0; quantity < PICTURED; quantity++)
            TRY(resample(plane, run, quantity, error));
    text_append(html, "<div class=\"columns\">\n");
    TRY(write_pictures(html, plane, 0, SLICE_SPEED, "Mean speed / U", error));
    text_append(html, "</div>\n<div class=\"columns\">\n");
    for (int quantity = 0; quantity < PICTURED; quantity++) {
        for (int run = 1; run < plane->count; run++)
            for (int64_t i = 0; i < slice_points(&plane->frame); i++)
                plane->values[run][quantity][i] -= plane->values[0][quantity][i];
        TRY(write_pictures(html, plane, 1, quantity,
                           quantity == SLICE_SPEED ? "Change in speed / U" : "Change in Cp", error));
    }
    text_append(html, "</div>\n");
    return STATUS_OK;
}

static void plane_free(Plane *plane)
{
    for (int run = 0; run < MOST_RUNS; run++) {
        slice_free(&plane->slices[run]);
        for (int quantity = 0; quantity < PICTURED; quantity++)
            free(plane->values[run][quantity]);
    }
}

Status baseline_write_flow(Text *html, const Designs *designs, Error *error)
{
    Comm alone = comm_open(MPI_COMM_SELF);
    Status status = STATUS_OK;
    bool has_begun = false;
    for (int normal = designs->items->record.spec->dimensions == 2 ? 2 : 1; normal < 3 && status == STATUS_OK;
         normal++) {
        Plane plane = {0};
        status = read_slices(&plane, &alone, designs, normal, error);
        if (status == STATUS_OK && plane.count > 1 && crop_frame(&plane)) {
            if (!has_begun)
                page_begin_section(html, "flow", "The flow");
            has_begun = true;
            status = write_plane(html, &plane, error);
        }
        plane_free(&plane);
    }
    if (has_begun)
        text_append(html, "<p class=\"aside\">Lengths are in metres, with x across, and U is the reference "
                          "speed. In a change, what is solid in either run is grey.</p>\n</section>\n");
    comm_close(&alone);
    return status;
}
