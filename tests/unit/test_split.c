/* The split and its neighbours, at sizes that no test could run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "base/memory.h"
#include "comm/exchange.h"
#include "comm/split.h"

enum { MOST_RANKS = 4096 };

static const Split grids[] = {
    {.cells = {10000, 10000, 10000}},
    {.cells = {10007, 9973, 10009}, .is_periodic = {true, true, true}},
    {.cells = {50021, 5003, 4001}, .is_periodic = {false, true, false}},
    {.cells = {1000003, 1000033, 1}, .is_periodic = {false, false, true}},
    {.cells = {INT64_C(1) << 24, INT64_C(1) << 21, 8}, .is_periodic = {true, false, true}}, /* 2^48 */
    {.cells = {13, 5, 2}, .is_periodic = {true, false, true}}, /* boxes one cell thick, and empty ones */
};

static int ranks_of(const Split *split)
{
    return split->parts[0] * split->parts[1] * split->parts[2];
}

static void assert_choice(Split split, int ranks, int x, int y, int z)
{
    split_choose(&split, ranks);
    assert_memory_equal(split.parts, ((int[]){x, y, z}), sizeof split.parts);
}

static void splits_have_the_cheapest_halo(void **state)
{
    (void)state;
    assert_choice((Split){.cells = {1460, 374, 280}}, 2, 2, 1, 1);
    assert_choice((Split){.cells = {1460, 374, 280}}, 4, 2, 2, 1);
    assert_choice((Split){.cells = {100000, 100000, 100000}}, 8, 1, 2, 4);
    assert_choice((Split){.cells = {30000, 10000, 10000}}, 4096, 16, 16, 16);
    assert_choice((Split){.cells = {10000, 10000, 10000}}, 4093, 1, 1, 4093);
    assert_choice((Split){.cells = {3000000, 1000000, 1}}, 4096, 64, 64, 1);
    assert_choice((Split){.cells = {200, 100, 1}}, 6, 2, 3, 1);
    assert_choice((Split){.cells = {400, 100, 100}}, 2, 2, 1, 1);
    assert_choice((Split){.cells = {400, 100, 100}, .is_periodic = {true}}, 2, 1, 1, 2);
    assert_choice((Split){.cells = {3, 1, 1}}, 5, 5, 1, 1);
}

static void every_rank_count_is_used_in_full(void **state)
{
    (void)state;
    for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
        Split split = grids[ranks % 4];
        split_choose(&split, ranks);
        assert_int_equal(ranks_of(&split), ranks);
        assert_true(box_cells(split_box(&split, ranks - 1)) > 0);
    }
}

/* Each box starts where those before it along each axis end, so none overlap. */
static void assert_even_tiling(const Split *split)
{
    int64_t cells = 0;
    for (int rank = 0; rank < ranks_of(split); rank++) {
        const Box box = split_box(split, rank);
        cells += box_cells(box);
        if (box_cells(box) > 0) {
            assert_int_equal(split_rank_at(split, box.lo), rank);
            assert_int_equal(split_rank_at(split, (int64_t[]){box.hi[0] - 1, box.hi[1] - 1, box.hi[2] - 1}),
                             rank);
        }
        for (int axis = 0, stride = 1; axis < 3 && box_cells(box) > 0; stride *= split->parts[axis++]) {
            const bool is_first = rank / stride % split->parts[axis] == 0;
            const int64_t share = split->cells[axis] / split->parts[axis];
            assert_int_equal(box.lo[axis], is_first ? 0 : split_box(split, rank - stride).hi[axis]);
            assert_in_range(box_length(box, axis), share, share + 1);
            assert_true(box.hi[axis] <= split->cells[axis]);
        }
    }
    assert_int_equal(cells, split->cells[0] * split->cells[1] * split->cells[2]);
}

/* A box has a neighbour wherever the cells beyond it come as a message. */
static void assert_neighbours_touch(const Split *split, int rank)
{
    const Box box = split_box(split, rank);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, side = face % 2;
        const int64_t length = split->cells[axis], beyond = side ? box.hi[axis] : box.lo[axis] - 1;
        const bool wraps =
            split->is_periodic[axis] && (box_length(box, axis) < length || split->loops_back[axis]);
        const bool has_one = box_cells(box) > 0 && (wraps || (beyond >= 0 && beyond < length));
        assert_int_equal(split_has_neighbour(split, rank, axis, side), has_one);
    }
}

static void assert_valid_split(const Split *split)
{
    assert_even_tiling(split);
    for (int rank = 0; rank < ranks_of(split); rank++)
        assert_neighbours_touch(split, rank);
}

static void huge_grids_are_tiled_and_their_neighbours_found(void **state)
{
    (void)state;
    const int counts[] = {1, 2, 7, 60, 1001, MOST_RANKS};
    for (int grid = 0; grid < COUNT_OF(grids); grid++) {
        for (int i = 0; i < COUNT_OF(counts); i++) {
            Split split = grids[grid];
            split_choose(&split, counts[i]);
            assert_valid_split(&split);
        }
    }
}

static void so_is_every_small_split_with_any_faces(void **state)
{
    (void)state;
    enum { MOST_PARTS = 4, KINDS = 3 * MOST_PARTS }; /* of an axis: closed, periodic or looping back */
    for (int i = 0; i < KINDS * KINDS * KINDS; i++) {
        Split split = {.cells = {5, 3, 2}};
        for (int axis = 0, code = i; axis < 3; axis++, code /= KINDS) {
            split.parts[axis] = 1 + code % MOST_PARTS;
            split.is_periodic[axis] = code % KINDS / MOST_PARTS >= 1;
            split.loops_back[axis] = code % KINDS / MOST_PARTS == 2;
        }
        assert_valid_split(&split);
    }
}

static void a_face_too_large_for_one_message_is_refused(void **state)
{
    (void)state;
    Error error;
    Messages messages = {0};
    assert_int_equal(messages_add(&messages, 1, INT64_C(46340) * 46340, &error), STATUS_OK);
    assert_int_equal(messages.items, 46340 * 46340);
    assert_int_equal(messages_add(&messages, 2, INT64_C(46341) * 46341, &error), STATUS_BAD_INPUT);
    assert_non_null(strstr(error.message, "would number 2147488281"));
    messages_free(&messages);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_have_the_cheapest_halo),
        cmocka_unit_test(every_rank_count_is_used_in_full),
        cmocka_unit_test(huge_grids_are_tiled_and_their_neighbours_found),
        cmocka_unit_test(so_is_every_small_split_with_any_faces),
        cmocka_unit_test(a_face_too_large_for_one_message_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
