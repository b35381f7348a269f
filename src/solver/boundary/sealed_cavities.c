/* Each piece of the voxels is labelled by itself. Labels that touch are then united: within a rank, and last
 * among ranks, whose components are few enough for every rank to have them all. */
#include "solver/boundary/sealed_cavities.h"

#include <stdlib.h>

#include "base/union_find.h"
#include "comm/request.h"
#include "comm/unite.h"
#include "interface/stencil.h"

enum { OUTSIDE = 0, NO_LABEL = -1 }; /* the first is beyond the outlets */

typedef struct {
    Cavities *cavities;
    int level;
    ItemList *contacts; /* for each piece, pairs of labels */
} Search;

static int count_levels(const Cavities *cavities)
{
    return nest_levels(&cavities->blocks[0]->spec->nest);
}

static const RowSpan *span_at(const Cavities *cavities, int level, const int64_t cell[3], int32_t *label)
{
    const BlockCells *cells = &cavities->blocks[level]->cells;
    int64_t wrapped[3];
    grid_wrap(cells->grid, cell, wrapped);
    *label = NO_LABEL;
    if (!voxel_set_is_fluid(&cells->voxels, wrapped))
        return NULL;
    const Labelling *piece =
        &cavities->pieces[level][voxel_set_piece(&cells->voxels, wrapped) - cells->voxels.pieces];
    const RowSpan *span = labelling_at(piece, wrapped);
    *label = piece->first_label + span->label;
    return span;
}

static int32_t component_at(const Cavities *cavities, int level, const int64_t cell[3])
{
    int32_t label;
    return span_at(cavities, level, cell, &label) ? cavities->components[label] : NO_LABEL;
}

static Status label_piece(void *context, int64_t piece, Error *error)
{
    const Search *search = context;
    return labelling_find(&search->cavities->pieces[search->level][piece],
                          &search->cavities->blocks[search->level]->cells.voxels.pieces[piece], error);
}

/* Through each piece's upper sides, and through outlets. */
static Status find_contacts(void *context, int64_t piece, Error *error)
{
    const Search *search = context;
    const Block *block = search->cavities->blocks[search->level];
    int32_t last[2] = {NO_LABEL, NO_LABEL};
    for (int face = 0; face < (block->is_2d ? 4 : 6); face++) {
        const int axis = face / 2, side = face % 2;
        Box cells = block->cells.voxels.pieces[piece].box;
        cells.lo[axis] = side ? cells.hi[axis] - 1 : cells.lo[axis];
        cells.hi[axis] = cells.lo[axis] + 1;
        const bool is_outlet = block->grid->faces[axis][side] == FACE_OUTLET &&
                               cells.lo[axis] == (side ? block->grid->cells[axis] - 1 : 0);
        const Region view = region_view(&cells);
        for (RegionCursor at = {0}; (side || is_outlet) && region_next_cell(&view, &at);) {
            int32_t pair[2] = {NO_LABEL, OUTSIDE};
            int64_t next[3] = {at.cell[0], at.cell[1], at.cell[2]};
            next[axis]++;
            const RowSpan *span = span_at(search->cavities, search->level, at.cell, &pair[0]);
            if (!span ||
                (!is_outlet && !(span_is_open(span, axis, 1) &&
                                 span_at(search->cavities, search->level, next, &pair[1]))) ||
                (pair[0] == last[0] && pair[1] == last[1]))
                continue;
            TRY(LIST_ADD(&search->contacts[piece], pair, error));
            last[0] = pair[0], last[1] = pair[1];
        }
    }
    return STATUS_OK;
}

static Status unite_pieces(Cavities *cavities, int level, Error *error)
{
    const Block *block = cavities->blocks[level];
    Search search = {cavities, level, NULL};
    TRY(ALLOCATE(search.contacts, block->cells.voxels.count, error));
    const Status status = block_cells_visit(&block->cells, find_contacts, &search, error);
    for (ItemList *contacts = search.contacts; contacts < search.contacts + block->cells.voxels.count;
         contacts++) {
        const int32_t *pairs = contacts->items;
        for (int64_t i = 0; i < contacts->count; i++)
            union_find_unite(cavities->components, pairs[2 * i], pairs[2 * i + 1]);
        item_list_free(contacts, block->device);
    }
    free(search.contacts);
    return status;
}

