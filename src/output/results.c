#include "output/results.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "io/json.h"
#include "output/core/units.h"
#include "output/disk_estimate.h"
#include "output/doubts.h"
#include "output/series/forces.h"
#include "output/series/probes.h"

enum { FORCES = 1 };
static const Observer *const observers[OBSERVER_COUNT] = {&history_observer,    [FORCES] = &forces_observer,
                                                          &regions_observer,    &rotors_observer,
                                                          &probes_observer,     &fields_observer,
                                                          &surface_observer,    &part_forces_observer,
                                                          &base_loads_observer, &amounts_observer};

Status results_open(Results *results, Error *error)
{
    Run *run = &results->run;
    TRY(comm_agree(run->comm, case_write(run->spec, &results->case_text, error), error));
    run->case_text = results->case_text.data;
    run->division = &results->division;
    for (int i = 0; i < OBSERVER_COUNT; i++)
        TRY(comm_agree(run->comm, observers[i]->create(run, &results->observers[i], error), error));
    return STATUS_OK;
}

void results_close(Results *results)
{
    for (int i = 0; i < OBSERVER_COUNT; i++)
        if (results->observers[i])
            observers[i]->destroy(results->observers[i]);
    wall_division_free(&results->division);
    text_free(&results->case_text);
}

static Status write_text(const Run *run, const char *name, const char *text, Error *error)
{
    return file_write(folder_path(run->folder, name, "").text, text, strlen(text), error);
}

/* Before the first step, so that a folder which some node cannot see is not found out only at the end. */
static Status check_access(const Run *run, Error *error)
{
    const bool is_needed =
        run->spec->output.field_count > 0 || run->spec->output.checkpoint > 0 || run->coarse_grid > 0;
    if (!is_needed || access(run->folder, W_OK | X_OK) == 0)
        return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "%s: rank %d cannot write there: %s", run->folder, run->comm->rank,
                strerror(errno));
}

Status results_begin(Results *results, const Resumption *resumption, Notes *notes, Error *error)
{
    const Run *run = &results->run;
    const bool is_writer = run->comm->rank == 0;
    const Case without_fields = {0};
    const Case *resumed = resumption                  ? resumption->checkpoint->spec
                          : results->keeps_checkpoint ? &without_fields
                                                      : NULL;
    TRY(comm_agree(run->comm, check_access(run, error), error));
    TRY(comm_agree(run->comm, is_writer ? folder_clear(run->folder, run->spec, resumed, error) : STATUS_OK,
                   error));
    if (is_writer)
        disk_check(run->folder, run->spec,
                   disk_estimate_of(run->spec, run->lattice, run->scene, run->partition), notes);
    for (int i = 0; i < OBSERVER_COUNT; i++)
        if (results->observers[i] && observers[i]->begin)
            TRY(observers[i]->begin(results->observers[i], run, resumption, error));
    /* After history.csv, by which ownership_check() knows that a run wrote it. */
    return comm_agree(run->comm,
                      is_writer ? write_text(run, "case.yaml",
                                             run->coarse_grid > 0 ? run->final_text : run->case_text, error)
                                : STATUS_OK,
                      error);
}

Status results_observe(Results *results, Sample *sample, Error *error)
{
    TRY(probes_read_tap(&results->run, &sample->fluid, error));
    Status first = STATUS_OK;
    for (int i = 0; i < OBSERVER_COUNT; i++) {
        if (!results->observers[i] || (sample->is_between_rows && observers[i] != &fields_observer))
            continue;
        Error later;
        const Status status = observers[i]->observe(results->observers[i], &results->run, sample,
                                                    first == STATUS_OK ? error : &later);
        first = first == STATUS_OK ? status : first;
    }
    return comm_agree(results->run.comm, first, error);
}

Status results_assess(const Results *results, const Sample *sample, Assessment *assessment, Error *error)
{
    const Run *run = &results->run;
    const Status status = run->comm->rank == 0
                              ? forces_assess(results->observers[FORCES], run, sample, assessment, error)
                              : STATUS_OK;
    TRY(comm_agree(run->comm, status, error));
    comm_broadcast(run->comm, assessment, sizeof *assessment);
    return STATUS_OK;
}

