/* The report's colours, renderer, models and drag along a surface, on shapes whose answers are known. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdlib.h>

#include "base/memory.h"
#include "report/render.h"
#include "report/scene/body.h"
#include "report/scene/isosurface.h"
#include "report/scene/streamlines.h"
#include "report/single/drag.h"

/* CIE L*, which the maps were not built from. */
static double lightness(Colour colour)
{
    static const double weights[3] = {0.2126, 0.7152, 0.0722};
    double luminance = 0;
    for (int i = 0; i < 3; i++) {
        const double value = colour.channels[i] / 255.0;
        luminance += weights[i] * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    return 116 * cbrt(luminance) - 16;
}

static void lightness_changes_evenly(void **state)
{
    (void)state;
    ColourScale rising, about_zero;
    colours_make_scale(COLOURS_RISING, (Axis){"", 0, 1, 0}, &rising);
    colours_make_scale(COLOURS_ABOUT_ZERO, (Axis){"", -1, 1, 0}, &about_zero);
    for (int step = 25; step < COLOUR_STEPS; step += 25) {
        const double rise = lightness(rising.colours[step]) - lightness(rising.colours[step - 25]);
        assert_true(rise > 7 && rise < 11);
        assert_true(fabs(lightness(about_zero.colours[step]) -
                         lightness(about_zero.colours[COLOUR_STEPS - 1 - step])) < 4);
    }
}

static void a_scale_leaves_out_rare_extremes_and_solids(void **state)
{
    (void)state;
    float values[2000] = {10, NAN};
    for (int i = 2; i < 2000; i++)
        values[i] = 1 + (float)i / 2000;
    const Axis range = colours_range("", values, NULL, 2000, 1e-3);
    assert_true(range.low == 0 && fabs(range.high - 2) < 0.02);
}

/* Two triangles that face -y: a small one of high pressure in front of a large one of low. */
static SurfaceFile two_triangles(bool is_front_first)
{
    static const Vec3 points[6] = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 0, 1}},
                                   {{0, 1, 0}}, {{2, 1, 0}}, {{0, 1, 2}}};
    SurfaceFile surface = {.point_count = 6, .triangle_count = 2};
    Error error;
    assert_int_equal(surface_file_allocate(&surface, &error), STATUS_OK);
    for (int i = 0; i < 6; i++) {
        const int triangle = (i < 3) != is_front_first;
        surface.points[i] = points[i];
        surface.corners[triangle][i % 3] = i;
        surface.wetted[triangle] = 1;
        surface.cp[triangle] = i < 3 ? 1 : -1;
    }
    return surface;
}

static void the_nearer_triangle_shows_and_edges_are_smooth(void **state)
{
    (void)state;
    ColourScale scale;
    colours_make_scale(COLOURS_ABOUT_ZERO, (Axis){"", -1, 1, 0}, &scale);
    for (int order = 0; order < 2; order++) {
        SurfaceFile surface = two_triangles(order);
        Renderer renderer;
        Picture picture = {.width = 300, .height = 204};
        Error error;
        assert_int_equal(render_prepare(&renderer, &surface, &scale, &error), STATUS_OK);
        assert_int_equal(render_view(&renderer, (View){{{0, -1, 0}}, {{0, 0, 1}}}, &picture, NULL, &error),
                         STATUS_OK);
        assert_true(picture.width == 204 && picture.height == 204);
        double red = 0, blue = 0, red_column = 0, red_row = 0;
        int partial = 0;
        for (int i = 0; i < 204 * 204; i++) {
            const uint8_t *pixel = &picture.pixels[4 * (int64_t)i];
            const div_t place = div(i, 204);
            const bool is_red = pixel[0] > pixel[2];
            *(is_red ? &red : &blue) += pixel[3] / 255.0;
            red_column += is_red * place.rem;
            red_row += is_red * place.quot;
            partial += pixel[3] > 0 && pixel[3] < 255;
        }
        assert_true(fabs(red / 5000 - 1) < 0.04 && fabs(blue / 15000 - 1) < 0.02 && partial > 150);
        assert_true(fabs(red_column / red - 35) < 2 && fabs(red_row / red - 168) < 3); /* low, on the left */
        free(picture.pixels);
        render_free(&renderer);
        surface_file_free(&surface);
    }
}

