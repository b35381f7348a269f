/* The picture beside the coefficients: the bodies in their flow, which the viewer can turn. */
#include <stdlib.h>

#include "report/graphics/page.h"
#include "report/reading/slice.h"
#include "report/scene/body.h"
#include "report/scene/floor.h"
#include "report/scene/isosurface.h"
#include "report/scene/streamlines.h"
#include "report/scene/viewer.h"
#include "report/single/sections.h"

/* These keep the viewer's data within about 2 MB. */
enum { MOST_BODY_TRIANGLES = 120000, MOST_WAKE_TRIANGLES = 60000 };

/* As style.css has it. */
static const double aspect = 1.6;

static const Colour shadow = {{9, 11, 16}}, floor_light = {{74, 87, 110}}, wake_colour = {{226, 150, 255}},
                    frame_colour = {{176, 186, 204}};

/* Starts as {0}. */
typedef struct {
    Drawing drawing;
    Model wake, streamlines, coarse_body;
    Floor floor;
    Slice ground; /* a site's terrain */
    ColourScale floor_scale, wake_scale, speed_scale, frame_scale;
    double wake_level;
    Picture picture;
} Scenery;

static void add_layer(Scenery *scenery, Layer layer)
{
    if (layer.model->element_count > 0)
        scenery->drawing.layers[scenery->drawing.layer_count++] = layer;
}

typedef struct {
    const Slice *terrain;
    double level, middle;
} FloorLevel;

static double floor_height(const void *context, Vec3 place)
{
    const FloorLevel *floor = context;
    const Slice *terrain = floor->terrain;
    if (!terrain->values[SLICE_GROUND])
        return floor->level;
    const double z = slice_at(terrain, terrain->values[SLICE_GROUND], place.v[0], place.v[1]);
    return isfinite(z) ? z - floor->middle : floor->level;
}

/* Along `up` from the subject's middle. NaN unless the face below is a wall, and is near. */
static double find_floor(const Case *spec, const Subject *subject)
{
    const Bounds tunnel = bounds_of_grid(&spec->grid);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, side = face % 2;
        const double up = subject->axes.up.v[axis];
        const double level = up * ((side ? tunnel.max : tunnel.min).v[axis] - subject->middle.v[axis]);
        if (up == (side ? -1 : 1) && face_is_wall(spec->grid.faces[axis][side]) &&
            -level < subject->height / 2 + 1.5 * subject_size(subject))
            return level;
    }
    return nan("");
}

static Status add_floor(Scenery *scenery, const Report *report, Error *error)
{
    const Case *spec = report->record.spec;
    const Subject *subject = &report->surroundings.subject;
    const int points = report->picture_width / 16 + 8;
    const FloorLevel level = {&scenery->ground, find_floor(spec, subject), subject->middle.v[2]};
    if (spec->terrain_number > 0)
        TRY(slice_read_ground(&scenery->ground, &report->alone, &report->record, 2 * points, error));
    if (spec->terrain_number > 0 ? !scenery->ground.values[SLICE_GROUND] : isnan(level.level))
        return STATUS_OK;
    Floor *floor = &scenery->floor;
    TRY(floor_make(floor, subject, &scenery->coarse_body, (Ground){floor_height, &level}, points, error));
    add_layer(scenery, (Layer){"Floor", STYLE_FLAT, 0, &floor->surface, &scenery->floor_scale});
    add_layer(scenery, (Layer){"Floor", STYLE_LINES, 0.0014, &floor->grid, &scenery->floor_scale});
    return STATUS_OK;
}

