/* Infers from meshes how a new case should be set up: kind, floor and references. Nothing here is
 * collective. */
#ifndef SQUALL_PLAN_INIT_INFER_H
#define SQUALL_PLAN_INIT_INFER_H

#include "plan/init/init_site.h"
#include "plan/init/init_surface.h"
#include "plan/init/init_wheels.h"

#define INIT_VISCOSITY 1.516e-5 /* m2/s, of air at 20 C */

typedef enum { FLOOR_AUTO, FLOOR_NONE, FLOOR_WALL, FLOOR_MOVING } FloorChoice;

typedef struct {
    const char *const *paths;
    int count;
    const char *unit; /* one of case_units, or NULL if the user named none */
    Vec3 rotate;
    double speed;
    FloorChoice floor;
    MeshKind kind;
    bool is_for_gpu;
} InitRequest;

/* Lengths are in metres, where the bodies will stand. */
typedef struct {
    InitRequest request;
    const char *units[CASE_MAX_BODIES]; /* of each mesh */
    int dimensions;
    Vec3 translate; /* brings them from far away to near the origin */
    Bounds bounds;
    double width, box_width; /* as in refinement.h: of all the meshes together, and of the widest */
    double frontal_area;
    WettedSurface surface;
    FloorChoice floor; /* never FLOOR_AUTO */
    double floor_height;
    MeshKind kind;                 /* never KIND_AUTO */
    double building_size;          /* of a site's typical one, or 0 */
    bool is_town, is_outdoors;     /* the second: a site on a fixed floor, in an atmospheric wind */
    Site site;                     /* only outdoors */
    double street_width;           /* of a town's typical one, or 0 */
    Wheel wheels[CASE_MAX_BODIES]; /* for each mesh */
    int wheel_count;
    int lift_axis;    /* the thin one of a wing, or 0 for any other body */
    bool is_aircraft; /* a level wing with a fuselage or a tail */

    /* For coefficients, so without any incidence or yaw. A wing's area is its planform. */
    double reference_length, reference_area;
    bool is_tube; /* thin walls along the wind, which have no frontal area */
    Vec3 centre;  /* for moments: a wing's quarter chord, or else the middle */
} Inference;

/* The notes tell what it guessed, and warn of a likely wrong unit. Free it whatever the outcome. */
MUST_CHECK Status inference_create(const InitRequest *request, Inference *inference, Notes *notes,
                                   Error *error);
void inference_free(Inference *inference);

#endif
