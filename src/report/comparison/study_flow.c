/* The mean speed on each run's middle plane, or a site's at head height, on one colour scale. */
#include <string.h>

#include "report/comparison/studies.h"
#include "report/graphics/page.h"
#include "report/slice_picture.h"

enum { MOST_PICTURES = 12, PICTURE_WIDTH = 800 };

/* The share that the scale may leave out at each end. */
static const double rare_points = 2e-4;

typedef struct {
    const ComparedRun *run;
    RunRecord record;
    Slice slice;
} Panel;

static Status read_panel(Panel *panel, const Comm *alone, Axis *range, Error *error)
{
    TRY(record_read(&panel->record, panel->run->folder, error));
    const Case *spec = panel->record.spec;
    Slice *slice = &panel->slice;
    TRY(panel->run->is_site ? slice_read_head_height(slice, alone, &panel->record, PICTURE_WIDTH, error)
                            : slice_read(slice, alone, &panel->record, spec->dimensions == 3 ? 1 : 2,
                                         slice_middle_of(spec), error));
    if (!slice->entry || !slice->entry->is_mean || !slice->values[SLICE_SPEED]) {
        panel->run = NULL;
        return STATUS_OK;
    }
    const Axis own = colours_range(NULL, slice->values[SLICE_SPEED], NULL, slice_points(slice), rare_points);
    axis_include(range, own.low);
    axis_include(range, own.high);
    return STATUS_OK;
}

static Status draw_panel(Text *html, const RunSet *set, const Panel *panel, const ColourScale *scale,
                         Error *error)
{
    const SliceFigure figure = {html, PICTURE_WIDTH, &panel->slice, panel->slice.values[SLICE_SPEED], NULL};
    text_append(html, "<figure class=\"slice\"><figcaption>");
    study_write_run(html, set, panel->run);
    if (panel->run->is_site)
        text_append(
            html, " <small>at most %s m/s</small>",
            figure_of(colours_range(NULL, figure.values, NULL, slice_points(figure.slice), 0).high, 3).text);
    TRY(slice_picture_draw(&figure, scale, error));
    slice_picture_end(&figure, NULL);
    return STATUS_OK;
}

static Status write_panels(Text *html, const RunSet *set, Panel *panels, int count, const Comm *alone,
                           Error *error)
{
    Axis range = axis_empty("Mean speed (m/s)", 0);
    int shown = 0;
    for (int i = 0; i < count; i++) {
        TRY(read_panel(&panels[i], alone, &range, error));
        shown += panels[i].run != NULL;
    }
    if (shown < 2)
        return STATUS_OK;
    ColourScale scale;
    colours_make_scale(COLOURS_RISING, range, &scale);
    page_begin_section(html, "flow", "The flow");
    text_append(html, "<p class=\"aside\">%s, in metres, with one scale for all%s.</p>\n",
                set->runs[0].is_site ? "At head height" : "On the middle plane",
                shown < set->run_count ? " that are shown" : "");
    text_append(html, "<div class=\"columns\">\n");
    for (int i = 0; i < count; i++)
        if (panels[i].run)
            TRY(draw_panel(html, set, &panels[i], &scale, error));
    text_append(html, "</div>\n");
    colours_write_scale(html, &scale);
    text_append(html, "</section>\n");
    return STATUS_OK;
}

Status study_flow(Text *html, const RunSet *set, Error *error)
{
    const ComparedRun *finished[COMPARISON_MOST_RUNS];
    int finished_count = 0;
    for (const ComparedRun *run = set->runs; run < set->runs + set->run_count; run++)
        if (run->ending == ENDING_FINISHED)
            finished[finished_count++] = run;
    const int count = (int)size_min(finished_count, MOST_PICTURES);
    if (count < 2)
        return STATUS_OK;
    Panel panels[MOST_PICTURES] = {0};
    for (int i = 0; i < count; i++)
        panels[i].run = finished[i * (finished_count - 1) / (count - 1)];
    Comm alone = comm_open(MPI_COMM_SELF);
    const Status status = write_panels(html, set, panels, count, &alone, error);
    for (int i = 0; i < count; i++) {
        slice_free(&panels[i].slice);
        record_free(&panels[i].record);
    }
    comm_close(&alone);
    return status;
}
