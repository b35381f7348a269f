/* Turns any boxes into zones that keep the rules of nest.h. The order in which they come makes no difference.
 * Every box here is in the cells of its level's parent. */
#ifndef SQUALL_GRID_CLUSTERING_H
#define SQUALL_GRID_CLUSTERING_H

#include "base/error.h"
#include "grid/nest.h"

typedef struct {
    Box box;
    double least_waste; /* no merger with an older cluster of its level wastes less */
} Cluster;

/* Starts as {0}. After each call the clusters keep every rule, except the limit on their number. */
typedef struct {
    Nest *nest;
    int dimensions;
    Cluster *clusters[NEST_MAX_LEVELS];
    int counts[NEST_MAX_LEVELS];
} Clustering;

/* There is room for `sites` separate places. Boxes that overlap count as one, whatever their levels. The
 * caller frees the clustering whatever the outcome. */
MUST_CHECK Status clustering_create(Clustering *clustering, Nest *nest, int dimensions, int sites,
                                    Error *error);
void clustering_free(Clustering *clustering);

/* The box must be in the tunnel, and may have zero thickness. On the coarsest level it changes nothing. */
void clustering_add(Clustering *clustering, int level, Box box);

/* The number of zones, including the first, which is the tunnel. */
int clustering_count(const Clustering *clustering);

/* Merges clusters until there are few enough, and puts them into the nest. */
void clustering_finish(Clustering *clustering);

#endif
