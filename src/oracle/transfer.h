/* The oracle's prolongation and restriction, of density and velocity. The stress is rebuilt from the
 * velocity's gradient. */
#ifndef SQUALL_ORACLE_TRANSFER_H
#define SQUALL_ORACLE_TRANSFER_H

#include "oracle/zone.h"

/* Interpolates the child's coarse-fine buffer. Both zones have a step under way, and both steps end at the
 * same time. */
void oracle_prolong(const OracleZone *parent, OracleZone *child);

/* Gives the parent's restriction layer the mean of the child, which has ended both its steps. */
void oracle_restrict(OracleZone *parent, const OracleZone *child);

#endif
