/* One zone of the reference solver, in its own level's lattice units and global cells. */
#ifndef SQUALL_ORACLE_ZONE_H
#define SQUALL_ORACLE_ZONE_H

#include "oracle/populations.h"
#include "wall_model/wall_band.h"
#include "wall_model/wall_frames.h"

/* What a body has taken from the fluid over all steps of level 0. */
typedef struct {
    Vec3 linear, angular;
} OracleImpulse;

typedef struct {
    const Case *spec;
    const Scene *scene;
    int index; /* in the nest */
    int level;
    const Grid *grid;
    Lattice lattice;
    Voxels voxels;           /* of the stepped cells */
    bool *is_sealed;         /* for each of those; NULL above level 0 */
    WallFrames frames;       /* empty with resolved walls */
    WallBand band;           /* likewise */
    Box padded;              /* the stepped cells and a layer of ghosts, along z too */
    Populations *now, *next; /* after collision: of the last step, and of the one under way */
    int64_t step;            /* counts the one under way */
} OracleZone;

int64_t oracle_zone_bytes(const Nest *nest, int index);

/* Leaves the initial flow in `next`, without its ghosts. Free the zone even after a failure. */
MUST_CHECK Status oracle_zone_create(const Case *spec, const Lattice *coarsest, const Scene *scene, int index,
                                     OracleZone *zone, Error *error);
void oracle_zone_free(OracleZone *zone);

static inline Populations *oracle_zone_now(const OracleZone *zone, const int64_t cell[3])
{
    return &zone->now[box_offset(zone->padded, cell)];
}

static inline Populations *oracle_zone_next(const OracleZone *zone, const int64_t cell[3])
{
    return &zone->next[box_offset(zone->padded, cell)];
}

/* Streams, bounces back and collides from `now` into `next`, and adds to each body's impulse. */
void oracle_zone_begin_step(OracleZone *zone, OracleImpulse *impulses);

/* Fills the ghosts of `next`, and makes it `now`. */
void oracle_zone_end_step(OracleZone *zone);

#endif
