/* Random cases keep every rule of nest.h. The checks share no code with the placing of zones. */
#include "refined_case.h"

#include <time.h>

#include "dice.h"

typedef struct {
    uint64_t seed;
    int dimensions, levels;
    double cell;
    Vec3 min, size;
} Generator;

static void add_corners(const Generator *generator, Bounds bounds, Text *yaml)
{
    for (int corner = 0; corner < 2; corner++) {
        text_append(yaml, corner ? "max: [" : "min: [");
        for (int axis = 0; axis < generator->dimensions; axis++)
            text_append(yaml, "%.17g, ", (corner ? bounds.max : bounds.min).v[axis]);
        text_append(yaml, "], ");
    }
}

static void add_tunnel(Generator *generator, int least_cells, int most_cells, Text *yaml)
{
    static const char *const kinds[] = {"slip", "wall", "symmetry", "outlet", "{moving: [0, 0, 0]}", "inlet"};
    text_append(yaml, "wind: {speed: 1}\nrun: {steps: 9}\ntunnel: {faces: {");
    const bool blows = pick(&generator->seed, 2);
    for (int axis = 0; axis < generator->dimensions; axis++) {
        const bool periodic = (axis > 0 || !blows) && pick(&generator->seed, 3) == 0;
        const int choices = axis > 0 ? 5 + blows : 3;
        const char *low = kinds[pick(&generator->seed, choices)],
                   *high = kinds[pick(&generator->seed, choices)];
        if (periodic)
            text_append(yaml, "%c: periodic, ", 'x' + axis);
        else if (axis > 0 || !blows)
            text_append(yaml, "%cmin: %s, %cmax: %s, ", 'x' + axis, low, 'x' + axis, high);
        const int cells = least_cells + (periodic ? 1 : 4) +
                          pick(&generator->seed, pick(&generator->seed, 4) ? most_cells : 6);
        generator->min.v[axis] = uniform(&generator->seed, -50, 50) * generator->cell;
        generator->size.v[axis] = ldexp(cells * generator->cell, generator->levels - 1);
    }
    text_append(yaml, "}, ");
    add_corners(generator, (Bounds){generator->min, vec3_add(generator->min, generator->size)}, yaml);
    text_append(yaml, "}\n");
}

/* In the tunnel; some lie on its faces, and some on grid lines. */
static Bounds random_bounds(Generator *generator, double largest_share, bool may_be_flat)
{
    Bounds bounds = {generator->min, generator->min};
    for (int axis = 0; axis < generator->dimensions; axis++) {
        const double size = generator->size.v[axis];
        const double length = may_be_flat && pick(&generator->seed, 5) == 0
                                  ? 0
                                  : size * uniform(&generator->seed, 0.01, 1) * largest_share;
        const double start = uniform(&generator->seed, 0, size - length);
        const double starts[] = {0, size - length, floor(start / generator->cell) * generator->cell, start};
        bounds.min.v[axis] += starts[size_min(pick(&generator->seed, 12), 3)];
        bounds.max.v[axis] = bounds.min.v[axis] + length;
    }
    return bounds;
}

/* The same entries go into the two texts in opposite orders. */
static void add_entries(Generator *generator, int count, double largest_share, bool are_bodies, Text yaml[2])
{
    for (int reversed = 0; reversed < 2; reversed++) {
        for (int n = 0; n < count; n++) {
            const int i = reversed ? count - 1 - n : n;
            Generator own = *generator;
            own.seed ^= (uint64_t)(i + 1) * 0x9e3779b97f4a7c15U;
            text_append(&yaml[reversed], "%d: {%s", i, are_bodies ? "box: {" : "");
            add_corners(&own, random_bounds(&own, largest_share, !are_bodies), &yaml[reversed]);
            if (are_bodies)
                text_append(&yaml[reversed], "}}, ");
            else
                text_append(&yaml[reversed], "level: %d}, ",
                            i > 0 && pick(&own.seed, 2) ? pick(&own.seed, own.levels) : 0);
        }
    }
    pick(&generator->seed, 1);
}

static void add_to_both(Text yaml[2], const char *text)
{
    text_append(&yaml[0], "%s", text);
    text_append(&yaml[1], "%s", text);
}

