#include "cli/seating.h"

#include <string.h>

/* Gives the count of the devices of the best grade. */
static int list_candidates(const DeviceList *list, int indices[DEVICE_LIST_MAX])
{
    const int grade = device_best_grade(list);
    int count = 0;
    for (int i = 0; i < list->count; i++)
        if (device_grade(&list->items[i]) == grade)
            indices[count++] = i;
    return count;
}

View seating_view(const DeviceList *list)
{
    int indices[DEVICE_LIST_MAX] = {0};
    View view = {.count = list_candidates(list, indices)};
    memcpy(view.first, list->items[indices[0]].identity, sizeof view.first);
    return view;
}

bool seating_same_view(const View *a, const View *b)
{
    return a->count == b->count && memcmp(a->first, b->first, sizeof a->first) == 0;
}

Status seating_take(const View *views, int node_rank, const DeviceList *list, BackendKind backend,
                    const Options *options, Seat *seat, Error *error)
{
    for (int i = 0; i < options->device_count; i++)
        if (options->devices[i] >= list->count)
            return FAIL(error, STATUS_BAD_INPUT,
                        "--devices names %d, but the last %s device on %s is %d; see squall devices",
                        options->devices[i], backend_name(backend), seat->host, list->count - 1);
    int turn = 0, candidates[DEVICE_LIST_MAX] = {0};
    for (int i = 0; i < node_rank; i++)
        turn += seating_same_view(&views[i], &views[node_rank]);
    const int count = list_candidates(list, candidates);
    const int index = options->device_count ? options->devices[turn % options->device_count]
                                            : candidates[count > 0 ? turn % count : 0];
    seat->device = list->items[index];
    if (*seat->device.unusable)
        return FAIL(error, STATUS_FAULT, "%s device %d on %s, %s, is unusable: %s", backend_name(backend),
                    index, seat->host, seat->device.name, seat->device.unusable);
    return STATUS_OK;
}

static bool is_same_device(const DeviceInfo *a, const DeviceInfo *b)
{
    return !a->is_unidentified && memcmp(a->identity, b->identity, sizeof a->identity) == 0;
}

static bool is_taken(const DeviceInfo *device, const Seat *seats, int count)
{
    for (int i = 0; i < count; i++)
        if (is_same_device(device, &seats[i].device))
            return true;
    return false;
}

Sharing seating_sharing(const Seat *seats, int count, const DeviceList *list)
{
    bool is_shared = false, has_idle = false;
    for (int i = 1; i < count && !is_shared; i++)
        is_shared = seats[i].device.is_gpu && is_taken(&seats[i].device, seats, i);
    for (int i = 0; i < list->count && !has_idle; i++)
        has_idle = list->items[i].is_gpu && device_grade(&list->items[i]) == device_best_grade(list) &&
                   !is_taken(&list->items[i], seats, count);
    return !is_shared ? SHARING_NONE : has_idle ? SHARING_BESIDE_IDLE_GPU : SHARING_FOR_WANT_OF_GPUS;
}

bool seating_same_device(const Seat *a, const Seat *b)
{
    return a->rank == b->rank || (a->node == b->node && is_same_device(&a->device, &b->device));
}
