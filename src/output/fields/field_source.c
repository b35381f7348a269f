#include "output/fields/field_source.h"

typedef struct {
    Solver *solver;
    Selection selection;
} Origin;

static Status read_flow(const void *self, StridedBox cells, void *flows, Error *error)
{
    const Origin *origin = self;
    return solver_read_selection(
        origin->solver, (Selection){origin->selection.zone, origin->selection.is_view, cells}, flows, error);
}

static Status read_marks(const void *self, StridedBox cells, void *marks, Error *error)
{
    const Origin *origin = self;
    return solver_read_marks(
        origin->solver, (Selection){origin->selection.zone, origin->selection.is_view, cells}, marks, error);
}

Status field_gather_flow(const Redistribution *redistribution, Solver *solver, Selection selection,
                         double *flows, Status status, Error *error)
{
    const Origin origin = {solver, selection};
    const CellReader cell_reader = {solver_split(solver, selection.zone), FLOW_VALUES * sizeof *flows,
                                    read_flow, &origin};
    return redistribution_fetch(redistribution, &cell_reader, selection.cells, flows, status, error);
}

Status field_gather_marks(const Redistribution *redistribution, Solver *solver, Selection selection,
                          uint8_t *marks, Status status, Error *error)
{
    const Origin origin = {solver, selection};
    const CellReader cell_reader = {solver_split(solver, selection.zone), sizeof *marks, read_marks, &origin};
    return redistribution_fetch(redistribution, &cell_reader, selection.cells, marks, status, error);
}
