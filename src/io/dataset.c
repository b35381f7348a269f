#include "io/dataset.h"

#include <errno.h>
#include <fcntl.h>
#include <pnetcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/memory.h"
#include "case/case.h"
#include "io/cdf5.h"
#include "io/checksum.h"
#include "io/striping.h"

/* Most of a header is the case. */
enum { USUAL_HEADER = 1 << 20, LONGEST_HEADER = 2 * CASE_MAX_BYTES };

/* File systems refuse writes a little before their last block. */
enum { FULL_DISK_BYTES = 1 << 20 };

/* Open MPI guards its shared file pointer, which is unused here, with a node-wide semaphore named after the
 * file. Another user's semaphore would fail this job, and a killed job's would hang it. The other sharedfp
 * components leave files in the folder. One must be available, so `sm` stays, at a priority that is never
 * chosen. */
void dataset_prepare_process(void)
{
    setenv("OMPI_MCA_sharedfp", "^individual,lockedfile", 1);
    setenv("OMPI_MCA_sharedfp_sm_priority", "-1", 1);
}

/* Agrees on the outcome of a system call, which must have been the last thing to touch errno. */
static Status agree_on_call(const Dataset *dataset, bool has_worked, Error *error)
{
    const Comm *comm = dataset->comm;
    const Status status = has_worked ? STATUS_OK : FAIL(error, STATUS_FAULT, "%s", strerror(errno));
    if (status != STATUS_OK && comm->rank > 0)
        error_prefix(error, "on rank %d: ", comm->rank);
    return comm_agree(comm, status, error);
}

static bool close_after(int descriptor, bool has_worked)
{
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = cause;
    return has_worked;
}

void dataset_record_error(Dataset *dataset, int result)
{
    if (dataset->result == NC_NOERR)
        dataset->result = result;
}

void dataset_put_text(Dataset *dataset, int variable, const char *name, const char *text)
{
    dataset_record_error(dataset,
                         ncmpi_put_att_text(dataset->id, variable, name, (MPI_Offset)strlen(text), text));
}

Status dataset_agree(const Dataset *dataset, Error *error)
{
    const Status status = dataset->result == NC_NOERR
                              ? STATUS_OK
                              : FAIL(error, STATUS_FAULT, "%s", ncmpi_strerror(dataset->result));
    return comm_agree(dataset->comm, status, error);
}

static Status prepare(Dataset *dataset, const Comm *comm, const char *folder, Error *error)
{
    *dataset = (Dataset){.comm = comm, .folder = -1, .home = -1, .file = -1};
    int64_t capacity = 0; /* reserved memory is not cleared, so a small file touches little of it */
    TRY(comm_agree(comm, memory_reserve(&dataset->piece, &capacity, DATASET_PIECE_BYTES, 1, error), error));
    dataset->home = open(".", O_PATH | O_CLOEXEC);
    dataset->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return agree_on_call(dataset, dataset->home >= 0 && dataset->folder >= 0, error);
}

static bool open_descriptor(Dataset *dataset, const char *name, int flags)
{
    if (dataset->file >= 0)
        close(dataset->file);
    dataset->file = openat(dataset->folder, name, flags | O_CLOEXEC | O_NONBLOCK, 0666);
    return dataset->file >= 0;
}

/* MPI-IO reads a colon in a path as a file system's name, and overflows on long paths. So whatever takes
 * the file's name is done from inside the folder. */
static void change_folder(Dataset *dataset, int folder)
{
    if (fchdir(folder) != 0)
        dataset_record_error(dataset, NC_EACCESS);
}

typedef int Opener(MPI_Comm comm, const char *path, int mode, MPI_Info hints, int *id);

/* Given a relative name, Open MPI resolves the folder's path again, and hangs if that has just vanished on
 * some ranks. /proc/self/cwd stays valid. */
static Status attach(Dataset *dataset, Opener *opener, const char *name, int mode, MPI_Info hints,
                     Error *error)
{
    static const char here[] = "/proc/self/cwd/";
    char path[sizeof here + NAME_MAX];
    snprintf(path, sizeof path, "%s%s", access(here, F_OK) == 0 ? here : "", name);
    change_folder(dataset, dataset->folder);
    if (comm_sum(dataset->comm, dataset->result != NC_NOERR) == 0) {
        dataset->result = opener(dataset->comm->world, path, mode, hints, &dataset->id);
        dataset->is_open = dataset->result == NC_NOERR;
    }
    change_folder(dataset, dataset->home);
    return dataset_agree(dataset, error);
}

