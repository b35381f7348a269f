/* Shaded pictures of a surface alone, in parallel projection. */
#ifndef SQUALL_REPORT_RENDER_H
#define SQUALL_REPORT_RENDER_H

#include "case/case.h"
#include "io/surface_file.h"
#include "report/scene/draw.h"

#define RENDER_CP_LABEL "Mean pressure coefficient, C<sub>p</sub>"

typedef struct {
    const ColourScale *scale;
    Model model;
} Renderer;

/* In the colours of the surface's `cp`. The scale must outlive it. Free it whatever the outcome. */
MUST_CHECK Status render_prepare(Renderer *renderer, const SurfaceFile *surface, const ColourScale *scale,
                                 Error *error);
void render_free(Renderer *renderer);

/* Changes to the colours of the size of its `cf`. */
void render_friction(Renderer *renderer, const ColourScale *scale);

/* The picture's width and height are the most that it may have; they shrink to fit the surface.
 * `friction` and what the caller frees are as for draw_picture(). */
MUST_CHECK Status render_view(const Renderer *renderer, View view, Picture *picture, PlaneField *friction,
                              Error *error);

/* Two oblique ones come first, and the side last. */
enum { RENDER_OBLIQUE_VIEWS = 2, RENDER_VIEWS = 5 };
const char *render_view_name(int index);
View render_standard_view(const Case *spec, int index);

/* In the site's axes. */
WindAxes render_wind_axes(const Case *spec);

/* Appends a <figure> of that view, unless it would show next to nothing, such as a building from below or a
 * sheet edge-on. `lines` is the number of lines of friction that would fill its greatest width, or 0 for
 * none. */
typedef struct {
    const char *name; /* markup */
    View view;
    bool is_large;
    double lines;
} RenderFigure;
MUST_CHECK Status render_figure(Text *html, const Renderer *renderer, RenderFigure figure, int page_width,
                                Error *error);

/* The range of a value on each triangle, without rare extremes, which would bleach the rest. */
MUST_CHECK Status render_range(const SurfaceFile *surface, const float *values, const char *label,
                               Axis *range, Error *error);

#endif
