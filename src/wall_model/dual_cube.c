#include "wall_model/dual_cube.h"

enum { ALL_CORNERS = (1 << CUBE_CORNERS) - 1 };

static const double least_cosine = 1e-3; /* gives a link that grazes the wall a share of it */

static bool is_cut(const CubeCorner *corners, int from, int to)
{
    return corners[from].cut >> to & 1;
}

/* The corners among `allowed` that open links join to this one. */
static unsigned joined_to(const CubeCorner *corners, int corner, unsigned allowed)
{
    unsigned joined = 1U << corner;
    for (unsigned done = 0; done != joined;) {
        const int next = __builtin_ctz(joined & ~done);
        done |= 1U << next;
        joined |= allowed & ~(unsigned)corners[next].cut;
    }
    return joined;
}

static double fraction_to(const CubeCorner *corners, int from, int to)
{
    return is_cut(corners, from, to) ? corners[from].fraction[to] : 0.5;
}

/* Three corners of a face share all of it but the polygon through the three hits round the fourth. */
static double share_of_three(const CubeCorner *corners, int corner, int missing, int p, int q)
{
    const int opposite = missing ^ p ^ q;
    const double open =
        1 -
        (1 - fraction_to(corners, opposite, missing)) *
            (2 - (fraction_to(corners, missing ^ p, missing) + fraction_to(corners, missing ^ q, missing))) /
            2;
    return open < 0.75 ? open / 3 : corner == opposite ? 0.25 : (open - 0.25) / 2;
}

/* A corner's share of the open area of the face whose edges change these two bits of its number. It depends
 * on that face alone, so the next cube agrees. */
static double face_share(const CubeCorner *corners, int corner, int p, int q)
{
    const unsigned face = 1U << corner | 1U << (corner ^ p) | 1U << (corner ^ q) | 1U << (corner ^ p ^ q);
    const unsigned joined = joined_to(corners, corner, face);
    const double along_p = fraction_to(corners, corner, corner ^ p),
                 along_q = fraction_to(corners, corner, corner ^ q);
    if (joined == face)
        return 0.25;
    if (__builtin_popcount(joined) == 3)
        return share_of_three(corners, corner, __builtin_ctz(face & ~joined), p, q);
    if (joined >> (corner ^ p) & 1)
        return along_q / 2;
    if (joined >> (corner ^ q) & 1)
        return along_p / 2;
    return fraction_to(corners, corner, corner ^ p ^ q) * (along_p + along_q) / 2;
}

/* A link's area, over the cubes that share it. */
static Vec3 link_vector_area(int from, int to)
{
    const int link = cube_link(from, to), cubes = CUBE_CORNERS >> __builtin_popcount((unsigned)(from ^ to));
    return vec3_scale(vec3(link_step(link, 0), link_step(link, 1), link_step(link, 2)),
                      link_area(link) / (double)(LINK_AREA_UNITS * cubes));
}

/* One corner's links, before the cube is closed. */
typedef struct {
    Vec3 wall[CUBE_CORNERS];
    double weight[CUBE_CORNERS], total_weight;
    Vec3 unmatched; /* the area that enters through the cube's faces, and that no link or wall takes up */
} CornerBalance;

static CornerBalance balance_corner(const CubeCorner *corners, int corner)
{
    CornerBalance balance = {0};
    for (int axis = 0; axis < 3; axis++)
        balance.unmatched.v[axis] = cube_step(corner, corner ^ 7, axis) *
                                    face_share(corners, corner, 4 >> (axis + 1) % 3, 4 >> (axis + 2) % 3);
    for (int change = 1; change < CUBE_CORNERS; change++) {
        const int to = corner ^ change;
        const Vec3 area = link_vector_area(corner, to), normal = corners[corner].normal[to];
        if (!is_cut(corners, corner, to)) {
            balance.unmatched = vec3_subtract(balance.unmatched, area);
            continue;
        }
        const double projected = fabs(vec3_dot(area, normal)), coverage = vec3_length(normal);
        balance.wall[to] = vec3_scale(normal, coverage > 0 ? projected / coverage : 0);
        balance.weight[to] = fmax(projected, least_cosine * vec3_length(area));
        balance.total_weight += balance.weight[to];
        balance.unmatched = vec3_add(balance.unmatched, balance.wall[to]);
    }
    return balance;
}

/* What the joined corners cannot match among them is wall. The rest passes from one to another. */
CubeClosure dual_cube_close(const CubeCorner corners[CUBE_CORNERS], int corner)
{
    const unsigned joined = joined_to(corners, corner, ALL_CORNERS);
    CubeClosure closure = {.is_whole = joined == ALL_CORNERS};
    if (!corners[corner].cut)
        return closure;
    CornerBalance balances[CUBE_CORNERS];
    int members[CUBE_CORNERS], count = 0;
    Vec3 unmatched = {{0}};
    double weight = 0;
    for (int i = 0; i < CUBE_CORNERS; i++) {
        if (!(joined >> i & 1) || !corners[i].cut)
            continue;
        members[count++] = i;
        balances[i] = balance_corner(corners, i);
        unmatched = vec3_add(unmatched, balances[i].unmatched);
        weight += balances[i].total_weight;
    }
    Vec3 passed[CUBE_CORNERS] = {{{0}}};
    for (const int *i = members; i < members + count; i++)
        passed[*i] =
            vec3_subtract(balances[*i].unmatched, vec3_scale(unmatched, balances[*i].total_weight / weight));
    for (const int *i = members; i < members + count; i++)
        closure.aperture[*i] = vec3_scale(vec3_subtract(passed[corner], passed[*i]), 1.0 / count);
    const CornerBalance own = balance_corner(corners, corner);
    for (int to = 0; to < CUBE_CORNERS; to++)
        closure.wall[to] = vec3_subtract(own.wall[to], vec3_scale(unmatched, own.weight[to] / weight));
    return closure;
}
