#include "geometry/repair/boundary_edges.h"

#include <stdlib.h>

#include "base/memory.h"

static int direction(const BoundaryEdge *edge)
{
    return (edge->from < edge->to) - (edge->from > edge->to);
}

static void keep_surplus(Boundary *boundary, TripleSet *edges, int32_t *surplus)
{
    for (int64_t i = 0; i < boundary->count; i++) {
        const BoundaryEdge *edge = &boundary->edges[i];
        surplus[triple_set_add(edges, edge_key(edge->from, edge->to, edge->group))] += direction(edge);
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < boundary->count; i++) {
        const BoundaryEdge *edge = &boundary->edges[i];
        int32_t *left = &surplus[triple_set_find(edges, edge_key(edge->from, edge->to, edge->group))];
        if (*left * direction(edge) > 0) {
            *left -= direction(edge);
            boundary->edges[kept++] = *edge;
        }
    }
    boundary->count = kept;
}

Status boundary_cancel(Boundary *boundary, Error *error)
{
    TripleSet edges = {0};
    int32_t *surplus;
    Status status = ALLOCATE(surplus, boundary->count, error);
    if (status == STATUS_OK)
        status = triple_set_reserve(&edges, boundary->count, error);
    if (status == STATUS_OK)
        keep_surplus(boundary, &edges, surplus);
    free(surplus);
    triple_set_free(&edges);
    return status;
}
