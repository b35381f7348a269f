/* One cell of the reference solver: 27 explicit populations in double precision, written from Geier,
 * Schoenherr, Pasquali and Krafczyk (2015). It shares no arithmetic with kernels/, and must stay that way. */
#ifndef SQUALL_ORACLE_POPULATIONS_H
#define SQUALL_ORACLE_POPULATIONS_H

#include "case/lattice.h"
#include "geometry/voxel/voxels.h"

/* Numbered as links are. */
typedef struct {
    double f[LINK_COUNT];
} Populations;

/* All that is left of a cell once its cumulants above second order are zero. */
typedef struct {
    double density;
    Vec3 velocity;
    double covariance[3][3]; /* central second moments over density; I / 3 at equilibrium */
} Cumulants;

static inline Vec3 oracle_link(int link)
{
    return vec3(link_step(link, 0), link_step(link, 1), link_step(link, 2));
}

double populations_weight(int link);
Cumulants populations_to_cumulants(const Populations *cell);
Populations populations_from_cumulants(const Cumulants *cumulants);

/* At the same velocity and covariance. */
void populations_add_density(Populations *cell, double change);

/* The collision, with a whole step's body force. The greater of the subgrid model's eddy viscosity and the
 * given one counts. */
Cumulants populations_collide(const Populations *arrived, const Lattice *lattice, double eddy_viscosity);

#endif
