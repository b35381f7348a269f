/* Which backend the job uses, and which device each rank takes. */
#ifndef SQUALL_CLI_BINDING_H
#define SQUALL_CLI_BINDING_H

#include "cli/seating.h"
#include "comm/comm.h"
#include "output/json.h"

/* Starts as {0}. */
typedef struct {
    BackendKind backend;
    Seat own;
    Seat *node_seats; /* of the ranks on this node */
    Seat *seats;      /* of all ranks, but only on rank 0 */
    int seat_count;
    bool is_shared;   /* some GPU has several ranks */
    bool hides_peers; /* on some node, ranks see different devices */
    Error idle_gpus;  /* why the CPU is taken though a rank sees a GPU, or "" */
} Binding;

/* Collective. It opens no device. Free it whatever the outcome. A run on CPUs that was meant for GPUs would
 * waste its allocation, so commands that run are refused that, and the others get a warning. */
MUST_CHECK Status binding_choose(const Comm *comm, const Options *options, Binding *binding, Notes *notes,
                                 Error *error);
void binding_free(Binding *binding);

/* The map of ranks to devices, on rank 0. */
json_t *binding_describe(const Binding *binding);
void binding_print(const Binding *binding);

#endif
