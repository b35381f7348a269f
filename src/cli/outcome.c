#include "config.h"

#include "cli/outcome.h"

#include <stdio.h>

#include "base/memory.h"
#include "cli/briefing.h"
#include "cli/print.h"
#include "output/doubts.h"
#include "output/json.h"
#include "output/units.h"
#include "report/figures.h"
#include "report/report.h"

static void print_written(const json_t *summary)
{
    static const char *const kinds[] = {"checkpoint", "fields"};
    const json_t *written = json_object_get(summary, "written");
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        const double bytes = JSON_FIGURE_AT(written, kinds[i], "bytes"),
                     seconds = JSON_FIGURE_AT(written, kinds[i], "seconds");
        if (bytes >= 1e7)
            printf("Wrote the %s, %.3g GB, at %.3g GB/s\n", kinds[i], 1e-9 * bytes, 1e-9 * bytes / seconds);
    }
}

static void print_outcome(const Course *course, const json_t *summary)
{
    static const char *const coefficients[][2] = {{"cd", "Drag  Cd"}, {"cl", "Lift  Cl"}, {"cs", "Side  Cs"}};
    const Run *run = &course->results.run;
    const Case *spec = run->spec;
    const json_t *total = JSON_AT(summary, "forces", "total");
    printf("Finished at %.0f MLUPS: setup %.1f s, solve %.1f s (halo wait up to %.1f s), output %.1f s\n",
           JSON_FIGURE_AT(summary, "mlups"), course->costs.setup, course->costs.solve,
           JSON_FIGURE_AT(summary, "seconds", "halo_wait", "max"), course->costs.output);
    print_written(summary);
    if (spec->body_count > 0)
        printf("Means from %.4g to %.4g s, on length %.4g m, area %.4g %s and speed %.4g m/s:\n",
               JSON_FIGURE_AT(summary, "means_from", "forces"), units_time(run, run->lattice->steps),
               spec->reference.length, spec->reference.area, spec->dimensions == 3 ? "m2" : "m2/m",
               spec->wind.speed);
    for (int i = 0; i < (spec->dimensions == 3 ? 3 : 2) && spec->body_count > 0; i++) {
        printf("  %s %7s", coefficients[i][1],
               figure_coefficient(JSON_FIGURE_AT(total, coefficients[i][0], "mean")).text);
        if (!isnan(JSON_FIGURE_AT(total, coefficients[i][0], "error")))
            printf(" +- %.4f", JSON_FIGURE_AT(total, coefficients[i][0], "error"));
        if (i == 0)
            printf("   %.4g %s", JSON_FIGURE_AT(total, "fx", "mean"), spec->dimensions == 3 ? "N" : "N/m");
        putchar('\n');
    }
    if (spec->body_count > 0 && grid_has_face(&spec->grid, FACE_SYMMETRY))
        puts("These are of the simulated part alone; on the whole body, force across a plane of symmetry "
             "cancels");
}

void outcome_write_page(const Job *job, const char *folder)
{
    Error error;
    const char *verdict;
    if (report_write(folder, folder, &verdict, &error) != STATUS_OK)
        printf("Warning: there is no report: %s; `squall report` tries again\n", error.message);
    else if (job_is_talking(job))
        printf("%s: see %s/" REPORT_NAME "\n", verdict, folder);
}

Status outcome_report(const Course *course, Status ending, Error *error)
{
    Job *job = course->job;
    const int told = job->notes.count;
    if (ending == STATUS_OK)
        doubts_raise(&course->results.run, course->top_speed, course->loads, &job->notes);
    const int64_t steps = course->sample.step;
    const double updates = (double)(steps - course->first_step) * nest_updates(&job->spec->nest);
    const char *word = ending == STATUS_OK ? "finished" : ending == STATUS_STOPPED ? "stopped" : "diverged";
    json_t *summary = json_pack("{sssssisIsfsf}", "status", word, "version", PACKAGE_VERSION, "format",
                                RESULT_FORMAT, "steps", (json_int_t)steps, "time",
                                units_time(&course->results.run, steps), "time_step", job->lattice.time_step);
    summary = json_with(summary, "first_step", json_integer(course->first_step));
    summary = json_with(summary, "updates", json_figure((double)steps * nest_updates(&job->spec->nest)));
    summary = course_describe(course, summary);
    summary = briefing_describe(job, summary);
    summary =
        json_with(summary, "mlups", json_figure(updates > 0 ? 1e-6 * updates / course->costs.solve : 0));
    summary = costs_describe(job->comm, course->costs, summary);
    const Status status = results_summarise(&course->results, &course->sample, summary, &job->notes, error);
    if (job->comm->rank == 0)
        print_notes(&job->notes, told, true);
    const bool is_telling = status == STATUS_OK && ending == STATUS_OK && job_is_talking(job);
    if (is_telling)
        print_outcome(course, summary);
    json_decref(summary);
    if (status == STATUS_OK && job->comm->rank == 0)
        outcome_write_page(job, course->results.run.folder);
    if (is_telling)
        printf("Results are in %s\n", course->results.run.folder);
    return status;
}
