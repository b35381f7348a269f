/* The levels and time steps that cases ask for: some worked out by hand, and random ones. */
#include "refined_case.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "case/model_defaults.h"
#include "case/refinement.h"
#include "dice.h"

/* A finest cell is a metre, so level 0's indices are coordinates. */
#define COMMON "wind: {speed: 1}\nrun: {steps: 100000}\ngrid: {cell: 1, levels: 2}\n"
#define PLANE COMMON "tunnel: {min: [0, 0], max: [512, 256]}\n"
#define SPACE COMMON "tunnel: {min: [0, 0, 0], max: [1024, 256, 256]}\n"
#define SQUARE "bodies.b.box={min: [100, 120], max: [164, 184]}"
#define LEAST "grid.margin=0", "grid.wake=0"
#define BOX_2D(x0, y0, x1, y1)                                                                               \
    {                                                                                                        \
        {x0, y0, 0},                                                                                         \
        {                                                                                                    \
            x1, y1, 1                                                                                        \
        }                                                                                                    \
    }

typedef struct {
    int level;
    Box cells;
} LevelBox;

/* Every level but the coarsest is the union of its boxes. It destroys the case. */
static void assert_boxes(Refined refined, const LevelBox *boxes, int count)
{
    const Nest *nest = &refined.spec->nest;
    for (int level = 0; level < nest_coarsest(nest); level++) {
        Box own[4];
        int own_count = 0;
        for (int i = 0; i < count; i++)
            if (boxes[i].level == level)
                own[own_count++] = boxes[i].cells;
        Region expected = {0};
        Error error;
        assert_int_equal(region_of_boxes(own, own_count, &expected, &error), STATUS_OK);
        assert_int_equal(nest->regions[level].extent.count, expected.count);
        for (int64_t i = 0; i < expected.count; i++)
            assert_box(nest->regions[level].extent.boxes[i], expected.boxes[i]);
        region_free(&expected);
    }
    assert_reads_back(&refined);
    case_destroy(refined.spec);
}
#define ASSERT_BOXES(refined, ...)                                                                           \
    assert_boxes(refined, (LevelBox[]){__VA_ARGS__}, COUNT_OF(((LevelBox[]){__VA_ARGS__})))

/* Checks that this is the only note, or that there is none, and passes the case on. */
static Refined noting(const char *words, Refined refined)
{
    assert_int_equal(refined.notes.count, words != NULL);
    if (words && !refined_has_note(&refined, words))
        fail_msg("expected \"%s\" in \"%s\"", words, refined.notes.items[0].text);
    return refined;
}

static void one_box_grows_only_as_the_rules_demand(void **state)
{
    (void)state;
    const struct {
        const char *request;
        Box cells;
    } rows[] = {
        {"grid.refine.a={min: [40, 20], max: [56, 60]}", BOX_2D(40, 20, 56, 60)},
        {"grid.refine.a={min: [39.999999, 20], max: [80, 60.000001]}", BOX_2D(40, 20, 80, 60)},
        {"grid.refine.a={min: [39.99999, 21], max: [79, 60.00001]}", BOX_2D(38, 20, 80, 62)},
        {"grid.refine.a={min: [100, 61], max: [100, 61]}", BOX_2D(92, 54, 108, 70)},
        {"grid.refine.a={min: [4, 4], max: [508, 252]}", BOX_2D(4, 4, 508, 252)},
        {"grid.refine.a={min: [3, 2], max: [5, 253]}", BOX_2D(0, 0, 8, 256)},
        {"grid.refine.a={min: [512, 6], max: [512, 8]}", BOX_2D(504, 0, 512, 16)},
    };
    for (int i = 0; i < COUNT_OF(rows); i++)
        ASSERT_BOXES(noting(NULL, REFINED(PLANE, rows[i].request)), {0, rows[i].cells});
    ASSERT_BOXES(
        noting("--set grid.refine.a={min: [400, -5], max: [900, 30]}: clipped \"a\" to the tunnel, which "
               "leaves min: [400, 0], max: [512, 30]",
               REFINED(PLANE, "grid.refine.a={min: [400, -5], max: [900, 30]}")),
        {0, BOX_2D(400, 0, 512, 30)});
}

