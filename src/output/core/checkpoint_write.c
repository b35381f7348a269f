/* Writes a checkpoint as a draft, verifies it, and renames it into place. */
#include "config.h"

#include "output/core/checkpoint_format.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "comm/io_aggregate.h"
#include "io/json.h"
#include "output/core/brick_list.h"
#include "output/core/state_array_gather.h"

/* NetCDF has no empty variables, so those with empty extents are left out. */
typedef struct {
    Variable cells, coordinates; /* the second is only of bricks */
    OwnBricks bricks;
} Entry;

typedef struct {
    Dataset file;
    Text about;
    const Run *run;
    const Registry *registry;
    Entry *entries; /* for each array */
    Variable extents[NEST_MAX_LEVELS];
    uLong header_sum;
    const Variable *last;
} Draft;

static int format_of(const Run *run)
{
    return nest_levels(&run->spec->nest) > 1 ? CHECKPOINT_FORMAT : CHECKPOINT_UNIFORM_FORMAT;
}

static Status describe(const Run *run, const FlowStats *fluid, Text *about, Error *error)
{
    const Lattice *lattice = run->lattice;
    json_t *object =
        json_pack("{sIsIsIsfss}", "step", (json_int_t)solver_step(run->solver), "row_steps",
                  (json_int_t)lattice->row_steps, "average_from", (json_int_t)lattice->average_from,
                  "speed_unit", lattice->speed_unit, "fluid", digest_of(fluid).digits);
    if (format_of(run) == CHECKPOINT_UNIFORM_FORMAT)
        object = json_with(object, "boxes", json_array());
    if (run->coarse_grid > 0) {
        object = json_with(object, "coarse_grid", json_integer(run->coarse_grid));
        object = json_with(object, "final_case", json_any_text(run->final_text));
    }
    object = json_with(object, "notices", json_notices(run->notes));
    return json_append_to(about, json_with(object, "meshes", meshes_as_json(run)), error);
}

static void put_checksum(Dataset *file, int variable, unsigned long long checksum)
{
    dataset_record_error(file,
                         ncmpi_put_att_ulonglong(file->id, variable, "checksum", NC_UINT64, 1, &checksum));
}

static void define_attributes(Dataset *file, int format, const char *case_text, const char *about)
{
    dataset_record_error(
        file, ncmpi_put_att_int(file->id, NC_GLOBAL, CHECKPOINT_VERSION_ATTRIBUTE, NC_INT, 1, &format));
    dataset_put_text(file, NC_GLOBAL, "source", PACKAGE_STRING);
    dataset_put_text(file, NC_GLOBAL, "case", case_text);
    dataset_put_text(file, NC_GLOBAL, "about", about);
}

/* As bytes, which PnetCDF neither swaps nor converts. The checksum's place is kept for it. */
static void define_variable(Draft *draft, NetcdfName name, Variable *variable)
{
    static const char *const suffixes[4] = {"_z", "_y", "_x", "_byte"};
    Dataset *file = &draft->file;
    if (box_cells(variable->extent) == 0)
        return;
    int dimensions[4] = {0};
    for (int i = 0; i < 4; i++) {
        const MPI_Offset length = i < 3 ? box_length(variable->extent, 2 - i) : variable->element_bytes;
        const NetcdfName dimension = checkpoint_name_of(name.text, suffixes[i], 0);
        dataset_record_error(file, ncmpi_def_dim(file->id, dimension.text, length, &dimensions[i]));
    }
    const long long origin[3] = {variable->extent.lo[0], variable->extent.lo[1], variable->extent.lo[2]};
    dataset_record_error(file, ncmpi_def_var(file->id, name.text, NC_UBYTE, 4, dimensions, &variable->id));
    dataset_record_error(file, ncmpi_put_att_longlong(file->id, variable->id, "origin", NC_INT64, 3, origin));
    put_checksum(file, variable->id, 0);
    draft->header_sum = checkpoint_sum_variable(draft->header_sum, name.text, variable);
    draft->last = variable;
}

