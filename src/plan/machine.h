/* Describes the machine and the case that a forecast is for. The machine is this job's ranks, or more that
 * are assumed to be like them. */
#ifndef SQUALL_PLAN_MACHINE_H
#define SQUALL_PLAN_MACHINE_H

#include "comm/comm.h"
#include "device/device.h"
#include "geometry/scene/scene.h"
#include "partition/partition.h"

typedef struct {
    const Comm *comm; /* this job's ranks */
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
    SplitRequest wishes;
} Machine;

static inline bool machine_is_this_job(const Machine *machine)
{
    return machine->ranks == machine->comm->size;
}

/* A case that is resolved and split, with its bodies. */
typedef struct {
    const Case *spec;
    const Lattice *lattice;
    const Scene *scene; /* NULL while its walls are ignored */
    const Partition *partition;
} Problem;

#endif
