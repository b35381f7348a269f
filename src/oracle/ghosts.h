/* The oracle's boundary conditions on the tunnel's faces. */
#ifndef SQUALL_ORACLE_GHOSTS_H
#define SQUALL_ORACLE_GHOSTS_H

#include "oracle/level.h"

/* Fills the cells of `next` beyond the tunnel's faces. Those behind walls and beyond the coarse-fine buffer
 * are left meaningless, since nothing of theirs reaches an owned cell. */
void oracle_fill_ghosts(OracleLevel *level);

#endif
