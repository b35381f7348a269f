/* A case's bodies in metres, with their meshes as the files give them. */
#ifndef SQUALL_GEOMETRY_MODEL_H
#define SQUALL_GEOMETRY_MODEL_H

#include "geometry/mesh.h"

typedef struct {
    const Body *body;
    const Mesh *mesh; /* NULL for a shape; bodies that name one file share it */
    bool *takes_part;
    Placement placed;   /* from the coordinates of the mesh or shape to the tunnel's */
    Placement unturned; /* the same without `rotate` and the turntable */
    Bounds bounds;      /* as placed */
} Model;

typedef struct {
    const Case *spec;
    Model *items; /* one for each body */
    Mesh *meshes;
    int mesh_count;
    int count; /* of items, so that freeing them needs no case */
} Models;

/* Reads each file once and shares out its parts. The caller frees the models whatever the outcome. */
MUST_CHECK Status models_create(const Case *spec, Models *models, Error *error);
void models_free(Models *models);

/* Puts the body's place and name in front of the message of a failure. */
MUST_CHECK Status model_blame(const Model *model, Status status, Error *error);

#endif
