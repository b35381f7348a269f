/* The fluid cells that a probe reads, and their weights. */
#ifndef SQUALL_OUTPUT_STENCIL_H
#define SQUALL_OUTPUT_STENCIL_H

#include "geometry/voxels.h"

enum { STENCIL_MAX = 8, NEARBY_CELLS = 4 * 4 * 4 };

typedef struct {
    int count; /* 0 inside a body */
    int64_t cells[STENCIL_MAX][3];
    double weights[STENCIL_MAX];
} Stencil;

/* Marks those of the cells round a point that are fluid and lie in `voxels`, and leaves the others. */
void stencil_mark_fluid(const Grid *grid, Vec3 point, const Voxels *voxels, uint8_t is_fluid[NEARBY_CELLS]);

/* Trilinear over the fluid cells among the eight round the point; failing that, the nearest fluid cells. */
Stencil stencil_at(const Grid *grid, Vec3 point, const uint8_t is_fluid[NEARBY_CELLS]);

#endif
