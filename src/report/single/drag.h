/* Drag by part and along the wind. Results are forces divided by the dynamic pressure, in m2. `wind` is a
 * unit vector in the surface's axes; any other direction gives the force along that. */
#ifndef SQUALL_REPORT_SINGLE_DRAG_H
#define SQUALL_REPORT_SINGLE_DRAG_H

#include "io/surface_file.h"

typedef struct {
    const char *name; /* in the surface */
    int body;         /* -1 if it has no triangle */
    double total, friction;
} PartDrag;

/* One for each of the surface's parts, the largest in size first. The caller frees them. */
MUST_CHECK Status drag_by_part(const SurfaceFile *surface, Vec3 wind, PartDrag **parts, Error *error);

enum { DRAG_STATIONS = 201 };

/* The cumulative drag upstream of each of the evenly spaced stations. The last has the total. A point's x is
 * its dot product with the wind. */
typedef struct {
    double x[DRAG_STATIONS], total[DRAG_STATIONS], friction[DRAG_STATIONS];
    double lowest[DRAG_STATIONS], highest[DRAG_STATIONS]; /* along `up`; crossed where there is no surface */
} DragAlong;

void drag_along(const SurfaceFile *surface, Vec3 wind, Vec3 up, double first_x, double last_x,
                DragAlong *along);

#endif