static void drag_builds_up_with_the_area_upstream(void **state)
{
    (void)state;
    SurfaceFile surface = two_triangles(true);
    surface.cf[1][0] = 0.25F;
    surface.points[0] = vec3(1, 1, 0); /* which turns the small one to face downstream, at x = 1 */
    surface.points[2] = vec3(1, 0, -1);
    surface_file_turn(&surface, vec3(0, 0, 0), 90);
    DragAlong along;
    drag_along(&surface, vec3(0, 1, 0), vec3(0, 0, 1), 0, 2, &along);
    for (int i = 0; i < DRAG_STATIONS; i++) {
        assert_true(fabs(along.highest[i] - (2 - along.x[i])) < 1e-12);
        const double friction = 0.25 * (2 - pow(2 - along.x[i], 2) / 2);
        assert_true(fabs(along.friction[i] - friction) < 1e-12);
        assert_true(fabs(along.total[i] - friction + (along.x[i] >= 1 ? 0.5 : 0)) < 1e-12);
    }
    surface_file_free(&surface);
}

/* A unit cube, turned off the axes, with n by n squares on each face. Cp is the number of the face. */
static SurfaceFile fine_cube(int n)
{
    SurfaceFile surface = {.point_count = 6 * (int64_t)(n + 1) * (n + 1),
                           .triangle_count = 12 * (int64_t)n * n};
    Error error;
    assert_int_equal(surface_file_allocate(&surface, &error), STATUS_OK);
    for (int point = 0, triangle = 0; point < surface.point_count; point++) {
        const int i = point % (n + 1), j = point / (n + 1) % (n + 1), face = point / (n + 1) / (n + 1),
                  axis = face / 2;
        Vec3 place;
        place.v[axis] = face % 2 - 0.5;
        place.v[(axis + 2 - face % 2) % 3] = (double)i / n - 0.5;
        place.v[(axis + 1 + face % 2) % 3] = (double)j / n - 0.5;
        surface.points[point] = vec3_turned(place, 2, 20);
        for (int half = 0; half < 2 && i < n && j < n; half++, triangle++) {
            surface.corners[triangle][0] = point;
            surface.corners[triangle][1] = point + (half ? n + 2 : 1);
            surface.corners[triangle][2] = point + (half ? n + 1 : n + 2);
            surface.cp[triangle] = (float)face;
            surface.wetted[triangle] = 1;
        }
    }
    return surface;
}

static double volume_within(const Model *model)
{
    double volume = 0;
    for (int64_t i = 0; i < model->element_count; i++)
        volume += vec3_dot(model_area(model, i), model->vertices[model->corners[i][0]].place) / 3;
    return volume;
}

static void a_simplified_body_keeps_its_edges_and_their_colours(void **state)
{
    (void)state;
    SurfaceFile surface = fine_cube(60);
    Model model = {0};
    Error error;
    assert_int_equal(body_model(&surface, 2000, &model, &error), STATUS_OK);
    assert_in_range(model.element_count, 1000, 2000);
    assert_true(fabs(volume_within(&model) - 1) < 0.005);
    for (const Vertex *vertex = model.vertices; vertex < model.vertices + model.vertex_count; vertex++) {
        const int face = (int)lroundf(vertex->value);
        const double outwards = face % 2 ? 1 : -1;
        assert_true(fabsf(vertex->value - (float)face) < 1e-4F);
        assert_true(outwards * vec3_turned(vec3_of_floats(vertex->normal), 2, -20).v[face / 2] > 0.999);
        assert_true(fabs(outwards * vec3_turned(vertex->place, 2, -20).v[face / 2] - 0.5) < 0.01);
    }
    model_free(&model);
    surface_file_free(&surface);
}

