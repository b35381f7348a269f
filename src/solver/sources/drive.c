#include "solver/sources/drive.h"

#include "case/wind.h"
#include "solver/block/number.h"

enum { LISTS = PART_COUNT * DRIVE_TURNS };

static Status add_cell(ItemList *lists, const Block *block, const int64_t cell[3], Error *error)
{
    const int64_t index = block_index(block, cell);
    if (!block_is_fluid(block, index))
        return STATUS_OK;
    ItemList *list = &lists[(int64_t)block_part_of(block, cell, index) * DRIVE_TURNS + cell[2] % DRIVE_TURNS];
    const DrivenSpan own = {index, block_tag(block, cell), 1};
    DrivenSpan *last = list->count > 0 ? (DrivenSpan *)list->items + list->count - 1 : NULL;
    if (!last || index != last->first + last->count || own.tag != last->tag + (uint32_t)last->count ||
        index % device_traits(block->device)->lanes == 0)
        return LIST_ADD(list, own, error);
    last->count++;
    return STATUS_OK;
}

static Status list_spans(Drive *drive, const Block *block, int64_t lowest, ItemList *lists, Error *error)
{
    for (RegionCursor at = {0}; region_next_cell(&block->cells.own, &at);)
        if (at.cell[2] >= lowest)
            TRY(add_cell(lists, block, at.cell, error));
    int32_t firsts[LISTS + 1] = {0};
    for (int i = 0; i < LISTS; i++) {
        for (int k = 0; k < lists[i].count; k++)
            TRY(LIST_ADD(&drive->spans, ((const DrivenSpan *)lists[i].items)[k], error));
        firsts[i + 1] = drive->spans.count;
        drive->most_spans[i / DRIVE_TURNS] = size_max(drive->most_spans[i / DRIVE_TURNS], lists[i].count);
    }
    TRY(device_allocate(block->device, sizeof firsts, firsts, &drive->firsts, error));
    return item_list_upload(&drive->spans, block->device, error);
}

Status drive_create(Drive *drive, const Block *block, Error *error)
{
    const WindDrive force = wind_drive(block->spec);
    if (force.acceleration == 0)
        return STATUS_OK;
    const double gain =
        DRIVE_TURNS * force.acceleration * block->lattice.time_step / block->lattice.speed_unit;
    drive->args = (DriveArgs){.coding = block->layout.coding, .gain = number_from(gain, block->precision)};
    ItemList lists[LISTS] = {0};
    const Status status = list_spans(drive, block, force.lowest >> block->level, lists, error);
    for (int i = 0; i < LISTS; i++)
        item_list_free(&lists[i], block->device);
    return status;
}

void drive_free(Drive *drive, const Block *block)
{
    item_list_free(&drive->spans, block->device);
    device_release(block->device, &drive->firsts);
}

void drive_launch(const Drive *drive, const Block *block, BlockPart part, Buffer step_table, int slot)
{
    if (drive->most_spans[part] == 0)
        return;
    DriveArgs args = drive->args;
    args.part = (int32_t)part;
    args.slot = slot;
    device_launch(block->device, KERNEL_DRIVE, drive->most_spans[part], &args,
                  (Buffer[]){STATE_BUFFERS(block->next), drive->spans.buffer, drive->firsts, step_table});
}
