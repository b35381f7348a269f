/* The slope of the lesser magnitude, or 0 if their signs differ. */
INLINE vreal minmod(vreal a, vreal b)
{
    return most(least(a, b), least(most(a, b), CONSTANT(0.0)));
}
