/* A NetCDF file that all ranks write or read through PnetCDF, in pieces of bounded size. A new file is a
 * draft, under a temporary name, until it has been read back and synced.
 *
 * Data moves by independent calls, because collective ones hang when they fail on one rank. Void functions
 * record their first failure. Those that return a status are collective, and agree on it. Messages omit the
 * file's name. */
#ifndef SQUALL_IO_DATASET_H
#define SQUALL_IO_DATASET_H

#include "base/box.h"
#include "comm/comm.h"

#define DATASET_DRAFT ".draft.nc"

/* Large enough to amortise a request's overhead, and small enough to stay in a server's cache. */
enum { DATASET_PIECE_BYTES = 1 << 24 };

/* Starts as {0}. */
typedef struct {
    const Comm *comm;
    int id, result; /* PnetCDF's, and its first error */
    bool is_open, is_draft;
    int folder, home, file; /* descriptors; `home` is the working folder */
    void *piece;            /* DATASET_PIECE_BYTES, for the caller's use between calls too */
} Dataset;

/* Numbers on (time, z, y, x) if it is a record variable, and otherwise bytes on (z, y, x, byte). */
typedef struct {
    int id;
    bool is_record;
    int element_bytes;
    Box extent;
    uint64_t checksum; /* of what has been put: this rank's share, until dataset_total_checksum() */
    int64_t record;    /* the one that is put, read and checked */
} Variable;

/* Call before MPI_Init(). */
void dataset_prepare_process(void);

/* Close the dataset whatever the outcome of these three. `format` is a mode flag of ncmpi_create(); only
 * CDF-2 and CDF-5 can be opened. A file that is extended changes in place. `bytes` is about the size
 * that the file will reach. */
MUST_CHECK Status dataset_create(Dataset *dataset, const Comm *comm, const char *folder, int format,
                                 int64_t bytes, Error *error);
MUST_CHECK Status dataset_open(Dataset *dataset, const Comm *comm, const char *folder, const char *name,
                               Error *error);
MUST_CHECK Status dataset_open_to_extend(Dataset *dataset, const Comm *comm, const char *folder,
                                         const char *name, Error *error);

/* Collective. Removes a draft that has not been published. */
void dataset_close(Dataset *dataset);

/* Records the result of the caller's own PnetCDF call, unless an earlier one failed. */
void dataset_record_error(Dataset *dataset, int result);
void dataset_put_text(Dataset *dataset, int variable, const char *name, const char *text);
MUST_CHECK Status dataset_agree(const Dataset *dataset, Error *error);

/* Both reserve the space up to the end of the last variable. The first leaves define mode. */
MUST_CHECK Status dataset_end_definitions(Dataset *dataset, const Variable *last, Error *error);
MUST_CHECK Status dataset_reserve(Dataset *dataset, const Variable *last, Error *error);

/* The file's records and length, and where a variable ends in it. */
int64_t dataset_records(const Dataset *dataset);
int64_t dataset_bytes(const Dataset *dataset);
int64_t dataset_end_of(Dataset *dataset, const Variable *variable);

/* The box lies within the extent, or is empty. To be written, it must come from aggregator_next_piece() or
 * box_piece(). */
void dataset_put(Dataset *dataset, Variable *variable, Box box, void *elements);
void dataset_get(Dataset *dataset, const Variable *variable, Box box, void *elements);

/* Collective. */
void dataset_total_checksum(const Dataset *dataset, Variable *variable);

/* Collective. Reads the whole variable, and compares it with its total checksum. */
bool dataset_verify(Dataset *dataset, const Variable *variable);

/* Ends the writing. The file is then checked as a later reader would find it, by opening it again. */
MUST_CHECK Status dataset_finish(Dataset *dataset, Error *error);
MUST_CHECK Status dataset_reopen(Dataset *dataset, const char *name, Error *error);

/* The failure of that check, which names a full disk if there is one. It is not collective. */
MUST_CHECK Status dataset_not_as_written(const Dataset *dataset, Error *error);

/* Syncs a draft and renames it, in place of any file of that name. */
MUST_CHECK Status dataset_publish(Dataset *dataset, const char *name, Error *error);

/* For a file that has been extended and closed. Its message names the file. */
MUST_CHECK Status dataset_sync(const Comm *comm, const char *path, Error *error);

/* Truncates a closed file to its first records, which PnetCDF cannot do. Not collective. Sets errno on
 * failure. */
bool dataset_trim(const char *path, int64_t records, int64_t bytes);

#endif
