/* The table of passes: each kind of work in a step, with how it is built and launched, and what it costs. The
 * step, the timers and the forecasts of time and memory all read it. A case pays nothing for a pass that has
 * no cells. */
#ifndef SQUALL_SOLVER_PASSES_H
#define SQUALL_SOLVER_PASSES_H

#include "geometry/scene/scene.h"
#include "solver/block/block.h"

struct Subdomain;

/* In the order of a step. */
typedef enum { PASS_BULK, PASS_NEAR_WALL, PASS_WALLS, PASS_FACES, PASS_TRANSFERS, PASS_COUNT } PassId;

typedef enum {
    STAGE_UPDATE,  /* makes the next state's cells: first the shell, and then the interior while halos travel
                    */
    STAGE_GHOSTS,  /* fills the next state's ghosts, once halos have arrived */
    STAGE_BETWEEN, /* at every other step, when the hierarchy has both levels ready. launch() is only for
                      timing */
} Stage;

typedef struct {
    const Scene *scene;
    const bool *is_sealed; /* as cavities_find() gives it */
} PassSetup;

/* What one rank has of one zone, counted or estimated before a run. */
typedef struct {
    int rank;          /* the one that has the most walls, or else the largest block */
    double wall_cells; /* with a cut link */
    double body_cells; /* those of them whose links a body cuts */
    double link_groups, body_link_groups;
    double extra_link_groups; /* link groups beyond each cell's first */
    double near_wall_cells;
    double solid_cells; /* in bodies, or hidden by a finer level */
    double seconds;     /* that one thread will take to find them all */

    /* Only work() needs these. Ghost cells are weighted by their cost. */
    double indices, ghost_cells, interface_cells;
    bool skips_solid_tiles;
} ZoneCounts;

/* In bytes. */
typedef struct {
    double device, host;
    double passing; /* on the host, while its lists are made */
    double largest_buffer;
} PassMemory;

/* All but launch() and work() may be NULL. free() takes whatever create() left. */
typedef struct {
    const char *name; /* in plan --json */
    Stage stage;
    Status (*create)(struct Subdomain *subdomain, const PassSetup *setup, Error *error);
    void (*free)(struct Subdomain *subdomain);
    void (*launch)(struct Subdomain *subdomain, BlockPart part, int slot);
    double (*work)(const ZoneCounts *counts); /* in one step, in units that a calibration times */
    PassMemory (*memory)(const Case *spec, const ZoneCounts *counts);
} Pass;

extern const Pass passes[PASS_COUNT];

#endif