static void periodic_faces_get_two_interfaces_or_none(void **state)
{
    (void)state;
    ASSERT_BOXES(REFINED(PLANE, "tunnel.faces.y=periodic", "grid.refine.a={min: [40, 4], max: [80, 30]}"),
                 {0, BOX_2D(40, 4, 80, 30)});
    ASSERT_BOXES(REFINED(PLANE, "tunnel.faces.y=periodic", "grid.refine.a={min: [40, 3], max: [80, 30]}"),
                 {0, BOX_2D(40, 0, 80, 256)});
    ASSERT_BOXES(REFINED(SPACE, "tunnel.faces.z=periodic", "tunnel.max=[1024, 256, 4]", "grid.levels=3",
                         "grid.refine.a={min: [100, 48, 1], max: [140, 80, 1]}"),
                 {1, {{42, 16, 0}, {78, 48, 2}}}, {0, {{100, 48, 0}, {140, 80, 4}}});
}

static void boxes_give_their_union(void **state)
{
    (void)state;
    const char *first = "grid.refine.a={min: [40, 20], max: [60, 40]}";
    ASSERT_BOXES(REFINED(PLANE, first, "grid.refine.b={min: [62, 20], max: [120, 60]}"),
                 {0, BOX_2D(40, 20, 60, 40)}, {0, BOX_2D(62, 20, 120, 60)});
    ASSERT_BOXES(REFINED(PLANE, first, "grid.refine.b={min: [50, 30], max: [120, 60]}"),
                 {0, BOX_2D(40, 20, 60, 40)}, {0, BOX_2D(50, 30, 120, 60)});
}

static void parents_grow_round_their_children(void **state)
{
    (void)state;
    const char *child = "grid.refine.a={min: [100, 0], max: [142, 80]}";
    ASSERT_BOXES(REFINED(PLANE, "grid.levels=4", child), {2, BOX_2D(12, 0, 48, 32)},
                 {1, BOX_2D(42, 0, 80, 48)}, {0, BOX_2D(100, 0, 142, 80)});
    ASSERT_BOXES(REFINED(PLANE, "grid.levels=3", child,
                         "grid.refine.b={min: [8, 160], max: [40, 200], level: 1}",
                         "grid.refine.c={min: [0, 0], max: [500, 200], level: 2}"),
                 {1, BOX_2D(4, 80, 20, 100)}, {1, BOX_2D(42, 0, 80, 48)}, {0, BOX_2D(100, 0, 142, 80)});
    assert_boxes(REFINED(PLANE, "grid.levels=1", child), NULL, 0);
    ASSERT_BOXES(noting("level 1 covers the whole tunnel, so a coarser level does nothing; grid.levels 2",
                        REFINED(PLANE, "grid.levels=3", "grid.refine.a={min: [20, 20], max: [492, 236]}")),
                 {1, BOX_2D(0, 0, 256, 128)}, {0, BOX_2D(20, 20, 492, 236)});
}

static void bodies_get_margins_and_wakes(void **state)
{
    (void)state;
    ASSERT_BOXES(noting(NULL, REFINED(PLANE, "grid.levels=3", "grid.margin=0.25", "grid.wake=1.5", SQUARE)),
                 {1, BOX_2D(34, 44, 178, 108)}, {0, BOX_2D(84, 104, 260, 200)});
    /* The width is the smaller one across the stream, 40, and then a quarter of the length, 60. */
    ASSERT_BOXES(REFINED(SPACE, "grid.margin=0.5", "grid.wake=2",
                         "bodies.b.box={min: [100, 80, 100], max: [200, 160, 140]}"),
                 {0, {{80, 60, 80}, {280, 180, 160}}});
    ASSERT_BOXES(REFINED(SPACE, "grid.margin=0.5", "grid.wake=2",
                         "bodies.b.box={min: [100, 80, 100], max: [340, 160, 140]}"),
                 {0, {{70, 50, 70}, {460, 190, 170}}});

    const char *low = "bodies.b.box={min: [100, 30], max: [164, 94]}";
    ASSERT_BOXES(REFINED(PLANE, "grid.margin=0.25", "grid.wake=1.5", low), {0, BOX_2D(84, 0, 260, 110)});
    ASSERT_BOXES(REFINED(PLANE, "grid.margin=0.25", "grid.wake=1.5", low, "tunnel.faces.y=periodic"),
                 {0, BOX_2D(84, 14, 260, 110)});
}

