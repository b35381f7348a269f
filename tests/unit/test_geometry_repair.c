/* Damaged meshes must give the solid that was meant, and sheets must be walls. */
#include "base/memory.h"
#include "geometry/scene/scene_private.h"
#include "geometry_tunnel.h"

enum { RINGS = 12, RING_TRIANGLES = 4 * RINGS };

typedef void Damage(Soup *soup, uint64_t *seed);

static const Vec3 middle = {{0.013, -0.027, 0.041}};

static Tunnel *build_from(Soup *soup)
{
    Tunnel *tunnel = tunnel_create(22, 22, 22);
    tunnel_add_soup(tunnel, soup);
    tunnel_build(tunnel);
    return tunnel;
}

static void reverse_some(Soup *soup, uint64_t *seed)
{
    for (int64_t i = 0; i < soup->count; i++)
        if (random_signed(seed) > 0)
            soup_reverse(soup, i);
}

static void reverse_all(Soup *soup)
{
    for (int64_t i = 0; i < soup->count; i++)
        soup_reverse(soup, i);
}

static void duplicate_some(Soup *soup, uint64_t *seed)
{
    for (int64_t i = soup->count - 1; i >= 0; i--) {
        const SoupTriangle copy = soup->triangles[i];
        if (random_signed(seed) > 0)
            soup_add(soup, copy.corner[1], copy.corner[2], copy.corner[0]);
        if (random_signed(seed) > 0)
            soup_add(soup, copy.corner[1], copy.corner[0], copy.corner[2]);
    }
}

static void add_degenerates(Soup *soup, uint64_t *seed)
{
    for (int64_t i = soup->count - 1; i >= 0; i--) {
        const Vec3 a = soup->triangles[i].corner[0], b = soup->triangles[i].corner[1];
        if (random_signed(seed) > 0.7)
            soup_add(soup, a, b, random_signed(seed) > 0 ? a : vec3_scale(vec3_add(a, b), 0.5));
    }
}

static void add_inner_shells(Soup *soup, uint64_t *seed)
{
    Soup inner = {0};
    soup_add_sphere(&inner, random_vector(seed, 0.1), 0.5, 6);
    reverse_all(&inner);
    for (const SoupTriangle *t = inner.triangles; t < inner.triangles + inner.count; t++)
        soup_add(soup, t->corner[0], t->corner[1], t->corner[2]);
    soup_add_sphere(soup, random_vector(seed, 0.1), 0.3, 6);
    soup_free(&inner);
}

static void punch_holes(Soup *soup, uint64_t *seed)
{
    for (int64_t i = soup->count - 1; i >= 0; i--)
        if (random_signed(seed) > 0.85)
            soup_remove(soup, i);
}

static void punch_and_reverse(Soup *soup, uint64_t *seed)
{
    punch_holes(soup, seed);
    reverse_some(soup, seed);
}

static void shatter(Soup *soup, uint64_t *seed)
{
    for (int64_t i = 0; i < soup->count; i++)
        for (int k = 0; k < 3; k++)
            soup->triangles[i].corner[k] = vec3_add(soup->triangles[i].corner[k], random_vector(seed, 0.002));
    reverse_some(soup, seed);
}

static void shrink(Soup *soup, uint64_t *seed)
{
    for (int64_t i = 0; i < soup->count; i++) {
        Vec3 *corner = soup->triangles[i].corner;
        const Vec3 centroid = vec3_scale(vec3_add(corner[0], vec3_add(corner[1], corner[2])), 1.0 / 3);
        for (int k = 0; k < 3; k++)
            corner[k] = vec3_add(corner[k], vec3_scale(vec3_subtract(centroid, corner[k]), 0.12));
    }
    reverse_some(soup, seed);
}

static void split_in_two(Soup *soup, uint64_t *seed)
{
    const Vec3 gap = vec3_add(vec3(0, 0, 0.02), random_vector(seed, 0.005));
    for (int64_t i = soup->count / 2; i < soup->count; i++)
        for (int k = 0; k < 3; k++)
            soup->triangles[i].corner[k] = vec3_add(soup->triangles[i].corner[k], gap);
}

static Tunnel *build_damaged_sphere(Damage *damage, uint64_t seed)
{
    Soup soup = {0};
    soup_add_sphere(&soup, middle, 0.9, RINGS);
    if (damage)
        damage(&soup, &seed);
    return build_from(&soup);
}

