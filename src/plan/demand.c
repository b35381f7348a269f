#include "plan/demand.h"

#include "comm/neighbours.h"
#include "geometry/footing.h"
#include "geometry/nearby.h"
#include "output/dataset.h"
#include "output/surface_layout.h"
#include "solver/porter.h"
#include "solver/surveyor.h"

static const double mpi_io_bytes = 12e6; /* that MPI takes once it has opened a file */

typedef struct {
    double device, host;
    double passing; /* on the host, while a zone's lists are made */
    double largest_buffer;
} Bytes;

static Bytes bytes_for_cells(const Venue *venue, const Subject *subject, const DeviceTraits *traits, int rank)
{
    const Case *spec = subject->spec;
    const Footprint footprint = partition_footprint(subject->partition, spec, traits->lanes, rank);
    const double cell_bytes = stored_cell_bytes(spec);
    double messages = 0, porters = 0, tables = 0;
    for (int zone = 0; zone < spec->nest.count; zone++) {
        const Split *split = &subject->partition->splits[zone];
        const Box box = split_box(split, rank);
        const Neighbours neighbours = neighbours_of(split, rank);
        for (int i = 0; i < neighbours.count; i++)
            messages += 2 * cell_bytes * (double)box_cells(neighbours.items[i].sent);
        for (RelayKind kind = RELAY_RIM; kind <= RELAY_LINING && zone > 0; kind++)
            messages +=
                cell_bytes *
                (double)relay_traffic(kind, &spec->nest, subject->partition->splits, zone, rank).shipped;
        porters += cell_bytes * (double)porter_capacity(box);
        tables += (double)(box_length(box, 1) + 2) * (double)(box_length(box, 2) + 2) * sizeof(Number);
        tables += (double)(SURVEYOR_FOLDS + surveyor_items(box, traits)) * sizeof(Survey);
    }
    const bool is_staged = venue->backend != BACKEND_CPU && !venue->has_device_halos;
    return (Bytes){(double)footprint.device + messages + porters + tables,
                   (double)footprint.host + porters + (is_staged ? messages : 0), 0,
                   (double)footprint.largest_buffer};
}

static void add_walls(const Case *spec, const ZoneCensus *census, Bytes *bytes)
{
    const double patch_bytes =
        (double)(sizeof(Patch) + (spec->model.walls == WALLS_MODELLED ? sizeof(Plane) : 0));
    const double lists = census->wall_cells * sizeof(WallCell) + census->patches * patch_bytes;
    const double footings = census->patches * sizeof(Footing) + census->wall_cells * sizeof(int64_t);
    const double layer = census->layer_cells * (sizeof(NearbyCell) + sizeof(LayerCell));
    bytes->device += lists + census->body_patches * (sizeof(Load) + sizeof(PatchSums)) +
                     census->layer_cells * sizeof(LayerCell);
    bytes->largest_buffer = fmax(
        bytes->largest_buffer, fmax(census->wall_cells * sizeof(WallCell), census->patches * sizeof(Patch)));
    bytes->host += census->wall_cells * sizeof(CutCell);
    bytes->passing =
        fmax(bytes->passing, fmax(lists + (spec->model.walls == WALLS_MODELLED ? footings : 0), layer));
}

/* Files pass through a piece of fixed size, and fields through about as much again on their way to it. */
static double bytes_for_files(const Subject *subject)
{
    const Case *spec = subject->spec;
    double cells = 0;
    for (int zone = 0; zone < spec->nest.count; zone++)
        cells = fmax(cells, (double)split_most_cells(&subject->partition->splits[zone]));
    const double piece = fmin(cells * stored_cell_bytes(spec), DATASET_PIECE_BYTES);
    return spec->output.field_count > 0 ? 2 * piece : spec->output.checkpoint > 0 ? piece : 0;
}

static double bytes_for_surface(const Subject *subject, const Census *census)
{
    double bytes = surface_layout_of(subject->spec, subject->scene).writer;
    for (int zone = 0; zone < subject->spec->nest.count; zone++)
        bytes += census->zones[zone].body_patches * surface_layout_patch_bytes();
    return bytes;
}

static int64_t saturated(double bytes)
{
    return bytes < 0x1p63 ? (int64_t)bytes : INT64_MAX;
}

Footprint demand_of(const Venue *venue, const Subject *subject, const Census *census,
                    const DeviceTraits *traits, Baseline baseline)
{
    Bytes most = {0};
    for (int rank = 0; rank < venue->ranks; rank = venue_next_rank(rank, venue->ranks)) {
        const Bytes bytes = bytes_for_cells(venue, subject, traits, rank);
        most.device = fmax(most.device, bytes.device);
        most.host = fmax(most.host, bytes.host);
        most.largest_buffer = fmax(most.largest_buffer, bytes.largest_buffer);
    }
    for (int zone = 0; zone < subject->spec->nest.count; zone++)
        add_walls(subject->spec, &census->zones[zone], &most);
    const double files = bytes_for_files(subject);
    const double output = (files > 0 ? mpi_io_bytes : 0) + fmax(files, bytes_for_surface(subject, census));
    const double host = (double)baseline.resident + most.host + (venue->device.is_gpu ? 0 : most.device) +
                        fmax(most.passing, output);
    return (Footprint){saturated(most.device), size_max(saturated(host), baseline.peak),
                       saturated(most.largest_buffer)};
}

double demand_buffer_fullness(const Venue *venue, Footprint demand)
{
    return venue->device.buffer_limit > 0 ? (double)demand.largest_buffer / (double)venue->device.buffer_limit
                                          : 0;
}

double demand_fullness(const Venue *venue, Footprint demand)
{
    const double host = (double)demand.host * venue->node_ranks / (double)venue->node_memory;
    const double device = (double)demand.device * venue->device_ranks / (double)venue->device.memory;
    return venue->backend == BACKEND_CPU ? host
                                         : fmax(fmax(host, device), demand_buffer_fullness(venue, demand));
}
