/* Zones, field entries and time steps of refined cases, worked out by hand. */
#include "refined_case.h"

#include "base/memory.h"
#include "case/fields.h"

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

/* Those after the first. It destroys the case. */
static void assert_zones(Refined refined, const Zone *zones, int count)
{
    const Nest *nest = &refined.spec->nest;
    assert_int_equal(nest->count, count + 1);
    for (int i = 0; i < count; i++) {
        assert_int_equal(nest->zones[i + 1].level, zones[i].level);
        assert_int_equal(nest->zones[i + 1].parent, zones[i].parent);
        assert_box(nest->zones[i + 1].cells, zones[i].cells);
    }
    assert_reads_back(&refined);
    case_destroy(refined.spec);
}
#define ASSERT_ZONES(refined, ...)                                                                           \
    assert_zones(refined, (Zone[]){__VA_ARGS__}, COUNT_OF(((Zone[]){__VA_ARGS__})))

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
        ASSERT_ZONES(noting(NULL, REFINED(PLANE, rows[i].request)), {0, 0, rows[i].cells});
    ASSERT_ZONES(
        noting("--set grid.refine.a={min: [400, -5], max: [900, 30]}: clipped \"a\" to the tunnel, which "
               "leaves min: [400, 0], max: [512, 30]",
               REFINED(PLANE, "grid.refine.a={min: [400, -5], max: [900, 30]}")),
        {0, 0, BOX_2D(400, 0, 512, 30)});
}

static void periodic_faces_get_two_interfaces_or_none(void **state)
{
    (void)state;
    ASSERT_ZONES(REFINED(PLANE, "tunnel.faces.y=periodic", "grid.refine.a={min: [40, 4], max: [80, 30]}"),
                 {0, 0, BOX_2D(40, 4, 80, 30)});
    ASSERT_ZONES(REFINED(PLANE, "tunnel.faces.y=periodic", "grid.refine.a={min: [40, 3], max: [80, 30]}"),
                 {0, 0, BOX_2D(40, 0, 80, 256)});
    ASSERT_ZONES(REFINED(SPACE, "tunnel.faces.z=periodic", "tunnel.max=[1024, 256, 4]", "grid.levels=3",
                         "grid.refine.a={min: [100, 48, 1], max: [140, 80, 1]}"),
                 {1, 0, {{42, 16, 0}, {78, 48, 2}}}, {0, 1, {{100, 48, 0}, {140, 80, 4}}});
}

static void near_boxes_merge(void **state)
{
    (void)state;
    const char *first = "grid.refine.a={min: [40, 20], max: [60, 40]}";
    ASSERT_ZONES(REFINED(PLANE, first, "grid.refine.b={min: [76, 20], max: [120, 60]}"),
                 {0, 0, BOX_2D(40, 20, 60, 40)}, {0, 0, BOX_2D(76, 20, 120, 60)});
    ASSERT_ZONES(REFINED(PLANE, first, "grid.refine.b={min: [74, 20], max: [120, 60]}"),
                 {0, 0, BOX_2D(40, 20, 120, 60)});
    /* b is near neither of the others, but is near the box round them. */
    ASSERT_ZONES(REFINED(PLANE, first, "grid.refine.b={min: [100, 0], max: [120, 16]}",
                         "grid.refine.c={min: [70, 50], max: [90, 70]}"),
                 {0, 0, BOX_2D(40, 0, 120, 70)});
}

static void parents_grow_round_their_children(void **state)
{
    (void)state;
    const char *child = "grid.refine.a={min: [100, 0], max: [142, 80]}";
    ASSERT_ZONES(REFINED(PLANE, "grid.levels=4", child), {2, 0, BOX_2D(12, 0, 48, 32)},
                 {1, 1, BOX_2D(42, 0, 80, 48)}, {0, 2, BOX_2D(100, 0, 142, 80)});
    ASSERT_ZONES(
        REFINED(PLANE, "grid.levels=3", child, "grid.refine.b={min: [8, 160], max: [40, 200], level: 1}",
                "grid.refine.c={min: [0, 0], max: [500, 200], level: 2}"),
        {1, 0, BOX_2D(4, 80, 20, 100)}, {1, 0, BOX_2D(42, 0, 80, 48)}, {0, 2, BOX_2D(100, 0, 142, 80)});
    assert_zones(REFINED(PLANE, "grid.levels=1", child), NULL, 0);
    ASSERT_ZONES(noting("level 1 covers the whole tunnel, so a coarser level does nothing; grid.levels 2",
                        REFINED(PLANE, "grid.levels=3", "grid.refine.a={min: [20, 20], max: [492, 236]}")),
                 {1, 0, BOX_2D(0, 0, 256, 128)}, {0, 1, BOX_2D(20, 20, 492, 236)});
}

