#include "report/reading/timeline.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv.h"

enum { MOST_FIELDS = 64, UNWANTED = -1 };

typedef struct {
    FILE *file;
    TimelineRequest request;
    int field_count;
    int columns[MOST_FIELDS]; /* where each field goes */
} Reader;

static const char *column_name(const Reader *reader, int column)
{
    return column == TIMELINE_STEP   ? "step"
           : column == TIMELINE_TIME ? "time"
                                     : reader->request.columns[column - TIMELINE_FIRST];
}

static Status read_heading(Reader *reader, int columns, Error *error)
{
    static const char byte_order_mark[] = "\uFEFF";
    bool is_found[TIMELINE_MOST_COLUMNS] = {false};
    for (int end = ','; end == ',' && reader->field_count < MOST_FIELDS; reader->field_count++) {
        Decimal field;
        end = csv_take_field(reader->file, &field);
        const char *name = field.digits + (strncmp(field.digits, byte_order_mark, 3) == 0 ? 3 : 0);
        int column = columns - 1;
        while (column > UNWANTED && strcmp(name, column_name(reader, column)) != 0)
            column--;
        reader->columns[reader->field_count] = column;
        if (column != UNWANTED)
            is_found[column] = true;
    }
    for (int column = 0; column < columns; column++)
        if (!is_found[column])
            return FAIL(error, STATUS_BAD_INPUT, "its first line has no column '%s' between commas",
                        column_name(reader, column));
    return STATUS_OK;
}

/* Converting numbers is most of the work, so it is left out where `values` is NULL. */
static bool take_row(const Reader *reader, double *values)
{
    for (int i = 0; i < reader->field_count; i++) {
        Decimal field;
        if (csv_take_field(reader->file, &field) != (i < reader->field_count - 1 ? ',' : '\n'))
            return false;
        if (values && reader->columns[i] != UNWANTED && !csv_number(&field, &values[reader->columns[i]]))
            return false;
    }
    return true;
}

/* The tolerance is that of case_resolve(). */
static bool is_averaged(const Reader *reader, const double *row)
{
    return row[TIMELINE_TIME] * (1 - 1e-3 / fmax(row[TIMELINE_STEP], 1)) > reader->request.average_from;
}

static Status keep_row(Timeline *timeline, const Reader *reader, const double *row, Error *error)
{
    if (timeline->rows == TIMELINE_MOST_ROWS)
        return FAIL(error, STATUS_BAD_INPUT, "it has more than the limit of %d steps", TIMELINE_MOST_ROWS);
    TRY(RESERVE(timeline->values, timeline->capacity, (timeline->rows + 1) * timeline->columns, error));
    memcpy(timeline->values + timeline->rows++ * timeline->columns, row,
           (size_t)timeline->columns * sizeof *row);
    if (!is_averaged(reader, row))
        timeline->first_averaged = timeline->rows;
    return STATUS_OK;
}

static bool follows(const Timeline *timeline, const double *row)
{
    return isfinite(row[TIMELINE_STEP] + row[TIMELINE_TIME]) &&
           (timeline->rows == 0 || (row[TIMELINE_STEP] > timeline_last(timeline, TIMELINE_STEP) &&
                                    row[TIMELINE_TIME] >= timeline_last(timeline, TIMELINE_TIME)));
}

/* The bodies' rows count once their total is there too, so they wait in `pending`. */
static Status read_rows(Timeline *timeline, const Reader *reader, double (*pending)[TIMELINE_MOST_COLUMNS],
                        Error *error)
{
    const int bodies = reader->request.body_count;
    for (int64_t index = 0;; index++) {
        const int body = (int)(index % (bodies + 1));
        double row[TIMELINE_MOST_COLUMNS] = {0};
        const bool is_whole = take_row(reader, body == bodies ? row : pending ? pending[body] : NULL);
        if (ferror(reader->file))
            return FAIL(error, STATUS_BAD_INPUT, "cannot read: %s", strerror(errno));
        if (feof(reader->file))
            return STATUS_OK;
        if (!is_whole || (body == bodies && !follows(timeline, row)))
            return FAIL(error, STATUS_BAD_INPUT, "row %" PRId64 " is not as Squall wrote it", index + 2);
        if (body < bodies)
            continue;
        TRY(keep_row(timeline, reader, row, error));
        for (int other = 0; pending && other < bodies && is_averaged(reader, row); other++)
            for (int column = 0; column < timeline->columns; column++)
                timeline->body_sums[other][column] += pending[other][column];
    }
}

static Status read_file(Timeline *timeline, Reader *reader, Error *error)
{
    const int bodies = reader->request.body_count;
    TRY(read_heading(reader, timeline->columns, error));
    if (!reader->request.sums_bodies)
        return read_rows(timeline, reader, NULL, error);
    TRY(ALLOCATE(timeline->body_sums, 2 * (int64_t)bodies, error));
    return read_rows(timeline, reader, timeline->body_sums + bodies, error);
}

Status timeline_read(Timeline *timeline, const char *path, TimelineRequest request, Error *error)
{
    timeline->columns = TIMELINE_FIRST + request.column_count;
    Reader reader = {.file = fopen(path, "rb"), .request = request};
    if (!reader.file)
        return FAIL(error, STATUS_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    const Status status = read_file(timeline, &reader, error);
    fclose(reader.file);
    if (status != STATUS_OK)
        error_prefix(error, "%s: ", path);
    return status;
}

void timeline_free(Timeline *timeline)
{
    free(timeline->values);
    free(timeline->body_sums);
}

Series timeline_series(const Timeline *timeline, int column)
{
    return (Series){timeline->rows ? timeline->values + column : NULL, timeline->rows, timeline->columns, 1};
}

Series timeline_window(const Timeline *timeline, int column)
{
    if (timeline->first_averaged == timeline->rows)
        return (Series){0};
    const Series steps = timeline_series(timeline, TIMELINE_STEP);
    Series window = series_from(timeline_series(timeline, column), timeline->first_averaged);
    if (steps.count >= 2) {
        const int64_t last = steps.count - 1;
        const double before = series_at(steps, last - 1),
                     earlier = last >= 2 ? series_at(steps, last - 2) : 0;
        window.last_weight =
            before > earlier ? fmin((series_at(steps, last) - before) / (before - earlier), 1) : 1;
    }
    return window;
}

double timeline_last(const Timeline *timeline, int column)
{
    return timeline->rows ? timeline->values[(timeline->rows - 1) * timeline->columns + column] : 0;
}
