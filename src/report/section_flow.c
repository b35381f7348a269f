/* Slices of speed and pressure, with the boxes of the levels drawn in. */
#include <stdlib.h>

#include "grid/bounds.h"
#include "grid/snap.h"
#include "output/core/checkpoint.h"
#include "report/graphics/chart.h"
#include "report/graphics/page.h"
#include "report/sections.h"
#include "report/slice_picture.h"

/* The share that a scale may leave out at each end. A stagnation point is small, and must stay within. */
static const double rare_points = 2e-4;

/* Starts as {0}. */
typedef struct {
    Comm alone;
    int box_count; /* without the tunnel */
    struct {
        int level;
        Bounds bounds;
    } boxes[NEST_MAX_ZONES];
    Slice slices[3];
    bool has_drawn_box;
} Flow;

static void take_summary_boxes(Flow *flow, const json_t *boxes)
{
    for (size_t i = 1; i < json_array_size(boxes) && i < NEST_MAX_ZONES; i++, flow->box_count++) {
        const json_t *box = json_array_get(boxes, i);
        Bounds *bounds = &flow->boxes[flow->box_count].bounds;
        flow->boxes[flow->box_count].level =
            (int)fmin(fmax(JSON_FIGURE_AT(box, "level"), 0), NEST_MAX_LEVELS);
        for (size_t axis = 0; axis < 3; axis++) {
            bounds->min.v[axis] = json_as_figure(json_array_get(JSON_AT(box, "min"), axis));
            bounds->max.v[axis] = json_as_figure(json_array_get(JSON_AT(box, "max"), axis));
        }
    }
}

/* Until the summary is written only the checkpoint has the boxes. A slice is still of use without them. */
static void take_checkpoint_boxes(Flow *flow, const char *folder)
{
    Checkpoint checkpoint = {0};
    Error ignored;
    if (checkpoint_open(&checkpoint, &flow->alone, folder, CHECKPOINT_NAME, &ignored) == STATUS_OK) {
        const Nest *nest = &checkpoint.spec->nest;
        for (int zone = 1; zone < nest->count; zone++, flow->box_count++) {
            flow->boxes[flow->box_count].level = nest->zones[zone].level;
            flow->boxes[flow->box_count].bounds =
                snap_bounds_of(nest_grid(nest, zone), 3, nest->zones[zone].cells);
        }
    }
    checkpoint_close(&checkpoint);
}

static Vec3 middle_of(const Report *report, const Flow *flow)
{
    const Case *spec = report->record.spec;
    return bounds_middle(report->surface.triangle_count > 0 ? report->bodies
                         : flow->box_count > 0              ? flow->boxes[flow->box_count - 1].bounds
                                                            : (Bounds){spec->tunnel.min, spec->tunnel.max});
}

static void draw_boxes(const Chart *chart, Flow *flow, const Slice *slice, double finest_cell)
{
    const int across = slice->axes[0], up = slice->axes[1];
    for (int i = 0; i < flow->box_count; i++) {
        const double *min = flow->boxes[i].bounds.min.v, *max = flow->boxes[i].bounds.max.v;
        const double x[2] = {min[across], max[across]}, y[2] = {min[up], max[up]};
        if (!(min[slice->normal] <= slice->position && slice->position <= max[slice->normal] &&
              x[0] < chart->x.high && x[1] > chart->x.low && y[0] < chart->y.high && y[1] > chart->y.low))
            continue;
        bool is_drawn = false;
        for (int side = 0; side < 2; side++) {
            const bool has_vertical = fabs(axis_place(chart->x, x[side]) - 0.5) < 0.499;
            const bool has_horizontal = fabs(axis_place(chart->y, y[side]) - 0.5) < 0.499;
            if (has_vertical)
                chart_line(chart, x[side], y[0], x[side], y[1], "level");
            if (has_horizontal)
                chart_line(chart, x[0], y[side], x[1], y[side], "level");
            is_drawn |= has_vertical || has_horizontal;
        }
        flow->has_drawn_box |= is_drawn;
        if (is_drawn && fmin(axis_place(chart->x, x[1]), 1) - fmax(axis_place(chart->x, x[0]), 0) > 0.15)
            text_append(
                chart->html, "<text class=\"cell\" x=\"%.2f%%\" y=\"%.2f%%\" dx=\"-4\" dy=\"12\">%s</text>",
                100 * fmin(axis_place(chart->x, x[1]), 1), 100 * fmax(1 - axis_place(chart->y, y[1]), 0),
                figure_length(ldexp(finest_cell, flow->boxes[i].level)).text);
    }
}

