/* Where three patches or more meet, their edges cannot tell which way each faces. A half that was mirrored
 * without reversing its triangles would stay inside out, so there each patch's own volume decides. */
#include <stdlib.h>

#include "base/memory.h"
#include "geometry/repair/repair.h"

typedef struct {
    int64_t edges, unbalanced_edges; /* the latter are junctions of an odd number of patches */
    Vec3 rim_sum;
    double volume_times_six; /* of the cone from the middle of its rim */
} Compartment;

static void count_edges(const RepairedMesh *surface, const Boundary *boundary, TripleSet *keys, int32_t *uses,
                        Compartment *compartments)
{
    const BoundaryEdge *end = boundary->edges + boundary->count;
    for (const BoundaryEdge *edge = boundary->edges; edge < end; edge++)
        uses[triple_set_add(keys, edge_key(edge->from, edge->to, 0))]++;
    for (const BoundaryEdge *edge = boundary->edges; edge < end; edge++) {
        Compartment *own = &compartments[edge->group];
        own->edges++;
        own->unbalanced_edges += edge->kind == SIDE_JUNCTION &&
                                 uses[triple_set_find(keys, edge_key(edge->from, edge->to, 0))] % 2 != 0;
        own->rim_sum = vec3_add(own->rim_sum, point_position(surface->points[edge->from]));
    }
}

static void measure_volumes(const RepairedMesh *surface, Compartment *compartments)
{
    for (const Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++) {
        Compartment *own = &compartments[facet->piece];
        if (own->edges == 0 || own->unbalanced_edges < own->edges)
            continue;
        Vec3 arm[3];
        facet_positions(surface, facet, 1, arm);
        for (int i = 0; i < 3; i++)
            arm[i] = vec3_subtract(arm[i], vec3_scale(own->rim_sum, 1 / (double)own->edges));
        own->volume_times_six += vec3_dot(arm[0], vec3_cross(arm[1], arm[2]));
    }
}

static void turn_outwards(RepairedMesh *surface, Boundary *boundary, const Compartment *compartments)
{
    for (Facet *facet = surface->facets; facet < surface->facets + surface->facet_count; facet++)
        if (compartments[facet->piece].volume_times_six < 0)
            facet_reverse(facet);
    for (BoundaryEdge *edge = boundary->edges; edge < boundary->edges + boundary->count; edge++)
        if (compartments[edge->group].volume_times_six < 0)
            *edge = (BoundaryEdge){edge->to, edge->from, edge->facet, edge->group, edge->kind};
}

Status compartments_orient(RepairedMesh *surface, Patches *patches, Error *error)
{
    Boundary *boundary = &patches->boundary;
    TripleSet keys = {0};
    int32_t *uses = NULL;
    Compartment *compartments;
    Status status = ALLOCATE(compartments, patches->count, error);
    if (status == STATUS_OK)
        status = ALLOCATE(uses, boundary->count, error);
    if (status == STATUS_OK)
        status = triple_set_reserve(&keys, boundary->count, error);
    if (status == STATUS_OK) {
        count_edges(surface, boundary, &keys, uses, compartments);
        measure_volumes(surface, compartments);
        turn_outwards(surface, boundary, compartments);
    }
    free(compartments);
    free(uses);
    triple_set_free(&keys);
    return status;
}
