/* Intersections of bodies with half-links. A half-link runs from a cell's centre to a face, edge or corner.
 * Bodies are traced against half-links, and each link is then put together from two. So both ends of a link
 * see the same hits, and the half-link beyond a tunnel face is that of whichever cell the ghost copies.
 *
 * Bodies include their surfaces: to touch is to hit, and a centre on the surface is solid. This rule
 * prefers no direction, so mirrored bodies give mirrored answers. */
#ifndef SQUALL_GEOMETRY_INTERSECT_HALF_LINKS_H
#define SQUALL_GEOMETRY_INTERSECT_HALF_LINKS_H

#include "geometry/intersect/cells.h"
#include "geometry/intersect/cut_cell.h"

enum { LINK_REST = LINK_COUNT / 2, HALF_LINK_LENGTH = FRACTION_UNITS / 2 };

/* Sets of links. */
enum {
    LINKS_ALL = (1 << LINK_COUNT) - 1,
    LINKS_ALONG_AXES = 1 << 4 | 1 << 10 | 1 << 12 | 1 << 14 | 1 << 16 | 1 << 22
};

/* How one facet or shape meets the half-links of a cell. */
typedef struct {
    bool covers_centre;
    uint32_t met;                                /* bit d: it meets the half-link along link d */
    uint8_t first[LINK_COUNT], last[LINK_COUNT]; /* from the centre, 0 to HALF_LINK_LENGTH */
} HalfLinks;

/* Called for cells that are met or covered; for several at once only if they are merely covered. Returns true
 * to stop the tracing. */
typedef bool HalfLinkVisitor(void *context, Box cells, const HalfLinks *half_links);

/* Makes tracing tell whether there is any such cell. */
static inline bool half_links_stop_at_first(void *context, Box cells, const HalfLinks *half_links)
{
    (void)context, (void)cells, (void)half_links;
    return true;
}

#endif
