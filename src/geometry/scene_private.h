/* The scene as the rest of this layer sees it. */
#ifndef SQUALL_GEOMETRY_SCENE_PRIVATE_H
#define SQUALL_GEOMETRY_SCENE_PRIVATE_H

#include "geometry/assembly.h"
#include "geometry/broad_phase.h"
#include "geometry/model.h"
#include "geometry/scene.h"
#include "geometry/shape.h"

typedef struct {
    BodyPose pose;
    const Assembly *assembly; /* NULL for a shape */
    Shape shape;              /* in cells */
} SceneBody;

struct Scene {
    const Case *spec;
    Models models;
    SceneBody *bodies; /* as in the case */
    Assembly *assemblies;
    int assembly_count;
    BroadPhase broad_phase; /* of the shapes, and of each assembly under its first body */
    Components components;
    Bounds *body_bounds; /* the measures point to these two */
    FlowScales *scales;
    BodyMeasures measures;
};

#endif
