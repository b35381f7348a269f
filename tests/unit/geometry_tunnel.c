#include "geometry_tunnel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Tunnel *tunnel_create(int nx, int ny, int nz)
{
    Tunnel *tunnel = calloc(1, sizeof *tunnel);
    if (!tunnel)
        abort();
    tunnel->spec = (Case){.dimensions = nz > 0 ? 3 : 2, .bodies = tunnel->bodies};
    Grid *grid = &tunnel->spec.grid;
    *grid = (Grid){.cells = {nx, ny, nz > 0 ? nz : 1}, .cell = CELL};
    for (int axis = 0; axis < 3; axis++) {
        grid->origin.v[axis] = -CELL * (double)grid->cells[axis] / 2;
        tunnel_set_faces(tunnel, axis, FACE_SLIP, FACE_SLIP);
    }
    if (nz == 0)
        tunnel_set_faces(tunnel, 2, FACE_PERIODIC, FACE_PERIODIC);
    return tunnel;
}

static void unbuild(Tunnel *tunnel)
{
    voxels_free(&tunnel->voxels);
    scene_destroy(tunnel->scene);
    tunnel->scene = NULL;
    tunnel->notes.count = 0;
    nest_free(&tunnel->spec.nest);
}

Status tunnel_make_scene(Tunnel *tunnel, int levels)
{
    unbuild(tunnel);
    Case *spec = &tunnel->spec;
    TRY(nest_create(&spec->nest, &spec->grid, levels, spec->dimensions, &tunnel->error));
    return scene_create(spec, &tunnel->scene, &tunnel->notes, &tunnel->error);
}

void tunnel_destroy(Tunnel *tunnel)
{
    unbuild(tunnel);
    for (int i = 0; i < TUNNEL_MAX_BODIES; i++)
        if (tunnel->files[i][0])
            remove(tunnel->files[i]);
    free(tunnel);
}

void tunnel_set_faces(Tunnel *tunnel, int axis, FaceKind low, FaceKind high)
{
    tunnel->spec.grid.faces[axis][0] = low;
    tunnel->spec.grid.faces[axis][1] = high;
}

static Body *add_body(Tunnel *tunnel, Body body)
{
    body.transition = nan("");
    assert_true(tunnel->spec.body_count < TUNNEL_MAX_BODIES);
    body.name = "thing";
    body.place = "case.yaml:7";
    body.unit = body.scale = 1;
    tunnel->bodies[tunnel->spec.body_count] = body;
    return &tunnel->bodies[tunnel->spec.body_count++];
}

Body *tunnel_add_sphere(Tunnel *tunnel, Vec3 centre, double diameter)
{
    return add_body(tunnel, (Body){.kind = BODY_SPHERE, .centre = centre, .diameter = diameter});
}

Body *tunnel_add_cylinder(Tunnel *tunnel, Vec3 centre, Vec3 axis, double diameter, double length)
{
    return add_body(
        tunnel,
        (Body){
            .kind = BODY_CYLINDER, .centre = centre, .axis = axis, .diameter = diameter, .length = length});
}

Body *tunnel_add_box(Tunnel *tunnel, Vec3 min, Vec3 max)
{
    return add_body(tunnel, (Body){.kind = BODY_BOX, .min = min, .max = max});
}

Body *tunnel_add_file(Tunnel *tunnel, char *path)
{
    return add_body(tunnel, (Body){.kind = BODY_MESH, .mesh = path});
}

Body *tunnel_add_text(Tunnel *tunnel, Text *contents)
{
    char *path = tunnel->files[tunnel->spec.body_count];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof tunnel->files[0], "%s/squall-mesh-XXXXXX", folder ? folder : "/tmp");
    const int file = mkstemp(path);
    assert_int_equal(write(file, contents->data, (size_t)contents->length), contents->length);
    close(file);
    text_free(contents);
    return tunnel_add_file(tunnel, path);
}

Body *tunnel_add_soup(Tunnel *tunnel, Soup *soup)
{
    Text text = {0};
    soup_print_ascii(soup, "soup", &text);
    soup_free(soup);
    return tunnel_add_text(tunnel, &text);
}

Vec3 tunnel_centre(const Tunnel *tunnel, const int64_t cell[3])
{
    const Grid *grid = &tunnel->spec.grid;
    return vec3(grid_centre(grid, 0, cell[0]), grid_centre(grid, 1, cell[1]), grid_centre(grid, 2, cell[2]));
}

double tunnel_solid_volume(const Tunnel *tunnel)
{
    int64_t count = 0;
    for (int64_t i = 0; i < box_cells(tunnel->voxels.box); i++)
        count += tunnel->voxels.solid[i];
    return (double)count * pow(tunnel->spec.grid.cell, tunnel->spec.dimensions);
}

