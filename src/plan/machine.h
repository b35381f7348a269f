/* Where a case is to run: on the ranks at hand, or on more that are taken to be like them. */
#ifndef SQUALL_PLAN_MACHINE_H
#define SQUALL_PLAN_MACHINE_H

#include "comm/comm.h"
#include "device/device.h"
#include "geometry/scene/scene.h"
#include "solver/partition.h"

typedef struct {
    const Comm *comm; /* the ranks at hand */
    BackendKind backend;
    DeviceInfo own_device; /* that this process measures, */
    int own_threads;       /* and with how many threads */

    DeviceInfo device;
    int64_t node_memory;
    int ranks;
    int node_ranks, device_ranks; /* how many share a node's memory, and a device's */
    int threads;                  /* of each rank */
    double share;                 /* a rank's speed, over what this process measures */
    bool has_device_halos;
    SplitWishes wishes;
} Machine;

static inline bool machine_is_at_hand(const Machine *machine)
{
    return machine->ranks == machine->comm->size;
}

/* A case that is resolved and split, with its bodies. */
typedef struct {
    const Case *spec;
    const Lattice *lattice;
    const Scene *scene; /* NULL while its walls are left out of account */
    const Partition *partition;
} Problem;

/* Steps through the ranks whose boxes a forecast looks at: all, or a few thousand that include the last. */
static inline int machine_next_rank(int rank, int ranks)
{
    enum { MOST = 4096 };
    const int stride = ranks <= MOST ? 1 : ranks / MOST | 1;
    return rank == ranks - 1 ? ranks : (int)size_min(rank + stride, ranks - 1);
}

#endif
