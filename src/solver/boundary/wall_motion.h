/* How each tunnel face and body moves, in lattice units, numbered as in geometry/voxel/voxels.h. */
#ifndef SQUALL_SOLVER_BOUNDARY_WALL_MOTION_H
#define SQUALL_SOLVER_BOUNDARY_WALL_MOTION_H

#include "geometry/voxel/voxels.h"

typedef struct {
    Vec3 centre; /* in cells from the centre of cell (0, 0, 0); moments are summed about it */
    Vec3 velocity, spin;
} SurfaceMotion;

SurfaceMotion surface_motion_of(const Case *spec, const Lattice *lattice, const Scene *scene, int surface);

/* A cell beside a periodic face may have a body across that face, and then meets an image of it. Images are
 * numbered in base 3, with a digit for each axis; 0 is the body itself. */
enum { SURFACE_IMAGES = 27 };
int surface_image_near(const Case *spec, const Scene *scene, int surface, const int64_t cell[3]);

/* From the body to its image, in finest cells. */
int64_t surface_image_shift(const Grid *grid, int image, int axis);

/* The device's table has each surface, then each again at rest, and then both for each further image. */
typedef struct {
    int surface, image;
    bool is_held;
} SurfaceEntry;

int surface_table_length(const Case *spec);
int surface_table_index(const Case *spec, SurfaceEntry entry);
SurfaceEntry surface_table_entry(const Case *spec, int index);

/* A point in metres, in the same coordinates as a surface's centre. */
Vec3 surface_point_in_cells(const Grid *grid, Vec3 point);

#endif
