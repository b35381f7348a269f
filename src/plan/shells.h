/* Resolves a case whose levels may follow the surfaces of its scene. */
#ifndef SQUALL_PLAN_SHELLS_H
#define SQUALL_PLAN_SHELLS_H

#include "comm/comm.h"
#include "geometry/scene/scene.h"

/* Marks the shells, and then calls case_resolve(). It is collective, and the ranks share the marking, unless
 * `comm` is NULL. */
MUST_CHECK Status shells_resolve_case(const Comm *comm, Case *spec, const Scene *scene, Lattice *lattice,
                                      Notes *notes, Error *error);

/* A quick guess, from areas, at the fluid cells of the largest shell. It is 0 if none is left to mark. */
double shells_estimate_cells(const Case *spec, const Scene *scene);

#endif
