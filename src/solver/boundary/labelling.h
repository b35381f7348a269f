/* Connected-component labelling of the fluid in one box, joined by uncut links along the axes. Memory scales
 * with its rows and its cut cells, not with its volume. */
#ifndef SQUALL_SOLVER_BOUNDARY_LABELLING_H
#define SQUALL_SOLVER_BOUNDARY_LABELLING_H

#include "geometry/voxel/voxels.h"

/* Part of a row: one cut cell, or fluid cells with no cut links, or solids. */
typedef struct {
    int32_t label; /* of fluid, from 0 */
    int32_t end;   /* along x, from the start of the box */
    uint32_t cut;  /* as in CutCell; solids have all bits */
} RowSpan;

/* Starts as {0}. */
typedef struct {
    Box box;
    RowSpan *spans;
    int32_t count, labels;
    int32_t *row_starts; /* each row's first span, and then `count` */
    int32_t first_label; /* for the caller */
} Labelling;

/* Free it even after a failure. */
MUST_CHECK Status labelling_find(Labelling *labelling, const Voxels *voxels, Error *error);
void labelling_free(Labelling *labelling);

/* The span that holds a cell of the box. */
const RowSpan *labelling_at(const Labelling *labelling, const int64_t cell[3]);

static inline bool span_is_open(const RowSpan *span, int axis, int side)
{
    return !(span->cut >> link_towards(axis, side) & 1);
}

#endif