static void bodies_get_margins_and_wakes(void **state)
{
    (void)state;
    ASSERT_ZONES(noting(NULL, REFINED(PLANE, "grid.levels=3", "grid.margin=0.25", "grid.wake=1.5", SQUARE)),
                 {1, 0, BOX_2D(34, 44, 178, 108)}, {0, 1, BOX_2D(84, 104, 260, 200)});
    /* The width is the smaller one across the stream, 40, and then a quarter of the length, 60. */
    ASSERT_ZONES(REFINED(SPACE, "grid.margin=0.5", "grid.wake=2",
                         "bodies.b.box={min: [100, 80, 100], max: [200, 160, 140]}"),
                 {0, 0, {{80, 60, 80}, {280, 180, 160}}});
    ASSERT_ZONES(REFINED(SPACE, "grid.margin=0.5", "grid.wake=2",
                         "bodies.b.box={min: [100, 80, 100], max: [340, 160, 140]}"),
                 {0, 0, {{70, 50, 70}, {460, 190, 170}}});

    const char *low = "bodies.b.box={min: [100, 30], max: [164, 94]}";
    ASSERT_ZONES(REFINED(PLANE, "grid.margin=0.25", "grid.wake=1.5", low), {0, 0, BOX_2D(84, 0, 260, 110)});
    ASSERT_ZONES(REFINED(PLANE, "grid.margin=0.25", "grid.wake=1.5", low, "tunnel.faces.y=periodic"),
                 {0, 0, BOX_2D(84, 14, 260, 110)});
}

static void bodies_stay_clear_of_interfaces(void **state)
{
    (void)state;
    /* The square lies on grid lines, so it touches cells 99 to 164 along x. */
    ASSERT_ZONES(REFINED(PLANE, "grid.levels=3", LEAST, SQUARE), {1, 0, BOX_2D(34, 44, 98, 108)},
                 {0, 1, BOX_2D(86, 106, 178, 198)});
    ASSERT_ZONES(noting(NULL, REFINED(PLANE, LEAST, "bodies.b.box={min: [100.5, 16.5], max: [163.5, 39.5]}",
                                      "grid.refine.a={min: [88, 4], max: [176, 52]}")),
                 {0, 0, BOX_2D(88, 4, 176, 52)});
    ASSERT_ZONES(noting("box \"a\" cuts through body \"b\", so it was grown to hold the body",
                        REFINED(PLANE, LEAST, SQUARE, "grid.refine.a={min: [150, 140], max: [300, 160]}")),
                 {0, 0, BOX_2D(86, 106, 300, 198)});
    ASSERT_ZONES(noting("body \"wing\" spans the tunnel along y",
                        REFINED(SPACE, LEAST, "bodies.wing.box={min: [100, 0, 120], max: [164, 256, 130]}")),
                 {0, 0, {{86, 0, 106}, {178, 256, 144}}});
}

static void too_many_boxes_merge_where_least_is_wasted(void **state)
{
    (void)state;
    Text yaml = {0};
    text_append(&yaml, "grid.refine={");
    for (int i = 0; i < NEST_MAX_ZONES; i++) {
        const int x = 40 * i + (i > 20 ? 0 : 4);
        text_append(&yaml, "%d: {min: [%d, 20], max: [%d, 36]}, ", i, x, x + 16);
    }
    text_append(&yaml, "}");
    Refined refined = noting("would have 65 boxes", REFINED(PLANE, "tunnel.max=[4096, 256]", yaml.data));
    assert_int_equal(refined.spec->nest.count, NEST_MAX_ZONES);
    assert_box(refined.spec->nest.zones[21].cells, (Box)BOX_2D(804, 20, 856, 36));
    case_destroy(refined.spec);
    text_free(&yaml);
}

static void the_tunnel_holds_whole_coarsest_cells(void **state)
{
    (void)state;
    Refined moved = noting("xmax face from 505 to 512 m, to fit 64 coarsest cells",
                           REFINED(PLANE, "grid.levels=4", "tunnel.max=[505, 256]", LEAST, SQUARE));
    Refined counted = REFINED(PLANE, "grid.levels=4", "grid.cells=[64, 32]", LEAST, SQUARE);
    assert_true(counted.spec->grid.cell == 1);
    assert_box(box_of_size(counted.spec->grid.cells), (Box)BOX_2D(0, 0, 512, 256));
    assert_box(counted.spec->nest.zones[0].cells, (Box)BOX_2D(0, 0, 64, 32));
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

/* From the first point's cell to the last's. */
static Box span_of(const FieldEntry *entry)
{
    Box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.lo[axis] = strided_box_cell(&entry->points, axis, 0);
        cells.hi[axis] = strided_box_cell(&entry->points, axis, entry->points.indices.hi[axis] - 1) + 1;
    }
    return cells;
}

