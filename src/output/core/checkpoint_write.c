/* Writes a checkpoint as a draft, verifies it, and renames it into place. */
#include "config.h"

#include "output/core/checkpoint_format.h"

#include "base/clock.h"
#include "comm/io_aggregate.h"
#include "io/json.h"

typedef struct {
    Dataset file;
    Text about;
    int count; /* NetCDF has no empty variables, so empty arrays are left out */
    const StateArray *arrays[REGISTRY_MAX];
    Variable variables[REGISTRY_MAX];
} Draft;

static json_t *zones_as_json(const Nest *nest)
{
    json_t *zones = json_array();
    for (const Zone *zone = nest->zones + 1; zone < nest->zones + nest->count; zone++) {
        const int64_t *lo = zone->cells.lo, *hi = zone->cells.hi;
        zones = json_with_item(zones, json_pack(CHECKPOINT_ZONE_FORMAT, zone->level, zone->parent,
                                                (json_int_t)lo[0], (json_int_t)lo[1], (json_int_t)lo[2],
                                                (json_int_t)hi[0], (json_int_t)hi[1], (json_int_t)hi[2]));
    }
    return zones;
}

static Status describe(const Run *run, const FlowStats *fluid, Text *about, Error *error)
{
    const Lattice *lattice = run->lattice;
    json_t *object =
        json_pack("{sIsIsIsfss}", "step", (json_int_t)solver_step(run->solver), "row_steps",
                  (json_int_t)lattice->row_steps, "average_from", (json_int_t)lattice->average_from,
                  "speed_unit", lattice->speed_unit, "fluid", digest_of(fluid).digits);
    object = json_with(object, "boxes", zones_as_json(&run->spec->nest));
    object = json_with(object, "notices", json_notices(run->notes));
    return json_append_to(about, json_with(object, "meshes", meshes_as_json(run)), error);
}

static void put_checksum(Dataset *file, int variable, unsigned long long checksum)
{
    dataset_record_error(file,
                         ncmpi_put_att_ulonglong(file->id, variable, "checksum", NC_UINT64, 1, &checksum));
}

static void define_attributes(Dataset *file, const char *case_text, const char *about)
{
    const int format = CHECKPOINT_FORMAT;
    dataset_record_error(
        file, ncmpi_put_att_int(file->id, NC_GLOBAL, CHECKPOINT_VERSION_ATTRIBUTE, NC_INT, 1, &format));
    dataset_put_text(file, NC_GLOBAL, "source", PACKAGE_STRING);
    dataset_put_text(file, NC_GLOBAL, "case", case_text);
    dataset_put_text(file, NC_GLOBAL, "about", about);
}

/* As bytes, which PnetCDF neither swaps nor converts. The checksum's place is kept for it. */
static Variable define_array(Dataset *file, const StateArray *array, uLong *header_sum)
{
    static const char *const suffixes[4] = {"_z", "_y", "_x", "_byte"};
    Variable variable = {.element_bytes = array->element_bytes, .extent = array->extent};
    int dimensions[4] = {0};
    for (int i = 0; i < 4; i++) {
        const MPI_Offset length = i < 3 ? box_length(array->extent, 2 - i) : array->element_bytes;
        const NetcdfName name = checkpoint_name_of(array->name, array->zone, suffixes[i]);
        dataset_record_error(file, ncmpi_def_dim(file->id, name.text, length, &dimensions[i]));
    }
    const NetcdfName name = checkpoint_name_of(array->name, array->zone, "");
    const long long origin[3] = {array->extent.lo[0], array->extent.lo[1], array->extent.lo[2]};
    dataset_record_error(file, ncmpi_def_var(file->id, name.text, NC_UBYTE, 4, dimensions, &variable.id));
    dataset_record_error(file, ncmpi_put_att_longlong(file->id, variable.id, "origin", NC_INT64, 3, origin));
    put_checksum(file, variable.id, 0);
    *header_sum = checkpoint_sum_variable(*header_sum, name.text, &variable);
    return variable;
}

static Status read_array(const void *source, Box box, void *elements, Error *error)
{
    const StateArray *array = source;
    return array->read(array, box, elements, error);
}

static Status put_pieces(Dataset *file, Aggregator *aggregator, const StateArray *array, Variable *variable,
                         Error *error)
{
    Status status = STATUS_OK;
    for (Box piece; aggregator_next_piece(aggregator, &piece);) {
        status = aggregator_gather(aggregator, read_array, array, array->element_bytes, file->piece, status,
                                   error);
        dataset_put(file, variable, piece, file->piece);
    }
    return comm_agree(file->comm, status, error);
}

static Status put_array(Dataset *file, const StateArray *array, Variable *variable, Error *error)
{
    Aggregator aggregator;
    const int bytes = array->element_bytes;
    Status status =
        aggregator_open(&aggregator, file->comm, array->owned, DATASET_PIECE_BYTES / bytes, bytes, error);
    if (status == STATUS_OK)
        status = put_pieces(file, &aggregator, array, variable, error);
    aggregator_close(&aggregator);
    TRY(status);
    dataset_total_checksum(file, variable);
    put_checksum(file, variable->id, variable->checksum);
    return dataset_agree(file, error);
}

static Status write_draft(Draft *draft, const Run *run, const Registry *registry, Error *error)
{
    Dataset *file = &draft->file;
    int64_t bytes = 0;
    for (const StateArray *array = registry->arrays; array < registry->arrays + registry->count; array++)
        bytes = size_sum(bytes, size_product(box_cells(array->extent), array->element_bytes));
    TRY(dataset_create(file, run->comm, run->folder, NC_64BIT_DATA, bytes, error));
    define_attributes(file, run->case_text, draft->about.data);
    uLong header_sum = checkpoint_sum_texts(run->case_text, draft->about.data);
    for (const StateArray *array = registry->arrays; array < registry->arrays + registry->count; array++) {
        if (box_cells(array->extent) == 0)
            continue;
        draft->arrays[draft->count] = array;
        draft->variables[draft->count++] = define_array(file, array, &header_sum);
    }
    put_checksum(file, NC_GLOBAL, header_sum);
    TRY(dataset_end_definitions(file, &draft->variables[draft->count - 1], error));
    for (int i = 0; i < draft->count; i++)
        TRY(put_array(file, draft->arrays[i], &draft->variables[i], error));
    return dataset_finish(file, error);
}

/* Uses the same code as a restart, so that the header is checked too. */
static Status check_draft(const Dataset *draft, const Run *run, Error *error)
{
    Checkpoint checkpoint = {0};
    Status status = checkpoint_open(&checkpoint, run->comm, run->folder, DATASET_DRAFT, error);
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
    Draft draft = {0};
    Status status = comm_agree(run->comm, describe(run, fluid, &draft.about, error), error);
    if (status == STATUS_OK) /* ranks must define the same header, but some notices are only rank 0's */
        status = comm_broadcast_text(run->comm, &draft.about, error);
    if (status == STATUS_OK)
        status = write_draft(&draft, run, registry, error);
    if (status == STATUS_OK)
        status = check_draft(&draft.file, run, error);
    if (status == STATUS_OK)
        status = dataset_publish(&draft.file, CHECKPOINT_NAME, error);
    if (status == STATUS_OK)
        written->bytes = dataset_bytes(&draft.file);
    else
        error_prefix(error, "%s/" CHECKPOINT_NAME ": cannot write: ", run->folder);
    dataset_close(&draft.file);
    text_free(&draft.about);
    written->seconds = clock_seconds() - start;
    return status;
}
