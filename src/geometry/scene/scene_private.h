/* The scene as the rest of this layer sees it. */
#ifndef SQUALL_GEOMETRY_SCENE_SCENE_PRIVATE_H
#define SQUALL_GEOMETRY_SCENE_SCENE_PRIVATE_H

#include "geometry/intersect/assembly.h"
#include "geometry/intersect/shape.h"
#include "geometry/scene/broad_phase.h"
#include "geometry/scene/placed_body.h"
#include "geometry/scene/swept_volume.h"
#include "geometry/scene/terrain.h"

typedef struct {
    BodyPose pose;
    int level;                /* the finest that all of its surface has */
    const Assembly *assembly; /* NULL for a shape */
    Shape shape;              /* in the finest cells */
    SweptVolume swept;        /* if it spins */
} SceneBody;

struct Scene {
    const Case *spec;
    PlacedBodies placed_bodies;
    Terrain terrain;
    SceneBody *bodies; /* as in the case */
    Assembly *assemblies;
    int assembly_count;
    Zone *zones;
    int zone_count;
    PlacedSource *sources[CASE_MAX_SCALARS];
    int source_counts[CASE_MAX_SCALARS];
    BroadPhase broad_phase; /* of the fixed shapes, and of each fixed assembly under its first body */
    Components components;
    Bounds *body_bounds; /* the measures point to these two */
    FlowScales *scales;
    BodyMeasures measures;
};

static inline PointGrid scene_point_grid(const Scene *scene, int level)
{
    return point_grid_of_level(level, scene->spec->dimensions);
}

#endif
