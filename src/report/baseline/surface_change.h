/* The change in Cp from a baseline's surface to a design's, whose triangles need not be the same. */
#ifndef SQUALL_REPORT_BASELINE_SURFACE_CHANGE_H
#define SQUALL_REPORT_BASELINE_SURFACE_CHANGE_H

#include "geometry/intersect/assembly.h"
#include "report/reading/run_record.h"

/* The baseline's wet triangles, arranged for finding the nearest. Starts as {0}. */
typedef struct {
    const RunRecord *record;
    const SurfaceFile *surface;
    Assembly tree;
    Vec3 origin, scale; /* from metres to the tree's cells */
    double reach;       /* m: a design's surface that is further from the baseline's is new */
} SurfaceIndex;

/* The record and the surface, which must have a wet triangle, must outlive it. Free it whatever the outcome.
 */
MUST_CHECK Status surface_index_create(SurfaceIndex *index, const RunRecord *record,
                                       const SurfaceFile *surface, Bounds wet, Error *error);
void surface_index_free(SurfaceIndex *index);

/* Takes the baseline's Cp from that of each of the design's triangles. It is that of the nearest surface
 * which faces the same way, once each body is put back where the baseline has it. A triangle with none gets
 * NaN. */
MUST_CHECK Status surface_change_subtract(const SurfaceIndex *index, const RunRecord *record,
                                          SurfaceFile *surface, Error *error);

#endif
