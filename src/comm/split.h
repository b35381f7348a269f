/* A grid cut into one box for each rank. Nothing here is collective. */
#ifndef SQUALL_COMM_SPLIT_H
#define SQUALL_COMM_SPLIT_H

#include "base/box.h"

/* Ranks count along x first. Where an axis has more parts than cells, the last ranks' boxes are empty. */
typedef struct {
    int64_t cells[3];
    bool is_periodic[3];
    int parts[3];
    bool loops_back[3]; /* if periodic and not cut, the axis's faces go to the rank itself as messages */
    int64_t origin[3];  /* the first cell */
    bool keeps_pairs;   /* cuts lie an even number of cells from the origin, and at least two from the end */
} Split;

enum { NO_RANK = -1 };

/* Sets `parts` to leave the fewest ranks idle and, after that, the cheapest halo. Where pairs are kept, boxes
 * differ more in size, and that counts too. */
void split_choose(Split *split, int ranks);

Box split_box(const Split *split, int rank);

/* The one whose box holds a cell of the grid. */
int split_rank_at(const Split *split, const int64_t cell[3]);

/* In any rank's box. */
int64_t split_most_cells(const Split *split);

/* The rank one step away, each component being -1, 0 or 1. NO_RANK where that leads through a face of the
 * tunnel, which includes the periodic faces of an axis that is neither cut nor loops back. */
int split_neighbour(const Split *split, int rank, const int step[3]);

bool split_has_neighbour(const Split *split, int rank, int axis, int side);

#endif
