/* How far a point of a new case's surface falls short of the cells that its radius, gap or chord needs. */
#ifndef SQUALL_PLAN_INIT_NEEDS_H
#define SQUALL_PLAN_INIT_NEEDS_H

#include "plan/init/init_grid.h"

typedef struct {
    const WettedPoint *point;
    Bounds span; /* the point, and the far side of its gap; folded into high y on a symmetric surface */
    DetailReason reason;
    double size;
    double levels; /* that it lacks; 0 for none */
    int32_t spot;  /* for the caller to group them by */
} Need;

/* Whether cells of this size at the surface are too large for all of it. Only a tail then has a need. */
bool need_is_everywhere(const Inference *inference, double cell);

Need need_of(const Inference *inference, double cell, const WettedPoint *point);

/* Its share of the surface times the levels that it lacks, weighted by how much they matter there. */
double need_gain(const Inference *inference, const Need *need);

#endif
