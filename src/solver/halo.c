#include "solver/halo.h"

#include <sched.h>

#include "base/clock.h"

/* Waiting for a smaller one would take longer than copying it. */
enum { LEAST_PARCEL_BYTES = 1 << 20 };

static void make_parcels(Halo *halo, const Block *block)
{
    for (int i = 0; i < halo->exchange.count; i++) {
        const Partner *partner = &halo->exchange.partners[i];
        if (i == 0 || (pouch_is_staged(&halo->outgoing) &&
                       halo->parcels[halo->parcel_count - 1].bytes >= LEAST_PARCEL_BYTES))
            halo->parcels[halo->parcel_count++] =
                (Parcel){.first = i, .offset = partner->first * block_cell_bytes(block)};
        Parcel *parcel = &halo->parcels[halo->parcel_count - 1];
        parcel->count++;
        parcel->bytes += (int64_t)partner->items * block_cell_bytes(block);
    }
}

Status halo_create(Halo *halo, const Block *block, bool mpi_reads_device, Error *error)
{
    const Neighbours neighbours = neighbours_of(&block->split, block->comm->rank);
    TRY(exchange_plan(&halo->exchange, &neighbours, error));
    for (int i = 0; i < neighbours.count; i++) {
        slab_list_add(&halo->sent, block_slab(block, neighbours.items[i].sent));
        slab_list_add(&halo->received, block_slab(block, neighbours.items[i].received));
    }
    if (neighbours.count == 0)
        return STATUS_OK;

    TRY(slab_list_upload(&halo->sent, block, error));
    TRY(slab_list_upload(&halo->received, block, error));
    const int64_t bytes = halo->sent.sweep.cells * block_cell_bytes(block);
    TRY(pouch_create(&halo->outgoing, block->device, bytes, mpi_reads_device, error));
    TRY(pouch_create(&halo->incoming, block->device, bytes, mpi_reads_device, error));
    make_parcels(halo, block);
    return STATUS_OK;
}

void halo_free(Halo *halo, const Block *block)
{
    device_release(block->device, &halo->sent.slabs);
    device_release(block->device, &halo->received.slabs);
    pouch_free(&halo->outgoing, block->device);
    pouch_free(&halo->incoming, block->device);
}

static void download_parcel(Halo *halo, const Block *block, int index)
{
    if (pouch_is_staged(&halo->outgoing) && index < halo->parcel_count)
        device_download_part(block->device, QUEUE_TRANSFER, halo->outgoing.staging.data,
                             halo->outgoing.packed, halo->parcels[index].offset, halo->parcels[index].bytes);
}

/* Uploads the parcels that have arrived, or all of them as they do. */
static void upload_parcels(Halo *halo, const Block *block, bool waits)
{
    for (Parcel *parcel = halo->parcels; parcel < halo->parcels + halo->parcel_count; parcel++) {
        if (parcel->is_awaited && waits)
            exchange_await(&halo->exchange, parcel->first, parcel->count);
        if (!parcel->is_awaited || !exchange_has_arrived(&halo->exchange, parcel->first, parcel->count))
            continue;
        device_upload_part(block->device, QUEUE_TRANSFER, halo->incoming.packed, halo->incoming.staging.data,
                           parcel->offset, parcel->bytes);
        parcel->is_awaited = false;
    }
}

void halo_pack(Halo *halo, const Block *block)
{
    if (halo->exchange.count == 0)
        return;
    block_transfer_next(block, KERNEL_PACK, halo->sent.sweep, halo->sent.slabs, halo->outgoing.packed);
    device_order(block->device, QUEUE_TRANSFER);
    download_parcel(halo, block, 0);
}

static void expect_parcels(Halo *halo, const Block *block)
{
    exchange_expect(&halo->exchange, block->comm, block_cell_bytes(block), pouch_address(&halo->incoming));
    for (int i = 0; i < halo->parcel_count; i++)
        halo->parcels[i].is_awaited = pouch_is_staged(&halo->incoming);
}

void halo_send(Halo *halo, const Block *block)
{
    for (int i = 0; i < halo->parcel_count; i++) {
        device_wait(block->device, QUEUE_TRANSFER);
        download_parcel(halo, block, i + 1);
        if (i == 0) /* the pack follows the last step's unpack, so the incoming buffers are free now */
            expect_parcels(halo, block);
        else
            upload_parcels(halo, block, false);
        exchange_send(&halo->exchange, block->comm, block_cell_bytes(block), pouch_address(&halo->outgoing),
                      halo->parcels[i].first, halo->parcels[i].count);
    }
}

void halo_receive(Halo *halo, const Block *block)
{
    if (halo->exchange.count == 0)
        return;
    /* Waiting costs nothing for as long as the device has work. */
    while (device_is_busy(block->device) && !exchange_is_done(&halo->exchange)) {
        upload_parcels(halo, block, false);
        sched_yield();
    }
    const double start = clock_seconds();
    upload_parcels(halo, block, true);
    exchange_finish(&halo->exchange);
    halo->wait_seconds += clock_seconds() - start;
    if (pouch_is_staged(&halo->incoming))
        device_order(block->device, QUEUE_COMPUTE);
    block_transfer_next(block, KERNEL_UNPACK, halo->received.sweep, halo->received.slabs,
                        halo->incoming.packed);
}
