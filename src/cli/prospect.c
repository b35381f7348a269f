#include "cli/prospect.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

static void fill_gpu_nodes(const Job *job, int cores, Venue *venue)
{
    DeviceList list;
    Error unused;
    const bool is_listed = device_list(venue->backend, job->options->platform, &list, &unused) == STATUS_OK;
    const int listed = is_listed ? seating_view(&list).count : 1;
    venue->node_ranks =
        (int)size_min(job->options->device_count ? job->options->device_count : listed, venue->ranks);
    venue->threads = (int)size_max(cores / venue->node_ranks, 1);
    venue->share = venue->device_ranks; /* those at hand take turns */
    venue->device_ranks = 1;
}

/* The ranks of a node share its memory's speed, so all its threads are measured together. */
static void fill_processor_nodes(const Job *job, int cores, Venue *venue)
{
    const int at_hand = job->comm->node_size;
    venue->node_ranks = venue->device_ranks = (int)size_min(cores, venue->ranks);
    venue->threads = cores / venue->node_ranks;
    if (getenv("OMP_NUM_THREADS"))
        venue->threads = (int)size_min(venue->threads, venue->own_threads);
    venue->own_threads = (int)size_max(venue->threads * venue->node_ranks / at_hand, 1);
    venue->share = venue->backend == BACKEND_CPU ? (double)venue->threads / venue->own_threads
                                                 : (double)at_hand / venue->node_ranks;
}

Venue prospect_venue(const Job *job)
{
    const Comm *comm = job->comm;
    const Seat *own = &job->binding.own;
    Venue venue = {
        .comm = comm,
        .backend = job->binding.backend,
        .device = own->device,
        .own_threads = own->threads,
        .node_memory = memory_available(),
        .ranks = job_ranks(job),
        .node_ranks = comm->node_size,
        .threads = own->threads,
        .share = 1,
        .has_network = comm->node_count > 1,
        .has_device_halos = job->has_device_halos,
        .wishes = job->wishes,
    };
    for (int i = 0; i < comm->node_size; i++)
        venue.device_ranks += seating_same_device(own, &job->binding.node_seats[i]);
    if (!venue_is_at_hand(&venue)) {
        (own->device.is_gpu ? fill_gpu_nodes : fill_processor_nodes)(
            job, comm_processor_share(comm) * comm->node_size, &venue);
        venue.has_network = venue.ranks > venue.node_ranks;
    }

    /* Every rank must come to the same forecast, whatever its own node has. */
    Venue agreed = venue;
    comm_broadcast(comm, &agreed, sizeof agreed);
    agreed.comm = comm;
    agreed.own_device = own->device;
    return agreed;
}

Phrase prospect_describe(const Venue *venue)
{
    Phrase phrase;
    char ranks[32] = "";
    if (venue->ranks > 1)
        snprintf(ranks, sizeof ranks, "%d ranks, %s ", venue->ranks,
                 venue->device.is_gpu && venue->device_ranks > 1 ? "sharing" : "each on");
    if (venue->backend == BACKEND_CPU)
        snprintf(phrase.text, sizeof phrase.text, "%s%d thread%s of %s", ranks, venue->threads,
                 venue->threads > 1 ? "s" : "", venue->device.name);
    else
        snprintf(phrase.text, sizeof phrase.text, "%sone %s (%s)", ranks, venue->device.name,
                 backend_name(venue->backend));
    return phrase;
}