static void harmless_damage_changes_nothing(void **state)
{
    (void)state;
    Damage *const damages[] = {reverse_some, duplicate_some, add_degenerates, add_inner_shells};
    Tunnel *clean = build_damaged_sphere(NULL, 0);
    assert_int_equal(clean->notes.count, 0);
    for (int i = 0; i < COUNT_OF(damages); i++) {
        Tunnel *damaged = build_damaged_sphere(damages[i], (uint64_t)i);
        assert_same_voxels(clean, damaged, 0);
        tunnel_destroy(damaged);
    }
    tunnel_destroy(clean);
}

static void holes_and_cracks_are_closed(void **state)
{
    (void)state;
    Damage *const damages[] = {punch_holes, punch_and_reverse, shatter, shrink, split_in_two};
    for (int trial = 0; trial < 3 * COUNT_OF(damages); trial++) {
        Tunnel *tunnel = build_damaged_sphere(damages[trial % COUNT_OF(damages)], (uint64_t)trial);
        for (int64_t i = 0; i < box_cells(tunnel->voxels.box); i++) {
            int64_t cell[3];
            box_cell_at(tunnel->voxels.box, i, cell);
            const double height = vec3_length(vec3_subtract(tunnel_centre(tunnel, cell), middle)) - 0.9;
            if (fabs(height) > CELL / 2)
                assert_int_equal(tunnel->voxels.solid[i], height < 0);
        }
        assert_true(tunnel_has_note(tunnel, "closed the holes or cracks"));
        if (trial < COUNT_OF(damages))
            assert_splits_agree(tunnel);
        tunnel_destroy(tunnel);
    }
}

/* As CAD programs give it: each side is cut up differently, so that only the corners match. */
static void sides_that_do_not_match_still_close(void **state)
{
    (void)state;
    const Vec3 min = vec3(-0.72, -0.61, -0.53), max = vec3(0.72, 0.61, 0.53);
    Tunnel *whole = tunnel_create(22, 22, 22), *patched = tunnel_create(22, 22, 22);
    Soup soup = {0};
    soup_add_box(&soup, min, max);
    tunnel_add_soup(whole, &soup)->rotate = vec3(10, 20, 30);
    for (int side = 0; side < 6; side++)
        soup_add_side(&soup, min, max, side, side + 2);
    tunnel_add_soup(patched, &soup)->rotate = vec3(10, 20, 30);
    tunnel_build(whole);
    tunnel_build(patched);
    assert_same_solids(whole, patched);
    tunnel_destroy(whole);
    tunnel_destroy(patched);
}

static void a_box_without_one_side_is_solid(void **state)
{
    (void)state;
    const Vec3 min = vec3(-0.72, -0.61, -0.68), max = vec3(0.55, 0.61, 0.63);
    Soup soup = {0};
    soup_add_box(&soup, min, max);
    Tunnel *whole = build_from(&soup);
    for (int missing = 0; missing < 6; missing++) {
        for (int side = 0; side < 6; side++)
            if (side != missing)
                soup_add_side(&soup, min, max, side, 3);
        Tunnel *open = build_from(&soup);
        assert_same_solids(whole, open);
        tunnel_destroy(open);
    }
    tunnel_destroy(whole);
}

/* They overlap, share a side or share an edge, and the first may be inside out. */
static void shells_that_meet_are_united(void **state)
{
    (void)state;
    const Vec3 min = vec3(-0.8, -0.8, -0.4), max = vec3(0, 0, 0.4);
    const Vec3 shifts[] = {{{0.4, 0.3, 0.2}}, {{0.8, 0, 0}}, {{0.8, 0.8, 0}}};
    for (int trial = 0; trial < 2 * COUNT_OF(shifts); trial++) {
        const Vec3 shift = shifts[trial / 2];
        Soup soup = {0};
        soup_add_box(&soup, min, max);
        if (trial % 2)
            reverse_all(&soup);
        soup_add_box(&soup, vec3_add(min, shift), vec3_add(max, shift));
        Tunnel *mesh = build_from(&soup), *shapes = tunnel_create(22, 22, 22);
        tunnel_add_box(shapes, min, max);
        tunnel_add_box(shapes, min, max)->translate = shift;
        tunnel_build(shapes);
        assert_same_voxels(mesh, shapes, 0);
        tunnel_destroy(mesh);
        tunnel_destroy(shapes);
    }
}

/* Either half may be inside out, as after mirroring, and then their two caps look like one. */
static void capped_halves_each_face_outwards(void **state)
{
    (void)state;
    for (int reversed = 0; reversed < 4; reversed++) {
        Soup soup = {0};
        for (int half = 0; half < 2; half++) {
            const int64_t first = soup.count;
            soup_add_box(&soup, vec3(-0.2, 0.4 * (half - 1), -0.1), vec3(0.2, 0.4 * half, 0.1));
            for (int64_t i = first; i < soup.count && reversed >> half & 1; i++)
                soup_reverse(&soup, i);
        }
        Tunnel *tunnel = build_from(&soup);
        assert_near(tunnel_solid_volume(tunnel), 0.064, 1e-9);
        const double enclosed = tunnel->scene->bodies[0].assembly->surface.counts.volume;
        assert_near(enclosed * pow(CELL / POINT_UNITS, 3), 0.064, 1e-9);
        tunnel_destroy(tunnel);
    }
}