static Status define_all(Draft *draft, Error *error)
{
    const Run *run = draft->run;
    define_attributes(&draft->file, format_of(run), run->case_text, draft->about.data);
    draft->header_sum = checkpoint_sum_texts(run->case_text, draft->about.data);
    for (int level = 0; level < nest_coarsest(&run->spec->nest); level++) {
        draft->extents[level] =
            (Variable){.element_bytes = sizeof(Box),
                       .extent = checkpoint_list(0, run->spec->nest.regions[level].extent.count)};
        define_variable(draft, checkpoint_name_of(CHECKPOINT_EXTENT, "", level), &draft->extents[level]);
    }
    for (int i = 0; i < draft->registry->count; i++) {
        const StateArray *array = &draft->registry->arrays[i];
        define_variable(draft, checkpoint_name_of(array->name, CHECKPOINT_BRICKS_SUFFIX, array->level),
                        &draft->entries[i].coordinates);
        define_variable(draft, checkpoint_name_of(array->name, "", array->level), &draft->entries[i].cells);
    }
    put_checksum(&draft->file, NC_GLOBAL, draft->header_sum);
    return dataset_end_definitions(&draft->file, draft->last, error);
}

static Status read_array(const void *source, Box box, void *elements, Error *error)
{
    const StateArray *array = source;
    return array->read(array, &box, 1, elements, error);
}

/* For an array of which each rank owns a box. */
static Status put_boxes(Dataset *file, const StateArray *array, Variable *variable, Error *error)
{
    Aggregator aggregator;
    const int bytes = array->element_bytes;
    Status status =
        aggregator_open(&aggregator, file->comm, array->owned, DATASET_PIECE_BYTES / bytes, bytes, error);
    const bool is_open = status == STATUS_OK;
    for (Box piece; is_open && aggregator_next_piece(&aggregator, &piece);) {
        status = aggregator_gather(&aggregator, read_array, array, bytes, file->piece, status, error);
        dataset_put(file, variable, piece, file->piece);
    }
    aggregator_close(&aggregator);
    return status;
}

/* For a dense array of which each rank owns any cells. Ranks take its pieces in turn. */
static Status put_regions(Dataset *file, const StateArray *array, Variable *variable, Error *error)
{
    const Comm *comm = file->comm;
    const int64_t cells = box_cells(array->extent);
    const int64_t most = size_min(DATASET_PIECE_BYTES / array->element_bytes, cells);
    Redistribution redistribution = {0};
    Status status = comm_agree(
        comm, redistribution_open(&redistribution, comm, most * array->element_bytes, error), error);
    for (int64_t offset = status == STATUS_OK ? 0 : cells; offset < cells;) {
        Box own = {{0}, {0}};
        for (int rank = 0; rank < comm->size; rank++) {
            const Box piece = box_piece(array->extent, offset, most);
            own = rank == comm->rank ? piece : own;
            offset += box_cells(piece);
        }
        memset(file->piece, 0, (size_t)(box_cells(own) * array->element_bytes));
        status = state_array_gather(&redistribution, array, own, file->piece, status, error);
        dataset_put(file, variable, own, file->piece);
    }
    redistribution_close(&redistribution);
    return status;
}

static void seal(Dataset *file, Variable *variable)
{
    if (box_cells(variable->extent) == 0)
        return;
    dataset_total_checksum(file, variable);
    put_checksum(file, variable->id, variable->checksum);
}

static Status put_array(Dataset *file, const StateArray *array, Entry *entry, Error *error)
{
    if (box_cells(entry->cells.extent) == 0)
        return STATUS_OK;
    const Status status = array->brick_grid    ? brick_list_put(file, array, &entry->bricks, &entry->cells,
                                                                &entry->coordinates, error)
                          : array->owned_cells ? put_regions(file, array, &entry->cells, error)
                                               : put_boxes(file, array, &entry->cells, error);
    TRY(comm_agree(file->comm, status, error));
    seal(file, &entry->coordinates);
    seal(file, &entry->cells);
    return dataset_agree(file, error);
}

