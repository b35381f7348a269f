#include "report/reading/field_reader.h"

#include <pnetcdf.h>
#include <string.h>

static double coordinate(FieldReader *reader, const char *name, MPI_Offset index)
{
    Dataset *file = &reader->file;
    int id = 0, rank = 0;
    double value = 0;
    dataset_record_error(file, ncmpi_inq_varid(file->id, name, &id));
    dataset_record_error(file, ncmpi_inq_varndims(file->id, id, &rank));
    dataset_record_error(file, rank == 1 ? ncmpi_get_var1_double(file->id, id, &index, &value) : NC_EBADDIM);
    return value;
}

/* A short read is no error to MPI, so the file's length is checked first. */
static Status measure(FieldReader *reader, Error *error)
{
    static const char *const names[4] = {"time", "z", "y", "x"};
    Dataset *file = &reader->file;
    for (int i = 0; i < 4; i++) {
        MPI_Offset length = 0;
        dataset_record_error(file, ncmpi_inq_dimid(file->id, names[i], &reader->dimensions[i]));
        dataset_record_error(file, ncmpi_inq_dimlen(file->id, reader->dimensions[i], &length));
        *(i == 0 ? &reader->records : &reader->lengths[3 - i]) = length;
    }
    int time = 0;
    MPI_Offset record_bytes = 0, first_record = 0;
    dataset_record_error(file, ncmpi_inq_recsize(file->id, &record_bytes));
    dataset_record_error(file, ncmpi_inq_varid(file->id, "time", &time));
    dataset_record_error(file, ncmpi_inq_varoffset(file->id, time, &first_record));
    TRY(dataset_agree(file, error));
    const int64_t padding = 3;
    if (record_bytes < 0 || first_record < 0 || reader->records < 0 ||
        size_sum(first_record, size_product(record_bytes, reader->records)) > dataset_bytes(file) + padding)
        return FAIL(error, STATUS_BAD_INPUT, "it is cut short");
    return STATUS_OK;
}

static Status read_coordinates(FieldReader *reader, Error *error)
{
    reader->time = coordinate(reader, "time", reader->records - 1);
    for (int axis = 0; axis < 3; axis++) {
        const char name[] = {(char)('x' + axis), '\0'};
        const int64_t length = reader->lengths[axis];
        const double first = coordinate(reader, name, 0), last = coordinate(reader, name, length - 1);
        reader->first.v[axis] = first;
        reader->spacing.v[axis] = length > 1 ? (last - first) / (double)(length - 1) : 1;
        TRY(dataset_agree(&reader->file, error));
        if (!(reader->spacing.v[axis] > 0 && isfinite(last - first)) || length > GRID_MAX_LENGTH)
            return FAIL(error, STATUS_BAD_INPUT, "its coordinates are damaged");
    }
    return STATUS_OK;
}

Status field_reader_open(FieldReader *reader, const Comm *alone, const RunRecord *record,
                         const FieldEntry *entry, Error *error)
{
    *reader = (FieldReader){.folder = record->folder, .entry = entry};
    char name[CASE_MAX_NAME_BYTES + 4];
    snprintf(name, sizeof name, "%s.nc", entry->name);
    TRY(dataset_open(&reader->file, alone, record->folder, name, error));
    TRY(measure(reader, error));
    if (reader->records > 0)
        return read_coordinates(reader, error);
    memset(reader->lengths, 0, sizeof reader->lengths);
    return STATUS_OK;
}

Status field_reader_close(FieldReader *reader, Status status, Error *error)
{
    if (status == STATUS_OK)
        status = dataset_agree(&reader->file, error);
    if (status != STATUS_OK)
        error_prefix(error, "%s/%s.nc: cannot read: ", reader->folder, reader->entry->name);
    if (reader->file.result != NC_NOERR)
        status = STATUS_BAD_INPUT;
    dataset_close(&reader->file);
    return status;
}

/* On the last `rank` of the dimensions. */
static int find_of_rank(const FieldReader *reader, const char *name, int rank)
{
    int id, own_rank, dimensions[4];
    if (ncmpi_inq_varid(reader->file.id, name, &id) != NC_NOERR ||
        ncmpi_inq_varndims(reader->file.id, id, &own_rank) != NC_NOERR || own_rank != rank ||
        ncmpi_inq_vardimid(reader->file.id, id, dimensions) != NC_NOERR)
        return -1;
    return memcmp(dimensions, &reader->dimensions[4 - rank], (size_t)rank * sizeof *dimensions) == 0 ? id
                                                                                                     : -1;
}

int field_reader_find(const FieldReader *reader, const char *name)
{
    return find_of_rank(reader, name, 4);
}

/* Whole rows are read, as many at once as there is room for, and thinned here. That is far quicker than in
 * MPI. */
static void get_layer(FieldReader *reader, int variable, int rank, const FieldPoints *points, int64_t z,
                      float *values, int stride)
{
    enum { ROOM = DATASET_PIECE_BYTES / sizeof(double) };
    const double *piece = reader->file.piece;
    for (int64_t left = 0; left < reader->lengths[0]; left += ROOM) {
        const int64_t width = size_min(reader->lengths[0] - left, ROOM), step = points->steps[1];
        const int64_t batch = size_divide_up(ROOM / width, step);
        for (int64_t first = 0; first < points->counts[1] && reader->file.result == NC_NOERR;
             first += batch) {
            const int64_t rows = size_min(batch, points->counts[1] - first);
            const MPI_Offset start[4] = {reader->records - 1, z, points->first[1] + first * step, left},
                             count[4] = {1, 1, (rows - 1) * step + 1, width};
            dataset_record_error(&reader->file,
                                 ncmpi_get_vara_double(reader->file.id, variable, &start[4 - rank],
                                                       &count[4 - rank], reader->file.piece));
            for (int64_t j = 0; j < rows; j++) {
                for (int64_t i = 0, x = points->first[0] - left; i < points->counts[0];
                     i++, x += points->steps[0])
                    if (x >= 0 && x < width)
                        values[((first + j) * points->counts[0] + i) * stride] =
                            (float)piece[j * step * width + x];
            }
        }
    }
}

void field_reader_get(FieldReader *reader, int variable, const FieldPoints *points, float *values, int stride)
{
    for (int64_t k = 0; k < points->counts[2]; k++)
        get_layer(reader, variable, 4, points, points->first[2] + k * points->steps[2],
                  values + k * points->counts[0] * points->counts[1] * stride, stride);
}

bool field_reader_get_ground(FieldReader *reader, const FieldPoints *points, float *values)
{
    const int variable = find_of_rank(reader, "ground", 2);
    if (variable >= 0)
        get_layer(reader, variable, 2, points, 0, values, 1);
    return variable >= 0;
}
