/* Solids and fractions against analytic shapes, at every kind of face, in mirrors and across splits. */
#include "base/memory.h"
#include "geometry_tunnel.h"

typedef double Distance(Vec3 point);

static const Vec3 off_centre = {{0.013, -0.027, 0.041}};
static const Vec3 slant = {{1, 2, -2}};

static double to_sphere(Vec3 point)
{
    return vec3_length(vec3_subtract(point, off_centre)) - 0.8;
}

static double to_slanted_cylinder(Vec3 point)
{
    const Vec3 arm = vec3_subtract(point, off_centre);
    return fmax(vec3_length(vec3_cross(arm, slant)) / 3 - 0.45, fabs(vec3_dot(arm, slant)) / 3 - 0.7);
}

static double to_box_turned_30_degrees(Vec3 point)
{
    const double *p = point.v, cosine = sqrt(3) / 2;
    return fmax(fmax(fabs(cosine * p[0] + p[1] / 2) - 0.8, fabs(cosine * p[1] - p[0] / 2) - 0.33),
                fabs(p[2]) - 0.52);
}

static double to_upright_cylinder(Vec3 point)
{
    return hypot(point.v[0] - off_centre.v[0], point.v[1] - off_centre.v[1]) - 0.6;
}

/* Every cell is on the right side and every hit on the surface, to the rounding of a fraction. */
static void assert_follows(const Tunnel *tunnel, Distance *distance, double mesh_error)
{
    assert_true(tunnel->voxels.cut_count > 0);
    for (int64_t i = 0; i < box_cells(tunnel->voxels.box); i++) {
        int64_t cell[3];
        box_cell_at(tunnel->voxels.box, i, cell);
        const Vec3 centre = tunnel_centre(tunnel, cell);
        if (fabs(distance(centre)) > mesh_error + 1e-5)
            assert_int_equal(tunnel->voxels.solid[i], distance(centre) < 0);
        const CutCell cut = tunnel_cut_cell(tunnel, cell);
        for (int link = 0; link < LINK_COUNT; link++) {
            const Vec3 way = vec3_scale(link_in_metres(link), (double)cut.fraction[link] / FRACTION_UNITS);
            if (is_cut(&cut, link))
                assert_near(distance(vec3_add(centre, way)), 0, mesh_error + 0.9 * CELL / FRACTION_UNITS);
        }
    }
}

static void shapes_are_hit_on_their_surfaces(void **state)
{
    (void)state;
    Distance *const distances[] = {to_sphere, to_slanted_cylinder, to_box_turned_30_degrees};
    for (int kind = 0; kind < COUNT_OF(distances); kind++) {
        Tunnel *tunnel = tunnel_create(23, 21, 20);
        if (kind == 0)
            tunnel_add_sphere(tunnel, off_centre, 1.6);
        else if (kind == 1)
            tunnel_add_cylinder(tunnel, off_centre, slant, 0.9, 1.4);
        else
            tunnel_add_box(tunnel, vec3(-0.8, -0.33, -0.52), vec3(0.8, 0.33, 0.52))->rotate.v[2] = 30;
        tunnel_build(tunnel);
        assert_follows(tunnel, distances[kind], 0);
        assert_splits_agree(tunnel);
        tunnel_destroy(tunnel);
    }
}

static void a_fine_mesh_agrees_with_its_sphere(void **state)
{
    (void)state;
    Tunnel *tunnel = tunnel_create(20, 20, 20);
    Soup soup = {0};
    soup_add_sphere(&soup, off_centre, 0.8, 64);
    tunnel_add_soup(tunnel, &soup);
    tunnel_build(tunnel);
    assert_follows(tunnel, to_sphere, 0.8 * pow(PI / 64, 2) / 4 + 3e-5);
    assert_splits_agree(tunnel);
    tunnel_destroy(tunnel);
}

static void assert_layers_alike(const Tunnel *tunnel)
{
    const int64_t layers = tunnel->spec.grid.cells[2];
    for (int64_t i = 0; i < tunnel->voxels.cut_count; i++) {
        const CutCell *cut = &tunnel->voxels.cut_cells[i];
        const CutCell above =
            tunnel_cut_cell(tunnel, (int64_t[]){cut->cell[0], cut->cell[1], (cut->cell[2] + 1) % layers});
        assert_int_equal(cut->cut, above.cut);
        assert_memory_equal(cut->fraction, above.fraction, sizeof above.fraction);
    }
}

