/* Shaded pictures of a surface in the colours of its Cp: parallel projection, a depth buffer, and four
 * samples a pixel. */
#ifndef SQUALL_REPORT_RENDER_H
#define SQUALL_REPORT_RENDER_H

#include "io/surface_file.h"
#include "report/graphics/picture.h"

/* Vertex averages, for smooth shading. */
typedef struct {
    float normal[3], cp, wetted_area;
} SmoothPoint;

typedef struct {
    const SurfaceFile *surface;
    const ColourScale *scale;
    SmoothPoint *smooth;
} Renderer;

/* Both must outlive it. Free it whatever the outcome. */
MUST_CHECK Status render_prepare(Renderer *renderer, const SurfaceFile *surface, const ColourScale *scale,
                                 Error *error);
void render_free(Renderer *renderer);

typedef struct {
    Vec3 towards_eye, up; /* need not be unit length or perpendicular */
} View;

/* The picture's width and height are the most that it may have; they shrink to fit the triangles in the flow.
 * The caller frees its pixels. */
MUST_CHECK Status render_view(const Renderer *renderer, View view, Picture *picture, Error *error);

#endif