static void a_default_box_has_its_layers(void **state)
{
    (void)state;
    /* The square lies on grid lines, so it touches cells 99 to 164 along x. */
    ASSERT_BOXES(REFINED(PLANE, "grid.levels=3", LEAST, SQUARE), {1, BOX_2D(34, 44, 98, 108)},
                 {0, BOX_2D(86, 106, 178, 198)});
    ASSERT_BOXES(noting(NULL, REFINED(PLANE, LEAST, "bodies.b.box={min: [100.5, 16.5], max: [163.5, 39.5]}",
                                      "grid.refine.a={min: [88, 4], max: [176, 52]}")),
                 {0, BOX_2D(88, 4, 176, 52)});
    ASSERT_BOXES(
        noting(NULL, REFINED(SPACE, LEAST, "bodies.wing.box={min: [100, 0, 120], max: [164, 256, 130]}")),
        {0, {{86, 0, 106}, {178, 256, 144}}});
    ASSERT_BOXES(REFINED(PLANE, LEAST, SQUARE, "grid.layers=1"), {0, BOX_2D(90, 110, 174, 194)});
    ASSERT_BOXES(REFINED(PLANE, "grid.levels=3", LEAST, SQUARE, "grid.layers=30"),
                 {1, BOX_2D(18, 28, 114, 124)}, {0, BOX_2D(68, 88, 196, 216)});
}

static void boxes_begin_at_the_box_level_or_at_the_body_s(void **state)
{
    (void)state;
    const char *cut = "grid.refine.a={min: [150, 140], max: [200, 160]}";
    ASSERT_BOXES(noting(NULL, REFINED(PLANE, "grid.levels=3", SQUARE, "bodies.b.level=1", cut)),
                 {1, BOX_2D(34, 44, 178, 108)}, {0, BOX_2D(150, 140, 200, 160)});
    /* The margin of 32 m and the wake of 96 m are now those of level 1. Bounds stand in for the shell. */
    ASSERT_BOXES(REFINED(PLANE, "grid.levels=3", SQUARE, "grid.box_level=1", "grid.margin=0.5"),
                 {1, BOX_2D(34, 44, 130, 108)}, {0, BOX_2D(86, 106, 178, 198)});
}

static void assert_shells(const char *expected, const char *const *overrides)
{
    const char *yaml = PLANE "bodies: {a: {mesh: a.stl}, b: {mesh: b.stl}}";
    int count = 0;
    while (overrides[count])
        count++;
    Case *spec;
    Notes notes = {0};
    Error error;
    if (case_parse("c.yaml", yaml, strlen(yaml), overrides, count, &spec, &notes, &error) != STATUS_OK)
        fail_msg("%s", error.message);
    Text found = {0};
    text_append(&found, "%s", "");
    for (Shell shell = {0}; refinement_next_shell(spec, &shell);)
        text_append(&found, "%s%s %d %g; ", spec->bodies[shell.body].name,
                    shell.entry && shell.entry->part_count ? shell.entry->parts[0] : "", shell.level,
                    shell.distance);
    assert_string_equal(found.data, expected);
    text_free(&found);
    case_destroy(spec);
}
#define ASSERT_SHELLS(expected, ...)                                                                         \
    assert_shells(expected, (const char *const[]){"grid.levels=5", __VA_ARGS__, NULL})

static void surfaces_get_shells_below_their_boxes(void **state)
{
    (void)state;
    const char *nose = "grid.refine.nose={body: b, parts: /nose}";
    ASSERT_SHELLS("", nose);
    ASSERT_SHELLS("a 0 12; b 1 24; ", "grid.box_level=3", "bodies.b.level=1");
    ASSERT_SHELLS("a 0 20; a 1 40; a 2 80; b 2 80; ", "grid.box_level=3", "bodies.b.level=2",
                  "grid.layers=20");
    ASSERT_SHELLS("b/nose 0 8; ", "bodies.b.level=2", nose, "grid.layers=2", "grid.refine.nose.distance=7");
    ASSERT_SHELLS("b/nose 0 50; b/nose 1 34; ", "bodies.b.level=2", nose, "grid.layers=17",
                  "grid.refine.nose.distance=50");
    ASSERT_SHELLS("a 2 100; ", "grid.refine.far={body: a, level: 2, distance: 100}",
                  "grid.refine.idle={body: a, level: 4, distance: 100}");
}

