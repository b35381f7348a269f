#include "geometry/mesh/components.h"

#include <stdlib.h>

#include "base/union_find.h"

Status components_add(Components *components, Component component, Error *error)
{
    TRY(RESERVE(components->items, components->capacity, components->count + 1, error));
    components->items[components->count++] = component;
    return STATUS_OK;
}

static int compare_upstream_ends(const void *first, const void *second, void *context)
{
    const Component *items = context;
    const int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    const double difference = items[a].bounds.min.v[0] - items[b].bounds.min.v[0];
    return difference < 0 ? -1 : difference > 0 ? 1 : a - b;
}

/* Sweep and prune along x. The cap keeps a screen of loose triangles from taking quadratic time. */
static void unite_overlapping(const Component *items, const int32_t *order, int64_t count, double gap,
                              int32_t *sets)
{
    enum { MOST_OPEN = 1024 };
    struct {
        Bounds hull;
        int32_t member;
    } open[MOST_OPEN];
    int open_count = 0;
    for (int64_t i = 0; i < count; i++) {
        const Bounds own = items[order[i]].bounds;
        Bounds hull = own;
        int kept = 0;
        for (int k = open_count == MOST_OPEN; k < open_count; k++) {
            if (bounds_overlap(open[k].hull, own, gap)) {
                union_find_unite(sets, open[k].member, order[i]);
                hull = bounds_hull(hull, open[k].hull);
            } else if (open[k].hull.max.v[0] + gap >= own.min.v[0]) {
                open[kept++] = open[k];
            }
        }
        open[kept].hull = hull;
        open[kept].member = order[i];
        open_count = kept + 1;
    }
}

/* A root is the lowest of its set, so it has its group before the others ask. */
static Status gather_groups(Components *components, int32_t *sets, Components *groups, Error *error)
{
    for (int32_t i = 0; i < components->count; i++) {
        Component *component = &components->items[i];
        const int32_t root = union_find_root(sets, i);
        if (bounds_are_empty(component->bounds)) {
            component->group = -1;
        } else if (root == i) {
            component->group = (int32_t)groups->count;
            TRY(components_add(groups, *component, error));
        } else {
            component->group = components->items[root].group;
            Component *group = &groups->items[component->group];
            group->bounds = bounds_hull(group->bounds, component->bounds);
            group->shadow = vec3_add(group->shadow, component->shadow);
        }
    }
    return STATUS_OK;
}

Status components_group(Components *components, double gap, Components *groups, Error *error)
{
    int32_t *order, *sets = NULL;
    TRY(ALLOCATE(order, components->count, error));
    int64_t count = 0;
    for (int32_t i = 0; i < components->count; i++)
        if (!components->items[i].is_ground && !bounds_are_empty(components->items[i].bounds))
            order[count++] = i;
    Status status = union_find_create(&sets, components->count, error);
    if (status == STATUS_OK) {
        qsort_r(order, (size_t)count, sizeof *order, compare_upstream_ends, components->items);
        unite_overlapping(components->items, order, count, gap, sets);
        status = gather_groups(components, sets, groups, error);
    }
    free(order);
    free(sets);
    return status;
}

void components_free(Components *components)
{
    free(components->items);
    *components = (Components){0};
}
