#include "config.h"

#include "output/netcdf.h"

#include <pnetcdf.h>
#include <string.h>

enum { COORDINATE_BATCH = 4096 };

static const struct {
    const char *name, *meaning, *units;
} variables[NETCDF_VARIABLES] = {
    {"ux", "velocity along x", "m s-1"},
    {"uy", "velocity along y", "m s-1"},
    {"uz", "velocity along z", "m s-1"},
    {"p", "gauge pressure", "Pa"},
    {"solid", "1 inside a body, 0 in the fluid", "1"},
};

static void keep(Netcdf *file, int result)
{
    if (file->result == NC_NOERR)
        file->result = result;
}

static Status agree(const Netcdf *file, Error *error)
{
    const Status status =
        file->result == NC_NOERR ? STATUS_OK : FAIL(error, STATUS_FAULT, "%s", ncmpi_strerror(file->result));
    return comm_agree(file->run->comm, status, error);
}

int netcdf_value_bytes(const Run *run, int variable)
{
    return variable == VARIABLE_SOLID ? 1 : run->spec->model.precision / 8;
}

static void put_text(Netcdf *file, int variable, const char *name, const char *text)
{
    keep(file, ncmpi_put_att_text(file->id, variable, name, (MPI_Offset)strlen(text), text));
}

/* x and y get no `axis`: VTK would take them for longitude and latitude. */
static void define_coordinates(Netcdf *file, int dimensions[4], int coordinates[4])
{
    static const char *const names[4] = {"time", "z", "y", "x"};
    for (int i = 0; i < 4; i++) {
        const MPI_Offset length = i == 0 ? NC_UNLIMITED : file->run->spec->grid.cells[3 - i];
        keep(file, ncmpi_def_dim(file->id, names[i], length, &dimensions[i]));
        keep(file, ncmpi_def_var(file->id, names[i], NC_DOUBLE, 1, &dimensions[i], &coordinates[i]));
        put_text(file, coordinates[i], "long_name", names[i]);
        put_text(file, coordinates[i], "units", i == 0 ? "s" : "m");
    }
    put_text(file, coordinates[0], "axis", "T");
}

static void define_contents(Netcdf *file, const int dimensions[4])
{
    const int format = RESULT_FORMAT;
    for (int i = 0; i < NETCDF_VARIABLES; i++) {
        const int bytes = netcdf_value_bytes(file->run, i);
        const nc_type type = bytes == 1 ? NC_BYTE : bytes == 4 ? NC_FLOAT : NC_DOUBLE;
        keep(file, ncmpi_def_var(file->id, variables[i].name, type, 4, dimensions, &file->variables[i]));
        put_text(file, file->variables[i], "long_name", variables[i].meaning);
        put_text(file, file->variables[i], "units", variables[i].units);
    }
    put_text(file, NC_GLOBAL, "Conventions", "CF-1.8");
    put_text(file, NC_GLOBAL, "source", PACKAGE_STRING);
    put_text(file, NC_GLOBAL, "case", file->run->case_text);
    keep(file, ncmpi_put_att_int(file->id, NC_GLOBAL, "squall_format", NC_INT, 1, &format));
}

static void put_coordinates(Netcdf *file, const int coordinates[4], double time)
{
    const Grid *grid = &file->run->spec->grid;
    const bool is_writer = file->run->comm->rank == 0;
    for (int i = 0; i < 4; i++) {
        const int64_t length = i == 0 ? 1 : grid->cells[3 - i];
        for (MPI_Offset start = 0; start < length; start += COORDINATE_BATCH) {
            const MPI_Offset count = is_writer ? size_min(length - start, COORDINATE_BATCH) : 0;
            double values[COORDINATE_BATCH];
            for (int64_t k = 0; k < count; k++)
                values[k] = i == 0 ? time : grid_centre(grid, 3 - i, start + k);
            keep(file, ncmpi_put_vara_double_all(file->id, coordinates[i], &start, &count, values));
        }
    }
}

Status netcdf_create(Netcdf *file, const Run *run, const char *name, double time, Error *error)
{
    /* More readers open CDF-2, so CDF-5 is only for variables that outgrow it. */
    const int64_t bytes =
        size_product(box_cells(box_of_size(run->spec->grid.cells)), netcdf_value_bytes(run, 0));
    const int format = bytes <= (int64_t)UINT32_MAX - 3 ? NC_64BIT_OFFSET : NC_64BIT_DATA;
    *file = (Netcdf){.run = run};
    keep(file, ncmpi_create(run->comm->world, name, NC_CLOBBER | format, MPI_INFO_NULL, &file->id));
    TRY(agree(file, error));

    int dimensions[4] = {0}, coordinates[4] = {0};
    define_coordinates(file, dimensions, coordinates);
    define_contents(file, dimensions);
    keep(file, ncmpi_enddef(file->id));
    const Status status = agree(file, error);
    if (status != STATUS_OK)
        ncmpi_abort(file->id);
    else
        put_coordinates(file, coordinates, time);
    return status;
}

Status netcdf_open(Netcdf *file, const Run *run, const char *name, Error *error)
{
    *file = (Netcdf){.run = run};
    keep(file, ncmpi_open(run->comm->world, name, NC_NOWRITE, MPI_INFO_NULL, &file->id));
    TRY(agree(file, error));
    MPI_Offset records = 0;
    keep(file, ncmpi_inq_dimlen(file->id, 0, &records));
    keep(file, records == 1 ? NC_NOERR : NC_EREAD);
    for (int i = 0; i < NETCDF_VARIABLES; i++)
        keep(file, ncmpi_inq_varid(file->id, variables[i].name, &file->variables[i]));
    const Status status = agree(file, error);
    if (status != STATUS_OK)
        ncmpi_close(file->id);
    return status;
}

Status netcdf_close(Netcdf *file, Error *error)
{
    keep(file, ncmpi_close(file->id));
    return agree(file, error);
}

typedef struct {
    MPI_Offset start[4], count[4];
    MPI_Datatype type;
} Request;

/* A start outside the variable would hang the other ranks, so an idle rank starts at 0. */
static Request request_for(const Netcdf *file, int variable, Box box)
{
    const int bytes = netcdf_value_bytes(file->run, variable);
    Request request = {.type = bytes == 1 ? MPI_SIGNED_CHAR : bytes == 4 ? MPI_FLOAT : MPI_DOUBLE};
    for (int axis = 0; axis < 3 && box_cells(box) > 0; axis++) {
        request.start[3 - axis] = box.lo[axis];
        request.count[3 - axis] = box_length(box, axis);
        request.count[0] = 1;
    }
    return request;
}

void netcdf_put(Netcdf *file, int variable, Box box, void *values)
{
    const Request request = request_for(file, variable, box);
    keep(file, ncmpi_put_vara_all(file->id, file->variables[variable], request.start, request.count, values,
                                  box_cells(box), request.type));
}

void netcdf_get(Netcdf *file, int variable, Box box, void *values)
{
    const Request request = request_for(file, variable, box);
    keep(file, ncmpi_get_vara_all(file->id, file->variables[variable], request.start, request.count, values,
                                  box_cells(box), request.type));
}
