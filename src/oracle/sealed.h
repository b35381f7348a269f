/* The oracle's search for sealed cavities. */
#ifndef SQUALL_ORACLE_SEALED_H
#define SQUALL_ORACLE_SEALED_H

#include "oracle/level.h"

/* Numbers the connected parts of the fluid on all levels, with 0 for what outlets reach, and opens their
 * accounts. Paths follow uncut links along the axes, and join prolonged cells to their nearest sources. */
MUST_CHECK Status oracle_find_components(OracleLevel levels[NEST_MAX_LEVELS], Error *error);

/* Whether no path leads from a wall cell to an outlet or, if there is none, to any other cell. */
bool oracle_is_sealed(const OracleLevel *level, const CutCell *cut);

#endif
