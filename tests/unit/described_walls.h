/* A tunnel's cut cells as the wall model sees them. */
#ifndef SQUALL_TESTS_DESCRIBED_WALLS_H
#define SQUALL_TESTS_DESCRIBED_WALLS_H

#include "geometry_tunnel.h"
#include "wall_model/wall_frames.h"

typedef struct {
    CutCell cut;
    ControlVolume volume;
    int frame_count;
    FittedFrame frames[LINK_COUNT];
} DescribedCell;

typedef struct {
    DescribedCell *cells; /* in the order of the tunnel's cut cells; free them */
    int64_t count;
} DescribedWalls;

/* Those in a box of the level that the tunnel's voxels have. As on a rank, only the box and one layer round
 * it are known. */
DescribedWalls described_walls_of(const Tunnel *tunnel, Box box, int level);

/* To the last bit. */
void assert_same_description(const DescribedCell *a, const DescribedCell *b);

#endif
