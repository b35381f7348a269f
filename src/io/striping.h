/* Chooses the stripe count of a large file on a parallel file system. */
#ifndef SQUALL_IO_STRIPING_H
#define SQUALL_IO_STRIPING_H

#include <stdint.h>

/* The stripe count to ask for a new file in an open folder, or 0 to leave it to the user's hints, the
 * folder's layout or the default. It is not collective. */
int striping_count(int folder, int64_t bytes);

#endif
