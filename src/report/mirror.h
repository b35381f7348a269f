/* The whole of a body that a plane of symmetry cuts, for pictures. */
#ifndef SQUALL_REPORT_MIRROR_H
#define SQUALL_REPORT_MIRROR_H

#include "case/case.h"
#include "io/surface_file.h"

/* The triangles on the tunnel's side of each `symmetry` face within a cell of the bodies' wet parts, and
 * their images. Only the points, `corners`, `cp` and `wetted` are filled in. `whole` starts as {0}, and stays
 * so without such a face; free it whatever the outcome. */
MUST_CHECK Status mirror_surface(const Case *spec, Bounds wet, const SurfaceFile *part, SurfaceFile *whole,
                                 Error *error);

#endif
