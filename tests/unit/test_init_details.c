/* Where init puts finer levels, on shapes whose radii and gaps are known, and what it expects them to cost.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "dice.h"
#include "plan/init/init_details.h"
#include "plan/init/init_write.h"
#include "plan/synthetic_case.h"

enum { ROUND = 96 };

typedef struct {
    char path[32];
    const char *paths[1];
    FILE *file;
    Inference inference;
    Resolution resolution;
    GridCost cost;
    SyntheticCase written;
} Trial;

static void assert_near(double value, double expected, double tolerance)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%g is not within %g of %g", value, tolerance, expected);
}

static int begin(void **state)
{
    Trial *trial = *state = calloc(1, sizeof *trial);
    snprintf(trial->path, sizeof trial->path, "/tmp/squall-sketch-XXXXXX");
    trial->paths[0] = trial->path;
    trial->file = fdopen(mkstemp(trial->path), "w");
    return !trial->file;
}

static int end(void **state)
{
    Trial *trial = *state;
    fclose(trial->file);
    unlink(trial->path);
    inference_free(&trial->inference);
    synthetic_case_free(&trial->written);
    free(trial);
    return 0;
}

static void add_face(Trial *trial, const Vec3 *corners, int count)
{
    for (int i = 0; i < count; i++)
        fprintf(trial->file, "v %.9g %.9g %.9g\n", corners[i].v[0], corners[i].v[1], corners[i].v[2]);
    fprintf(trial->file, "f");
    for (int i = 0; i < count; i++)
        fprintf(trial->file, " %d", i - count);
    fprintf(trial->file, "\n");
}

static void add_prism(Trial *trial, const Vec3 *ring, int count, Vec3 length)
{
    Vec3 far[ROUND];
    for (int i = 0; i < count; i++) {
        const Vec3 a = ring[i], b = ring[(i + 1) % count];
        add_face(trial, (Vec3[]){a, b, vec3_add(b, length), vec3_add(a, length)}, 4);
        far[count - 1 - i] = vec3_add(a, length);
    }
    add_face(trial, ring, count);
    add_face(trial, far, count);
}

static void add_box(Trial *trial, Vec3 low, Vec3 size)
{
    const Vec3 along = vec3(size.v[0], 0, 0), up = vec3(0, 0, size.v[2]);
    add_prism(trial,
              (Vec3[]){low, vec3_add(low, along), vec3_add(low, vec3_add(along, up)), vec3_add(low, up)}, 4,
              vec3(0, size.v[1], 0));
}

/* Along y. */
static void add_rod(Trial *trial, Vec3 start, double radius, double length)
{
    Vec3 ring[ROUND];
    for (int i = 0; i < ROUND; i++)
        ring[i] =
            vec3_add(start, vec3(radius * cos(2 * PI * i / ROUND), 0, radius * sin(2 * PI * i / ROUND)));
    add_prism(trial, ring, ROUND, vec3(0, length, 0));
}

/* A NACA 0012 of unit chord, whose nose has a radius of 0.016. */
static void add_half_wing(Trial *trial, Vec3 tip)
{
    Vec3 ring[ROUND];
    for (int i = 0; i < ROUND; i++) {
        const double x = (1 - cos(2 * PI * i / ROUND)) / 2;
        const double half = 0.6 * (0.2969 * sqrt(x) - x * (0.126 + x * (0.3516 - x * (0.2843 - x * 0.1036))));
        ring[i] = vec3(x, 0, i < ROUND / 2 ? half : -half);
    }
    add_prism(trial, ring, ROUND, tip);
}

static void infer(Trial *trial, MeshKind kind, FloorChoice floor)
{
    static Notes notes;
    Error error;
    fflush(trial->file);
    notes.count = 0;
    const InitRequest request = {trial->paths, 1, "m", .speed = 30, floor, kind};
    assert_int_equal(inference_create(&request, &trial->inference, &notes, &error), STATUS_OK);
}

/* Gives the number of details. */
static int choose(Trial *trial, double cell, int most_depth)
{
    Error error;
    trial->resolution = init_grid_of(&trial->inference, cell);
    trial->cost = init_grid_cost(&trial->inference, &trial->resolution);
    const double plain = trial->cost.updates;
    assert_int_equal(
        init_details_choose(&trial->inference, most_depth, &trial->resolution, &trial->cost, &error),
        STATUS_OK);
    const bool has_tail =
        trial->resolution.detail_count > 0 && trial->resolution.details[0].reason == DETAIL_TAIL;
    assert_true(has_tail || trial->cost.updates <= (trial->inference.lift_axis ? 3 : 2) * plain);
    return trial->resolution.detail_count;
}

