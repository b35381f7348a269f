/* The wall model, as the rest of the host's code sees it. With resolved walls, everything here is empty and
 * costs nothing. Its arithmetic is in kernels/wall_model/, and its defaults are in case/model_defaults.c. */
#ifndef SQUALL_WALL_MODEL_WALL_MODEL_H
#define SQUALL_WALL_MODEL_WALL_MODEL_H

#include "wall_model/wall_band.h"
#include "wall_model/wall_frames.h"

static inline bool wall_model_is_used(const Case *spec)
{
    return spec->model.walls == WALLS_MODELLED || spec->model.walls == WALLS_FRICTIONLESS;
}

/* Whether a cell's walls are modelled. Those of a body without transition are no-slip, unless it meets
 * another wall there. */
bool wall_model_has_cell(const Case *spec, const CutCell *cut);

/* Whether no wall at all is no-slip. A uniform wind then passes exactly through walls that move with it, so
 * the ramp can serve sealed cavities too. */
bool wall_model_has_every_cell(const Case *spec);

/* A turning body's wall: LAW_NO_SLIP, LAW_TURBULENT or LAW_FRICTIONLESS. */
int wall_model_turning_law(const Case *spec, int body);

/* In cells: how far from a wall a cell may need a search of its own. */
double wall_model_reach(const Case *spec);

/* In the level's cells. `scene` may be NULL if there are no bodies. */
BandDepths wall_model_band_depths(const Case *spec, const Scene *scene, int level);

/* The level's steps from one transport of the band to the next. Every coarsest step begins with one. */
static inline int wall_model_band_interval(const Case *spec, int level)
{
    return (int)size_min(nest_substeps(&spec->nest, level), 4);
}

/* Outside the band. */
static inline double wall_model_ambient_nu_tilde(double viscosity)
{
    return 3 * viscosity;
}

/* The band starts with this times the wall distance, as in the log law; or if it is 0, with the ambient
 * value. */
double wall_model_starting_slope(const Case *spec, const Lattice *lattice);

/* The planes of the wall cells, and the cells above them. Each uses the calling thread alone, and several may
 * call them at once. Free either even after a failure. */
MUST_CHECK Status wall_model_find_planes(const Case *spec, const Scene *scene, int level,
                                         const Voxels *voxels, WallPlanes *planes, Error *error);
MUST_CHECK Status wall_model_find_band(const Case *spec, const Scene *scene, int level, const Voxels *voxels,
                                       WallBand *band, Error *error);

/* Of the frames: on the device, and on the host while they are found. */
typedef struct {
    double device, passing;
} WallModelBytes;
WallModelBytes wall_model_bytes(const Case *spec, double wall_cells, double link_groups);

#endif
