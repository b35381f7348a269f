/* One level of the grid on one rank: its block, its lists, and its time step. A uniform grid is one level. */
#ifndef SQUALL_SOLVER_LEVEL_H
#define SQUALL_SOLVER_LEVEL_H

#include "solver/bulk.h"
#include "solver/faces.h"
#include "solver/halo.h"
#include "solver/porter.h"
#include "solver/registry.h"
#include "solver/surveyor.h"
#include "solver/walls.h"

typedef struct {
    Block block;
    Voxels voxels;
    Bulk bulk;
    Walls walls;
    Faces faces;
    Halo halo;
    Surveyor surveyor;
    Porter porter;
} Level;

/* Collective. Completes a level that is zero but for what block_create() needs. Free it whatever the outcome.
 */
MUST_CHECK Status level_create(Level *level, const Scene *scene, bool mpi_reads_device, Error *error);
void level_free(Level *level);

void level_register(Level *level, Registry *registry);

/* These two are collective among neighbours, and leave any fault with the device. The first comes once,
 * and steps count from 1. */
void level_begin(Level *level);
void level_step(Level *level, int64_t step);

void level_shift_density(Level *level, double shift);

#endif
