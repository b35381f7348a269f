/* Good case files and overrides give the right values. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "case/face_moves.h"

#define SMALLEST                                                                                             \
    "wind: {speed: 40}\n"                                                                                    \
    "tunnel: {min: [-1, -1, 0], max: [3, 1, 1]}\n"                                                           \
    "grid: {cell: 0.125}\n"                                                                                  \
    "run: {steps: 10}\n"

/* The latest case and its notes. */
typedef struct {
    Case *spec;
    Notes notes;
} Fixture;

static int set_up(void **state)
{
    Error error;
    return memory_allocate(state, 1, sizeof(Fixture), &error) != STATUS_OK;
}

static int tear_down(void **state)
{
    case_destroy(((Fixture *)*state)->spec);
    free(*state);
    return 0;
}

static const Case *parse_bytes(Fixture *fixture, const char *path, const char *text, size_t length,
                               const char *const *overrides)
{
    int count = 0;
    while (overrides && overrides[count])
        count++;
    case_destroy(fixture->spec);
    fixture->notes.count = 0;
    Error error = {""};
    const Status status =
        case_parse(path, text, length, overrides, count, &fixture->spec, &fixture->notes, &error);
    assert_string_equal(error.message, "");
    assert_int_equal(status, STATUS_OK);
    return fixture->spec;
}

#define PARSE(text, ...)                                                                                     \
    parse_bytes(*state, "/cases/car.yaml", text, strlen(text), (const char *const[]){__VA_ARGS__, NULL})
#define assert_near(value, expected) assert_true(is_near(value, expected))

static bool is_near(double value, double expected)
{
    return fabs(value - expected) <= 1e-12 * fabs(expected);
}

static void assert_vec3(Vec3 vector, double x, double y, double z)
{
    assert_near(vector.v[0], x);
    assert_near(vector.v[1], y);
    assert_near(vector.v[2], z);
}

static void defaults_are_air_in_an_open_tunnel(void **state)
{
    const Case *spec = PARSE(SMALLEST, NULL);
    assert_int_equal(spec->dimensions, 3);
    assert_true(spec->fluid.density == 1.204 && spec->fluid.kinematic_viscosity == 1.516e-5);
    const FaceKind faces[3][2] = {{FACE_INLET, FACE_OUTLET}, {FACE_SLIP, FACE_SLIP}, {FACE_SLIP, FACE_SLIP}};
    assert_memory_equal(spec->grid.faces, faces, sizeof faces);
    assert_true(spec->grid.cells[0] == 32 && spec->grid.cells[1] == 16 && spec->grid.cells[2] == 8);
    assert_vec3(spec->grid.origin, -1, -1, 0);
    assert_vec3(spec->reference.lift, 0, 0, 1);
    assert_true(spec->model.precision == 32 && spec->model.mach == 0);
    assert_true(spec->start.flow == START_WIND && isnan(spec->start.noise));
    assert_int_equal(spec->output.field_count, 1);
    assert_string_equal(spec->output.fields[0].name, "fields");
    assert_int_equal(((Fixture *)*state)->notes.count, 0);
}

