/* The split and the neighbour plan, at sizes that no test could run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "base/memory.h"
#include "comm/exchange.h"
#include "comm/neighbours.h"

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

static void assert_received_as_sent(const Split *split, int rank, const Neighbour *sender)
{
    const Neighbours theirs = neighbours_of(split, sender->rank);
    int matches = 0;
    for (const Neighbour *receiver = theirs.items; receiver < theirs.items + theirs.count; receiver++) {
        if (receiver->rank != rank || receiver->receive_tag != sender->send_tag)
            continue;
        matches++;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t period = split->cells[axis], lo = receiver->received.lo[axis];
            assert_int_equal(split->is_periodic[axis] ? (lo + period) % period : lo, sender->sent.lo[axis]);
            assert_int_equal(box_length(receiver->received, axis), box_length(sender->sent, axis));
        }
    }
    assert_int_equal(matches, 1);
}

/* A box with its halo, but for the ghosts of the tunnel's faces. */
static Box with_halo(const Split *split, Box box)
{
    for (int axis = 0; axis < 3 && box_cells(box) > 0; axis++) {
        const bool is_cut = box_length(box, axis) < split->cells[axis];
        const bool wraps = split->is_periodic[axis] && (is_cut || split->loops_back[axis]);
        box.lo[axis] -= wraps || box.lo[axis] > 0;
        box.hi[axis] += wraps || box.hi[axis] < split->cells[axis];
    }
    return box;
}

static void assert_valid_plan(const Split *split, int rank)
{
    const Neighbours own = neighbours_of(split, rank);
    const Box box = split_box(split, rank), held = with_halo(split, box);
    int64_t covered = 0;
    for (const Neighbour *one = own.items; one < own.items + own.count; one++) {
        assert_true(box_cells(one->sent) > 0);
        assert_int_equal(box_cells(box_intersection(one->sent, box)), box_cells(one->sent));
        assert_received_as_sent(split, rank, one);
        assert_int_equal(box_cells(box_intersection(one->received, box)), 0);
        for (const Neighbour *other = own.items; other < one; other++) {
            assert_int_not_equal(other->send_tag, one->send_tag);
            assert_int_equal(box_cells(box_intersection(other->received, one->received)), 0);
        }
        assert_int_equal(box_cells(box_intersection(one->received, held)), box_cells(one->received));
        covered += box_cells(one->received);
    }
    assert_int_equal(covered, box_cells(held) - box_cells(box));
}

static void assert_valid_split(const Split *split)
{
    assert_even_tiling(split);
    for (int rank = 0; rank < ranks_of(split); rank++)
        assert_valid_plan(split, rank);
}

static void huge_grids_are_tiled_and_their_halos_covered(void **state)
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

static void a_rank_that_loops_back_is_its_own_neighbour(void **state)
{
    (void)state;
    Split split = {.cells = {8, 6, 4}, .is_periodic = {true, true, true}, .parts = {1, 1, 1}};
    assert_int_equal(neighbours_of(&split, 0).count, 0);
    split.loops_back[2] = true;
    assert_int_equal(split_neighbour(&split, 0, (int[]){0, 0, -1}), 0);
    assert_int_equal(split_neighbour(&split, 0, (int[]){0, 1, -1}), NO_RANK);
    assert_int_equal(neighbours_of(&split, 0).count, 2);
    split.loops_back[0] = split.loops_back[1] = true;
    assert_int_equal(neighbours_of(&split, 0).count, 26);
    split.is_periodic[0] = false;
    assert_int_equal(neighbours_of(&split, 0).count, 8);
}

static void a_face_too_large_for_one_message_is_refused(void **state)
{
    (void)state;
    Error error;
    Messages messages = {0};
    assert_int_equal(messages_add(&messages, 1, 0, INT64_C(46340) * 46340, &error), STATUS_OK);
    assert_int_equal(messages.items, 46340 * 46340);
    assert_int_equal(messages_add(&messages, 1, 1, INT64_C(46341) * 46341, &error), STATUS_BAD_INPUT);
    assert_non_null(strstr(error.message, "would number 2147488281"));
    messages_free(&messages);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_have_the_cheapest_halo),
        cmocka_unit_test(every_rank_count_is_used_in_full),
        cmocka_unit_test(huge_grids_are_tiled_and_their_halos_covered),
        cmocka_unit_test(so_is_every_small_split_with_any_faces),
        cmocka_unit_test(a_rank_that_loops_back_is_its_own_neighbour),
        cmocka_unit_test(a_face_too_large_for_one_message_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
