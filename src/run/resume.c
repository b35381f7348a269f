#include "run/resume.h"

#include <string.h>

#include "output/core/migration.h"
#include "wall_model/wall_model.h"

static Case *earlier_case(const Restart *restart)
{
    return restart->checkpoint.spec ? restart->checkpoint.spec
           : restart->coarse.spec   ? restart->coarse.final_spec
                                    : restart->finished_case;
}

/* Without a checkpoint the run would start again, so an unreadable summary is an error: it may be a finished
 * run's. */
static Status read_summary(Restart *restart, const char *folder, bool has_checkpoint, Error *error)
{
    restart->summary = folder_load_summary(folder);
    const char *status = json_string_value(json_object_get(restart->summary, "status"));
    if (status && strcmp(status, "finished") == 0)
        restart->finished_steps = json_integer_value(json_object_get(restart->summary, "steps"));
    const bool has_reached = json_is_true(JSON_AT(restart->summary, "tolerance", "reached"));
    restart->uncertainty =
        has_reached ? JSON_FIGURE_AT(restart->summary, "tolerance", "uncertainty") : nan("");
    if (status || has_checkpoint || folder_lacks(folder, "summary.json"))
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "%s/summary.json: cannot read whether the run finished, and there is no checkpoint; "
                "--overwrite starts again",
                folder);
}

/* Rank 0 reads the folder's case and broadcasts it. */
static Status share_finished_case(Restart *restart, const Comm *comm, const char *folder, Error *error)
{
    Text text = {0};
    const FilePath path = folder_path(folder, "case.yaml", "");
    Status status = job_read_shared(comm, path.text, &text, error);
    if (status == STATUS_OK)
        status = comm_agree(
            comm,
            case_parse_stored(path.text, text.data, (size_t)text.length, &restart->finished_case, error),
            error);
    text_free(&text);
    return status;
}

Status resume_find(Restart *restart, Job *job, const char *folder, Error *error)
{
    const Comm *comm = job->comm;
    const bool is_reader = comm->rank == 0;
    const bool has_checkpoint = comm_sum(comm, is_reader && !folder_lacks(folder, CHECKPOINT_NAME)) > 0;
    TRY(comm_agree(comm, is_reader ? read_summary(restart, folder, has_checkpoint, error) : STATUS_OK,
                   error));
    comm_broadcast(comm, &restart->finished_steps, sizeof restart->finished_steps);
    comm_broadcast(comm, &restart->uncertainty, sizeof restart->uncertainty);
    if (has_checkpoint)
        TRY(checkpoint_open(&restart->checkpoint, comm, folder, CHECKPOINT_NAME, error));
    else if (restart->finished_steps > 0)
        TRY(share_finished_case(restart, comm, folder, error));
    if (restart->checkpoint.coarse_grid > 0) {
        restart->coarse = restart->checkpoint;
        restart->checkpoint = (Checkpoint){0};
    }
    if (!earlier_case(restart))
        return STATUS_OK;
    const Status status = job_parse_resumed(job, earlier_case(restart), error);
    if (status == STATUS_BAD_INPUT)
        error_prefix(
            error,
            "%s: cannot resume, since the case has changed, and does not suit the stored keys: ", folder);
    TRY(status);
    /* The run may have left out a coarse grid that the case asks for. */
    job->spec->start.coarse_grids =
        size_min(job->spec->start.coarse_grids, earlier_case(restart)->start.coarse_grids);
    return STATUS_OK;
}

void resume_close(Restart *restart)
{
    checkpoint_close(&restart->checkpoint);
    checkpoint_close(&restart->coarse);
    case_destroy(restart->finished_case);
    json_decref(restart->summary);
    restart->finished_case = NULL;
    restart->summary = NULL;
}

void resume_adopt_window(const Restart *restart, Job *job)
{
    Case *spec = job->spec;
    Lattice *lattice = &job->lattice;
    const Checkpoint *checkpoint = &restart->checkpoint;
    if (restart->finished_steps > 0 && spec->run.tolerance > 0 && restart->uncertainty <= spec->run.tolerance)
        lattice->steps = size_min(lattice->steps, restart->finished_steps);
    if (!spec->run.finds_start || !checkpoint->spec)
        return;
    const int64_t next_sample = size_round_up(checkpoint->step, lattice->sample_steps);
    if (checkpoint->average_from < checkpoint->step)
        lattice->average_from = checkpoint->average_from;
    else if (lattice->average_from < checkpoint->step && next_sample < lattice->steps)
        lattice->average_from = next_sample;
    spec->run.average_from = (double)lattice->average_from * lattice->time_step;
}

void resume_list_changed_files(const Restart *restart, const Job *job, Text *changes)
{
    const json_t *stored = restart->checkpoint.spec ? restart->checkpoint.about
                           : restart->coarse.spec   ? restart->coarse.about
                                                    : restart->summary;
    for (int i = 0; i < case_object_count(job->spec); i++) {
        const Body *body = case_object(job->spec, i);
        const char *separator = changes->length ? ", " : "";
        if (!case_object_has_file(job->spec, i) ||
            !migration_mesh_has_changed(stored, body->name, scene_mesh_digest(job->scene, i)))
            continue;
        if (body->mesh)
            text_append(changes, "%s%s.%s.mesh (the contents of %s)", separator,
                        i < job->spec->body_count ? "bodies" : "regions", body->name, body->mesh);
        else
            text_append(changes, "%srotors.%s (the numbers in its tables)", separator, body->name);
    }
    for (int scalar = 0; scalar < job->spec->scalar_count; scalar++) {
        const Scalar *own = &job->spec->scalars[scalar];
        for (int i = 0; i < own->source_count; i++)
            if (own->sources[i].body.mesh &&
                migration_mesh_has_changed(stored, source_key(own, i).text,
                                           scene_source(job->scene, scalar, i)->digest))
                text_append(changes, "%s%s.mesh (the contents of %s)", changes->length ? ", " : "",
                            source_key(own, i).text, own->sources[i].body.mesh);
    }
    if (job->spec->wind.table_path &&
        migration_mesh_has_changed(stored, WIND_TABLE_KEY, table_digest(&job->spec->wind.table, 0)))
        text_append(changes, "%s" WIND_TABLE_KEY " (its numbers)", changes->length ? ", " : "");
}

