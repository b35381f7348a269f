/* Joins the parts of a region that the ranks have found. */
#ifndef SQUALL_COMM_UNITE_H
#define SQUALL_COMM_UNITE_H

#include "base/region.h"
#include "comm/comm.h"

/* Collective. Replaces each rank's region with the union of them all. */
MUST_CHECK Status unite_regions(const Comm *comm, Region *region, Error *error);

#endif
