/* The oracle's walls: interpolated bounce-back, wall motion and momentum exchange. */
#ifndef SQUALL_ORACLE_BOUNCE_H
#define SQUALL_ORACLE_BOUNCE_H

#include "oracle/level.h"

/* At a point this far from a cell's centre. A surface that is held moves only with the ramp. */
Vec3 oracle_surface_velocity(const OracleLevel *level, int surface, const int64_t cell[3], Vec3 offset,
                             bool is_held);

/* Replaces what would have arrived through a wall at one of the level's cut cells, and adds to each body's
 * impulse. Returns the cell's viscosity. */
double oracle_bounce_back(const OracleLevel *level, const CutCell *cut, Populations *arrived,
                          OracleImpulse *impulses);

#endif
