/* Which of its node's devices each rank takes. Nothing here is collective, or looks at the machine. */
#ifndef SQUALL_RUN_DEVICE_MAP_H
#define SQUALL_RUN_DEVICE_MAP_H

#include "run/run_config.h"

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
} RankDevice;

/* From best to worst. */
typedef enum { SHARING_NONE, SHARING_FOR_WANT_OF_GPUS, SHARING_BESIDE_IDLE_GPU } Sharing;

View device_map_view(const DeviceList *list);

bool device_map_same_view(const View *a, const View *b);

/* Sets the seat's device. Ranks that see the same devices take them in turn, or those of them that the
 * options name. `views` are those of the node's ranks. */
MUST_CHECK Status device_map_take(const View *views, int node_rank, const DeviceList *list,
                                  BackendKind backend, const RunConfig *config, RankDevice *rank_device,
                                  Error *error);

/* Of a node's seats, as far as a rank that sees `list` can tell. */
Sharing device_map_sharing(const RankDevice *rank_devices, int count, const DeviceList *list);

bool device_map_same_device(const RankDevice *a, const RankDevice *b);

#endif
