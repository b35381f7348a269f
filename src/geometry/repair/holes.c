/* Closes holes and cracks with filler facets.
 *
 * Fillers count with their sign, so any that span the boundary edges will close a shell, even if they
 * overlap. Care goes only into keeping them small and near the hole. */
#include <stdlib.h>

#include "base/union_find.h"
#include "geometry/repair/repair.h"

/* Edges are numbered from 1 here, so that zeroed memory means none. */
typedef struct {
    RepairedMesh *surface;
    const Boundary *boundary;
    int32_t *first_from; /* for each point, a list of the unused edges that leave it */
    int32_t *next_from;
    int32_t *place_on_path; /* for each point, from 1 */
    BoundaryEdge *path;
} Walk;

/* The filler belongs to the piece and body of the facet beside it. */
static void add_filler(RepairedMesh *surface, int32_t beside, int32_t a, int32_t b, int32_t c)
{
    const Facet *neighbour = &surface->facets[beside];
    if (a != b && b != c && c != a)
        surface->facets[surface->facet_count++] = (Facet){
            .corner = {a, b, c}, .piece = neighbour->piece, .body = neighbour->body, .role = FACET_FILLER};
}

/* Extends the surface from each boundary edge to the roots of its two points. The sides of a crack then lie
 * on each other. */
static void bridge_cracks(RepairedMesh *surface, Patches *patches)
{
    const int64_t first = surface->facet_count;
    for (BoundaryEdge *edge = patches->boundary.edges;
         edge < patches->boundary.edges + patches->boundary.count; edge++) {
        const int32_t from = union_find_root(patches->joined, edge->from);
        const int32_t to = union_find_root(patches->joined, edge->to);
        add_filler(surface, edge->facet, edge->to, edge->from, from);
        add_filler(surface, edge->facet, edge->to, from, to);
        edge->from = from;
        edge->to = to;
    }
    for (int64_t i = first; i < surface->facet_count; i++)
        surface->facets[i].bridges = true;
}

/* The cosine of the turn from one edge to the next: -1 is straight back. */
static double straightness(const RepairedMesh *surface, const BoundaryEdge *before, const BoundaryEdge *after)
{
    const Point *points = surface->points;
    return vec3_dot(vec3_unit(point_position(point_subtract(points[before->to], points[before->from]))),
                    vec3_unit(point_position(point_subtract(points[after->to], points[after->from]))));
}

static int64_t sharpest_corner(const RepairedMesh *surface, const BoundaryEdge *loop, int64_t count)
{
    int64_t sharpest = 0;
    double least = HUGE_VAL;
    for (int64_t i = 0; i < count; i++) {
        const double turn = straightness(surface, &loop[(i + count - 1) % count], &loop[i]);
        if (turn < least) {
            least = turn;
            sharpest = i;
        }
    }
    return sharpest;
}

/* Zips the loop up from its sharpest corner, always by the shorter diagonal. Unlike a fan, this follows a
 * slit round a bend. */
static void fill_loop(RepairedMesh *surface, const BoundaryEdge *loop, int64_t count)
{
    const Point *points = surface->points;
    const int64_t first = surface->facet_count;
    int64_t ahead = sharpest_corner(surface, loop, count), behind = ahead + count - 1;
    while (behind - ahead > 1) {
        const BoundaryEdge *front = &loop[ahead % count], *back = &loop[(behind - 1) % count];
        if (point_distance(points[front->to], points[back->to]) <=
            point_distance(points[front->from], points[back->from])) {
            add_filler(surface, front->facet, back->to, front->to, front->from);
            ahead++;
        } else {
            add_filler(surface, back->facet, back->to, back->from, front->from);
            behind--;
        }
    }
    if (surface->facet_count > first)
        surface->facets[first].begins_hole = true;
}

/* Where several slits meet, the sharpest turn stays with the same one. */
static BoundaryEdge take_edge(Walk *walk, int32_t point, const BoundaryEdge *before)
{
    enum { MOST_COMPARED = 32 }; /* keeps a point with very many edges from taking quadratic time */
    int32_t *best = &walk->first_from[point], *link = best;
    const BoundaryEdge *edges = walk->boundary->edges;
    for (int i = 0; before && *link && i < MOST_COMPARED; i++, link = &walk->next_from[*link - 1])
        if (straightness(walk->surface, before, &edges[*link - 1]) <
            straightness(walk->surface, before, &edges[*best - 1]))
            best = link;
    const int32_t taken = *best - 1;
    *best = walk->next_from[taken];
    return edges[taken];
}

/* Follows the boundary edges, and fills a loop whenever the path meets itself. It can get stuck only at the
 * start. */
static void walk_from(Walk *walk, int32_t point)
{
    int32_t length = 0;
    while (walk->first_from[point]) {
        walk->path[length] = take_edge(walk, point, length > 0 ? &walk->path[length - 1] : NULL);
        walk->place_on_path[point] = ++length;
        point = walk->path[length - 1].to;
        const int32_t loop_start = walk->place_on_path[point] - 1;
        if (loop_start < 0)
            continue;
        fill_loop(walk->surface, walk->path + loop_start, length - loop_start);
        while (length > loop_start)
            walk->place_on_path[walk->path[--length].from] = 0;
    }
}

static Status fill_loops(Walk *walk, Error *error)
{
    const Boundary *boundary = walk->boundary;
    TRY(ALLOCATE(walk->first_from, walk->surface->point_count, error));
    TRY(ALLOCATE(walk->place_on_path, walk->surface->point_count, error));
    TRY(ALLOCATE(walk->next_from, boundary->count, error));
    TRY(ALLOCATE(walk->path, boundary->count, error));
    for (int32_t i = 0; i < boundary->count; i++) {
        walk->next_from[i] = walk->first_from[boundary->edges[i].from];
        walk->first_from[boundary->edges[i].from] = i + 1;
    }
    for (int32_t i = 0; i < boundary->count; i++)
        walk_from(walk, boundary->edges[i].from);
    return STATUS_OK;
}

Status holes_fill(RepairedMesh *surface, Patches *patches, Error *error)
{
    if (patches->boundary.count == 0)
        return STATUS_OK;
    /* Each edge needs at most two fillers for its bridge and one in its loop. */
    TRY(RESERVE(surface->facets, surface->facet_capacity, surface->facet_count + 3 * patches->boundary.count,
                error));
    bridge_cracks(surface, patches);
    TRY(boundary_cancel(&patches->boundary, error));
    Walk walk = {.surface = surface, .boundary = &patches->boundary};
    const Status status = fill_loops(&walk, error);
    free(walk.first_from);
    free(walk.place_on_path);
    free(walk.next_from);
    free(walk.path);
    return status;
}
