#include "plan/memory_model.h"

#include "comm/neighbours.h"
#include "io/dataset.h"
#include "output/surface/surface_layout.h"
#include "solver/block/host_copy.h"
#include "solver/block/reducer.h"

static const double mpi_io_bytes = 12e6; /* that MPI takes once it has opened a file */

static PassMemory bytes_for_cells(const Machine *machine, const Problem *problem, const DeviceTraits *traits,
                                  int rank)
{
    const Case *spec = problem->spec;
    const Footprint footprint = partition_footprint(problem->partition, spec, traits->lanes, rank);
    const double cell_bytes = stored_cell_bytes(spec);
    double messages = 0, host_copies = 0, tables = 0;
    for (int zone = 0; zone < spec->nest.count; zone++) {
        const Split *split = &problem->partition->splits[zone];
        const Box box = split_box(split, rank);
        const Neighbours neighbours = neighbours_of(split, rank);
        for (int i = 0; i < neighbours.count; i++)
            messages += 2 * cell_bytes * (double)box_cells(neighbours.items[i].sent);
        for (TransferKind kind = TRANSFER_PROLONGATION; kind <= TRANSFER_RESTRICTION && zone > 0; kind++)
            messages +=
                cell_bytes *
                (double)transfer_traffic(kind, &spec->nest, problem->partition->splits, zone, rank).shipped;
        host_copies += cell_bytes * (double)host_copy_capacity(box);
        tables += (double)(box_length(box, 1) + 2) * (double)(box_length(box, 2) + 2) * sizeof(Number);
        tables += (double)(REDUCER_FOLDS + reducer_items(box, traits)) * sizeof(Reduction);
    }
    const bool is_staged = machine->backend != BACKEND_CPU && !machine->has_device_halos;
    return (PassMemory){(double)footprint.device + messages + host_copies + tables,
                        (double)footprint.host + host_copies + (is_staged ? messages : 0), 0,
                        (double)footprint.largest_buffer};
}

static void add_passes(const Case *spec, const ZoneCounts *counts, PassMemory *bytes)
{
    for (const Pass *pass = passes; pass < passes + PASS_COUNT; pass++) {
        const PassMemory own = pass->memory ? pass->memory(spec, counts) : (PassMemory){0};
        *bytes =
            (PassMemory){bytes->device + own.device, bytes->host + own.host,
                         fmax(bytes->passing, own.passing), fmax(bytes->largest_buffer, own.largest_buffer)};
    }
}

/* Files pass through a piece of fixed size, and fields through about as much again on their way to it. */
static double bytes_for_files(const Problem *problem)
{
    const Case *spec = problem->spec;
    double cells = 0;
    for (int zone = 0; zone < spec->nest.count; zone++)
        cells = fmax(cells, (double)split_most_cells(&problem->partition->splits[zone]));
    const double piece = fmin(cells * stored_cell_bytes(spec), DATASET_PIECE_BYTES);
    return spec->output.field_count > 0 ? 2 * piece : spec->output.checkpoint > 0 ? piece : 0;
}

static double bytes_for_surface(const Problem *problem, const CellCounts *counts)
{
    double bytes = surface_layout_of(problem->spec, problem->scene).writer;
    for (int zone = 0; zone < problem->spec->nest.count; zone++)
        bytes += counts->zones[zone].body_link_groups * surface_layout_link_group_bytes();
    return bytes;
}

static int64_t saturated(double bytes)
{
    return bytes < 0x1p63 ? (int64_t)bytes : INT64_MAX;
}

Footprint memory_model_of(const Machine *machine, const Problem *problem, const CellCounts *counts,
                          const DeviceTraits *traits, Baseline baseline)
{
    PassMemory most = {0};
    for (int rank = 0; rank < machine->ranks; rank = machine_next_rank(rank, machine->ranks)) {
        const PassMemory bytes = bytes_for_cells(machine, problem, traits, rank);
        most.device = fmax(most.device, bytes.device);
        most.host = fmax(most.host, bytes.host);
        most.largest_buffer = fmax(most.largest_buffer, bytes.largest_buffer);
    }
    for (int zone = 0; zone < problem->spec->nest.count; zone++)
        add_passes(problem->spec, &counts->zones[zone], &most);
    const double files = bytes_for_files(problem);
    const double output = (files > 0 ? mpi_io_bytes : 0) + fmax(files, bytes_for_surface(problem, counts));
    const double host = (double)baseline.resident + most.host + (machine->device.is_gpu ? 0 : most.device) +
                        fmax(most.passing, output);
    return (Footprint){saturated(most.device), size_max(saturated(host), baseline.peak),
                       saturated(most.largest_buffer)};
}

double memory_model_buffer_fullness(const Machine *machine, Footprint footprint)
{
    return machine->device.buffer_limit > 0
               ? (double)footprint.largest_buffer / (double)machine->device.buffer_limit
               : 0;
}

double memory_model_fullness(const Machine *machine, Footprint footprint)
{
    const double host = (double)footprint.host * machine->node_ranks / (double)machine->node_memory;
    const double device = (double)footprint.device * machine->device_ranks / (double)machine->device.memory;
    return machine->backend == BACKEND_CPU
               ? host
               : fmax(fmax(host, device), memory_model_buffer_fullness(machine, footprint));
}
