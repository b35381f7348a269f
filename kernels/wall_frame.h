/* The local frame of a modelled wall, which src/wall_model/ fits and the kernels read. */
#ifndef SQUALL_KERNELS_WALL_FRAME_H
#define SQUALL_KERNELS_WALL_FRAME_H

/* A modelled wall, as one cell sees it. */
typedef struct {
    float normal[3];      /* a unit vector into the fluid, or zero if it is undefined */
    float distance;       /* from the cell's centre */
    float edge_normal[3]; /* out across a sharp edge, within the plane; of length 1 at most, and 0 with no
                             edge */
    float is_strip;       /* 1 if another edge lies opposite, else 0 */
    float freedom;        /* to slip: from 1, down to 0 at corners and in gaps */
    float turbulence; /* from 1, down to 0 on parts too short for their boundary layers to turn turbulent */
} WallFrame;

#endif