static void a_fin_leaves_its_body_solid(void **state)
{
    (void)state;
    Soup soup = {0};
    soup_add_box(&soup, vec3(-0.2, -0.2, -0.2), vec3(0.2, 0.2, 0.2));
    const Vec3 top[4] = {{{-0.2, -0.2, 0.2}}, {{0.2, -0.2, 0.2}}, {{0.2, 0.2, 0.2}}, {{-0.2, 0.2, 0.2}}};
    for (int i = 0; i < 4; i++) {
        const Vec3 a = top[i], b = top[(i + 1) % 4];
        soup_add_quad(&soup, a, b, vec3(5 * b.v[0], 5 * b.v[1], 0.4), vec3(5 * a.v[0], 5 * a.v[1], 0.4));
    }
    Tunnel *tunnel = build_from(&soup);
    assert_near(tunnel_solid_volume(tunnel), 0.064, 1e-9);
    assert_true(tunnel_has_note(tunnel, "1 open sheet is a thin wall"));
    tunnel_destroy(tunnel);
}

/* Links between the two sides of a plane through the origin are cut, at half a thickness from it. */
static void assert_plane_is_tight(const Tunnel *tunnel, Vec3 normal, double thickness)
{
    for (int64_t i = 0; i < box_cells(tunnel->voxels.box); i++) {
        int64_t cell[3];
        box_cell_at(tunnel->voxels.box, i, cell);
        const Vec3 centre = tunnel_centre(tunnel, cell);
        const double height = vec3_dot(centre, normal);
        if (tunnel->voxels.solid[i]) {
            assert_true(fabs(height) < thickness / 2 + 1e-4);
            continue;
        }
        const CutCell cut = tunnel_cut_cell(tunnel, cell);
        for (int link = 0; link < LINK_COUNT; link++) {
            const double rise = vec3_dot(link_in_metres(link), normal);
            const int64_t next[3] = {cell[0] + link_step(link, 0), cell[1] + link_step(link, 1),
                                     cell[2] + link_step(link, 2)};
            if (!box_contains(tunnel->voxels.box, next))
                continue;
            assert_true(is_cut(&cut, link) || height * (height + rise) > -1e-5);
            if (is_cut(&cut, link))
                assert_near(fabs(height + rise * cut.fraction[link] / FRACTION_UNITS), thickness / 2, 4e-4);
        }
    }
}

static void sheets_and_thin_plates_are_tight_at_any_angle(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 48; trial++) {
        const bool is_plate = trial % 2;
        const int cells = 10 + trial / 2 % 2, eighths = trial / 4;
        const double pitch = eighths < 4 ? 0 : 90 * random_signed(&seed);
        const double yaw = eighths < 4 ? 45 * eighths : 180 * random_signed(&seed);
        const Vec3 max = vec3(is_plate ? 0.15 * CELL : 0, 1.5, 1.5);
        Soup soup = {0};
        for (int side = 0; side < (is_plate ? 6 : 1); side++)
            soup_add_side(&soup, vec3_scale(max, -1), max, side, 10);
        Tunnel *tunnel = tunnel_create(cells, cells, cells);
        tunnel_add_soup(tunnel, &soup)->rotate = vec3(0, pitch, yaw);
        tunnel_build(tunnel);
        const double p = pitch * PI / 180, y = yaw * PI / 180;
        assert_plane_is_tight(tunnel, vec3(cos(p) * cos(y), cos(p) * sin(y), -sin(p)), 2 * max.v[0]);
        tunnel_destroy(tunnel);
    }
}

static void a_cup_is_a_tight_wall_with_fluid_in_it(void **state)
{
    (void)state;
    Soup soup = {0};
    soup_add_sphere(&soup, middle, 0.9, RINGS);
    soup.count = (int64_t)RING_TRIANGLES * (RINGS / 2);
    Tunnel *tunnel = build_from(&soup), *ball = build_damaged_sphere(NULL, 0);
    assert_true(tunnel_solid_volume(tunnel) < 3 * pow(CELL, 3));
    for (int64_t i = 0; i < ball->voxels.cut_count; i++) {
        const CutCell *outside = &ball->voxels.cut_cells[i], cut = tunnel_cut_cell(tunnel, outside->cell);
        if (tunnel_centre(tunnel, cut.cell).v[2] < -CELL && tunnel_centre(ball, outside->cell).v[2] < -CELL)
            assert_memory_equal(cut.fraction, outside->fraction, sizeof cut.fraction);
    }
    tunnel_destroy(tunnel);
    tunnel_destroy(ball);
}

