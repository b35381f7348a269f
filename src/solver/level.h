/* One zone on one rank: its block, its lists, and its own part of a time step. */
#ifndef SQUALL_SOLVER_LEVEL_H
#define SQUALL_SOLVER_LEVEL_H

#include "solver/bulk.h"
#include "solver/cues.h"
#include "solver/faces.h"
#include "solver/halo.h"
#include "solver/layer.h"
#include "solver/porter.h"
#include "solver/registry.h"
#include "solver/surveyor.h"
#include "solver/walls.h"

typedef struct Level {
    Block block;
    Voxels voxels;
    Cues cues;
    Bulk bulk;
    Walls walls;
    WallLayer layer;
    Faces faces;
    Halo halo;
    Surveyor surveyor;
    Porter porter;
} Level;

/* Of a box of a zone. Cells that finer ones hide count as solid, since nothing reads either kind. */
MUST_CHECK Status level_find_voxels(const Scene *scene, const Nest *nest, int zone, Box box, Voxels *voxels,
                                    Error *error);

/* Collective. Completes a level that is zero but for what block_create() needs, except for `bulk`, and starts
 * the flow in its next state. Free it whatever the outcome, once the device is idle. */
MUST_CHECK Status level_create(Level *level, const Scene *scene, bool mpi_reads_device, Error *error);
void level_free(Level *level);

void level_register(Level *level, Registry *registry);

/* Collective among neighbours. Makes step 0 of the next state's own cells. */
void level_begin(Level *level);

/* A step is these two. The first is collective among neighbours, and makes the next state's cells and halos.
 * The second fills its ghosts, and makes it the current one. */
void level_update(Level *level, int cue);
void level_finish(Level *level, int cue);

/* Makes the next state the current one, and the reverse. */
void level_swap(Level *level);

/* The overlap must keep its own values, so a view, which differs there, is made in the scratch state. */
static inline State level_state(const Level *level, bool is_view)
{
    return is_view ? level->block.next : level->block.current;
}

void level_shift_density(Level *level, double shift);

#endif
