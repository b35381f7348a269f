/* Public meshes, unchanged, from the folder that SQUALL_MESHES names. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "geometry/mesh/read.h"
#include "geometry/repair/inspect.h"
#include "geometry_tunnel.h"

typedef struct {
    const char *name;
    int64_t triangles;
    double volume, tolerance;
    bool watertight;
} Sample;

/* The motorbike's volume is the signed sum over its triangles, in which the two-sided sheets cancel.
 * The wing's is that of a NACA 0012 section of unit chord and span. */
static const Sample samples[] = {
    {"ahmed_25deg_mm.stl", 8440, 1.10909e8, 1e-5, true},
    {"motorBike.obj.gz", 331653, 0.319124, 1e-5, false},
    {"drivaer_body.obj.gz", 250962, 6.25914, 1e-5, true},
    {"drivaer_frontWheels.obj.gz", 78164, 0.0869, 1e-4, true},
    {"drivaer_rearWheels.obj.gz", 87988, 0.0869, 1e-4, true},
    {"wing_5degrees.obj", 520, 0.0822, 1e-2, false},
    {"HalfDonut_binary.stl", 288, 2.34315, 1e-5, true},
    {"Cube_ascii.stl", 12, 8, 0, true},
    {"angle_block.STL", 704, 1.14552, 1e-5, true},
    {"unit_sphere.STL", 1280, 4.15274, 1e-5, true},
    {"negative_indices.obj", 12, 8, 0, true},
    {"block_flipped_facet.stl", 12, 61.024, 1e-5, true},
    {"block_gap.stl", 12, 61.024, 1e-2, false},
    {"sphereWithHole.stl", 285, 13.5, 1e-2, false},
};

typedef struct {
    char text[1024];
} Path;

static Path path_of(const char *name)
{
    Path path = {""};
    const char *folder = getenv("SQUALL_MESHES");
    if (folder && *folder)
        snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    else
        skip();
    return path;
}

/* Turned askew, so that flat sides do not round to whole layers of cells. */
static void assert_voxels_have_volume(char *path, const MeshReport *report)
{
    Tunnel *tunnel = tunnel_create(48, 48, 48);
    Body *body = tunnel_add_file(tunnel, path);
    body->scale = 4.7 / vec3_length(vec3_subtract(report->bounds.max, report->bounds.min));
    body->pivot = vec3_scale(vec3_add(report->bounds.min, report->bounds.max), body->scale / 2);
    body->translate = vec3_scale(body->pivot, -1);
    body->rotate = vec3(17, 29, 41);
    tunnel_build(tunnel);
    const double volume = report->volume * pow(body->scale, 3);
    assert_near(tunnel_solid_volume(tunnel), volume, 0.01 * volume + 25 * pow(CELL, 3));
    tunnel_destroy(tunnel);
}

static void every_file_gives_its_solid(void **state)
{
    (void)state;
    for (const Sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        Path path = path_of(sample->name);
        Mesh mesh = {0};
        MeshReport report = {0};
        Error error;
        if (mesh_read(path.text, &mesh, &error) != STATUS_OK ||
            mesh_inspect(&mesh, &report, &error) != STATUS_OK)
            fail_msg("%s", error.message);
        assert_int_equal(mesh.triangle_count, sample->triangles);
        assert_int_equal(report.watertight, sample->watertight);
        assert_near(report.volume, sample->volume, sample->tolerance * sample->volume);
        assert_voxels_have_volume(path.text, &report);
        mesh_free(&mesh);
    }
}

static void the_ahmed_body_needs_its_unit(void **state)
{
    (void)state;
    Path path = path_of("ahmed_25deg_mm.stl");
    Tunnel *tunnel = tunnel_create(70, 24, 20);
    tunnel->spec.grid.cell = 0.02;
    tunnel->spec.grid.origin = vec3(-0.2, -0.24, 0);
    tunnel_set_faces(tunnel, 2, FACE_WALL, FACE_SLIP);
    Body *car = tunnel_add_file(tunnel, path.text);
    assert_refused(tunnel, "`unit: mm`");
    car->unit = 0.001;
    tunnel_build(tunnel);
    assert_int_equal(tunnel->notes.count, 0);
    assert_near(scene_measures(tunnel->scene).length, 1.044, 1e-9);
    assert_near(scene_measures(tunnel->scene).frontal_area, 0.389 * 0.288 + 2 * 0.03 * 0.05, 1e-6);
    assert_splits_agree(tunnel);
    tunnel_destroy(tunnel);
}

static void the_uncapped_wing_is_solid_between_the_sides(void **state)
{
    (void)state;
    Path path = path_of("wing_5degrees.obj");
    for (int layers = 0; layers <= 3; layers += 3) {
        Tunnel *tunnel = tunnel_create(120, 30, layers);
        tunnel->spec.grid.cell = 0.01;
        tunnel->spec.grid.origin = vec3(-0.1, -0.15, -0.005);
        tunnel_add_file(tunnel, path.text);
        tunnel_build(tunnel);
        assert_int_equal(tunnel->notes.count, 0);
        assert_near(tunnel_solid_volume(tunnel) / (layers ? 0.03 : 1), 0.0822, 0.001);
        tunnel_destroy(tunnel);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_gives_its_solid),
        cmocka_unit_test(the_ahmed_body_needs_its_unit),
        cmocka_unit_test(the_uncapped_wing_is_solid_between_the_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
