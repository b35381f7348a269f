/* The whole of a body that a plane of symmetry cuts, for pictures. */
#ifndef SQUALL_REPORT_MIRROR_H
#define SQUALL_REPORT_MIRROR_H

#include "case/case.h"
#include "output/surface_file.h"

/* Whether a `symmetry` face comes within a cell of the bodies' wet parts. */
bool mirror_is_needed(const Case *spec, Bounds wet);

/* The triangles on the tunnel's side of such faces, and their images. Only the points, `corners`, `cp` and
 * `wetted` are filled in. `whole` starts as {0}; free it whatever the outcome. */
MUST_CHECK Status mirror_surface(const Case *spec, Bounds wet, const SurfaceFile *part, SurfaceFile *whole,
                                 Error *error);

#endif
