/* The points of field entries, worked out by hand. */
#include "refined_case.h"

#include "base/memory.h"
#include "case/fields.h"

/* A finest cell is a metre, so level 0's indices are coordinates. */
#define COMMON "wind: {speed: 1}\nrun: {steps: 100000}\ngrid: {cell: 1, levels: 2}\n"
#define PLANE COMMON "tunnel: {min: [0, 0], max: [512, 256]}\n"
#define BOX_2D(x0, y0, x1, y1)                                                                               \
    {                                                                                                        \
        {x0, y0, 0},                                                                                         \
        {                                                                                                    \
            x1, y1, 1                                                                                        \
        }                                                                                                    \
    }

static Refined noting(const char *words, Refined refined)
{
    assert_int_equal(refined.notes.count, words != NULL);
    if (words && !refined_has_note(&refined, words))
        fail_msg("expected \"%s\" in \"%s\"", words, refined.notes.items[0].text);
    return refined;
}

static void assert_field(const Refined *refined, int index, const char *name, int base_level, Box cells)
{
    const FieldEntry *entry = &refined->spec->output.fields[index];
    assert_string_equal(entry->name, name);
    assert_int_equal(entry->base_level, base_level);
    assert_box(strided_box_span(entry->points), cells);
}

static void field_entries_take_the_finest_level_that_holds_them(void **state)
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
    assert_field(&refined, 0, "whole", 2, (Box)BOX_2D(0, 0, 128, 64));
    assert_field(&refined, 1, "inside", 0, (Box)BOX_2D(100, 48, 121, 80));
    assert_field(&refined, 2, "across", 1, (Box)BOX_2D(49, 24, 61, 40));
    assert_field(&refined, 3, "line", 0, (Box)BOX_2D(110, 50, 111, 51));
    assert_field(&refined, 4, "cut", 2, (Box)BOX_2D(0, 63, 128, 64));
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
    assert_field(&refined, 0, "third", 2, (Box)BOX_2D(0, 0, 127, 64));
    assert_field(&refined, 1, "inside", 0, (Box)BOX_2D(101, 49, 118, 78));
    assert_field(&refined, 2, "fine", 2, (Box)BOX_2D(8, 50, 200, 51));
    assert_field(&refined, 3, "odd", 2, (Box)BOX_2D(0, 0, 8, 4));
    assert_box(entries[0].points.indices, (Box)BOX_2D(0, 0, 43, 22));
    assert_box(fields_points_in(refined.spec, &entries[2], 0, (Box)BOX_2D(100, 48, 140, 80)),
               (Box)BOX_2D(92, 0, 132, 1));
    assert_box(fields_patch(refined.spec, &entries[2], 2).indices, (Box)BOX_2D(0, 0, 48, 1));
    assert_true(entries[0].shows_covered);
    assert_false(entries[2].shows_covered);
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

static void default_fields_show_the_finest_parts_by_size(void **state)
{
    (void)state;
    Refined refined = REFINED(PLANE, "grid.refine.a={min: [40, 20], max: [60, 40]}",
                              "grid.refine.b={min: [100, 20], max: [160, 40]}",
                              "grid.refine.c={min: [200, 20], max: [220, 40]}");
    assert_int_equal(refined.spec->output.field_count, 6);
    assert_field(&refined, 0, "fields", 1, (Box)BOX_2D(0, 0, 256, 128));
    assert_field(&refined, 1, "finest", 0, (Box)BOX_2D(100, 20, 160, 40));
    assert_field(&refined, 2, "finest-2", 0, (Box)BOX_2D(40, 20, 60, 40));
    assert_field(&refined, 3, "finest-3", 0, (Box)BOX_2D(200, 20, 220, 40));
    case_destroy(refined.spec);
}

static void a_plane_on_the_high_side_of_a_box_stays_on_its_level(void **state)
{
    (void)state;
    const Refined refined = REFINED(PLANE, "grid.refine.a={min: [40, 20], max: [56, 60]}",
                                    "output.fields.top={min: [42, 60], max: [50, 60]}");
    assert_int_equal(refined.spec->output.fields[0].base_level, 0);
    assert_box(strided_box_span(refined.spec->output.fields[0].points), (Box)BOX_2D(42, 59, 50, 60));
    case_destroy(refined.spec);
}

/* Two arms of an L, and a box that only its corner touches. */
#define JOINED                                                                                               \
    "grid.refine={a: {min: [40, 20], max: [140, 40]}, b: {min: [40, 40], max: [60, 120]}, "                  \
    "c: {min: [140, 40], max: [160, 60]}}"

static void a_level_holds_an_entry_only_with_all_of_its_cells(void **state)
{
    (void)state;
    const Refined refined = REFINED(PLANE "output:\n  fields:\n"
                                          "    arms: {min: [42, 22], max: [58, 110]}\n"
                                          "    bend: {min: [42, 22], max: [62, 42], mean: true, cell: 1}\n",
                                    JOINED);
    const FieldEntry *bend = &refined.spec->output.fields[1];
    assert_field(&refined, 0, "arms", 0, (Box)BOX_2D(42, 22, 58, 110));
    assert_field(&refined, 1, "bend", 1, (Box)BOX_2D(42, 22, 62, 42));

    /* Both patches are whole on disk. The middle two cells of each arm are hidden on level 1. */
    const int64_t hidden = 7 * 2 + 2 * 5;
    assert_int_equal(fields_checkpoint_bytes(refined.spec, bend), (400 + 100) * 48);
    assert_int_equal(fields_device_bytes(refined.spec, bend), (400 + 100 - hidden) * 56);
    case_destroy(refined.spec);
}

static void a_default_field_spans_a_connected_part_and_is_coarsened_if_that_is_thin(void **state)
{
    (void)state;
    const Refined joined = REFINED(PLANE, JOINED);
    assert_field(&joined, 1, "finest", 1, (Box)BOX_2D(40, 20, 160, 120));
    assert_string_equal(joined.spec->output.fields[2].name, "mean");
    assert_reads_back(&joined);
    case_destroy(joined.spec);

    const Refined thin =
        REFINED(PLANE, "tunnel.max=[9000, 9000]",
                "grid.refine={a: {min: [40, 40], max: [6040, 60]}, b: {min: [40, 40], max: [60, 6040]}}");
    assert_box(thin.spec->output.fields[1].points.indices, (Box)BOX_2D(0, 0, 1500, 1500));
    assert_reads_back(&thin);
    case_destroy(thin.spec);

    const Refined full =
        REFINED(PLANE, "tunnel.max=[9000, 9000]", "grid.refine.a={min: [40, 40], max: [6040, 6040]}");
    assert_box(full.spec->output.fields[1].points.indices, (Box)BOX_2D(0, 0, 6000, 6000));
    case_destroy(full.spec);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(field_entries_take_the_finest_level_that_holds_them),
        cmocka_unit_test(a_cell_spaces_the_points_of_an_entry),
        cmocka_unit_test(the_default_mean_is_coarsened_until_it_is_small),
        cmocka_unit_test(default_fields_show_the_finest_parts_by_size),
        cmocka_unit_test(a_plane_on_the_high_side_of_a_box_stays_on_its_level),
        cmocka_unit_test(a_level_holds_an_entry_only_with_all_of_its_cells),
        cmocka_unit_test(a_default_field_spans_a_connected_part_and_is_coarsened_if_that_is_thin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
