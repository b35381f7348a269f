#include "geometry/scene/checks.h"

#include <stdio.h>

#include "case/site.h"
#include "geometry/mesh/clip.h"
#include "geometry/scene/face_checks.h"

/* A mesh this many times the tunnel's length is taken to be in millimetres. A tunnel is 3 to 50 times as
 * long as its body, so that mistake gives 20 to 300. */
#define DWARFING_RATIO 10

typedef struct {
    char text[256];
} Phrase;

static Phrase describe(Bounds bounds, int dimensions)
{
    Phrase phrase;
    const double *min = bounds.min.v, *max = bounds.max.v;
    if (dimensions == 2)
        snprintf(phrase.text, sizeof phrase.text, "[%g, %g] to [%g, %g] m", min[0], min[1], max[0], max[1]);
    else
        snprintf(phrase.text, sizeof phrase.text, "[%g, %g, %g] to [%g, %g, %g] m", min[0], min[1], min[2],
                 max[0], max[1], max[2]);
    return phrase;
}

static double longest_side(Bounds bounds, int dimensions)
{
    const Vec3 size = bounds_size(bounds);
    return fmax(fmax(size.v[0], size.v[1]), dimensions == 3 ? size.v[2] : 0);
}

/* How many times as long as the tunnel. */
static double relative_size(const Case *spec, const PlacedBody *placed_body)
{
    return longest_side(placed_body->bounds, spec->dimensions) /
           longest_side(bounds_of_grid(&spec->grid), spec->dimensions);
}

static Status refuse(const Case *spec, const PlacedBody *placed_body, const char *fault, Error *error)
{
    const char *remedy = !placed_body->mesh ? "check its position and size"
                         : relative_size(spec, placed_body) > 1
                             ? "if the mesh is in millimetres, set `unit: mm`"
                             : "check `unit` and `translate`";
    return FAIL(error, STATUS_BAD_INPUT, "it %s: %sit spans %s, and the tunnel %s; %s", fault,
                site_turn(spec) != 0 ? "turned by wind.direction, " : "",
                describe(placed_body->bounds, spec->dimensions).text,
                describe(bounds_of_grid(&spec->grid), spec->dimensions).text, remedy);
}

/* A wing or a wire may be far longer than the tunnel, but only along one axis. */
static bool dwarfs_tunnel(const Case *spec, const PlacedBody *placed_body)
{
    const double tunnel_length = longest_side(bounds_of_grid(&spec->grid), spec->dimensions);
    int longer_sides = 0;
    for (int axis = 0; axis < spec->dimensions; axis++)
        longer_sides += bounds_size(placed_body->bounds).v[axis] > tunnel_length;
    return longer_sides >= 2 && relative_size(spec, placed_body) > DWARFING_RATIO;
}

static bool is_beside_tunnel(const Grid *grid, Bounds body)
{
    const Bounds tunnel = bounds_of_grid(grid);
    const double margin = FACE_TOUCHING * grid->cell;
    for (int axis = 0; axis < 3; axis++)
        if (!(body.max.v[axis] > tunnel.min.v[axis] + margin &&
              body.min.v[axis] < tunnel.max.v[axis] - margin))
            return true;
    return false;
}

Status check_bounds(const Case *spec, const PlacedBody *placed_body, Error *error)
{
    if (is_beside_tunnel(&spec->grid, placed_body->bounds))
        return refuse(spec, placed_body, "lies outside the tunnel", error);
    if (!placed_body->mesh)
        return STATUS_OK;
    if (placed_body->placed.scale >= 1 && dwarfs_tunnel(spec, placed_body))
        return refuse(spec, placed_body, "dwarfs the tunnel", error);
    const double reach = (double)POINT_MAX_CELLS * spec->grid.cell;
    const Bounds range = {vec3_subtract(spec->grid.origin, vec3(reach, reach, reach)),
                          vec3_add(spec->grid.origin, vec3(reach, reach, reach))};
    if (!bounds_enclose(range, placed_body->bounds))
        return refuse(spec, placed_body, "reaches more than 2^27 cells from the tunnel", error);
    return STATUS_OK;
}