bool tunnel_has_note(const Tunnel *tunnel, const char *words)
{
    for (int i = 0; i < tunnel->notes.count; i++)
        if (strstr(tunnel->notes.items[i].text, words))
            return true;
    return false;
}

static CutCell find_cut_cell(const Voxels *voxels, const int64_t cell[3])
{
    const int64_t sought = box_offset(voxels->box, cell);
    for (int64_t low = 0, high = voxels->cut_count; low < high;) {
        const int64_t middle = (low + high) / 2,
                      offset = box_offset(voxels->box, voxels->cut_cells[middle].cell);
        if (offset == sought)
            return voxels->cut_cells[middle];
        if (offset < sought)
            low = middle + 1;
        else
            high = middle;
    }
    return (CutCell){0};
}

CutCell tunnel_cut_cell(const Tunnel *tunnel, const int64_t cell[3])
{
    return find_cut_cell(&tunnel->voxels, cell);
}

static bool is_solid(const Voxels *voxels, const int64_t cell[3])
{
    return voxels->solid[box_offset(voxels->box, cell)];
}

/* Finds the cell whose state a link reaches, and that cell's link back. Returns false at a wall. */
static bool follow(const Grid *grid, const int64_t cell[3], int link, int64_t reached[3], int *link_back)
{
    int back[3];
    for (int axis = 0; axis < 3; axis++) {
        const int step = link_step(link, axis);
        const FaceKind face = grid->faces[axis][step > 0];
        const bool leaves = cell[axis] + step < 0 || cell[axis] + step == grid->cells[axis];
        reached[axis] = (cell[axis] + step + grid->cells[axis]) % grid->cells[axis];
        back[axis] = -step;
        if (!leaves || face == FACE_PERIODIC)
            continue;
        if (face == FACE_WALL || face == FACE_MOVING)
            return false;
        reached[axis] = cell[axis];
        back[axis] = face == FACE_SLIP || face == FACE_SYMMETRY ? step : 0;
    }
    *link_back = link_along(back[0], back[1], back[2]);
    return true;
}

static void assert_cell_obeys_rules(const Tunnel *tunnel, const int64_t cell[3])
{
    const Grid *grid = &tunnel->spec.grid;
    const CutCell own = tunnel_cut_cell(tunnel, cell);
    for (int link = 0; link < LINK_COUNT; link++) {
        int64_t reached[3];
        int back;
        if (!follow(grid, cell, link, reached, &back)) {
            assert_true(is_cut(&own, link) && own.fraction[link] <= FRACTION_UNITS / 2);
        } else if (is_solid(&tunnel->voxels, reached)) {
            assert_true(is_cut(&own, link) && own.surface[link] >= SURFACE_FIRST_BODY);
        } else if (is_cut(&own, link)) {
            const CutCell other = tunnel_cut_cell(tunnel, reached);
            assert_true(is_cut(&other, back));
            assert_true(own.fraction[link] + other.fraction[back] <= FRACTION_UNITS);
        }
        const int level = link_along(link_step(link, 0), link_step(link, 1), 0);
        if (grid_is_2d(grid))
            assert_true(is_cut(&own, link) == is_cut(&own, level) &&
                        own.fraction[link] == own.fraction[level]);
    }
}

/* Whether the cell's centre is within `reach` cells of a body's bounds. Links wrap round periodic faces. */
static bool is_near_bounds(const Tunnel *tunnel, const int64_t cell[3], double reach)
{
    const Vec3 centre = tunnel_centre(tunnel, cell);
    const double distance = (reach + 0.01) * tunnel->spec.grid.cell;
    bool is_near = false;
    for (int body = 0; !is_near && body < tunnel->spec.body_count; body++) {
        const Bounds bounds = scene_measures(tunnel->scene).bounds[body];
        is_near = true;
        for (int axis = 0; axis < tunnel->spec.dimensions; axis++)
            if (reach == 0 || tunnel->spec.grid.faces[axis][0] != FACE_PERIODIC)
                is_near &= centre.v[axis] >= bounds.min.v[axis] - distance &&
                           centre.v[axis] <= bounds.max.v[axis] + distance;
    }
    return is_near;
}

