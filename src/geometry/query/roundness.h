/* `spin` moves a surface but not the body, which is right only for a solid of revolution. */
#ifndef SQUALL_GEOMETRY_QUERY_ROUNDNESS_H
#define SQUALL_GEOMETRY_QUERY_ROUNDNESS_H

#include "geometry/scene/scene_private.h"

/* Warns if the body spins, and would sweep through cells if it turned. */
MUST_CHECK Status check_roundness(const Scene *scene, int body, Notes *notes, Error *error);

#endif