static void walls_are_chosen_for_the_cell_at_the_body(void **state)
{
    (void)state;
    const char *yaml = PLANE "fluid: {kinematic_viscosity: 2e-6}\n"
                             "bodies: {b: {box: {min: [10, 10], max: [11, 11]}, level: 2}}";
    /* At Re 500,000, a cell of a thousandth of the length gives a y+ of 11.4. */
    for (int level = 0; level < 3; level++) {
        char own[32];
        snprintf(own, sizeof own, "bodies.b.level=%d", level);
        Refined refined =
            REFINED(yaml, "grid={cell: 0.00025, levels: 3, refine: {a: {min: [0, 0], max: [1, 1]}}}", own);
        assert_true(fabs(model_y_plus(refined.spec, refined.lattice.scales) - ldexp(2.855, level)) < 0.01);
        assert_int_equal(refined.spec->model.walls, level > 0 ? WALLS_MODELLED : WALLS_RESOLVED);
        case_destroy(refined.spec);
    }
    const struct {
        const char *request;
        int level;
    } rows[] = {{"grid.refine.b={body: b, level: 1}", 1},
                {"grid.refine.b={min: [100, 120], max: [164, 184], level: 1}", 1},
                {"grid.refine.b={min: [101, 120], max: [164, 184], level: 1}", 2}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Refined refined = REFINED(PLANE, "grid.levels=3", SQUARE, "bodies.b.level=2", rows[i].request,
                                  "grid.refine.a={min: [0, 0], max: [1, 1]}");
        const Body *body = refined.spec->bodies;
        assert_int_equal(refinement_body_level(refined.spec, 0, (Bounds){body->min, body->max}),
                         rows[i].level);
        case_destroy(refined.spec);
    }
}

static void a_resumed_case_keeps_the_stored_levels_and_keys(void **state)
{
    (void)state;
    const char *yaml = PLANE "bodies: {b: {box: {min: [100, 120], max: [164, 184]}}}";
    Refined stored = REFINED(yaml, "grid.layers=20", "grid.box_level=1");
    Box odd[] = {BOX_2D(60, 80, 220, 200), BOX_2D(200, 190, 300, 220)};
    Region marks[NEST_MAX_LEVELS] = {{0}};
    Case *spec;
    Error error;
    assert_int_equal(region_of_boxes(odd, COUNT_OF(odd), marks, &error), STATUS_OK);
    assert_int_equal(nest_complete(&stored.spec->nest, marks, &error), STATUS_OK);
    assert_int_equal(
        case_parse_resumed("c.yaml", yaml, strlen(yaml), NULL, 0, stored.spec, &spec, &stored.notes, &error),
        STATUS_OK);
    assert_true(refined_has_note(&stored, "not the defaults, of grid.layers, grid.box_level"));
    assert_false(refinement_next_shell(spec, &(Shell){0}));
    assert_int_equal(refinement_complete_nest(spec, NULL, NULL, &stored.notes, &error), STATUS_OK);
    assert_same_nest(&spec->nest, &stored.spec->nest);
    region_free(marks);
    case_destroy(spec);
    case_destroy(stored.spec);
}

static void the_tunnel_holds_whole_coarsest_cells(void **state)
{
    (void)state;
    Refined moved = noting("xmax face from 505 to 512 m, to fit 64 coarsest cells",
                           REFINED(PLANE, "grid.levels=4", "tunnel.max=[505, 256]", LEAST, SQUARE));
    Refined counted = REFINED(PLANE, "grid.levels=4", "grid.cells=[64, 32]", LEAST, SQUARE);
    assert_true(counted.spec->grid.cell == 1);
    assert_box(box_of_size(counted.spec->grid.cells), (Box)BOX_2D(0, 0, 512, 256));
    assert_box(region_bounds(&counted.spec->nest.regions[3].extent), (Box)BOX_2D(0, 0, 64, 32));
    assert_same_nest(&moved.spec->nest, &counted.spec->nest);
    case_destroy(moved.spec);
    case_destroy(counted.spec);
}

static void the_finest_level_steps_as_a_uniform_grid_would(void **state)
{
    (void)state;
    /* The cell Reynolds number is 20 on level 0, and 80 on level 2. */
    const char *yaml = PLANE "fluid: {kinematic_viscosity: 0.05, acceleration: [0.001, 0]}\n";
    Refined uniform = REFINED(yaml, SQUARE, "grid.levels=1"), nested = REFINED(yaml, SQUARE, "grid.levels=3");
    const Lattice finest = lattice_refined(&nested.lattice, 4);
    assert_memory_equal(&finest, &uniform.lattice, offsetof(Lattice, steps));
    assert_true(nested.lattice.smagorinsky == 0);
    assert_int_equal(nested.lattice.steps, 100000);
    assert_int_equal(uniform.lattice.ramp_steps, 1774);
    assert_int_equal(nested.lattice.ramp_steps, 444);
    case_destroy(uniform.spec);
    case_destroy(nested.spec);
    /* On level 2 it is 0.93. */
    case_destroy(
        noting("the relaxation time is 2.23 steps",
               REFINED(yaml, SQUARE, "grid.levels=3", "fluid.kinematic_viscosity=10", "model.mach=0.1"))
            .spec);
}

