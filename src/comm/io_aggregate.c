#include "comm/io_aggregate.h"

#include <stdlib.h>

#include "base/memory.h"

/* A colour cannot be negative, as the index of a ghost can. Empty boxes all get 0. */
static int colour_of(Box own, int axis)
{
    return box_cells(own) > 0 ? (int)(own.lo[axis] + INT_MAX / 2) : 0;
}

static Status allocate(Rows *rows, Box own, int element_bytes, Error *error)
{
    TRY(ALLOCATE(rows->boxes, rows->size, error));
    TRY(ALLOCATE(rows->pieces, rows->size, error));
    TRY(ALLOCATE(rows->requests, rows->size, error));
    const int64_t largest_share = rows->size > 1 ? size_min(rows->piece_cells, box_cells(own)) : 0;
    return memory_allocate(&rows->outgoing, largest_share, (size_t)element_bytes, error);
}

Status rows_open(Rows *rows, const Comm *comm, Box own, int64_t piece_cells, int element_bytes, Error *error)
{
    MPI_Comm layer;
    *rows = (Rows){.band = own, .piece_cells = piece_cells};
    MPI_Comm_split(comm->world, colour_of(own, 2), 0, &layer);
    MPI_Comm_split(layer, colour_of(own, 1), 0, &rows->line);
    MPI_Comm_free(&layer);
    MPI_Comm_rank(rows->line, &rows->rank);
    MPI_Comm_size(rows->line, &rows->size);
    TRY(comm_agree(comm, allocate(rows, own, element_bytes, error), error));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, rows->boxes, sizeof own, MPI_BYTE, rows->line);
    for (int i = 0; i < rows->size && box_cells(own) > 0; i++) {
        rows->band.lo[0] = size_min(rows->band.lo[0], rows->boxes[i].lo[0]);
        rows->band.hi[0] = size_max(rows->band.hi[0], rows->boxes[i].hi[0]);
    }
    return STATUS_OK;
}

void rows_close(Rows *rows)
{
    MPI_Comm_free(&rows->line);
    free(rows->boxes);
    free(rows->pieces);
    free(rows->requests);
    free(rows->outgoing);
}

bool rows_deal(Rows *rows, Box *piece)
{
    for (int i = 0; i < rows->size; i++) {
        rows->pieces[i] = box_piece(rows->band, rows->dealt_cells, rows->piece_cells);
        rows->dealt_cells += box_cells(rows->pieces[i]);
    }
    *piece = rows->pieces[rows->rank];
    return box_cells(rows->pieces[0]) > 0;
}

static void expect_share(const Rows *rows, int sender, int element_bytes, void *elements)
{
    const Box piece = rows->pieces[rows->rank], share = box_intersection(piece, rows->boxes[sender]);
    rows->requests[sender] = MPI_REQUEST_NULL;
    if (box_cells(share) == 0)
        return;
    MPI_Datatype type = comm_part_type(share, piece, element_bytes);
    MPI_Irecv(elements, 1, type, sender, 0, rows->line, &rows->requests[sender]);
    MPI_Type_free(&type);
}

Status rows_gather(const Rows *rows, RowsReader *read, const void *source, int element_bytes, void *elements,
                   Status status, Error *error)
{
    if (rows->size == 1)
        return status == STATUS_OK ? read(source, rows->pieces[0], elements, error) : status;
    for (int sender = 0; sender < rows->size; sender++)
        expect_share(rows, sender, element_bytes, elements);
    for (int i = 0; i < rows->size; i++) {
        const int receiver = (rows->rank + i) % rows->size;
        const Box share = box_intersection(rows->pieces[receiver], rows->boxes[rows->rank]);
        if (box_cells(share) == 0)
            continue;
        if (status == STATUS_OK)
            status = read(source, share, rows->outgoing, error);
        MPI_Send(rows->outgoing, (int)box_cells(share) * element_bytes, MPI_BYTE, receiver, 0, rows->line);
    }
    MPI_Waitall(rows->size, rows->requests, MPI_STATUSES_IGNORE);
    return status;
}
