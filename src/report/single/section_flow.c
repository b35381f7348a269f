/* Slices of speed and pressure, with the outlines of the levels drawn in. */
#include <stdlib.h>

#include "case/site.h"
#include "report/graphics/page.h"
#include "report/single/outlines.h"
#include "report/single/sections.h"
#include "report/slice_picture.h"

/* The share that a scale may leave out at each end. A stagnation point is small, and must stay within. */
static const double rare_points = 2e-4;

/* Starts as {0}. */
typedef struct {
    Outlines outlines;
    Slice slices[3];
} Flow;

static Vec3 middle_of(const Report *report, const Flow *flow)
{
    return bounds_middle(report->surface.triangle_count > 0
                             ? report->bodies
                             : site_bounds_from_tunnel(report->record.spec, flow->outlines.finest));
}

static Status write_slice(Report *report, Flow *flow, const Slice *slice, int quantity, Error *error)
{
    static const char *const names[] = {"speed", "pressure"}, *const labels[] = {"Speed (m/s)",
                                                                                 "Gauge pressure (Pa)"};
    Text *html = &report->html;
    const SliceFigure figure = {html, report->picture_width, slice, slice->values[quantity],
                                &report->surface};
    const Chart chart = slice_picture_chart(&figure);
    ColourScale scale;
    colours_make_scale(
        quantity == SLICE_SPEED ? COLOURS_RISING : COLOURS_ABOUT_ZERO,
        colours_range(labels[quantity], slice->values[quantity], NULL, slice_points(slice), rare_points),
        &scale);
    slice_picture_begin(&figure);
    text_append(html, "%s %s", slice->entry->is_mean ? "Mean" : "Instantaneous", names[quantity]);
    if (!slice->entry->is_mean)
        text_append(html, " at %s s", figure_of(slice->time, 4).text);
    if (report->record.spec->dimensions == 3)
        text_append(html, " on %c = %s m", 'x' + slice->normal,
                    figure_in_steps(slice->position, report->record.spec->grid.cell / 2).text);
    text_append(html, " <small>%c across and %c up, in metres; from ", 'x' + slice->axes[0],
                'x' + slice->axes[1]);
    page_name(html, slice->entry->name);
    text_append(html, ".nc</small>");
    TRY(slice_picture_draw(&figure, &scale, error));
    if (site_turn(report->record.spec) == 0) /* otherwise the cells lie obliquely to the picture */
        TRY(outlines_draw(&flow->outlines, &chart, slice, error));
    slice_picture_end(&figure, &scale);
    return STATUS_OK;
}

static Status write_flow(Report *report, Flow *flow, Error *error)
{
    const RunRecord *record = &report->record;
    TRY(outlines_read(&flow->outlines, &report->alone, record, error));
    bool has_any = false;
    for (int i = 0; i < 3; i++) {
        const int normal = (i + 1) % 3;
        if (normal == 2 || record->spec->dimensions == 3)
            TRY(slice_read(&flow->slices[i], &report->alone, record, normal, middle_of(report, flow), error));
        has_any |= flow->slices[i].entry != NULL;
    }
    if (!has_any)
        return STATUS_OK;
    page_begin_section(&report->html, "flow", "The flow");
    text_append(&report->html, "<div class=\"columns\">\n");
    for (int i = 0; i < 3; i++)
        for (int quantity = 0; quantity <= SLICE_PRESSURE; quantity++)
            if (flow->slices[i].entry && flow->slices[i].values[quantity])
                TRY(write_slice(report, flow, &flow->slices[i], quantity, error));
    text_append(&report->html, "</div>\n<p class=\"aside\">The wind blows ");
    if (site_turn(record->spec) == 0)
        text_append(&report->html, "along x");
    else
        text_append(&report->html, "from %g°", record_direction(record));
    text_append(&report->html, ", and solid cells and thin sheets are grey.%s</p>\n</section>\n",
                flow->outlines.has_drawn
                    ? " Thin lines bound the levels of the grid, and are marked with the cell inside."
                    : "");
    return STATUS_OK;
}

Status section_flow(Report *report, Error *error)
{
    if (report->record.ending == ENDING_DIVERGED || report->record.spec->output.field_count == 0)
        return STATUS_OK;
    Flow flow = {0};
    const Status status = write_flow(report, &flow, error);
    for (int i = 0; i < 3; i++)
        slice_free(&flow.slices[i]);
    outlines_free(&flow.outlines);
    return status;
}
