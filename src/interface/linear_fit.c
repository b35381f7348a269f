#include "interface/linear_fit.h"

/* Added to the points' variance in every direction, in cells squared. A true spread is far greater. */
static const double regularisation = 1e-5;

/* Exact, since the points lie on a lattice. */
int linear_fit_rank(const FitPoint *points, int count)
{
    Vec3 line = {{0}}, normal = {{0}};
    int rank = 0;
    for (int i = 1; i < count && rank < 3; i++) {
        const Vec3 step = vec3_subtract(points[i].offset, points[0].offset);
        if (rank == 0) {
            line = step;
            rank++;
        } else if (rank == 1) {
            normal = vec3_cross(line, step);
            rank += vec3_dot(normal, normal) > 0;
        } else {
            rank += vec3_dot(normal, step) != 0;
        }
    }
    return rank;
}

/* Leaves each point's importance in its weight, and returns their centroid. */
static Vec3 weigh(FitPoint *points, int count)
{
    double total = 0;
    for (FitPoint *point = points; point < points + count; point++) {
        const double squared = vec3_dot(point->offset, point->offset);
        point->weight = 1 / (squared * squared);
        total += point->weight;
    }
    Vec3 centroid = {{0}};
    for (FitPoint *point = points; point < points + count; point++) {
        point->weight /= total;
        centroid = vec3_add(centroid, vec3_scale(point->offset, point->weight));
    }
    return centroid;
}

static void find_slopes(FitPoint *points, int count, Vec3 centroid)
{
    Vec3 rows[3] = {{{regularisation, 0, 0}}, {{0, regularisation, 0}}, {{0, 0, regularisation}}};
    for (const FitPoint *point = points; point < points + count; point++) {
        const Vec3 arm = vec3_subtract(point->offset, centroid);
        for (int axis = 0; axis < 3; axis++)
            rows[axis] = vec3_add(rows[axis], vec3_scale(arm, point->weight * arm.v[axis]));
    }
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 cofactors = vec3_cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3]);
        const Vec3 inverse = vec3_scale(cofactors, 1 / vec3_dot(rows[axis], cofactors));
        for (FitPoint *point = points; point < points + count; point++)
            point->slope.v[axis] = point->weight * vec3_dot(inverse, vec3_subtract(point->offset, centroid));
    }
}

void linear_fit(FitPoint *points, int count)
{
    const Vec3 centroid = weigh(points, count);
    find_slopes(points, count, centroid);
    /* The gain is convex in the way from the centroid to the origin, so stopping short bounds it. */
    double gain = 0;
    for (const FitPoint *point = points; point < points + count; point++)
        gain += fabs(point->weight - vec3_dot(point->slope, centroid));
    const double way = gain > LINEAR_FIT_MOST_GAIN ? (LINEAR_FIT_MOST_GAIN - 1) / (gain - 1) : 1;
    for (FitPoint *point = points; point < points + count; point++)
        point->weight -= way * vec3_dot(point->slope, centroid);
}
