/* Copies of the fluid cells round a block's own: from other ranks, and across periodic faces. */
#ifndef SQUALL_SOLVER_BLOCK_HALO_H
#define SQUALL_SOLVER_BLOCK_HALO_H

#include "solver/block/block.h"
#include "solver/block/staged_exchange.h"

/* Starts as {0}. */
typedef struct {
    StagedExchange exchange;
    ItemList sent, received; /* indices */
    ItemList copies;         /* of the rank's own cells */
} Halo;

/* Collective. It also settles which bricks are in the block's border. */
MUST_CHECK Status halo_create(Halo *halo, Block *block, Error *error);
void halo_free(Halo *halo, const Block *block);

/* One exchange of the next state is halo_pack(), staged_send() and halo_receive(). */
void halo_pack(Halo *halo, const Block *block);
void halo_receive(Halo *halo, const Block *block);

#endif
