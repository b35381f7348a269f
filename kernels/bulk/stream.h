/* Streaming without populations. D3Q27 is the product of three D1Q3 lattices, so a cell's 27 moments stream
 * one axis at a time: split into what stays and what moves, exchange, and join again. The rest state streams
 * onto itself, so it is left out throughout, which preserves precision. */

/* The nine lines of moments along one axis, split. `up` and `down` are doubled. */
typedef struct {
    vreal stay[9], up[9], down[9];
} Parts;

/* Hermite moments h[a][b][c] of a cell whose cumulants above second order vanish, by Stein's lemma. */
INLINE void expand(const vreal q[MOMENTS], vreal h[3][3][3])
{
    const vreal xy[3] = {CONSTANT(0.0), q[SXY], q[SXY] + q[SXY]};
    const vreal xz[3] = {CONSTANT(0.0), q[SXZ], q[SXZ] + q[SXZ]};
    const vreal yz[3] = {CONSTANT(0.0), q[SYZ], q[SYZ] + q[SYZ]};
    h[0][0][0] = q[DENSITY] + CONSTANT(1.0);
    h[0][0][1] = q[UZ] * h[0][0][0];
    h[0][0][2] = FMA(q[UZ], h[0][0][1], q[SZZ] * h[0][0][0]);
    UNROLL
    for (int k = 3; k < 9; k++) {
        const int b = k / 3, c = k % 3;
        vreal moment = q[UY] * h[0][b - 1][c];
        if (b == 2)
            moment = FMA(q[SYY], h[0][0][c], moment);
        if (c > 0)
            moment = FMA(yz[c], h[0][b - 1][c - 1], moment);
        h[0][b][c] = moment;
    }
    UNROLL
    for (int k = 9; k < 27; k++) {
        const int a = k / 9, b = k / 3 % 3, c = k % 3;
        vreal moment = q[UX] * h[a - 1][b][c];
        if (a == 2)
            moment = FMA(q[SXX], h[0][b][c], moment);
        if (b > 0)
            moment = FMA(xy[b], h[a - 1][b - 1][c], moment);
        if (c > 0)
            moment = FMA(xz[c], h[a - 1][b][c - 1], moment);
        h[a][b][c] = moment;
    }
    h[0][0][0] = q[DENSITY];
}

INLINE void split(vreal h0, vreal h1, vreal h2, vreal *stay, vreal *up, vreal *down)
{
    const vreal moving = FMA(h0, THIRD, h2);
    *stay = h0 - moving;
    *up = moving + h1;
    *down = moving - h1;
}

/* Gives raw moments; m1 and m2 come out doubled. */
INLINE void join(vreal stay, vreal up, vreal down, vreal *m0, vreal *m1, vreal *m2)
{
    *m2 = up + down;
    *m1 = up - down;
    *m0 = FMA(*m2, CONSTANT(0.5), stay);
}

INLINE void split_x(vreal h[3][3][3], Parts *parts)
{
    UNROLL
    for (int k = 0; k < 9; k++)
        split(h[0][k / 3][k % 3], h[1][k / 3][k % 3], h[2][k / 3][k % 3], &parts->stay[k], &parts->up[k],
              &parts->down[k]);
}

INLINE void join_x(const Parts *parts, vreal h[3][3][3])
{
    UNROLL
    for (int k = 0; k < 9; k++)
        join(parts->stay[k], parts->up[k], parts->down[k], &h[0][k / 3][k % 3], &h[1][k / 3][k % 3],
             &h[2][k / 3][k % 3]);
}

INLINE void split_y(vreal h[3][3][3], Parts *parts)
{
    UNROLL
    for (int k = 0; k < 9; k++)
        split(h[k / 3][0][k % 3], h[k / 3][1][k % 3], h[k / 3][2][k % 3], &parts->stay[k], &parts->up[k],
              &parts->down[k]);
}

INLINE void join_y(const Parts *parts, vreal h[3][3][3])
{
    UNROLL
    for (int k = 0; k < 9; k++)
        join(parts->stay[k], parts->up[k], parts->down[k], &h[k / 3][0][k % 3], &h[k / 3][1][k % 3],
             &h[k / 3][2][k % 3]);
}

/* Marching along an axis, a cell supplies the last part of the one before it. `stay` holds that cell's
 * own part and `up` the part from the cell before that; both are replaced by this cell's. */
INLINE void march(vreal *h0, vreal *h1, vreal *h2, vreal *stay, vreal *up)
{
    vreal own_stay, own_up, own_down;
    split(*h0, *h1, *h2, &own_stay, &own_up, &own_down);
    join(*stay, *up, own_down, h0, h1, h2);
    *stay = own_stay;
    *up = own_up;
}

INLINE void march_y(vreal h[3][3][3], vreal stay[9], vreal up[9])
{
    UNROLL
    for (int k = 0; k < 9; k++)
        march(&h[k / 3][0][k % 3], &h[k / 3][1][k % 3], &h[k / 3][2][k % 3], &stay[k], &up[k]);
}

/* The collision needs moments to second order only, so just six lines (a, b) stream along z. */
enum { Z_LINES = 6 };

INLINE vreal *z_line(vreal h[3][3][3], int line)
{
    return line < 3 ? h[0][line] : line < 5 ? h[1][line - 3] : h[2][0];
}

INLINE void march_z(vreal h[3][3][3], vreal stay[Z_LINES], vreal up[Z_LINES])
{
    UNROLL
    for (int k = 0; k < Z_LINES; k++) {
        vreal *line = z_line(h, k);
        march(&line[0], &line[1], &line[2], &stay[k], &up[k]);
    }
}

/* On a 2D grid each cell's parts along z arrive back at itself. */
INLINE void wrap_z(vreal h[3][3][3])
{
    UNROLL
    for (int k = 0; k < Z_LINES; k++) {
        vreal *line = z_line(h, k), stay, up, down;
        split(line[0], line[1], line[2], &stay, &up, &down);
        join(stay, up, down, &line[0], &line[1], &line[2]);
    }
}
