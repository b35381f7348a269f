#include "config.h"

#include "cli/outcome.h"

#include <stdio.h>

#include "base/memory.h"
#include "cli/briefing.h"
#include "cli/print.h"
#include "output/doubts.h"
#include "output/half_model.h"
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

static void print_speed(const Course *course, const json_t *summary)
{
    printf("Finished at %.0f MLUPS: setup %.1f s, solve %.1f s (halo wait up to %.1f s), output %.1f s\n",
           JSON_FIGURE_AT(summary, "mlups"), course->costs.setup, course->costs.solve,
           JSON_FIGURE_AT(summary, "seconds", "halo_wait", "max"), course->costs.output);
    print_written(summary);
}

static void print_coefficients(const Run *run, const json_t *summary)
{
    static const char *const coefficients[][2] = {{"cd", "Drag  Cd"}, {"cl", "Lift  Cl"}, {"cs", "Side  Cs"}};
    const Case *spec = run->spec;
    const json_t *total = JSON_AT(summary, "forces", "total");
    const Vec3 wind = vec3(1, 0, 0),
               ways[] = {wind, spec->reference.lift, vec3_cross(spec->reference.lift, wind)};
    const int copies = half_model_copies(run->scene);
    const char *newtons = spec->dimensions == 3 ? "N" : "N/m";
    printf("Means%s%s from %.4g to %.4g s, on length %.4g m, area %.4g %s and speed %.4g m/s:\n",
           copies > 1 ? " of the simulated " : "", copies > 1 ? half_model_word(copies) : "",
           JSON_FIGURE_AT(summary, "means_from", "forces"), units_time(run, run->lattice->steps),
           spec->reference.length, spec->reference.area, spec->dimensions == 3 ? "m2" : "m2/m",
           spec->wind.speed);
    for (int i = 0; i < (spec->dimensions == 3 ? 3 : 2); i++) {
        if (half_model_cancels(run->scene, ways[i])) {
            printf("  %s    none on the whole body, by symmetry\n", coefficients[i][1]);
            continue;
        }
        printf("  %s %7s", coefficients[i][1],
               figure_coefficient(JSON_FIGURE_AT(total, coefficients[i][0], "mean")).text);
        if (!isnan(JSON_FIGURE_AT(total, coefficients[i][0], "error")))
            printf(" +- %.4f", JSON_FIGURE_AT(total, coefficients[i][0], "error"));
        if (i == 0)
            printf("   %.4g %s", JSON_FIGURE_AT(total, "fx", "mean"), newtons);
        if (i == 0 && copies > 1)
            printf(" on the %s, and %.4g %s on the whole body", half_model_word(copies),
                   JSON_FIGURE_AT(summary, "forces", "whole", "fx"), newtons);
        putchar('\n');
    }
}

void outcome_write_page(const char *folder)
{
    Error error;
    const char *verdict;
    if (report_write(folder, folder, &verdict, &error) != STATUS_OK)
        printf("Warning: there is no report: %s; `squall report` tries again\n", error.message);
    else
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
    const bool has_answer = status == STATUS_OK && ending == STATUS_OK && job->comm->rank == 0;
    const bool is_telling = has_answer && job_is_talking(job);
    if (is_telling)
        print_speed(course, summary);
    if (has_answer && job->spec->body_count > 0)
        print_coefficients(&course->results.run, summary);
    json_decref(summary);
    if (status == STATUS_OK && job->comm->rank == 0)
        outcome_write_page(course->results.run.folder);
    if (is_telling)
        printf("Results are in %s\n", course->results.run.folder);
    return status;
}
