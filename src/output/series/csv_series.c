#include "output/series/csv_series.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "io/csv.h"
#include "output/core/units.h"

Status csv_series_create(const CsvLayout *layout, int subjects, void **csv_series, Error *error)
{
    TRY(memory_allocate(csv_series, 1, sizeof(CsvSeries), error));
    *(CsvSeries *)*csv_series = (CsvSeries){.layout = layout, .subjects = subjects};
    return STATUS_OK;
}

void csv_series_destroy(void *csv_series)
{
    CsvSeries *self = csv_series;
    if (!self)
        return;
    if (self->file)
        fclose(self->file);
    text_free(&self->pending);
    free(self);
}

static Status cannot_write(const CsvSeries *csv_series, const Run *run, Error *error)
{
    return FAIL(error, STATUS_FAULT, "%s/%s: cannot write: %s", run->folder, csv_series->layout->file,
                strerror(errno));
}

/* flush() reports any failure. */
static void append(CsvSeries *csv_series, const void *bytes, int64_t count)
{
    fwrite(bytes, 1, (size_t)count, csv_series->file);
    csv_series->crc = (uint32_t)crc32_z(csv_series->crc, bytes, (size_t)count);
}

static Status flush(CsvSeries *csv_series, const Run *run, Error *error)
{
    TRY(text_check(&csv_series->pending, error));
    if (csv_series->pending.length > 0)
        append(csv_series, csv_series->pending.data, csv_series->pending.length);
    csv_series->pending.length = 0;
    return fflush(csv_series->file) == 0 && !ferror(csv_series->file) ? STATUS_OK
                                                                      : cannot_write(csv_series, run, error);
}

static Status flush_and_truncate(CsvSeries *csv_series, const Run *run, Error *error)
{
    TRY(flush(csv_series, run, error));
    return ftruncate(fileno(csv_series->file), ftello(csv_series->file)) == 0
               ? STATUS_OK
               : cannot_write(csv_series, run, error);
}

/* Whether the file still holds what was written. `copy` gets that too, unless it is NULL. */
static bool read_back(const CsvSeries *csv_series, FILE *copy)
{
    Bytef block[1 << 16];
    uLong crc = 0;
    for (int64_t offset = 0, end = ftello(csv_series->file); offset < end;) {
        const size_t wanted = (size_t)size_min(end - offset, sizeof block);
        const ssize_t count = pread(fileno(csv_series->file), block, wanted, offset);
        if (count <= 0)
            return false;
        crc = crc32_z(crc, block, (size_t)count);
        if (copy)
            fwrite(block, 1, (size_t)count, copy);
        offset += count;
    }
    return crc == csv_series->crc;
}

/* Users open these files during a run. One that was removed or replaced is still open here, and is restored.
 * One that was overwritten must not reach a checkpoint or the statistics. */
static Status verify_and_restore(CsvSeries *csv_series, const Run *run, Error *error)
{
    const FilePath path = folder_path(run->folder, csv_series->layout->file, "");
    FILE *copy = NULL;
    if (file_was_replaced(path.text, fileno(csv_series->file))) {
        unlink(path.text);
        if (!(copy = fopen(path.text, "w+")))
            return cannot_write(csv_series, run, error);
    }
    const bool is_intact = read_back(csv_series, copy);
    if (copy) {
        fclose(csv_series->file);
        csv_series->file = copy;
    }
    if (!is_intact)
        return FAIL(error, STATUS_FAULT, "%s: " CSV_SERIES_NOT_AS_WRITTEN, path.text);
    return flush_and_truncate(csv_series, run, error);
}

/* A change made while the pieces were read shows after the last. */
static Status read_text(const StateArray *array, const Box *pieces, int64_t count, void *bytes, Error *error)
{
    const Box box = box_hull(pieces[0], pieces[count - 1]);
    const CsvSeries *csv_series = array->owner;
    const bool is_last = box.hi[0] == array->extent.hi[0];
    if (pread(fileno(csv_series->file), bytes, (size_t)box_cells(box), box.lo[0]) == box_cells(box) &&
        (!is_last || read_back(csv_series, NULL)))
        return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "%s: " CSV_SERIES_NOT_AS_WRITTEN, array->name);
}

/* Pieces come in order. */
static Status write_text(const StateArray *array, const Box *pieces, int64_t count, const void *bytes,
                         Error *error)
{
    (void)error;
    append(array->owner, bytes, box_cells(box_hull(pieces[0], pieces[count - 1])));
    return STATUS_OK;
}

