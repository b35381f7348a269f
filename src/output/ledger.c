#include "output/ledger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "output/csv.h"
#include "output/units.h"

Status ledger_create(const LedgerForm *form, int subjects, Ledger **result, Error *error)
{
    TRY(ALLOCATE(*result, 1, error));
    **result = (Ledger){.form = form, .subjects = subjects};
    return STATUS_OK;
}

void ledger_destroy(void *ledger)
{
    Ledger *self = ledger;
    if (!self)
        return;
    if (self->file)
        fclose(self->file);
    text_free(&self->pending);
    free(self);
}

static Status cannot_write(const Ledger *ledger, const Run *run, Error *error)
{
    return FAIL(error, STATUS_FAULT, "%s/%s: cannot write: %s", run->folder, ledger->form->file,
                strerror(errno));
}

/* flush() reports any failure. */
static void append(Ledger *ledger, const void *bytes, int64_t count)
{
    fwrite(bytes, 1, (size_t)count, ledger->file);
    ledger->crc = (uint32_t)crc32_z(ledger->crc, bytes, (size_t)count);
}

static Status flush(Ledger *ledger, const Run *run, Error *error)
{
    TRY(text_check(&ledger->pending, error));
    if (ledger->pending.length > 0)
        append(ledger, ledger->pending.data, ledger->pending.length);
    ledger->pending.length = 0;
    return fflush(ledger->file) == 0 && !ferror(ledger->file) ? STATUS_OK : cannot_write(ledger, run, error);
}

static Status cut_here(Ledger *ledger, const Run *run, Error *error)
{
    TRY(flush(ledger, run, error));
    return ftruncate(fileno(ledger->file), ftello(ledger->file)) == 0 ? STATUS_OK
                                                                      : cannot_write(ledger, run, error);
}

/* Whether the file still holds what was written. `copy` gets that too, unless it is NULL. */
static bool read_back(const Ledger *ledger, FILE *copy)
{
    Bytef block[1 << 16];
    uLong crc = 0;
    for (int64_t offset = 0, end = ftello(ledger->file); offset < end;) {
        const size_t wanted = (size_t)size_min(end - offset, sizeof block);
        const ssize_t count = pread(fileno(ledger->file), block, wanted, offset);
        if (count <= 0)
            return false;
        crc = crc32_z(crc, block, (size_t)count);
        if (copy)
            fwrite(block, 1, (size_t)count, copy);
        offset += count;
    }
    return crc == ledger->crc;
}

/* People open these files during a run. One that was removed or replaced is still open here, and is put back.
 * One that was written over must not reach a checkpoint or the statistics. */
static Status make_good(Ledger *ledger, const Run *run, Error *error)
{
    const FilePath path = folder_path(run->folder, ledger->form->file, "");
    FILE *copy = NULL;
    if (file_has_left(path.text, fileno(ledger->file))) {
        unlink(path.text);
        if (!(copy = fopen(path.text, "w+")))
            return cannot_write(ledger, run, error);
    }
    const bool is_sound = read_back(ledger, copy);
    if (copy) {
        fclose(ledger->file);
        ledger->file = copy;
    }
    if (!is_sound)
        return FAIL(error, STATUS_FAULT, "%s: " LEDGER_NOT_AS_WRITTEN, path.text);
    return cut_here(ledger, run, error);
}

/* A change made while the pieces were read shows after the last. */
static Status read_text(const StateArray *array, Box box, void *bytes, Error *error)
{
    const Ledger *ledger = array->owner;
    const bool is_last = box.hi[0] == array->extent.hi[0];
    if (pread(fileno(ledger->file), bytes, (size_t)box_cells(box), box.lo[0]) == box_cells(box) &&
        (!is_last || read_back(ledger, NULL)))
        return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "%s: " LEDGER_NOT_AS_WRITTEN, array->name);
}

/* Pieces come in order. */
static Status write_text(const StateArray *array, Box box, const void *bytes, Error *error)
{
    (void)error;
    append(array->owner, bytes, box_cells(box));
    return STATUS_OK;
}

