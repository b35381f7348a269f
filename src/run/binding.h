/* Chooses the job's backend and each rank's device. */
#ifndef SQUALL_RUN_BINDING_H
#define SQUALL_RUN_BINDING_H

#include "base/messages.h"
#include "comm/comm.h"
#include "io/json.h"
#include "run/device_map.h"

/* Starts as {0}. */
typedef struct {
    BackendKind backend;
    RankDevice own;
    RankDevice *node_rank_devices; /* of the ranks on this node */
    RankDevice *rank_devices;      /* of all ranks, but only on rank 0 */
    int rank_count;
    bool is_shared;   /* some GPU has several ranks */
    bool hides_peers; /* on some node, ranks see different devices */
    Error idle_gpus;  /* why the CPU is taken though a rank sees a GPU, or "" */
} Binding;

/* Collective. It opens no device. Free it whatever the outcome. A run on CPUs that was meant for GPUs would
 * waste its allocation, so it is an error, or a warning with `tolerates_idle_gpus`. */
MUST_CHECK Status binding_choose(const Comm *comm, const RunConfig *config, Binding *binding, Notes *notes,
                                 Error *error);
void binding_free(Binding *binding);

/* The map of ranks to devices, on rank 0. */
json_t *binding_describe(const Binding *binding);
void binding_tell(Messenger *messenger, const Binding *binding);

#endif
