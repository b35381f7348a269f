/* One zone on one rank: its block, its lists, and its own part of a time step. */
#ifndef SQUALL_SOLVER_SUBDOMAIN_H
#define SQUALL_SOLVER_SUBDOMAIN_H

#include "solver/block/bulk.h"
#include "solver/block/halo.h"
#include "solver/block/host_copy.h"
#include "solver/block/reducer.h"
#include "solver/block/registry.h"
#include "solver/boundary/faces.h"
#include "solver/boundary/near_wall.h"
#include "solver/boundary/step_table.h"
#include "solver/boundary/walls.h"
#include "solver/refinement/level_transfer.h"

typedef struct Subdomain {
    Block block;
    Voxels voxels;
    StepTable step_table;
    Bulk bulk;
    Walls walls;
    NearWall near_wall;
    Faces faces;
    Halo halo;
    Reducer reducer;
    HostCopy host_copy;
    LevelTransfer prolongation, restriction, average; /* with its parent */
} Subdomain;

/* Of a box of a zone. Cells that finer ones hide count as solid, since nothing reads either kind. */
MUST_CHECK Status subdomain_find_voxels(const Scene *scene, const Nest *nest, int zone, Box box,
                                        Voxels *voxels, Error *error);

/* Collective. Completes a subdomain that is zero but for what block_create() needs, except for `bulk` and the
 * level transfers, and starts the flow in its next state. Free it even after a failure, once the device is
 * idle. */
MUST_CHECK Status subdomain_create(Subdomain *subdomain, const Scene *scene, bool mpi_reads_device,
                                   Error *error);
void subdomain_free(Subdomain *subdomain);

void subdomain_register(Subdomain *subdomain, Registry *registry);

/* Collective among neighbours. Completes step 0 from the next state's own cells. */
void subdomain_begin(Subdomain *subdomain);

/* A step is these two. The first is collective among neighbours, and makes the next state's cells and halos.
 * The second fills its ghosts, and makes it the current one. */
void subdomain_update(Subdomain *subdomain, int slot);
void subdomain_finish(Subdomain *subdomain, int slot);

/* Makes the next state the current one, and the reverse. */
void subdomain_swap(Subdomain *subdomain);

/* The overlap must keep its own values, so a view, which differs there, is made in the scratch state. */
static inline State subdomain_state(const Subdomain *subdomain, bool is_view)
{
    return is_view ? subdomain->block.next : subdomain->block.current;
}

void subdomain_shift_density(Subdomain *subdomain, double shift);

#endif
