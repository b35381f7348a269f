#include "solver/scalars/releases.h"

#include <stdlib.h>

#include "base/memory.h"
#include "case/scalars.h"
#include "geometry/query/release.h"
#include "solver/block/number.h"

/* One source's part in one cell. */
typedef struct {
    int64_t cell, weight;
    int level, source;
} Term;

typedef struct {
    const Block *block;
    int source;
    ExactSum *weights; /* of each source */
    Term *terms;
    int64_t count, capacity;
} Search;

static Status add_term(void *context, const int64_t cell[3], int64_t weight, Error *error)
{
    Search *search = context;
    TRY(RESERVE(search->terms, search->capacity, search->count + 1, error));
    search->terms[search->count++] =
        (Term){block_index(search->block, cell), weight, search->block->level, search->source};
    search->weights[search->source] = exact_add(search->weights[search->source], exact_from(weight));
    return STATUS_OK;
}

static int compare_terms(const void *first, const void *second)
{
    const Term *a = first, *b = second;
    return a->cell != b->cell ? (a->cell > b->cell) - (a->cell < b->cell) : a->source - b->source;
}

static Status find_terms(Search *search, const Block *const *blocks, int scalar, Error *error)
{
    const Case *spec = blocks[0]->spec;
    for (int level = 0; level < nest_levels(&spec->nest); level++) {
        const Block *block = search->block = blocks[level];
        for (search->source = 0; search->source < spec->scalars[scalar].source_count; search->source++)
            TRY(release_visit(block->scene, scene_source(block->scene, scalar, search->source),
                              &block->cells.voxels, &block->cells.own, add_term, search, error));
    }
    if (search->count > 0)
        qsort(search->terms, (size_t)search->count, sizeof(Term), compare_terms);
    return STATUS_OK;
}

static Status list_terms(const Search *search, Release *const *releases, const Scalar *scalar, Error *error)
{
    const Case *spec = search->block->spec;
    const double rate = scalar_rate(scalar);
    for (int64_t i = 0; i < search->count && rate > 0; i++) {
        const Term *term = &search->terms[i];
        const double share = scalar->sources[term->source].rate / rate * (double)term->weight /
                             number_from_sum(search->weights[term->source], 0);
        /* Each level doubles the step, and the cell along each axis. */
        const double amount = ldexp(share, term->level * (1 - spec->dimensions));
        const float single = (float)amount;
        Release *release = releases[term->level];
        TRY(deposits_add_row(&release->deposits, term->cell, error));
        TRY(spec->model.precision == 64 ? LIST_ADD(&release->amounts, amount, error)
                                        : LIST_ADD(&release->amounts, single, error));
    }
    for (int level = 0; level < nest_levels(&spec->nest); level++) {
        TRY(item_list_upload(&releases[level]->deposits, search->block->device, error));
        TRY(item_list_upload(&releases[level]->amounts, search->block->device, error));
    }
    return STATUS_OK;
}

Status releases_create(Release *const *releases, const Block *const *blocks, int scalar, Error *error)
{
    const Comm *comm = blocks[0]->comm;
    const Scalar *own = &blocks[0]->spec->scalars[scalar];
    Search search = {.block = blocks[0]};
    Status status = comm_agree(comm, ALLOCATE(search.weights, own->source_count + 1, error), error);
    if (status == STATUS_OK)
        status = comm_sum_exact(comm, search.weights, own->source_count,
                                find_terms(&search, blocks, scalar, error), error);
    if (status == STATUS_OK)
        status = comm_agree(comm, list_terms(&search, releases, own, error), error);
    free(search.weights);
    free(search.terms);
    return status;
}

void release_free(Release *release, const Block *block)
{
    item_list_free(&release->deposits, block->device);
    item_list_free(&release->amounts, block->device);
}
