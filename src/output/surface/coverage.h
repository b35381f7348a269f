/* Balances the weights of a modelled wall's patch, so that the pieces of surface round it take up its whole
 * area vector. This depends on geometry alone. */
#ifndef SQUALL_OUTPUT_SURFACE_COVERAGE_H
#define SQUALL_OUTPUT_SURFACE_COVERAGE_H

#include <stdint.h>

#include "base/vector.h"

/* Starts as {0}. The sum over the pieces of kernel x area x n_i n_j, in integers so that order does not
 * matter. */
typedef struct {
    int64_t squares[3], products[3]; /* the second by the axis that is left out */
} Coverage;

/* The area is weighted by the kernel. Several threads may call it at once. */
void coverage_add(Coverage *coverage, Vec3 normal, double area);

/* A piece with the normal n weighs the patch by kernel x (n . dual). Amid a plane the dual is the patch's
 * normal. At a sharp edge it is longer, since fewer pieces are near, and it is perpendicular to the other
 * face's normal. */
Vec3 coverage_dual(const Coverage *coverage, Vec3 normal);

#endif