/* PnetCDF opens the file once more for this, by its name. */
static Status work_independently(Dataset *dataset, Error *error)
{
    change_folder(dataset, dataset->folder);
    dataset_record_error(dataset, ncmpi_begin_indep_data(dataset->id));
    change_folder(dataset, dataset->home);
    return dataset_agree(dataset, error);
}

static void detach(Dataset *dataset, int (*closer)(int id))
{
    if (!dataset->is_open)
        return;
    change_folder(dataset, dataset->folder);
    dataset_record_error(dataset, closer(dataset->id));
    change_folder(dataset, dataset->home);
    dataset->is_open = false;
}

static Status create_empty(Dataset *dataset, int format, int64_t bytes, Error *error)
{
    /* A file of that name could keep its stripes. Making one first shows why the folder would refuse it. */
    TRY(agree_on_call(dataset,
                      open_descriptor(dataset, DATASET_DRAFT, O_RDWR | O_CREAT) &&
                          unlinkat(dataset->folder, DATASET_DRAFT, 0) == 0,
                      error));
    const int stripes = striping_count(dataset->folder, bytes);
    char count[16];
    MPI_Info hints;
    snprintf(count, sizeof count, "%d", stripes);
    MPI_Info_create(&hints);
    if (stripes > 0)
        MPI_Info_set(hints, "striping_factor", count);
    const Status status = attach(dataset, ncmpi_create, DATASET_DRAFT, NC_CLOBBER | format, hints, error);
    MPI_Info_free(&hints);
    return status == STATUS_OK ? dataset_finish(dataset, error) : status;
}

static Status create_alone(const char *folder, int format, int64_t bytes, Error *error)
{
    Comm self = comm_open(MPI_COMM_SELF);
    Dataset empty;
    Status status = prepare(&empty, &self, folder, error);
    if (status == STATUS_OK)
        status = create_empty(&empty, format, bytes, error);
    empty.is_draft = status != STATUS_OK;
    dataset_close(&empty);
    comm_close(&self);
    return status;
}

/* An NFS client trusts what it knows of a name, even that it is missing, until it next opens the folder. So
 * rank 0 makes the draft before the others open the folder, and nothing makes it anew after that. */
Status dataset_create(Dataset *dataset, const Comm *comm, const char *folder, int format, int64_t bytes,
                      Error *error)
{
    TRY(comm_agree(comm, comm->rank == 0 ? create_alone(folder, format, bytes, error) : STATUS_OK, error));
    const Status prepared = prepare(dataset, comm, folder, error);
    dataset->is_draft = true;
    TRY(prepared);
    /* MPI_File_open() hangs if it fails on some ranks only, so each rank first tries for itself. */
    TRY(agree_on_call(dataset, open_descriptor(dataset, DATASET_DRAFT, O_RDWR), error));
    if (attach(dataset, ncmpi_open, DATASET_DRAFT, NC_WRITE, MPI_INFO_NULL, error) != STATUS_OK)
        return dataset_not_as_written(dataset, error);
    dataset_record_error(dataset, ncmpi_redef(dataset->id));
    return dataset_agree(dataset, error);
}

/* Reads up to that many bytes from the start of the file. */
static Status read_header(Dataset *dataset, int64_t bytes, bool *is_whole, Error *error)
{
    void *start = NULL;
    int64_t capacity = 0;
    TRY(memory_reserve(&start, &capacity, bytes, 1, error));
    const ssize_t count = pread(dataset->file, start, (size_t)bytes, 0);
    const Status status = count >= 0 ? STATUS_OK : FAIL(error, STATUS_FAULT, "%s", strerror(errno));
    *is_whole = count >= 0 && cdf5_has_whole_header(start, count);
    free(start);
    return status;
}

static Status check_header(Dataset *dataset, Error *error)
{
    bool is_whole;
    TRY(read_header(dataset, USUAL_HEADER, &is_whole, error));
    if (!is_whole)
        TRY(read_header(dataset, LONGEST_HEADER, &is_whole, error));
    dataset_record_error(dataset, is_whole ? NC_NOERR : NC_ENOTNC);
    return STATUS_OK;
}

static Status open_as(Dataset *dataset, const Comm *comm, const char *folder, const char *name, int mode,
                      Error *error)
{
    TRY(prepare(dataset, comm, folder, error));
    const bool is_readable = open_descriptor(dataset, name, mode == NC_WRITE ? O_RDWR : O_RDONLY) &&
                             pread(dataset->file, dataset->piece, 1, 0) >= 0;
    TRY(agree_on_call(dataset, is_readable, error));
    TRY(comm_agree(comm, comm->rank == 0 ? check_header(dataset, error) : STATUS_OK, error));
    TRY(attach(dataset, ncmpi_open, name, mode, MPI_INFO_NULL, error));
    return work_independently(dataset, error);
}

