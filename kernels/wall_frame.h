/* The record of a wall that the geometry makes and the kernels read. */
#ifndef SQUALL_KERNELS_WALL_FRAME_H
#define SQUALL_KERNELS_WALL_FRAME_H

/* A modelled wall, as one cell sees it. */
typedef struct {
    float normal[3];  /* a unit vector into the fluid, or zero if there is no telling */
    float distance;   /* from the cell's centre */
    float barred[3];  /* out across a sharp edge, within the plane; of length 1 at most, and 0 with no edge */
    float is_strip;   /* 1 if another edge lies opposite, else 0 */
    float freedom;    /* to slide: from 1, down to 0 at corners and in gaps */
    float turbulence; /* from 1, down to 0 on parts too short for their layers to turn turbulent */
} WallFrame;

#endif