static void bodies_keep_their_order_and_values(void **state)
{
    const Case *spec =
        PARSE(SMALLEST "bodies:\n"
                       "  wheel:\n"
                       "    mesh: parts/bike.obj.gz\n"
                       "    unit: mm\n"
                       "    parts: ['fr-*', hub]\n"
                       "    spin: {center: [0, 0, 0.3], axis: [0, -1, 0], radius: 0.3}\n"
                       "  ball: {sphere: {centre: [1, 0, 0], diameter: 0.5}, scale: 2, rotate: [0,4,0]}\n"
                       "  post: {cylinder: {axis: [0, 1, 0], diameter: 0.1}, pivot: [1, 2, 3]}\n"
                       "  center: {box: {min: [0, 0, 0], max: [1, 1, 0]}, translate: [4, 5, 6]}\n",
              NULL);
    assert_int_equal(spec->body_count, 4);
    const Body *wheel = spec->bodies, *ball = wheel + 1, *post = wheel + 2, *sheet = wheel + 3;
    assert_string_equal(wheel->mesh, "/cases/parts/bike.obj.gz");
    assert_string_equal(wheel->place, "/cases/car.yaml:6");
    assert_true(wheel->kind == BODY_MESH && wheel->unit == 0.001 && wheel->scale == 1 &&
                wheel->part_count == 2);
    assert_string_equal(wheel->parts[1], "hub");
    assert_true(wheel->spin.present && wheel->spin.radius == 0.3 && wheel->spin.surface_speed == 40);
    assert_vec3(wheel->spin.centre, 0, 0, 0.3);
    assert_true(ball->kind == BODY_SPHERE && ball->diameter == 0.5 && ball->scale == 2 &&
                !ball->spin.present);
    assert_vec3(ball->rotate, 0, 4, 0);
    assert_true(post->kind == BODY_CYLINDER && post->length == 0);
    assert_vec3(post->axis, 0, 1, 0);
    assert_vec3(post->pivot, 1, 2, 3);
    assert_string_equal(sheet->name, "center");
    assert_int_equal(sheet->kind, BODY_BOX);
    assert_vec3(sheet->max, 1, 1, 0);
    assert_vec3(sheet->translate, 4, 5, 6);
}

static void mesh_paths_start_from_the_case_file(void **state)
{
    const char text[] = SMALLEST "bodies: {a: {mesh: ../modèle 1.stl}, b: {mesh: /b.stl}}";
    const Case *spec = parse_bytes(*state, "mes essais/é.yaml", text, strlen(text), NULL);
    char folder[PATH_MAX], expected[PATH_MAX + 64];
    assert_non_null(getcwd(folder, sizeof folder));
    snprintf(expected, sizeof expected, "%s/mes essais/../modèle 1.stl", folder);
    assert_string_equal(spec->bodies[0].mesh, expected);
    assert_string_equal(spec->bodies[1].mesh, "/b.stl");
}

static void two_corners_of_two_numbers_make_a_plane(void **state)
{
    const Case *spec = PARSE(SMALLEST, "tunnel={min: [0, 0], max: [2, 1]}", "grid.cells=[20, 10]",
                             "bodies.c={cylinder: {centre: [1, 0.5, 7], diameter: 0.1}}",
                             "bodies.c.spin={centre: [1, 0.5], radius: 0.05}");
    assert_int_equal(spec->dimensions, 2);
    assert_true(grid_is_2d(&spec->grid) && grid_centre(&spec->grid, 2, 0) == 0 && spec->grid.cell == 0.1);
    assert_vec3(spec->reference.lift, 0, 1, 0);
    assert_vec3(spec->bodies->centre, 1, 0.5, 0);
    assert_vec3(spec->bodies->axis, 0, 0, 1);
    assert_vec3(spec->bodies->spin.axis, 0, 0, 1);
    assert_non_null(strstr(((Fixture *)*state)->notes.items[0].text, "two-dimensional"));
}

static void faces_are_set_singly_or_in_pairs(void **state)
{
    const Case *spec = PARSE(SMALLEST, "tunnel.faces={ymin: symmetry, y: wall, zmin: moving}",
                             "tunnel.faces.zmax.moving=[1, 2, 0]");
    assert_true(spec->grid.faces[1][0] == FACE_SYMMETRY && spec->grid.faces[1][1] == FACE_WALL);
    assert_true(spec->grid.faces[2][0] == FACE_MOVING && spec->grid.faces[2][1] == FACE_MOVING);
    assert_vec3(spec->tunnel.face_velocity[2][0], 40, 0, 0);
    assert_vec3(spec->tunnel.face_velocity[2][1], 1, 2, 0);
    spec = PARSE(SMALLEST, "tunnel.faces.ymin=wall", "tunnel.faces.y=periodic");
    assert_int_equal(spec->grid.faces[1][0], FACE_PERIODIC);
}

