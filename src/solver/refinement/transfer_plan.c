#include "solver/refinement/transfer_plan.h"

#include "base/memory.h"

/* The cells of the target's level that a rank can compute. */
static Box computed_by(const TransferPlan *plan, int rank)
{
    const Box box = split_box(plan->source, rank);
    return plan->is_prolongation ? box_doubled(box) : box_halved(box);
}

static Box needed_by(const TransferPlan *plan, int rank)
{
    Box box = split_box(plan->target, rank);
    for (int axis = 0; axis < 3 && plan->reaches_halos; axis++) {
        box.lo[axis] -= split_has_neighbour(plan->target, rank, axis, 0);
        box.hi[axis] += split_has_neighbour(plan->target, rank, axis, 1);
    }
    return box;
}

/* One of the 27 images of the target's box. Returns false if it does not repeat that way. */
static bool find_image(const Split *split, int image, int64_t shift[3])
{
    for (int axis = 0; axis < 3; axis++, image /= 3) {
        shift[axis] = (image % 3 - 1) * split->cells[axis];
        if (shift[axis] != 0 && !split->is_periodic[axis])
            return false;
    }
    return true;
}

Status transfer_plan_between(const TransferPlan *plan, int sender, int receiver, Routes *routes, Error *error)
{
    const Box computed = computed_by(plan, sender), needed = needed_by(plan, receiver);
    routes->count = 0;
    for (int image = 0; image < 27; image++) {
        Route route;
        if (!find_image(plan->target, image, route.shift))
            continue;
        const Box shared = box_intersection(computed, box_moved(needed, route.shift, -1));
        for (int region = 0; region < BOX_SIDES; region++) {
            route.cells = box_intersection(shared, plan->regions[region]);
            if (box_cells(route.cells) == 0)
                continue;
            TRY(RESERVE(routes->list, routes->capacity, routes->count + 1, error));
            routes->list[routes->count++] = route;
        }
    }
    return STATUS_OK;
}

Traffic transfer_plan_traffic(const TransferPlan *plan, int rank)
{
    int64_t all = 0, computed = 0, shipped = 0;
    for (const Box *region = plan->regions; region < plan->regions + BOX_SIDES; region++) {
        const Box made = box_intersection(computed_by(plan, rank), *region);
        const Box needed = box_intersection(split_box(plan->target, rank), *region);
        all += box_cells(*region);
        computed += box_cells(made);
        shipped += box_cells(made) + box_cells(needed) - 2 * box_cells(box_intersection(made, needed));
    }
    return (Traffic){(double)computed / (double)size_max(all, 1), shipped};
}
