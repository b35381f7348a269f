/* The summary's `scalars`: how much of each has been released, and how much is in the tunnel at the end. */
#include <stdlib.h>

#include "base/memory.h"
#include "case/scalars.h"
#include "output/core/observer.h"
#include "output/core/units.h"
#include "solver/block/number.h"

/* Sums are in units of 2^-AMOUNT_BITS of what a finest step releases. */
enum { AMOUNT_BITS = 64, PIECE_CELLS = 1 << 14 };

typedef struct {
    ExactSum sums[CASE_MAX_SCALARS + 1];
    bool is_known;
    int64_t step;
} Amounts;

static Status create(const Run *run, void **self, Error *error)
{
    return run->spec->scalar_count > 0 ? memory_allocate(self, 1, sizeof(Amounts), error) : STATUS_OK;
}

/* A flow that has diverged may leave anything in a cell. */
static ExactSum exact_from_amount(double amount)
{
    const double bounded = amount > 0 ? fmin(amount, 0x1p62) : 0, whole = floor(bounded);
    return (ExactSum){(uint64_t)ldexp(bounded - whole, AMOUNT_BITS), (uint64_t)whole};
}

static Status add_box(Amounts *amounts, const Run *run, int level, Box box, double *values, Error *error)
{
    const int scalars = run->spec->scalar_count;
    for (int64_t offset = 0; offset < box_cells(box);) {
        Box piece = box_piece(box, offset, PIECE_CELLS);
        const Region cells = region_view(&piece);
        TRY(solver_read_scalars(run->solver, selection_of_level(level), &cells, values, error));
        for (int64_t i = 0; i < box_cells(piece) * scalars; i++)
            amounts->sums[i % scalars] =
                exact_add(amounts->sums[i % scalars],
                          exact_from_amount(ldexp(values[i], level * run->spec->dimensions)));
        offset += box_cells(piece);
    }
    return STATUS_OK;
}

static Status observe(void *self, const Run *run, const Sample *sample, Error *error)
{
    Amounts *amounts = self;
    if (!sample->is_last)
        return STATUS_OK;
    *amounts =
        (Amounts){.is_known = sample->fluid.not_finite + sample->fluid.runaway == 0, .step = sample->step};
    double *values;
    Status status = ALLOCATE(values, (int64_t)PIECE_CELLS * run->spec->scalar_count, error);
    for (int level = 0; level < nest_levels(&run->spec->nest); level++) {
        const Region *own = solver_own_cells(run->solver, level, false);
        for (int64_t i = 0; i < own->count && status == STATUS_OK; i++)
            status = add_box(amounts, run, level, own->boxes[i], values, error);
    }
    free(values);
    return comm_sum_exact(run->comm, amounts->sums, run->spec->scalar_count, status, error);
}

static Status summarise(const void *self, const Run *run, json_t *summary, Error *error)
{
    const Amounts *amounts = self;
    json_t *all;
    if (!amounts->is_known)
        return STATUS_OK;
    TRY(json_put_object(summary, "scalars", &all, error));
    for (int i = 0; i < run->spec->scalar_count; i++) {
        const Scalar *scalar = &run->spec->scalars[i];
        const double amount = number_from_sum(amounts->sums[i], AMOUNT_BITS) *
                              scalar_unit(run->spec, run->lattice, i) * units_cell_volume(run);
        TRY(json_put(all, scalar->name,
                     json_pack("{sfsf}", "released", scalar_rate(scalar) * units_time(run, amounts->step),
                               "amount", amount),
                     error));
    }
    return STATUS_OK;
}

const Observer amounts_observer = {
    .create = create, .observe = observe, .summarise = summarise, .destroy = free};
