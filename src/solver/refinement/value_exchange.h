/* Numbers that one level's kernels leave on a device, for another level's on this rank or others. */
#ifndef SQUALL_SOLVER_REFINEMENT_VALUE_EXCHANGE_H
#define SQUALL_SOLVER_REFINEMENT_VALUE_EXCHANGE_H

#include "comm/request.h"
#include "solver/block/block.h"
#include "solver/block/staged_exchange.h"

/* Starts as {0}. */
typedef struct {
    Buffer values;
    ItemList sent; /* their places */
    StagedExchange exchange;
} ValueExchange;

/* Collective, and agrees on `status` first. Each of `asked` has as its answer a place among this rank's
 * `count` values, or is negative to refuse. The others come back in `granted`, with answers as kernels/abi.h
 * names a flux. Free the exchange even after a failure. */
MUST_CHECK Status value_exchange_create(ValueExchange *values, const Block *block, int count, Requests *asked,
                                        Requests *granted, Status status, Error *error);
void value_exchange_free(ValueExchange *values, Device *device);

/* One exchange is this, staged_send() and staged_receive(). */
void value_exchange_pack(ValueExchange *values);

/* Room for so many numbers of a block's arithmetic. */
static inline int64_t block_real_bytes(const Block *block, int64_t count)
{
    return count * (block->precision == 64 ? 8 : 4);
}

#endif