static void changed_grid_keys_are_named(void **state)
{
    (void)state;
    const char *box = "grid.refine.a={min: [40, 20], max: [60, 40]}";
    Refined before = REFINED(PLANE, box);
    Refined after =
        REFINED(PLANE, box, "grid.levels=3", "grid.wake=7", "grid.layers=9", "grid.refine.a.max=[60, 50]",
                "output.every=1", "grid.refine.b={min: [0, 0], max: [9, 9]}");
    Text keys = {0};
    Error error;
    assert_int_equal(case_list_changes(before.spec, after.spec, &keys, &error), STATUS_OK);
    assert_string_equal(keys.data, "grid.levels, grid.layers, grid.wake, grid.refine.a.max, grid.refine.b");
    text_free(&keys);
    case_destroy(before.spec);
    case_destroy(after.spec);
}

static void a_half_model_and_a_periodic_span_get_the_boxes_of_the_whole(void **state)
{
    (void)state;
    ASSERT_BOXES(REFINED(PLANE, "bodies.b.box={min: [100, 0], max: [164, 32]}", "tunnel.faces.ymin=symmetry",
                         "grid.margin=0.5", "grid.wake=1"),
                 {0, BOX_2D(68, 0, 228, 64)});
    ASSERT_BOXES(REFINED(SPACE, "bodies.b.box={min: [100, 96, 0], max: [164, 160, 8]}",
                         "tunnel={min: [0, 0, 0], max: [512, 256, 8], faces: {z: periodic}}",
                         "grid.margin=0.5", "grid.wake=1"),
                 {0, {{68, 64, 0}, {228, 192, 8}}});
}

static void slip_faces_share_what_the_coarsest_cells_add(void **state)
{
    (void)state;
    const Refined refined = REFINED(PLANE, "tunnel.max=[512, 130]", "grid.levels=6",
                                    "grid.refine.a={min: [250, 60], max: [251, 61]}");
    assert_true(refined_has_note(&refined, "faces along y out by 15 m, to fit 5 coarsest cells"));
    assert_int_equal(refined.notes.items[0].kind, NOTE_WARNING);
    assert_true(refined.spec->tunnel.min.v[1] == -15 && refined.spec->tunnel.max.v[1] == 145);
    assert_reads_back(&refined);
    case_destroy(refined.spec);
}

typedef struct {
    uint64_t seed;
    int dimensions, levels;
    double cell;
    Vec3 min, size;
} Generator;

static void add_corners(const Generator *generator, Bounds bounds, Text *yaml)
{
    for (int corner = 0; corner < 2; corner++) {
        text_append(yaml, corner ? "max: [" : "min: [");
        for (int axis = 0; axis < generator->dimensions; axis++)
            text_append(yaml, "%.17g, ", (corner ? bounds.max : bounds.min).v[axis]);
        text_append(yaml, "], ");
    }
}

static void add_tunnel(Generator *generator, int least_cells, int most_cells, Text *yaml)
{
    static const char *const kinds[] = {"slip", "wall", "symmetry", "outlet", "{moving: [0, 0, 0]}", "inlet"};
    text_append(yaml, "wind: {speed: 1}\nrun: {steps: 9}\ntunnel: {faces: {");
    const bool blows = pick(&generator->seed, 2);
    for (int axis = 0; axis < generator->dimensions; axis++) {
        const bool periodic = (axis > 0 || !blows) && pick(&generator->seed, 3) == 0;
        const int choices = axis > 0 ? 5 + blows : 3;
        const char *low = kinds[pick(&generator->seed, choices)],
                   *high = kinds[pick(&generator->seed, choices)];
        if (periodic)
            text_append(yaml, "%c: periodic, ", 'x' + axis);
        else if (axis > 0 || !blows)
            text_append(yaml, "%cmin: %s, %cmax: %s, ", 'x' + axis, low, 'x' + axis, high);
        const int cells = least_cells + (periodic ? 1 : 4) +
                          pick(&generator->seed, pick(&generator->seed, 4) ? most_cells : 6);
        generator->min.v[axis] = uniform(&generator->seed, -50, 50) * generator->cell;
        generator->size.v[axis] = ldexp(cells * generator->cell, generator->levels - 1);
    }
    text_append(yaml, "}, ");
    add_corners(generator, (Bounds){generator->min, vec3_add(generator->min, generator->size)}, yaml);
    text_append(yaml, "}\n");
}

