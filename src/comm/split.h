/* Cartesian decomposition of a grid into one box per rank. Nothing here is collective. */
#ifndef SQUALL_COMM_SPLIT_H
#define SQUALL_COMM_SPLIT_H

#include "base/box.h"

/* Ranks count along x first. Where an axis has more parts than cells, the last ranks' boxes are empty. */
typedef struct {
    int64_t cells[3];
    bool is_periodic[3];
    int parts[3];
    bool loops_back[3]; /* if periodic and not cut, the axis's faces go to the rank itself as messages */
} Split;

/* Sets `parts` to minimise idle ranks first, and then the halo's cost. */
void split_choose(Split *split, int ranks);

Box split_box(const Split *split, int rank);

/* The rank whose box holds the cell. */
int split_rank_at(const Split *split, const int64_t cell[3]);

/* The size of the largest rank's box. */
int64_t split_most_cells(const Split *split);

/* False at a face of the tunnel, which includes the periodic faces of an axis that is neither cut nor loops
 * back. */
bool split_has_neighbour(const Split *split, int rank, int axis, int side);

#endif
