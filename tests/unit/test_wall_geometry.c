/* The control volumes of modelled walls, on random scenes. Lengths are in cells. */
#include <stdlib.h>

#include "described_walls.h"
#include "dice.h"

enum { SCENES = 12, PLANES = 16 };

static DescribedWalls describe_all(Tunnel *tunnel)
{
    tunnel_build(tunnel);
    const DescribedWalls walls = described_walls_of(tunnel, tunnel->voxels.box, 0);
    assert_true(walls.count > 0);
    return walls;
}

/* Curves, edges, a sheet and narrow gaps, which may cross any kind of face. Odd numbers are in 2D. */
static Tunnel *random_tunnel(int number)
{
    uint64_t seed = 300 + (uint64_t)number;
    const bool is_2d = number % 2;
    Tunnel *tunnel = tunnel_create(38, 14, is_2d ? 0 : 12);
    for (int axis = 0; axis < tunnel->spec.dimensions; axis++) {
        const FaceKind kind = (FaceKind[]){FACE_PERIODIC, FACE_WALL, FACE_SLIP}[pick(&seed, 3)];
        tunnel_set_faces(tunnel, axis, kind, kind);
        tunnel->spec.tunnel.is_held[axis][0] = tunnel->spec.tunnel.is_held[axis][1] = true;
    }
    tunnel_add_sphere(tunnel, vec3(uniform(&seed, 0.6, 1.7), uniform(&seed, -0.5, 0.5), is_2d ? 0 : 0.23),
                      0.77);
    for (int i = 0; i < 2; i++) {
        const Vec3 corner = vec3(uniform(&seed, -1.5, 0.3), uniform(&seed, -0.6, 0.1), -0.33);
        Body *box = tunnel_add_box(tunnel, corner, vec3_add(corner, vec3(0.9, i ? 0 : 0.42, 0.6)));
        box->rotate = vec3(is_2d ? 0 : uniform(&seed, -20, 20), 0, uniform(&seed, -30, 30));
    }
    return tunnel;
}

static Vec3 link_vector(int link)
{
    return vec3(link_step(link, 0), link_step(link, 1), link_step(link, 2));
}

static Vec3 aperture_of(const DescribedCell *cell, int link)
{
    Vec3 area;
    for (int axis = 0; axis < 3; axis++) {
        const int code = (int)(cell->volume.apertures[link] >> axis * APERTURE_BITS) % (1 << APERTURE_BITS);
        area.v[axis] = (double)(code - APERTURE_ZERO) / APERTURE_UNITS;
    }
    return area;
}

static Vec3 wall_area_of(const DescribedCell *cell)
{
    Vec3 area = {{0}};
    for (int i = 0; i < cell->frame_count; i++)
        area = vec3_add(area, vec3_of_floats(cell->frames[i].frame.area));
    return area;
}

/* NULL if the cell has no cut link. */
static const DescribedCell *description_at(const Tunnel *tunnel, DescribedWalls walls, const int64_t cell[3])
{
    const CutCell *cut = voxels_find_cut(&tunnel->voxels, cell);
    return cut ? &walls.cells[cut - tunnel->voxels.cut_cells] : NULL;
}

/* What the other end of a link has for it. Beyond a slip face that end is a mirror image. */
static Vec3 aperture_back(const Tunnel *tunnel, DescribedWalls walls, const int64_t cell[3], int link)
{
    const Grid *grid = &tunnel->spec.grid;
    int64_t end[3];
    int sense[3], back[3];
    for (int axis = 0; axis < 3; axis++) {
        end[axis] = cell[axis] + link_step(link, axis);
        const bool leaves = end[axis] < 0 || end[axis] == grid->cells[axis];
        if (leaves && grid->faces[axis][0] == FACE_WALL)
            return vec3(0, 0, 0);
        sense[axis] = leaves && grid->faces[axis][0] == FACE_SLIP ? -1 : 1;
        end[axis] = sense[axis] < 0 ? cell[axis] : (end[axis] + grid->cells[axis]) % grid->cells[axis];
        back[axis] = -sense[axis] * link_step(link, axis);
    }
    const DescribedCell *other = description_at(tunnel, walls, end);
    const Vec3 area = other ? aperture_of(other, link_along(back[0], back[1], back[2])) : vec3(0, 0, 0);
    return vec3(sense[0] * area.v[0], sense[1] * area.v[1], sense[2] * area.v[2]);
}