/* In the tunnel; some lie on its faces, and some on grid lines. */
static Bounds random_bounds(Generator *generator, double largest_share, bool may_be_flat)
{
    Bounds bounds = {generator->min, generator->min};
    for (int axis = 0; axis < generator->dimensions; axis++) {
        const double size = generator->size.v[axis];
        const double length = may_be_flat && pick(&generator->seed, 5) == 0
                                  ? 0
                                  : size * uniform(&generator->seed, 0.01, 1) * largest_share;
        const double start = uniform(&generator->seed, 0, size - length);
        const double starts[] = {0, size - length, floor(start / generator->cell) * generator->cell, start};
        bounds.min.v[axis] += starts[size_min(pick(&generator->seed, 12), 3)];
        bounds.max.v[axis] = bounds.min.v[axis] + length;
    }
    return bounds;
}

/* The first box or body is of level 0. A third of the other entries follow a body, if there is one. */
static void add_entry(Generator own, int index, int bodies, double largest_share, bool is_body, Text *yaml)
{
    own.seed ^= (uint64_t)(index + 1) * 0x9e3779b97f4a7c15U;
    text_append(yaml, "%d: {level: %d, ", index, index > 0 ? pick(&own.seed, own.levels) : 0);
    if (!is_body && bodies > 0 && pick(&own.seed, 3) == 0) {
        text_append(yaml, "body: %d, ", pick(&own.seed, bodies));
        text_append(yaml, "distance: %.17g}, ", own.cell * 40 * pick(&own.seed, 3));
        return;
    }
    text_append(yaml, "%s", is_body ? "box: {" : "");
    add_corners(&own, random_bounds(&own, largest_share, !is_body), yaml);
    text_append(yaml, "%s}, ", is_body ? "}" : "");
}

/* The same entries go into the two texts in opposite orders. */
static void add_grid_and_bodies(Generator *generator, int entries, int bodies, double largest_share,
                                Text yaml[2])
{
    text_append(&yaml[0], "grid: {cell: %.17g, levels: %d, %s", generator->cell, generator->levels,
                pick(&generator->seed, 2) ? "margin: 0, wake: 0, " : "");
    text_append(&yaml[0], "layers: %d, ", 1 + pick(&generator->seed, 30));
    text_append(&yaml[0], "box_level: %d, refine: {", pick(&generator->seed, generator->levels));
    text_append(&yaml[1], "%s", yaml[0].data);
    for (int are_bodies = 0; are_bodies < 2; are_bodies++) {
        const int count = are_bodies ? bodies : entries;
        pick(&generator->seed, 1);
        for (int reversed = 0; reversed < 2; reversed++) {
            for (int i = 0; i < count; i++)
                add_entry(*generator, reversed ? count - 1 - i : i, bodies, largest_share, are_bodies,
                          &yaml[reversed]);
            text_append(&yaml[reversed], are_bodies ? "}\n" : "}}\nbodies: {");
        }
    }
}

/* `reach` is in metres. */
static void assert_held(const Case *spec, Bounds bounds, int64_t level, double reach)
{
    const Grid *grid = &spec->nest.grids[level];
    Box cells = box_of_size(grid->cells);
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const double low = (bounds.min.v[axis] - reach - grid->origin.v[axis]) / grid->cell;
        const double high = (bounds.max.v[axis] + reach - grid->origin.v[axis]) / grid->cell;
        cells.lo[axis] = size_max(cells.lo[axis], (int64_t)floor(low + 1e-5));
        cells.hi[axis] = size_min(cells.hi[axis], (int64_t)ceil(high - 1e-5));
    }
    assert_int_equal(region_cells_within(&spec->nest.regions[level].extent, cells), box_cells(cells));
}

