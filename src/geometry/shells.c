#include <stdlib.h>

#include "base/memory.h"
#include "geometry/repair.h"

/* The most hole that a shell may have for its area. A cube without one face has 1/5 and is solid; a
 * hemisphere has 1/2 and is a cup. Cracks are too narrow for the flow, and do not count. */
#define MOST_OPEN 0.25

typedef struct {
    bool exists, is_appendage, has_fillers, has_fillers_in_flow;
    bool opens_upstream, opens_downstream;
    double area, hole_area;  /* within the flow */
    Point anchor;            /* any point of the piece: volumes taken from a distant one would cancel badly */
    double volume_times_six; /* which is exact for small meshes */
} Piece;

static bool is_shell(const Piece *piece)
{
    const bool is_duct = piece->opens_upstream && piece->opens_downstream;
    return !piece->is_appendage && !is_duct && piece->hole_area <= MOST_OPEN * piece->area;
}

static void measure_filler(const Surface *surface, const Facet *filler, Bounds flow, Piece *piece)
{
    Bounds upstream = flow, downstream = flow;
    upstream.min.v[0] = -HUGE_VAL;
    upstream.max.v[0] = flow.min.v[0];
    downstream.min.v[0] = flow.max.v[0];
    downstream.max.v[0] = HUGE_VAL;
    piece->has_fillers = true;
    const double area = surface_area_within(surface, filler, flow);
    piece->has_fillers_in_flow |= area > 0;
    if (filler->bridges)
        return;
    piece->hole_area += area;
    piece->opens_upstream |= surface_area_within(surface, filler, upstream) > 0;
    piece->opens_downstream |= surface_area_within(surface, filler, downstream) > 0;
}

static double cone_volume_times_six(Point apex, const Point corner[3])
{
    Vec3 arm[3];
    for (int i = 0; i < 3; i++)
        arm[i] = point_position(point_subtract(corner[i], apex));
    return vec3_dot(arm[0], vec3_cross(arm[1], arm[2]));
}

/* Backwards, since the fillers come last and only a piece that has some needs its area. */
static void measure_pieces(const Surface *surface, Bounds flow, Piece *pieces)
{
    for (int64_t i = surface->facet_count - 1; i >= 0; i--) {
        const Facet *facet = &surface->facets[i];
        Piece *piece = &pieces[facet->piece];
        Point corner[3];
        surface_corners(surface, facet, corner);
        if (!piece->exists)
            *piece = (Piece){.exists = true, .is_appendage = facet->role == FACET_SHEET, .anchor = corner[0]};
        piece->volume_times_six += cone_volume_times_six(piece->anchor, corner);
        if (facet->role == FACET_FILLER)
            measure_filler(surface, facet, flow, piece);
        else if (piece->has_fillers)
            piece->area += surface_area_within(surface, facet, flow);
    }
}

static void apply_verdicts(Surface *surface, const Piece *pieces)
{
    int64_t kept = 0;
    for (int64_t i = 0; i < surface->facet_count; i++) {
        Facet facet = surface->facets[i];
        const Piece *piece = &pieces[facet.piece];
        if (!is_shell(piece) && facet.role == FACET_FILLER)
            continue;
        if (!is_shell(piece))
            facet.role = FACET_SHEET;
        else if (piece->volume_times_six < 0)
            facet_reverse(&facet);
        surface->census.reversed_triangles +=
            facet.reversed && !facet.two_sided && facet.role != FACET_FILLER;
        surface->facets[kept++] = facet;
    }
    surface->facet_count = kept;
}

Status shells_judge(Surface *surface, int64_t piece_count, Bounds flow, Error *error)
{
    Piece *pieces;
    TRY(ALLOCATE(pieces, piece_count, error));
    measure_pieces(surface, flow, pieces);
    apply_verdicts(surface, pieces);
    for (const Piece *piece = pieces; piece < pieces + piece_count; piece++) {
        if (piece->exists && is_shell(piece)) {
            surface->census.shells++;
            surface->census.filled_shells += piece->has_fillers_in_flow;
            surface->census.volume += fabs(piece->volume_times_six) / 6;
        } else {
            surface->census.sheets += piece->exists;
        }
    }
    free(pieces);
    return STATUS_OK;
}
