/* What refined grids ask of the geometry, on random scenes: coarse levels, voxel sets, surveys and shells. */
#include <stdlib.h>
#include <string.h>

#include "described_walls.h"
#include "dice.h"
#include "geometry/query/gaps.h"
#include "geometry/query/inside.h"
#include "geometry/query/shell.h"
#include "geometry/query/visibility.h"
#include "geometry/voxel/survey.h"
#include "geometry/voxel/voxel_set.h"
#include "geometry_tunnel.h"
#include "grid/brick.h"
#include "wall_model/wall_model.h"

enum { SCENES = 24 };

static Error error;
#define OK(call) assert_int_equal(call, STATUS_OK)

/* Every grid holds these points exactly, and with few `parts` of a cell many lie on links and centres. */
static Vec3 snapped(Vec3 point, double parts)
{
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = round(point.v[axis] / CELL * parts) * CELL / parts;
    return point;
}

/* A ball with a hole, a block, and a sheet. In two dimensions the mesh's middle stays at z = 0. */
static void add_meshes(Tunnel *tunnel, uint64_t *seed, double parts)
{
    Soup soup = {0};
    const Vec3 corner = random_vector(seed, 0.5);
    soup_add_sphere(&soup, vec3(1.3 * random_signed(seed), 0.7 * random_signed(seed), 0), 0.55, 6);
    soup_remove(&soup, 70);
    soup_add_box(&soup, vec3(corner.v[0], corner.v[1], -0.25),
                 vec3(corner.v[0] + 0.9, corner.v[1] + 0.45, 0.35));
    soup_add(&soup, vec3(-2.1, random_signed(seed), -0.7), vec3(-0.6, random_signed(seed), 0.7),
             vec3(2.1, random_signed(seed), 0.2));
    for (int64_t i = 0; i < 3 * soup.count; i++)
        soup.triangles[i / 3].corner[i % 3] = snapped(soup.triangles[i / 3].corner[i % 3], parts);
    tunnel_add_soup(tunnel, &soup);
}

static void add_shapes(Tunnel *tunnel, uint64_t *seed)
{
    const bool is_2d = tunnel->spec.dimensions == 2;
    const Vec3 corner = random_vector(seed, 0.5);
    tunnel_add_sphere(tunnel, vec3(1.7 * random_signed(seed), 0.9 * random_signed(seed), is_2d ? 0 : 0.3),
                      0.93);
    tunnel_add_box(tunnel, corner, vec3_add(corner, vec3(1.1, 0.03, 0.6)))->rotate.v[2] =
        30 * random_signed(seed);
    tunnel_add_cylinder(tunnel, random_vector(seed, 0.4), is_2d ? vec3(0, 0, 1) : random_vector(seed, 1),
                        0.42, is_2d ? 0 : 1.3);
}

static bool has_meshes(int number)
{
    return number % 4 < 2;
}

/* The scene's cells are CELL long on `level`, whichever that is. */
static Tunnel *random_tunnel(int number, int level)
{
    uint64_t seed = 100 + (uint64_t)number;
    Tunnel *tunnel = tunnel_create(38, 22, number % 2 ? 0 : 18);
    Case *spec = &tunnel->spec;
    spec->grid.cell = ldexp(CELL, -level);
    spec->grid.origin.v[2] = spec->dimensions == 2 ? -spec->grid.cell / 2 : spec->grid.origin.v[2];
    for (int axis = 0; axis < spec->dimensions; axis++) {
        const FaceKind kind = (FaceKind[]){FACE_PERIODIC, FACE_WALL, FACE_SLIP}[pick(&seed, 3)];
        tunnel_set_faces(tunnel, axis, kind, kind);
        tunnel->spec.tunnel.is_held[axis][0] = tunnel->spec.tunnel.is_held[axis][1] = true;
        spec->grid.cells[axis] <<= level;
    }
    if (has_meshes(number))
        add_meshes(tunnel, &seed, number % 8 < 4 ? 2 : 256);
    else
        add_shapes(tunnel, &seed);
    for (int body = 0; body < spec->body_count; body++)
        spec->bodies[body].level = level;
    spec->model.transition = 1.5;
    spec->wind.speed = spec->fluid.kinematic_viscosity = 1;
    if (level == 0) {
        tunnel_build(tunnel);
    } else {
        OK(tunnel_make_scene(tunnel, level + 1));
        OK(voxels_create(tunnel->scene, level, box_of_size(spec->nest.grids[level].cells), &tunnel->voxels,
                         &error));
    }
    return tunnel;
}

