/* How finely a case's surface is cut, and what its output will cost. Nothing here is collective. */
#ifndef SQUALL_OUTPUT_SURFACE_SURFACE_LAYOUT_H
#define SQUALL_OUTPUT_SURFACE_SURFACE_LAYOUT_H

#include "geometry/scene/scene.h"

typedef struct {
    double fragment_size, spacing; /* m on the finest level; the second is for tessellating */
    bool has_fine_file;

    /* Estimates, in bytes. */
    double files, sums; /* on the disk; the sums are in the checkpoint */
    double writer;      /* on rank 0 while it writes */

    /* Seconds on one thread to make the files: the parallel part and the serial part. */
    double shared_seconds, unshared_seconds;
} SurfaceLayout;

static inline double surface_layout_seconds(SurfaceLayout layout, int threads)
{
    return layout.unshared_seconds + layout.shared_seconds / threads;
}

/* The scene may be NULL, and there is then no surface. */
SurfaceLayout surface_layout_of(const Case *spec, const Scene *scene);

/* Host memory per link group while the surface is written. */
double surface_layout_link_group_bytes(void);

#endif
