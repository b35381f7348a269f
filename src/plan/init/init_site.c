#include "plan/init/init_site.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "geometry/mesh/clip.h"

/* In heights of the site, as is usual in wind engineering. */
static const double clear_upstream = 5, clear_aside = 5, clear_above = 5, clear_downstream = 15;
static const double most_blockage = 0.03;

/* In metres. Weather stations measure at 10. */
static const double station_height = 10, open_roughness = 0.05, town_roughness = 0.3;
static const double lowest_real_site = 2, model_roughness = 0.01; /* the second is a share of the height */

static const double largest_podium = 200; /* m */
static const double least_cover = 0.7;    /* of the bounds from above; a disc has 0.785 */
static const double streets_reach = 1.5;  /* beyond the buildings, in their typical size */

typedef struct {
    int mesh;
    int64_t part;
    double area;
    bool is_sheet;
} Cover;

/* Areas from above. They are summed by the way that they face, so that a closed part counts once. */
static Status find_widest_part(const MeshSet *mesh_set, int index, Cover *widest, Error *error)
{
    const Mesh *mesh = &mesh_set->meshes[index];
    double(*areas)[2];
    TRY(ALLOCATE(areas, mesh->part_count, error));
    for (int64_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 corner[3];
        mesh_corners(mesh, i, &mesh_set->placement, corner);
        const double area = triangle_normal(corner[0], corner[1], corner[2]).v[2] / 2;
        areas[mesh->triangles[i].part][area > 0] += fabs(area);
    }
    for (int64_t part = 0; part < mesh->part_count; part++) {
        const double area = fmax(areas[part][0], areas[part][1]);
        if (area > widest->area)
            *widest = (Cover){index, part, area, fmin(areas[part][0], areas[part][1]) < area / 10};
    }
    free(areas);
    return STATUS_OK;
}

/* Terrain that shares its part with buildings would put head height on their roofs. */
static Status find_terrain(const MeshSet *mesh_set, const Features *features, Cover *terrain, Error *error)
{
    Cover widest = {0};
    *terrain = (Cover){.mesh = SITE_NO_TERRAIN};
    for (int i = 0; i < mesh_set->count; i++)
        TRY(find_widest_part(mesh_set, i, &widest, error));
    const Vec3 size = bounds_size(mesh_set->bounds);
    const bool is_all = mesh_set->count == 1 && mesh_set->meshes[0].part_count == 1;
    const bool is_bare = features->is_terrain && !features->stands_on_ground;
    /* A dense town hides its ground from the features. A closed part under it may be a podium. */
    const bool is_ground =
        features->is_terrain || features->has_ground || (features->stands_on_ground && widest.is_sheet);
    if (is_ground && widest.area >= fmin(least_cover * size.v[0] * size.v[1], 0.9 * features->area.v[2]) &&
        (!is_all || is_bare))
        *terrain = widest;
    return STATUS_OK;
}

/* Of the terrain, or else of all the rest, leaving out triangles that lie beside `plan`. */
static Bounds bounds_of(const MeshSet *mesh_set, Cover terrain, bool is_terrain, Bounds plan)
{
    Bounds all = bounds_empty();
    for (int index = 0; index < mesh_set->count; index++) {
        const Mesh *mesh = &mesh_set->meshes[index];
        for (int64_t i = 0; i < mesh->triangle_count; i++)
            if ((index == terrain.mesh && mesh->triangles[i].part == terrain.part) == is_terrain)
                mesh_set_include_within(mesh_set, mesh, i, plan, &all);
    }
    return all;
}

static void find_streets(const MeshSet *mesh_set, const Features *features, Cover terrain, Site *site)
{
    site->buildings = bounds_of(mesh_set, terrain, false, bounds_everywhere());
    site->has_buildings = !bounds_are_empty(site->buildings);
    if (!site->has_buildings)
        return;
    site->streets = bounds_everywhere();
    for (int axis = 0; axis < 2; axis++) {
        site->streets.min.v[axis] = site->buildings.min.v[axis] - streets_reach * features->object_size;
        site->streets.max.v[axis] = site->buildings.max.v[axis] + streets_reach * features->object_size;
    }
    const Bounds ground = bounds_of(mesh_set, terrain, true, site->streets);
    site->streets.min.v[2] = fmax(fmin(ground.min.v[2], site->buildings.min.v[2]), site->floor);
    site->streets.max.v[2] = fmax(fmax(ground.max.v[2], site->buildings.min.v[2]), site->floor);
}

