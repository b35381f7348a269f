/* Sets a block's initial flow. */
#ifndef SQUALL_SOLVER_BLOCK_START_H
#define SQUALL_SOLVER_BLOCK_START_H

#include "solver/block/block.h"

/* Writes the case's initial flow into the owned cells of the block's next state. */
MUST_CHECK Status start_flow_in(const Block *block, Error *error);

#endif