static void assert_same_wall_model(const Tunnel *plain, const Tunnel *refined, int level)
{
    DescribedWalls walls[2];
    WallBand bands[2];
    for (int i = 0; i < 2; i++) {
        const Tunnel *tunnel = i ? refined : plain;
        walls[i] = described_walls_of(tunnel, tunnel->voxels.box, i * level);
        OK(wall_band_find(tunnel->scene, i * level, &tunnel->voxels, (BandDepths){4.5, 4.5}, &bands[i],
                          &error));
    }
    assert_true(walls[0].count > 0 && walls[0].count == walls[1].count);
    for (int64_t i = 0; i < walls[0].count; i++)
        assert_same_description(&walls[0].cells[i], &walls[1].cells[i]);
    assert_true(bands[0].count > 0 && bands[0].count == bands[1].count);
    assert_memory_equal(bands[0].distances, bands[1].distances,
                        (size_t)box_cells(bands[0].box) * sizeof(float));
    for (int i = 0; i < 2; i++) {
        free(walls[i].cells);
        wall_band_free(&bands[i]);
    }
}

static void a_coarse_level_is_a_grid_of_larger_cells(void **state)
{
    (void)state;
    for (int number = 0; number < SCENES; number++) {
        const int level = (int[]){1, 2, 11}[number % 3];
        Tunnel *plain = random_tunnel(number, 0),
               *refined = random_tunnel(number, number % 2 ? level : 1 + level % 2);
        const int coarsest = nest_coarsest(&refined->spec.nest);
        assert_same_voxels(plain, refined, has_meshes(number) ? 0 : 1);
        uint64_t seed = 1;
        for (int64_t i = 0, cell[3]; i < 500; i++) {
            box_cell_at(plain->voxels.box, pick(&seed, (int)box_cells(plain->voxels.box)), cell);
            const Vec3 point = vec3_add(nearest_cell_centre(cell), vec3(0.123, 0.321, 0));
            assert_near(nearest_wall(refined->scene, coarsest, point, 5).distance,
                        nearest_wall(plain->scene, 0, point, 5).distance, 1e-4);
            assert_int_equal(inside_fluid(refined->scene, coarsest, point),
                             inside_fluid(plain->scene, 0, point));
        }
        if (has_meshes(number) && number < 8)
            assert_same_wall_model(plain, refined, coarsest);
        tunnel_destroy(plain);
        tunnel_destroy(refined);
    }
}

static void a_body_is_judged_by_the_cells_of_its_level(void **state)
{
    (void)state;
    for (int level = 0; level < 3; level += 2) {
        Tunnel *tunnel = tunnel_create(64, 64, 32);
        tunnel_add_box(tunnel, vec3(-1, -1.2, -1), vec3(1, -0.25, 1))->level = level;
        tunnel_add_box(tunnel, vec3(-1, 0.25, -1), vec3(1, 1.2, 1))->level = level;
        tunnel_add_sphere(tunnel, vec3(2.05, 0.15, 0.25), 0.05)->level = level;
        OK(tunnel_make_scene(tunnel, 3));
        Region marks[NEST_MAX_LEVELS] = {{0}};
        Box whole = box_of_size(tunnel->spec.nest.grids[level].cells);
        marks[level] = region_view(&whole);
        OK(nest_complete(&tunnel->spec.nest, marks, &error));
        Gaps gaps;
        OK(gaps_measure(tunnel->scene, &gaps, &error));
        assert_near(gaps.width, level ? 0.5 : 0, 1e-3);
        assert_int_equal(tunnel_has_note(tunnel, "cuts no link"), level > 0);
        tunnel_destroy(tunnel);
    }
}

/* Where a periodic face cuts a body off, the search loses sight of it, and the distance jumps. */
static bool distance_jumps_near(const Scene *scene, const int64_t cell[3], double distance, double reach)
{
    const Box round = box_round(cell, 2);
    for (int64_t i = 0, other[3]; i < box_cells(round); i++) {
        box_cell_at(round, i, other);
        const Vec3 point = nearest_cell_centre(other);
        const double apart = vec3_length(vec3_subtract(point, nearest_cell_centre(cell)));
        if (distance - nearest_wall(scene, 1, point, reach).distance > apart + 1e-3)
            return true;
    }
    return false;
}

