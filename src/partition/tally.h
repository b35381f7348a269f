/* Counts the cells of each kind in a box of one level, before the grid is split. Nothing here is collective.
 */
#ifndef SQUALL_PARTITION_TALLY_H
#define SQUALL_PARTITION_TALLY_H

#include "wall_model/wall_band.h"

/* All are int64_t, so that ranks can sum them as an array. */
typedef struct {
    int64_t cells;                    /* active, solids included */
    int64_t fluid, owned;             /* the fluid among them, and its owned part */
    int64_t prolonged;                /* likewise */
    int64_t parents;                  /* fluid parents of the finer level's prolonged cells, */
    int64_t fitted;                   /* and those of them at a face or a body */
    int64_t body_walls, tunnel_walls; /* as survey_cells() estimates them */
    int64_t band;                     /* roughly */
    int64_t sources;                  /* roughly, once for each zone that a cell is in */
    int64_t ghosts;                   /* beyond the faces that are not walls */
    int64_t bricks, hidden_bricks;    /* of a refined grid: with active fluid, and with only hidden cells */
    int64_t cost;                     /* of a step, in tenths of a bulk cell's */
} Tally;

void tally_add(Tally *sum, const Tally *part, int64_t weight);

typedef struct {
    const Case *spec;
    const Scene *scene; /* NULL if there are no solids */
    bool is_for_gpu;
    int level;
    BandDepths band_depths; /* 0 with resolved walls */
    const Region *bricks;   /* those that have active cells */
    const Region *parents;  /* of the finer level's prolonged cells */
    int64_t stratum; /* in boxes of up to this many cells, one place at a wall stands for all; 0 for none */
} Census;

/* The stratum that keeps the time near that of surveying `most` cells. It is 0 if they suffice. */
int64_t tally_stratum(const Case *spec, const Scene *scene, int64_t most);

/* On a refined grid the box must hold whole bricks, but for what lies beyond the tunnel. It uses the calling
 * thread alone. */
MUST_CHECK Status tally_box(const Census *census, Box box, Tally *tally, Error *error);

#endif
