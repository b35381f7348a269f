/* Opens and verifies a checkpoint. */
#include "config.h"

#include "output/core/checkpoint_format.h"

#include <stdlib.h>

#include "base/memory.h"
#include "output/core/migration.h"

#define REFUSE_FILE(checkpoint, error, ...)                                                                  \
    (error_format(error, __VA_ARGS__), error_prefix(error, "%s: ", (checkpoint)->path.text), STATUS_BAD_INPUT)

Status checkpoint_refuse_damage(const Checkpoint *checkpoint, const char *part, Error *error)
{
    return REFUSE_FILE(checkpoint, error, "the checkpoint is damaged, in '%s'", part);
}

Status checkpoint_agree(const Checkpoint *checkpoint, Error *error)
{
    const Status status = dataset_agree(&checkpoint->file, error);
    if (status != STATUS_OK)
        error_prefix(error, "%s: cannot read: ", checkpoint->path.text);
    return status;
}

/* Until it has been checked, nothing in the header can be trusted to have the size that it should. */
static bool has_attribute(int id, int variable, const char *name, nc_type type, MPI_Offset length)
{
    nc_type found_type;
    MPI_Offset found_length;
    return ncmpi_inq_att(id, variable, name, &found_type, &found_length) == NC_NOERR && found_type == type &&
           found_length == length;
}

static bool get_checksum(int id, int variable, uint64_t *checksum)
{
    return has_attribute(id, variable, "checksum", NC_UINT64, 1) &&
           ncmpi_get_att(id, variable, "checksum", checksum) == NC_NOERR;
}

static bool get_variable(int id, int index, Variable *variable)
{
    int rank, dimensions[4];
    nc_type type;
    MPI_Offset lengths[4];
    *variable = (Variable){.id = index};
    if (ncmpi_inq_varndims(id, index, &rank) != NC_NOERR || rank != 4 ||
        ncmpi_inq_var(id, index, NULL, &type, NULL, dimensions, NULL) != NC_NOERR || type != NC_UBYTE ||
        !has_attribute(id, index, "origin", NC_INT64, 3) ||
        ncmpi_get_att(id, index, "origin", variable->extent.lo) != NC_NOERR)
        return false;
    for (int i = 0; i < 4; i++)
        if (ncmpi_inq_dimlen(id, dimensions[i], &lengths[i]) != NC_NOERR || lengths[i] < 1)
            return false;
    for (int axis = 0; axis < 3; axis++)
        if (__builtin_add_overflow(variable->extent.lo[axis], lengths[2 - axis], &variable->extent.hi[axis]))
            return false;
    variable->element_bytes = (int)size_min(lengths[3], DATASET_PIECE_BYTES);
    return variable->element_bytes == lengths[3] && get_checksum(id, index, &variable->checksum);
}

bool checkpoint_look_up(const Checkpoint *checkpoint, NetcdfName name, Variable *variable)
{
    int index;
    *variable = (Variable){0};
    return ncmpi_inq_varid(checkpoint->file.id, name.text, &index) == NC_NOERR &&
           get_variable(checkpoint->file.id, index, variable);
}

static int count_variables(const Checkpoint *checkpoint)
{
    int count;
    return ncmpi_inq_nvars(checkpoint->file.id, &count) == NC_NOERR ? count : 0;
}

static NetcdfName name_of_variable(int id, int index)
{
    NetcdfName name = {""};
    ncmpi_inq_varname(id, index, name.text);
    return name;
}

static Status get_text(const Checkpoint *checkpoint, const char *name, char **text, Error *error)
{
    const int id = checkpoint->file.id;
    MPI_Offset length;
    if (ncmpi_inq_attlen(id, NC_GLOBAL, name, &length) != NC_NOERR)
        return checkpoint_refuse_damage(checkpoint, name, error);
    TRY(ALLOCATE(*text, length + 1, error));
    return ncmpi_get_att_text(id, NC_GLOBAL, name, *text) == NC_NOERR
               ? STATUS_OK
               : checkpoint_refuse_damage(checkpoint, name, error);
}

static Status check_version(Checkpoint *checkpoint, Error *error)
{
    const int id = checkpoint->file.id;
    MPI_Offset length;
    int format;
    if (ncmpi_inq_attlen(id, NC_GLOBAL, CHECKPOINT_VERSION_ATTRIBUTE, &length) != NC_NOERR || length != 1 ||
        ncmpi_get_att_int(id, NC_GLOBAL, CHECKPOINT_VERSION_ATTRIBUTE, &format) != NC_NOERR || format < 1)
        return REFUSE_FILE(checkpoint, error, "a NetCDF file, but not a Squall checkpoint");
    if (format > CHECKPOINT_FORMAT)
        return REFUSE_FILE(checkpoint, error,
                           "the checkpoint has format version %d, and " PACKAGE_STRING
                           " reads up to %d; use a newer Squall",
                           format, CHECKPOINT_FORMAT);
    checkpoint->format = format;
    return STATUS_OK;
}

