/* The oracle's prolongation and restriction, of density and velocity. The stress is rebuilt from the
 * velocity's gradient. */
#ifndef SQUALL_ORACLE_TRANSFER_H
#define SQUALL_ORACLE_TRANSFER_H

#include "oracle/level.h"

/* These fill the prolonged and the restricted cells of `next`. Both levels have a step under way, and both
 * steps end at the same time. */
void oracle_prolong(const OracleLevel *parent, OracleLevel *child);
void oracle_restrict(OracleLevel *parent, const OracleLevel *child);

#endif
