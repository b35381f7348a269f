/* NAME.nc for each field entry: the last step's flow, a time series, or means. */
#include <stdlib.h>

#include "base/memory.h"
#include "io/json.h"
#include "output/fields/field_mean.h"
#include "output/fields/field_series.h"
#include "output/fields/field_snapshot.h"
#include "output/fields/field_writer.h"

typedef struct {
    FieldMean mean;
    int64_t records; /* in its file */
} EntryState;

typedef struct {
    EntryState *entries; /* as the case's */
    int count;
    Written written;
    Sample last; /* once there is one */
} Fields;

static Status allocate(const Run *run, void **self, Error *error)
{
    TRY(memory_allocate(self, 1, sizeof(Fields), error));
    Fields *fields = *self;
    TRY(ALLOCATE(fields->entries, run->spec->output.field_count, error));
    fields->count = run->spec->output.field_count;
    for (int i = 0; i < fields->count; i++) {
        const FieldEntry *entry = &run->spec->output.fields[i];
        const Status status =
            entry->is_mean ? field_mean_create(&fields->entries[i].mean, run, i, error) : STATUS_OK;
        if (status != STATUS_OK) {
            error_prefix(error, "for the means of output.fields.%s, which a larger `cell` makes smaller: ",
                         entry->name);
            return status;
        }
    }
    return STATUS_OK;
}

static Status create(const Run *run, void **self, Error *error)
{
    TRY(comm_agree(run->comm, allocate(run, self, error), error));
    return fields_need_views(run->spec) ? solver_prepare_views(run->solver, error) : STATUS_OK;
}

/* Samples from before the checkpoint cannot be taken again. */
static void note_lost_samples(Fields *fields, const Run *run, const Resumption *resumption)
{
    const int64_t step = resumption->checkpoint->step;
    if (size_round_up(run->lattice->average_from + 1, run->lattice->sample_steps) >= step)
        return;
    int first = 0, count = 0;
    for (int i = fields->count - 1; i >= 0; i--) {
        if (run->spec->output.fields[i].is_mean && fields->entries[i].mean.tally.samples == 0) {
            fields->entries[i].mean.tally.from_step = step;
            first = i;
            count++;
        }
    }
    if (count > 0)
        notes_add(resumption->notes, NOTE_NOTICE,
                  "the checkpoint has no sums that fit %s.nc%s, so those means begin at %.6g s",
                  run->spec->output.fields[first].name, count > 1 ? " and other mean fields" : "",
                  units_time(run, step));
}

static Status begin(void *self, const Run *run, const Resumption *resumption, Error *error)
{
    Fields *fields = self;
    if (!resumption)
        return STATUS_OK;
    const Case *before = resumption->checkpoint->spec;
    for (int i = 0; i < before->output.field_count; i++) {
        const FieldEntry *earlier = &before->output.fields[i];
        const int successor = fields_find_successor(run->spec, earlier);
        int64_t records = 0;
        if (earlier->every > 0)
            TRY(field_series_resume(run, resumption, earlier,
                                    successor < 0 ? NULL : &run->spec->output.fields[successor], &records,
                                    error));
        if (successor < 0)
            continue;
        fields->entries[successor].records = records;
        if (earlier->is_mean && !resumption->restarts_means)
            TRY(field_mean_restore(&fields->entries[successor].mean, run, resumption->checkpoint, i, error));
    }
    note_lost_samples(fields, run, resumption);
    return STATUS_OK;
}

static Status write_snapshot(Fields *fields, const Run *run, int index, const Sample *sample, Error *error)
{
    const FieldEntry *entry = &run->spec->output.fields[index];
    const FieldRecord record = {.index = fields->entries[index].records, .step = sample->step};
    FieldSnapshot snapshot = {0};
    solver_show_midstep(run->solver, true);
    Status status =
        comm_agree(run->comm, field_snapshot_open(&snapshot, run, entry, &sample->fluid, error), error);
    if (status == STATUS_OK)
        status = field_write(run, entry, &snapshot.source, record, &fields->written, error);
    field_snapshot_close(&snapshot);
    solver_show_midstep(run->solver, false);
    fields->entries[index].records += status == STATUS_OK;
    return status;
}

