/* NAME.nc for each field entry, at the end of the run. Each rank writes its own box, a piece at a time. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "output/folder.h"
#include "output/json.h"
#include "output/netcdf.h"

enum { PIECE_CELLS = 1 << 21 };

/* MPI-IO reads a colon in a path as a file system's name, and overflows on long paths. So the file is
 * written under this name from inside the folder, and takes its own once it has been checked. */
static const char draft_name[] = ".fields.part";

typedef struct {
    double *flows;
    void *values;
} Fields;

static Status allocate(const Run *run, Fields **fields, Error *error)
{
    const int64_t cells =
        run->spec->output.field_count ? size_min(box_cells(solver_voxels(run->solver)->box), PIECE_CELLS) : 0;
    TRY(ALLOCATE(*fields, 1, error));
    TRY(ALLOCATE((*fields)->flows, cells * FLOW_VALUES, error));
    return memory_allocate(&(*fields)->values, cells, sizeof(double), error);
}

static Status create(const Run *run, void **self, Error *error)
{
    Fields *fields = NULL;
    const Status status = allocate(run, &fields, error);
    *self = fields;
    return comm_agree(run->comm, status, error);
}

static void convert(Fields *fields, const Run *run, const Sample *sample, const uint8_t *solid, int64_t count,
                    int variable)
{
    for (int64_t i = 0; i < count; i++) {
        if (variable == VARIABLE_SOLID) {
            ((uint8_t *)fields->values)[i] = solid[i];
            continue;
        }
        const double value =
            solid[i] ? nan("")
                     : units_variable(run, &sample->fluid, &fields->flows[i * FLOW_VALUES], variable);
        if (run->spec->model.precision == 32)
            ((float *)fields->values)[i] = (float)value;
        else
            ((double *)fields->values)[i] = value;
    }
}

/* Collective: false once no rank has cells left. */
static bool next_piece(const Run *run, int64_t offset, Box *piece)
{
    *piece = box_piece(solver_voxels(run->solver)->box, offset, PIECE_CELLS);
    return comm_sum(run->comm, box_cells(*piece)) > 0;
}

static uLong add_to_checksum(uLong checksum, const Fields *fields, const Run *run, int variable, Box piece)
{
    return crc32_z(checksum, fields->values, (size_t)(box_cells(piece) * netcdf_value_bytes(run, variable)));
}

static Status write_draft(Fields *fields, const Run *run, const Sample *sample, uLong *checksum, Error *error)
{
    const uint8_t *solid = solver_voxels(run->solver)->solid;
    Netcdf file;
    TRY(netcdf_create(&file, run, draft_name, units_time(run, sample->step), error));
    Status status = STATUS_OK;
    Box piece;
    for (int64_t offset = 0; status == STATUS_OK && next_piece(run, offset, &piece);
         offset += box_cells(piece)) {
        status = comm_agree(run->comm, solver_read_flow(run->solver, &piece, 1, fields->flows, error), error);
        for (int variable = 0; status == STATUS_OK && variable < NETCDF_VARIABLES; variable++) {
            convert(fields, run, sample, solid + offset, box_cells(piece), variable);
            *checksum = add_to_checksum(*checksum, fields, run, variable, piece);
            netcdf_put(&file, variable, piece, fields->values);
        }
    }
    Error later;
    const Status closed = netcdf_close(&file, status == STATUS_OK ? error : &later);
    return status != STATUS_OK ? status : closed;
}

/* Open MPI's own I/O layer reports no error on a full disk, so only reading back can tell. */
static Status check_draft(Fields *fields, const Run *run, uLong expected, Error *error)
{
    Netcdf file;
    TRY(netcdf_open(&file, run, draft_name, error));
    uLong checksum = 0;
    Box piece;
    for (int64_t offset = 0; next_piece(run, offset, &piece); offset += box_cells(piece)) {
        for (int variable = 0; variable < NETCDF_VARIABLES; variable++) {
            /* Past the end of a short file, a read leaves the buffer as it was. */
            memset(fields->values, 0x5A, (size_t)(box_cells(piece) * netcdf_value_bytes(run, variable)));
            netcdf_get(&file, variable, piece, fields->values);
            checksum = add_to_checksum(checksum, fields, run, variable, piece);
        }
    }
    TRY(netcdf_close(&file, error));
    const Status status = checksum == expected ? STATUS_OK
                                               : FAIL(error, STATUS_FAULT,
                                                      "it does not read back as written; is the disk full?");
    return comm_agree(run->comm, status, error);
}

static Status write_entry(Fields *fields, const Run *run, const Sample *sample, const char *name,
                          Error *error)
{
    uLong checksum = 0;
    Status status = write_draft(fields, run, sample, &checksum, error);
    if (status == STATUS_OK)
        status = check_draft(fields, run, checksum, error);
    if (run->comm->rank == 0) {
        if (status == STATUS_OK && rename(draft_name, folder_path(".", name, ".nc").text) != 0)
            status = FAIL(error, STATUS_FAULT, "%s", strerror(errno));
        if (status != STATUS_OK)
            unlink(draft_name);
    }
    status = comm_agree(run->comm, status, error);
    if (status != STATUS_OK)
        error_prefix(error, "%s/%s.nc: cannot write: ", run->folder, name);
    return status;
}

static Status observe(void *self, const Run *run, const Sample *sample, Error *error)
{
    /* At step 0 too, so that a folder which some node cannot see is found before the run, not after. */
    if (run->spec->output.field_count == 0 || !(sample->is_last || sample->step == 0))
        return STATUS_OK;
    const int home = open(".", O_PATH | O_CLOEXEC);
    Status status = STATUS_OK;
    if (home < 0 || chdir(run->folder) != 0)
        status = FAIL(error, STATUS_FAULT, "%s: rank %d cannot enter the folder: %s", run->folder,
                      run->comm->rank, strerror(errno));
    status = comm_agree(run->comm, status, error);
    for (int i = 0; status == STATUS_OK && sample->is_last && i < run->spec->output.field_count; i++)
        status = write_entry(self, run, sample, run->spec->output.fields[i].name, error);
    if (home >= 0) {
        if (fchdir(home) != 0 && status == STATUS_OK)
            status = FAIL(error, STATUS_FAULT, "cannot return to the working folder: %s", strerror(errno));
        close(home);
    }
    return comm_agree(run->comm, status, error);
}

static Status summarise(const void *self, const Run *run, json_t *summary, Error *error)
{
    (void)self;
    json_t *names = json_array();
    for (int i = 0; i < run->spec->output.field_count; i++)
        names = json_with_item(names, json_string(run->spec->output.fields[i].name));
    return json_put(summary, "fields", names, error);
}

static void destroy(void *self)
{
    Fields *fields = self;
    if (!fields)
        return;
    free(fields->flows);
    free(fields->values);
    free(fields);
}

const Observer fields_observer = {create, observe, summarise, destroy};
