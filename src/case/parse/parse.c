/* From a file's text and its overrides to a checked case. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "case/fit.h"
#include "case/parse/read.h"
#include "case/schema/stored.h"

/* A mistaken name would otherwise put a second body beside the one that was to be changed. */
static Status override_and_note(Document *document, const char *assignment, Notes *notes, Error *error)
{
    static const char *const lists[] = {"bodies", "regions", "rotors"};
    const char *name = NULL;
    for (int i = 0; i < COUNT_OF(lists); i++)
        if (strncmp(assignment, lists[i], strlen(lists[i])) == 0 && assignment[strlen(lists[i])] == '.')
            name = lists[i];
    const Node *list = name ? node_member(&document->root, name) : NULL;
    const int before = list && list->kind == NODE_MAP ? list->count : 0;
    TRY(document_override(document, assignment, error));
    if (before == 0 || list->count == before)
        return STATUS_OK;
    const Node *last = list->first;
    while (last->next)
        last = last->next;
    notes_add(notes, NOTE_NOTICE, "an override adds \"%s\" to the %s, which also have \"%s\"%s", last->name,
              name, list->first->name, before > 1 ? " and more" : "");
    return STATUS_OK;
}

static Status build_tree(Document *document, const char *text, size_t length, const char *const *overrides,
                         int override_count, Notes *notes, Error *error)
{
    Node *root = &document->root;
    if (length > (size_t)CASE_MAX_BYTES)
        return REFUSE(error, root, "longer than the limit of %" PRId64 " bytes", CASE_MAX_BYTES);
    TRY(document_load(document, root, text, length, error));
    if (root->kind == NODE_EMPTY && override_count == 0)
        return REFUSE(error, root, "the file is empty; a case needs wind, tunnel, grid and run");
    if (root->kind == NODE_SCALAR || root->kind == NODE_LIST)
        return REFUSE(error, root, "this is not a case file, which has keys such as 'wind:' and 'tunnel:'");
    root->kind = NODE_MAP;
    for (int i = 0; i < override_count; i++)
        TRY(override_and_note(document, overrides[i], notes, error));
    return STATUS_OK;
}

static Status read_case(Reader *reader, const char *path)
{
    TRY(ALLOCATE(reader->spec, 1, reader->error));
    TRY(memory_copy_string(&reader->spec->path, path, reader->error));
    reader->spec->is_resumed = reader->stored != NULL;
    TRY(read_dimensions(reader));
    TRY(read_keys(reader));
    TRY(read_apply_rules(reader));
    TRY(fit_grid(reader->spec, reader->root, reader->stored, reader->error));
    if (reader->stored)
        TRY(stored_keep_levels(reader->stored, reader->spec, reader->error));
    return read_apply_level_rules(reader);
}

/* Reads the document if `status` is STATUS_OK, and frees it either way. */
static Status finish(Status status, Document *document, Reader reader, Case **result)
{
    reader.root = &document->root;
    if (status == STATUS_OK)
        status = read_case(&reader, document->root.place.source);
    document_free(document);
    if (status != STATUS_OK)
        case_destroy(reader.spec);
    *result = status == STATUS_OK ? reader.spec : NULL;
    return status;
}

Status case_parse(const char *path, const char *text, size_t length, const char *const *overrides,
                  int override_count, Case **result, Notes *notes, Error *error)
{
    return case_parse_resumed(path, text, length, overrides, override_count, NULL, result, notes, error);
}

Status case_parse_resumed(const char *path, const char *text, size_t length, const char *const *overrides,
                          int override_count, const Case *stored, Case **result, Notes *notes, Error *error)
{
    Document document = {.root.place.source = path};
    Status status = build_tree(&document, text, length, overrides, override_count, notes, error);
    if (status == STATUS_OK && stored)
        status = stored_fill_open_keys(stored, &document, notes, error);
    return finish(status, &document, (Reader){.stored = stored, .notes = notes, .error = error}, result);
}

Status case_parse_stored(const char *path, const char *text, size_t length, Case **result, Error *error)
{
    Notes discarded = {0};
    Document document = {.root.place.source = path};
    Status status = build_tree(&document, text, length, NULL, 0, &discarded, error);
    if (status == STATUS_OK)
        status = stored_migrate(&document, error);
    return finish(status, &document, (Reader){.notes = &discarded, .error = error}, result);
}
