/* A rank's link groups on bodies, with their sums over the averaging window. Nothing here is collective. */
#ifndef SQUALL_SOLVER_WALL_SUMS_H
#define SQUALL_SOLVER_WALL_SUMS_H

#include "solver/hierarchy.h"

/* Starts as {0} but for the hierarchy, and does nothing until it has been created. */
typedef struct WallSums {
    Hierarchy *hierarchy;
    Buffer zones[NEST_MAX_ZONES];
    int counts[NEST_MAX_ZONES], count;
    bool keeps_loads; /* those collected while it is set are summed */
} WallSums;

/* The links of one finest cell that hit one body, or with modelled walls one plane of it. */
typedef struct {
    int64_t key; /* rises with the zone, z, y, x and the cell's link groups, on any split */
    int32_t cell[3];
    int16_t body;
    bool is_held;  /* in a crevice, where even a spinning wall stands still */
    uint8_t image; /* as in wall_motion.h */
    uint32_t links;
    float hit[3]; /* the mean of the links' hits, from the cell's centre */
} WallLinkGroup;

/* Free it even after a failure, once the device is idle. */
MUST_CHECK Status wall_sums_create(WallSums *sums, Error *error);
void wall_sums_free(WallSums *sums);

/* Before the zone's loads are collected. */
void wall_sums_accumulate(const WallSums *sums, int zone);

/* Adds the present density and stress. The step is the coarsest level's. */
void wall_sums_sample(const WallSums *sums, int64_t step);

/* These take `count` items, in one order. */
MUST_CHECK Status wall_sums_list(const WallSums *sums, WallLinkGroup *link_groups, Error *error);
MUST_CHECK Status wall_sums_read(const WallSums *sums, LinkGroupSums *values, Error *error);
MUST_CHECK Status wall_sums_write(const WallSums *sums, const LinkGroupSums *values, Error *error);

/* The area that a link stands for, in units of 1 / LINK_AREA_UNITS of a cell's face. */
enum { LINK_AREA_UNITS = 36 };
static inline int link_area(int link)
{
    return 64 >> 2 * ((link_step(link, 0) != 0) + (link_step(link, 1) != 0) + (link_step(link, 2) != 0));
}

#endif
