#include "solver/scalars/deposits.h"

#include "solver/block/number.h"

Status deposits_add_row(ItemList *deposits, int64_t cell, Error *error)
{
    Deposit *last = deposits->count ? (Deposit *)deposits->items + deposits->count - 1 : NULL;
    Deposit deposit = {cell, last ? last->end : 0, 0};
    TRY(size_narrow((int64_t)deposit.first + 1, "the cells in one of a rank's lists", &deposit.end, error));
    if (!last || last->cell != cell)
        return LIST_ADD(deposits, deposit, error);
    last->end = deposit.end;
    return STATUS_OK;
}

void deposits_launch(const ItemList *deposits, const Block *block, DepositTable table, ScalarField field)
{
    const DepositArgs args = {deposits->count, number_from(table.factor, block->precision),
                              table.width,     table.from,
                              table.to,        field.remainder.handle != NULL};
    device_launch(block->device, KERNEL_DEPOSIT, args.count, &args,
                  (Buffer[]){deposits->buffer, table.values, field.concentration, field.remainder});
}