static void assert_field(const Refined *refined, int index, const char *name, int zone, Box cells)
{
    const FieldEntry *entry = &refined->spec->output.fields[index];
    assert_string_equal(entry->name, name);
    assert_int_equal(entry->zone, zone);
    assert_box(span_of(entry), cells);
}

static void field_entries_take_the_finest_zone_that_holds_them(void **state)
{
    (void)state;
    Refined refined = noting("c.yaml:11: clipped \"cut\"",
                             REFINED(PLANE "output:\n  fields:\n"
                                           "    whole: {}\n"
                                           "    inside: {min: [100, 48.5], max: [120.5, 80]}\n"
                                           "    across: {min: [99, 49], max: [121, 80]}\n"
                                           "    line: {min: [110, 50.5], max: [110, 50.5]}\n"
                                           "    cut: {min: [-9, 256]}\n",
                                     "grid.levels=3", "grid.refine.a={min: [100, 48], max: [140, 80]}"));
    assert_int_equal(refined.spec->output.field_count, 5);
    assert_field(&refined, 0, "whole", 0, (Box)BOX_2D(0, 0, 128, 64));
    assert_field(&refined, 1, "inside", 2, (Box)BOX_2D(100, 48, 121, 80));
    assert_field(&refined, 2, "across", 1, (Box)BOX_2D(49, 24, 61, 40));
    assert_field(&refined, 3, "line", 2, (Box)BOX_2D(110, 50, 111, 51));
    assert_field(&refined, 4, "cut", 0, (Box)BOX_2D(0, 63, 128, 64));
    assert_reads_back(&refined);
    case_destroy(refined.spec);
}

static void a_cell_spaces_the_points_of_an_entry(void **state)
{
    (void)state;
    Refined refined = noting("\"odd\" has points 2 m apart",
                             REFINED(PLANE "output:\n  fields:\n"
                                           "    third: {cell: 12}\n"
                                           "    inside: {min: [100, 48], max: [120, 80], cell: 4}\n"
                                           "    fine: {min: [8, 50], max: [200, 50], cell: 1}\n"
                                           "    odd: {min: [0, 0], max: [16, 8], cell: 2.5}\n",
                                     "grid.levels=3", "grid.refine.a={min: [100, 48], max: [140, 80]}"));
    const FieldEntry *entries = refined.spec->output.fields;
    assert_field(&refined, 0, "third", 0, (Box)BOX_2D(0, 0, 127, 64));
    assert_field(&refined, 1, "inside", 2, (Box)BOX_2D(101, 49, 118, 78));
    assert_field(&refined, 2, "fine", 0, (Box)BOX_2D(8, 50, 200, 51));
    assert_field(&refined, 3, "odd", 0, (Box)BOX_2D(0, 0, 8, 4));
    assert_box(entries[0].points.indices, (Box)BOX_2D(0, 0, 43, 22));
    assert_box(fields_points_in(refined.spec, &entries[2], 2), (Box)BOX_2D(92, 0, 132, 1));
    assert_box(fields_patch(refined.spec, &entries[2], 0).indices, (Box)BOX_2D(0, 0, 48, 1));
    assert_true(fields_shows_covered(refined.spec, &entries[0]));
    assert_false(fields_shows_covered(refined.spec, &entries[2]));
    assert_reads_back(&refined);
    case_destroy(refined.spec);
}

/* A cell has 48 bytes of sums, and 80 of state. */
static void the_default_mean_is_coarsened_until_it_is_small(void **state)
{
    (void)state;
    const struct {
        const char *corner;
        double cell;
    } sizes[] = {
        {"tunnel.max=[2300, 2300]", 1}, {"tunnel.max=[2320, 2320]", 2}, {"tunnel.max=[9000, 9000]", 4}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        Refined refined = REFINED(PLANE, "grid.levels=1", sizes[i].corner);
        const FieldEntry *mean = &refined.spec->output.fields[1], *plane = mean + 1;
        assert_string_equal(mean->name, "mean");
        assert_true(mean->cell == sizes[i].cell);
        assert_in_range(box_length(plane->points.indices, 1), 256, 512);
        assert_reads_back(&refined);
        case_destroy(refined.spec);
    }
}

