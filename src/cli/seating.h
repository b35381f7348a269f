/* Which of its node's devices each rank takes. Nothing here is collective, or looks at the machine. */
#ifndef SQUALL_CLI_SEATING_H
#define SQUALL_CLI_SEATING_H

#include "cli/options.h"

/* The devices of the best grade that a rank can see, in brief. A launcher may show each rank only some of its
 * node's. */
typedef struct {
    int count;
    uint8_t first[sizeof((DeviceInfo){0}.identity)];
} View;

typedef struct {
    char host[64];
    int rank;
    int node; /* the lowest rank on it */
    int threads;
    DeviceInfo device;
} Seat;

/* From best to worst. */
typedef enum { SHARING_NONE, SHARING_FOR_WANT_OF_GPUS, SHARING_BESIDE_IDLE_GPU } Sharing;

View seating_view(const DeviceList *list);

bool seating_same_view(const View *a, const View *b);

/* Sets the seat's device. Ranks that see the same devices take them in turn, or those of them that the
 * options name. `views` are those of the node's ranks. */
MUST_CHECK Status seating_take(const View *views, int node_rank, const DeviceList *list, BackendKind backend,
                               const Options *options, Seat *seat, Error *error);

/* Of a node's seats, as far as a rank that sees `list` can tell. */
Sharing seating_sharing(const Seat *seats, int count, const DeviceList *list);

bool seating_same_device(const Seat *a, const Seat *b);

#endif
