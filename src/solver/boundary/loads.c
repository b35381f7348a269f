#include "solver/boundary/loads.h"

#include <stdlib.h>

#include "base/memory.h"
#include "kernels/exact.h"

/* A work item sums a span, and the host sums the spans. So spans are short where loads are few. */
enum { SHORTEST_SPAN = 4, LONGEST_SPAN = 128, FEW_SPANS = 256 };

double loads_arm_scale(const Grid *grid)
{
    int exponent;
    frexp((double)(grid->cells[0] + grid->cells[1] + grid->cells[2]), &exponent);
    return ldexp(1, -exponent);
}

/* Loads lie together in bins, so that a work item can sum a span: each body's whole groups, then the groups
 * that have shares, which do not count, and then each body's shares. */
static int own_bin(const LinkGroup *link_group, int bodies)
{
    return link_group->share < 0 ? link_group->load : bodies;
}

static int share_bin(const LinkGroup *link_group, int bodies)
{
    return bodies + 1 + link_group->load;
}

/* Turns each bin's count into its first place. */
static Status cut_spans(Loads *loads, int64_t *bins, int bodies, int64_t groups, int *total, Error *error)
{
    const int64_t span = size_min(size_max(groups / FEW_SPANS, SHORTEST_SPAN), LONGEST_SPAN);
    TRY(ALLOCATE(loads->host_spans, 2 * (groups / span + bodies + 1), error));
    for (int bin = 0; bin <= 2 * bodies; bin++) {
        const int64_t end = *total + bins[bin];
        bins[bin] = *total;
        TRY(size_narrow(end, "wall patches", total, error));
        for (int64_t first = bins[bin]; first < end; first += span)
            loads->host_spans[loads->span_count++] = (LoadSpan){
                (int32_t)first, (int32_t)size_min(end - first, span), bin < bodies ? bin : bin - bodies - 1};
        loads->listed = bin == bodies ? *total : loads->listed;
    }
    return ALLOCATE(loads->host_totals, loads->span_count, error);
}

static Status allocate(Loads *loads, const Block *block, int total, Error *error)
{
    TRY(device_allocate(block->device, total * (int64_t)sizeof(Load), NULL, &loads->sums, error));
    TRY(device_allocate(block->device, loads->span_count * (int64_t)sizeof(LoadSpan), loads->host_spans,
                        &loads->spans, error));
    return device_allocate(block->device, loads->span_count * (int64_t)sizeof(LoadTotal), NULL,
                           &loads->totals, error);
}

Status loads_create(Loads *loads, const Block *block, ItemList *link_groups, LoadShare *shares, Error *error)
{
    const int bodies = block->spec->body_count;
    LinkGroup *groups = link_groups->items;
    int64_t *bins;
    int total = 0;
    TRY(ALLOCATE(bins, 2 * bodies + 1, error));
    for (int i = 0; i < link_groups->count; i++) {
        if (groups[i].load >= 0)
            bins[own_bin(&groups[i], bodies)]++;
        if (groups[i].share >= 0)
            bins[share_bin(&groups[i], bodies)]++;
    }
    const Status status = cut_spans(loads, bins, bodies, link_groups->count, &total, error);
    for (int i = 0; i < link_groups->count && status == STATUS_OK; i++) {
        if (groups[i].share >= 0)
            shares[groups[i].share].load = (int32_t)bins[share_bin(&groups[i], bodies)]++;
        if (groups[i].load >= 0)
            groups[i].load = (int32_t)bins[own_bin(&groups[i], bodies)]++;
    }
    free(bins);
    TRY(status);
    return allocate(loads, block, total, error);
}

Status loads_create_listed(Loads *loads, const Block *block, int32_t *listed, int count, int subjects,
                           Error *error)
{
    int64_t *bins;
    int total = 0;
    TRY(ALLOCATE(bins, 2 * subjects + 1, error));
    for (int i = 0; i < count; i++)
        bins[listed[i]]++;
    const Status status = cut_spans(loads, bins, subjects, count, &total, error);
    for (int i = 0; i < count && status == STATUS_OK; i++)
        listed[i] = (int32_t)bins[listed[i]]++;
    free(bins);
    TRY(status);
    return allocate(loads, block, total, error);
}

void loads_free(Loads *loads, const Block *block)
{
    device_release(block->device, &loads->sums);
    device_release(block->device, &loads->spans);
    device_release(block->device, &loads->totals);
    free(loads->host_spans);
    free(loads->host_totals);
}

Status loads_collect(Loads *loads, const Block *block, ExactSum *sums, Error *error)
{
    const CountArgs args = {loads->span_count};
    if (args.count == 0 && block->level > 0) /* the finest always waits for the device */
        return STATUS_OK;
    device_launch(block->device, KERNEL_COLLECT, args.count, &args,
                  (Buffer[]){loads->spans, loads->sums, loads->totals});
    device_download(block->device, QUEUE_COMPUTE, loads->host_totals, loads->totals,
                    args.count * (int64_t)sizeof(LoadTotal));
    TRY(device_finish(block->device, error));
    for (int i = 0; i < loads->span_count; i++) {
        if (loads->host_spans[i].body < 0)
            continue;
        ExactSum *body = &sums[(int64_t)loads->host_spans[i].body * LOAD_SUMS];
        for (int k = 0; k < LOAD_OVERFLOWS; k++)
            body[k] = exact_add(body[k], block_in_finest_cells(block, loads->host_totals[i].sum[k]));
        body[LOAD_OVERFLOWS] = exact_add(body[LOAD_OVERFLOWS], exact_from(loads->host_totals[i].overflows));
    }
    return STATUS_OK;
}
