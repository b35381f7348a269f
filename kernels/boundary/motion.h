/* The rigid motion of the surface near each lane's cell. */

typedef struct {
    vreal arm[3]; /* from the surface's centre to the cell's */
    vreal velocity[3], spin[3];
} Motion;

INLINE void read_motion(GLOBAL const Surface *surface, GLOBAL const int32_t *at, int lane, Motion *motion)
{
    UNROLL
    for (int k = 0; k < 3; k++) {
        LANE(motion->arm[k], lane) = (real)(at[k] - surface->anchor[k]) - REAL_FROM_BITS(surface->offset[k]);
        LANE(motion->velocity[k], lane) = REAL_FROM_BITS(surface->velocity[k]);
        LANE(motion->spin[k], lane) = REAL_FROM_BITS(surface->spin[k]);
    }
}

/* During the ramp a share `ramp` of the surface's motion is replaced by the wind's. */
INLINE void ramp_motion(Motion *motion, vreal ramp, vreal wind)
{
    UNROLL
    for (int k = 0; k < 3; k++) {
        motion->velocity[k] *= REAL(1.0) - ramp;
        motion->spin[k] *= REAL(1.0) - ramp;
    }
    motion->velocity[0] = FMA(ramp, wind, motion->velocity[0]);
}

/* A velocity relative to the surface at the end of the arm. */
INLINE void relative_velocity(const Motion *motion, const vreal velocity[3], vreal relative[3])
{
    UNROLL
    for (int k = 0; k < 3; k++)
        relative[k] = velocity[k] - (motion->velocity[k] + cross_component(motion->spin, motion->arm, k));
}
