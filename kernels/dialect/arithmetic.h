/* Constants, limiters and three-dimensional vectors, lane by lane. */

#define CONSTANT(literal) SPLAT(REAL(literal))
#define THIRD CONSTANT(0.33333333333333333333)

INLINE vreal least(vreal a, vreal b)
{
    return SELECT(a < b, a, b);
}

INLINE vreal most(vreal a, vreal b)
{
    return SELECT(a > b, a, b);
}

/* The slope of the lesser magnitude, or 0 if their signs differ. */
INLINE vreal minmod(vreal a, vreal b)
{
    return most(least(a, b), least(most(a, b), CONSTANT(0.0)));
}

INLINE vreal inner(const vreal a[3], const vreal b[3])
{
    return FMA(a[0], b[0], FMA(a[1], b[1], a[2] * b[2]));
}

/* Never quite zero, so that it may divide. */
INLINE vreal length_of(const vreal a[3])
{
    return SQRT(inner(a, a) + REAL(1e-30));
}

INLINE void remove_along(vreal vector[3], const vreal direction[3])
{
    const vreal along = inner(vector, direction);
    UNROLL
    for (int k = 0; k < 3; k++)
        vector[k] = FMA(-along, direction[k], vector[k]);
}

INLINE vreal cross_component(const vreal a[3], const vreal b[3], int k)
{
    return FMA(a[(k + 1) % 3], b[(k + 2) % 3], -(a[(k + 2) % 3] * b[(k + 1) % 3]));
}
