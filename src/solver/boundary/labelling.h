/* Connected-component labelling: a region is the cells of one box that uncut links along the axes join within
 * the box. Time and memory scale with its rows and its cut cells, not with its volume. Nothing here is
 * collective. */
#ifndef SQUALL_SOLVER_BOUNDARY_LABELLING_H
#define SQUALL_SOLVER_BOUNDARY_LABELLING_H

#include "geometry/voxel/voxels.h"

/* Part of a row: one cut cell, or all the cells between two. */
typedef struct {
    int64_t parent; /* an earlier span of the same region, or itself */
    int32_t end;    /* along x, from the start of the box */
    uint32_t cut;   /* as in CutCell */
} RowSpan;

/* Starts as {0}. */
typedef struct {
    Box box;
    RowSpan *spans;
    int64_t count;       /* of spans; a region has the number of its first */
    int64_t *row_starts; /* each row's first span, and then `count` */
} Labelling;

/* Free it even after a failure. */
MUST_CHECK Status labelling_find(Labelling *labelling, const Voxels *voxels, Error *error);
void labelling_free(Labelling *labelling);

/* The span that holds a cell of the box. Its parent is the cell's region. */
const RowSpan *labelling_at(const Labelling *labelling, const int64_t cell[3]);

static inline bool span_is_open(const RowSpan *span, int axis, int side)
{
    return !(span->cut >> link_towards(axis, side) & 1);
}

#endif