/* Records must be on disk before a checkpoint or the summary that counts them. */
static Status sync_series(const Fields *fields, const Run *run, Error *error)
{
    for (int i = 0; i < fields->count; i++) {
        const FilePath path = folder_path(run->folder, run->spec->output.fields[i].name, ".nc");
        if (fields->entries[i].records > 1)
            TRY(dataset_sync(run->comm, path.text, error));
    }
    return STATUS_OK;
}

static void add_to_means(Fields *fields, const Run *run, const Sample *sample)
{
    solver_show_midstep(run->solver, true);
    for (int i = 0; i < fields->count; i++)
        if (run->spec->output.fields[i].is_mean)
            field_mean_add(&fields->entries[i].mean, run, sample);
    solver_show_midstep(run->solver, false);
}

static Status observe(void *self, const Run *run, const Sample *sample, Error *error)
{
    Fields *fields = self;
    if (sample->is_averaged && fields->count > 0)
        add_to_means(fields, run, sample);
    for (int i = 0; i < fields->count; i++) {
        const FieldEntry *entry = &run->spec->output.fields[i];
        const bool is_due = entry->record_steps > 0 && sample->step % entry->record_steps == 0;
        if (is_due && !entry->is_mean && !sample->is_last)
            TRY(write_snapshot(fields, run, i, sample, error));
    }
    if (sample->is_last)
        fields->last = *sample;
    return sample->is_averaged ? solver_finish(run->solver, error) : STATUS_OK;
}

static Status register_state(void *self, const Run *run, Registry *registry, Error *error)
{
    Fields *fields = self;
    for (int i = 0; i < fields->count; i++)
        field_mean_register_state(&fields->entries[i].mean, run, registry);
    return sync_series(fields, run, error);
}

static Status publish_entry(Fields *fields, const Run *run, int index, Error *error)
{
    EntryState *entry = &fields->entries[index];
    if (!run->spec->output.fields[index].is_mean)
        return fields->last.is_last ? write_snapshot(fields, run, index, &fields->last, error) : STATUS_OK;
    if (entry->mean.tally.samples == 0)
        return STATUS_OK;
    const Status status = field_mean_write(&entry->mean, run, &fields->written, error);
    entry->records = status == STATUS_OK;
    return status;
}

/* The final snapshots are written here, so that a failure cannot lose the summary. One entry's failure does
 * not stop the others. */
static Status publish(void *self, const Run *run, Error *error)
{
    Fields *fields = self;
    Status first = STATUS_OK;
    Error later;
    for (int i = 0; i < fields->count; i++) {
        const Status status = publish_entry(fields, run, i, first == STATUS_OK ? error : &later);
        first = first == STATUS_OK ? status : first;
    }
    const Status synced =
        fields->last.is_last ? sync_series(fields, run, first == STATUS_OK ? error : &later) : STATUS_OK;
    return first == STATUS_OK ? synced : first;
}

static Status restart_means(void *self, const Run *run, Error *error)
{
    Fields *fields = self;
    Status status = STATUS_OK;
    for (int i = 0; i < fields->count && status == STATUS_OK; i++) {
        EntryState *entry = &fields->entries[i];
        if (entry->mean.tally.samples == 0)
            continue;
        field_mean_free(&entry->mean);
        *entry = (EntryState){0};
        status = field_mean_create(&entry->mean, run, i, error);
    }
    return comm_agree(run->comm, status, error);
}

static Status summarise(const void *self, const Run *run, json_t *summary, Error *error)
{
    const Fields *fields = self;
    json_t *names = json_array();
    double from = nan("");
    for (int i = 0; i < fields->count; i++) {
        const EntryState *entry = &fields->entries[i];
        if (entry->records > 0)
            names = json_with_item(names, json_string(run->spec->output.fields[i].name));
        if (entry->mean.tally.samples > 0)
            from = fmax(from, units_time(run, entry->mean.tally.from_step));
    }
    TRY(json_put(summary, "fields", names, error));
    TRY(json_put(json_object_get(summary, "means_from"), "fields", json_figure(from), error));
    return json_put(json_object_get(summary, "written"), "fields", written_as_json(fields->written), error);
}

static void destroy(void *self)
{
    Fields *fields = self;
    for (int i = 0; i < fields->count; i++)
        field_mean_free(&fields->entries[i].mean);
    free(fields->entries);
    free(fields);
}

const Observer fields_observer = {
    .create = create,
    .begin = begin,
    .observe = observe,
    .register_state = register_state,
    .publish = publish,
    .restart_means = restart_means,
    .summarise = summarise,
    .destroy = destroy,
};