static Status lay_out(Draft *draft, int64_t *bytes, Error *error)
{
    const Run *run = draft->run;
    TRY(comm_agree(run->comm, ALLOCATE(draft->entries, draft->registry->count, error), error));
    for (int i = 0; i < draft->registry->count; i++) {
        const StateArray *array = &draft->registry->arrays[i];
        Entry *entry = &draft->entries[i];
        entry->cells = (Variable){.element_bytes = array->element_bytes, .extent = array->extent};
        if (array->brick_grid)
            TRY(brick_list_lay_out(run->comm, array, nest_is_2d(&run->spec->nest), &entry->bricks,
                                   &entry->cells, &entry->coordinates, error));
        *bytes = size_sum(*bytes, size_product(box_cells(entry->cells.extent), array->element_bytes));
    }
    return STATUS_OK;
}

static Status write_draft(Draft *draft, Error *error)
{
    const Run *run = draft->run;
    Dataset *file = &draft->file;
    int64_t bytes = 0;
    TRY(lay_out(draft, &bytes, error));
    TRY(dataset_create(file, run->comm, run->folder, NC_64BIT_DATA, bytes, error));
    TRY(define_all(draft, error));
    for (int level = 0; level < nest_coarsest(&run->spec->nest); level++) {
        Variable *extent = &draft->extents[level];
        if (run->comm->rank == 0)
            dataset_put(file, extent, extent->extent, run->spec->nest.regions[level].extent.boxes);
        seal(file, extent);
    }
    for (int i = 0; i < draft->registry->count; i++)
        TRY(put_array(file, &draft->registry->arrays[i], &draft->entries[i], error));
    return dataset_finish(file, error);
}

static void close_draft(Draft *draft)
{
    dataset_close(&draft->file);
    text_free(&draft->about);
    for (int i = 0; draft->entries && i < draft->registry->count; i++)
        free(draft->entries[i].bricks.bricks);
    free(draft->entries);
}

/* Uses the same code as a restart, so that the header is checked too. */
static Status check_draft(const Dataset *draft, const Run *run, Error *error)
{
    Checkpoint checkpoint = {0};
    Status status = checkpoint_open_header(&checkpoint, run->comm, run->folder, DATASET_DRAFT, error);
    if (status == STATUS_OK)
        status = checkpoint_verify(&checkpoint, error);
    checkpoint_close(&checkpoint);
    return status == STATUS_BAD_INPUT ? dataset_not_as_written(draft, error) : status;
}

static Status read_case_back(const Case *spec, Error *error)
{
    Text text = {0};
    Case *copy = NULL;
    Notes ignored = {0};
    Status status = case_write(spec, &text, error);
    if (status == STATUS_OK)
        status =
            case_parse("the resolved case", text.data, (size_t)text.length, NULL, 0, &copy, &ignored, error);
    case_destroy(copy);
    text_free(&text);
    if (status == STATUS_BAD_INPUT)
        error_prefix(error, "%s: with its defaults and full paths written out, it could not be read back: ",
                     spec->path);
    return status;
}

Status checkpoint_check_case(const Comm *comm, const Case *spec, Error *error)
{
    return comm_agree(comm, comm->rank == 0 ? read_case_back(spec, error) : STATUS_OK, error);
}

Status checkpoint_write(const Run *run, const FlowStats *fluid, const Registry *registry, Written *written,
                        Error *error)
{
    const double start = clock_seconds();
    Draft draft = {.run = run, .registry = registry};
    Status status = comm_agree(run->comm, describe(run, fluid, &draft.about, error), error);
    if (status == STATUS_OK) /* ranks must define the same header, but some notices are only rank 0's */
        status = comm_broadcast_text(run->comm, &draft.about, error);
    if (status == STATUS_OK)
        status = write_draft(&draft, error);
    if (status == STATUS_OK)
        status = check_draft(&draft.file, run, error);
    if (status == STATUS_OK)
        status = dataset_publish(&draft.file, CHECKPOINT_NAME, error);
    if (status == STATUS_OK)
        written->bytes = dataset_bytes(&draft.file);
    else
        error_prefix(error, "%s/" CHECKPOINT_NAME ": cannot write: ", run->folder);
    close_draft(&draft);
    written->seconds = clock_seconds() - start;
    return status;
}
