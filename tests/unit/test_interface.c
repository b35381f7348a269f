/* Transfer stencils, and the shares of loads, where walls cross an interface. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "dice.h"
#include "interface/linear_fit.h"
#include "interface/stencil.h"
#include "interface/wall_share.h"

#define assert_ok(call) assert_int_equal(call, STATUS_OK)
#define assert_near(value, expected, tolerance)                                                              \
    do {                                                                                                     \
        if (!(fabs((value) - (expected)) <= (tolerance)))                                                    \
            fail_msg("%s is %.15g, not %.15g", #value, (double)(value), (double)(expected));                 \
    } while (0)

enum { SIDE = 48 }; /* fine cells, of 1 m */

/* Two levels. The finer has x over 24 and, with a corner, y over 24 too. */
typedef struct {
    Case *spec;
    Scene *scene;
    VoxelSet voxels[2];
} Rig;

static Rig rig_create(int dimensions, const char *faces, const char *body, bool has_corner)
{
    char yaml[800];
    snprintf(yaml, sizeof yaml,
             "wind: {speed: 1}\ntunnel: {min: [0, 0%s], max: [48, 48%s], faces: {%s}}\n"
             "grid: {cell: 1, levels: 2}\nbodies: {thing: {%s}}\nrun: {steps: 1}\n",
             dimensions == 3 ? ", 0" : "", dimensions == 3 ? ", 48" : "", faces, body);
    Rig rig = {0};
    Notes notes = {0};
    Error error;
    if (case_parse("c.yaml", yaml, strlen(yaml), NULL, 0, &rig.spec, &notes, &error) != STATUS_OK ||
        scene_create(rig.spec, &rig.scene, &notes, &error) != STATUS_OK)
        fail_msg("%s", error.message);
    Box fine = {{SIDE / 2, has_corner ? SIDE / 2 : 0, 0}, {SIDE, SIDE, dimensions == 3 ? SIDE : 1}};
    assert_ok(nest_complete(&rig.spec->nest, (Region[NEST_MAX_LEVELS]){region_view(&fine)}, &error));
    for (int level = 0; level < 2; level++)
        assert_ok(voxel_set_create(rig.scene, level, &rig.spec->nest.regions[level].active,
                                   &rig.voxels[level], &error));
    return rig;
}

static void rig_free(Rig *rig)
{
    voxel_set_free(&rig->voxels[0]);
    voxel_set_free(&rig->voxels[1]);
    scene_destroy(rig->scene);
    case_destroy(rig->spec);
}

static Vec3 centre_of(int level, const int64_t cell[3])
{
    return vec3_scale(vec3((double)cell[0] + 0.5, (double)cell[1] + 0.5, (double)cell[2] + 0.5), 1 << level);
}

static const Region *targets_of(const Rig *rig, int level)
{
    const NestLevel *regions = &rig->spec->nest.regions[level];
    return level == 0 ? &regions->prolonged : &regions->restricted;
}

static TransferStencil stencil_of(const Rig *rig, int level, const int64_t cell[3])
{
    TransferStencil stencil = {0};
    if (voxel_set_is_fluid(&rig->voxels[level], cell))
        (level == 0 ? stencil_of_prolongation : stencil_of_restriction)(rig->scene, &rig->voxels[!level],
                                                                        cell, &stencil);
    return stencil;
}

/* Odd about y = 0, and its mean over a cell of this size. */
static double curved(Vec3 at, double size)
{
    return (at.v[0] * at.v[0] + size * size / 12) * at.v[1] *
           (at.v[2] * at.v[2] + size * size / 12 - 7 * at.v[2]) / 1e5;
}

static void test_parabolas_are_exact_at_walls_and_mirrors(void **state)
{
    (void)state;
    Rig rig = rig_create(3, "y: symmetry, z: wall", "sphere: {centre: [6, 20, 20], diameter: 4}", false);
    int folded = 0;
    for (RegionCursor at = {0}; region_next_cell(targets_of(&rig, 0), &at);) {
        if (at.cell[1] > 8)
            continue;
        const TransferStencil stencil = stencil_of(&rig, 0, at.cell);
        const int64_t parent[3] = {at.cell[0] / 2, at.cell[1] / 2, at.cell[2] / 2};
        const bool is_at_face = parent[1] == 0 || parent[2] == 0 || parent[2] == SIDE / 2 - 1;
        assert_int_equal(stencil_prolongation_is_plain(&rig.voxels[1], parent), !is_at_face);
        assert_memory_equal(stencil.terms[0].cell, parent, sizeof parent);
        folded += is_at_face;
        double value = 0;
        Vec3 slope = {{0}};
        for (const TransferTerm *term = stencil.terms; term < stencil.terms + stencil.count; term++) {
            const double source = (term->mirrors & 2 ? -1 : 1) * curved(centre_of(1, term->cell), 2);
            value += term->weight * source;
            slope = vec3_add(slope, vec3_scale(vec3(term->slope[0], term->slope[1], term->slope[2]), source));
        }
        const Vec3 centre = centre_of(0, at.cell);
        assert_near(value, curved(centre, 1), 1e-12);
        for (int axis = 0; axis < 3; axis++) {
            Vec3 half = {{0}};
            half.v[axis] = 0.5;
            assert_near(slope.v[axis],
                        curved(vec3_add(centre, half), 1) - curved(vec3_subtract(centre, half), 1), 1e-12);
        }
    }
    assert_true(folded > 0);
    rig_free(&rig);
}

