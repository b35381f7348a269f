/* The oracle's refluxing: the cells just inside an interface share the mass that the coarse level sent across
 * it, in place of what the fine level took. Sealed cavities keep their own account. */
#ifndef SQUALL_ORACLE_REFLUX_H
#define SQUALL_ORACLE_REFLUX_H

#include "oracle/level.h"

/* Adds to the parent's accounts for the step that `stepping`, which is one of the two, takes from `now`. */
void oracle_reflux_count(OracleLevel *parent, const OracleLevel *child, const OracleLevel *stepping);

/* Pays it into `next` on both levels. */
void oracle_reflux_settle(OracleLevel *parent, OracleLevel *child);

#endif
