#include "grid/clustering.h"

#include <stdlib.h>

#include "base/memory.h"

/* In parent cells. */
enum { LENGTH_PER_INTERFACE = 4, FACE_GAP = 2, SIBLING_GAP = 8, NESTING_GAP = 8 };

static int coarsest_level(const Clustering *clustering)
{
    return nest_levels(clustering->nest) - 1;
}

Status clustering_create(Clustering *clustering, Nest *nest, int dimensions, int sites, Error *error)
{
    *clustering = (Clustering){.nest = nest, .dimensions = dimensions};
    for (int level = 0; level < coarsest_level(clustering); level++)
        TRY(ALLOCATE(clustering->clusters[level], sites, error));
    return STATUS_OK;
}

void clustering_free(Clustering *clustering)
{
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        free(clustering->clusters[level]);
    *clustering = (Clustering){0};
}

static void reach_near_faces(const Grid *parent, int axis, Box *box)
{
    const bool low = box->lo[axis] < FACE_GAP, high = parent->cells[axis] - box->hi[axis] < FACE_GAP;
    const bool spans = parent->faces[axis][0] == FACE_PERIODIC && (low || high);
    if (low || spans)
        box->lo[axis] = 0;
    if (high || spans)
        box->hi[axis] = parent->cells[axis];
}

static void lengthen(const Grid *parent, int axis, Box *box)
{
    const int64_t low = box->lo[axis] > 0, high = box->hi[axis] < parent->cells[axis];
    const int64_t missing = size_max(LENGTH_PER_INTERFACE * (low + high) - box_length(*box, axis), 0);
    const int64_t below = high ? low * missing / 2 : missing;
    box->lo[axis] -= below;
    box->hi[axis] += missing - below;
}

static Box made_legal(const Grid *parent, Box box)
{
    for (int axis = 0; axis < 3; axis++) {
        reach_near_faces(parent, axis, &box);
        lengthen(parent, axis, &box);
        reach_near_faces(parent, axis, &box);
    }
    return box;
}

static bool are_too_near(const Box *a, const Box *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->lo[axis] - b->hi[axis] >= SIBLING_GAP || b->lo[axis] - a->hi[axis] >= SIBLING_GAP)
            return false;
    return true;
}

/* What a cluster needs of the next level, in the cells of that level's parent. */
static Box room_round(const Clustering *clustering, int level, Box box)
{
    const Grid *grid = &clustering->nest->grids[level + 1];
    for (int axis = 0; axis < clustering->dimensions; axis++) {
        box.lo[axis] = size_max(box.lo[axis] - NESTING_GAP, 0) / 2;
        box.hi[axis] = size_divide_up(size_min(box.hi[axis] + NESTING_GAP, grid->cells[axis]), 2);
    }
    return box;
}

/* The hull of legal boxes is legal, and boxes only grow: that is why the order cannot matter. */
void clustering_add(Clustering *clustering, int level, Box box)
{
    if (level == coarsest_level(clustering))
        return;
    box = made_legal(&clustering->nest->grids[level + 1], box);
    Cluster *clusters = clustering->clusters[level];
    int *count = &clustering->counts[level];
    for (int before = -1; before != *count;) {
        before = *count;
        for (int i = *count - 1; i >= 0; i--) {
            if (!are_too_near(&clusters[i].box, &box))
                continue;
            if (box_encloses(clusters[i].box, box))
                return;
            box = box_hull(box, clusters[i].box);
            clusters[i] = clusters[--*count];
        }
    }
    clusters[(*count)++] = (Cluster){box, 0};
    clustering_add(clustering, level + 1, room_round(clustering, level, box));
}

int clustering_count(const Clustering *clustering)
{
    int count = 1;
    for (int level = 0; level < coarsest_level(clustering); level++)
        count += clustering->counts[level];
    return count;
}

/* By their low corners, which differ. */
static int compare_clusters(const void *first, const void *second)
{
    const int64_t *a = ((const Cluster *)first)->box.lo, *b = ((const Cluster *)second)->box.lo;
    for (int axis = 0; axis < 3; axis++)
        if (a[axis] != b[axis])
            return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

static void sort_clusters(Clustering *clustering)
{
    for (int level = 0; level < coarsest_level(clustering); level++)
        qsort(clustering->clusters[level], (size_t)clustering->counts[level], sizeof(Cluster),
              compare_clusters);
}

static double volume(Box box)
{
    return (double)(box.hi[0] - box.lo[0]) * (double)(box.hi[1] - box.lo[1]) *
           (double)(box.hi[2] - box.lo[2]);
}

/* Gives the hull of the cluster and its best partner. Waste counts updates, which halve with each level. */
static Box find_merger(const Clustering *clustering, int level, Cluster *cluster)
{
    Box best = cluster->box;
    double least = HUGE_VAL;
    const Cluster *clusters = clustering->clusters[level];
    for (const Cluster *other = clusters; other < clusters + clustering->counts[level]; other++) {
        const Box hull = box_hull(cluster->box, other->box);
        const double waste = volume(hull) - volume(cluster->box) - volume(other->box);
        if (other != cluster && waste < least) {
            least = waste;
            best = hull;
        }
    }
    cluster->least_waste = ldexp(least, -level);
    return best;
}

/* Only the most promising cluster has its waste recomputed, so that no merger has to compare every pair. */
static void try_cheapest_merger(Clustering *clustering)
{
    int cheapest_level = 0;
    Cluster *cheapest = clustering->clusters[0];
    for (int level = 0; level < coarsest_level(clustering); level++) {
        for (int i = 0; i < clustering->counts[level]; i++) {
            if (clustering->clusters[level][i].least_waste < cheapest->least_waste) {
                cheapest = &clustering->clusters[level][i];
                cheapest_level = level;
            }
        }
    }
    const double bound = cheapest->least_waste;
    const Box hull = find_merger(clustering, cheapest_level, cheapest);
    if (cheapest->least_waste <= bound)
        clustering_add(clustering, cheapest_level, hull);
}

static void append_zone(const Clustering *clustering, int level, Box box)
{
    Nest *nest = clustering->nest;
    Zone zone = {level, 0, box};
    while (nest->zones[zone.parent].level != level + 1 || !box_encloses(nest->zones[zone.parent].cells, box))
        zone.parent++;
    for (int axis = 0; axis < clustering->dimensions; axis++) {
        zone.cells.lo[axis] *= 2;
        zone.cells.hi[axis] *= 2;
    }
    nest->zones[nest->count++] = zone;
}

void clustering_finish(Clustering *clustering)
{
    /* Ties between mergers go by this order. */
    sort_clusters(clustering);
    while (clustering_count(clustering) > NEST_MAX_ZONES)
        try_cheapest_merger(clustering);
    sort_clusters(clustering);
    clustering->nest->count = 1;
    for (int level = coarsest_level(clustering) - 1; level >= 0; level--)
        for (int i = 0; i < clustering->counts[level]; i++)
            append_zone(clustering, level, clustering->clusters[level][i].box);
}
