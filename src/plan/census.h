/* How many cells of each kind a rank will hold, from samples that the solver's own geometry works out.
 * Nothing here is collective. */
#ifndef SQUALL_PLAN_CENSUS_H
#define SQUALL_PLAN_CENSUS_H

#include "geometry/scene.h"
#include "solver/partition.h"

/* Of one rank's box of one zone. */
typedef struct {
    int rank;          /* the one that has the most walls, or else the largest box */
    double wall_cells; /* with a cut link */
    double body_cells; /* those of them whose links a body cuts */
    double patches, body_patches;
    double further_passes; /* over the patches, beyond each cell's first; see count_patches() */
    double layer_cells;
    double solid_cells; /* in bodies, or hidden by a finer level */
    double seconds;     /* that one thread will take to find them all */
} ZoneCensus;

typedef struct {
    ZoneCensus zones[NEST_MAX_ZONES];
} Census;

MUST_CHECK Status census_take(const Case *spec, const Scene *scene, const Partition *partition,
                              Census *census, Error *error);

/* As if the tunnel held no walls. */
Census census_of_empty_tunnel(const Nest *nest, const Partition *partition);

#endif
