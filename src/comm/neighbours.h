/* The halo pattern: which cells each rank sends and receives across faces, edges and corners. Nothing here is
 * collective. */
#ifndef SQUALL_COMM_NEIGHBOURS_H
#define SQUALL_COMM_NEIGHBOURS_H

#include "comm/split.h"

enum { NEIGHBOURS_MAX = 26 };

/* One side of a box. The same rank may lie on several sides, and may be the box's own. */
typedef struct {
    int rank;
    int send_tag, receive_tag; /* the direction in which each message travels */
    Box sent, received;        /* of one shape, in global cells; `received` does not wrap round the tunnel */
} Neighbour;

typedef struct {
    int count;
    Neighbour items[NEIGHBOURS_MAX];
} Neighbours;

/* An empty box has none. */
Neighbours neighbours_of(const Split *split, int rank);

#endif