static void apertures_are_opposite_at_the_ends_of_a_link(void **state)
{
    (void)state;
    int64_t open = 0;
    for (int number = 0; number < SCENES; number++) {
        Tunnel *tunnel = random_tunnel(number);
        const DescribedWalls walls = describe_all(tunnel);
        for (const DescribedCell *cell = walls.cells; cell < walls.cells + walls.count; cell++) {
            for (int link = 0; link < LINK_COUNT; link++) {
                const Vec3 area = aperture_of(cell, link);
                assert_near(vec3_length(vec3_add(area, aperture_back(tunnel, walls, cell->cut.cell, link))),
                            0, 0);
                assert_false(vec3_length(area) > 0 && (cell->volume.unread >> link & 1));
                open += vec3_length(area) > 0;
            }
        }
        free(walls.cells);
        tunnel_destroy(tunnel);
    }
    assert_true(open > 10000);
}

static void open_and_wall_areas_close_a_cell(void **state)
{
    (void)state;
    for (int number = 0; number < SCENES; number++) {
        Tunnel *tunnel = random_tunnel(number);
        const DescribedWalls walls = describe_all(tunnel);
        for (const DescribedCell *cell = walls.cells; cell < walls.cells + walls.count; cell++) {
            Vec3 open = {{0}};
            uint32_t links = 0;
            for (int link = 0; link < LINK_COUNT; link++) {
                const double own = is_cut(&cell->cut, link) ? 0 : (double)link_area(link) / LINK_AREA_UNITS;
                open = vec3_add(open, vec3_add(aperture_of(cell, link), vec3_scale(link_vector(link), own)));
            }
            assert_near(vec3_length(vec3_subtract(open, wall_area_of(cell))), 0, 3e-7);
            for (int i = 0; i < cell->frame_count; i++) {
                assert_int_equal(links & cell->frames[i].links, 0);
                links |= cell->frames[i].links;
            }
            assert_int_equal(links, cell->cut.cut);
        }
        free(walls.cells);
        tunnel_destroy(tunnel);
    }
}

/* Solid below the plane y = height + slope . (x, z), in a tunnel with slip faces. Those mirror the plane into
 * edges, so sums are over a window of columns. The slopes make the cut cells repeat with that period. */
typedef struct {
    Tunnel *tunnel;
    Vec3 normal;
    double height;
    Box window;
} Slope;

enum { WINDOW = 8, MARGIN = 2, ROOM = 40 };

static Slope random_slope(int number)
{
    uint64_t seed = 500 + (uint64_t)number;
    const bool is_2d = number % 2;
    const int side = WINDOW + 2 * MARGIN;
    const double along_x = (pick(&seed, 21) - 10.0) / WINDOW,
                 along_z = is_2d ? 0 : (pick(&seed, 21) - 10.0) / WINDOW;
    const Slope slope = {
        tunnel_create(side, ROOM, is_2d ? 0 : side),
        vec3_unit(vec3(-along_x, 1, -along_z)),
        uniform(&seed, -1, 1),
        {{MARGIN, 0, is_2d ? 0 : MARGIN}, {MARGIN + WINDOW, ROOM, is_2d ? 1 : MARGIN + WINDOW}}};
    Soup soup = {0};
    soup_add_box(&soup, vec3(-1, -8, -1), vec3(1, 0, 1));
    for (int64_t i = 0; i < 3 * soup.count; i++) {
        double *corner = soup.triangles[i / 3].corner[i % 3].v;
        corner[1] += CELL * slope.height + along_x * corner[0] + along_z * corner[2];
    }
    tunnel_add_soup(slope.tunnel, &soup);
    for (int face = 0; face < 6; face++)
        slope.tunnel->spec.tunnel.is_held[face / 2][face % 2] = true;
    return slope;
}

static double columns_of(const Slope *slope)
{
    return (double)box_cells(slope->window) / ROOM;
}

static void a_plane_s_areas_lie_along_its_normal_and_sum_to_its_area(void **state)
{
    (void)state;
    /* Each of a cell's apertures is rounded by up to half a unit, which can turn a sliver's area any way. */
    const double rounding = 4.0 / APERTURE_UNITS;
    for (int number = 0; number < PLANES; number++) {
        const Slope slope = random_slope(number);
        const DescribedWalls walls = describe_all(slope.tunnel);
        Vec3 sum = {{0}};
        for (const DescribedCell *cell = walls.cells; cell < walls.cells + walls.count; cell++) {
            if (!box_contains(slope.window, cell->cut.cell))
                continue;
            const Vec3 area = wall_area_of(cell);
            assert_int_equal(cell->frame_count, 1);
            assert_true(vec3_dot(area, slope.normal) > -rounding);
            assert_near(vec3_length(vec3_cross(area, slope.normal)), 0, rounding);
            sum = vec3_add(sum, area);
        }
        for (int axis = 0; axis < 3; axis++)
            assert_near(sum.v[axis] / columns_of(&slope), slope.normal.v[axis] / slope.normal.v[1], 1e-6);
        free(walls.cells);
        tunnel_destroy(slope.tunnel);
    }
}

