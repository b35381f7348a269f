#include "output/fields/field_series.h"

#include <errno.h>
#include <pnetcdf.h>
#include <string.h>
#include <unistd.h>

#include "output/core/units.h"
#include "output/fields/field_file.h"

typedef struct {
    bool is_open, is_alike;
    int64_t records, bytes; /* that are kept */
} SeriesFile;

/* A kill may leave a last record in part. It is of the checkpoint's step or later, or has no time yet. */
static void measure(Dataset *file, double before, SeriesFile *found)
{
    int id;
    MPI_Offset start, record_bytes;
    found->is_open = ncmpi_inq_varid(file->id, "time", &id) == NC_NOERR &&
                     ncmpi_inq_varoffset(file->id, id, &start) == NC_NOERR &&
                     ncmpi_inq_recsize(file->id, &record_bytes) == NC_NOERR && record_bytes > 0;
    if (!found->is_open)
        return;
    /* The last record's padding may be missing. */
    const int64_t whole = size_min(dataset_records(file), (dataset_bytes(file) + 3 - start) / record_bytes);
    MPI_Offset kept = 0;
    double last = -1, time;
    while (kept < whole && ncmpi_get_var1_double(file->id, id, &kept, &time) == NC_NOERR && time > last &&
           time < before) {
        last = time;
        kept++;
    }
    found->records = kept;
    found->bytes = start + kept * record_bytes;
}

/* The result is on rank 0. Only a file that is not NetCDF is skipped: any other failure may be transient. */
static Status inspect(const Run *run, const char *name, const FieldEntry *entry, double before,
                      SeriesFile *found, Error *error)
{
    FieldFile file = {0};
    Status status = dataset_open_to_extend(&file.dataset, run->comm, run->folder, name, error);
    if (status == STATUS_OK && run->comm->rank == 0) {
        measure(&file.dataset, before, found);
        found->is_alike = found->is_open && entry && field_file_recognise(&file, run->spec, entry);
    }
    if (status != STATUS_OK && comm_sum(run->comm, file.dataset.result != NC_NOERR) > 0)
        status = STATUS_OK;
    dataset_close(&file.dataset);
    return status;
}

static Status fail_by_errno(Error *error)
{
    return FAIL(error, STATUS_FAULT, "%s", strerror(errno));
}

static Status trim_or_rename(const Run *run, const Resumption *resumption, const FieldEntry *earlier,
                             SeriesFile found, Error *error)
{
    const FilePath path = folder_path(run->folder, earlier->name, ".nc");
    if (found.is_open && found.records == 0)
        return unlink(path.text) == 0 ? STATUS_OK : fail_by_errno(error);
    if (found.is_open && !dataset_trim(path.text, found.records, found.bytes))
        return fail_by_errno(error);
    if (found.is_alike)
        return STATUS_OK;
    char suffix[48];
    snprintf(suffix, sizeof suffix, ".until-%" PRId64 ".nc", resumption->checkpoint->step);
    notes_add(resumption->notes, NOTE_NOTICE, "%s.nc %s, so it is kept as %s%s", earlier->name,
              found.is_open ? "no longer matches an entry of output.fields" : "is damaged", earlier->name,
              suffix);
    return rename(path.text, folder_path(run->folder, earlier->name, suffix).text) == 0
               ? STATUS_OK
               : fail_by_errno(error);
}

Status field_series_resume(const Run *run, const Resumption *resumption, const FieldEntry *earlier,
                           const FieldEntry *entry, int64_t *records, Error *error)
{
    const Comm *comm = run->comm;
    const FieldFileName name = field_file_name(earlier);
    const double now = units_time(run, resumption->checkpoint->step);
    SeriesFile found = {0};
    if (comm_sum(comm, comm->rank == 0 && folder_lacks(run->folder, name.text)) > 0) {
        if (entry)
            notes_add(resumption->notes, NOTE_NOTICE, "%s is missing, so it begins again at %.6g s",
                      name.text, now);
        return STATUS_OK;
    }
    Status status = inspect(run, name.text, entry, now, &found, error);
    if (status == STATUS_OK)
        status = comm_agree(
            comm, comm->rank == 0 ? trim_or_rename(run, resumption, earlier, found, error) : STATUS_OK,
            error);
    if (status != STATUS_OK)
        error_prefix(error, "%s/%s: cannot go on with it: ", run->folder, name.text);
    *records = comm_sum(comm, found.is_alike ? found.records : 0);
    return status;
}
