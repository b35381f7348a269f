/* squall report */
#include <stdio.h>

#include "cli/commands.h"
#include "report/report.h"

static Status report_on_one(const Job *job, Error *error)
{
    const char *folder = job->options->file, *out = job->options->out ? job->options->out : folder, *verdict;
    TRY(report_write(folder, out, &verdict, error));
    printf("%s: see %s/" REPORT_NAME "\n", verdict, out);
    return STATUS_OK;
}

static Status compare_several(const Job *job, Error *error)
{
    const char *out = job->options->out ? job->options->out : ".";
    TRY(report_compare(job->options->files, job->options->file_count, out, error));
    if (job_is_talking(job))
        printf("Wrote %s/" COMPARISON_NAME " and %s/" COMPARISON_TABLE_NAME "\n", out, out);
    return STATUS_OK;
}

Status command_report(Job *job, Error *error)
{
    Status status = STATUS_OK;
    if (job->comm->rank == 0)
        status = job->options->file_count == 1 ? report_on_one(job, error) : compare_several(job, error);
    return comm_agree(job->comm, status, error);
}