static double fluid_volume(const Tunnel *tunnel, DescribedWalls walls, Box box)
{
    double volume = 0;
    for (int64_t i = 0, cell[3]; i < box_cells(box); i++) {
        box_cell_at(box, i, cell);
        const DescribedCell *described = description_at(tunnel, walls, cell);
        volume += described ? (double)described->volume.volume
                            : !tunnel->voxels.solid[box_offset(tunnel->voxels.box, cell)];
    }
    return volume;
}

static void volumes_sum_to_the_fluid_s_above_a_plane(void **state)
{
    (void)state;
    for (int number = 0; number < PLANES; number++) {
        const Slope slope = random_slope(number);
        const DescribedWalls walls = describe_all(slope.tunnel);
        const double depth = fluid_volume(slope.tunnel, walls, slope.window) / columns_of(&slope);
        assert_near(depth, ROOM / 2.0 - slope.height, 1.0 / FRACTION_UNITS);
        free(walls.cells);
        tunnel_destroy(slope.tunnel);
    }
}

static void a_sphere_s_area_and_volume_converge_at_second_order(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        for (int diameter = 6; diameter <= 48; diameter *= 2) {
            const int side = diameter + 6;
            Tunnel *tunnel = tunnel_create(side, side, dimensions == 3 ? side : 0);
            Vec3 centre = random_vector(&seed, CELL / 2);
            centre.v[2] *= dimensions == 3;
            tunnel_add_sphere(tunnel, centre, CELL * diameter);
            const DescribedWalls walls = describe_all(tunnel);
            double area = 0;
            for (const DescribedCell *cell = walls.cells; cell < walls.cells + walls.count; cell++)
                for (int i = 0; i < cell->frame_count; i++)
                    area += vec3_length(vec3_of_floats(cell->frames[i].frame.area));
            const double volume = pow(side, dimensions) - fluid_volume(tunnel, walls, tunnel->voxels.box);
            const double exact_area = PI * pow(diameter, dimensions - 1), second_order = pow(diameter, -2);
            assert_near(area / exact_area, 1, 0.3 * second_order);
            assert_near(volume / (exact_area * diameter / (2 * dimensions)), 1, 0.7 * second_order);
            free(walls.cells);
            tunnel_destroy(tunnel);
        }
    }
}

static void any_split_gives_the_same_bits(void **state)
{
    (void)state;
    uint64_t seed = 9;
    for (int number = 0; number < SCENES; number++) {
        Tunnel *tunnel = random_tunnel(number);
        const DescribedWalls whole = describe_all(tunnel);
        const int64_t *cells = tunnel->spec.grid.cells;
        const int64_t *seam = whole.cells[pick(&seed, (int)whole.count)].cut.cell;
        int64_t count = 0;
        for (int octant = 0; octant < 8; octant++) {
            Box box;
            for (int axis = 0; axis < 3; axis++) {
                box.lo[axis] = octant >> axis & 1 ? seam[axis] : 0;
                box.hi[axis] = octant >> axis & 1 ? cells[axis] : seam[axis];
            }
            const DescribedWalls part = described_walls_of(tunnel, box, 0);
            for (const DescribedCell *cell = part.cells; cell < part.cells + part.count; cell++)
                assert_same_description(cell, description_at(tunnel, whole, cell->cut.cell));
            count += part.count;
            free(part.cells);
        }
        assert_int_equal(count, whole.count);
        free(whole.cells);
        tunnel_destroy(tunnel);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(apertures_are_opposite_at_the_ends_of_a_link),
        cmocka_unit_test(open_and_wall_areas_close_a_cell),
        cmocka_unit_test(a_plane_s_areas_lie_along_its_normal_and_sum_to_its_area),
        cmocka_unit_test(volumes_sum_to_the_fluid_s_above_a_plane),
        cmocka_unit_test(a_sphere_s_area_and_volume_converge_at_second_order),
        cmocka_unit_test(any_split_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