static void the_band_has_every_uncut_cell_near_a_wall(void **state)
{
    (void)state;
    const BandDepths depths = {9, 14};
    int jumps = 0;
    for (int number = 0; number < SCENES; number++) {
        Tunnel *tunnel = random_tunnel(number, 1);
        const Voxels *voxels = &tunnel->voxels;
        WallBand band = {0};
        OK(wall_band_find(tunnel->scene, 1, voxels, depths, &band, &error));
        for (int64_t i = 0, cell[3]; i < box_cells(voxels->box); i++) {
            box_cell_at(voxels->box, i, cell);
            const Nearest wall = nearest_wall(tunnel->scene, 1, nearest_cell_centre(cell), 2 * depths.ground);
            const bool is_floor = wall.surface == 2 * (tunnel->spec.dimensions - 1);
            const double exact = wall.distance, depth = is_floor ? depths.ground : depths.walls;
            const double found = (double)wall_band_distance(&band, cell);
            if (voxels->solid[i] || voxels_find_cut(voxels, cell) || exact > depth + 1)
                assert_true(found == 0);
            else if (exact < depth - 1 && found < exact - 0.5 &&
                     distance_jumps_near(tunnel->scene, cell, exact, 2 * depths.ground))
                jumps++;
            else if (exact < depth - 1)
                assert_near(found, exact, exact < 4 ? 1e-6 : 0.5);
        }
        wall_band_free(&band);
        tunnel_destroy(tunnel);
    }
    assert_true(jumps < 20);
}

/* The tunnel's width is no multiple of the nodes' spacing. */
static void the_band_is_symmetric_and_alike_in_any_box(void **state)
{
    (void)state;
    Tunnel *tunnel = tunnel_create(41, 37, 30);
    const Vec3 middle = bounds_middle(bounds_of_grid(&tunnel->spec.grid));
    for (int side = -1; side <= 1; side += 2)
        tunnel_add_sphere(tunnel, vec3_add(middle, vec3(0.03, 10.3 * side * tunnel->spec.grid.cell, 0.01)),
                          5 * tunnel->spec.grid.cell);
    tunnel_build(tunnel);
    WallBand whole = {0}, part = {0};
    Voxels voxels;
    OK(wall_band_find(tunnel->scene, 0, &tunnel->voxels, (BandDepths){12, 12}, &whole, &error));
    OK(voxels_create(tunnel->scene, 0, (Box){{3, 1, 6}, {30, 22, 29}}, &voxels, &error));
    OK(wall_band_find(tunnel->scene, 0, &voxels, (BandDepths){12, 12}, &part, &error));
    assert_true(part.count > 0);
    for (int64_t i = 0, cell[3]; i < box_cells(voxels.box); i++) {
        box_cell_at(voxels.box, i, cell);
        assert_true(wall_band_distance(&part, cell) == wall_band_distance(&whole, cell));
        assert_true(wall_band_distance(&part, cell) ==
                    wall_band_distance(&whole, (int64_t[]){cell[0], 36 - cell[1], cell[2]}));
    }
    wall_band_free(&whole);
    wall_band_free(&part);
    voxels_free(&voxels);
    tunnel_destroy(tunnel);
}

static void links_between_fluid_cells_are_lines_of_sight(void **state)
{
    (void)state;
    int64_t blocked = 0, blocked_across_faces = 0;
    for (int number = 0; number < SCENES; number++) {
        Tunnel *tunnel = random_tunnel(number, 1);
        const Voxels *voxels = &tunnel->voxels;
        for (int64_t i = 0, cell[3], next[3], wrapped[3]; i < LINK_COUNT * box_cells(voxels->box); i++) {
            const int link = (int)(i % LINK_COUNT);
            box_cell_at(voxels->box, i / LINK_COUNT, cell);
            for (int axis = 0; axis < 3; axis++)
                next[axis] = cell[axis] + (axis < tunnel->spec.dimensions ? link_step(link, axis) : 0);
            grid_wrap(&tunnel->spec.nest.grids[1], next, wrapped);
            if (voxels->solid[i / LINK_COUNT] || !box_contains(voxels->box, wrapped) ||
                voxels->solid[box_offset(voxels->box, wrapped)])
                continue;
            const CutCell *cut = voxels_find_cut(voxels, cell);
            const bool is_blocked = cut && is_cut(cut, link);
            assert_int_equal(
                visibility_between(tunnel->scene, 1, nearest_cell_centre(cell), nearest_cell_centre(next)),
                !is_blocked);
            blocked += is_blocked;
            blocked_across_faces += is_blocked && !box_contains(voxels->box, next);
        }
        tunnel_destroy(tunnel);
    }
    assert_true(blocked > 1000 && blocked_across_faces > 10);
}

