/* The oracle's initial flow. */
#ifndef SQUALL_ORACLE_INITIAL_H
#define SQUALL_ORACLE_INITIAL_H

#include "oracle/populations.h"

/* The undisturbed wind at a level's cell, in lattice units. */
double initial_wind(const Case *spec, int level, const Lattice *lattice, const int64_t cell[3]);

/* A cell at step 0, as a collision would have left it. The lattice is that of its level. */
Cumulants initial_cell(const Case *spec, int level, const Lattice *lattice, const int64_t cell[3]);

#endif
