/* Chooses which points start from another's flow. The choice follows from the cases and their results alone,
 * and so not from the ranks, the order of the runs or a stop. Nothing here is collective. */
#ifndef SQUALL_SWEEP_NEIGHBOURS_H
#define SQUALL_SWEEP_NEIGHBOURS_H

#include "sweep/points.h"

/* Of a case that is not yet resolved: whether it would end sooner for it, and leaves its start to Squall. */
bool neighbours_suit(const Case *spec);

/* For a point that suits them and is to be resumed: notes what it started from. It reads its folder. */
void neighbours_recall(Sweep *sweep, int point);

/* After the survey. Points that others start from start afresh themselves. */
void neighbours_choose(Sweep *sweep);

/* Once those have run. Drops each that has not converged, or has no checkpoint. It reads their folders. */
void neighbours_confirm(Sweep *sweep);

#endif