static void add_state(CsvSeries *csv_series, const Run *run, int64_t bytes, Registry *state)
{
    const Box whole = {{0, 0, 0}, {bytes, 1, 1}}, own = run->comm->rank == 0 ? whole : (Box){{0}, {0}};
    registry_add(state, (StateArray){.name = csv_series->layout->file,
                                     .element_bytes = 1,
                                     .extent = whole,
                                     .owned = own,
                                     .held = own,
                                     .owner = csv_series,
                                     .read = read_text,
                                     .write = write_text});
    if (csv_series->layout->alike_from)
        registry_add_shared(state, csv_series->layout->alike_from, &csv_series->alike_from, 1,
                            sizeof csv_series->alike_from, run->comm->rank);
}

Status csv_series_register_state(void *csv_series, const Run *run, Registry *registry, Error *error)
{
    CsvSeries *self = csv_series;
    TRY(comm_agree(run->comm, self->file ? verify_and_restore(self, run, error) : STATUS_OK, error));
    int64_t bytes = self->file ? ftello(self->file) : 0;
    comm_broadcast(run->comm, &bytes, sizeof bytes);
    add_state(self, run, bytes, registry);
    return STATUS_OK;
}

/* A file that is there is written over in place, which needs no room on the disk. */
static Status open_file(CsvSeries *csv_series, const Run *run, Error *error)
{
    const FilePath path = folder_path(run->folder, csv_series->layout->file, "");
    csv_series->file =
        fopen(path.text, folder_holds(run->folder, csv_series->layout->file, "") ? "r+" : "w+");
    return csv_series->file ? STATUS_OK : cannot_write(csv_series, run, error);
}

static void write_heading(CsvSeries *csv_series)
{
    const CsvLayout *layout = csv_series->layout;
    text_append(&csv_series->pending, "step,time");
    if (layout->subject)
        text_append(&csv_series->pending, ",%s", layout->subject);
    for (int i = 0; i < layout->written_columns; i++)
        text_append(&csv_series->pending, ",%s", layout->columns[i]);
    text_append(&csv_series->pending, "\n");
    csv_series->alike_from = csv_series->pending.length;
}

static Status restore(CsvSeries *csv_series, const Run *run, const Resumption *resumption, Error *error)
{
    Variable text;
    TRY(checkpoint_find(resumption->checkpoint, csv_series->layout->file, &text, error));
    Registry state = {0};
    add_state(csv_series, run, box_cells(text.extent), &state);
    for (int i = 0; i < state.count; i++)
        TRY(checkpoint_restore(resumption->checkpoint, &state.arrays[i], error));
    if (resumption->has_new_rows)
        csv_series->alike_from = box_cells(text.extent);
    return STATUS_OK;
}

Status csv_series_begin(void *csv_series, const Run *run, const Resumption *resumption, Error *error)
{
    const bool is_writer = run->comm->rank == 0;
    TRY(comm_agree(run->comm, is_writer ? open_file(csv_series, run, error) : STATUS_OK, error));
    if (resumption)
        TRY(restore(csv_series, run, resumption, error));
    else if (is_writer)
        write_heading(csv_series);
    return comm_agree(run->comm, is_writer ? flush_and_truncate(csv_series, run, error) : STATUS_OK, error);
}

void csv_series_add(CsvSeries *csv_series, const Run *run, int64_t step, const char *name,
                    const double *values)
{
    const CsvLayout *layout = csv_series->layout;
    text_append(&csv_series->pending, "%" PRId64 ",%s", step, text_decimal(units_time(run, step)).digits);
    if (layout->subject) {
        text_append(&csv_series->pending, ",");
        csv_write_text(&csv_series->pending, name);
    }
    for (int i = 0; i < layout->written_columns; i++)
        text_append(&csv_series->pending, ",%s", text_decimal(values[i]).digits);
    text_append(&csv_series->pending, "\n");
}

/* During the run, checkpoints protect the rows. At the end they are synced, since the summary implies that
 * all are there. */
Status csv_series_flush(CsvSeries *csv_series, const Run *run, const Sample *sample, Error *error)
{
    TRY(flush(csv_series, run, error));
    if (!sample->is_last)
        return STATUS_OK;
    TRY(verify_and_restore(csv_series, run, error));
    return fsync(fileno(csv_series->file)) == 0 ? STATUS_OK : cannot_write(csv_series, run, error);
}
