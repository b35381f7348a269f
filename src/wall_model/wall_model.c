#include "wall_model/wall_model.h"

#include "case/model_defaults.h"
#include "case/wind.h"
#include "grid/bounds.h"
#include "kernels/abi.h"

bool wall_model_has_cell(const Case *spec, const CutCell *cut)
{
    for (int link = 0; link < LINK_COUNT && wall_model_is_used(spec); link++) {
        const int body = cut->surface[link] - SURFACE_FIRST_BODY;
        if ((cut->cut >> link & 1) && (body < 0 || case_transition(spec, body) != CASE_NO_TRANSITION))
            return true;
    }
    return false;
}

bool wall_model_has_every_cell(const Case *spec)
{
    for (int body = 0; body < spec->body_count; body++)
        if (case_transition(spec, body) == CASE_NO_TRANSITION)
            return false;
    return wall_model_is_used(spec);
}

int wall_model_turning_law(const Case *spec, int body)
{
    if (spec->model.walls == WALLS_FRICTIONLESS)
        return LAW_FRICTIONLESS;
    return wall_model_is_used(spec) && case_transition(spec, body) != CASE_NO_TRANSITION ? LAW_TURBULENT
                                                                                         : LAW_NO_SLIP;
}

static const double least_band_cells = 4.5;

/* A few times the thickness of a flat plate's boundary layer. In 2D no resolved eddies take over from the
 * model, so it must reach across a separated layer too. */
static double depth_at_walls(const Case *spec, const Scene *scene, int level)
{
    const Grid *grid = &spec->nest.grids[level];
    if (grid->faces[0][0] == FACE_PERIODIC || case_models_atmosphere(spec)) /* the layer fills the tunnel */
        return fmax(vec3_length(bounds_of_cells(grid).max), least_band_cells);
    const FlowScales scales = model_governing_scales(spec, scene ? scene_measures(scene) : (BodyMeasures){0});
    const double share =
        fmax(2.5 * 0.37 * pow(model_reynolds(spec, scales), -0.2), spec->dimensions == 2 ? 0.25 : 0);
    /* In whole 64ths of a cell, since pow() need not round alike on every machine. */
    return fmax(round(64 * share * scales.length / grid->cell) / 64, least_band_cells);
}

/* The gusts have no eddies smaller than the inlet's cells carry. So on finer cells the model must go on
 * bearing the stress up to the same height over the ground, or the lowest air would slow. */
BandDepths wall_model_band_depths(const Case *spec, const Scene *scene, int level)
{
    const int64_t most_levels = 2;
    const int64_t finer = case_has_gusts(spec) ? size_max(nest_finest_at_inlet(&spec->nest) - level, 0) : 0;
    const double walls = depth_at_walls(spec, scene, level);
    return (BandDepths){walls, fmax(walls, ldexp(least_band_cells, (int)size_min(finer, most_levels)))};
}

double wall_model_starting_slope(const Case *spec, const Lattice *lattice)
{
    if (!case_models_atmosphere(spec) || spec->start.flow != START_WIND || spec->start.coarse_grids > 0)
        return 0;
    return WIND_KARMAN * wind_friction_speed(spec) / lattice->speed_unit;
}

double wall_model_reach(const Case *spec)
{
    const double longest_link = sqrt(3);
    return wall_model_is_used(spec) ? WALL_BAND_EXACT_DEPTH : longest_link;
}

Status wall_model_find_planes(const Case *spec, const Scene *scene, int level, const Voxels *voxels,
                              WallPlanes *planes, Error *error)
{
    return wall_model_is_used(spec) ? wall_planes_find(scene, level, voxels, planes, error) : STATUS_OK;
}

Status wall_model_find_band(const Case *spec, const Scene *scene, int level, const Voxels *voxels,
                            WallBand *band, Error *error)
{
    return wall_model_is_used(spec)
               ? wall_band_find(scene, level, voxels, wall_model_band_depths(spec, scene, level), band, error)
               : STATUS_OK;
}

WallModelBytes wall_model_bytes(const Case *spec, double wall_cells, double link_groups)
{
    if (!wall_model_is_used(spec))
        return (WallModelBytes){0};
    return (WallModelBytes){link_groups * sizeof(WallFrame) + wall_cells * sizeof(ControlVolume),
                            link_groups * (sizeof(FittedFrame) + sizeof(WallPlane)) +
                                wall_cells * (sizeof(int64_t) + sizeof(ControlVolume))};
}
