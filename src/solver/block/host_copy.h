/* Copies cells of a block's states to and from the host, a bounded batch at a time. */
#ifndef SQUALL_SOLVER_BLOCK_HOST_COPY_H
#define SQUALL_SOLVER_BLOCK_HOST_COPY_H

#include "solver/block/block.h"

enum { HOST_COPY_SLABS = 256 };

/* Starts as {0}. */
typedef struct {
    int64_t capacity; /* cells in a batch */
    Buffer slabs, packed;
    Staging staging;
} HostCopy;

int64_t host_copy_capacity(Box box);

MUST_CHECK Status host_copy_create(HostCopy *host_copy, const Block *block, Error *error);
void host_copy_free(HostCopy *host_copy, const Block *block);

/* The first `moments` values of each cell of each box, which must lie within the block and its ghost
 * cells. */
MUST_CHECK Status host_copy_read(HostCopy *host_copy, const Block *block, State state, const Box *boxes,
                                 int count, int moments, double *values, Error *error);

/* Likewise for a strided box of cells, and up to FLUID_SHARE. */
MUST_CHECK Status host_copy_read_strided(HostCopy *host_copy, const Block *block, State state,
                                         StridedBox cells, int moments, double *values, Error *error);

/* The rest take the current state. MOMENTS values for each cell. */
MUST_CHECK Status host_copy_write(HostCopy *host_copy, const Block *block, Box box, const double *values,
                                  Error *error);

/* Whole cells as they are stored, block_cell_bytes() each. */
MUST_CHECK Status host_copy_download(HostCopy *host_copy, const Block *block, Box box, void *cells,
                                     Error *error);
MUST_CHECK Status host_copy_upload(HostCopy *host_copy, const Block *block, Box box, const void *cells,
                                   Error *error);

#endif
