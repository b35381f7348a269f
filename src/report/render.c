#include "report/render.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/site.h"
#include "report/scene/body.h"

/* Clear pixels round the picture. */
enum { BORDER = 2 };

/* The share that a scale may leave out at each end, such as the suction at sharp edges. */
static const double rare_area = 2e-3;

static const struct {
    const char *name;
    double azimuth, elevation;
} views[RENDER_VIEWS] = {{"From upstream", 45, 21},
                         {"From downstream", -45, 21},
                         {"From above", 0, 90},
                         {"From below", 0, -90},
                         {"From the side", 0, 0}};

const char *render_view_name(int index)
{
    return views[index].name;
}

View render_standard_view(const Case *spec, int index)
{
    const WindAxes axes = render_wind_axes(spec);
    /* An oblique view keeps off a site's axes, along which it would see most facades face-on. */
    const double shift = index < RENDER_OBLIQUE_VIEWS ? 0.6 * remainder(site_turn(spec), 90) : 0;
    return camera_view(&axes, views[index].azimuth - shift, views[index].elevation);
}

WindAxes render_wind_axes(const Case *spec)
{
    const Vec3 wind = site_vector_from_tunnel(spec, vec3(1, 0, 0)),
               up = site_vector_from_tunnel(spec, spec->reference.lift);
    return (WindAxes){wind, vec3_cross(wind, up), up};
}

Status render_prepare(Renderer *renderer, const SurfaceFile *surface, const ColourScale *scale, Error *error)
{
    *renderer = (Renderer){.scale = scale};
    return body_model(surface, BODY_MOST_TRIANGLES, &renderer->model, error);
}

void render_free(Renderer *renderer)
{
    model_free(&renderer->model);
}

void render_friction(Renderer *renderer, const ColourScale *scale)
{
    renderer->scale = scale;
    for (int64_t i = 0; i < renderer->model.vertex_count; i++) {
        Vertex *vertex = &renderer->model.vertices[i];
        if (!isnan(vertex->value))
            vertex->value = (float)vec3_length(vec3_of_floats(vertex->friction));
    }
}

Status render_view(const Renderer *renderer, View view, Picture *picture, PlaneField *friction, Error *error)
{
    Drawing drawing = {
        .camera = camera_of(view, vec3(0, 0, 0)),
        .layers = {{.style = STYLE_SHADED, .model = &renderer->model, .scale = renderer->scale}},
        .layer_count = 1};
    Bounds seen = bounds_empty();
    camera_include(&drawing.camera, &renderer->model, &seen);
    if (bounds_are_empty(seen))
        seen = (Bounds){0};
    const Vec3 size = bounds_size(seen);
    const double fitting =
        fmin((picture->width - 2 * BORDER) / size.v[0], (picture->height - 2 * BORDER) / size.v[1]);
    const double pixels_per_metre = isfinite(fitting) ? fitting : 1;
    picture->width = 2 * BORDER + (int)round(size.v[0] * pixels_per_metre);
    picture->height = 2 * BORDER + (int)round(size.v[1] * pixels_per_metre);
    camera_centre_on(&drawing.camera, seen);
    drawing.camera.scale = pixels_per_metre / picture->height;
    return draw_picture(&drawing, picture, friction, error);
}

/* No colour of a scale is so dark and so grey, in any light. */
static bool is_dry(const uint8_t pixel[4])
{
    const uint8_t *dry = model_dry_colour.channels;
    return pixel[2] <= dry[2] + 2 && abs(pixel[2] - pixel[0]) <= dry[2] - dry[0] + 3;
}

/* What is in the flow must cover as much as a line two pixels wide. */
static bool is_blank(const Picture *picture)
{
    int64_t covered = 0;
    for (int64_t i = 0; i < (int64_t)picture->width * picture->height; i++)
        covered += is_dry(&picture->pixels[4 * i]) ? 0 : picture->pixels[4 * i + 3];
    return covered / 255 < 2 * (int64_t)(picture->width > picture->height ? picture->width : picture->height);
}

Status render_figure(Text *html, const Renderer *renderer, RenderFigure figure, int page_width, Error *error)
{
    const int width = page_width * (figure.is_large ? 3 : 2) / 5;
    Picture picture = {.width = width, .height = width * 2 / 3};
    PlaneField friction = {0};
    Status status = render_view(renderer, figure.view, &picture, figure.lines > 0 ? &friction : NULL, error);
    if (status == STATUS_OK && !is_blank(&picture)) {
        text_append(html, "<figure%s><div>", figure.is_large ? " class=\"large\"" : "");
        status = picture_write(html, &picture, figure.name, error);
        if (status == STATUS_OK && figure.lines > 0)
            status = plane_lines_write(html, &friction, width / figure.lines, error);
        text_append(html, "</div><figcaption>%s</figcaption></figure>\n", figure.name);
    }
    free(picture.pixels);
    free(friction.directions);
    return status;
}

Status render_range(const SurfaceFile *surface, const float *values, const char *label, Axis *range,
                    Error *error)
{
    float *areas;
    TRY(ALLOCATE(areas, surface->triangle_count, error));
    for (int64_t i = 0; i < surface->triangle_count; i++)
        areas[i] = (float)vec3_length(surface_file_area(surface, i)) * surface->wetted[i];
    *range = colours_range(label, values, areas, surface->triangle_count, rare_area);
    free(areas);
    return STATUS_OK;
}
