/* Finds the patches of a mesh, across cracks too, and orients each consistently. */
#include <stdlib.h>

#include "base/union_find.h"
#include "geometry/repair/cracks.h"
#include "geometry/repair/repair.h"

/* Cracks are sought at growing widths, so that each closes before its own points could be confused.
 * The widest is a cell: the flow can pass through anything more. */
enum { NARROWEST_CRACK = 4, CRACK_GROWTH = 4, WIDEST_CRACK = POINT_UNITS };

/* Side 3 f + k of facet f runs from its corner k to the next. */
typedef struct {
    RepairedMesh *surface;
    Bounds flow;
    int32_t *joined;
    int32_t *facings; /* a union-find in which 2 f is facet f as it is, and 2 f + 1 the same reversed */
    uint8_t *kind;    /* a SideKind for each side */
    int32_t *open;    /* the sides that are SIDE_OPEN */
    int64_t open_count;
} Sides;

typedef struct {
    int32_t count;
    int32_t side[2]; /* the first two */
} EdgeUse;

/* The point at the start (0) or end (1) of a side. */
static int32_t side_point(const Sides *sides, int32_t side, int end)
{
    return sides->surface->facets[side / 3].corner[(side + end) % 3];
}

static int32_t joined_point(const Sides *sides, int32_t side, int end)
{
    return union_find_root(sides->joined, side_point(sides, side, end));
}

/* Facets agree if they run their common edge in opposite directions. Fails on a twist like Moebius's. */
static bool make_agree(Sides *sides, int32_t a, int32_t b)
{
    const int32_t facing = 2 * (a / 3);
    const int32_t agreeing = 2 * (b / 3) + (joined_point(sides, a, 0) == joined_point(sides, b, 0));
    if (union_find_root(sides->facings, facing) == union_find_root(sides->facings, agreeing ^ 1))
        return false;
    union_find_unite(sides->facings, facing, agreeing);
    union_find_unite(sides->facings, facing ^ 1, agreeing ^ 1);
    return true;
}

static void count_uses(Sides *sides, TripleSet *edges, EdgeUse *uses, SideKind pair_kind)
{
    for (int64_t i = 0; i < sides->open_count; i++) {
        const int32_t side = sides->open[i];
        const int32_t from = joined_point(sides, side, 0), to = joined_point(sides, side, 1);
        if (from == to) {
            sides->kind[side] = SIDE_CRACK;
            continue;
        }
        EdgeUse *use = &uses[triple_set_add(edges, edge_key(from, to, 0))];
        if (use->count < 2)
            use->side[use->count] = side;
        else if (pair_kind == SIDE_PAIRED)
            sides->kind[side] = sides->kind[use->side[0]] = sides->kind[use->side[1]] = SIDE_JUNCTION;
        use->count++;
    }
}

static void pair_uses(Sides *sides, const EdgeUse *uses, int64_t edge_count, SideKind pair_kind)
{
    for (const EdgeUse *use = uses; use < uses + edge_count; use++) {
        if (use->count == 2)
            sides->kind[use->side[0]] = sides->kind[use->side[1]] =
                make_agree(sides, use->side[0], use->side[1]) ? pair_kind : SIDE_JUNCTION;
        sides->surface->counts.non_manifold_edges += use->count > 2 && pair_kind == SIDE_PAIRED;
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < sides->open_count; i++)
        if (sides->kind[sides->open[i]] == SIDE_OPEN)
            sides->open[kept++] = sides->open[i];
    sides->open_count = kept;
}

/* Open sides that lie along one edge, two and no more, become `pair_kind`. */
static Status pair_open_sides(Sides *sides, SideKind pair_kind, Error *error)
{
    TripleSet edges = {0};
    EdgeUse *uses;
    Status status = ALLOCATE(uses, sides->open_count, error);
    if (status == STATUS_OK)
        status = triple_set_reserve(&edges, sides->open_count, error);
    if (status == STATUS_OK) {
        count_uses(sides, &edges, uses, pair_kind);
        pair_uses(sides, uses, edges.count, pair_kind);
    }
    free(uses);
    triple_set_free(&edges);
    return status;
}

