#include "output/results.h"

#include <stdio.h>

#include "base/file.h"
#include "output/json.h"
#include "output/units.h"

static const Observer *const observers[OBSERVER_COUNT] = {&history_observer, &forces_observer,
                                                          &probes_observer, &fields_observer};

Status results_open(Results *results, bool may_overwrite, Notes *notes, Error *error)
{
    Run *run = &results->run;
    TRY(comm_agree(run->comm, case_write(run->spec, &results->case_text, error), error));
    run->case_text = results->case_text.data;
    for (int i = 0; i < OBSERVER_COUNT; i++)
        TRY(observers[i]->create(run, &results->observers[i], error));
    const Status status = run->comm->rank == 0 ? folder_claim(run->folder, run->spec, may_overwrite,
                                                              &results->lock, notes, error)
                                               : STATUS_OK;
    return comm_agree(run->comm, status, error);
}

void results_close(Results *results)
{
    for (int i = 0; i < OBSERVER_COUNT; i++)
        observers[i]->destroy(results->observers[i]);
    folder_release(&results->lock);
    text_free(&results->case_text);
}

static Status write_text(const Run *run, const char *name, const Text *text, Error *error)
{
    return file_write(folder_path(run->folder, name, "").text, text->data, (size_t)text->length, error);
}

Status results_observe(Results *results, const Sample *sample, Error *error)
{
    const Run *run = &results->run;
    for (int i = 0; i < OBSERVER_COUNT; i++)
        TRY(observers[i]->observe(results->observers[i], run, sample, error));
    if (sample->step > 0)
        return STATUS_OK;
    /* After the history, by which folder_check() knows that a run wrote it. */
    const Status status =
        run->comm->rank == 0 ? write_text(run, "case.yaml", &results->case_text, error) : STATUS_OK;
    return comm_agree(run->comm, status, error);
}

static json_t *range(double min, double max)
{
    return json_pack("{soso}", "min", json_figure(min), "max", json_figure(max));
}

static json_t *describe_fluid(const Run *run, const FluidSurvey *fluid)
{
    const double speed = run->lattice->speed_unit;
    return json_pack("{sIsosososo}", "cells", (json_int_t)fluid->cells, "volume",
                     json_figure((double)fluid->cells * units_cell_volume(run)), "kinetic_energy",
                     json_figure(units_kinetic_energy(run, fluid)), "speed",
                     range(fluid->speed_min * speed, fluid->speed_max * speed), "p",
                     range(units_pressure(run, fluid, fluid->density_min),
                           units_pressure(run, fluid, fluid->density_max)));
}

static Status build_summary(const Results *results, const Sample *last, json_t *summary, Error *error)
{
    const Run *run = &results->run;
    const Case *spec = run->spec;
    char checksum[33];
    snprintf(checksum, sizeof checksum, "%016" PRIx64 "%016" PRIx64, last->fluid.digest[0],
             last->fluid.digest[1]);
    TRY(json_put(summary, "checksum", json_string(checksum), error));
    TRY(json_put(summary, "reference",
                 json_pack("{sfsfsf}", "length", spec->reference.length, "area", spec->reference.area,
                           "speed", spec->wind.speed),
                 error));
    TRY(json_put(summary, "fluid", describe_fluid(run, &last->fluid), error));
    for (int i = 0; i < OBSERVER_COUNT; i++)
        if (observers[i]->summarise)
            TRY(observers[i]->summarise(results->observers[i], run, summary, error));
    return STATUS_OK;
}

Status results_summarise(const Results *results, const Sample *last, json_t *summary, Error *error)
{
    Status status = STATUS_OK;
    if (results->run.comm->rank == 0) {
        Text text = {0};
        status = build_summary(results, last, summary, error);
        if (status == STATUS_OK)
            status = json_append_to(&text, json_incref(summary), error);
        if (status == STATUS_OK)
            status = write_text(&results->run, "summary.json", &text, error);
        text_free(&text);
    }
    return comm_agree(results->run.comm, status, error);
}