static Box random_box(uint64_t *seed, Box within)
{
    Box box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t a = pick(seed, (int)within.hi[axis]), b = pick(seed, (int)within.hi[axis]);
        box.lo[axis] = size_min(a, b);
        box.hi[axis] = size_max(a, b) + 1;
    }
    return box;
}

static void assert_set_agrees(const Tunnel *tunnel, const Region *region, const VoxelSet *set)
{
    const Voxels *whole = &tunnel->voxels;
    const Box asked = box_hull(box_round(whole->box.lo, 2), box_round(whole->box.hi, 1));
    int64_t cuts = 0;
    for (int64_t i = 0, cell[3], wrapped[3]; i < box_cells(asked); i++) {
        box_cell_at(asked, i, cell);
        grid_wrap(set->grid, cell, wrapped);
        const bool is_held = region_contains(region, wrapped);
        const CutCell *expected = is_held ? voxels_find_cut(whole, wrapped) : NULL,
                      *found = voxel_set_find_cut(set, cell);
        assert_int_equal(voxel_set_is_fluid(set, cell),
                         is_held && !whole->solid[box_offset(whole->box, wrapped)]);
        assert_true(expected ? found && found->cut == expected->cut &&
                                   !memcmp(found->cell, expected->cell, sizeof found->cell) &&
                                   !memcmp(found->fraction, expected->fraction, sizeof found->fraction) &&
                                   !memcmp(found->surface, expected->surface, sizeof found->surface)
                             : !found);
        cuts += expected && box_contains(whole->box, cell);
    }
    for (int64_t i = 0; i < set->count; i++)
        cuts -= set->pieces[i].cut_count;
    assert_int_equal(cuts, 0);
}

static void a_voxel_set_has_the_voxels_of_its_region(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int number = 0; number < SCENES; number++) {
        Tunnel *tunnel = random_tunnel(number, 1);
        const int level = number % 3 > 0;
        voxels_free(&tunnel->voxels);
        OK(voxels_create(tunnel->scene, level, box_of_size(tunnel->spec.nest.grids[level].cells),
                         &tunnel->voxels, &error));
        Box boxes[SCENES];
        for (int i = 0; i < number; i++)
            boxes[i] = number % 5 == 1 ? tunnel->voxels.box : random_box(&seed, tunnel->voxels.box);
        Region region = {0};
        VoxelSet set = {0};
        OK(region_of_boxes(boxes, number, &region, &error));
        OK(voxel_set_create(tunnel->scene, level, &region, &set, &error));
        assert_set_agrees(tunnel, &region, &set);
        voxel_set_free(&set);
        region_free(&region);
        tunnel_destroy(tunnel);
    }
}

static void blank_pieces_share_their_memory(void **state)
{
    (void)state;
    Tunnel *tunnel = tunnel_create(512, 512, 512);
    tunnel_add_sphere(tunnel, vec3(1.6, 1.6, 1.6), 1);
    OK(tunnel_make_scene(tunnel, 1));
    VoxelSet set = {0};
    OK(voxel_set_create(tunnel->scene, 0, &tunnel->spec.nest.regions[0].extent, &set, &error));
    int64_t with_memory = 0;
    for (int64_t i = 0; i < set.count; i++)
        with_memory += set.pieces[i].solid != set.no_solids || set.pieces[i].cut_cells;
    assert_int_equal(with_memory, 1);
    voxel_set_free(&set);
    tunnel_destroy(tunnel);
}

static int kind_of_cell(const Voxels *voxels, const int64_t cell[3])
{
    const CutCell *cut = voxels_find_cut(voxels, cell);
    for (int link = 0; cut && link < LINK_COUNT; link++)
        if (is_cut(cut, link) && cut->surface[link] >= SURFACE_FIRST_BODY)
            return SURVEY_BODY_WALL;
    return cut                                            ? SURVEY_TUNNEL_WALL
           : voxels->solid[box_offset(voxels->box, cell)] ? SURVEY_SOLID
                                                          : SURVEY_FLUID;
}

