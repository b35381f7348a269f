/* Where a field file's numbers come from. */
#ifndef SQUALL_OUTPUT_FIELDS_FIELD_SOURCE_H
#define SQUALL_OUTPUT_FIELDS_FIELD_SOURCE_H

#include "case/fields.h"
#include "comm/redistribute.h"
#include "output/core/run.h"

/* fetch() is collective, and treats its status as redistribution_fetch() does. Each rank gives a pick of its
 * own, of up to `most_cells` and all of one zone. evaluate() then gives the entry's variables, in SI units,
 * at a cell of that pick, by the box_offset() of its tooth. Several threads call it at once. */
typedef struct {
    Status (*fetch)(void *self, const Redistribution *redistribution, Selection pick, Status status,
                    Error *error);
    void (*evaluate)(const void *self, int64_t cell, double values[FIELD_VARIABLES]);
    void *self;
    int64_t most_cells, most_bytes; /* the second is of one gathering */
} FieldSource;

static inline Selection field_pick(const Case *spec, const FieldEntry *entry, int zone)
{
    return (Selection){zone, fields_shows_covered(spec, entry), fields_patch(spec, entry, zone)};
}

/* As redistribution_fetch(), of what solver_pick_flow() and solver_pick_marks() give. */
MUST_CHECK Status field_gather_flow(const Redistribution *redistribution, Solver *solver, Selection pick,
                                    double *flows, Status status, Error *error);
MUST_CHECK Status field_gather_marks(const Redistribution *redistribution, Solver *solver, Selection pick,
                                     uint8_t *marks, Status status, Error *error);

#endif