static void only_open_faces_move_to_fit(void **state)
{
    const Case *spec = PARSE(SMALLEST, "grid.cell=0.3", "tunnel.faces={ymax: wall, zmin: symmetry}");
    assert_true(spec->grid.cells[0] == 14 && spec->grid.cells[1] == 7 && spec->grid.cells[2] == 4);
    assert_vec3(spec->grid.origin, -1, -1.1, 0);
    assert_vec3(spec->tunnel.max, 3.2, 1, 1.2);
    Fixture *fixture = *state;
    Error error;
    assert_int_equal(face_moves_settle(fixture->spec, NULL, &fixture->notes, &error), STATUS_OK);
    assert_string_equal(fixture->notes.items[1].text,
                        "moved the tunnel's ymin face from -1 to -1.1 m, to fit 7 cells");
    spec =
        PARSE(SMALLEST, "tunnel.max=[3, 1, 1.0000001]", "tunnel.faces.z=wall", "output.probes.p=[3, -1, 0]");
    assert_int_equal(spec->grid.cells[2], 8);
    assert_int_equal(((Fixture *)*state)->notes.count, 0);
}

static void an_override_replaces_its_alternative(void **state)
{
    const Case *spec = PARSE(SMALLEST "fluid: {kinematic_viscosity: 1}", "run.time=2", "grid.cells=[8, 4, 2]",
                             "fluid.reynolds=1e5", "reference.length=0.5");
    assert_true(spec->run.time == 2 && spec->grid.cell == 0.5);
    assert_near(spec->fluid.kinematic_viscosity, 2e-4);
    spec = PARSE(SMALLEST "fluid: {reynolds: 100}", "fluid.kinematic_viscosity=3", "run.time=2",
                 "run.steps=1e5");
    assert_true(spec->fluid.kinematic_viscosity == 3 && spec->run.time == 0 && spec->run.steps == 100000);
}

static void overrides_pass_through_shorthands(void **state)
{
    const Case *spec = PARSE(SMALLEST "start: rest\nreference: {centre: [1, 1, 1]}", "start.noise=0.25",
                             "wind.profile=uniform", "wind.profile.power=0.14", "wind.profile.height=10",
                             "reference.center=[2, 0, 0]", "reference.lift=[0, 3, 4]", "output.fields={}");
    assert_true(spec->start.flow == START_REST && spec->start.noise == 0.25);
    assert_true(spec->wind.profile == PROFILE_POWER && spec->wind.power == 0.14 && spec->wind.height == 10);
    assert_vec3(spec->reference.centre, 2, 0, 0);
    assert_vec3(spec->reference.lift, 0, 0.6, 0.8);
    assert_int_equal(spec->output.field_count, 0);
}

static void an_override_reaches_one_body(void **state)
{
    const char text[] = SMALLEST "bodies: {v1: &ball {sphere: {diameter: 1}}, v1.2: *ball}";
    const Case *spec = PARSE(text, "bodies.v1.2.sphere.diameter=2", "bodies.new.mesh=a b.stl");
    assert_true(spec->body_count == 3 && spec->bodies[0].diameter == 1 && spec->bodies[1].diameter == 2);
    assert_string_equal(spec->bodies[2].place, "--set bodies.new.mesh=a b.stl");
    assert_int_equal(PARSE(text, "bodies={}")->body_count, 0);
}

static void assert_reads_as_clean(Fixture *fixture, const char *text, size_t length)
{
    const Case *spec = parse_bytes(fixture, "car.yaml", text, length, NULL);
    assert_true(spec->wind.speed == 40 && spec->run.steps == 100000 && spec->grid.cells[0] == 32);
    assert_string_equal(spec->output.probes->name, "à côté");
}

static void editors_and_spellings_make_no_difference(void **state)
{
    const char windows[] =
        "\xef\xbb\xbfwind:\r\n  speed:\t'40'\r\ntunnel: {min: [-1,-1,0], max: [+3., 1, 1]}\r\n"
        "grid: {cell: .125, levels: 1}\r\nrun: {steps: 1E5}\r\nbodies:\r\n"
        "output: {probes: {à côté: [0, 0, 0]}, checkpoint: 0.5 H}\r\n";
    assert_reads_as_clean(*state, windows, strlen(windows));

    const uint16_t json[] =
        u"\ufeff{\"wind\":{\"speed\":\"40\"},\"grid\":{\"cell\":0.125},\"run\":{\"steps\":1e5},"
        u"\"tunnel\":{\"min\":[-1,-1,0],\"max\":[3,1,1]},"
        u"\"output\":{\"probes\":{\"à côté\":[0,0,0]}}}";
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        char bytes[sizeof json];
        for (int i = 0; i < COUNT_OF(json); i++) {
            bytes[2 * i + big_endian] = (char)(json[i] & 0xff);
            bytes[2 * i + !big_endian] = (char)(json[i] >> 8);
        }
        assert_reads_as_clean(*state, bytes, sizeof bytes - 2);
    }
}