/* Being convex, it holds every centre if it holds those at the corners. */
static bool shape_fills(const Shape *shape, const Grid *grid)
{
    for (int corner = 0; corner < 8; corner++) {
        Vec3 centre;
        for (int axis = 0; axis < 3; axis++)
            centre.v[axis] = corner >> axis & 1 ? (double)grid->cells[axis] - 0.5 : 0.5;
        if (shape_clearance(shape, centre) > 0)
            return false;
    }
    return true;
}

/* The mean of |sin 2a| over the surface, where a is the angle from a normal to the axis. It is 0 for a prism
 * along that axis. `facing` is in proportion to the areas that the surface shows along each. */
static Vec3 obliqueness(const PlacedBody *placed_body, Vec3 *facing)
{
    *facing = (Vec3){{0}};
    Vec3 sum = {{0}};
    double total = 0;
    for (int64_t i = 0; i < placed_body->mesh->triangle_count; i++) {
        Vec3 corner[3];
        mesh_corners(placed_body->mesh, i, &placed_body->aligned, corner);
        const Vec3 normal = triangle_normal(corner[0], corner[1], corner[2]);
        const double area =
            placed_body->takes_part[placed_body->mesh->triangles[i].part] ? vec3_length(normal) : 0;
        for (int axis = 0; axis < 3 && area > 0; axis++) {
            sum.v[axis] +=
                2 * fabs(normal.v[axis]) * hypot(normal.v[(axis + 1) % 3], normal.v[(axis + 2) % 3]) / area;
            facing->v[axis] += fabs(normal.v[axis]);
        }
        total += area;
    }
    return vec3_scale(sum, 1 / total);
}

/* It is no prism along z, and is one along y or, with dihedral, still faces mostly along z. */
static void note_planform(const PlacedBody *placed_body, Notes *notes)
{
    Vec3 facing;
    const Vec3 oblique = obliqueness(placed_body, &facing);
    if (oblique.v[2] > 0.02 &&
        (oblique.v[1] < oblique.v[2] / 2 || facing.v[2] > 2 * fmax(facing.v[0], facing.v[1])))
        notes_add(notes, NOTE_DOUBT,
                  "%s: body \"%s\" has its span along y, so the two-dimensional cut is its planform, not its "
                  "section; `rotate: [-90, 0, 0]` stands it up, with its z upwards",
                  placed_body->body->place, placed_body->body->name);
}

static bool cuts_links(const Scene *scene, int index, int level)
{
    const SceneBody *body = &scene->bodies[index];
    const PointGrid grid = scene_point_grid(scene, level);
    const Box cells = box_of_size(scene->spec->nest.grids[level].cells);
    if (body->assembly)
        return assembly_meets(body->assembly, index, &grid, cells);
    const Shape shape = shape_on_level(body->shape, &grid);
    return shape_trace(&shape, LINKS_ALL, cells, half_links_stop_at_first, NULL);
}

Status check_on_grid(const Scene *scene, const PlacedBody *placed_body, Notes *notes, Error *error)
{
    const Case *spec = scene->spec;
    const int index = (int)(placed_body->body - spec->bodies);
    const SceneBody *body = &scene->bodies[index];
    if (body->assembly ? assembly_fills(body->assembly, &spec->grid) : shape_fills(&body->shape, &spec->grid))
        return refuse(spec, placed_body, "fills the tunnel", error);
    if (placed_body->mesh && spec->dimensions == 2)
        note_planform(placed_body, notes);
    if (case_body_turns(spec, index) || cuts_links(scene, index, body->level))
        return STATUS_OK;
    if (!bounds_enclose(bounds_of_grid(&spec->grid), placed_body->bounds) && !cuts_links(scene, index, 0))
        return refuse(spec, placed_body, "lies outside the tunnel, or is too thin for the grid to see",
                      error);
    notes_add(notes, NOTE_WARNING,
              "%s: body \"%s\" cuts no link, so the flow will not feel it: it is %g m long, and a cell %g m",
              placed_body->body->place, placed_body->body->name,
              longest_side(placed_body->bounds, spec->dimensions), spec->nest.grids[body->level].cell);
    return STATUS_OK;
}