static Status add_flow(Scenery *scenery, const Report *report, Error *error)
{
    const Surroundings *surroundings = &report->surroundings;
    TRY(streamlines_model(&surroundings->volume, &surroundings->subject, &scenery->streamlines, error));
    Axis speeds = axis_empty("Speed on the streamlines (m/s)", 0);
    axis_include(&speeds, 0.7 * surroundings->subject.speed); /* lest noise fill the scale */
    for (int64_t i = 0; i < scenery->streamlines.vertex_count; i++)
        axis_include(&speeds, (double)scenery->streamlines.vertices[i].value);
    colours_make_scale(COLOURS_BRIGHT, axis_padded(speeds, 0, 0), &scenery->speed_scale);
    add_layer(scenery,
              (Layer){"Streamlines", STYLE_TUBES, 0.0034, &scenery->streamlines, &scenery->speed_scale});
    scenery->wake_level = surroundings_wake_level(surroundings, report->record.spec);
    if (!isnan(scenery->wake_level))
        TRY(isosurface_model(&surroundings->volume, scenery->wake_level, MOST_WAKE_TRIANGLES, &scenery->wake,
                             error));
    if (scenery->wake.element_count > 0)
        TRY(isosurface_fade_near(&scenery->wake, &surroundings->volume, &scenery->coarse_body, error));
    colours_make_ramp(wake_colour, wake_colour, &scenery->wake_scale);
    add_layer(scenery, (Layer){surroundings->subject.is_still ? "Slipstream" : "Wake", STYLE_TRANSLUCENT, 0,
                               &scenery->wake, &scenery->wake_scale});
    return STATUS_OK;
}

/* Three quarters from the front, unless that would see a sheet almost edge-on. */
static View choose_view(const Model *body, const Subject *subject)
{
    const View views[] = {camera_view(&subject->axes, 28, subject->is_site ? 30 : 19),
                          camera_view(&subject->axes, 62, 24), camera_view(&subject->axes, 20, 48)};
    double areas[COUNT_OF(views)] = {0};
    int best = 0;
    for (int i = 0; i < COUNT_OF(views); i++) {
        for (int64_t triangle = 0; triangle < body->element_count; triangle++)
            areas[i] += fabs(vec3_dot(model_area(body, triangle), views[i].towards_eye));
        best = areas[i] > areas[best] ? i : best;
    }
    return views[areas[0] < 0.35 * areas[best] ? best : 0];
}

/* What the views frame, in subject_offset()'s axes: the subject, and some of its wake. */
static Bounds find_focus(const Scenery *scenery, const Subject *subject)
{
    const Vec3 half = vec3(subject->length / 2, subject->width / 2, subject->height / 2);
    const double size = subject_size(subject), reach = (subject->is_still ? 0.8 : 0.15) * size;
    const Bounds limits = {
        vec3_subtract(vec3(-reach, -reach, -reach), half),
        vec3_add(half, vec3(fmax(reach, fmax(0.3 * size, 1.2 * subject->height)), reach, reach))};
    Bounds focus = {vec3_scale(half, -1), half};
    const Model *shown = scenery->wake.vertex_count > 0 ? &scenery->wake : &scenery->streamlines;
    for (int64_t i = 0; i < shown->vertex_count && !subject->is_tunnel; i++)
        bounds_include(&focus, bounds_clamp(limits, subject_offset(subject, shown->vertices[i].place)));
    return focus;
}

static Camera frame(View view, const Subject *subject, Bounds focus)
{
    const Vec3 middle = bounds_middle(focus);
    const double fill = subject->is_tunnel ? 0.88 : 0.94;
    Camera camera = camera_of(view, subject_place(subject, middle.v[0], middle.v[1], middle.v[2]));
    camera.perspective = 1 / (3 * vec3_length(bounds_size(focus)));
    Bounds seen = bounds_empty();
    for (int corner = 0; corner < 8; corner++)
        bounds_include(
            &seen, camera_project(&camera, subject_place(subject, (corner & 1 ? focus.max : focus.min).v[0],
                                                         (corner & 2 ? focus.max : focus.min).v[1],
                                                         (corner & 4 ? focus.max : focus.min).v[2])));
    camera_centre_on(&camera, seen);
    camera.scale = fill / fmax(bounds_size(seen).v[0] / aspect, bounds_size(seen).v[1]);
    return camera;
}

