/* The cells of a block that hold scalars, and what lies beyond each of their sides. Nothing here is
 * collective. */
#ifndef SQUALL_SOLVER_SCALARS_SCALAR_CELLS_H
#define SQUALL_SOLVER_SCALARS_SCALAR_CELLS_H

#include "comm/request.h"
#include "solver/block/block.h"

/* Starts as {0}. A scalar is in the fluid that a level owns, so no place has it twice. */
typedef struct {
    ItemList groups;
    uint8_t *is_owned, *is_own; /* a bit for each index: by the level, halos too; and by the rank */
} ScalarCells;

/* Each request's detail is a side of a cell of the rank's own. In `halo` it is for the joined neighbour
 * there, with that one's index. In `ports` it is for the cell itself, whose side is open to an interface with
 * the next level, and it has no rank yet. Free them all whatever the outcome. */
MUST_CHECK Status scalar_cells_create(ScalarCells *cells, const Block *block, Requests *halo, Requests *ports,
                                      Error *error);
void scalar_cells_free(ScalarCells *cells, const Block *block);

/* The index of the neighbour that one of the rank's own is joined to, or else its own. */
int64_t scalar_cells_joined(const ScalarCells *cells, const Block *block, const int64_t cell[3], int side);

/* The index of the cell that is stored beyond a side of one of the rank's own. */
int64_t scalar_cells_beside(const Block *block, const int64_t cell[3], int side);

#endif
