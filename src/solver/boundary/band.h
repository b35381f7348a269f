/* The band: the cells above a block's modelled walls in which nu_tilde is transported, as a list on the
 * device. Wall cells are its boundary, and the walls' kernel sets them. */
#ifndef SQUALL_SOLVER_BOUNDARY_BAND_H
#define SQUALL_SOLVER_BOUNDARY_BAND_H

#include "solver/block/block.h"

/* Starts as {0}. With resolved walls it stays empty. */
typedef struct {
    ItemList groups;
    Buffer transported; /* scratch, for each cell of each group */
} Band;

MUST_CHECK Status band_create(Band *band, const Block *block, Error *error);
void band_free(Band *band, const Block *block);

/* Sets nu_tilde to its ambient value: in every cell, or only outside the band, where no step would. */
void band_fill_ambient(const Block *block);
void band_clear_outside(const Band *band, const Block *block);

/* Before a step, from the current state. It does nothing in most of a fine level's slots. */
void band_launch(const Band *band, const Block *block, int slot);

#endif