/* As a shape or an uncapped mesh, ending on the faces or beyond them; and in two dimensions. */
static void a_cylinder_looks_the_same_in_every_layer(void **state)
{
    (void)state;
    const FaceKind faces[] = {FACE_SLIP, FACE_SYMMETRY, FACE_PERIODIC};
    const int layer_counts[] = {0, 1, 2, 5};
    for (int variant = 0; variant < 3 * 4 * 4; variant++) {
        const int layers = layer_counts[variant / 3 % 4];
        const bool is_mesh = variant / 12 % 2, flush = variant / 24;
        const double length = flush ? fmax(layers, 0.01) * CELL : 3;
        Tunnel *tunnel = tunnel_create(16, 15, layers);
        if (layers > 0)
            tunnel_set_faces(tunnel, 2, faces[variant % 3], faces[variant % 3]);
        Soup soup = {0};
        soup_add_tube(&soup, 0.6, length, 1);
        Body *body = is_mesh ? tunnel_add_soup(tunnel, &soup)
                             : tunnel_add_cylinder(tunnel, vec3(0, 0, 0), vec3(0, 0, 1), 1.2, length);
        soup_free(&soup);
        body->translate = vec3(off_centre.v[0], off_centre.v[1], layers == 0 && is_mesh ? 7 : 0);
        tunnel_build(tunnel);
        assert_follows(tunnel, to_upright_cylinder, is_mesh ? 2.2e-4 : 0);
        assert_layers_alike(tunnel);
        tunnel_destroy(tunnel);
    }
}

static void walls_cut_half_way_unless_a_body_comes_first(void **state)
{
    (void)state;
    Tunnel *tunnel = tunnel_create(6, 6, 6);
    tunnel_set_faces(tunnel, 0, FACE_INLET, FACE_OUTLET);
    tunnel_set_faces(tunnel, 1, FACE_WALL, FACE_MOVING);
    tunnel_set_faces(tunnel, 2, FACE_MOVING, FACE_WALL);
    tunnel_add_box(tunnel, vec3(-0.03, -0.1, -0.3), vec3(0.1, 0.1, 0));
    tunnel_build(tunnel);
    const CutCell low = tunnel_cut_cell(tunnel, (int64_t[]){0, 0, 0});
    assert_false(is_cut(&low, link_along(-1, 0, 0)));
    assert_int_equal(low.surface[link_along(-1, -1, 0)], 2);
    assert_int_equal(low.surface[link_along(0, -1, -1)], 2);
    assert_int_equal(low.fraction[link_along(-1, -1, -1)], 127);
    assert_int_equal(tunnel_cut_cell(tunnel, (int64_t[]){0, 5, 5}).surface[link_along(1, 1, 1)], 5);

    const CutCell before = tunnel_cut_cell(tunnel, (int64_t[]){2, 2, 0}),
                  after = tunnel_cut_cell(tunnel, (int64_t[]){4, 2, 0});
    assert_int_equal(before.surface[link_along(1, 0, -1)], SURFACE_FIRST_BODY);
    assert_int_equal(before.fraction[link_along(1, 0, -1)], 51);
    assert_int_equal(after.surface[link_along(-1, 0, -1)], 4); /* a tie */
    tunnel_destroy(tunnel);
}

static void a_half_model_is_half_of_the_whole(void **state)
{
    (void)state;
    Tunnel *whole = tunnel_create(20, 20, 20), *half = tunnel_create(20, 10, 20);
    half->spec.grid.origin = whole->spec.grid.origin;
    tunnel_set_faces(half, 1, FACE_SLIP, FACE_SYMMETRY);
    tunnel_add_sphere(whole, vec3(0.02, 0.3, 0), 1.1);
    tunnel_add_sphere(whole, vec3(0.02, -0.3, 0), 1.1);
    tunnel_add_sphere(half, vec3(0.02, -0.3, 0), 1.1);
    tunnel_build(whole);
    tunnel_build(half);
    assert_int_equal(2 * half->voxels.cut_count, whole->voxels.cut_count);
    for (int64_t i = 0; i < half->voxels.cut_count; i++) {
        const CutCell *cut = &half->voxels.cut_cells[i], same = tunnel_cut_cell(whole, cut->cell);
        assert_int_equal(cut->cut, same.cut);
        assert_memory_equal(cut->fraction, same.fraction, sizeof same.fraction);
    }
    tunnel_destroy(whole);
    tunnel_destroy(half);
}