/* Marks the shells of the case as written, which must bear out the estimate. */
static void write_case(Trial *trial, const char *words)
{
    Text yaml = {0};
    Error error;
    if (init_write(&trial->inference, &trial->resolution, NULL, &yaml, &error) != STATUS_OK ||
        synthetic_case_parse(&trial->written, "c.yaml", &yaml, &error) != STATUS_OK ||
        synthetic_case_resolve(&trial->written, NULL, 1, (SplitRequest){.most_surveyed = 1 << 20}, &error) !=
            STATUS_OK)
        fail_msg("%s", error.message);
    if (!strstr(yaml.data, words))
        fail_msg("no '%s' in\n%s", words, yaml.data);
    text_free(&yaml);
    assert_near(trial->cost.cells / (double)partition_stored_cells(&trial->written.partition), 1, 0.3);
}

static double cell_at(const Trial *trial, Vec3 point)
{
    const Nest *nest = &trial->written.spec->nest;
    return nest->grids[nest_level_at(nest, point)].cell;
}

static void a_rod_has_its_radius_and_hides_what_is_inside_it(void **state)
{
    Trial *trial = *state;
    add_rod(trial, vec3(0, -1, 0), 0.1, 2);
    add_box(trial, vec3(-0.05, -0.9, -0.05), vec3(0.1, 1.8, 0.1));
    infer(trial, KIND_BLUFF, FLOOR_NONE);
    const WettedSurface *surface = &trial->inference.surface;
    assert_near(surface->count * surface->point_area, 2 * PI * 0.1 * 2.1, 0.02);
    int right = 0;
    for (int i = 0; i < surface->count; i++)
        right += fabs(surface->points[i].radius - 0.1) < 0.015;
    assert_true(right > 0.85 * surface->count);
}

static void edges_chamfers_and_rough_facets_are_left_alone(void **state)
{
    Trial *trial = *state;
    uint64_t seed = 1;
    Vec3 ring[ROUND] = {{{1, 0, 0}}, {{1, 0, -0.5}}, {{0, 0, -0.5}}, {{0, 0, -0.04}}};
    for (int i = 4; i < ROUND; i++)
        ring[i] = vec3(0.01 * i, 0, i < 20 ? 0 : uniform(&seed, -0.001, 0.001));
    add_prism(trial, ring, ROUND, vec3(0, 1, 0));
    infer(trial, KIND_BLUFF, FLOOR_NONE);
    for (int halvings = 4; halvings < 10; halvings++)
        assert_int_equal(choose(trial, ldexp(1, -halvings), 2), 0);
}

static void a_straight_wing_gets_one_box_at_its_nose(void **state)
{
    Trial *trial = *state;
    add_half_wing(trial, vec3(0, 1, 0));
    infer(trial, KIND_WING, FLOOR_NONE);
    assert_int_equal(choose(trial, 0.0005, 2), 0);
    assert_int_equal(choose(trial, 0.008, 0), 0);
    assert_int_equal(choose(trial, 0.008, 2), 1);
    write_case(trial, "\"leading-edge\"");
    assert_true(cell_at(trial, vec3(0, 0.01, 0)) <= 0.004 && cell_at(trial, vec3(0, 0.99, 0)) <= 0.004);
    assert_true(cell_at(trial, vec3(0.5, 0.5, 0.06)) == 0.008 && cell_at(trial, vec3(1, 0.5, 0)) == 0.008);
}

static void a_swept_nose_is_covered_from_tip_to_tip(void **state)
{
    Trial *trial = *state;
    add_half_wing(trial, vec3(1, 2, 0.2));
    add_half_wing(trial, vec3(1, -2, 0.2));
    infer(trial, KIND_WING, FLOOR_NONE);
    assert_true(choose(trial, 0.01, 2) > 1);
    write_case(trial, "\"leading-edge-left\"");
    for (int i = -100; i <= 100; i++)
        assert_true(cell_at(trial, vec3(0.01 * abs(i), 0.02 * i, 0.002 * abs(i))) <= 0.005);
    assert_true(cell_at(trial, vec3(1.2, 1, 0.15)) == 0.01);
}

/* The wing's chord is 1, and the tail's 0.6. */
static void infer_aircraft(Trial *trial, const char *before_tail)
{
    add_half_wing(trial, vec3(0, 2.4, 0));
    add_half_wing(trial, vec3(0, -2.4, 0));
    add_box(trial, vec3(-1, -0.2, -0.2), vec3(3.8, 0.4, 0.4));
    fputs(before_tail, trial->file);
    add_box(trial, vec3(2.6, -0.9, 0), vec3(0.6, 1.8, 0.05));
    infer(trial, KIND_AUTO, FLOOR_NONE);
}