/* Every other triangle of one face is dry, as on a coarse wheel that enters a body; and all of another. */
static void dry_triangles_among_wet_ones_take_their_colour(void **state)
{
    (void)state;
    SurfaceFile surface = fine_cube(4);
    for (int i = 0; i < surface.triangle_count; i++)
        if (surface.cp[i] == 1 || (surface.cp[i] == 2 && i % 2 == 1 && i % 32 < 24))
            surface.cp[i] = surface.wetted[i] = 0;
    Model model = {0};
    Error error;
    assert_int_equal(body_model(&surface, 2000, &model, &error), STATUS_OK);
    assert_int_equal(model.vertex_count, 6 * 5 * 5);
    for (const Vertex *vertex = model.vertices; vertex < model.vertices + model.vertex_count; vertex++) {
        const Vec3 normal = vec3_turned(vec3_of_floats(vertex->normal), 2, -20);
        assert_int_equal(isnan(vertex->value) != 0, normal.v[0] > 0.9);
        assert_true(normal.v[1] > -0.9 || fabsf(vertex->value - 2) < 1e-5F);
    }
    model_free(&model);
    surface_file_free(&surface);
}

/* From -1 to 1. It turns about z at 1 rad/s, and its total pressure is the radius less 0.7. */
static Volume vortex(int n)
{
    const double spacing = 2.0 / n, first = spacing / 2 - 1;
    Volume volume = {{n, n, n}, vec3(first, first, first), vec3(spacing, spacing, spacing), NULL, true};
    Error error;
    assert_int_equal(ALLOCATE(volume.values, volume_points(&volume), &error), STATUS_OK);
    for (int64_t i = 0; i < volume_points(&volume); i++) {
        const Vec3 place = volume_place(&volume, i);
        volume.values[i][0] = (float)-place.v[1];
        volume.values[i][1] = (float)place.v[0];
        volume.values[i][TOTAL_PRESSURE] = (float)(vec3_length(place) - 0.7);
    }
    return volume;
}

static void a_streamline_of_a_vortex_is_a_circle(void **state)
{
    (void)state;
    Volume volume = vortex(20);
    Model line = {0};
    Error error;
    assert_int_equal(streamline_add(&volume, vec3(0.5, 0, 0.2), PI / 2, &line, &error), STATUS_OK);
    for (const Vertex *point = line.vertices; point < line.vertices + line.vertex_count; point++)
        assert_true(fabs(hypot(point->place.v[0], point->place.v[1]) - 0.5) < 1e-4 &&
                    point->place.v[2] == 0.2 && fabsf(point->value - 0.5F) < 1e-4F);
    assert_true(line.vertices[line.vertex_count / 4].place.v[1] < -0.499); /* a quarter turn upstream */
    assert_true(vec3_length(vec3_subtract(line.vertices[0].place, vec3(-0.5, 0, 0.2))) < 1e-3);
    model_free(&line);
    free(volume.values);
}

static void an_isosurface_is_a_closed_sphere_within_any_budget(void **state)
{
    (void)state;
    Volume volume = vortex(40);
    for (int most = 10000; most >= 2500; most /= 4) {
        Model model = {0};
        Error error;
        assert_int_equal(isosurface_model(&volume, 0, most, &model, &error), STATUS_OK);
        assert_in_range(model.element_count, most / 2, most);
        assert_int_equal(model.vertex_count - model.element_count / 2, 2); /* Euler's formula */
        assert_true(fabs(volume_within(&model) / (4 * PI * pow(0.7, 3) / 3) - 1) < 0.03);
        for (const Vertex *vertex = model.vertices; vertex < model.vertices + model.vertex_count; vertex++)
            assert_true(fabs(vec3_dot(vertex->place, vec3_of_floats(vertex->normal)) - 0.7) < 0.01);
        model_free(&model);
    }
    free(volume.values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lightness_changes_evenly),
        cmocka_unit_test(a_scale_leaves_out_rare_extremes_and_solids),
        cmocka_unit_test(the_nearer_triangle_shows_and_edges_are_smooth),
        cmocka_unit_test(drag_builds_up_with_the_area_upstream),
        cmocka_unit_test(a_simplified_body_keeps_its_edges_and_their_colours),
        cmocka_unit_test(dry_triangles_among_wet_ones_take_their_colour),
        cmocka_unit_test(a_streamline_of_a_vortex_is_a_circle),
        cmocka_unit_test(an_isosurface_is_a_closed_sphere_within_any_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