static void default_fields_show_the_finest_zones_by_size(void **state)
{
    (void)state;
    Refined refined = REFINED(PLANE, "grid.refine.a={min: [40, 20], max: [60, 40]}",
                              "grid.refine.b={min: [100, 20], max: [160, 40]}",
                              "grid.refine.c={min: [200, 20], max: [220, 40]}");
    assert_int_equal(refined.spec->output.field_count, 6);
    assert_field(&refined, 0, "fields", 0, (Box)BOX_2D(0, 0, 256, 128));
    assert_field(&refined, 1, "finest", 2, (Box)BOX_2D(100, 20, 160, 40));
    assert_field(&refined, 2, "finest-2", 1, (Box)BOX_2D(40, 20, 60, 40));
    assert_field(&refined, 3, "finest-3", 3, (Box)BOX_2D(200, 20, 220, 40));
    case_destroy(refined.spec);
}

static void changed_grid_keys_are_named(void **state)
{
    (void)state;
    const char *box = "grid.refine.a={min: [40, 20], max: [60, 40]}";
    Refined before = REFINED(PLANE, box);
    Refined after = REFINED(PLANE, box, "grid.levels=3", "grid.wake=7", "grid.refine.a.max=[60, 50]",
                            "output.every=1", "grid.refine.b={min: [0, 0], max: [9, 9]}");
    Text keys = {0};
    Error error;
    assert_int_equal(case_list_changes(before.spec, after.spec, &keys, &error), STATUS_OK);
    assert_string_equal(keys.data, "grid.levels, grid.wake, grid.refine.a.max, grid.refine.b");
    text_free(&keys);
    case_destroy(before.spec);
    case_destroy(after.spec);
}

static void a_half_model_and_a_periodic_span_get_the_boxes_of_the_whole(void **state)
{
    (void)state;
    ASSERT_ZONES(REFINED(PLANE, "bodies.b.box={min: [100, 0], max: [164, 32]}", "tunnel.faces.ymin=symmetry",
                         "grid.margin=0.5", "grid.wake=1"),
                 {0, 0, BOX_2D(68, 0, 228, 64)});
    ASSERT_ZONES(REFINED(SPACE, "bodies.b.box={min: [100, 96, 0], max: [164, 160, 8]}",
                         "tunnel={min: [0, 0, 0], max: [512, 256, 8], faces: {z: periodic}}",
                         "grid.margin=0.5", "grid.wake=1"),
                 {0, 0, {{68, 64, 0}, {228, 192, 8}}});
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

static void a_plane_on_the_high_side_of_a_box_stays_on_its_level(void **state)
{
    (void)state;
    const Refined refined = REFINED(PLANE, "grid.refine.a={min: [40, 20], max: [56, 60]}",
                                    "output.fields.top={min: [42, 60], max: [50, 60]}");
    assert_int_equal(refined.spec->output.fields[0].zone, 1);
    assert_box(span_of(&refined.spec->output.fields[0]), (Box)BOX_2D(42, 59, 50, 60));
    case_destroy(refined.spec);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_half_model_and_a_periodic_span_get_the_boxes_of_the_whole),
        cmocka_unit_test(slip_faces_share_what_the_coarsest_cells_add),
        cmocka_unit_test(a_plane_on_the_high_side_of_a_box_stays_on_its_level),
        cmocka_unit_test(one_box_grows_only_as_the_rules_demand),
        cmocka_unit_test(periodic_faces_get_two_interfaces_or_none),
        cmocka_unit_test(near_boxes_merge),
        cmocka_unit_test(parents_grow_round_their_children),
        cmocka_unit_test(bodies_get_margins_and_wakes),
        cmocka_unit_test(bodies_stay_clear_of_interfaces),
        cmocka_unit_test(too_many_boxes_merge_where_least_is_wasted),
        cmocka_unit_test(the_tunnel_holds_whole_coarsest_cells),
        cmocka_unit_test(the_finest_level_steps_as_a_uniform_grid_would),
        cmocka_unit_test(field_entries_take_the_finest_zone_that_holds_them),
        cmocka_unit_test(a_cell_spaces_the_points_of_an_entry),
        cmocka_unit_test(the_default_mean_is_coarsened_until_it_is_small),
        cmocka_unit_test(default_fields_show_the_finest_zones_by_size),
        cmocka_unit_test(changed_grid_keys_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
