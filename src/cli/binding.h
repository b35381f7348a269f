/* Which backend the job uses, and which device each rank takes. */
#ifndef SQUALL_CLI_BINDING_H
#define SQUALL_CLI_BINDING_H

#include "cli/options.h"
#include "comm/comm.h"

typedef struct {
    char host[64];
    int node; /* the lowest rank on it */
    int threads;
    int visible; /* devices that the rank could have taken */
    DeviceInfo device;
} Seat;

/* Starts as {0}. */
typedef struct {
    BackendKind backend;
    Seat *seats;    /* for every rank */
    bool is_shared; /* some GPU has several ranks */
} Binding;

/* Collective. It opens no device. Free it whatever the outcome. */
MUST_CHECK Status binding_choose(const Comm *comm, const Options *options, Binding *binding, Notes *notes,
                                 Error *error);
void binding_free(Binding *binding);

bool binding_same_device(const Seat *a, const Seat *b);
void binding_print(const Binding *binding, int ranks);

#endif
