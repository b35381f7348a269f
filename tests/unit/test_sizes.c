/* Sizes and boxes, also far beyond 32 bits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "base/memory.h"
#include "solver/block/block.h"
#include "solver/block/number.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overflow_saturates_or_is_refused),
        cmocka_unit_test(a_layout_of_billions_of_cells_is_counted_in_full),
        cmocka_unit_test(exact_sums_carry_past_64_bits),
        cmocka_unit_test(pieces_cover_a_box_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
