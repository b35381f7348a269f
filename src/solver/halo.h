/* Copies of other ranks' cells in a block's rim: faces, edges and corners, in up to 26 messages. */
#ifndef SQUALL_SOLVER_HALO_H
#define SQUALL_SOLVER_HALO_H

#include "comm/exchange.h"
#include "solver/block.h"
#include "solver/pouch.h"

/* Consecutive messages that pass between device and host together. While one parcel is on the bus, MPI has
 * another. */
typedef struct {
    int first, count;
    int64_t offset, bytes;
    bool is_awaited; /* the incoming one has yet to be sent on to the device */
} Parcel;

/* Starts as {0}. */
typedef struct {
    Exchange exchange;
    SlabList sent, received;
    Pouch outgoing, incoming;
    Parcel parcels[NEIGHBOURS_MAX];
    int parcel_count;
    double wait_seconds; /* for messages to arrive, with the device idle */
} Halo;

MUST_CHECK Status halo_create(Halo *halo, const Block *block, bool mpi_reads_device, Error *error);
void halo_free(Halo *halo, const Block *block);

/* One exchange of the next state is these three in order; the last two are collective among neighbours.
 * Work queued after halo_pack() overlaps the messages. */
void halo_pack(Halo *halo, const Block *block);
void halo_send(Halo *halo, const Block *block);
void halo_receive(Halo *halo, const Block *block);

#endif
