/* How much of a link group's load counts, where a body crosses an interface. */
#ifndef SQUALL_INTERFACE_WALL_SHARE_H
#define SQUALL_INTERFACE_WALL_SHARE_H

#include "geometry/voxel/voxels.h"

/* The group's force is `weight` times its own, plus `closure` times its cell's density less 1. The two
 * levels' staircases do not meet, and the closure is the pressure on the gap that this leaves. */
typedef struct {
    double weight;
    Vec3 closure;
} WallShare;

typedef enum {
    WALL_ROLE_WHOLE,  /* its loads count as they are */
    WALL_ROLE_SHARED, /* the flow is valid here, and wall_share_of() says what counts, which may be nothing */
    WALL_ROLE_IGNORED, /* the other level overwrites it */
} WallRole;

/* Of an active cell. */
WallRole wall_role_of(const Nest *nest, int level, const int64_t cell[3]);

WallShare wall_share_of(const Nest *nest, int level, const CutCell *cell, uint32_t links);

#endif
