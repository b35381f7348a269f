#include "solver/surfaces.h"

Vec3 surface_point_in_cells(const Grid *grid, Vec3 point)
{
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = (point.v[axis] - grid->origin.v[axis]) / grid->cell - 0.5;
    return point;
}

SurfaceMotion surface_motion_of(const Case *spec, const Lattice *lattice, const Scene *scene, int surface)
{
    if (surface < SURFACE_FIRST_BODY)
        return (SurfaceMotion){.velocity = vec3_scale(spec->tunnel.face_velocity[surface / 2][surface % 2],
                                                      1 / lattice->speed_unit)};
    const BodyPose pose = scene_body_pose(scene, surface - SURFACE_FIRST_BODY);
    const Vec3 spin = vec3_scale(pose.angular_velocity, lattice->time_step);
    const Vec3 centre = surface_point_in_cells(&spec->grid, pose.centre);

    /* Measuring from the nearest point of the tunnel keeps arms short, and so keeps their digits. */
    SurfaceMotion motion = {.spin = spin};
    for (int axis = 0; axis < 3; axis++)
        motion.centre.v[axis] = fmin(fmax(centre.v[axis], 0), (double)(spec->grid.cells[axis] - 1));
    motion.velocity = vec3_cross(spin, vec3_subtract(motion.centre, centre));
    return motion;
}
