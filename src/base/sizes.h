/* Arithmetic on cell counts and byte counts, which are 64-bit and never negative. Products and sums
 * saturate at INT64_MAX, so one comparison with a limit at the end also catches overflow on the way. */
#ifndef SQUALL_BASE_SIZES_H
#define SQUALL_BASE_SIZES_H

#include <inttypes.h>
#include <limits.h>
#include <stdint.h>

#include "base/error.h"

/* Loops over fewer cells than this do not repay starting threads. */
enum { SIZE_WORTH_THREADS = 1 << 15 };

static inline int64_t size_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static inline int64_t size_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static inline int64_t size_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t size_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t size_divide_up(int64_t size, int64_t unit)
{
    return size / unit + (size % unit != 0);
}

static inline int64_t size_round_up(int64_t size, int64_t unit)
{
    return size_product(size_divide_up(size, unit), unit);
}

/* Checked narrowing to a 32-bit count, for MPI and kernels. `what` names the count in the message. */
MUST_CHECK static inline Status size_narrow(int64_t size, const char *what, int *narrow, Error *error)
{
    if (size > INT_MAX)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s would number %" PRId64 " on one rank, over the limit of %d; use more ranks", what,
                    size, INT_MAX);
    *narrow = (int)size;
    return STATUS_OK;
}

#endif
