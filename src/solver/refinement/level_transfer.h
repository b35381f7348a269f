/* Prolongation and restriction between a zone and its parent. A rank computes the cells on its device from
 * the cells that it holds, and writes them straight into its own block or sends them to another rank's. */
#ifndef SQUALL_SOLVER_REFINEMENT_LEVEL_TRANSFER_H
#define SQUALL_SOLVER_REFINEMENT_LEVEL_TRANSFER_H

#include "solver/block/block.h"
#include "solver/block/staged_exchange.h"
#include "solver/refinement/transfer_plan.h"

typedef enum {
    TRANSFER_PROLONGATION, /* from the parent into the outer layers of the zone's coarse-fine buffer */
    TRANSFER_RESTRICTION,  /* from the zone into the parent's restriction layer */
    TRANSFER_AVERAGE,      /* from the zone into all that it covers, for output */
} TransferKind;

/* Cells on the device that one launch takes. */
typedef struct {
    SlabRange slab_range;
    Buffer slabs, destinations;
} TransferList;

/* Starts as {0}. */
typedef struct {
    const Block *source, *target;
    KernelId kernel;
    TransferArgs args;
    TransferList local, sent, received;
    StagedExchange exchange;
} LevelTransfer;

/* Known before any work is done. `splits` has each zone's. */
Traffic transfer_traffic(TransferKind kind, const Nest *nest, const Split *splits, int zone, int rank);

/* The blocks must outlive it. Free it even after a failure. */
MUST_CHECK Status transfer_create(LevelTransfer *transfer, TransferKind kind, const Block *zone,
                                  const Block *parent, bool mpi_reads_device, Error *error);
void transfer_free(LevelTransfer *transfer);

/* What a transfer's kernel reads. `table` is the target's step table, or for an average the source's unowned
 * cells. */
typedef struct {
    State state;
    Buffer table;
    int slot;
} TransferInput;

/* One transfer into the target's next state is transfer_pack(), staged_send() and transfer_complete(), with
 * one input. */
void transfer_pack(LevelTransfer *transfer, TransferInput input);
void transfer_complete(LevelTransfer *transfer, TransferInput input);

#endif