static void add_grid_and_bodies(Generator *generator, int boxes, int bodies, double largest_share,
                                Text yaml[2])
{
    text_append(&yaml[0], "grid: {cell: %.17g, levels: %d, %s refine: {", generator->cell, generator->levels,
                pick(&generator->seed, 2) ? "margin: 0, wake: 0," : "");
    text_append(&yaml[1], "%s", yaml[0].data);
    add_entries(generator, boxes, largest_share, false, yaml);
    add_to_both(yaml, "}}\nbodies: {");
    add_entries(generator, bodies, largest_share, true, yaml);
    add_to_both(yaml, "}\n");
}

static void assert_fits_parent(const Nest *nest, int index, int axis)
{
    const Zone *zone = &nest->zones[index], *parent = &nest->zones[zone->parent];
    const Grid *coarse = nest_grid(nest, zone->parent);
    assert_true(zone->cells.lo[axis] % 2 == 0 && zone->cells.hi[axis] % 2 == 0);
    const int64_t lo = zone->cells.lo[axis] / 2, hi = zone->cells.hi[axis] / 2;
    const int64_t to_face[2] = {lo, coarse->cells[axis] - hi};
    const int64_t to_parent[2] = {lo - parent->cells.lo[axis], parent->cells.hi[axis] - hi};
    int64_t interfaces = 0;
    for (int side = 0; side < 2; side++) {
        interfaces += to_face[side] != 0;
        assert_true(to_face[side] == 0 || to_face[side] >= 2);
        assert_true(to_parent[side] >= (nest_has_interface(nest, zone->parent, axis, side) ? 8 : 0));
    }
    assert_true(hi > lo && hi - lo >= 4 * interfaces);
    assert_false(coarse->faces[axis][0] == FACE_PERIODIC && interfaces == 1);
}

static void assert_apart(Box a, Box b)
{
    int64_t gap = 0;
    for (int axis = 0; axis < 3; axis++)
        gap = size_max(gap, size_max(a.lo[axis] - b.hi[axis], b.lo[axis] - a.hi[axis]));
    assert_true(gap / 2 >= 8);
}

static void assert_zones_keep_rules(const Case *spec)
{
    const Nest *nest = &spec->nest;
    assert_in_range(nest->count, nest_levels(nest), NEST_MAX_ZONES);
    assert_int_equal(nest->zones[0].level, spec->refinement.levels - 1);
    assert_int_equal(nest->zones[0].parent, -1);
    assert_box(nest->zones[0].cells, box_of_size(nest_grid(nest, 0)->cells));
    for (int index = 1; index < nest->count; index++) {
        const Zone *zone = &nest->zones[index];
        assert_in_range(zone->parent, 0, index - 1);
        assert_int_equal(nest->zones[zone->parent].level, zone->level + 1);
        assert_true(zone->level <= zone[-1].level);
        assert_true(spec->dimensions == 3 || (zone->cells.lo[2] == 0 && zone->cells.hi[2] == 1));
        for (int axis = 0; axis < spec->dimensions; axis++)
            assert_fits_parent(nest, index, axis);
        for (int other = 1; other < index; other++)
            if (nest->zones[other].level == zone->level)
                assert_apart(nest->zones[other].cells, zone->cells);
    }
    int64_t volume = 0;
    for (int index = 0; index < nest->count; index++)
        volume += nest_owned_cells(nest, index) << spec->dimensions * nest->zones[index].level;
    assert_int_equal(volume, box_cells(box_of_size(spec->grid.cells)));
}

/* `clearance` is in the level's cells, and counts only at interfaces. */
static bool is_held(const Case *spec, Bounds bounds, int64_t level, double clearance)
{
    const Nest *nest = &spec->nest;
    for (int zone = 0; zone < nest->count; zone++) {
        const Grid *grid = nest_grid(nest, zone);
        const Box cells = nest->zones[zone].cells;
        bool holds = nest->zones[zone].level == level;
        for (int axis = 0; holds && axis < spec->dimensions; axis++) {
            const double low = (bounds.min.v[axis] - grid->origin.v[axis]) / grid->cell;
            const double high = (bounds.max.v[axis] - grid->origin.v[axis]) / grid->cell;
            holds = (!nest_has_interface(nest, zone, axis, 0) || low - (double)cells.lo[axis] >= clearance) &&
                    (!nest_has_interface(nest, zone, axis, 1) || (double)cells.hi[axis] - high >= clearance);
        }
        if (holds)
            return true;
    }
    return false;
}