static void assert_survey_of_box_agrees(const Tunnel *tunnel, const uint8_t *whole, Box box)
{
    uint8_t *kinds = test_malloc((size_t)box_cells(box));
    OK(survey_cells(tunnel->scene, 1, box, kinds, &error));
    const bool may_meet_body = survey_may_meet_body(tunnel->scene, 1, box);
    for (int64_t i = 0, cell[3]; i < box_cells(box); i++) {
        box_cell_at(box, i, cell);
        const int kind = kind_of_cell(&tunnel->voxels, cell);
        assert_int_equal(kinds[i], whole[box_offset(tunnel->voxels.box, cell)]);
        assert_true(may_meet_body || (kind != SURVEY_SOLID && kind != SURVEY_BODY_WALL));
    }
    test_free(kinds);
}

static void a_survey_finds_all_solids_and_most_walls(void **state)
{
    (void)state;
    uint64_t seed = 3;
    int misses = 0;
    double mean_error = 0;
    for (int number = 0; number < SCENES; number++) {
        Tunnel *tunnel = random_tunnel(number, 1);
        const Box box = tunnel->voxels.box;
        uint8_t *kinds = test_malloc((size_t)box_cells(box));
        OK(survey_cells(tunnel->scene, 1, box, kinds, &error));
        double found[4] = {0}, expected[4] = {0};
        for (int64_t i = 0, cell[3]; i < box_cells(box); i++) {
            box_cell_at(box, i, cell);
            assert_int_equal(kinds[i] == SURVEY_SOLID, tunnel->voxels.solid[i]);
            found[kinds[i]]++;
            expected[kind_of_cell(&tunnel->voxels, cell)]++;
        }
        /* It counts too many along the edges of sheets, and some of these are slivers. */
        assert_near(found[SURVEY_BODY_WALL], expected[SURVEY_BODY_WALL], 0.15 * expected[SURVEY_BODY_WALL]);
        mean_error += fabs(found[SURVEY_BODY_WALL] / expected[SURVEY_BODY_WALL] - 1) / SCENES;
        assert_near(found[SURVEY_TUNNEL_WALL], expected[SURVEY_TUNNEL_WALL],
                    0.1 * expected[SURVEY_TUNNEL_WALL]);
        for (int i = 0; i < 50; i++) {
            const Box part = random_box(&seed, box);
            assert_survey_of_box_agrees(tunnel, kinds,
                                        i % 5 ? box_intersection(part, box_round(part.lo, 2)) : part);
            misses += !survey_may_meet_body(tunnel->scene, 1, box_round(part.lo, 0));
        }
        test_free(kinds);
        tunnel_destroy(tunnel);
    }
    assert_true(misses > 10 * SCENES && mean_error < 0.05);
}

static Region mark(const Tunnel *tunnel, ShellRequest request, int shares)
{
    Region cells = {0};
    for (int share = 0; share < shares; share++)
        OK(shell_mark(tunnel->scene, request, share, shares, &cells, &error));
    return cells;
}

static void assert_same_regions(Region a, Region b)
{
    assert_true(a.count > 0 && a.count == b.count);
    assert_memory_equal(a.boxes, b.boxes, (size_t)a.count * sizeof(Box));
    region_free(&a);
    region_free(&b);
}

/* The tunnel has one body, wholly within it, and no walls. */
static void assert_shell_fits(const Tunnel *tunnel, int level, double layers)
{
    const Grid *grid = &tunnel->spec.nest.grids[level];
    const ShellRequest request = {.level = level, .distance = layers * grid->cell};
    const Region shell = mark(tunnel, request, 1);
    const Box whole = box_of_size(grid->cells);
    assert_int_equal(region_cells(&shell), region_cells_within(&shell, whole));
    for (int64_t i = 0, cell[3]; i < box_cells(whole); i++) {
        box_cell_at(whole, i, cell);
        const Box brick = box_intersection(brick_box(brick_of_cell(cell), grid_is_2d(grid)), whole);
        if (box_offset(brick, cell) > 0)
            continue;
        double least = HUGE_VAL;
        for (int64_t k = 0; k < box_cells(brick); k++) {
            box_cell_at(brick, k, cell);
            least = fmin(least,
                         nearest_wall(tunnel->scene, level, nearest_cell_centre(cell), layers + 3).distance);
        }
        const int64_t marked = region_cells_within(&shell, brick);
        assert_true(marked == 0 ? least > layers : marked == box_cells(brick) && least <= layers + 2);
    }
    assert_same_regions(shell, mark(tunnel, request, 7));
}

