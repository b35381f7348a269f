#include "output/fields/field_source.h"

typedef struct {
    Solver *solver;
    Selection selection;
} Origin;

static Status read_flow(const void *self, StridedBox cells, const Region *indices, void *flows, Error *error)
{
    const Origin *origin = self;
    const Selection selection = {origin->selection.level, origin->selection.is_view, cells};
    return solver_read_selection(origin->solver, selection, indices, flows, error);
}

static Status read_marks(const void *self, StridedBox cells, const Region *indices, void *marks, Error *error)
{
    const Origin *origin = self;
    const Selection selection = {origin->selection.level, origin->selection.is_view, cells};
    return solver_read_marks(origin->solver, selection, indices, marks, error);
}

Status field_gather_flow(Redistribution *redistribution, Solver *solver, Selection selection, double *flows,
                         Status status, Error *error)
{
    const Origin origin = {solver, selection};
    const CellReader cell_reader = {solver_own_cells(solver, selection.level, selection.is_view),
                                    FLOW_VALUES * sizeof *flows, read_flow, &origin};
    return redistribution_fetch(redistribution, &cell_reader, selection.cells, flows, status, error);
}

Status field_gather_marks(Redistribution *redistribution, Solver *solver, Selection selection, uint8_t *marks,
                          Status status, Error *error)
{
    const Origin origin = {solver, selection};
    const CellReader cell_reader = {solver_own_cells(solver, selection.level, selection.is_view),
                                    sizeof *marks, read_marks, &origin};
    return redistribution_fetch(redistribution, &cell_reader, selection.cells, marks, status, error);
}
