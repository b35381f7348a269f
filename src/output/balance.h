/* The correction that would make the smooth values on each region of a body carry the force that the region
 * took. docs/surface.md tells why they differ. Lengths are in finest cells, and forces are over the
 * wind's dynamic pressure. */
#ifndef SQUALL_OUTPUT_BALANCE_H
#define SQUALL_OUTPUT_BALANCE_H

#include "output/wall_means.h"

/* A body's regions overlap, and are the tents of a lattice of nodes. */
typedef struct {
    Bounds bounds;
    double spacing;
    Box nodes;
    int64_t first; /* the nodes of earlier bodies */
    Vec3 force;    /* on rank 0: the whole body's mean, by momentum exchange */
} BalanceGrid;

/* Integrals over a region, and what is made of them. */
typedef struct {
    Vec3 lack, friction;  /* forces: what is missing, and what the friction has */
    Vec3 leverage[3];     /* of the normal's outer product with itself */
    double area, squares; /* of 1, and of Cp squared */
    Vec3 strength;
    double gain;
} BalanceNode;

/* Starts as {0}. */
typedef struct {
    BalanceGrid *grids;
    int64_t node_count;
    BalanceNode *nodes; /* on rank 0 */
} Balance;

/* Collective. Takes in the patches' forces. Free it whatever the outcome. */
MUST_CHECK Status balance_create(Balance *balance, const Comm *comm, const Case *spec, const Skin *skin,
                                 const WallRecord *record, double dynamic_pressure, Error *error);
void balance_free(Balance *balance);

/* On rank 0, in turn: add every wet spot, settle, and ask for each one's change. */
void balance_add(Balance *balance, const Spot *spot, Traction traction);
void balance_settle(Balance *balance, bool adjusts_friction);
Traction balance_change(const Balance *balance, const Spot *spot, Traction traction);

#endif
