#include "comm/neighbours.h"

/* A direction is a step of -1, 0 or 1 along each axis. Opposite directions add up to DIRECTION_LAST. */
enum { DIRECTION_NONE = 13, DIRECTION_LAST = 26 };

/* The layer of the box's cells that lies towards `step`, moved outwards by `reach` cells. */
static Box layer_towards(Box box, const int step[3], int reach)
{
    for (int axis = 0; axis < 3; axis++) {
        if (step[axis] == 0)
            continue;
        box.lo[axis] = step[axis] < 0 ? box.lo[axis] - reach : box.hi[axis] - 1 + reach;
        box.hi[axis] = box.lo[axis] + 1;
    }
    return box;
}

Neighbours neighbours_of(const Split *split, int rank)
{
    const Box box = split_box(split, rank);
    Neighbours neighbours = {0};
    for (int direction = 0; direction <= DIRECTION_LAST; direction++) {
        const int step[3] = {direction / 9 - 1, direction / 3 % 3 - 1, direction % 3 - 1};
        const int other = split_neighbour(split, rank, step);
        if (direction == DIRECTION_NONE || other == NO_RANK)
            continue;
        neighbours.items[neighbours.count++] = (Neighbour){
            .rank = other,
            .send_tag = direction,
            .receive_tag = DIRECTION_LAST - direction,
            .sent = layer_towards(box, step, 0),
            .received = layer_towards(box, step, 1),
        };
    }
    return neighbours;
}
