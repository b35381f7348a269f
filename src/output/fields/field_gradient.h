/* Second-order velocity gradients at selected cells, from cells of the same level. */
#ifndef SQUALL_OUTPUT_FIELDS_FIELD_GRADIENT_H
#define SQUALL_OUTPUT_FIELDS_FIELD_GRADIENT_H

#include "output/fields/field_source.h"

/* Starts as {0}. */
typedef struct {
    double (*tensors)[3][3]; /* for each cell: [a][b] is that of component b along a, in 1/s */
    double *flows;           /* these two are of lines of cells along one axis */
    uint8_t *marks;
} FieldGradient;

/* The most cells read per selected cell, where those are up to `step` apart. */
int64_t field_gradient_spread(int64_t step);

/* Free it whatever the outcome. */
MUST_CHECK Status field_gradient_create(FieldGradient *gradient, int64_t most_cells, int64_t step,
                                        Error *error);
void field_gradient_free(FieldGradient *gradient);

/* Fills the tensors, as a source's fetch() would. */
MUST_CHECK Status field_gradient_fetch(FieldGradient *gradient, Redistribution *redistribution,
                                       const Run *run, Selection selection, Status status, Error *error);

#endif
