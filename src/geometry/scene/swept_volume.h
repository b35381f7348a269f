/* The space that a turning body passes through, as discs about its axis. Lengths are in metres. */
#ifndef SQUALL_GEOMETRY_SCENE_SWEPT_VOLUME_H
#define SQUALL_GEOMETRY_SCENE_SWEPT_VOLUME_H

#include "geometry/scene/placed_body.h"
#include "geometry/scene/scene.h"

enum { SWEPT_DISCS = 64 };

/* In cells: how far beyond a body its walls' cells look. */
enum { TURNING_WALL_REACH = 4 };

typedef struct {
    Bounds body;   /* of what may enter the tunnel, before it turns */
    Bounds bounds; /* which may reach out of it */
    double radius;
    double from, to;           /* along the axis, from its centre */
    double radii[SWEPT_DISCS]; /* of equal slices of that; negative where nothing passes, as between two
                                  wheels */
} SweptVolume;

MUST_CHECK Status swept_volume_measure(const Case *spec, const PlacedBody *placed_body, BodyPose pose,
                                       SweptVolume *volume, Error *error);

/* To a point from the nearest one of a disc that is not empty. It is zero within the disc. */
Vec3 swept_volume_disc_offset(const SweptVolume *volume, BodyPose pose, int disc, Vec3 point);

/* Refuses a body that would turn through a periodic face, or through its own mirror image. */
MUST_CHECK Status swept_volume_check_faces(const Case *spec, BodyPose pose, const SweptVolume *volume,
                                           Error *error);

#endif
