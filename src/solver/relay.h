/* Cells that pass between a zone and its parent. A rank computes them on its device from the cells that it
 * holds, and writes them straight into its own block or sends them to another rank's. */
#ifndef SQUALL_SOLVER_RELAY_H
#define SQUALL_SOLVER_RELAY_H

#include "comm/shipment.h"
#include "solver/block.h"
#include "solver/pouch.h"
#include "solver/routes.h"

typedef enum {
    RELAY_RIM,     /* from the parent into the outer layers of the zone's rim */
    RELAY_LINING,  /* from the zone into the parent's layer behind the overlap */
    RELAY_AVERAGE, /* from the zone into all that it covers, for output */
} RelayKind;

/* Cells on the device that one launch takes. */
typedef struct {
    Sweep sweep;
    Buffer slabs, landings;
} RelayList;

/* Starts as {0}. */
typedef struct {
    const Block *source, *target;
    KernelId kernel;
    RelayArgs args;
    RelayList local, sent, received;
    Pouch outgoing, incoming;
    Shipment shipment;
    double wait_seconds; /* for messages to arrive, with the device idle */
} Relay;

/* Known before any work is done. `splits` has each zone's. */
Traffic relay_traffic(RelayKind kind, const Nest *nest, const Split *splits, int zone, int rank);

/* The blocks must outlive it. Free it whatever the outcome. */
MUST_CHECK Status relay_create(Relay *relay, RelayKind kind, const Block *zone, const Block *parent,
                               bool mpi_reads_device, Error *error);
void relay_free(Relay *relay);

/* What a relay's kernel reads. `table` is the target's cues, or for an average the source's unowned cells. */
typedef struct {
    State state;
    Buffer table;
    int cue;
} RelayInput;

/* One passage into the target's next state is these three in order, with the same input; the last two are
 * collective among the ranks concerned. Work queued between them overlaps the messages. */
void relay_pack(Relay *relay, RelayInput input);
void relay_send(Relay *relay);
void relay_deliver(Relay *relay, RelayInput input);

#endif