static Status check_header(Checkpoint *checkpoint, const char *case_text, const char *about, Error *error)
{
    const int id = checkpoint->file.id;
    uLong sum = checkpoint_sum_texts(case_text, about);
    int64_t needed = 0;
    for (int i = 0; i < count_variables(checkpoint); i++) {
        Variable variable;
        if (!get_variable(id, i, &variable))
            return checkpoint_refuse_damage(checkpoint, "header", error);
        sum = checkpoint_sum_variable(sum, name_of_variable(id, i).text, &variable);
        needed = size_max(needed, dataset_end_of(&checkpoint->file, &variable));
    }
    uint64_t stored;
    if (!get_checksum(id, NC_GLOBAL, &stored) || stored != sum)
        return checkpoint_refuse_damage(checkpoint, "header", error);
    const int64_t bytes = dataset_bytes(&checkpoint->file);
    if (bytes < needed)
        return REFUSE_FILE(checkpoint, error,
                           "the checkpoint is truncated: it has %" PRId64 " of its %" PRId64 " bytes", bytes,
                           needed);
    return STATUS_OK;
}

static Status parse_texts(Checkpoint *checkpoint, const char *case_text, const char *about, Error *error)
{
    checkpoint->about = json_loads(about, 0, NULL);
    if (!checkpoint->about) /* the text is as Squall wrote it */
        return FAIL(error, STATUS_FAULT, "out of host memory while reading JSON");
    checkpoint->step = json_integer_value(json_object_get(checkpoint->about, "step"));
    checkpoint->row_steps = json_integer_value(json_object_get(checkpoint->about, "row_steps"));
    checkpoint->average_from = json_integer_value(json_object_get(checkpoint->about, "average_from"));
    checkpoint->speed_unit = json_number_value(json_object_get(checkpoint->about, "speed_unit"));
    checkpoint->coarse_grid = (int)json_integer_value(json_object_get(checkpoint->about, "coarse_grid"));
    const char *final = JSON_TEXT_AT(checkpoint->about, "final_case");
    if (checkpoint->coarse_grid > 0)
        TRY(case_parse_stored(checkpoint->path.text, final, strlen(final), &checkpoint->final_spec, error));
    return case_parse_stored(checkpoint->path.text, case_text, strlen(case_text), &checkpoint->spec, error);
}

static Status read_header(Checkpoint *checkpoint, Error *error)
{
    char *case_text = NULL, *about = NULL;
    Status status = check_version(checkpoint, error);
    if (status == STATUS_OK)
        status = get_text(checkpoint, "case", &case_text, error);
    if (status == STATUS_OK)
        status = get_text(checkpoint, "about", &about, error);
    if (status == STATUS_OK)
        status = check_header(checkpoint, case_text, about, error);
    if (status == STATUS_OK)
        status = parse_texts(checkpoint, case_text, about, error);
    free(case_text);
    free(about);
    return status;
}

Status checkpoint_open_header(Checkpoint *checkpoint, const Comm *comm, const char *folder, const char *name,
                              Error *error)
{
    checkpoint->path = folder_path(folder, name, "");
    const Status status = dataset_open(&checkpoint->file, comm, folder, name, error);
    if (status != STATUS_OK && comm_sum(comm, checkpoint->file.result != NC_NOERR) > 0)
        return REFUSE_FILE(checkpoint, error,
                           "not a checkpoint, or one that is truncated or damaged in its header");
    if (status != STATUS_OK) {
        error_prefix(error, "%s: cannot read: ", checkpoint->path.text);
        return status;
    }
    return comm_agree(comm, read_header(checkpoint, error), error);
}

/* A region's list is in this order, in which it can be searched and takes no more room as a region. */
static bool follows(Box earlier, Box box)
{
    for (int axis = 2; axis >= 0; axis--)
        if (box.lo[axis] != earlier.lo[axis] || box.hi[axis] != earlier.hi[axis])
            return box.lo[axis] >= earlier.hi[axis];
    return false;
}

