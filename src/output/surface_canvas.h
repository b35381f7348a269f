/* Takes the values of a skin's wet shreds, and writes them as its files. Only rank 0 has one. */
#ifndef SQUALL_OUTPUT_SURFACE_CANVAS_H
#define SQUALL_OUTPUT_SURFACE_CANVAS_H

#include "geometry/shreds.h"

typedef struct {
    double cp, cp_correction;
    Vec3 cf, cf_correction;
    double y_plus;
} SurfaceValues;

/* The means over the wet area of one triangle, which is in square metres. */
typedef struct {
    SurfaceValues values;
    double area;
} Paint;

/* Starts as {0}. */
typedef struct {
    const Case *spec;
    const Skin *skin;
    Paint *paints; /* for each triangle that is shown */
    bool has_fine;
    Skin fine; /* the shreds, without any list of parts */
    Paint *fine_paints;
    int64_t fine_capacity;
} SurfaceCanvas;

/* Free it whatever the outcome. */
MUST_CHECK Status surface_canvas_create(SurfaceCanvas *canvas, const Case *spec, const Skin *skin,
                                        bool has_fine, Error *error);
void surface_canvas_free(SurfaceCanvas *canvas);

MUST_CHECK Status surface_canvas_paint(SurfaceCanvas *canvas, const Shred *shred, const SurfaceValues *values,
                                       Error *error);
MUST_CHECK Status surface_canvas_write(const SurfaceCanvas *canvas, const char *folder, int64_t *bytes,
                                       Error *error);

#endif
