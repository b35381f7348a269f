/* Fetches a box of a registered array from the ranks that own its cells. */
#ifndef SQUALL_OUTPUT_CORE_STATE_ARRAY_GATHER_H
#define SQUALL_OUTPUT_CORE_STATE_ARRAY_GATHER_H

#include "comm/redistribute.h"
#include "solver/block/registry.h"

static inline Status state_array_read(const void *self, StridedBox cells, const Region *indices,
                                      void *elements, Error *error)
{
    (void)cells;
    const StateArray *array = self;
    return array->read(array, indices->boxes, indices->count, elements, error);
}

/* As redistribution_fetch(). */
MUST_CHECK static inline Status state_array_gather(Redistribution *redistribution, const StateArray *array,
                                                   Box box, void *elements, Status status, Error *error)
{
    Box owned = array->owned;
    const Region whole = region_view(&owned);
    const CellReader cell_reader = {array->owned_cells ? array->owned_cells : &whole, array->element_bytes,
                                    state_array_read, array};
    return redistribution_fetch(redistribution, &cell_reader, strided_box_of_box(box), elements, status,
                                error);
}

#endif