static void assert_rules(const Tunnel *tunnel)
{
    const Voxels *voxels = &tunnel->voxels;
    for (int64_t i = 0, previous = -1; i < voxels->cut_count; i++) {
        const CutCell *cut = &voxels->cut_cells[i];
        assert_true(box_offset(voxels->box, cut->cell) > previous);
        assert_true(cut->cut && !is_cut(cut, link_along(0, 0, 0)) && !is_solid(voxels, cut->cell));
        for (int link = 0; link < LINK_COUNT; link++)
            assert_true(cut->fraction[link] <= FRACTION_UNITS &&
                        cut->surface[link] < SURFACE_FIRST_BODY + tunnel->spec.body_count);
        bool meets_body = false;
        for (int link = 0; link < LINK_COUNT; link++)
            meets_body |= is_cut(cut, link) && cut->surface[link] >= SURFACE_FIRST_BODY;
        assert_true(!meets_body || is_near_bounds(tunnel, cut->cell, 1));
        previous = box_offset(voxels->box, cut->cell);
    }
    for (int64_t i = 0; i < box_cells(voxels->box); i++) {
        int64_t cell[3];
        box_cell_at(voxels->box, i, cell);
        if (voxels->solid[i])
            assert_true(is_near_bounds(tunnel, cell, 0));
        else
            assert_cell_obeys_rules(tunnel, cell);
    }
}

void tunnel_build(Tunnel *tunnel)
{
    if (tunnel_make_scene(tunnel, 1) != STATUS_OK ||
        voxels_create(tunnel->scene, 0, box_of_size(tunnel->spec.grid.cells), &tunnel->voxels,
                      &tunnel->error) != STATUS_OK)
        fail_msg("%s", tunnel->error.message);
    else
        assert_rules(tunnel);
}

void assert_contains(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("\"%s\" lacks \"%s\"", text, words);
}

void assert_refused(Tunnel *tunnel, const char *words)
{
    assert_int_equal(tunnel_make_scene(tunnel, 1), STATUS_BAD_INPUT);
    assert_null(tunnel->scene);
    assert_contains(tunnel->error.message, "case.yaml:7: body \"thing\": ");
    assert_contains(tunnel->error.message, words);
}

void assert_same_solids(const Tunnel *a, const Tunnel *b)
{
    assert_memory_equal(a->voxels.solid, b->voxels.solid, (size_t)box_cells(a->voxels.box));
}

void assert_same_voxels(const Tunnel *a, const Tunnel *b, int slack)
{
    assert_same_solids(a, b);
    assert_int_equal(a->voxels.cut_count, b->voxels.cut_count);
    for (int64_t i = 0; i < a->voxels.cut_count; i++) {
        const CutCell *first = &a->voxels.cut_cells[i], second = tunnel_cut_cell(b, first->cell);
        assert_int_equal(first->cut, second.cut);
        for (int link = 0; link < LINK_COUNT; link++)
            assert_near(first->fraction[link], second.fraction[link] + 0.0, slack);
    }
}

void assert_mirrored(const Tunnel *a, const Tunnel *b, int axis)
{
    for (int64_t i = 0; i < box_cells(a->voxels.box); i++) {
        int64_t cell[3];
        box_cell_at(a->voxels.box, i, cell);
        const CutCell own = tunnel_cut_cell(a, cell);
        cell[axis] = a->spec.grid.cells[axis] - 1 - cell[axis];
        assert_int_equal(a->voxels.solid[i], is_solid(&b->voxels, cell));
        const CutCell image = tunnel_cut_cell(b, cell);
        for (int link = 0; link < LINK_COUNT && (own.cut || image.cut); link++) {
            int step[3] = {link_step(link, 0), link_step(link, 1), link_step(link, 2)};
            step[axis] = -step[axis];
            const int mirrored = link_along(step[0], step[1], step[2]);
            assert_int_equal(is_cut(&own, link), is_cut(&image, mirrored));
            assert_int_equal(own.fraction[link], image.fraction[mirrored]);
        }
    }
}

static void assert_box_agrees(const Tunnel *tunnel, Box box)
{
    Voxels part;
    Error error;
    assert_int_equal(voxels_create(tunnel->scene, 0, box, &part, &error), STATUS_OK);
    for (int64_t i = 0; i < box_cells(box); i++) {
        int64_t cell[3];
        box_cell_at(box, i, cell);
        assert_int_equal(part.solid[i], is_solid(&tunnel->voxels, cell));
        const CutCell own = find_cut_cell(&part, cell), whole = tunnel_cut_cell(tunnel, cell);
        assert_int_equal(own.cut, whole.cut);
        assert_memory_equal(own.fraction, whole.fraction, sizeof own.fraction);
        assert_memory_equal(own.surface, whole.surface, sizeof own.surface);
    }
    voxels_free(&part);
}

void assert_splits_agree(const Tunnel *tunnel)
{
    for (int part = 0; part < 27; part++) {
        Box box;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t length = tunnel->spec.grid.cells[axis];
            const int64_t seams[4] = {0, length / 2, length / 2 + 1, length};
            box.lo[axis] = seams[link_step(part, axis) + 1];
            box.hi[axis] = seams[link_step(part, axis) + 2];
        }
        assert_box_agrees(tunnel, box);
    }
}
