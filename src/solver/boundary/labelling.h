/* The cells of one box, grouped by whether a path of uncut links along the axes joins them within the box.
 * Time and memory go with its rows and its cut cells, not with its volume. Nothing here is collective. */
#ifndef SQUALL_SOLVER_BOUNDARY_LABELLING_H
#define SQUALL_SOLVER_BOUNDARY_LABELLING_H

#include "geometry/voxel/voxels.h"

/* Part of a row: one cut cell, or all the cells between two. */
typedef struct {
    int64_t parent; /* an earlier stretch of the same region, or itself */
    int32_t end;    /* along x, from the start of the box */
    uint32_t cut;   /* as in CutCell */
} Stretch;

/* Starts as {0}. */
typedef struct {
    Box box;
    Stretch *stretches;
    int64_t count;       /* of stretches; a region goes by the number of its first */
    int64_t *row_starts; /* each row's first stretch, and then `count` */
} Labelling;

/* Free them whatever the outcome. */
MUST_CHECK Status labelling_find(Labelling *regions, const Voxels *voxels, Error *error);
void labelling_free(Labelling *regions);

/* The stretch that holds a cell of the box. Its parent is the cell's region. */
const Stretch *labelling_at(const Labelling *regions, const int64_t cell[3]);

static inline bool stretch_is_open(const Stretch *stretch, int axis, int side)
{
    return !(stretch->cut >> link_towards(axis, side) & 1);
}

#endif