static void assert_has_layers(const Case *spec, const Body *body, int64_t first_level, double distance)
{
    for (int64_t level = first_level; level < spec->refinement.levels; level++)
        assert_held(
            spec, (Bounds){body->min, body->max}, level,
            fmax(distance, (double)size_max(spec->refinement.layers, 8) * spec->nest.grids[level].cell));
}

static void assert_requests_are_held(const Case *spec)
{
    for (int i = 0; i < spec->body_count; i++)
        assert_has_layers(spec, &spec->bodies[i], spec->bodies[i].level, 0);
    for (int i = 0; i < spec->refinement.entry_count; i++) {
        const RefineEntry *entry = &spec->refinement.entries[i];
        if (entry->is_box) {
            assert_held(spec, entry->bounds, entry->level, 0);
            continue;
        }
        assert_string_equal(spec->bodies[entry->body].name, entry->body_name);
        assert_has_layers(spec, &spec->bodies[entry->body], entry->level, entry->distance);
    }
    for (int level = 1; level < nest_levels(&spec->nest); level++)
        assert_true(spec->nest.regions[level].covered[NEST_OVERLAP].count > 0);
}

static void random_cases_get_what_they_ask_for_in_any_order(void **state)
{
    (void)state;
    Generator generator = {.seed = 1};
    for (int trial = 0; trial < 300; trial++) {
        generator.dimensions = 2 + pick(&generator.seed, 2);
        generator.levels = 1 + pick(&generator.seed, 5);
        generator.cell = uniform(&generator.seed, 0.001, 3);
        Text yaml[2] = {{0}};
        add_tunnel(&generator, 0, 80, &yaml[0]);
        const int bodies = pick(&generator.seed, 4), entries = (bodies == 0) + pick(&generator.seed, 6);
        add_grid_and_bodies(&generator, entries, bodies, uniform(&generator.seed, 0.01, 0.5), yaml);
        Refined refined = REFINED(yaml[0].data, NULL), reversed = REFINED(yaml[1].data, NULL);
        assert_requests_are_held(refined.spec);
        assert_same_nest(&refined.spec->nest, &reversed.spec->nest);
        assert_reads_back(&refined);
        case_destroy(refined.spec);
        case_destroy(reversed.spec);
        text_free(&yaml[0]);
        text_free(&yaml[1]);
    }
}

static void the_most_bodies_and_entries_are_placed_quickly(void **state)
{
    (void)state;
    Generator generator = {.seed = 2, .dimensions = 2, .levels = NEST_MAX_LEVELS, .cell = 1};
    Text yaml[2] = {{0}};
    add_tunnel(&generator, 4000, 80, &yaml[0]);
    add_grid_and_bodies(&generator, CASE_MAX_REFINE_ENTRIES, CASE_MAX_BODIES, 1e-7, yaml);
    const clock_t start = clock();
    /* At a periodic face, hundreds of them would become strips across the tunnel. */
    Refined refined = REFINED(yaml[0].data, "tunnel.faces={}");
    assert_true((double)(clock() - start) / CLOCKS_PER_SEC < 30); /* with room for a sanitizer */
    assert_requests_are_held(refined.spec);
    case_destroy(refined.spec);
    text_free(&yaml[0]);
    text_free(&yaml[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_box_grows_only_as_the_rules_demand),
        cmocka_unit_test(periodic_faces_get_two_interfaces_or_none),
        cmocka_unit_test(boxes_give_their_union),
        cmocka_unit_test(parents_grow_round_their_children),
        cmocka_unit_test(bodies_get_margins_and_wakes),
        cmocka_unit_test(a_default_box_has_its_layers),
        cmocka_unit_test(boxes_begin_at_the_box_level_or_at_the_body_s),
        cmocka_unit_test(surfaces_get_shells_below_their_boxes),
        cmocka_unit_test(walls_are_chosen_for_the_cell_at_the_body),
        cmocka_unit_test(a_resumed_case_keeps_the_stored_levels_and_keys),
        cmocka_unit_test(the_tunnel_holds_whole_coarsest_cells),
        cmocka_unit_test(the_finest_level_steps_as_a_uniform_grid_would),
        cmocka_unit_test(changed_grid_keys_are_named),
        cmocka_unit_test(a_half_model_and_a_periodic_span_get_the_boxes_of_the_whole),
        cmocka_unit_test(slip_faces_share_what_the_coarsest_cells_add),
        cmocka_unit_test(random_cases_get_what_they_ask_for_in_any_order),
        cmocka_unit_test(the_most_bodies_and_entries_are_placed_quickly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
