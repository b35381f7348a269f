/* The change in Cp on the bodies, and each design's own Cp, on scales that they all share. */
#include <stdlib.h>

#include "report/baseline/baseline_page.h"
#include "report/baseline/surface_change.h"
#include "report/graphics/chart.h"
#include "report/graphics/page.h"
#include "report/mirror.h"
#include "report/render.h"

#define CHANGE_LABEL "Change in C<sub>p</sub> from the baseline"

/* Of a plot; a longer outline is thinned. */
enum { MOST_DOTS = 1000 };

typedef struct {
    const Design *design;
    SurfaceFile file;
    Bounds wet;
} Surface;

/* Starts as {0}. Of the designs that have one; the first is the baseline's. */
typedef struct {
    Surface items[DESIGNS_MOST_SHOWN + 1];
    int count;
    SurfaceIndex index;
    Text own; /* the pictures of their own Cp, which are drawn before that is overwritten */
} Surfaces;

static Status find_scale(const Surface *first, const Surface *end, Axis *axis, Error *error)
{
    for (const Surface *surface = first; surface < end; surface++) {
        Axis own;
        TRY(render_range(&surface->file, surface->file.cp, NULL, &own, error));
        baseline_include(axis, own, surface->file.cp, surface->file.triangle_count);
    }
    return STATUS_OK;
}

/* With a caption, which is markup, only the first view. */
static Status write_views(Text *html, const Case *spec, const Renderer *renderer, const char *caption,
                          Error *error)
{
    for (int i = 0; i < (caption ? 1 : RENDER_VIEWS); i++) {
        const RenderFigure figure = {caption ? caption : render_view_name(i), render_standard_view(spec, i),
                                     i < RENDER_OBLIQUE_VIEWS, 0};
        TRY(render_figure(html, renderer, figure, BASELINE_PICTURE_WIDTH, error));
    }
    return STATUS_OK;
}

/* All the views, or with a name only the first. */
static Status render(Text *html, const Surface *surface, const ColourScale *scale, const char *name,
                     Error *error)
{
    const Case *spec = surface->design->record.spec;
    SurfaceFile whole = {0};
    Renderer renderer = {0};
    Text caption = {0};
    page_text(&caption, name);
    Status status = text_check(&caption, error);
    if (status == STATUS_OK)
        status = mirror_surface(spec, surface->wet, &surface->file, &whole, error);
    if (status == STATUS_OK)
        status = render_prepare(&renderer, whole.point_count > 0 ? &whole : &surface->file, scale, error);
    if (status == STATUS_OK)
        status = write_views(html, spec, &renderer, caption.data, error);
    render_free(&renderer);
    surface_file_free(&whole);
    text_free(&caption);
    return status;
}

static Status render_own(Surfaces *surfaces, Error *error)
{
    Axis axis = baseline_axis(RENDER_CP_LABEL);
    ColourScale scale;
    TRY(find_scale(surfaces->items, surfaces->items + surfaces->count, &axis, error));
    colours_make_scale(COLOURS_ABOUT_ZERO, axis, &scale);
    text_append(&surfaces->own, "<div class=\"views\">\n");
    for (const Surface *surface = surfaces->items; surface < surfaces->items + surfaces->count; surface++)
        TRY(render(&surfaces->own, surface, &scale, surface->design->name, error));
    text_append(&surfaces->own, "</div>\n");
    colours_write_scale(&surfaces->own, &scale);
    return STATUS_OK;
}

static Status render_changes(Text *html, const Surfaces *surfaces, Error *error)
{
    Axis axis = baseline_axis(CHANGE_LABEL);
    ColourScale scale;
    TRY(find_scale(surfaces->items + 1, surfaces->items + surfaces->count, &axis, error));
    colours_make_scale(COLOURS_ABOUT_ZERO, axis, &scale);
    for (const Surface *surface = surfaces->items + 1; surface < surfaces->items + surfaces->count;
         surface++) {
        if (surfaces->count > 2)
            page_name_between(html, "<h3>", surface->design->name, "</h3>\n");
        text_append(html, "<div class=\"views\">\n");
        TRY(render(html, surface, &scale, "", error));
        text_append(html, "</div>\n");
        colours_write_scale(html, &scale);
    }
    return STATUS_OK;
}

