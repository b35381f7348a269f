#ifndef SQUALL_IO_CDF5_H
#define SQUALL_IO_CDF5_H

#include <stdbool.h>
#include <stdint.h>

/* The count of records follows them, big-endian. */
enum { CDF5_MAGIC_BYTES = 4 };

/* Of a count in the file that these bytes begin: 8 in CDF-5, 4 in CDF-2, and otherwise 0. */
int cdf5_count_bytes(const void *bytes, int64_t count);

/* Whether they begin with a whole header of either. PnetCDF believes any length that it finds in one, so a
 * single wrong bit can make it take all the memory there is. */
bool cdf5_has_whole_header(const void *bytes, int64_t count);

#endif
