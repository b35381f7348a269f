/* Grid sequencing: the coarser grids on which a run's wake forms before time 0. Grid n has cells 2^n times
 * the case's, and starts from the flow of grid n + 1. */
#ifndef SQUALL_CASE_SEQUENCING_H
#define SQUALL_CASE_SEQUENCING_H

#include "case/lattice.h"

/* Resolves start.coarse_grids. The lattice has its units, its wake, and the ramp of a start without them. */
void sequencing_resolve(Case *spec, BodyMeasures bodies, const Lattice *lattice, Notes *notes);

/* The seconds of flow on a coarse grid of a resolved case. */
double sequencing_time(const Case *spec, const Lattice *lattice, int grid);

/* The case of one of those grids, not yet resolved, and with no output but checkpoints. `stored` is NULL, or
 * what case_parse_resumed() takes. `*result` is NULL after a failure. */
MUST_CHECK Status sequencing_case(const Case *spec, const Lattice *lattice, int grid, const Case *stored,
                                  Case **result, Error *error);

#endif
