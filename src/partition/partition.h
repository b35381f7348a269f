/* Every level shared out among all ranks. Levels step in turn, so each must balance by itself. A uniform grid
 * is split into boxes. On a refined one each rank has a run of the bricks along Morton's curve, by cost. */
#ifndef SQUALL_PARTITION_PARTITION_H
#define SQUALL_PARTITION_PARTITION_H

#include "comm/comm.h"
#include "comm/split.h"
#include "geometry/scene/scene.h"
#include "grid/brick.h"
#include "partition/tally.h"

/* What is asked of the split. Starts as {0}, which leaves the choice open. */
typedef struct {
    int parts[3];
    bool loops_back[3];    /* a rank's own cells across these periodic faces go through MPI too */
    int64_t most_surveyed; /* cells in the bodies' bounds, beyond which tallies are estimates; or 0 */
    bool is_for_gpu;       /* whose costs are not a CPU's */
} SplitRequest;

/* Starts as {0}. */
typedef struct {
    const Nest *nest;
    int ranks;
    bool loops_back[3];
    Split split; /* of a uniform grid */

    /* Of a refined one. Bricks without an active cell are shared out apart, for views. */
    Brick *cuts[NEST_MAX_LEVELS], *hidden_cuts[NEST_MAX_LEVELS]; /* where each rank's run begins */
    Region active_bricks[NEST_MAX_LEVELS];

    Tally *tallies[NEST_MAX_LEVELS]; /* of each rank */
    bool is_estimate;
} Partition;

/* Collective, though `ranks` need not be the communicator's, which is NULL to work alone. Without a scene,
 * all cells count as fluid. It replaces what the partition held. Free it whatever the outcome. */
MUST_CHECK Status partition_create(Partition *partition, const Comm *comm, const Case *spec,
                                   const Scene *scene, int ranks, SplitRequest wishes, Error *error);
void partition_free(Partition *partition);

/* Of a cell of the tunnel that is active or hidden. All cells of a brick have one owner on a refined grid. */
int partition_owner(const Partition *partition, int level, const int64_t cell[3]);

/* The rank's active cells, or with `has_hidden` its hidden ones too. Solids are included. */
MUST_CHECK Status partition_cells(const Partition *partition, int level, int rank, bool has_hidden,
                                  Region *cells, Error *error);

/* The time of a step if each level waits for its busiest rank, over the balanced time. */
double partition_imbalance(const Partition *partition);

/* Over all ranks. */
Tally partition_total(const Partition *partition, int level);

/* The owned fluid cells of a level, and their updates over all levels in one step of the coarsest. */
int64_t partition_level_cells(const Partition *partition, int level);
double partition_updates(const Partition *partition);

/* The cells of bricks that have active fluid, or all cells of a uniform grid. */
int64_t partition_stored_cells(const Partition *partition);

/* Whether some rank has no cells on the finest level. */
bool partition_has_idle_ranks(const Partition *partition);

#endif