static void write_caption(const Scenery *scenery, Report *report)
{
    const Surroundings *surroundings = &report->surroundings;
    Text *html = &report->html;
    text_append(html, "<figcaption><div class=\"scales\">\n");
    if (report->body.model.element_count > 0)
        colours_write_scale(html, &report->cp_scale);
    if (scenery->streamlines.element_count > 0)
        colours_write_scale(html, &scenery->speed_scale);
    text_append(html, "</div>\n<p class=\"aside\">");
    if (scenery->wake.element_count > 0)
        text_append(
            html,
            "<i class=\"swatch\" style=\"background:#%02x%02x%02x\"></i>The %s is bounded where the "
            "coefficient of total pressure is %s%s. ",
            wake_colour.channels[0], wake_colour.channels[1], wake_colour.channels[2],
            surroundings->subject.is_still ? "slipstream" : "wake", figure_of(scenery->wake_level, 2).text,
            scenery->wake_level > 0 && !surroundings->subject.is_still ? ", since little of it is below 0"
                                                                       : "");
    if (surroundings->entry) {
        text_append(html, "This is ");
        surroundings_name(html, surroundings);
        text_append(html, ". ");
    } else {
        text_append(html, "No field file has the velocity round the body, so there are no streamlines. ");
    }
    if (report->mirrored.point_count > 0)
        text_append(html, "The simulated part has its mirror image. ");
    if (scenery->floor.spacing > 0)
        text_append(html, "The floor’s squares are %s wide.", figure_length(scenery->floor.spacing).text);
    text_append(html, "</p></figcaption>\n");
}

static Status write_scene(Scenery *scenery, Report *report, Error *error)
{
    const Subject *subject = &report->surroundings.subject;
    Drawing *drawing = &scenery->drawing;
    const bool has_body = report->body.model.element_count > 0;
    if (has_body)
        TRY(body_model(report_whole_surface(report), MOST_BODY_TRIANGLES, &scenery->coarse_body, error));
    add_layer(scenery, (Layer){"Body", STYLE_SHADED, 0, &report->body.model, &report->cp_scale});
    colours_make_ramp(shadow, floor_light, &scenery->floor_scale);
    drawing->background =
        &scenery->floor_scale.colours[colours_step(&scenery->floor_scale, FLOOR_BACKGROUND)];
    TRY(add_floor(scenery, report, error));
    colours_make_ramp(frame_colour, frame_colour, &scenery->frame_scale);
    add_layer(scenery, (Layer){subject->is_tunnel ? "Tunnel" : "Zones", STYLE_TUBES, 0.005,
                               &report->surroundings.frames, &scenery->frame_scale});
    if (report->surroundings.entry)
        TRY(add_flow(scenery, report, error));
    if (!has_body && scenery->streamlines.element_count == 0)
        return STATUS_OK;
    const Bounds focus = find_focus(scenery, subject);
    drawing->camera = frame(choose_view(&scenery->coarse_body, subject), subject, focus);
    scenery->picture.width = report->picture_width * (report_is_trial(report) ? 6 : 9) / 10;
    scenery->picture.height = (int)(scenery->picture.width / aspect);
    TRY(draw_picture(drawing, &scenery->picture, NULL, error));
    text_append(&report->html, "<figure id=\"scene\"><div class=\"stage\">");
    TRY(picture_write(&report->html, &scenery->picture, has_body ? "The body in its flow" : "The flow",
                      error));
    text_append(&report->html, "</div>\n");
    write_caption(scenery, report);
    text_append(&report->html, "</figure>\n");
    if (has_body)
        drawing->layers[0].model = &scenery->coarse_body;
    return viewer_write(&report->scripts, drawing, subject, focus, error);
}

Status first_picture_in_space(Report *report, Error *error)
{
    Scenery scenery = {0};
    const Status status = write_scene(&scenery, report, error);
    model_free(&scenery.wake);
    model_free(&scenery.streamlines);
    model_free(&scenery.coarse_body);
    model_free(&scenery.floor.surface);
    model_free(&scenery.floor.grid);
    slice_free(&scenery.ground);
    free(scenery.picture.pixels);
    return status;
}