Status dataset_open(Dataset *dataset, const Comm *comm, const char *folder, const char *name, Error *error)
{
    return open_as(dataset, comm, folder, name, NC_NOWRITE, error);
}

Status dataset_open_to_extend(Dataset *dataset, const Comm *comm, const char *folder, const char *name,
                              Error *error)
{
    return open_as(dataset, comm, folder, name, NC_WRITE, error);
}

void dataset_close(Dataset *dataset)
{
    if (!dataset->comm)
        return;
    detach(dataset, ncmpi_abort);
    if (dataset->is_draft && dataset->comm->rank == 0)
        unlinkat(dataset->folder, DATASET_DRAFT, 0);
    const int descriptors[] = {dataset->file, dataset->folder, dataset->home};
    for (int i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    free(dataset->piece);
    *dataset = (Dataset){0};
}

int64_t dataset_bytes(const Dataset *dataset)
{
    struct stat about;
    return fstat(dataset->file, &about) == 0 ? about.st_size : 0;
}

int64_t dataset_records(const Dataset *dataset)
{
    int dimension;
    MPI_Offset records;
    const bool has_records = ncmpi_inq_unlimdim(dataset->id, &dimension) == NC_NOERR &&
                             ncmpi_inq_dimlen(dataset->id, dimension, &records) == NC_NOERR;
    return has_records ? records : 0;
}

static int64_t start_of_record(Dataset *dataset, const Variable *variable)
{
    MPI_Offset bytes = 0;
    if (variable->record > 0)
        dataset_record_error(dataset, ncmpi_inq_recsize(dataset->id, &bytes));
    return size_product(variable->record, bytes);
}

int64_t dataset_end_of(Dataset *dataset, const Variable *variable)
{
    MPI_Offset offset = 0;
    dataset_record_error(dataset, ncmpi_inq_varoffset(dataset->id, variable->id, &offset));
    return size_sum(size_sum(offset, start_of_record(dataset, variable)),
                    size_product(box_cells(variable->extent), variable->element_bytes));
}

/* Open MPI's I/O layer reports no error on a full disk. fallocate() does, where it is supported. */
Status dataset_reserve(Dataset *dataset, const Variable *last, Error *error)
{
    const int64_t from = start_of_record(dataset, last), bytes = dataset_end_of(dataset, last) - from;
    const bool has_room = dataset->comm->rank > 0 || fallocate(dataset->file, 0, from, bytes) == 0 ||
                          (errno != ENOSPC && errno != EDQUOT && errno != EFBIG);
    return agree_on_call(dataset, has_room, error);
}

Status dataset_end_definitions(Dataset *dataset, const Variable *last, Error *error)
{
    TRY(dataset_agree(dataset, error));
    dataset_record_error(dataset, ncmpi_enddef(dataset->id));
    TRY(dataset_agree(dataset, error));
    TRY(dataset_reserve(dataset, last, error));
    return work_independently(dataset, error);
}

typedef struct {
    MPI_Offset start[4], count[4];
} Request;

static Request request_for(const Variable *variable, Box box)
{
    Request request = {{variable->record}, {1, 1, 1, variable->element_bytes}};
    const int x = variable->is_record ? 3 : 2;
    for (int axis = 0; axis < 3; axis++) {
        request.start[x - axis] = box.lo[axis] - variable->extent.lo[axis];
        request.count[x - axis] = box_length(box, axis);
    }
    return request;
}

/* Each request is contiguous in the file. Otherwise MPI-IO would lock and rewrite the gaps, and ROMIO keeps
 * that lock after a failure. */
static void put_contiguous(Dataset *dataset, const Variable *variable, Box box, char *elements)
{
    const bool has_whole_planes = box_length(box, 1) == box_length(variable->extent, 1);
    const int64_t planes = has_whole_planes ? box_length(box, 2) : 1;
    for (Box range = box; range.lo[2] < box.hi[2] && dataset->result == NC_NOERR; range.lo[2] += planes) {
        range.hi[2] = range.lo[2] + planes;
        const Request request = request_for(variable, range);
        char *first = elements + box_offset(box, range.lo) * variable->element_bytes;
        dataset_record_error(dataset, ncmpi_put_vara(dataset->id, variable->id, request.start, request.count,
                                                     first, 0, MPI_DATATYPE_NULL));
    }
}

void dataset_put(Dataset *dataset, Variable *variable, Box box, void *elements)
{
    if (box_cells(box) == 0)
        return;
    variable->checksum += checksum_of_box(variable->extent, variable->element_bytes, box, elements);
    put_contiguous(dataset, variable, box, elements);
    /* The disk starts on this piece while the next is made. Any failure shows again in the final sync. */
    if (box_cells(box) > SIZE_WORTH_THREADS)
        sync_file_range(dataset->file, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void dataset_get(Dataset *dataset, const Variable *variable, Box box, void *elements)
{
    if (box_cells(box) == 0 || dataset->result != NC_NOERR)
        return;
    const Request request = request_for(variable, box);
    /* A short read is no error to MPI, and must not pass for what the buffer held before. */
    ((uint8_t *)elements)[box_cells(box) * variable->element_bytes - 1] += 1;
    dataset_record_error(dataset, ncmpi_get_vara(dataset->id, variable->id, request.start, request.count,
                                                 elements, 0, MPI_DATATYPE_NULL));
}

/* The sum modulo 2^64, reduced in 32-bit halves to avoid signed overflow. */
static uint64_t total_of(const Comm *comm, uint64_t share)
{
    const uint64_t high = (uint64_t)comm_sum(comm, (int64_t)(share >> 32));
    return (high << 32) + (uint64_t)comm_sum(comm, (int64_t)(share & UINT32_MAX));
}

void dataset_total_checksum(const Dataset *dataset, Variable *variable)
{
    variable->checksum = total_of(dataset->comm, variable->checksum);
}

/* Ranks read contiguous pieces round-robin, which is faster than reading their own boxes. */
bool dataset_verify(Dataset *dataset, const Variable *variable)
{
    const Comm *comm = dataset->comm;
    uint64_t share = 0;
    for (int64_t offset = 0, turn = 0; offset < box_cells(variable->extent); turn++) {
        const Box piece = box_piece(variable->extent, offset, DATASET_PIECE_BYTES / variable->element_bytes);
        offset += box_cells(piece);
        if (turn % comm->size != comm->rank)
            continue;
        dataset_get(dataset, variable, piece, dataset->piece);
        share += checksum_of_box(variable->extent, variable->element_bytes, piece, dataset->piece);
    }
    return total_of(comm, share) == variable->checksum;
}

Status dataset_finish(Dataset *dataset, Error *error)
{
    detach(dataset, ncmpi_close);
    return dataset_agree(dataset, error);
}

Status dataset_not_as_written(const Dataset *dataset, Error *error)
{
    struct statvfs disk;
    const bool is_full = fstatvfs(dataset->folder, &disk) == 0 && disk.f_blocks > 0 &&
                         disk.f_bavail * disk.f_frsize < FULL_DISK_BYTES;
    return FAIL(error, STATUS_FAULT, "it does not read back as written%s",
                is_full ? ", and the disk is full" : "");
}

Status dataset_reopen(Dataset *dataset, const char *name, Error *error)
{
    TRY(dataset_finish(dataset, error));
    const Status status = attach(dataset, ncmpi_open, name, NC_NOWRITE, MPI_INFO_NULL, error);
    return status == STATUS_OK ? work_independently(dataset, error) : dataset_not_as_written(dataset, error);
}

Status dataset_publish(Dataset *dataset, const char *name, Error *error)
{
    const Comm *comm = dataset->comm;
    TRY(dataset_finish(dataset, error));
    TRY(agree_on_call(dataset, comm->node_rank > 0 || fsync(dataset->file) == 0, error));
    /* Some file systems cannot sync a folder, and have no need to. */
    const bool is_named =
        comm->rank > 0 || (renameat(dataset->folder, DATASET_DRAFT, dataset->folder, name) == 0 &&
                           (fsync(dataset->folder) == 0 || errno == EINVAL));
    return agree_on_call(dataset, is_named, error);
}

Status dataset_sync(const Comm *comm, const char *path, Error *error)
{
    const int file = comm->node_rank > 0 ? -1 : open(path, O_RDWR | O_CLOEXEC);
    const bool is_synced = comm->node_rank > 0 || close_after(file, file >= 0 && fsync(file) == 0);
    return comm_agree(comm,
                      is_synced ? STATUS_OK
                                : FAIL(error, STATUS_FAULT, "%s: cannot write: %s", path, strerror(errno)),
                      error);
}

bool dataset_trim(const char *path, int64_t records, int64_t bytes)
{
    uint8_t start[CDF5_MAGIC_BYTES + sizeof records];
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0 || pread(file, start, sizeof start, 0) != sizeof start)
        return close_after(file, false);
    const int width = cdf5_count_bytes(start, sizeof start);
    for (int i = 0; i < width; i++)
        start[CDF5_MAGIC_BYTES + i] = (uint8_t)(records >> 8 * (width - 1 - i));
    return close_after(file, pwrite(file, start, sizeof start, 0) == sizeof start &&
                                 ftruncate(file, bytes) == 0 && fsync(file) == 0);
}
