/* Opens, verifies and restores a checkpoint. */
#include "config.h"

#include "output/core/checkpoint_format.h"

#include <stdlib.h>

#include "base/memory.h"

#define REFUSE_FILE(checkpoint, error, ...)                                                                  \
    (error_format(error, __VA_ARGS__), error_prefix(error, "%s: ", (checkpoint)->path.text), STATUS_BAD_INPUT)

static Status refuse_damage(const Checkpoint *checkpoint, const char *part, Error *error)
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
        return refuse_damage(checkpoint, name, error);
    TRY(ALLOCATE(*text, length + 1, error));
    return ncmpi_get_att_text(id, NC_GLOBAL, name, *text) == NC_NOERR
               ? STATUS_OK
               : refuse_damage(checkpoint, name, error);
}

static Status check_version(const Checkpoint *checkpoint, Error *error)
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
            return refuse_damage(checkpoint, "header", error);
        sum = checkpoint_sum_variable(sum, name_of_variable(id, i).text, &variable);
        needed = size_max(needed, dataset_end_of(&checkpoint->file, &variable));
    }
    uint64_t stored;
    if (!get_checksum(id, NC_GLOBAL, &stored) || stored != sum)
        return refuse_damage(checkpoint, "header", error);
    const int64_t bytes = dataset_bytes(&checkpoint->file);
    if (bytes < needed)
        return REFUSE_FILE(checkpoint, error,
                           "the checkpoint is truncated: it has %" PRId64 " of its %" PRId64 " bytes", bytes,
                           needed);
    return STATUS_OK;
}

static bool add_zone(Nest *nest, json_t *stored)
{
    Zone zone;
    json_int_t lo[3], hi[3];
    if (nest->count == NEST_MAX_ZONES ||
        json_unpack(stored, CHECKPOINT_ZONE_FORMAT, &zone.level, &zone.parent, &lo[0], &lo[1], &lo[2], &hi[0],
                    &hi[1], &hi[2]) != 0 ||
        zone.parent < 0 || zone.parent >= nest->count || zone.level < 0 ||
        zone.level != nest->zones[zone.parent].level - 1)
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (lo[axis] < 0 || lo[axis] >= hi[axis] || hi[axis] > nest->grids[zone.level].cells[axis])
            return false;
    zone.cells = (Box){{lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}};
    nest->zones[nest->count++] = zone;
    return true;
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
    TRY(case_parse_stored(checkpoint->path.text, case_text, strlen(case_text), &checkpoint->spec, error));
    const json_t *zones = json_object_get(checkpoint->about, "boxes");
    for (size_t i = 0; i < json_array_size(zones); i++)
        if (!add_zone(&checkpoint->spec->nest, json_array_get(zones, i)))
            return refuse_damage(checkpoint, "about", error);
    return STATUS_OK;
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

Status checkpoint_open(Checkpoint *checkpoint, const Comm *comm, const char *folder, const char *name,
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

void checkpoint_close(Checkpoint *checkpoint)
{
    dataset_close(&checkpoint->file);
    case_destroy(checkpoint->spec);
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
            return refuse_damage(checkpoint, name_of_variable(id, i).text, error);
    }
    return STATUS_OK;
}

static bool find_variable(const Checkpoint *checkpoint, const char *name, int zone, Variable *variable)
{
    int index;
    return ncmpi_inq_varid(checkpoint->file.id, checkpoint_name_of(name, zone, "").text, &index) ==
               NC_NOERR &&
           get_variable(checkpoint->file.id, index, variable);
}

Status checkpoint_find(Checkpoint *checkpoint, const char *name, int zone, Variable *variable, Error *error)
{
    if (find_variable(checkpoint, name, zone, variable))
        return STATUS_OK;
    return REFUSE_FILE(checkpoint, error, "the checkpoint is damaged: it lacks '%s'",
                       checkpoint_name_of(name, zone, "").text);
}

static bool has_shape_of(const Variable *variable, const StateArray *array)
{
    return variable->element_bytes == array->element_bytes &&
           memcmp(&variable->extent, &array->extent, sizeof(Box)) == 0;
}

bool checkpoint_holds(const Checkpoint *checkpoint, const StateArray *array)
{
    Variable variable;
    return box_cells(array->extent) == 0 ||
           (find_variable(checkpoint, array->name, array->zone, &variable) && has_shape_of(&variable, array));
}

/* Restores the rank's part of the array's periodic image at offset `shift`. */
static Status restore_image(Checkpoint *checkpoint, const StateArray *array, const Variable *variable,
                            const int64_t shift[3], Error *error)
{
    Dataset *file = &checkpoint->file;
    const Box part = box_intersection(box_moved(array->held, shift, -1), array->extent);
    for (int64_t offset = 0; offset < box_cells(part);) {
        const Box piece = box_piece(part, offset, DATASET_PIECE_BYTES / array->element_bytes);
        dataset_get(file, variable, piece, file->piece);
        if (file->result != NC_NOERR)
            break;
        TRY(array->write(array, box_moved(piece, shift, 1), file->piece, error));
        offset += box_cells(piece);
    }
    return STATUS_OK;
}

Status checkpoint_restore(Checkpoint *checkpoint, const StateArray *array, Error *error)
{
    if (box_cells(array->extent) == 0)
        return STATUS_OK;
    Variable variable;
    TRY(checkpoint_find(checkpoint, array->name, array->zone, &variable, error));
    if (!has_shape_of(&variable, array))
        return refuse_damage(checkpoint, array->name, error);
    Status status = STATUS_OK;
    for (int link = 0; link < LINK_COUNT && status == STATUS_OK; link++) {
        int64_t shift[3];
        for (int axis = 0; axis < 3; axis++)
            shift[axis] = link_step(link, axis) * box_length(array->extent, axis);
        status = restore_image(checkpoint, array, &variable, shift, error);
    }
    TRY(comm_agree(checkpoint->file.comm, status, error));
    return checkpoint_agree(checkpoint, error);
}

bool checkpoint_has_fluid(const Checkpoint *checkpoint, const FlowStats *fluid)
{
    const char *stored = json_string_value(json_object_get(checkpoint->about, "fluid"));
    return stored && strcmp(stored, digest_of(fluid).digits) == 0;
}