static Status join_open_points(Sides *sides, int64_t width, Error *error)
{
    const RepairedMesh *surface = sides->surface;
    int32_t *candidates;
    TRY(ALLOCATE(candidates, surface->point_count, error));
    for (int64_t i = 0; i < sides->open_count; i++)
        for (int end = 0; end < 2; end++)
            candidates[joined_point(sides, sides->open[i], end)] = true;
    int64_t count = 0;
    for (int32_t point = 0; point < surface->point_count; point++)
        if (candidates[point])
            candidates[count++] = point;
    const Status status =
        cracks_join(surface->points, candidates, count, width, sides->flow, sides->joined, error);
    free(candidates);
    return status;
}

static Status pair_sides(Sides *sides, Error *error)
{
    sides->open_count = 3 * sides->surface->facet_count;
    TRY(union_find_create(&sides->facings, 2 * sides->surface->facet_count, error));
    TRY(ALLOCATE(sides->kind, sides->open_count, error));
    TRY(ALLOCATE(sides->open, sides->open_count, error));
    for (int32_t side = 0; side < sides->open_count; side++)
        sides->open[side] = side;
    TRY(pair_open_sides(sides, SIDE_PAIRED, error));
    for (int64_t width = NARROWEST_CRACK; width <= WIDEST_CRACK && sides->open_count > 0;
         width *= CRACK_GROWTH) {
        TRY(join_open_points(sides, width, error));
        TRY(pair_open_sides(sides, SIDE_CRACK, error));
    }
    sides->surface->counts.open_edges = sides->open_count;
    return STATUS_OK;
}

static int64_t number_patches(Sides *sides)
{
    Facet *facets = sides->surface->facets;
    int32_t count = 0;
    for (int32_t facet = 0; facet < sides->surface->facet_count; facet++) {
        const int32_t first = union_find_root(sides->facings, 2 * facet) / 2;
        facets[facet].piece = first == facet ? count++ : facets[first].piece;
    }
    return count;
}

static bool opposes_first_facet(Sides *sides, int32_t facet)
{
    return union_find_root(sides->facings, 2 * facet) % 2 == 1;
}

/* Before reversing any facet, which would renumber its sides. */
static void add_to_boundary(const Sides *sides, int32_t facet, bool reversed, Boundary *boundary)
{
    for (int32_t side = 3 * facet; side < 3 * facet + 3; side++)
        if (sides->kind[side] != SIDE_PAIRED)
            boundary->edges[boundary->count++] =
                (BoundaryEdge){side_point(sides, side, reversed), side_point(sides, side, !reversed), facet,
                               sides->surface->facets[facet].piece, sides->kind[side]};
}

static Status orient_patches(Sides *sides, Patches *patches, Error *error)
{
    RepairedMesh *surface = sides->surface;
    int64_t unpaired = 0;
    for (int64_t side = 0; side < 3 * surface->facet_count; side++)
        unpaired += sides->kind[side] != SIDE_PAIRED;
    TRY(ALLOCATE(patches->boundary.edges, unpaired, error));
    double *opposed_area; /* less that which agrees with the patch's first facet */
    TRY(ALLOCATE(opposed_area, patches->count, error));
    for (int32_t i = 0; i < surface->facet_count; i++) {
        const Facet *facet = &surface->facets[i];
        const double area = facet->two_sided ? 0 : facet_area_within(surface, facet, bounds_everywhere());
        opposed_area[facet->piece] += opposes_first_facet(sides, i) ? area : -area;
    }
    for (int32_t i = 0; i < surface->facet_count; i++) {
        const bool reversed = opposes_first_facet(sides, i) != (opposed_area[surface->facets[i].piece] > 0);
        add_to_boundary(sides, i, reversed, &patches->boundary);
        if (reversed)
            facet_reverse(&surface->facets[i]);
    }
    free(opposed_area);
    return boundary_cancel(&patches->boundary, error);
}

Status patches_find(RepairedMesh *surface, Bounds flow, Patches *patches, Error *error)
{
    TRY(union_find_create(&patches->joined, surface->point_count, error));
    Sides sides = {.surface = surface, .flow = flow, .joined = patches->joined};
    Status status = pair_sides(&sides, error);
    if (status == STATUS_OK) {
        patches->count = number_patches(&sides);
        status = orient_patches(&sides, patches, error);
    }
    free(sides.facings);
    free(sides.kind);
    free(sides.open);
    return status;
}