static Status write_slice(Report *report, Flow *flow, const Slice *slice, int quantity, Error *error)
{
    static const char *const names[] = {"speed", "pressure"}, *const labels[] = {"Speed (m/s)",
                                                                                 "Gauge pressure (Pa)"};
    Text *html = &report->html;
    const Chart chart = {
        html, {NULL, slice->low[0], slice->high[0], 0}, {NULL, slice->low[1], slice->high[1], 0}};
    const double aspect = (chart.x.high - chart.x.low) / (chart.y.high - chart.y.low);
    ColourScale scale;
    colours_make_scale(quantity == SLICE_SPEED ? COLOURS_RISING : COLOURS_ABOUT_ZERO,
                       colours_range(labels[quantity], slice->values[quantity], NULL,
                                     (int64_t)slice->counts[0] * slice->counts[1], rare_points),
                       &scale);
    text_append(html, "<figure class=\"slice%s\"><figcaption>%s %s", aspect > 1.6 ? " wide" : "",
                slice->entry->is_mean ? "Mean" : "Instantaneous", names[quantity]);
    if (!slice->entry->is_mean)
        text_append(html, " at %s s", figure_of(slice->time, 4).text);
    if (report->record.spec->dimensions == 3)
        text_append(html, " on %c = %s m", 'x' + slice->normal,
                    figure_in_steps(slice->position, report->record.spec->grid.cell / 2).text);
    text_append(html, " <small>%c across and %c up, in metres; from ", 'x' + slice->axes[0],
                'x' + slice->axes[1]);
    page_name(html, slice->entry->name);
    text_append(html, ".nc</small></figcaption>\n<div class=\"frame\" style=\"--aspect:%.4f\">", aspect);
    TRY(slice_picture_write(report, slice, quantity, &scale, error));
    text_append(html, "<svg>");
    draw_boxes(&chart, flow, slice, report->record.spec->grid.cell);
    const Ticks x_ticks = axis_ticks(chart.x, aspect), y_ticks = axis_ticks(chart.y, 1.5 / aspect);
    chart_label_x(html, chart.x, &x_ticks);
    chart_label_y(html, chart.y, &y_ticks);
    text_append(html, "</svg></div>\n");
    colours_write_scale(html, &scale);
    text_append(html, "</figure>\n");
    return STATUS_OK;
}

static Status write_flow(Report *report, Flow *flow, Error *error)
{
    const RunRecord *record = &report->record;
    if (record->ending == ENDING_NONE)
        take_checkpoint_boxes(flow, record->folder);
    take_summary_boxes(flow, JSON_AT(record->summary, "boxes"));
    bool has_any = false;
    for (int i = 0; i < 3; i++) {
        const int normal = (i + 1) % 3;
        if (normal == 2 || record->spec->dimensions == 3)
            TRY(slice_read(&flow->slices[i], &flow->alone, record, normal, middle_of(report, flow), error));
        has_any |= flow->slices[i].entry != NULL;
    }
    if (!has_any)
        return STATUS_OK;
    page_begin_section(&report->html, "flow", "The flow");
    text_append(&report->html, "<div class=\"columns\">\n");
    for (int i = 0; i < 3; i++)
        for (int quantity = 0; quantity < SLICE_QUANTITIES; quantity++)
            if (flow->slices[i].entry && flow->slices[i].values[quantity])
                TRY(write_slice(report, flow, &flow->slices[i], quantity, error));
    text_append(&report->html,
                "</div>\n<p class=\"aside\">The wind blows along x, and solid cells and thin sheets are "
                "grey.%s</p>\n</section>\n",
                flow->has_drawn_box
                    ? " Thin lines bound the levels of the grid, and are marked with the cell inside."
                    : "");
    return STATUS_OK;
}

Status section_flow(Report *report, Error *error)
{
    if (report->record.ending == ENDING_DIVERGED || report->record.spec->output.field_count == 0)
        return STATUS_OK;
    Flow flow = {.alone = comm_open(MPI_COMM_SELF)};
    const Status status = write_flow(report, &flow, error);
    for (int i = 0; i < 3; i++)
        slice_free(&flow.slices[i]);
    comm_close(&flow.alone);
    return status;
}