static void assert_requests_are_held(const Case *spec)
{
    for (int i = 0; i < spec->body_count; i++)
        assert_true(is_held(spec, (Bounds){spec->bodies[i].min, spec->bodies[i].max}, 0, 12));
    for (int i = 0; i < spec->refinement.box_count; i++)
        assert_true(is_held(spec, spec->refinement.boxes[i].bounds, spec->refinement.boxes[i].level, -2e-6));
}

/* Asked for as they are, the zones are legal boxes, and must not change. */
static void assert_zones_are_stable(const Generator *generator, const Case *spec, const char *yaml)
{
    Text boxes = {0};
    text_append(&boxes, "grid.refine={");
    for (int zone = 0; zone < spec->nest.count; zone++) {
        const Grid *grid = nest_grid(&spec->nest, zone);
        Bounds bounds = {grid->origin, grid->origin};
        for (int axis = 0; axis < 3; axis++) {
            bounds.min.v[axis] += (double)spec->nest.zones[zone].cells.lo[axis] * grid->cell;
            bounds.max.v[axis] += (double)spec->nest.zones[zone].cells.hi[axis] * grid->cell;
        }
        text_append(&boxes, "%d: {", zone);
        add_corners(generator, bounds, &boxes);
        text_append(&boxes, "level: %d}, ", spec->nest.zones[zone].level);
    }
    text_append(&boxes, "}");
    Refined again = REFINED(yaml, boxes.data, "grid.margin=0", "grid.wake=0");
    assert_same_nest(&spec->nest, &again.spec->nest);
    case_destroy(again.spec);
    text_free(&boxes);
}

/* Returns whether the limit on zones was met. It frees the texts. */
static bool check_case(const Generator *generator, Text yaml[2])
{
    Refined refined = REFINED(yaml[0].data, NULL), reversed = REFINED(yaml[1].data, NULL);
    assert_zones_keep_rules(refined.spec);
    assert_requests_are_held(refined.spec);
    assert_same_nest(&refined.spec->nest, &reversed.spec->nest);
    assert_zones_are_stable(generator, refined.spec, yaml[0].data);
    assert_reads_back(&refined);
    case_destroy(refined.spec);
    case_destroy(reversed.spec);
    text_free(&yaml[0]);
    text_free(&yaml[1]);
    return refined_has_note(&refined, "were merged");
}

static void random_cases_keep_the_rules(void **state)
{
    (void)state;
    Generator generator = {.seed = 1};
    int crowded_cases = 0;
    for (int trial = 0; trial < 400; trial++) {
        const bool crowded = trial % 20 == 0;
        generator.dimensions = 2 + pick(&generator.seed, 2);
        generator.levels = 1 + crowded + pick(&generator.seed, 5);
        generator.cell = uniform(&generator.seed, 0.001, 3);
        Text yaml[2] = {{0}};
        add_tunnel(&generator, crowded ? 300 : 0, 80, &yaml[0]);
        const int bodies = pick(&generator.seed, crowded ? 60 : 4);
        const int boxes = (crowded ? 60 : bodies == 0) + pick(&generator.seed, 6);
        add_grid_and_bodies(&generator, boxes, bodies, crowded ? 0.002 : uniform(&generator.seed, 0.01, 0.5),
                            yaml);
        crowded_cases += check_case(&generator, yaml);
    }
    assert_true(crowded_cases >= 10);
}

static void the_most_bodies_and_boxes_are_placed_quickly(void **state)
{
    (void)state;
    Generator generator = {.seed = 2, .dimensions = 2, .levels = NEST_MAX_LEVELS, .cell = 1};
    Text yaml[2] = {{0}};
    add_tunnel(&generator, 4000, 80, &yaml[0]);
    add_grid_and_bodies(&generator, CASE_MAX_REFINE_BOXES, CASE_MAX_BODIES, 1e-7, yaml);
    const clock_t start = clock();
    Refined refined = REFINED(yaml[0].data, NULL);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    assert_true(seconds < 30); /* it takes about 1, and far longer under a sanitizer */
    assert_true(refined_has_note(&refined, "were merged"));
    assert_zones_keep_rules(refined.spec);
    assert_requests_are_held(refined.spec);
    case_destroy(refined.spec);
    text_free(&yaml[0]);
    text_free(&yaml[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cases_keep_the_rules),
        cmocka_unit_test(the_most_bodies_and_boxes_are_placed_quickly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
