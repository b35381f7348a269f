#include "wall_model/wall_frames.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "case/wind.h"
#include "geometry/query/nearest.h"
#include "geometry/scene/scene_private.h"
#include "wall_model/dual_cube.h"
#include "wall_model/layer_regime.h"

static const double matching_height = WALL_MATCHING_CELLS;
static const double least_height = 0.25;     /* of a sample, which in a narrow gap may lie on the wall */
static const double least_rough_speed = 2.5; /* u+, for roughness that is taller than the cells */
static const double fixed_point = 0x1p30;    /* sums of integers do not depend on their order */

enum { SELF = LINK_COUNT / 2 };

static Status find_planes(void *context, int64_t piece, Error *error)
{
    const WallGeometry *geometry = context;
    return wall_planes_find(geometry->scene, geometry->voxels->level, &geometry->voxels->pieces[piece],
                            &geometry->planes[piece], error);
}

Status wall_geometry_create(WallGeometry *geometry, const Scene *scene, const VoxelSet *voxels, Error *error)
{
    *geometry = (WallGeometry){scene, voxels, NULL};
    TRY(ALLOCATE(geometry->planes, voxels->count, error));
    return parallel_for(voxels->count, true, find_planes, geometry, error);
}

void wall_geometry_free(WallGeometry *geometry)
{
    for (int64_t i = 0; geometry->planes && i < geometry->voxels->count; i++)
        wall_planes_free(&geometry->planes[i]);
    free(geometry->planes);
}

/* A cell round the one that is described. A ghost has the geometry of the cell that it copies. */
typedef struct {
    bool is_fluid;
    const CutCell *cut; /* or NULL */
    const WallPlane *planes;
    int plane_count;
    int sense[3]; /* along each axis: 1 as it is, -1 mirrored, 0 repeated */
} Neighbour;

static Neighbour find_neighbour(const WallGeometry *geometry, const int64_t centre[3], int link)
{
    const VoxelSet *voxels = geometry->voxels;
    Neighbour neighbour = {.sense = {1, 1, 1}};
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = centre[axis] + link_step(link, axis);
        const FaceKind face = voxels->grid->faces[axis][cell[axis] >= 0];
        if ((cell[axis] >= 0 && cell[axis] < voxels->grid->cells[axis]) || face == FACE_PERIODIC ||
            face_is_wall(face))
            continue;
        cell[axis] = centre[axis];
        neighbour.sense[axis] = face == FACE_INLET || face == FACE_OUTLET ? 0 : -1;
    }
    neighbour.is_fluid = voxel_set_is_fluid(voxels, cell);
    neighbour.cut = neighbour.is_fluid ? voxel_set_find_cut(voxels, cell) : NULL;
    if (neighbour.cut) {
        const Voxels *piece = voxel_set_piece(voxels, neighbour.cut->cell);
        const WallPlanes *planes = &geometry->planes[piece - voxels->pieces];
        const int64_t *first = &planes->first[neighbour.cut - piece->cut_cells];
        neighbour.planes = planes->items + first[0];
        neighbour.plane_count = (int)(first[1] - first[0]);
    }
    return neighbour;
}

static int plane_of(const Neighbour *neighbour, int link)
{
    int plane = 0;
    while (!(neighbour->planes[plane].links >> link & 1))
        plane++;
    return plane;
}

static CubeCorner describe_corner(const Neighbour *neighbour, int corner)
{
    CubeCorner described = {.is_fluid = neighbour->is_fluid};
    for (int to = 0; to < CUBE_CORNERS && neighbour->cut; to++) {
        int link = 0;
        for (int axis = 0; axis < 3; axis++)
            link = 3 * link + 1 + neighbour->sense[axis] * cube_step(corner, to, axis);
        if (!(neighbour->cut->cut >> link & 1))
            continue;
        described.cut |= (uint8_t)(1U << to);
        described.fraction[to] = neighbour->cut->fraction[link] / (double)FRACTION_UNITS;
        const WallPlane *plane = &neighbour->planes[plane_of(neighbour, link)];
        described.normal[to] = vec3_scale(vec3_of_floats(plane->normal), (double)plane->coverage);
        for (int axis = 0; axis < 3; axis++)
            described.normal[to].v[axis] *= neighbour->sense[axis];
    }
    return described;
}

/* What a cell's cubes add up to. */
typedef struct {
    bool is_2d;
    Neighbour around[LINK_COUNT];
    int64_t apertures[LINK_COUNT][3];
    uint32_t whole, read;
    Vec3 areas[LINK_COUNT]; /* of each plane */
} CellSums;

