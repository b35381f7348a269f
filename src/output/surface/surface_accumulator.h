/* Averages wetted fragments onto the output mesh's triangles, and writes the surface files. Only rank 0 has
 * one. */
#ifndef SQUALL_OUTPUT_SURFACE_SURFACE_ACCUMULATOR_H
#define SQUALL_OUTPUT_SURFACE_SURFACE_ACCUMULATOR_H

#include "geometry/tessellate/subdivide.h"

typedef struct {
    double cp, cp_rms, cp_min, cp_max;
    Vec3 cf;
    double y_plus;
} SurfaceValues;

/* The means over the wet area of one triangle, which is in square metres. */
typedef struct {
    SurfaceValues values;
    double area;
} TriangleMean;

/* Starts as {0}. */
typedef struct {
    const Case *spec;
    const OutputMesh *output_mesh;
    TriangleMean *means; /* for each triangle that is shown */
    double peak_time;    /* s, for the files to state */
    bool has_fine;
    OutputMesh fine; /* the fragments, without a list of parts */
    TriangleMean *fine_means;
    int64_t fine_capacity;
} SurfaceAccumulator;

/* Free it whatever the outcome. */
MUST_CHECK Status surface_accumulator_create(SurfaceAccumulator *accumulator, const Case *spec,
                                             const OutputMesh *output_mesh, bool has_fine, Error *error);
void surface_accumulator_free(SurfaceAccumulator *accumulator);

/* `values` is NULL for a dry fragment. */
MUST_CHECK Status surface_accumulator_add(SurfaceAccumulator *accumulator, const Fragment *fragment,
                                          const SurfaceValues *values, Error *error);
MUST_CHECK Status surface_accumulator_write(const SurfaceAccumulator *accumulator, const char *folder,
                                            int64_t *bytes, Error *error);

#endif