/* Numbers the rank's components from OUTSIDE on, and gives their count. */
static Status find_own_components(Cavities *cavities, int32_t *count, Error *error)
{
    cavities->labels = OUTSIDE + 1;
    for (int level = 0; level < count_levels(cavities); level++) {
        const BlockCells *cells = &cavities->blocks[level]->cells;
        TRY(ALLOCATE(cavities->pieces[level], cells->voxels.count, error));
        TRY(block_cells_visit(cells, label_piece, &(Search){cavities, level, NULL}, error));
        for (Labelling *piece = cavities->pieces[level];
             piece < cavities->pieces[level] + cells->voxels.count; piece++) {
            piece->first_label = cavities->labels;
            TRY(size_narrow((int64_t)cavities->labels + piece->labels, "cavities", &cavities->labels, error));
        }
    }
    TRY(union_find_create(&cavities->components, cavities->labels, error));
    for (int level = 0; level < count_levels(cavities); level++)
        TRY(unite_pieces(cavities, level, error));
    *count = union_find_number(cavities->components, cavities->labels);
    return STATUS_OK;
}

/* The request's detail is the cell's level, its index whether it is prolonged, and its answer its component.
 */
static Status request_cells(const Cavities *cavities, int level, const Region *cells, bool are_prolonged,
                            Requests *requests, Error *error)
{
    const Block *block = cavities->blocks[level];
    for (RegionCursor at = {0}; region_next_cell(cells, &at);) {
        int64_t cell[3];
        grid_wrap(block->grid, at.cell, cell);
        /* Away from walls, one child stands for all. */
        if (!block_is_fluid(block, block_index(block, at.cell)) ||
            (are_prolonged && (cell[0] | cell[1] | cell[2]) % 2 &&
             !voxel_set_find_cut(&block->cells.voxels, cell)))
            continue;
        const int64_t parent[3] = {cell[0] / 2, cell[1] / 2, cell[2] / 2};
        Request request = request_for(
            cell, partition_owner(block->partition, level + are_prolonged, are_prolonged ? parent : cell));
        request.detail = level;
        request.index = are_prolonged;
        request.answer = component_at(cavities, level, cell);
        TRY(requests_add(requests, request, error));
    }
    return STATUS_OK;
}

static Status request_all(const Cavities *cavities, Requests *requests, Region *cells, Error *error)
{
    for (int level = 0; level < count_levels(cavities); level++) {
        const Block *block = cavities->blocks[level];
        TRY(region_combine(&block->cells.held, REGION_DIFFERENCE, &block->cells.own, cells, error));
        TRY(request_cells(cavities, level, cells, false, requests, error));
        TRY(region_combine(&block->cells.own, REGION_INTERSECTION, &block_regions(block)->prolonged, cells,
                           error));
        TRY(request_cells(cavities, level, cells, true, requests, error));
    }
    return STATUS_OK;
}

static int32_t component_for(const Cavities *cavities, const Request *request)
{
    const int64_t *cell = REQUESTED_CELL(request), parent[3] = {cell[0] / 2, cell[1] / 2, cell[2] / 2};
    if (!request->index)
        return component_at(cavities, request->detail, cell);
    const Block *coarse = cavities->blocks[request->detail + 1];
    if (stencil_prolongation_is_plain(&coarse->cells.voxels, parent))
        return component_at(cavities, coarse->level, parent);
    TransferStencil stencil;
    stencil_of_prolongation(coarse->scene, &coarse->cells.voxels, cell, &stencil);
    return stencil.count > 0 ? component_at(cavities, coarse->level, stencil.terms[0].cell) : NO_LABEL;
}