static bool is_region_of(const Grid *grid, const Region *region)
{
    for (int64_t i = 0; i < region->count; i++) {
        const Box *box = &region->boxes[i];
        for (int axis = 0; axis < 3; axis++)
            if (box->lo[axis] < 0 || box->lo[axis] >= box->hi[axis] || box->hi[axis] > grid->cells[axis])
                return false;
        if (i > 0 && !follows(box[-1], *box))
            return false;
    }
    return true;
}

/* A level without cells has no array. */
static Status read_extent(Checkpoint *checkpoint, int level, Region *extent, Error *error)
{
    Dataset *file = &checkpoint->file;
    const NetcdfName name = checkpoint_name_of(CHECKPOINT_EXTENT, "", level);
    Variable variable;
    if (!checkpoint_look_up(checkpoint, name, &variable))
        return STATUS_OK;
    const int64_t count = box_cells(variable.extent);
    if (variable.element_bytes != sizeof(Box) || !box_encloses(checkpoint_list(0, count), variable.extent))
        return checkpoint_refuse_damage(checkpoint, name.text, error);
    TRY(comm_agree(file->comm, RESERVE(extent->boxes, extent->capacity, count, error), error));
    const bool is_intact = dataset_verify(file, &variable);
    dataset_get(file, &variable, variable.extent, extent->boxes);
    TRY(checkpoint_agree(checkpoint, error));
    extent->count = count;
    return comm_agree(file->comm,
                      is_intact && is_region_of(&checkpoint->spec->nest.grids[level], extent)
                          ? STATUS_OK
                          : checkpoint_refuse_damage(checkpoint, name.text, error),
                      error);
}

/* Extents that are not nested would grow, and the arrays would no longer fit them. */
static Status complete_nest(Checkpoint *checkpoint, const Region *extents, Error *error)
{
    Nest *nest = &checkpoint->spec->nest;
    TRY(nest_complete(nest, extents, error));
    for (int level = 0; level < nest_coarsest(nest); level++)
        if (region_cells(&nest->regions[level].extent) != region_cells(&extents[level]))
            return REFUSE_FILE(checkpoint, error,
                               "the checkpoint is damaged: the cells of its level %d do not fit the others",
                               level);
    return STATUS_OK;
}

static Status read_nest(Checkpoint *checkpoint, Error *error)
{
    const Comm *comm = checkpoint->file.comm;
    Region extents[NEST_MAX_LEVELS] = {{0}};
    Status status = comm_agree(comm, migration_read_boxes(checkpoint, extents, error), error);
    const int stored = migration_has_boxes(checkpoint) ? 0 : nest_coarsest(&checkpoint->spec->nest);
    for (int level = 0; level < stored && status == STATUS_OK; level++)
        status = read_extent(checkpoint, level, &extents[level], error);
    if (status == STATUS_OK)
        status = comm_agree(comm, complete_nest(checkpoint, extents, error), error);
    for (int level = 0; level < NEST_MAX_LEVELS; level++)
        region_free(&extents[level]);
    return status;
}

Status checkpoint_open(Checkpoint *checkpoint, const Comm *comm, const char *folder, const char *name,
                       Error *error)
{
    TRY(checkpoint_open_header(checkpoint, comm, folder, name, error));
    return nest_levels(&checkpoint->spec->nest) > 1 ? read_nest(checkpoint, error) : STATUS_OK;
}

void checkpoint_close(Checkpoint *checkpoint)
{
    dataset_close(&checkpoint->file);
    case_destroy(checkpoint->spec);
    case_destroy(checkpoint->final_spec);
    json_decref(checkpoint->about);
    *checkpoint = (Checkpoint){0};
}

Status checkpoint_verify(Checkpoint *checkpoint, Error *error)
{
    const int id = checkpoint->file.id;
    for (int i = 0; i < count_variables(checkpoint); i++) {
        Variable variable;
        const bool is_intact = get_variable(id, i, &variable) && dataset_verify(&checkpoint->file, &variable);
        TRY(checkpoint_agree(checkpoint, error));
        if (!is_intact)
            return checkpoint_refuse_damage(checkpoint, name_of_variable(id, i).text, error);
    }
    return STATUS_OK;
}

Status checkpoint_find(Checkpoint *checkpoint, const char *name, Variable *variable, Error *error)
{
    if (checkpoint_look_up(checkpoint, checkpoint_name_of(name, "", 0), variable))
        return STATUS_OK;
    return REFUSE_FILE(checkpoint, error, "the checkpoint is damaged: it lacks '%s'", name);
}

bool checkpoint_has_fluid(const Checkpoint *checkpoint, const FlowStats *fluid)
{
    const char *stored = json_string_value(json_object_get(checkpoint->about, "fluid"));
    return stored && strcmp(stored, digest_of(fluid).digits) == 0;
}
