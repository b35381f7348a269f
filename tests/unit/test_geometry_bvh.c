/* Searches of the BVH miss no facet, and pass over most, even when all share one cell. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "dice.h"
#include "geometry/intersect/bvh.h"

enum { FACETS = 20000, FACET_UNITS = 40, LINES = 200 };

static Point points[3 * FACETS];
static Facet facets[FACETS];

static Vec3 within_cell(uint64_t *seed)
{
    Vec3 place;
    for (int axis = 0; axis < 3; axis++)
        place.v[axis] = uniform(seed, FACET_UNITS, POINT_UNITS - 2 * FACET_UNITS);
    return place;
}

static RepairedMesh crowded_cell(uint64_t *seed)
{
    for (int32_t i = 0; i < FACETS; i++) {
        const Point first = point_nearest(within_cell(seed));
        for (int corner = 0; corner < 3; corner++) {
            facets[i].corner[corner] = 3 * i + corner;
            for (int axis = 0; axis < 3; axis++)
                points[3 * i + corner].v[axis] = first.v[axis] + pick(seed, FACET_UNITS);
        }
    }
    return (RepairedMesh){
        .points = points, .point_count = INT64_C(3) * FACETS, .facets = facets, .facet_count = FACETS};
}

/* Each line passes through a corner of a chosen facet, and every other one runs along an axis. */
static void a_line_meets_its_facet_and_few_others(void **state)
{
    (void)state;
    uint64_t seed = 1;
    RepairedMesh surface = crowded_cell(&seed);
    Bvh bvh = {0};
    Error error;
    assert_int_equal(bvh_create(&surface, &bvh, &error), STATUS_OK);
    for (int line = 0; line < LINES; line++) {
        const int32_t chosen = pick(&seed, FACETS);
        const Vec3 corner = point_position(points[facets[chosen].corner[0]]);
        Vec3 way = vec3_subtract(within_cell(&seed), corner);
        if (line % 2)
            way.v[line % 3] = way.v[(line + 1) % 3] = 0;
        const Vec3 from = vec3_subtract(corner, way), to = vec3_add(corner, way);
        int32_t cursor = 0, visited = 0, found = 0;
        for (const BvhNode *leaf; (leaf = bvh_next_leaf_along(&bvh, from, to, &cursor));) {
            visited += leaf->count;
            found += chosen >= leaf->first && chosen < leaf->first + leaf->count;
        }
        assert_int_equal(found, 1);
        assert_in_range(visited, 1, FACETS / 50);
    }
    const Box cells = bvh_cells(&bvh, &POINT_GRID_FINEST), one_cell = {{0, 0, 0}, {1, 1, 1}};
    assert_memory_equal(&cells, &one_cell, sizeof cells);
    bvh_free(&bvh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_line_meets_its_facet_and_few_others)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
