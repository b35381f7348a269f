/* The flow of the present step, as a field file's source. */
#ifndef SQUALL_OUTPUT_FIELDS_FIELD_SNAPSHOT_H
#define SQUALL_OUTPUT_FIELDS_FIELD_SNAPSHOT_H

#include "output/core/units.h"
#include "output/fields/field_gradient.h"

/* Starts as {0}, and must not move. */
typedef struct {
    FieldSource source;
    const Run *run;
    int64_t variables;
    FlowUnits units;
    double *flows;
    FieldGradient gradient;
} FieldSnapshot;

/* Not collective. Close it whatever the outcome. */
MUST_CHECK Status field_snapshot_open(FieldSnapshot *snapshot, const Run *run, const FieldEntry *entry,
                                      const FlowStats *fluid, Error *error);
void field_snapshot_close(FieldSnapshot *snapshot);

#endif
