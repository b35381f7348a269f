/* Which rank computes each cell that passes between two levels, and which ranks need it. The rank that holds
 * the cell's parent, or its children, computes it, so any split gives the same bits. Nothing here is
 * collective. */
#ifndef SQUALL_SOLVER_REFINEMENT_TRANSFER_PLAN_H
#define SQUALL_SOLVER_REFINEMENT_TRANSFER_PLAN_H

#include "base/error.h"
#include "comm/split.h"

typedef struct {
    const Split *source, *target;
    bool is_prolongation;
    bool reaches_halos;     /* other ranks' copies of a cell get it too, which saves an exchange */
    Box regions[BOX_SIDES]; /* the target's cells that are transferred */
} TransferPlan;

typedef struct {
    Box cells;        /* of the target's level */
    int64_t shift[3]; /* to where the receiver holds them, which differs for a halo across a periodic face */
} Route;

/* Starts as {0}. */
typedef struct {
    Route *list;
    int64_t count, capacity;
} Routes;

/* Replaces the list. Both ranks get the same one. */
MUST_CHECK Status transfer_plan_between(const TransferPlan *plan, int sender, int receiver, Routes *routes,
                                        Error *error);

/* One rank's part in a transfer, without the few cells that also go to halos. */
typedef struct {
    double share;    /* of the cells, which it computes */
    int64_t shipped; /* cells that it sends or receives */
} Traffic;
Traffic transfer_plan_traffic(const TransferPlan *plan, int rank);

#endif
