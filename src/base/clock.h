/* The wall clock, for timing. */
#ifndef SQUALL_BASE_CLOCK_H
#define SQUALL_BASE_CLOCK_H

#include <time.h>

/* Seconds on the monotonic clock; only differences are meaningful. */
static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
