/* The band's turbulence model, as docs/theory/turbulence.md states it. */
#ifndef SQUALL_ORACLE_SPALART_ALLMARAS_H
#define SQUALL_ORACLE_SPALART_ALLMARAS_H

#include "interface/stencil.h"
#include "oracle/level.h"

/* Finds the band and gives every cell the ambient value. With resolved walls it does nothing. */
MUST_CHECK Status oracle_band_create(OracleLevel *level, Error *error);

/* At the start of a step, from `now`. It does nothing in most of a fine level's. */
void oracle_band_transport(OracleLevel *level);

/* For one fluid cell of the receiving level. `stencil` is NULL where neither a wall nor a face disturbs it.
 */
void oracle_band_prolong(const OracleLevel *parent, OracleLevel *child, const int64_t cell[3],
                         const TransferStencil *stencil);
void oracle_band_restrict(OracleLevel *parent, const OracleLevel *child, const int64_t cell[3],
                          const TransferStencil *stencil);

#endif