static Status refuse_changes(const Restart *restart, const Job *job, const char *folder, Error *error)
{
    Text changes = {0};
    resume_list_changed_files(restart, job, &changes);
    Status status = case_list_changes(earlier_case(restart), job->spec, &changes, error);
    if (status == STATUS_OK && changes.length > 0)
        status = FAIL(error, STATUS_BAD_INPUT,
                      "%s/%s: cannot resume, since the case has changed in %.1000s. Only run and output may "
                      "change; to carry the flow over to another case, use start.from",
                      folder, restart->finished_case ? "case.yaml" : CHECKPOINT_NAME, changes.data);
    text_free(&changes);
    return status;
}

Status resume_check(const Restart *restart, const Job *job, const char *folder, Error *error)
{
    const bool has_restart = job->comm->rank == 0 && earlier_case(restart);
    TRY(comm_agree(job->comm, has_restart ? refuse_changes(restart, job, folder, error) : STATUS_OK, error));
    const int64_t steps = job->lattice.steps;
    if (steps > restart->finished_steps && steps < restart->checkpoint.step)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: cannot resume, since it is of step %" PRId64 " and the run now ends at step %" PRId64
                    "; raise run.%s",
                    restart->checkpoint.path.text, restart->checkpoint.step, steps,
                    job->spec->run.time > 0 ? "time" : "steps");
    return STATUS_OK;
}

Status resume_restore(Checkpoint *checkpoint, const Job *job, const Registry *state, FlowStats *fluid,
                      Error *error)
{
    TRY(checkpoint_verify(checkpoint, error));
    for (int i = 0; i < state->count; i++)
        if (!migration_lacks_array(checkpoint, &state->arrays[i]))
            TRY(checkpoint_restore(checkpoint, &state->arrays[i], error));
    TRY(solver_reduce(job->solver, true, fluid, error));
    if (!checkpoint_has_fluid(checkpoint, fluid))
        return FAIL(
            error, STATUS_BAD_INPUT,
            "%s: the flow that it loads is not the one that was saved, so other cells must be solid now; "
            "resume with the Squall that wrote it, or use start.from",
            checkpoint->path.text);
    return STATUS_OK;
}

/* Skips a notice's file and line, which may differ between segments. */
static const char *skip_location(const char *text)
{
    const char *colon = strstr(text, ": ");
    return colon ? colon : text;
}

void resume_copy_notices(const Checkpoint *checkpoint, Notes *notes)
{
    const json_t *notices = json_object_get(checkpoint->about, "notices");
    const int own = notes->count;
    for (size_t i = 0; i < json_array_size(notices); i++) {
        const char *text = json_as_text(json_array_get(notices, i));
        bool is_new = true;
        for (int k = 0; k < own && is_new; k++)
            is_new = strcmp(skip_location(notes->items[k].text), skip_location(text)) != 0;
        if (is_new)
            notes_add(notes, NOTE_NOTICE, "%s", text);
    }
}

static bool has_same_probes(const Case *a, const Case *b)
{
    bool is_same = a->output.probe_count == b->output.probe_count;
    for (int i = 0; is_same && i < a->output.probe_count; i++) {
        const Probe *first = &a->output.probes[i], *second = &b->output.probes[i];
        is_same = strcmp(first->name, second->name) == 0 &&
                  vec3_length(vec3_subtract(first->position, second->position)) == 0;
    }
    return is_same;
}

Resumption resume_compare_output(Restart *restart, Job *job)
{
    Checkpoint *checkpoint = &restart->checkpoint;
    const bool has_new_rows = job->lattice.row_steps != checkpoint->row_steps;
    const bool has_new_window = job->lattice.average_from != checkpoint->average_from;
    const Resumption resumption = {checkpoint, &job->notes, has_new_rows,
                                   !has_same_probes(job->spec, checkpoint->spec),
                                   has_new_rows || has_new_window};
    const double now = (double)checkpoint->step * job->lattice.time_step;
    notes_add(&job->notes, NOTE_REMARK, "resuming from the checkpoint of step %" PRId64 " (%.6g s)",
              checkpoint->step, now);
    const StateArray band = {.name = "nu_tilde"};
    if (wall_model_is_used(job->spec) && migration_lacks_array(checkpoint, &band) &&
        job->lattice.steps > checkpoint->step && job->lattice.average_from <= checkpoint->step)
        notes_add(&job->notes, NOTE_DOUBT,
                  "an earlier wall model ran until %.6g s, and the forces jump there; raise run.average_from "
                  "well beyond that",
                  now);
    if (has_new_window)
        notes_add(&job->notes, NOTE_NOTICE, "run.average_from has changed, so the means restart from %.6g s",
                  job->spec->run.average_from);
    if (resumption.has_new_rows || resumption.has_new_probes)
        notes_add(&job->notes, NOTE_NOTICE, "%s has changed, so %s means leave out the rows before %.6g s",
                  resumption.has_new_rows ? "output.every" : "output.probes",
                  resumption.has_new_rows ? "all" : "the probes'", now);
    return resumption;
}
