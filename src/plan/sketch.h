/* What a new case is made from: meshes, and how they seem meant to stand. Nothing here is collective. */
#ifndef SQUALL_PLAN_SKETCH_H
#define SQUALL_PLAN_SKETCH_H

#include "case/case.h"

typedef enum { FLOOR_AUTO, FLOOR_NONE, FLOOR_WALL, FLOOR_MOVING } FloorChoice;

typedef struct {
    const char *const *paths;
    int count;
    const char *unit; /* one of case_units, or NULL if the user named none */
    Vec3 rotate;
    double speed;
    FloorChoice floor;
} Request;

/* Lengths are in metres, where the bodies will stand. */
typedef struct {
    Request request;
    int dimensions;
    Vec3 translate; /* brings them from far away to near the origin */
    Bounds bounds;
    double frontal_area;
    FloorChoice floor; /* never FLOOR_AUTO */
    double floor_height;
    bool stands_on_base; /* as a building does, and a vehicle does not */
    bool has_ground;     /* the mesh includes what it stands on */
    bool is_scattered;   /* its bounds are nearly all air */
    int lift_axis;       /* the thin one of a wing, or 0 for any other body */

    /* For coefficients, so without any incidence or yaw. A wing's area is its planform. */
    double reference_length, reference_area;
} Sketch;

/* The notes tell what it guessed, and warn of a likely wrong unit. */
MUST_CHECK Status sketch_create(const Request *request, Sketch *sketch, Notes *notes, Error *error);

#endif
