/* A case's bodies in metres, with their meshes as the files give them. */
#ifndef SQUALL_GEOMETRY_SCENE_PLACED_BODY_H
#define SQUALL_GEOMETRY_SCENE_PLACED_BODY_H

#include "geometry/mesh/mesh.h"

typedef struct {
    const Body *body;
    const char *word; /* "body", "region", "rotor" or "source" */
    const Mesh *mesh; /* NULL for a shape; bodies that name one file share it */
    double unit;      /* of its mesh, in metres */
    bool *takes_part;
    Placement placed; /* from the coordinates of the mesh or shape to the tunnel's */
    Bounds bounds;    /* as placed */

    /* For defaults that a sweep of angles must share: without the attitude and the turntable, and with only
     * the quarter turns of `rotate`. The region is open beyond each face that the body does not reach before
     * the turntable. */
    Placement aligned;
    Bounds measured_region;
} PlacedBody;

typedef struct {
    const Case *spec;
    PlacedBody *items; /* one for each of the case's objects */
    Mesh *meshes;
    int mesh_count;
    int count; /* of items, so that freeing them needs no case */
} PlacedBodies;

/* Reads each file once and shares out its parts. The caller frees the bodies whatever the outcome. */
MUST_CHECK Status placed_bodies_create(const Case *spec, PlacedBodies *placed_bodies, Notes *notes,
                                       Error *error);
void placed_bodies_free(PlacedBodies *placed_bodies);

/* The same for one that is none of the case's objects. It has all of its file to itself. */
MUST_CHECK Status placed_bodies_create_one(const Case *spec, const Body *body, const char *word,
                                           PlacedBodies *placed_bodies, Notes *notes, Error *error);

/* Call it after face_moves_settle(). */
void placed_bodies_find_measured_regions(PlacedBodies *placed_bodies);

Bounds placed_body_bounds(const PlacedBody *placed_body, int dimensions, const Placement *placement);

/* As placed, but in the site's coordinates. */
Bounds placed_body_bounds_on_site(const Case *spec, const PlacedBody *placed_body);

/* Puts the body's place and name in front of the message of a failure. */
MUST_CHECK Status placed_body_blame(const PlacedBody *placed_body, Status status, Error *error);

#endif