/* On a 2D grid the three z variants of a link take one path. */
static int path_of(const CellSums *sums, int link)
{
    return sums->is_2d ? link / 3 * 3 + 1 : link;
}

static Vec3 link_vector(const CellSums *sums, int link)
{
    return vec3(link_step(link, 0), link_step(link, 1), link_step(path_of(sums, link), 2));
}

static void add_cube(CellSums *sums, int cube)
{
    const int own = cube ^ 7;
    CubeCorner corners[CUBE_CORNERS];
    for (int i = 0; i < CUBE_CORNERS; i++)
        corners[i] = describe_corner(&sums->around[cube_link(own, i)], i);
    /* At the edge of a level, where the other level overwrites the cell. */
    for (int i = 0; i < CUBE_CORNERS; i++)
        if (!corners[i].is_fluid && !(corners[own].cut >> i & 1))
            return;
    const CubeClosure closure = dual_cube_close(corners, own);
    sums->whole |= (uint32_t)closure.is_whole << cube;
    for (int i = 0; i < CUBE_CORNERS; i++) {
        const int link = cube_link(own, i), path = path_of(sums, link);
        sums->read |= (uint32_t)closure.is_whole << link;
        for (int axis = 0; axis < (sums->is_2d ? 2 : 3); axis++)
            sums->apertures[path][axis] += llround(closure.aperture[i].v[axis] * fixed_point);
        if (!(corners[own].cut >> i & 1))
            continue;
        Vec3 *area = &sums->areas[plane_of(&sums->around[SELF], link)];
        *area = vec3_add(*area, closure.wall[i]);
    }
}

/* Of the open faces of a control volume, as the kernel will see them. */
typedef struct {
    Vec3 area, moment;
    double extent; /* the sum of area . place */
    Vec3 sample_place;
} OpenFaces;

static OpenFaces pack_apertures(const CellSums *sums, ControlVolume *volume)
{
    const uint32_t cut = sums->around[SELF].cut->cut;
    OpenFaces faces = {0};
    Vec3 link_areas = {{0}};
    double sample_weight = 0;
    *volume = (ControlVolume){.unread = cut & ~sums->read, .whole = (uint16_t)sums->whole};
    for (int link = 0; link < LINK_COUNT; link++) {
        const Vec3 path = link_vector(sums, link);
        Vec3 extra;
        for (int axis = 0; axis < 3; axis++) {
            const int64_t units =
                llround((double)sums->apertures[link][axis] * (APERTURE_UNITS / fixed_point));
            const int64_t kept = size_max(size_min(units, APERTURE_ZERO - 1), 1 - APERTURE_ZERO);
            volume->apertures[link] |= (uint32_t)(kept + APERTURE_ZERO) << axis * APERTURE_BITS;
            extra.v[axis] = (double)kept / APERTURE_UNITS;
        }
        if (vec3_length(extra) > 0)
            volume->unread &= ~(UINT32_C(1) << link);
        faces.area = vec3_add(faces.area, extra);
        faces.moment = vec3_add(faces.moment, vec3_scale(vec3_cross(path, extra), 0.5));
        faces.extent += vec3_dot(path, extra) / 2;
        if (cut >> link & 1)
            continue;
        const double weight = link == path_of(sums, link) ? exp2(-vec3_dot(path, path)) : 0;
        link_areas = vec3_add(link_areas, vec3_scale(path, link_area(link)));
        faces.extent += vec3_dot(path, path) * link_area(link) / (2 * LINK_AREA_UNITS);
        faces.sample_place = vec3_add(faces.sample_place, vec3_scale(path, weight));
        sample_weight += weight;
    }
    faces.area = vec3_add(faces.area, vec3_scale(link_areas, 1.0 / LINK_AREA_UNITS));
    faces.sample_place = vec3_scale(faces.sample_place, 1 / sample_weight);
    volume->sample_weight = (float)sample_weight;
    return faces;
}

/* Shares out what some vectors lack of a total. Bodies take it if there are any, so that a belt, which moves
 * in its own plane, pumps nothing. */
static void make_up(Vec3 total, const Neighbour *self, const double *sizes, Vec3 *parts)
{
    bool has_body = false;
    for (int i = 0; i < self->plane_count; i++) {
        has_body |= self->planes[i].surface >= SURFACE_FIRST_BODY;
        total = vec3_subtract(total, parts[i]);
    }
    double weights[LINK_COUNT], sum = 0;
    for (int i = 0; i < self->plane_count; i++)
        sum += weights[i] = has_body && self->planes[i].surface < SURFACE_FIRST_BODY ? 0 : sizes[i] + 1e-6;
    for (int i = 0; i < self->plane_count; i++)
        parts[i] = vec3_add(parts[i], vec3_scale(total, weights[i] / sum));
}

