#include "output/field_source.h"

typedef struct {
    Solver *solver;
    Pick pick;
} Origin;

static Status read_flow(const void *self, Comb cells, void *flows, Error *error)
{
    const Origin *origin = self;
    return solver_pick_flow(origin->solver, (Pick){origin->pick.zone, origin->pick.is_view, cells}, flows,
                            error);
}

static Status read_marks(const void *self, Comb cells, void *marks, Error *error)
{
    const Origin *origin = self;
    return solver_pick_marks(origin->solver, (Pick){origin->pick.zone, origin->pick.is_view, cells}, marks,
                             error);
}

Status field_gather_flow(const Gathering *gathering, Solver *solver, Pick pick, double *flows, Status status,
                         Error *error)
{
    const Origin origin = {solver, pick};
    const Supplier supplier = {solver_split(solver, pick.zone), FLOW_VALUES * sizeof *flows, read_flow,
                               &origin};
    return gathering_fetch(gathering, &supplier, pick.cells, flows, status, error);
}

Status field_gather_marks(const Gathering *gathering, Solver *solver, Pick pick, uint8_t *marks,
                          Status status, Error *error)
{
    const Origin origin = {solver, pick};
    const Supplier supplier = {solver_split(solver, pick.zone), sizeof *marks, read_marks, &origin};
    return gathering_fetch(gathering, &supplier, pick.cells, marks, status, error);
}
