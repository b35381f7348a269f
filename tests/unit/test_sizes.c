/* Sizes, boxes and splits, also far beyond 32 bits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "base/memory.h"
#include "solver/block.h"
#include "solver/numbers.h"

static void overflow_saturates_or_is_refused(void **state)
{
    (void)state;
    Error error;
    int narrow = 0;
    double *values = NULL;
    assert_int_equal(size_product(INT64_C(1) << 31, INT64_C(1) << 31), INT64_C(1) << 62);
    assert_int_equal(size_product(INT64_C(1) << 32, INT64_C(1) << 32), INT64_MAX);
    assert_int_equal(size_sum(INT64_MAX - 1, 2), INT64_MAX);
    assert_int_equal(size_narrow(INT32_MAX, "things", &narrow, &error), STATUS_OK);
    assert_int_equal(narrow, INT32_MAX);
    assert_int_equal(size_narrow(INT64_C(1) << 31, "things", &narrow, &error), STATUS_BAD_INPUT);
    assert_non_null(strstr(error.message, "things would number 2147483648"));
    assert_int_equal(ALLOCATE(values, (INT64_C(1) << 61) + 1, &error), STATUS_FAULT);
    assert_null(values);
}

static void a_layout_of_billions_of_cells_is_counted_in_full(void **state)
{
    (void)state;
    const Layout layout = block_layout(box_of_size((int64_t[]){4096, 2048, 1024}), false, 1);
    assert_int_equal(layout.plane, INT64_C(4104) * 2050);
    assert_int_equal(layout.count, INT64_C(4104) * 2050 * 1026 + 16);
}

static void exact_sums_carry_past_64_bits(void **state)
{
    (void)state;
    ExactSum sum = {0};
    for (int i = 0; i < 1000; i++)
        sum = exact_add(sum, exact_from(-(INT64_C(3) << 60)));
    assert_true(number_from_sum(sum, 60) == -3000);
    for (int i = 0; i < 1000; i++)
        sum = exact_add(sum, exact_from((INT64_C(3) << 60) + 1));
    assert_true(number_from_sum(sum, 0) == 1000);
}

static void pieces_cover_a_box_in_order(void **state)
{
    (void)state;
    const Box box = {{-1, 2, 5}, {6, 7, 8}};
    for (int64_t most = 1; most < 120; most++) {
        int64_t offset = 0;
        for (Box piece; box_cells(piece = box_piece(box, offset, most)) > 0;) {
            assert_true(box_cells(piece) <= most);
            for (int64_t i = 0; i < box_cells(piece); i++) {
                int64_t cell[3];
                box_cell_at(piece, i, cell);
                assert_int_equal(box_offset(box, cell), offset++);
            }
        }
        assert_int_equal(offset, 7 * 5 * 3);
    }
}

static void assert_choice(Split split, int ranks, int x, int y, int z)
{
    split_choose(&split, ranks);
    assert_memory_equal(split.parts, ((int[]){x, y, z}), sizeof split.parts);
}

static void splits_have_the_least_halo(void **state)
{
    (void)state;
    assert_choice((Split){.cells = {1460, 374, 280}}, 4, 4, 1, 1);
    assert_choice((Split){.cells = {100000, 100000, 100000}}, 8, 2, 2, 2);
    assert_choice((Split){.cells = {100, 100, 1}}, 6, 2, 3, 1);
    assert_choice((Split){.cells = {120, 100, 100}, .is_periodic = {true}}, 2, 1, 1, 2);
    assert_choice((Split){.cells = {3, 1, 1}}, 5, 5, 1, 1);
}

static void boxes_tile_the_grid_and_neighbours_are_mutual(void **state)
{
    (void)state;
    const Split split = {{INT64_C(1) << 24, 7, 2}, {true, false, true}, {5, 3, 4}};
    int64_t cells = 0, links = 0;
    for (int rank = 0; rank < 60; rank++) {
        cells += box_cells(split_box(&split, rank));
        for (int other = 0; other < rank; other++)
            assert_int_equal(box_cells(box_intersection(split_box(&split, rank), split_box(&split, other))),
                             0);
        for (int i = 0; i < 27; i++) {
            const int step[3] = {i / 9 - 1, i / 3 % 3 - 1, i % 3 - 1},
                      back[3] = {-step[0], -step[1], -step[2]};
            const int neighbour = split_neighbour(&split, rank, step);
            links += neighbour != NO_RANK;
            if (neighbour != NO_RANK)
                assert_int_equal(split_neighbour(&split, neighbour, back), rank);
        }
    }
    assert_int_equal(cells, INT64_C(14) << 24);
    assert_int_equal(links, (5 * 3) * (2 + 3 + 2) * (2 * 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overflow_saturates_or_is_refused),
        cmocka_unit_test(a_layout_of_billions_of_cells_is_counted_in_full),
        cmocka_unit_test(exact_sums_carry_past_64_bits),
        cmocka_unit_test(pieces_cover_a_box_in_order),
        cmocka_unit_test(splits_have_the_least_halo),
        cmocka_unit_test(boxes_tile_the_grid_and_neighbours_are_mutual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