/* A pair of components that touch is kept as the cell (first, second, 0), since a region drops repeats. */
static Status list_pairs(const Cavities *cavities, const Requests *asked, Region *pairs, Error *error)
{
    ItemList listed = {0};
    Box last = {{0}, {0}};
    Status status = STATUS_OK;
    for (const Request *request = asked->list; request < asked->list + asked->count && status == STATUS_OK;
         request++) {
        const int64_t pair[3] = {request->answer, component_for(cavities, request), 0};
        if (pair[1] == NO_LABEL || pair[0] == pair[1] || box_contains(last, pair))
            continue;
        last = box_round(pair, 0);
        status = LIST_ADD(&listed, last, error);
    }
    if (status == STATUS_OK)
        status = region_of_boxes(listed.items, listed.count, pairs, error);
    free(listed.items);
    return status;
}

static Status unite_components(Cavities *cavities, const Region *pairs, int64_t total, Error *error)
{
    int32_t *sets;
    TRY(union_find_create(&sets, total, error));
    for (RegionCursor at = {0}; region_next_cell(pairs, &at);)
        union_find_unite(sets, (int32_t)at.cell[0], (int32_t)at.cell[1]);
    cavities->count = union_find_number(sets, (int32_t)total);
    for (int32_t label = 0; label < cavities->labels; label++)
        cavities->components[label] = sets[cavities->components[label]];
    free(sets);
    return STATUS_OK;
}

static Status flood(Cavities *cavities, Requests *own, Requests *asked, Region *scratch, Error *error)
{
    const Comm *comm = cavities->blocks[0]->comm;
    int32_t count = 0, total;
    TRY(comm_agree(comm, find_own_components(cavities, &count, error), error));
    const int64_t first = comm_sum_before(comm, count);
    TRY(size_narrow(comm_sum(comm, count), "cavities", &total, error));
    for (int32_t label = 0; label < cavities->labels; label++)
        cavities->components[label] += cavities->components[label] == OUTSIDE ? 0 : (int32_t)first;
    TRY(requests_deliver(comm, own, asked, request_all(cavities, own, scratch, error), error));
    TRY(comm_agree(comm, list_pairs(cavities, asked, scratch, error), error));
    TRY(unite_regions(comm, scratch, error));
    return comm_agree(comm, unite_components(cavities, scratch, total, error), error);
}

Status cavities_find(Cavities *cavities, Error *error)
{
    const Case *spec = cavities->blocks[0]->spec;
    cavities->count = 1;
    if (spec->body_count == 0 || (!grid_has_face(&spec->grid, FACE_OUTLET) && count_levels(cavities) == 1))
        return STATUS_OK;
    Requests own = {0}, asked = {0};
    Region scratch = {0};
    const Status status = flood(cavities, &own, &asked, &scratch, error);
    requests_free(&own);
    requests_free(&asked);
    region_free(&scratch);
    return status;
}

void cavities_free(Cavities *cavities)
{
    for (int level = 0; level < count_levels(cavities); level++) {
        for (int64_t piece = 0;
             cavities->pieces[level] && piece < cavities->blocks[level]->cells.voxels.count; piece++)
            labelling_free(&cavities->pieces[level][piece]);
        free(cavities->pieces[level]);
    }
    free(cavities->components);
}

int32_t cavities_component(const Cavities *cavities, int level, const int64_t cell[3])
{
    return cavities->count > 1 ? component_at(cavities, level, cell) : OUTSIDE;
}

bool cavities_are_sealed(const Cavities *cavities, int level, const CutCell *cell)
{
    const Block *block = cavities->blocks[level];
    if (grid_has_face(block->grid, FACE_OUTLET))
        return cavities_component(cavities, level, cell->cell) != OUTSIDE;
    for (int face = 0; face < (block->is_2d ? 4 : 6); face++)
        if (!(cell->cut >> link_towards(face / 2, face % 2) & 1))
            return false;
    return block->spec->body_count > 0;
}