static void a_tube_is_solid_across_the_wind_and_a_duct_along_it(void **state)
{
    (void)state;
    Tunnel *tunnel = tunnel_create(30, 30, 12);
    Soup soup = {0};
    soup_add_tube(&soup, 0.52, 3.2, 1);
    Body *tube = tunnel_add_soup(tunnel, &soup);
    tunnel_build(tunnel);
    assert_near(tunnel_solid_volume(tunnel), PI * 0.52 * 0.52 * 1.2, 0.05);
    tube->rotate.v[1] = 90;
    tunnel_build(tunnel);
    assert_near(tunnel_solid_volume(tunnel), 0, 0);
    tunnel_destroy(tunnel);
}

static void an_arc_through_the_sides_is_a_sheet(void **state)
{
    (void)state;
    for (int layers = 0; layers <= 6; layers += 6) {
        Tunnel *tunnel = tunnel_create(20, 20, layers);
        Soup soup = {0};
        soup_add_tube(&soup, 0.72, 2, 0.5);
        tunnel_add_soup(tunnel, &soup);
        tunnel_build(tunnel);
        assert_near(tunnel_solid_volume(tunnel), 0, 0);
        assert_true(tunnel->voxels.cut_count > 0);
        tunnel_destroy(tunnel);
    }
}

static void forty_plates_along_one_ray_are_all_seen(void **state)
{
    (void)state;
    for (int is_solid = 0; is_solid < 2; is_solid++) {
        Tunnel *tunnel = tunnel_create(160, 8, 8);
        Soup soup = {0};
        for (int plate = 0; plate < 40; plate++)
            for (int side = 0; side < (is_solid ? 6 : 1); side++)
                soup_add_side(&soup, vec3(0.4 * plate - 7.88, -0.2, -0.2), vec3(0.4 * plate - 7.72, 0.2, 0.2),
                              side, 1);
        tunnel_add_soup(tunnel, &soup);
        tunnel_build(tunnel);
        assert_near(tunnel_solid_volume(tunnel), is_solid * 40 * 0.2 * 0.16, 1e-9);
        for (int64_t x = 0; x < 160; x += 4)
            assert_int_equal(tunnel_cut_cell(tunnel, (int64_t[]){x, 4, 4}).fraction[link_along(1, 0, 0)],
                             178);
        assert_splits_agree(tunnel);
        tunnel_destroy(tunnel);
    }
}

static void a_kilometre_from_the_origin_makes_no_difference(void **state)
{
    (void)state;
    const Vec3 far = vec3(1000, -1000, 1000);
    Tunnel *near = build_damaged_sphere(NULL, 0), *tunnel = tunnel_create(22, 22, 22);
    Soup soup = {0};
    soup_add_sphere(&soup, vec3_add(middle, far), 0.9, RINGS);
    tunnel_add_soup(tunnel, &soup)->translate = vec3_scale(far, -1);
    tunnel_build(tunnel);
    assert_same_voxels(near, tunnel, 0);
    tunnel->bodies[0].translate = vec3(0, 0, 0);
    tunnel->spec.grid.origin = vec3_add(tunnel->spec.grid.origin, far);
    tunnel_build(tunnel);
    assert_same_voxels(near, tunnel, 0);
    tunnel_destroy(near);
    tunnel_destroy(tunnel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(harmless_damage_changes_nothing),
        cmocka_unit_test(holes_and_cracks_are_closed),
        cmocka_unit_test(sides_that_do_not_match_still_close),
        cmocka_unit_test(a_box_without_one_side_is_solid),
        cmocka_unit_test(shells_that_meet_are_united),
        cmocka_unit_test(capped_halves_each_face_outwards),
        cmocka_unit_test(a_fin_leaves_its_body_solid),
        cmocka_unit_test(sheets_and_thin_plates_are_tight_at_any_angle),
        cmocka_unit_test(a_cup_is_a_tight_wall_with_fluid_in_it),
        cmocka_unit_test(a_tube_is_solid_across_the_wind_and_a_duct_along_it),
        cmocka_unit_test(an_arc_through_the_sides_is_a_sheet),
        cmocka_unit_test(forty_plates_along_one_ray_are_all_seen),
        cmocka_unit_test(a_kilometre_from_the_origin_makes_no_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