static void a_tail_with_few_cells_gets_a_shell(void **state)
{
    Trial *trial = *state;
    infer_aircraft(trial, "g stabiliser\n");
    assert_true(choose(trial, 0.015, 2) > 0 && trial->resolution.details[0].reason != DETAIL_TAIL);
    assert_int_equal(choose(trial, 0.2, 2), 0);
    assert_int_equal(choose(trial, 0.1, 2), 1);
    assert_near(trial->resolution.details[0].size, 0.6, 0.06);
    write_case(trial, "parts: [\"stabiliser\"]");
    assert_true(cell_at(trial, vec3(2.9, 0.8, 0.1)) == 0.025 && cell_at(trial, vec3(0.5, 2, 0.1)) == 0.1);
}

static void a_box_holds_a_tail_through_a_polar(void **state)
{
    Trial *trial = *state;
    infer_aircraft(trial, "");
    assert_int_equal(choose(trial, 0.05, 2), 1);
    write_case(trial, "\"tail\"");
    const double arm = 3.2 - 0.25;
    for (int degrees = -5; degrees <= 10; degrees += 5) {
        const double pitch = degrees * PI / 180;
        assert_true(cell_at(trial, vec3(0.25 + arm * cos(pitch), -0.9, -arm * sin(pitch))) == 0.025);
    }
    assert_true(cell_at(trial, vec3(0.5, 2, 0.1)) == 0.05);
}

static void mirrors_are_refined_by_name(void **state)
{
    Trial *trial = *state;
    fprintf(trial->file, "g shell\n");
    add_box(trial, vec3(0, -0.9, 0.4), vec3(4, 1.8, 1));
    fprintf(trial->file, "g mirror.l\n");
    add_rod(trial, vec3(1, -1.2, 1.1), 0.08, 0.3);
    fprintf(trial->file, "g mirror[r]\n");
    add_rod(trial, vec3(1, 0.9, 1.1), 0.08, 0.3);
    infer(trial, KIND_CAR, FLOOR_MOVING);
    assert_int_equal(choose(trial, 0.025, 1), 2);
    write_case(trial, "parts: [\"mirror[r]\"]");
    assert_true(cell_at(trial, vec3(0.92, -1.1, 1.1)) == 0.0125 &&
                cell_at(trial, vec3(0.92, 1.1, 1.1)) == 0.0125);
    assert_true(cell_at(trial, vec3(3, 0, 1.4)) == 0.025);
}

static void a_low_splitter_is_refined_and_a_tyre_is_not(void **state)
{
    Trial *trial = *state;
    add_box(trial, vec3(0, -0.9, 0.4), vec3(4, 1.8, 1));
    add_box(trial, vec3(0, -0.9, 0.06), vec3(0.4, 1.8, 0.34));
    add_rod(trial, vec3(3, -0.9, 0.45), 0.45, 1.8);
    infer(trial, KIND_CAR, FLOOR_MOVING);
    const WettedSurface *surface = &trial->inference.surface;
    for (const WettedPoint *point = surface->points; point < surface->points + surface->count; point++)
        assert_false(point->gap > 0.005 && point->gap < 0.055 && point->faces_floor &&
                     fabs(point->position.v[1]) < 0.8);
    assert_int_equal(choose(trial, 0.02, 1), 1);
    write_case(trial, "\"ground-clearance\"");
    assert_true(cell_at(trial, vec3(0.2, 0, 0.03)) == 0.01 && cell_at(trial, vec3(2.9, 0, 0.005)) == 0.02);
}

static void a_town_has_shells_in_its_streets_and_a_box_in_its_lane(void **state)
{
    Trial *trial = *state;
    for (int i = 0; i < 25; i++)
        add_box(trial, vec3(44 * (i % 5), 44 * floor(i / 5.0), 0), vec3(20, i == 7 ? 40 : 20, 20));
    infer(trial, KIND_AUTO, FLOOR_AUTO);
    assert_near(trial->inference.building_size, 20, 1e-3);
    assert_near(trial->inference.street_width, 24, 1e-2);
    assert_int_equal(choose(trial, 1, 1), 1);
    write_case(trial, "\"lane\"");
    assert_true(cell_at(trial, vec3(98, 86, 5)) == 0.5 && cell_at(trial, vec3(32, 10, 5)) == 1);
    assert_true(cell_at(trial, vec3(100, 100, 45)) > 1);
}

int main(void)
{
#define TRIAL(name) cmocka_unit_test_setup_teardown(name, begin, end)
    const struct CMUnitTest tests[] = {
        TRIAL(a_rod_has_its_radius_and_hides_what_is_inside_it),
        TRIAL(edges_chamfers_and_rough_facets_are_left_alone),
        TRIAL(a_straight_wing_gets_one_box_at_its_nose),
        TRIAL(a_swept_nose_is_covered_from_tip_to_tip),
        TRIAL(a_tail_with_few_cells_gets_a_shell),
        TRIAL(a_box_holds_a_tail_through_a_polar),
        TRIAL(mirrors_are_refined_by_name),
        TRIAL(a_low_splitter_is_refined_and_a_tyre_is_not),
        TRIAL(a_town_has_shells_in_its_streets_and_a_box_in_its_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
