/* Prolongation, restriction and views between a level and the next. A cell is computed on the rank that owns
 * its parent, or its children, so any split gives the same bits. It goes straight into that rank's own block,
 * and by message to others that hold it, in a halo too. */
#ifndef SQUALL_SOLVER_REFINEMENT_LEVEL_TRANSFER_H
#define SQUALL_SOLVER_REFINEMENT_LEVEL_TRANSFER_H

#include "solver/block/block.h"
#include "solver/block/staged_exchange.h"

typedef enum {
    TRANSFER_PROLONGATION, /* into the outer layers of the finer level's coarse-fine buffer */
    TRANSFER_RESTRICTION,  /* into the coarser level's restriction layer */
    TRANSFER_AVERAGE,      /* into all that is covered, for output */
} TransferKind;

/* Starts as {0}. */
typedef struct {
    TransferKind kind;
    const Block *source, *target;
    ItemList plain[2], fitted[2]; /* for its own block, and for messages */
    ItemList terms, received;
    StagedExchange exchange;
} LevelTransfer;

/* Collective. The blocks must outlive it. Free it even after a failure. */
MUST_CHECK Status transfer_create(LevelTransfer *transfer, TransferKind kind, const Block *fine,
                                  const Block *coarse, Error *error);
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
