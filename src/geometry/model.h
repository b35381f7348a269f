/* A case's bodies in metres, with their meshes as the files give them. */
#ifndef SQUALL_GEOMETRY_MODEL_H
#define SQUALL_GEOMETRY_MODEL_H

#include "geometry/mesh.h"

typedef struct {
    const Body *body;
    const Mesh *mesh; /* NULL for a shape; bodies that name one file share it */
    bool *takes_part;
    Placement placed; /* from the coordinates of the mesh or shape to the tunnel's */
    Bounds bounds;    /* as placed */

    /* For defaults that a sweep of angles must share: without the turntable, and with only the quarter turns
     * of `rotate`. The region is open beyond each face that the body does not reach before the turntable. */
    Placement aligned;
    Bounds measured_region;
} Model;

typedef struct {
    const Case *spec;
    Model *items; /* one for each body */
    Mesh *meshes;
    int mesh_count;
    int count; /* of items, so that freeing them needs no case */
} Models;

/* Reads each file once and shares out its parts. The caller frees the models whatever the outcome. */
MUST_CHECK Status models_create(const Case *spec, Models *models, Notes *notes, Error *error);
void models_free(Models *models);

/* Once the tunnel's faces have settled. */
void models_find_measured_regions(Models *models);

Bounds model_bounds(const Model *model, int dimensions, const Placement *placement);

/* Puts the body's place and name in front of the message of a failure. */
MUST_CHECK Status model_blame(const Model *model, Status status, Error *error);

#endif
