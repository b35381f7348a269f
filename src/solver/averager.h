/* Running means and covariances of selected cells, on the device. Each rank keeps those of its own cells, and
 * nothing here is collective. */
#ifndef SQUALL_SOLVER_AVERAGER_H
#define SQUALL_SOLVER_AVERAGER_H

#include "solver/block/registry.h"
#include "solver/block/selection.h"

typedef struct Averager Averager;
typedef struct Subdomain Subdomain;

/* The subdomain must outlive it. Destroy it even after a failure. */
MUST_CHECK Status averager_create(Subdomain *subdomain, Selection selection, Averager **result, Error *error);
void averager_destroy(Averager *averager);

/* Queues the present flow as sample `number`, from 1. `gauge` is the density less 1 at zero pressure. */
void averager_add(Averager *averager, int64_t number, double gauge);

/* SUMS numbers for each cell of the selection, as kernels/abi/fields.h describes them. */
StateArray averager_array(Averager *averager, const char *name);

/* The means of what solver_read_scalars() gives, in a case that has scalars. */
StateArray averager_scalar_array(Averager *averager, const char *name);

#endif