/* Returns whether it is exact for linear flows too. */
static bool assert_consistent(const TransferStencil *stencil, int level, const int64_t cell[3])
{
    double total = 0, gain = 0, miss = 0;
    for (int i = 0; i < stencil->count; i++) {
        total += stencil->terms[i].weight;
        gain += fabs(stencil->terms[i].weight);
    }
    assert_near(total, 1, 1e-10);
    assert_true(gain <= LINEAR_FIT_MOST_GAIN + 1e-10);
    for (int a = 0; a < 3; a++) {
        double place = 0, level_slope = 0, slopes[3] = {0};
        for (const TransferTerm *term = stencil->terms; term < stencil->terms + stencil->count; term++) {
            const Vec3 offset = vec3_subtract(centre_of(!level, term->cell), centre_of(level, cell));
            place += term->weight * offset.v[a];
            level_slope += term->slope[a];
            for (int b = 0; b < 3; b++)
                slopes[b] += term->slope[b] * offset.v[a] / (1 << level);
        }
        assert_near(level_slope, 0, 1e-9);
        miss += fabs(place) + fabs(slopes[a] - 1) + fabs(slopes[(a + 1) % 3]) + fabs(slopes[(a + 2) % 3]);
    }
    return miss < 0.01;
}

static void test_fits_round_a_ball_are_bounded_and_linear(void **state)
{
    (void)state;
    Rig rig = rig_create(3, "", "sphere: {centre: [26.3, 25.1, 23.4], diameter: 25}", true);
    for (int level = 0; level < 2; level++) {
        int fits = 0, exact = 0;
        for (RegionCursor at = {0}; region_next_cell(targets_of(&rig, level), &at);) {
            const double radius =
                vec3_length(vec3_subtract(centre_of(level, at.cell), vec3(26.3, 25.1, 23.4)));
            if (radius > 14.5 || !voxel_set_is_fluid(&rig.voxels[level], at.cell))
                continue;
            const TransferStencil stencil = stencil_of(&rig, level, at.cell);
            exact += assert_consistent(&stencil, level, at.cell);
            fits++;
        }
        assert_true(fits > 20 && exact >= 0.95 * fits);
    }
    rig_free(&rig);
}

static void test_nothing_passes_through_a_sheet(void **state)
{
    (void)state;
    Rig rig = rig_create(2, "", "box: {min: [4, 20.7], max: [44, 20.7]}", false);
    for (int level = 0; level < 2; level++) {
        for (RegionCursor at = {0}; region_next_cell(targets_of(&rig, level), &at);) {
            const TransferStencil stencil = stencil_of(&rig, level, at.cell);
            assert_true(stencil.count > 0);
            for (const TransferTerm *term = stencil.terms; term < stencil.terms + stencil.count; term++)
                assert_int_equal(centre_of(!level, term->cell).v[1] > 20.7,
                                 centre_of(level, at.cell).v[1] > 20.7);
        }
    }
    rig_free(&rig);
}

static void assert_mirrored(const TransferStencil *a, const TransferStencil *b, int64_t last)
{
    assert_int_equal(a->count, b->count);
    for (const TransferTerm *term = a->terms; term < a->terms + a->count; term++) {
        const int64_t cell[3] = {term->cell[0], last - term->cell[1], term->cell[2]};
        const TransferTerm *image = b->terms;
        while (memcmp(image->cell, cell, sizeof cell) != 0 || image->mirrors != term->mirrors)
            assert_true(++image < b->terms + b->count);
        assert_near(image->weight, term->weight, 1e-10);
        assert_near(image->slope[1], -term->slope[1], 1e-10);
    }
}

