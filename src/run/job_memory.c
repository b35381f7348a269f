/* Refuses a grid that is too large for a rank's device or node. */
#include "run/job.h"

#include <stdio.h>

#include "base/memory.h"

static Status check_fit(const Job *job, const MemoryGuess *guess, int64_t needed, int64_t available,
                        const char *place, Error *error)
{
    const Case *spec = job->spec;
    const int64_t *cells = spec->grid.cells;
    if (needed / (guess ? PARTITION_ROUGHNESS : 1) <= available)
        return STATUS_OK;
    error_format(error,
                 "is too large for memory: it needs %s%.4g GB on %s, which has %.4g GB; use larger cells, or "
                 "more devices",
                 guess ? "about " : "", 1e-9 * (double)needed, place, 1e-9 * (double)available);
    if (nest_levels(&spec->nest) > 1)
        error_prefix(error, "%s: the grid of %s%.0f cells on %d levels ", spec->path,
                     spec->nest.is_complete ? "" : "about ",
                     guess ? guess->cells : (double)nest_cells(&spec->nest), nest_levels(&spec->nest));
    else
        error_prefix(error, "%s: the grid of %" PRId64 " x %" PRId64 " x %" PRId64 " cells ", spec->path,
                     cells[0], cells[1], cells[2]);
    return STATUS_BAD_INPUT;
}

Footprint job_footprint(const Job *job, int rank)
{
    const int widest_lanes = job->spec->model.precision == 64 ? 8 : 16; /* the device is not open yet */
    return partition_footprint(&job->partition, job->spec, widest_lanes, rank);
}

static Status check_own_memory(const Job *job, const MemoryGuess *guess, Error *error)
{
    const RankDevice *rank_devices = job->binding.node_rank_devices, *own = &job->binding.own;
    Footprint total = {0};
    for (int i = 0; i < job->comm->node_size; i++) {
        const Footprint footprint = guess ? guess->each : job_footprint(job, rank_devices[i].rank);
        total.host =
            size_sum(total.host, size_sum(footprint.host, own->device.is_gpu ? 0 : footprint.device));
        if (device_map_same_device(own, &rank_devices[i]))
            total.device = size_sum(total.device, footprint.device);
        if (rank_devices[i].rank == own->rank)
            total.largest_buffer = footprint.largest_buffer;
    }
    char buffer[sizeof own->device.name + 32];
    snprintf(buffer, sizeof buffer, "one buffer of %s", own->device.name);
    if (job->binding.backend != BACKEND_CPU)
        TRY(check_fit(job, guess, total.device, own->device.memory, own->device.name, error));
    if (own->device.buffer_limit > 0)
        TRY(check_fit(job, guess, total.largest_buffer, own->device.buffer_limit, buffer, error));
    return check_fit(job, guess, total.host, memory_available(), own->host, error);
}

Status job_check_memory(Job *job, const MemoryGuess *guess, Error *error)
{
    const Status status = comm_agree(job->comm, check_own_memory(job, guess, error), error);
    job->lacks_memory = status != STATUS_OK;
    return status;
}