Status results_restart_means(Results *results, Error *error)
{
    for (int i = 0; i < OBSERVER_COUNT; i++)
        if (results->observers[i] && observers[i]->restart_means)
            TRY(observers[i]->restart_means(results->observers[i], &results->run, error));
    return STATUS_OK;
}

Status results_publish(Results *results, Error *error)
{
    const Run *run = &results->run;
    const int reservation =
        run->comm->rank == 0 ? disk_reserve_parts(run->folder, results->division.part_count) : -1;
    Status first = STATUS_OK;
    for (int i = 0; i < OBSERVER_COUNT; i++) {
        if (!results->observers[i] || !observers[i]->publish)
            continue;
        Error later;
        const Status status =
            observers[i]->publish(results->observers[i], run, first == STATUS_OK ? error : &later);
        first = first == STATUS_OK ? status : first;
    }
    disk_release(reservation);
    return first;
}

Status results_save(Results *results, Registry state, const FlowStats *fluid, Error *error)
{
    for (int i = 0; i < OBSERVER_COUNT; i++)
        if (results->observers[i] && observers[i]->register_state)
            TRY(observers[i]->register_state(results->observers[i], &results->run, &state, error));
    return checkpoint_write(&results->run, fluid, &state, &results->checkpoint, error);
}

static json_t *range(double min, double max)
{
    return json_pack("{soso}", "min", json_figure(min), "max", json_figure(max));
}

static json_t *describe_fluid(const Run *run, const FlowStats *fluid)
{
    const FlowUnits units = units_of_flow(run, fluid);
    return json_pack(
        "{sIsosososo}", "cells", (json_int_t)fluid->cells, "volume",
        json_figure((double)fluid->volume * units_cell_volume(run)), "kinetic_energy",
        json_figure(units_kinetic_energy(run, fluid)), "speed",
        range(fluid->speed_min * units.speed, fluid->speed_max * units.speed), "p",
        range(units_pressure(units, fluid->density_min), units_pressure(units, fluid->density_max)));
}

static json_t *describe_bounds(const Run *run)
{
    json_t *objects = json_object();
    for (int i = 0; i < case_object_count(run->spec); i++) {
        const Bounds bounds = scene_measures(run->scene).bounds[i];
        objects = json_with(objects, case_object(run->spec, i)->name, json_bounds(bounds));
    }
    return objects;
}

static Status build_summary(const Results *results, const Sample *last, json_t *summary, Notes *notes,
                            Error *error)
{
    const Run *run = &results->run;
    const Case *spec = run->spec;
    TRY(json_put(summary, "written", json_pack("{so}", "checkpoint", written_as_json(results->checkpoint)),
                 error));
    TRY(json_put(summary, "checksum", json_string(digest_of(&last->fluid).digits), error));
    TRY(json_put(summary, "reference",
                 json_pack("{sfsfsf}", "length", spec->reference.length, "area", spec->reference.area,
                           "speed", case_reference_speed(spec)),
                 error));
    TRY(json_put(summary, "meshes", meshes_as_json(run), error));
    TRY(json_put(summary, "bounds", describe_bounds(run), error));
    TRY(json_put(summary, "means_from", json_object(), error));
    TRY(json_put(summary, "fluid", describe_fluid(run, &last->fluid), error));
    for (int i = 0; i < OBSERVER_COUNT; i++)
        if (results->observers[i] && observers[i]->summarise)
            TRY(observers[i]->summarise(results->observers[i], run, summary, error));
    doubts_of_summary(spec, summary, notes);
    if (json_object_update_new(summary, json_with_notes(json_object(), notes)) != 0)
        return FAIL(error, STATUS_FAULT, "out of host memory while building JSON");
    return STATUS_OK;
}

Status results_summarise(const Results *results, const Sample *last, json_t *summary, Notes *notes,
                         Error *error)
{
    Sample tapped = *last;
    TRY(probes_read_tap(&results->run, &tapped.fluid, error));
    Status status = STATUS_OK;
    if (results->run.comm->rank == 0) {
        Text text = {0};
        status = build_summary(results, &tapped, summary, notes, error);
        if (status == STATUS_OK)
            status = json_append_to(&text, json_incref(summary), error);
        if (status == STATUS_OK)
            status = write_text(&results->run, "summary.json", text.data, error);
        text_free(&text);
    }
    return comm_agree(results->run.comm, status, error);
}