double wall_frames_roughness(const Case *spec, int surface, int level)
{
    if (spec->model.walls == WALLS_FRICTIONLESS && surface >= SURFACE_FIRST_BODY)
        return -1;
    const double length = case_surface_roughness(spec, surface) / spec->nest.grids[level].cell;
    return length > 0 ? 1 / fmax(log1p(matching_height / length) / WIND_KARMAN, least_rough_speed) : 0;
}

static FittedFrame fit_frame(const WallGeometry *geometry, const int64_t cell[3], const WallPlane *plane,
                             Vec3 sample_place)
{
    const Vec3 normal = vec3_of_floats(plane->normal);
    const double distance = fmax(-vec3_dot(vec3_of_floats(plane->hit), normal), 0);
    const LayerRegime regime =
        layer_regime_at(geometry->scene, geometry->voxels->level, plane->surface,
                        vec3_add(nearest_cell_centre(cell), vec3_of_floats(plane->hit)), normal);
    return (FittedFrame){plane->links,
                         plane->surface,
                         {.normal = {plane->normal[0], plane->normal[1], plane->normal[2]},
                          .distance = (float)distance,
                          .height = (float)fmax(distance + vec3_dot(sample_place, normal), least_height),
                          .turbulence = (float)regime.turbulence,
                          .separation = (float)(regime.separation * (1 - regime.turbulence)),
                          .run = (float)(regime.run + 0.5),
                          .roughness = (float)wall_frames_roughness(geometry->scene->spec, plane->surface,
                                                                    geometry->voxels->level)}};
}

/* A probe this far above the wall finds another that is nearer: across a gap, or in a concave corner. */
static bool is_confined(const WallGeometry *geometry, const int64_t cell[3], const WallPlane *plane)
{
    const double height = 3, reach = 2.5;
    const Vec3 foot = vec3_add(nearest_cell_centre(cell), vec3_of_floats(plane->hit));
    const Vec3 probe = vec3_add(foot, vec3_scale(vec3_of_floats(plane->normal), height));
    return nearest_wall(geometry->scene, geometry->voxels->level, probe, reach).surface != NO_SURFACE;
}

int wall_frames_describe(const WallGeometry *geometry, const int64_t cell[3], ControlVolume *volume,
                         FittedFrame frames[LINK_COUNT])
{
    CellSums sums = {.is_2d = grid_is_2d(geometry->voxels->grid)};
    for (int link = 0; link < LINK_COUNT; link++)
        sums.around[link] = find_neighbour(geometry, cell, path_of(&sums, link));
    for (int cube = 0; cube < CUBE_CORNERS; cube++)
        add_cube(&sums, cube);
    const OpenFaces faces = pack_apertures(&sums, volume);

    const Neighbour *self = &sums.around[SELF];
    double sizes[LINK_COUNT] = {0}, extent = faces.extent;
    Vec3 moments[LINK_COUNT];
    for (int i = 0; i < self->plane_count; i++) {
        const int surface = self->planes[i].surface;
        for (int axis = 0; axis < 3 && surface < SURFACE_FIRST_BODY; axis++)
            sums.areas[i].v[axis] *= axis == surface / 2;
        sizes[i] = vec3_length(sums.areas[i]);
    }
    make_up(faces.area, self, sizes, sums.areas);
    for (int i = 0; i < self->plane_count; i++) {
        moments[i] = vec3_cross(vec3_of_floats(self->planes[i].hit), sums.areas[i]);
        extent -= vec3_dot(vec3_of_floats(self->planes[i].hit), sums.areas[i]);
    }
    make_up(faces.moment, self, sizes, moments);

    volume->is_confined = volume->whole == 0;
    for (int i = 0; i < self->plane_count && !volume->is_confined; i++)
        volume->is_confined = is_confined(geometry, cell, &self->planes[i]);
    volume->volume = (float)fmax(extent / (sums.is_2d ? 2 : 3), 0);
    volume->distance =
        (float)nearest_wall(geometry->scene, geometry->voxels->level, nearest_cell_centre(cell), sqrt(3))
            .distance;
    for (int i = 0; i < self->plane_count; i++) {
        frames[i] = fit_frame(geometry, cell, &self->planes[i], faces.sample_place);
        for (int axis = 0; axis < 3; axis++) {
            frames[i].frame.area[axis] = (float)sums.areas[i].v[axis];
            frames[i].frame.moment[axis] = (float)moments[i].v[axis];
        }
    }
    return self->plane_count;
}