static void choose_wind(double height, bool is_town, Site *site)
{
    const bool is_model = site->is_model = height < lowest_real_site;
    site->wind_height = is_model ? text_rounded(height, 3) : station_height;
    site->roughness = is_model  ? text_rounded(model_roughness * height, 2)
                      : is_town ? town_roughness
                                : open_roughness;
    site->landscape = is_model ? "a tunnel's rough floor" : is_town ? "suburbs" : "open country";
}

static void note_ground(const Features *features, const Site *site, Notes *notes)
{
    const double size = bounds_longest_side(features->bounds);
    if (site->terrain != SITE_NO_TERRAIN)
        return;
    if (features->is_terrain || features->has_ground || (features->stands_on_ground && size > largest_podium))
        notes_add(notes, NOTE_WARNING,
                  "the mesh seems to include its ground, %.4g m across, which then counts as a building; "
                  "remove the ground if it is flat, or else give it a file or a named part of its own",
                  size);
    else if (features->is_district && !features->stands_on_ground && features->raised_objects > 0)
        notes_add(notes, NOTE_WARNING,
                  "%" PRId64 " of the %" PRId64
                  " buildings start above the floor, as on a slope, so the wind "
                  "passes under them; add a mesh of the ground",
                  features->raised_objects, features->objects);
}

/* The floor goes under all of the terrain. Ground that lies in the floor is none. */
static Status take_terrain(const MeshSet *mesh_set, const char *const *paths, Cover *terrain, Site *site,
                           Notes *notes, Error *error)
{
    const Mesh *mesh = &mesh_set->meshes[terrain->mesh];
    const Bounds ground = bounds_of(mesh_set, *terrain, true, bounds_everywhere());
    const bool is_shared = mesh->part_count > 1;
    if (fabs(ground.max.v[2] - site->floor) <= 1e-3 * bounds_size(mesh_set->bounds).v[2]) {
        if (!is_shared)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: the ground is flat, so leave it out; the tunnel has a floor of its own",
                        paths[terrain->mesh]);
        terrain->mesh = SITE_NO_TERRAIN;
        return STATUS_OK;
    }
    site->terrain = terrain->mesh;
    site->floor = ground.min.v[2];
    snprintf(site->terrain_part, sizeof site->terrain_part, "%s",
             is_shared ? mesh_part_name(mesh, terrain->part) : "");
    notes_add(notes, NOTE_NOTICE, "%s%s%s is taken for terrain, so heights count from it",
              paths[terrain->mesh], is_shared ? ": its part " : "", site->terrain_part);
    return STATUS_OK;
}

Status init_site_survey(const MeshSet *mesh_set, const char *const *paths, const Features *features,
                        bool is_town, double floor, Site *site, Notes *notes, Error *error)
{
    Cover terrain;
    TRY(find_terrain(mesh_set, features, &terrain, error));
    *site = (Site){.terrain = SITE_NO_TERRAIN, .floor = floor};
    if (terrain.mesh != SITE_NO_TERRAIN)
        TRY(take_terrain(mesh_set, paths, &terrain, site, notes, error));
    find_streets(mesh_set, features, terrain, site);
    choose_wind(bounds_size(mesh_set->bounds).v[2], is_town, site);
    note_ground(features, site, notes);
    notes_add(
        notes, NOTE_NOTICE,
        "the wind comes over %s, and has its speed %g m above the ground; for other land upwind, change "
        "wind.profile.roughness",
        site->landscape, site->wind_height);
    return STATUS_OK;
}

/* A wide, low site needs the room of any body whose width is a quarter of its length. */
Bounds init_site_tunnel(Bounds bodies, double floor, double frontal_area)
{
    const Vec3 size = bounds_size(bodies), middle = bounds_middle(bodies);
    const double radius = hypot(size.v[0], size.v[1]) / 2, height = bodies.max.v[2] - floor;
    const double aside = radius + fmax(clear_aside * height, radius / 2);
    const double widest_front =
        frontal_area * fmin(2 * radius / size.v[1], 2 * radius * height / frontal_area);
    const double top = fmax((1 + clear_above) * height, widest_front / (2 * aside * most_blockage));
    return (Bounds){
        vec3(middle.v[0] - radius - fmax(clear_upstream * height, radius), middle.v[1] - aside, floor),
        vec3(middle.v[0] + radius + fmax(clear_downstream * height, 1.5 * radius), middle.v[1] + aside,
             floor + top)};
}

double init_site_wind(const Site *site, double height)
{
    return log1p(height / site->roughness) / log1p(site->wind_height / site->roughness);
}
