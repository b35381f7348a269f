/* Where a field file's numbers come from. */
#ifndef SQUALL_OUTPUT_FIELD_SOURCE_H
#define SQUALL_OUTPUT_FIELD_SOURCE_H

#include "case/fields.h"
#include "comm/gathering.h"
#include "output/run.h"

/* fetch() is collective, and treats its status as gathering_fetch() does. Each rank gives a pick of its own,
 * of up to `most_cells` and all of one zone. evaluate() then gives the entry's variables, in SI units, at a
 * cell of that pick, by the box_offset() of its tooth. Several threads call it at once. */
typedef struct {
    Status (*fetch)(void *self, const Gathering *gathering, Pick pick, Status status, Error *error);
    void (*evaluate)(const void *self, int64_t cell, double values[FIELD_VARIABLES]);
    void *self;
    int64_t most_cells, most_bytes; /* the second is of one gathering */
} FieldSource;

static inline Pick field_pick(const Case *spec, const FieldEntry *entry, int zone)
{
    return (Pick){zone, fields_shows_covered(spec, entry), fields_patch(spec, entry, zone)};
}

/* As gathering_fetch(), of what solver_pick_flow() and solver_pick_marks() give. */
MUST_CHECK Status field_gather_flow(const Gathering *gathering, Solver *solver, Pick pick, double *flows,
                                    Status status, Error *error);
MUST_CHECK Status field_gather_marks(const Gathering *gathering, Solver *solver, Pick pick, uint8_t *marks,
                                     Status status, Error *error);

#endif