static void a_shell_has_the_bricks_near_a_surface(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int number = 0; number < SCENES; number++) {
        Tunnel *tunnel = number % 2 ? tunnel_create(140, 100, 0) : tunnel_create(60, 44, 36);
        Vec3 centre = random_vector(&seed, 0.3);
        centre.v[0] += (double)tunnel->spec.grid.cells[0] * CELL / 2 - 1.7;
        if (number % 3 == 0)
            tunnel_set_faces(tunnel, 0, FACE_PERIODIC, FACE_PERIODIC);
        Soup soup = {0};
        soup_add_sphere(&soup, vec3(0, 0, 0), 0.8, 4);
        soup_add(&soup, random_vector(&seed, 0.75), vec3(-1, 0.9, 0.3), vec3(-0.9, -0.8, -0.3));
        Body *body = number % 8 < 4   ? tunnel_add_soup(tunnel, &soup)
                     : number % 8 < 6 ? tunnel_add_sphere(tunnel, vec3(0, 0, 0), 2.5)
                                      : tunnel_add_box(tunnel, vec3(-1, -0.8, -0.9), vec3(1, 0.8, 0.9));
        soup_free(&soup);
        body->rotate.v[2] = 25 * random_signed(&seed);
        body->translate = vec3(centre.v[0], centre.v[1], number % 2 ? 0 : centre.v[2]);
        OK(tunnel_make_scene(tunnel, 2));
        assert_shell_fits(tunnel, pick(&seed, 2), number < SCENES - 2 ? uniform(&seed, 1, 12) : 1e12);
        tunnel_destroy(tunnel);
    }
}

static Tunnel *tunnel_of_blocks(bool has_both)
{
    Tunnel *tunnel = tunnel_create(80, 40, 40);
    Text text = {0};
    for (int i = 0; i <= has_both; i++) {
        Soup soup = {0};
        soup_add_box(&soup, vec3(-2 + 3 * i, -0.5, -0.5), vec3(-1 + 3 * i, 0.5, 0.5));
        soup_print_ascii(&soup, i ? "body" : "mirror_left", &text);
        soup_free(&soup);
    }
    tunnel_add_text(tunnel, &text);
    OK(tunnel_make_scene(tunnel, 2));
    return tunnel;
}

static void a_shell_may_follow_some_parts(void **state)
{
    (void)state;
    Tunnel *both = tunnel_of_blocks(true), *one = tunnel_of_blocks(false);
    ShellRequest whole = {.distance = 0.8},
                 part = {.parts = (char *[]){"mirror*", "wing"}, .part_count = 1, .distance = 0.8};
    OK(shell_check_parts(both->scene, part, &error));
    assert_same_regions(mark(both, part, 1), mark(one, whole, 1));
    assert_near(shell_area(both->scene, part), 6, 1e-6);
    assert_near(shell_area(both->scene, whole), 12, 1e-6);
    part.part_count = 2;
    assert_int_equal(shell_check_parts(both->scene, part, &error), STATUS_BAD_INPUT);
    assert_contains(error.message, "\"wing\" matches no part");
    tunnel_destroy(both);
    tunnel_destroy(one);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coarse_level_is_a_grid_of_larger_cells),
        cmocka_unit_test(a_body_is_judged_by_the_cells_of_its_level),
        cmocka_unit_test(the_band_has_every_uncut_cell_near_a_wall),
        cmocka_unit_test(the_band_is_symmetric_and_alike_in_any_box),
        cmocka_unit_test(links_between_fluid_cells_are_lines_of_sight),
        cmocka_unit_test(a_voxel_set_has_the_voxels_of_its_region),
        cmocka_unit_test(blank_pieces_share_their_memory),
        cmocka_unit_test(a_survey_finds_all_solids_and_most_walls),
        cmocka_unit_test(a_shell_has_the_bricks_near_a_surface),
        cmocka_unit_test(a_shell_may_follow_some_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
