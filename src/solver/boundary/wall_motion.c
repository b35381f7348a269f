#include "solver/boundary/wall_motion.h"

#include "grid/bounds.h"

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

int surface_image_near(const Case *spec, const Scene *scene, int surface, const int64_t cell[3])
{
    const Grid *grid = &spec->grid;
    if (surface < SURFACE_FIRST_BODY || !grid_has_face(grid, FACE_PERIODIC))
        return 0;
    const Vec3 middle = surface_point_in_cells(
        grid, bounds_middle(scene_measures(scene).bounds[surface - SURFACE_FIRST_BODY]));
    int image = 0;
    for (int axis = spec->dimensions - 1; axis >= 0; axis--) {
        const double away = (double)cell[axis] - middle.v[axis];
        const bool is_across =
            grid->faces[axis][0] == FACE_PERIODIC && 2 * fabs(away) > (double)grid->cells[axis];
        image = 3 * image + (!is_across ? 0 : away > 0 ? 1 : 2);
    }
    return image;
}

int64_t surface_image_shift(const Grid *grid, int image, int axis)
{
    const int digit = image / (axis == 0 ? 1 : axis == 1 ? 3 : 9) % 3;
    return (digit == 2 ? -1 : digit) * grid->cells[axis];
}

static int count_surfaces(const Case *spec)
{
    return SURFACE_FIRST_BODY + spec->body_count;
}

int surface_table_length(const Case *spec)
{
    const bool has_images = spec->body_count > 0 && grid_has_face(&spec->grid, FACE_PERIODIC);
    return 2 * count_surfaces(spec) * (has_images ? SURFACE_IMAGES : 1);
}

int surface_table_index(const Case *spec, SurfaceEntry entry)
{
    return entry.surface + count_surfaces(spec) * (entry.is_held + 2 * entry.image);
}

SurfaceEntry surface_table_entry(const Case *spec, int index)
{
    const int variant = index / count_surfaces(spec);
    return (SurfaceEntry){index % count_surfaces(spec), variant / 2, variant % 2};
}
