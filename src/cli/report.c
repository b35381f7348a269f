/* squall report: rebuilds a run's report, compares several runs or designs, or combines them by a wind rose.
 */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/print.h"
#include "report/baseline/baseline.h"
#include "report/report.h"

static Status report_on_one(const Job *job, const Options *options, Error *error)
{
    const char *folder = options->file, *out = job->config->out ? job->config->out : folder, *verdict;
    TRY(report_write(folder, out, &verdict, error));
    printf("%s: see %s/" REPORT_NAME "\n", verdict, out);
    return STATUS_OK;
}

static Status compare_several(const Job *job, const Options *options, Error *error)
{
    const char *out = job->config->out ? job->config->out : ".";
    TRY(report_compare(options->files, options->file_count, out, error));
    if (print_shows_progress(job->comm, options))
        printf("Wrote %s/" COMPARISON_NAME " and %s/" COMPARISON_TABLE_NAME "\n", out, out);
    return STATUS_OK;
}

static Status compare_with_baseline(const Job *job, const Options *options, Error *error)
{
    const char *out = job->config->out ? job->config->out : ".";
    if (options->rose)
        return FAIL(error, STATUS_BAD_INPUT,
                    "--baseline compares designs, and --rose combines directions; give one of them");
    Text digest = {0};
    const Status status =
        report_baseline(options->baseline, options->files, options->file_count, out, &digest, error);
    if (status == STATUS_OK)
        fputs(digest.data, stdout);
    if (status == STATUS_OK && print_shows_progress(job->comm, options))
        printf("Wrote %s/" COMPARISON_NAME ", with " COMPARISON_TABLE_NAME " and " PARTS_TABLE_NAME "\n",
               out);
    text_free(&digest);
    return status;
}

static Status combine_directions(Job *job, const Options *options, Error *error)
{
    const char *out = job->config->out ? job->config->out : ".";
    TRY(report_comfort(options->files, options->file_count, options->rose, out, &job->notes, error));
    for (int i = 0; i < job->notes.count; i++)
        printf("%s: %s\n", notes_label(job->notes.items[i].kind), job->notes.items[i].text);
    if (print_shows_progress(job->comm, options))
        printf("Wrote %s/" COMFORT_NAME " and %s/" COMFORT_FILE_NAME "\n", out, out);
    return STATUS_OK;
}

Status command_report(Job *job, const Options *options, Error *error)
{
    Status status = STATUS_OK;
    if (job->comm->rank == 0)
        status = options->baseline          ? compare_with_baseline(job, options, error)
                 : options->rose            ? combine_directions(job, options, error)
                 : options->file_count == 1 ? report_on_one(job, options, error)
                                            : compare_several(job, options, error);
    return comm_agree(job->comm, status, error);
}
