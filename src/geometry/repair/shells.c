/* Classifies each piece as a shell or a sheet, and orients the shells outwards. */
#include <stdlib.h>

#include "base/memory.h"
#include "geometry/mesh/clip.h"
#include "geometry/repair/repair.h"

/* The largest ratio of hole area to surface area that a shell may have. A cube without one face has 1/5 and
 * is solid; a hemisphere has 1/2 and is a cup. Cracks are too narrow for the flow, and do not count. */
static const double most_open = 0.25;

/* Keeps round proportions off that limit, where the rounding to a grid would decide. */
static const double rounding_margin = 1.01;

/* A tube's ends face within 60 degrees of the wind, and are at least this share of its mean section. */
static const double least_end_cosine = 0.5, least_end_share = 0.25;

/* The part of one hole that is in the flow, and faces one way along the stream. */
typedef struct {
    double area;
    Vec3 moment; /* the area times its centroid */
} Opening;

typedef struct {
    HoleRule rule;
    Opening ends[2]; /* the largest that face each way */
    bool exists, is_appendage, has_fillers;
    bool opens_upstream, opens_downstream;
    double area, filler_area, hole_area; /* within the flow; the last is without cracks */
    Point anchor;            /* any point of the piece: volumes taken from a distant one would cancel badly */
    double volume_times_six; /* which is exact for small meshes */
} Piece;

static bool is_open_tube(const Piece *piece)
{
    const Opening *ends = piece->ends;
    const double least = fmin(ends[0].area, ends[1].area);
    if (least == 0)
        return false;
    const double length = vec3_length(vec3_subtract(vec3_scale(ends[0].moment, 1 / ends[0].area),
                                                    vec3_scale(ends[1].moment, 1 / ends[1].area)));
    return length > POINT_UNITS && least * length >= least_end_share * fabs(piece->volume_times_six) / 6;
}

/* Its fillers lie on it, and leave it no thicker than the rounding of its points. */
static bool has_no_volume(const Piece *piece)
{
    return piece->filler_area > piece->area / 2 && fabs(piece->volume_times_six) / 6 <= piece->area;
}

static bool is_shell(const Piece *piece)
{
    const bool runs_through_tunnel = piece->opens_upstream && piece->opens_downstream;
    if (piece->is_appendage)
        return false;
    if (piece->rule == HOLES_SMALL)
        return !runs_through_tunnel && piece->hole_area <= most_open * piece->area;
    if (piece->rule == HOLES_CLOSE || has_no_volume(piece))
        return !has_no_volume(piece);
    if (piece->rule == HOLES_OPEN)
        return !runs_through_tunnel && piece->hole_area == 0;
    return !runs_through_tunnel && !is_open_tube(piece) &&
           piece->hole_area <= rounding_margin * most_open * piece->area;
}

static void end_hole(Opening hole[2], Piece *piece)
{
    for (int way = 0; way < 2; way++) {
        if (hole[way].area > piece->ends[way].area)
            piece->ends[way] = hole[way];
        hole[way] = (Opening){0};
    }
}

static void measure_filler(const RepairedMesh *surface, const Facet *filler, Bounds flow, Vec3 stream,
                           Opening hole[2], Piece *piece)
{
    Vec3 corner[3];
    facet_positions(surface, filler, 1, corner);
    const Polygon within = clip_triangle(corner, flow);
    const Vec3 normal = polygon_area_vector(&within);
    const double area = vec3_length(normal);
    piece->has_fillers = true;
    piece->filler_area += area;
    if (filler->bridges)
        return;

    Bounds upstream = flow, downstream = flow;
    upstream.min.v[0] = -HUGE_VAL;
    upstream.max.v[0] = flow.min.v[0];
    downstream.min.v[0] = flow.max.v[0];
    downstream.max.v[0] = HUGE_VAL;
    piece->hole_area += area;
    piece->opens_upstream |= facet_area_within(surface, filler, upstream) > 0;
    piece->opens_downstream |= facet_area_within(surface, filler, downstream) > 0;
    if (fabs(vec3_dot(normal, stream)) <= least_end_cosine * area)
        return;
    Opening *opening = &hole[vec3_dot(normal, stream) > 0];
    opening->area += area;
    opening->moment = vec3_add(opening->moment, vec3_scale(polygon_centroid(&within), area));
}

static double cone_volume_times_six(Point apex, const Point corner[3])
{
    Vec3 arm[3];
    for (int i = 0; i < 3; i++)
        arm[i] = point_position(point_subtract(corner[i], apex));
    return vec3_dot(arm[0], vec3_cross(arm[1], arm[2]));
}

/* Backwards, since the fillers come last and only a piece that has some needs its area. */
static void measure_pieces(const RepairedMesh *surface, HoleRules rules, Bounds flow, Piece *pieces)
{
    Opening hole[2] = {{0}};
    for (int64_t i = surface->facet_count - 1; i >= 0; i--) {
        const Facet *facet = &surface->facets[i];
        Piece *piece = &pieces[facet->piece];
        Point corner[3];
        facet_corners(surface, facet, corner);
        if (!piece->exists)
            *piece = (Piece){.exists = true, .is_appendage = facet->role == FACET_SHEET, .anchor = corner[0]};
        piece->volume_times_six += cone_volume_times_six(piece->anchor, corner);
        if (piece->rule == HOLES_AUTO)
            piece->rule = rules.bodies[facet->body].holes;
        if (facet->role == FACET_FILLER)
            measure_filler(surface, facet, flow, rules.stream, hole, piece);
        else if (piece->has_fillers)
            piece->area += facet_area_within(surface, facet, flow);
        if (facet->begins_hole)
            end_hole(hole, piece);
    }
}

static void apply_roles(RepairedMesh *surface, const Piece *pieces)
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
        surface->counts.reversed_triangles +=
            facet.reversed && !facet.two_sided && facet.role != FACET_FILLER;
        surface->facets[kept++] = facet;
    }
    surface->facet_count = kept;
}

Status shells_classify(RepairedMesh *surface, HoleRules rules, int64_t piece_count, Bounds flow, Error *error)
{
    Piece *pieces;
    TRY(ALLOCATE(pieces, piece_count, error));
    measure_pieces(surface, rules, flow, pieces);
    apply_roles(surface, pieces);
    for (const Piece *piece = pieces; piece < pieces + piece_count; piece++) {
        if (piece->exists && is_shell(piece)) {
            surface->counts.shells++;
            surface->counts.filled_shells += piece->filler_area > 0;
            surface->counts.volume += fabs(piece->volume_times_six) / 6;
        } else {
            surface->counts.sheets += piece->exists;
            surface->counts.ducts +=
                piece->rule == HOLES_AUTO && !has_no_volume(piece) && is_open_tube(piece);
        }
    }
    free(pieces);
    return STATUS_OK;
}