static void fractions_are_true_across_a_periodic_face(void **state)
{
    (void)state;
    Tunnel *tunnel = tunnel_create(10, 4, 4);
    tunnel_set_faces(tunnel, 0, FACE_PERIODIC, FACE_PERIODIC);
    tunnel_add_box(tunnel, vec3(-0.48, -1, -1), vec3(0, 1, 1));
    tunnel_build(tunnel);
    assert_int_equal(tunnel_cut_cell(tunnel, (int64_t[]){9, 1, 1}).fraction[link_along(1, 1, 0)], 178);
    tunnel->bodies[0].min.v[0] = -0.7;
    tunnel_build(tunnel);
    assert_int_equal(tunnel_cut_cell(tunnel, (int64_t[]){9, 1, 1}).fraction[link_along(1, 1, 0)], 127);
    assert_true(tunnel_has_note(tunnel, "cut off at the periodic face xmin"));
    tunnel_destroy(tunnel);
}

static void add_random_bodies(Tunnel *tunnel, uint64_t *seed)
{
    const Vec3 corner = vec3_scale(tunnel->spec.grid.origin, 0.9);
    Soup soup = {0};
    soup_add_sphere(&soup, vec3_scale(corner, -1), 0.45, 6);
    soup_remove(&soup, 60);
    for (int i = 0; i < 3; i++)
        soup_add(&soup, vec3_scale(corner, i - 1), vec3_add(corner, random_vector(seed, 1)), vec3(9, i, 0));
    tunnel_add_soup(tunnel, &soup);
    tunnel_add_sphere(tunnel, vec3_add(corner, random_vector(seed, 0.1)), 0.8);
    tunnel_add_cylinder(tunnel, vec3(0, 0, 0), random_vector(seed, 1), 0.3, 0);
    tunnel_add_box(tunnel, vec3(-0.003, -9, -9), vec3(0.003, 9, 9))->rotate = random_vector(seed, 180);
}

static void any_bodies_at_any_faces_obey_the_rules(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        Tunnel *tunnel = trial % 10 == 0 ? tunnel_create(131, 18, 3) : tunnel_create(11, 9, 1 + trial % 9);
        for (int axis = 0; axis < 3; axis++) {
            const FaceKind low = (FaceKind)((random_signed(&seed) + 1) / 2 * (FACE_PERIODIC + 1));
            const FaceKind high = (FaceKind)((random_signed(&seed) + 1) / 2 * FACE_PERIODIC);
            tunnel_set_faces(tunnel, axis, low, low == FACE_PERIODIC ? low : high);
        }
        add_random_bodies(tunnel, &seed);
        tunnel->spec.is_resumed = true; /* or a tilted body on a plane of symmetry is refused */
        tunnel_build(tunnel);
        assert_splits_agree(tunnel);
        tunnel_destroy(tunnel);
    }
}

static void mirrored_bodies_give_mirrored_voxels(void **state)
{
    (void)state;
    Tunnel *tunnels[2];
    for (int i = 0; i < 2; i++) {
        const double sign = i ? -1 : 1;
        Tunnel *tunnel = tunnels[i] = tunnel_create(24, 21, 16);
        tunnel->spec.grid.origin.v[0] += 0.3;
        Soup soup = {0};
        soup_add_box(&soup, vec3(-0.5, sign * 0.15, -0.3), vec3(0.45, sign * 0.4, 0.25));
        tunnel_add_soup(tunnel, &soup)->rotate = vec3(sign * 20, 35, sign * 45);
        tunnel_add_cylinder(tunnel, vec3(0.5, sign * 0.3, 0), vec3(1, sign, 3), 0.5, 1);
        tunnel_add_sphere(tunnel, vec3(0.05, sign * -0.5, 0.05), 1);
        tunnel_build(tunnel);
    }
    assert_mirrored(tunnels[0], tunnels[1], 1);
    tunnel_destroy(tunnels[0]);
    tunnel_destroy(tunnels[1]);
}