static void parabolas_have_the_wind_speed_as_their_mean(void **state)
{
    const Case *spec = PARSE(SMALLEST, "wind.profile=parabolic", "tunnel.faces={y: wall}");
    assert_near(case_wind_at(spec, vec3(0, 0.5, 0.1)), 45);
    assert_near(case_wind_peak(spec), 60);
    spec = PARSE(SMALLEST, "wind.profile=parabolic", "tunnel.faces={y: wall, zmin: symmetry, zmax: wall}");
    assert_near(case_wind_at(spec, vec3(0, 0, 0)), 90);
    assert_near(case_wind_at(spec, vec3(0, 0, 1)), 0);
    assert_near(case_wind_peak(spec), 90);
    double sum = 0;
    for (int y = 0; y < 16; y++)
        for (int z = 0; z < 8; z++)
            sum +=
                case_wind_at(spec, vec3(0, grid_centre(&spec->grid, 1, y), grid_centre(&spec->grid, 2, z)));
    assert_true(fabs(sum / (16 * 8) - 40) < 0.2);
}

static void boundary_layers_grow_from_the_floor(void **state)
{
    const Case *spec = PARSE(SMALLEST, "wind.profile={power: 0.5, height: 0.25}");
    assert_near(case_wind_at(spec, vec3(0, 0, 0.25)), 40);
    assert_near(case_wind_at(spec, vec3(0, 0, -0.1)), 0);
    assert_near(case_wind_peak(spec), 80);
    spec =
        PARSE(SMALLEST, "wind.profile={roughness: 0.01, height: 0.09}", "tunnel={min: [0, 5], max: [1, 6]}");
    assert_near(case_wind_at(spec, vec3(0, 5.09, 0)), 40);
    assert_near(case_wind_at(spec, vec3(0, 5.99, 0)), 80);
}

static void a_floor_that_was_stored_without_roughness_stays_smooth(void **state)
{
    (void)state;
    static const char text[] = "wind: {speed: 1, profile: {roughness: 0.01, height: 1}}\n"
                               "tunnel: {min: [0, 0], max: [4, 2], faces: {ymin: wall}}\n"
                               "grid: {cell: 0.5}\n"
                               "run: {steps: 1}\n";
    Case *stored, *resumed;
    Notes notes = {0};
    Error error = {0};
    assert_int_equal(case_parse_stored("c.yaml", text, strlen(text), &stored, &error), STATUS_OK);
    assert_int_equal(
        case_parse_resumed("c.yaml", text, strlen(text), NULL, 0, stored, &resumed, &notes, &error),
        STATUS_OK);
    assert_true(stored->tunnel.roughness == 0 && resumed->tunnel.roughness == 0);
    case_destroy(stored);
    case_destroy(resumed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_air_in_an_open_tunnel),
        cmocka_unit_test(bodies_keep_their_order_and_values),
        cmocka_unit_test(mesh_paths_start_from_the_case_file),
        cmocka_unit_test(two_corners_of_two_numbers_make_a_plane),
        cmocka_unit_test(faces_are_set_singly_or_in_pairs),
        cmocka_unit_test(only_open_faces_move_to_fit),
        cmocka_unit_test(an_override_replaces_its_alternative),
        cmocka_unit_test(overrides_pass_through_shorthands),
        cmocka_unit_test(an_override_reaches_one_body),
        cmocka_unit_test(editors_and_spellings_make_no_difference),
        cmocka_unit_test(parabolas_have_the_wind_speed_as_their_mean),
        cmocka_unit_test(boundary_layers_grow_from_the_floor),
        cmocka_unit_test(a_floor_that_was_stored_without_roughness_stays_smooth),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
