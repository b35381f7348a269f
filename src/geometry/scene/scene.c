#include "geometry/scene/scene_private.h"

#include <stdlib.h>

#include "geometry/scene/face_checks.h"

void scene_destroy(Scene *scene)
{
    if (!scene)
        return;
    for (int i = 0; i < scene->assembly_count; i++)
        assembly_free(&scene->assemblies[i]);
    placed_bodies_free(&scene->placed_bodies);
    free(scene->assemblies);
    components_free(&scene->components);
    free(scene->scales);
    free(scene->body_bounds);
    free(scene->bodies);
    free(scene);
}

BodyMeasures scene_measures(const Scene *scene)
{
    return scene->measures;
}

BodyPose scene_body_pose(const Scene *scene, int body)
{
    return scene->bodies[body].pose;
}

const Components *scene_components(const Scene *scene)
{
    return &scene->components;
}

int scene_mirror_planes(const Scene *scene, int axis)
{
    bool cuts[2] = {false, false};
    for (int side = 0; side < 2; side++)
        for (int body = 0; body < scene->placed_bodies.count; body++)
            cuts[side] |= face_halves_body(scene->spec, &scene->placed_bodies.items[body], axis, side);
    return cuts[0] + cuts[1];
}

bool scene_spin_breaks_mirror(const Scene *scene, int body)
{
    const Vec3 spin = scene->bodies[body].pose.angular_velocity;
    for (int face = 0; face < 6; face++)
        if (fabs(spin.v[face / 2]) < 0.999 * vec3_length(spin) &&
            face_halves_body(scene->spec, &scene->placed_bodies.items[body], face / 2, face % 2))
            return true;
    return false;
}

uint32_t scene_mesh_digest(const Scene *scene, int body)
{
    const Mesh *mesh = scene->placed_bodies.items[body].mesh;
    return mesh ? mesh->digest : 0;
}