/* In two dimensions, from the surface `first` on. What faces down has hollow dots. */
static void plot(Text *html, const Surfaces *surfaces, int first, const char *label)
{
    Chart chart = {html, axis_empty("x (m), along the wind", 0), baseline_axis(label)};
    text_append(html, "<p class=\"legend\">");
    for (int k = first; k < surfaces->count; k++) {
        const Surface *surface = &surfaces->items[k];
        axis_include(&chart.x, surface->wet.min.v[0]);
        axis_include(&chart.x, surface->wet.max.v[0]);
        for (int64_t i = 0; i < surface->file.triangle_count; i++)
            axis_include(&chart.y, (double)surface->file.cp[i]);
        chart_begin_key(html, k == 0 ? "mean" : chart_colour(k - 1));
        page_name_between(html, "", surface->design->name, "</span>");
    }
    text_append(html, "<span>Hollow dots face down</span></p>\n");
    chart.x = axis_padded(chart.x, 0.02, surfaces->items->design->record.spec->grid.cell);
    chart.y = axis_padded(chart.y, 0.08, 0);
    chart_begin(&chart, "tall");
    for (int k = first; k < surfaces->count; k++) {
        const SurfaceFile *file = &surfaces->items[k].file;
        for (int64_t i = 0; i < file->triangle_count; i += size_divide_up(file->triangle_count, MOST_DOTS)) {
            char style[32];
            snprintf(style, sizeof style, "%s%s", k == 0 ? "mean" : chart_colour(k - 1),
                     surface_file_area(file, i).v[1] < 0 ? " open" : "");
            if (file->wetted[i] > 0 && !isnan(file->cp[i]))
                chart_dot(&chart, surface_file_middle(file, i).v[0], (double)file->cp[i], style);
        }
    }
    chart_end(&chart);
}

static Status read_surfaces(Surfaces *surfaces, const Designs *designs, Error *error)
{
    for (int i = 0; i < designs->shown && (i == 0 || surfaces->count > 0); i++) {
        Surface *surface = &surfaces->items[surfaces->count];
        surface_file_free(&surface->file);
        *surface = (Surface){.design = &designs->items[i]};
        TRY(record_read_surface(&surface->design->record, &surface->file, &surface->wet, error));
        surfaces->count += surface->file.triangle_count > 0;
    }
    return STATUS_OK;
}

static Status write_section(Text *html, Surfaces *surfaces, Error *error)
{
    const Surface *baseline = surfaces->items;
    const bool is_2d = baseline->design->record.spec->dimensions == 2;
    if (is_2d)
        plot(&surfaces->own, surfaces, 0, RENDER_CP_LABEL);
    else
        TRY(render_own(surfaces, error));
    TRY(text_check(&surfaces->own, error));
    TRY(surface_index_create(&surfaces->index, &baseline->design->record, &baseline->file, baseline->wet,
                             error));
    for (Surface *surface = surfaces->items + 1; surface < surfaces->items + surfaces->count; surface++)
        TRY(surface_change_subtract(&surfaces->index, &surface->design->record, &surface->file, error));
    page_begin_section(html, "surface", "Pressure on the surface");
    if (is_2d)
        plot(html, surfaces, 1, CHANGE_LABEL);
    else
        TRY(render_changes(html, surfaces, error));
    text_append(html,
                "<p class=\"aside\">Each point of a design is compared with the nearest on the baseline that "
                "faces the same way, after allowing for any move of the body. What has none within %s, or is "
                "outside the flow, is %s. These changes include the noise of both runs.</p>\n",
                figure_length(text_rounded(surfaces->index.reach, 2)).text, is_2d ? "left out" : "charcoal");
    text_append_bytes(html, surfaces->own.data, (size_t)surfaces->own.length);
    text_append(html, "</section>\n");
    return STATUS_OK;
}

Status baseline_write_surface(Text *html, const Designs *designs, Error *error)
{
    Surfaces surfaces = {0};
    Status status = read_surfaces(&surfaces, designs, error);
    if (status == STATUS_OK && surfaces.count > 1)
        status = write_section(html, &surfaces, error);
    for (int i = 0; i < COUNT_OF(surfaces.items); i++)
        surface_file_free(&surfaces.items[i].file);
    surface_index_free(&surfaces.index);
    text_free(&surfaces.own);
    return status;
}
