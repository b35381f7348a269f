#include "comm/split.h"

/* The parts along an axis that hold cells. */
static int busy_parts(const Split *split, int axis)
{
    return (int)size_min(split->parts[axis], split->cells[axis]);
}

/* The first cell of a nonempty part. */
static int64_t cut_at(const Split *split, int axis, int part)
{
    return split->cells[axis] * part / busy_parts(split, axis);
}

/* The last part along an axis is never the shorter. */
int64_t split_most_cells(const Split *split)
{
    int64_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int parts = busy_parts(split, axis);
        cells *= cut_at(split, axis, parts) - cut_at(split, axis, parts - 1);
    }
    return cells;
}

static int busy_ranks(const Split *split)
{
    return busy_parts(split, 0) * busy_parts(split, 1) * busy_parts(split, 2);
}

/* A cut along x breaks every row: its border is thick, and each cell is packed from separate cache
 * lines. The message costs no more, so the weight is below the cut's cost in compute alone. */
static int64_t cut_cost(const Split *split)
{
    static const int weights[3] = {3, 1, 1};
    const int64_t cells = box_cells(box_of_size(split->cells));
    int64_t cost = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int parts = busy_parts(split, axis);
        const int cuts = parts > 1 && split->is_periodic[axis] ? parts : parts - 1;
        cost += cells / split->cells[axis] * cuts * weights[axis];
    }
    return cost;
}

void split_choose(Split *split, int ranks)
{
    Split trial = *split;
    split->parts[0] = split->parts[1] = 1;
    split->parts[2] = ranks;
    /* Among equals the first stays, which cuts z before y before x. */
    for (int x = 1; x <= ranks; x++) {
        for (int y = 1; ranks % x == 0 && y <= ranks / x; y++) {
            if (ranks / x % y != 0)
                continue;
            trial.parts[0] = x;
            trial.parts[1] = y;
            trial.parts[2] = ranks / x / y;
            const int gain = busy_ranks(&trial) - busy_ranks(split);
            if (gain > 0 || (gain == 0 && cut_cost(&trial) < cut_cost(split)))
                *split = trial;
        }
    }
}

static void place_of(const Split *split, int rank, int place[3])
{
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = rank % split->parts[axis];
        rank /= split->parts[axis];
    }
}

Box split_box(const Split *split, int rank)
{
    int place[3];
    place_of(split, rank, place);
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] >= busy_parts(split, axis))
            return (Box){{0}, {0}};
        box.lo[axis] = cut_at(split, axis, place[axis]);
        box.hi[axis] = cut_at(split, axis, place[axis] + 1);
    }
    return box;
}

int split_rank_at(const Split *split, const int64_t cell[3])
{
    int rank = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int low = 0;
        for (int high = busy_parts(split, axis); high - low > 1;) {
            const int middle = low + (high - low) / 2;
            *(cut_at(split, axis, middle) <= cell[axis] ? &low : &high) = middle;
        }
        rank = rank * split->parts[axis] + low;
    }
    return rank;
}

bool split_has_neighbour(const Split *split, int rank, int axis, int side)
{
    int place[3];
    place_of(split, rank, place);
    const int parts = busy_parts(split, axis);
    const bool wraps = split->is_periodic[axis] && (parts > 1 || split->loops_back[axis]);
    return box_cells(split_box(split, rank)) > 0 && (wraps || place[axis] != (side ? parts - 1 : 0));
}
