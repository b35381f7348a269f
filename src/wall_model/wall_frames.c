#include "wall_model/wall_frames.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/query/nearest.h"
#include "geometry/scene/scene_private.h"
#include "wall_model/run_length.h"
#include "wall_model/thin_wall.h"

static const double search_reach = 3;         /* cells; beyond any link or probe */
static const double hit_standoff = 0.05;      /* keeps a point on the fluid's side of its hit */
static const double same_plane_cosine = 0.94; /* 20 degrees */

enum { EDGE_PROBES = 8 };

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

/* From 0 at `low` to 1 at `high`, so that a small change of shape makes a small change of result. */
static double linear_step(double value, double low, double high)
{
    return fmin(fmax((value - low) / (high - low), 0), 1);
}

static Vec3 link_vector(const Site *site, int link)
{
    return vec3(link_step(link, 0), link_step(link, 1), site->is_2d ? 0 : link_step(link, 2));
}

/* `slant` is the factor for each axis that the link moves along. */
static double link_share(int link, double slant)
{
    double share = 1;
    for (int axis = 0; axis < 3; axis++)
        share *= link_step(link, axis) ? slant : 1;
    return share;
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
        const double fraction = (double)cell->fraction[link] / FRACTION_UNITS,
                     weight = link_share(link, 0.25);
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

/* How much of the way up from the plane is fluid. In a gap the staircases of two walls would pump each
 * other. */
static double open_fraction(const Site *site, Vec3 normal)
{
    double open = 0, all = 0;
    for (int link = 0; link < LINK_COUNT; link++) {
        const double weight = link_share(link, 0.5) * fmax(vec3_dot(link_vector(site, link), normal), 0);
        all += weight;
        open += site->cell->cut >> link & 1 ? 0 : weight;
    }
    return open / all;
}

static Vec3 perpendicular_to(Vec3 normal, bool is_2d)
{
    int least = 2;
    for (int axis = 1; axis >= 0 && !is_2d; axis--)
        if (fabs(normal.v[axis]) < fabs(normal.v[least]))
            least = axis;
    Vec3 aside = {{0}};
    aside.v[least] = 1;
    return vec3_unit(vec3_cross(normal, aside));
}

/* Probes a cell away along the plane, all round. Where the wall turns sharply, either way, the direction to
 * it swings from the normal into the plane. Turns count from 45 degrees, and in full from 65. */
static void probe_edges(const Site *site, Vec3 hit, Vec3 normal, Vec3 across[EDGE_PROBES])
{
    const double half = sqrt(0.5), cosines[EDGE_PROBES] = {1, half, 0, -half, -1, -half, 0, half};
    const Vec3 first = perpendicular_to(normal, site->is_2d), second = vec3_cross(normal, first);
    const Vec3 foot = vec3_add(hit, vec3_scale(normal, hit_standoff));
    for (int i = 0; i < EDGE_PROBES; i += site->is_2d ? EDGE_PROBES / 2 : 1) {
        const Vec3 way =
            vec3_add(vec3_scale(first, cosines[i]), vec3_scale(second, cosines[(i + 6) % EDGE_PROBES]));
        const Vec3 away = away_from_wall(site, vec3_add(foot, way));
        const Vec3 swing = vec3_subtract(away, vec3_scale(normal, vec3_dot(normal, away)));
        const double sine = vec3_length(swing), sharpness = linear_step(sine, 0.7, 0.9);
        across[i] = sharpness > 0 ? vec3_scale(swing, sqrt(sharpness) / sine) : vec3(0, 0, 0);
    }
}

/* Boundary layers turn turbulent between two and four thirds of the body's transition. Their run is
 * measured in the cells of the body's own level, so that it does not change where finer ones begin. */
static double turbulence_at(const Site *site, int surface, Vec3 hit, Vec3 normal)
{
    const Case *spec = site->scene->spec;
    const double transition =
        surface < SURFACE_FIRST_BODY ? 0 : case_transition(spec, surface - SURFACE_FIRST_BODY);
    if (transition == 0 || transition == CASE_NO_TRANSITION)
        return transition == 0;
    const int level = (int)size_max(site->level, site->scene->bodies[surface - SURFACE_FIRST_BODY].level);
    const double length =
        transition * spec->fluid.kinematic_viscosity / spec->wind.speed / spec->nest.grids[level].cell;
    Vec3 foot = vec3_add(nearest_cell_centre(site->cell->cell), hit);
    for (int axis = 0; axis < spec->dimensions; axis++)
        foot.v[axis] = ldexp(foot.v[axis], site->level - level);
    return linear_step(run_length_at(site->scene, level, foot, normal, length * 4 / 3), length * 2 / 3,
                       length * 4 / 3);
}

/* `end` is -1 for upstream, and 1 for downstream. */
static bool points_to(int end, Vec3 way)
{
    return end * way.v[0] > 0.2;
}

/* The wind slips past the ends of a thin wall that lies along it. As a sharp edge, or as a wall across the
 * wind to a link that grazes it, each would have the drag of a plate a cell thick. So it counts as more of
 * the same wall: in full up to 3 degrees and a quarter of a cell thick, and not at all from 10 and three
 * quarters. */
static void streamline_end(const Site *site, Vec3 hit, int end, Vec3 *normal, Vec3 across[EDGE_PROBES])
{
    bool may_be_end = points_to(end, *normal);
    for (int i = 0; i < EDGE_PROBES; i++)
        may_be_end |= points_to(end, across[i]);
    if (!may_be_end)
        return;
    const ThinWall thin_wall =
        thin_wall_from(site->scene, site->level, vec3_add(nearest_cell_centre(site->cell->cell), hit), -end);
    const double share = thin_wall.is_found * (1 - linear_step(fabs(thin_wall.normal.v[0]), 0.052, 0.174)) *
                         (1 - linear_step(thin_wall.thickness, 0.25, 0.75));
    if (share == 0)
        return;
    const double side = vec3_dot(thin_wall.normal, *normal) < 0 ? -1 : 1;
    *normal = vec3_unit(vec3_add(vec3_scale(*normal, 1 - share), vec3_scale(thin_wall.normal, side * share)));
    probe_edges(site, hit, *normal, across);
    for (int i = 0; i < EDGE_PROBES; i++)
        across[i] = vec3_scale(across[i], points_to(end, across[i]) ? 1 - share : 1);
}

static WallFrame fit_frame(const Site *site, const Cluster *cluster)
{
    WallFrame frame = {.turbulence = 1};
    if (vec3_length(cluster->normal) == 0)
        return frame;
    const Vec3 hit = vec3_scale(cluster->hit, 1 / cluster->weight);
    Vec3 normal = vec3_unit(cluster->normal), across[EDGE_PROBES] = {{{0}}}, edge_normal = {{0}};
    probe_edges(site, hit, normal, across);
    for (int end = -1; end <= 1 && cluster->surface >= SURFACE_FIRST_BODY; end += 2)
        streamline_end(site, hit, end, &normal, across);
    double freedom = linear_step(open_fraction(site, normal), 0.5, 0.75);
    for (int i = 0; i < EDGE_PROBES; i++)
        if (vec3_length(across[i]) > vec3_length(edge_normal) + 1e-9)
            edge_normal = across[i];
    for (int i = 0; i < EDGE_PROBES && vec3_length(edge_normal) > 0; i++) {
        const double along_edge = vec3_dot(vec3_unit(vec3_cross(normal, edge_normal)), across[i]);
        freedom = fmin(freedom, 1 - linear_step(along_edge * along_edge, 0.25, 0.75));
        if (vec3_dot(across[i], edge_normal) < -0.25)
            frame.is_strip = 1;
    }
    frame.freedom = (float)freedom;
    frame.turbulence = (float)turbulence_at(site, cluster->surface, hit, normal);
    frame.distance = (float)fmax(-vec3_dot(hit, normal), 0);
    for (int axis = 0; axis < 3; axis++) {
        frame.normal[axis] = (float)normal.v[axis];
        frame.edge_normal[axis] = (float)edge_normal.v[axis];
    }
    return frame;
}

static int fit_frames(const Site *site, FittedFrame frames[LINK_COUNT])
{
    Cluster clusters[LINK_COUNT];
    const int count = cluster_links(site, clusters);
    int greatest = 0;
    for (int i = 1; i < count; i++)
        if (clusters[i].weight > clusters[greatest].weight)
            greatest = i;
    for (int i = 0; i < count; i++) {
        const Cluster *cluster = &clusters[(greatest + i) % count];
        frames[i] = (FittedFrame){cluster->links, cluster->surface, fit_frame(site, cluster)};
    }
    return count;
}

Status wall_frames_find(const Scene *scene, int level, const Voxels *voxels, WallFrames *frames, Error *error)
{
    TRY(ALLOCATE(frames->first, voxels->cut_count + 1, error));
    int64_t capacity = 0, *first = frames->first;
    for (int64_t i = 0; i < voxels->cut_count; i++) {
        const Site site = {scene, level, grid_is_2d(&scene->spec->nest.grids[level]), &voxels->cut_cells[i]};
        TRY(RESERVE(frames->items, capacity, size_max(first[i], voxels->cut_count) + LINK_COUNT, error));
        first[i + 1] = first[i] + fit_frames(&site, frames->items + first[i]);
    }
    return STATUS_OK;
}

void wall_frames_free(WallFrames *frames)
{
    free(frames->items);
    free(frames->first);
}
