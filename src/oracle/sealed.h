/* The oracle's search for sealed cavities. */
#ifndef SQUALL_ORACLE_SEALED_H
#define SQUALL_ORACLE_SEALED_H

#include "oracle/level.h"

/* Sets `is_sealed` on all levels: whether no path leads to an outlet or, if there is none, to any other cell.
 * Paths follow uncut links along the axes, and join prolonged cells to their nearest sources. */
MUST_CHECK Status oracle_find_sealed(OracleLevel levels[NEST_MAX_LEVELS], Error *error);

#endif
