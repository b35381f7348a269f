/* Copies of other ranks' cells round a block: faces, edges and corners, in up to 26 messages. */
#ifndef SQUALL_SOLVER_BLOCK_HALO_H
#define SQUALL_SOLVER_BLOCK_HALO_H

#include "solver/block/block.h"
#include "solver/block/staged_exchange.h"

/* Starts as {0}. */
typedef struct {
    StagedExchange exchange;
    SlabList sent, received;
} Halo;

MUST_CHECK Status halo_create(Halo *halo, const Block *block, bool mpi_reads_device, Error *error);
void halo_free(Halo *halo, const Block *block);

/* One exchange of the next state is halo_pack(), staged_send() and halo_receive(). */
void halo_pack(Halo *halo, const Block *block);
void halo_receive(Halo *halo, const Block *block);

#endif
