#include "output/fields/field_source.h"

typedef struct {
    Solver *solver;
    Selection pick;
} Origin;

static Status read_flow(const void *self, StridedBox cells, void *flows, Error *error)
{
    const Origin *origin = self;
    return solver_pick_flow(origin->solver, (Selection){origin->pick.zone, origin->pick.is_view, cells},
                            flows, error);
}

static Status read_marks(const void *self, StridedBox cells, void *marks, Error *error)
{
    const Origin *origin = self;
    return solver_pick_marks(origin->solver, (Selection){origin->pick.zone, origin->pick.is_view, cells},
                             marks, error);
}

Status field_gather_flow(const Redistribution *redistribution, Solver *solver, Selection pick, double *flows,
                         Status status, Error *error)
{
    const Origin origin = {solver, pick};
    const Supplier supplier = {solver_split(solver, pick.zone), FLOW_VALUES * sizeof *flows, read_flow,
                               &origin};
    return redistribution_fetch(redistribution, &supplier, pick.cells, flows, status, error);
}

Status field_gather_marks(const Redistribution *redistribution, Solver *solver, Selection pick,
                          uint8_t *marks, Status status, Error *error)
{
    const Origin origin = {solver, pick};
    const Supplier supplier = {solver_split(solver, pick.zone), sizeof *marks, read_marks, &origin};
    return redistribution_fetch(redistribution, &supplier, pick.cells, marks, status, error);
}
