/* Parts of one plain buffer sent to any ranks, and parts of another received, the same way each time. */
#ifndef SQUALL_COMM_SHIPMENT_H
#define SQUALL_COMM_SHIPMENT_H

#include "comm/comm.h"

typedef struct {
    int rank, items;
} Consignment;

/* Each rank's items follow those of the one before. Starts as {0}. */
typedef struct {
    Consignment *list;
    int64_t count, capacity;
    int64_t items;
} Manifest;

/* Starts as {0}. */
typedef struct {
    Manifest outgoing, incoming;
    MPI_Request *requests;
    int64_t request_capacity;
} Shipment;

/* To one of the shipment's manifests. One rank's items must be added in succession. */
MUST_CHECK Status shipment_add(Shipment *shipment, Manifest *manifest, int rank, int64_t items, Error *error);
void shipment_free(Shipment *shipment);

static inline int shipment_messages(const Shipment *shipment)
{
    return (int)(shipment->outgoing.count + shipment->incoming.count);
}

/* Collective among partners, who must begin their shipments in the same order. Neither buffer may be touched
 * until the shipment has finished. */
void shipment_begin(Shipment *shipment, const Comm *comm, int item_bytes, const void *outgoing,
                    void *incoming);
void shipment_finish(Shipment *shipment);

/* Moves the messages on without waiting, and says whether shipment_finish() would return at once. */
bool shipment_is_done(Shipment *shipment);

#endif
