/* Zones over ranks, and the transfer plans between them, at sizes that no test could run. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "base/memory.h"
#include "solver/partition.h"
#include "solver/refinement/transfer_plan.h"

/* As jobs/ahmed.yaml places them. */
static Nest ahmed_nest(void)
{
    const Grid finest = {.cells = {3648, 960, 704}, .cell = 0.002};
    const Box boxes[] = {{{80, 0, 0}, {456, 120, 88}},
                         {{208, 52, 0}, {636, 188, 88}},
                         {{460, 148, 0}, {1018, 332, 128}},
                         {{962, 340, 0}, {1782, 620, 212}}};
    Nest nest = nest_of_tunnel(&finest, 5, 3);
    for (int i = 0; i < COUNT_OF(boxes); i++)
        nest.zones[nest.count++] = (Zone){3 - i, i, boxes[i]};
    return nest;
}

static double busiest_over_mean(const Partition *partition, const Nest *nest)
{
    double busiest = 0, all = 0;
    for (int zone = 0; zone < nest->count; zone++) {
        int64_t most = 0, sum = 0;
        for (int rank = 0; rank < partition->ranks; rank++) {
            const int64_t cells = box_cells(split_box(&partition->splits[zone], rank));
            most = size_max(most, cells);
            sum += cells;
        }
        assert_int_equal(sum, box_cells(nest_stepped(nest, zone)));
        busiest += (double)(most * nest_substeps(nest, zone));
        all += (double)(sum * nest_substeps(nest, zone));
    }
    return busiest / (all / partition->ranks);
}

static void no_rank_has_a_tenth_more_than_the_mean(void **state)
{
    (void)state;
    const Nest nest = ahmed_nest();
    for (int ranks = 2; ranks <= 64; ranks += 2) {
        const Partition partition = partition_of(&nest, ranks, (SplitRequest){0});
        const double imbalance = busiest_over_mean(&partition, &nest);
        assert_true(imbalance <= 1.1);
        assert_true(fabs(partition_imbalance(&partition, &nest) - imbalance) < 1e-12);
    }
}

static int64_t cells_sent_to(const TransferPlan *plan, int receiver, int ranks)
{
    Error error;
    Routes routes = {0};
    int64_t cells = 0;
    for (int sender = 0; sender < ranks; sender++) {
        assert_int_equal(transfer_plan_between(plan, sender, receiver, &routes, &error), STATUS_OK);
        for (int64_t i = 0; i < routes.count; i++)
            cells += box_cells(routes.list[i].cells);
    }
    free(routes.list);
    return cells;
}

static void a_rank_gets_each_filled_cell_of_its_box_and_halo_once(void **state)
{
    (void)state;
    enum { RANKS = 360, ZONE = 2 };
    const Nest nest = ahmed_nest();
    const Partition partition = partition_of(&nest, RANKS, (SplitRequest){0});
    const Box stepped = nest_stepped(&nest, ZONE), unfilled = nest_unprolonged(&nest, ZONE);
    TransferPlan plan = {&partition.splits[ZONE - 1], &partition.splits[ZONE], true, true, {{{0}, {0}}}};
    box_peel(stepped, unfilled, plan.regions);
    for (int rank = 0; rank < RANKS; rank++) {
        Box held = split_box(plan.target, rank);
        for (int axis = 0; axis < 3; axis++) {
            held.lo[axis]--;
            held.hi[axis]++;
        }
        assert_int_equal(cells_sent_to(&plan, rank, RANKS), box_cells(box_intersection(held, stepped)) -
                                                                box_cells(box_intersection(held, unfilled)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_rank_has_a_tenth_more_than_the_mean),
        cmocka_unit_test(a_rank_gets_each_filled_cell_of_its_box_and_halo_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