static void test_a_symmetric_body_has_symmetric_stencils(void **state)
{
    (void)state;
    Rig rig = rig_create(3, "", "sphere: {centre: [25.3, 24, 3.4], diameter: 19}", false);
    for (int level = 0; level < 2; level++) {
        for (RegionCursor at = {0}; region_next_cell(targets_of(&rig, level), &at);) {
            const int64_t image[3] = {at.cell[0], (SIDE >> level) - 1 - at.cell[1], at.cell[2]};
            const TransferStencil a = stencil_of(&rig, level, at.cell), b = stencil_of(&rig, level, image);
            assert_mirrored(&a, &b, (SIDE >> !level) - 1);
        }
    }
    rig_free(&rig);
}

/* Under a pressure of 1, in fine cells' faces. */
typedef struct {
    Vec3 weighted, closure;
} Push;

static void add_push(const Nest *nest, int level, const CutCell *cut, Push *push)
{
    const WallShare share = wall_share_of(nest, level, cut, cut->cut);
    const WallRole role = wall_role_of(nest, level, cut->cell);
    if (role != WALL_ROLE_SHARED) {
        assert_near(share.weight, role == WALL_ROLE_WHOLE, 0);
        assert_near(vec3_length(share.closure), 0, 1e-8);
    }
    const double face = 1 << level * (nest_is_2d(nest) ? 1 : 2);
    for (int link = 0; link < LINK_COUNT; link++) {
        const Vec3 way = vec3(link_step(link, 0), link_step(link, 1), link_step(link, 2));
        const double area = cut->cut >> link & 1 ? 16.0 / 9 / pow(4, vec3_dot(way, way)) : 0;
        push->weighted = vec3_add(push->weighted, vec3_scale(way, face * area * share.weight));
    }
    push->closure = vec3_add(push->closure, vec3_scale(share.closure, 3 * face));
}

static Push push_on(int dimensions, const char *body, bool has_corner)
{
    Rig rig = rig_create(dimensions, "", body, has_corner);
    Push push = {0};
    for (int level = 0; level < 2; level++) {
        for (RegionCursor at = {0}; region_next_cell(&rig.spec->nest.regions[level].active, &at);) {
            const CutCell *cut = voxel_set_find_cut(&rig.voxels[level], at.cell);
            if (cut)
                add_push(&rig.spec->nest, level, cut, &push);
        }
    }
    rig_free(&rig);
    return push;
}

/* The bodies are ten coarse cells across, and their forces are in units of the frontal area. */
static void assert_closed(int dimensions, const char *shape, double most_turn)
{
    uint64_t seed = 5;
    const int trials = dimensions == 2 ? 100 : 12;
    double open = 0, closed = 0;
    for (int trial = 0; trial < trials; trial++) {
        char body[300];
        const double x = uniform(&seed, 22, 28), y = uniform(&seed, 22, 28), z = uniform(&seed, 22, 28);
        const double roll = uniform(&seed, 0, most_turn), yaw = uniform(&seed, 0, most_turn);
        snprintf(body, sizeof body, "%s, rotate: [%g, 0, %g], translate: [%g, %g, %g]", shape,
                 dimensions == 3 ? roll : 0, yaw, x, y, dimensions == 3 ? z : 0);
        const Push push = push_on(dimensions, body, trial % 2);
        const Vec3 whole = vec3_add(push.weighted, push.closure);
        open += vec3_dot(push.weighted, push.weighted);
        closed += vec3_dot(whole, whole);
    }
    assert_near(sqrt(closed / trials) / pow(20, dimensions - 1), 0, 0.015);
    assert_near(sqrt(closed / open), 0, 0.5);
}

static void test_uniform_pressure_gives_no_force(void **state)
{
    (void)state;
    assert_closed(2, "cylinder: {centre: [0, 0], diameter: 20}", 0);
    assert_closed(3, "sphere: {centre: [0, 0, 0], diameter: 20}", 0);
    for (int turn = 0; turn <= 90; turn += 90) {
        assert_closed(2, "box: {min: [-10, -9.7], max: [10, 9.7]}", turn);
        assert_closed(3, "box: {min: [-10, -9.7, -10.2], max: [10, 9.7, 10.2]}", turn);
    }
}

static void test_uniform_pressure_cancels_across_a_sheet(void **state)
{
    (void)state;
    const Push push =
        push_on(2, "box: {min: [-15, 0], max: [15, 0]}, rotate: [0, 0, 17], translate: [25, 25.3, 0]", true);
    assert_near(vec3_length(vec3_add(push.weighted, push.closure)), 0, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_parabolas_are_exact_at_walls_and_mirrors),
        cmocka_unit_test(test_fits_round_a_ball_are_bounded_and_linear),
        cmocka_unit_test(test_nothing_passes_through_a_sheet),
        cmocka_unit_test(test_a_symmetric_body_has_symmetric_stencils),
        cmocka_unit_test(test_uniform_pressure_gives_no_force),
        cmocka_unit_test(test_uniform_pressure_cancels_across_a_sheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
