#include "geometry/rim.h"

#include <stdlib.h>

#include "base/memory.h"

static int direction(const RimEdge *edge)
{
    return (edge->from < edge->to) - (edge->from > edge->to);
}

static void keep_surplus(Rim *rim, TripleSet *edges, int32_t *surplus)
{
    for (int64_t i = 0; i < rim->count; i++) {
        const RimEdge *edge = &rim->edges[i];
        surplus[triples_add(edges, edge_key(edge->from, edge->to, edge->group))] += direction(edge);
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < rim->count; i++) {
        const RimEdge *edge = &rim->edges[i];
        int32_t *left = &surplus[triples_find(edges, edge_key(edge->from, edge->to, edge->group))];
        if (*left * direction(edge) > 0) {
            *left -= direction(edge);
            rim->edges[kept++] = *edge;
        }
    }
    rim->count = kept;
}

Status rim_cancel(Rim *rim, Error *error)
{
    if (rim->count == 0)
        return STATUS_OK;
    TripleSet edges = {0};
    int32_t *surplus;
    Status status = ALLOCATE(surplus, rim->count, error);
    if (status == STATUS_OK)
        status = triples_reserve(&edges, rim->count, error);
    if (status == STATUS_OK)
        keep_surplus(rim, &edges, surplus);
    free(surplus);
    triples_free(&edges);
    return status;
}
