#include "cli/target.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

static void fill_gpu_nodes(const Job *job, int cores, Machine *machine)
{
    DeviceList list;
    Error unused;
    const bool is_listed = device_list(machine->backend, job->config->platform, &list, &unused) == STATUS_OK;
    const int listed = is_listed ? device_map_view(&list).count : 1;
    machine->node_ranks =
        (int)size_min(job->config->device_count ? job->config->device_count : listed, machine->ranks);
    machine->threads = (int)size_max(cores / machine->node_ranks, 1);
    machine->share = machine->device_ranks; /* this job's ranks share a GPU */
    machine->device_ranks = 1;
}

/* The ranks of a node share its memory's speed, so all its threads are measured together. */
static void fill_cpu_nodes(const Job *job, int cores, Machine *machine)
{
    const int job_node_ranks = job->comm->node_size;
    machine->node_ranks = machine->device_ranks = (int)size_min(cores, machine->ranks);
    machine->threads = cores / machine->node_ranks;
    if (getenv("OMP_NUM_THREADS"))
        machine->threads = (int)size_min(machine->threads, machine->own_threads);
    machine->own_threads = (int)size_max(machine->threads * machine->node_ranks / job_node_ranks, 1);
    machine->share = machine->backend == BACKEND_CPU ? (double)machine->threads / machine->own_threads
                                                     : (double)job_node_ranks / machine->node_ranks;
}

Machine target_machine(const Job *job)
{
    const Comm *comm = job->comm;
    const RankDevice *own = &job->binding.own;
    Machine machine = {
        .comm = comm,
        .backend = job->binding.backend,
        .device = own->device,
        .own_threads = own->threads,
        .node_memory = memory_available(),
        .ranks = job_ranks(job),
        .node_ranks = comm->node_size,
        .threads = own->threads,
        .share = 1,
        .has_device_halos = job->has_device_halos,
        .wishes = job->wishes,
    };
    for (int i = 0; i < comm->node_size; i++)
        machine.device_ranks += device_map_same_device(own, &job->binding.node_rank_devices[i]);
    if (!machine_is_this_job(&machine)) {
        (own->device.is_gpu ? fill_gpu_nodes
                            : fill_cpu_nodes)(job, comm_processor_share(comm) * comm->node_size, &machine);
    }

    /* Every rank must come to the same forecast, whatever its own node has. */
    Machine agreed = machine;
    comm_broadcast(comm, &agreed, sizeof agreed);
    agreed.comm = comm;
    agreed.own_device = own->device;
    return agreed;
}

MachineText target_describe(const Machine *machine)
{
    MachineText phrase;
    char ranks[32] = "";
    if (machine->ranks > 1)
        snprintf(ranks, sizeof ranks, "%d ranks, %s ", machine->ranks,
                 machine->device.is_gpu && machine->device_ranks > 1 ? "sharing" : "each on");
    if (machine->backend == BACKEND_CPU)
        snprintf(phrase.text, sizeof phrase.text, "%s%d thread%s of %s", ranks, machine->threads,
                 machine->threads > 1 ? "s" : "", machine->device.name);
    else
        snprintf(phrase.text, sizeof phrase.text, "%sone %s (%s)", ranks, machine->device.name,
                 backend_name(machine->backend));
    return phrase;
}
