/* The defaults of `model` and `start.noise`, which follow from the flow. None depends on `reference`. */
#ifndef SQUALL_CASE_MODEL_DEFAULTS_H
#define SQUALL_CASE_MODEL_DEFAULTS_H

#include "case/lattice.h"

/* The greatest speed of the wind, a face or a surface, in m/s. */
double model_fastest_speed(const Case *spec, double fastest_surface);

/* The scales of the body that decides the walls: the one of the highest Reynolds number among those
 * that need the model, or else among all. Without a body they are the tunnel's. */
FlowScales model_governing_scales(const Case *spec, BodyMeasures bodies);

/* Gives those scales. */
FlowScales model_defaults_resolve(Case *spec, BodyMeasures bodies, Notes *notes);

double model_reynolds(const Case *spec, FlowScales scales);

/* The height of half a cell of the surface's level in wall units, at the end of a flat plate. */
double model_y_plus(const Case *spec, FlowScales scales);

/* What `auto` chooses. */
WallKind model_best_walls(const Case *spec, FlowScales scales);

#endif
