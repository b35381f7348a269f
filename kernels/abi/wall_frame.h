/* The geometry of modelled walls, which src/wall_model/ works out and the kernels read. See
 * docs/theory/wall-model.md. */
#ifndef SQUALL_KERNELS_ABI_WALL_FRAME_H
#define SQUALL_KERNELS_ABI_WALL_FRAME_H

/* The patch of wall that one link group stands for. */
typedef struct {
    float area[3];    /* into the fluid */
    float normal[3];  /* of its plane, since a sliver's area is mostly rounding */
    float moment[3];  /* of the area, about the cell's centre */
    float distance;   /* of that centre from the wall */
    float height;     /* of the cell's sample of the flow */
    float turbulence; /* from 1, down to 0 on parts too short for their boundary layers to turn turbulent */
    float separation; /* from 0, up to 1 where a laminar layer must have left the wall */
    float run;        /* from the start of a laminar layer */
    float roughness;  /* 1 / u+ at the matching height of a fully rough wall; negative if frictionless */
} WallFrame;

/* A link's extra area has three components of ten bits, each APERTURE_ZERO more than its value. */
enum { APERTURE_BITS = 10, APERTURE_ZERO = 1 << (APERTURE_BITS - 1), APERTURE_UNITS = 512 };
enum { NO_APERTURE = APERTURE_ZERO * (1 + (1 << APERTURE_BITS) + (1 << 2 * APERTURE_BITS)) };

/* A wall cell as a finite volume. Eight dual cubes, whose corners are cell centres, meet at its centre. */
typedef struct {
    uint32_t apertures[27]; /* for each link: the open area towards that neighbour, less the link's own */
    uint32_t unread;        /* the cut links that carry nothing at all */
    uint16_t whole;         /* a bit for each cube that no wall divides: 4, 2 and 1 for +x, +y and +z */
    uint16_t is_confined;   /* another wall is within a few cells */
    float volume;
    float distance;      /* from the nearest wall */
    float sample_weight; /* the sum of the sample's weights, which is exact */
} ControlVolume;

/* A wall cell's velocity responds as that of so many times its volume. See apply_gains(). */
#define WALL_INERTIA 1.5F
#define CONFINED_INERTIA 8.0F

/* The grid cannot resolve the log law's curve below this height, so there the eddy viscosity is constant. */
enum { WALL_MATCHING_CELLS = 2 };

#endif