static Registry state_of(Ledger *ledger, const Run *run, int64_t bytes)
{
    const Box whole = {{0, 0, 0}, {bytes, 1, 1}}, own = run->comm->rank == 0 ? whole : (Box){{0}, {0}};
    Registry state = {0};
    registry_add(&state,
                 (StateArray){ledger->form->file, 0, 1, whole, own, own, ledger, read_text, write_text});
    if (ledger->form->alike_from)
        registry_add_shared(&state, ledger->form->alike_from, &ledger->alike_from, 1,
                            sizeof ledger->alike_from, run->comm->rank);
    return state;
}

Status ledger_enrol(void *ledger, const Run *run, Registry *registry, Error *error)
{
    Ledger *self = ledger;
    TRY(comm_agree(run->comm, self->file ? make_good(self, run, error) : STATUS_OK, error));
    int64_t bytes = self->file ? ftello(self->file) : 0;
    comm_broadcast(run->comm, &bytes, sizeof bytes);
    const Registry state = state_of(self, run, bytes);
    for (int i = 0; i < state.count; i++)
        registry_add(registry, state.arrays[i]);
    return STATUS_OK;
}

/* A file that is there is written over in place, which needs no room on the disk. */
static Status open_file(Ledger *ledger, const Run *run, Error *error)
{
    const FilePath path = folder_path(run->folder, ledger->form->file, "");
    ledger->file = fopen(path.text, folder_holds(run->folder, ledger->form->file, "") ? "r+" : "w+");
    return ledger->file ? STATUS_OK : cannot_write(ledger, run, error);
}

static void write_heading(Ledger *ledger)
{
    const LedgerForm *form = ledger->form;
    text_append(&ledger->pending, "step,time");
    if (form->subject)
        text_append(&ledger->pending, ",%s", form->subject);
    for (int i = 0; i < form->written_columns; i++)
        text_append(&ledger->pending, ",%s", form->columns[i]);
    text_append(&ledger->pending, "\n");
    ledger->alike_from = ledger->pending.length;
}

static Status restore(Ledger *ledger, const Run *run, const Resumption *resumption, Error *error)
{
    Variable text;
    TRY(checkpoint_find(resumption->checkpoint, ledger->form->file, 0, &text, error));
    const Registry state = state_of(ledger, run, box_cells(text.extent));
    for (int i = 0; i < state.count; i++)
        TRY(checkpoint_restore(resumption->checkpoint, &state.arrays[i], error));
    if (resumption->has_new_rows)
        ledger->alike_from = box_cells(text.extent);
    return STATUS_OK;
}

Status ledger_begin(void *ledger, const Run *run, const Resumption *resumption, Error *error)
{
    const bool is_writer = run->comm->rank == 0;
    TRY(comm_agree(run->comm, is_writer ? open_file(ledger, run, error) : STATUS_OK, error));
    if (resumption)
        TRY(restore(ledger, run, resumption, error));
    else if (is_writer)
        write_heading(ledger);
    return comm_agree(run->comm, is_writer ? cut_here(ledger, run, error) : STATUS_OK, error);
}

void ledger_add(Ledger *ledger, const Run *run, int64_t step, const char *name, const double *values)
{
    const LedgerForm *form = ledger->form;
    text_append(&ledger->pending, "%" PRId64 ",%s", step, text_decimal(units_time(run, step)).digits);
    if (form->subject) {
        text_append(&ledger->pending, ",");
        csv_write_text(&ledger->pending, name);
    }
    for (int i = 0; i < form->written_columns; i++)
        text_append(&ledger->pending, ",%s", text_decimal(values[i]).digits);
    text_append(&ledger->pending, "\n");
}

/* Until the end, a checkpoint answers for the rows. After it, the summary will say that all are there. */
Status ledger_flush(Ledger *ledger, const Run *run, const Sample *sample, Error *error)
{
    TRY(flush(ledger, run, error));
    if (!sample->is_last)
        return STATUS_OK;
    TRY(make_good(ledger, run, error));
    return fsync(fileno(ledger->file)) == 0 ? STATUS_OK : cannot_write(ledger, run, error);
}