/* Faces on cell centres, on cell sides, and a quarter of the way, where fractions round from a tie. */
static void boxes_on_the_lattice_are_symmetric(void **state)
{
    (void)state;
    const double halves[] = {0.35, 0.3, 0.325}, sides[] = {0.8, 0.6, 0.6};
    for (int i = 0; i < COUNT_OF(halves); i++) {
        const Vec3 max = vec3(halves[i], halves[i], halves[i]), min = vec3_scale(max, -1);
        Tunnel *shape = tunnel_create(14, 12, 10), *mesh = tunnel_create(14, 12, 10);
        Soup soup = {0};
        Text single_precision = {0};
        soup_add_box(&soup, min, max);
        soup_print_binary(&soup, &single_precision);
        soup_free(&soup);
        tunnel_add_text(mesh, &single_precision);
        tunnel_add_box(shape, min, max);
        tunnel_build(shape);
        tunnel_build(mesh);
        assert_near(tunnel_solid_volume(mesh), pow(sides[i], 3), 1e-9);
        assert_same_voxels(shape, mesh, i == 2);
        for (int axis = 0; axis < 3; axis++) {
            assert_mirrored(shape, shape, axis);
            assert_mirrored(mesh, mesh, axis);
        }
        assert_splits_agree(mesh);
        tunnel_destroy(shape);
        tunnel_destroy(mesh);
    }
}

/* Every vertex, edge and face of this octahedron runs through cell centres, and so do the seams. */
static void rays_through_vertices_and_edges_count_once(void **state)
{
    (void)state;
    Tunnel *tunnel = tunnel_create(15, 15, 15);
    Soup soup = {0};
    for (int i = 0; i < 8; i++)
        soup_add(&soup, vec3(i & 1 ? 0.5 : -0.5, 0, 0), vec3(0, i & 2 ? 0.5 : -0.5, 0),
                 vec3(0, 0, i & 4 ? 0.5 : -0.5));
    tunnel_add_soup(tunnel, &soup);
    tunnel_build(tunnel);
    for (int64_t i = 0; i < box_cells(tunnel->voxels.box); i++) {
        int64_t cell[3];
        box_cell_at(tunnel->voxels.box, i, cell);
        const Vec3 centre = tunnel_centre(tunnel, cell);
        assert_int_equal(tunnel->voxels.solid[i],
                         fabs(centre.v[0]) + fabs(centre.v[1]) + fabs(centre.v[2]) < 0.55);
    }
    for (int axis = 0; axis < 3; axis++)
        assert_mirrored(tunnel, tunnel, axis);
    assert_splits_agree(tunnel);
    tunnel_destroy(tunnel);
}

static void an_empty_tunnel_has_nothing_to_cut(void **state)
{
    (void)state;
    Tunnel *tunnel = tunnel_create(3, 1, 1);
    tunnel_build(tunnel);
    assert_int_equal(tunnel->voxels.cut_count, 0);
    assert_near(scene_measures(tunnel->scene).length + scene_measures(tunnel->scene).frontal_area, 0, 0);
    assert_splits_agree(tunnel); /* most of these boxes are empty too */
    tunnel_destroy(tunnel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_hit_on_their_surfaces),
        cmocka_unit_test(a_fine_mesh_agrees_with_its_sphere),
        cmocka_unit_test(a_cylinder_looks_the_same_in_every_layer),
        cmocka_unit_test(walls_cut_half_way_unless_a_body_comes_first),
        cmocka_unit_test(a_half_model_is_half_of_the_whole),
        cmocka_unit_test(fractions_are_true_across_a_periodic_face),
        cmocka_unit_test(any_bodies_at_any_faces_obey_the_rules),
        cmocka_unit_test(mirrored_bodies_give_mirrored_voxels),
        cmocka_unit_test(boxes_on_the_lattice_are_symmetric),
        cmocka_unit_test(rays_through_vertices_and_edges_count_once),
        cmocka_unit_test(an_empty_tunnel_has_nothing_to_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
