#include "wall_model/wall_planes.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/query/nearest.h"
#include "geometry/scene/scene_private.h"
#include "wall_model/thin_edge.h"

static const double search_reach = 3;         /* cells; beyond any link */
static const double hit_standoff = 0.05;      /* keeps a point on the fluid's side of its hit */
static const double same_plane_cosine = 0.94; /* 20 degrees */

typedef struct {
    const Scene *scene;
    int level;
    bool is_2d;
    const CutCell *cell;
} Site;

/* The links that hit one plane. Vectors are weighted sums over them. */
typedef struct {
    uint32_t links;
    int surface;
    Vec3 normal, hit; /* the hit is seen from the cell's centre */
    double weight;
} Cluster;

static Vec3 link_vector(const Site *site, int link)
{
    return vec3(link_step(link, 0), link_step(link, 1), site->is_2d ? 0 : link_step(link, 2));
}

static Vec3 away_from_wall(const Site *site, Vec3 from_centre)
{
    const Vec3 point = vec3_add(nearest_cell_centre(site->cell->cell), from_centre);
    return nearest_wall_guessed(site->scene, site->level, point, 2.5 * hit_standoff, search_reach).away;
}

static int cluster_links(const Site *site, Cluster clusters[LINK_COUNT])
{
    const CutCell *cell = site->cell;
    int count = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        if (!(cell->cut >> link & 1))
            continue;
        const double fraction = (double)cell->fraction[link] / FRACTION_UNITS, weight = link_area(link);
        const Vec3 path = link_vector(site, link);
        const Vec3 normal = away_from_wall(site, vec3_scale(path, fmax(fraction - hit_standoff, 0)));
        Cluster *cluster = clusters;
        while (cluster < clusters + count &&
               (cluster->surface != cell->surface[link] ||
                vec3_dot(cluster->normal, normal) < same_plane_cosine * vec3_length(cluster->normal)))
            cluster++;
        if (cluster == clusters + count)
            clusters[count++] = (Cluster){.surface = cell->surface[link]};
        cluster->links |= UINT32_C(1) << link;
        cluster->normal = vec3_add(cluster->normal, vec3_scale(normal, weight));
        cluster->hit = vec3_add(cluster->hit, vec3_scale(path, fraction * weight));
        cluster->weight += weight;
    }
    return count;
}

static WallPlane fit_plane(const Site *site, const Cluster *cluster)
{
    const Vec3 hit = vec3_scale(cluster->hit, 1 / cluster->weight);
    const double length = vec3_length(cluster->normal);
    Vec3 normal = vec3_scale(cluster->normal, length > 0 ? 1 / length : 0);
    double coverage = 1;
    if (cluster->surface >= SURFACE_FIRST_BODY) {
        const Vec3 scaled = thin_edge_normal(site->scene, site->level,
                                             vec3_add(nearest_cell_centre(site->cell->cell), hit), normal);
        coverage = vec3_length(scaled);
        if (coverage > 0)
            normal = vec3_unit(scaled);
    }
    WallPlane plane = {.links = cluster->links, .surface = cluster->surface, .coverage = (float)coverage};
    for (int axis = 0; axis < 3; axis++) {
        plane.normal[axis] = (float)normal.v[axis];
        plane.hit[axis] = (float)hit.v[axis];
    }
    return plane;
}

static int fit_planes(const Site *site, WallPlane planes[LINK_COUNT])
{
    Cluster clusters[LINK_COUNT];
    const int count = cluster_links(site, clusters);
    int greatest = 0;
    for (int i = 1; i < count; i++)
        if (clusters[i].weight > clusters[greatest].weight)
            greatest = i;
    for (int i = 0; i < count; i++)
        planes[i] = fit_plane(site, &clusters[(greatest + i) % count]);
    return count;
}

Status wall_planes_find(const Scene *scene, int level, const Voxels *voxels, WallPlanes *planes, Error *error)
{
    TRY(ALLOCATE(planes->first, voxels->cut_count + 1, error));
    int64_t capacity = 0, *first = planes->first;
    for (int64_t i = 0; i < voxels->cut_count; i++) {
        const Site site = {scene, level, grid_is_2d(&scene->spec->nest.grids[level]), &voxels->cut_cells[i]};
        TRY(RESERVE(planes->items, capacity, size_max(first[i], voxels->cut_count) + LINK_COUNT, error));
        first[i + 1] = first[i] + fit_planes(&site, planes->items + first[i]);
    }
    return STATUS_OK;
}

void wall_planes_free(WallPlanes *planes)
{
    free(planes->items);
    free(planes->first);
}
