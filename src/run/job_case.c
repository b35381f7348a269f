/* Reads a job's case, and gives it to every rank. */
#include "run/job.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "case/yaml/names.h"

Status job_parse_case(Job *job, const char *path, const Text *text, Error *error)
{
    Status status = text_check(text, error);
    if (status == STATUS_OK)
        status = case_parse(path, text->data, (size_t)text->length, job->config->overrides,
                            job->config->override_count, &job->spec, &job->notes, error);
    return comm_agree(job->comm, status, error);
}

Status job_read_shared(const Comm *comm, const char *path, Text *text, Error *error)
{
    TRY(comm_agree(comm, comm->rank == 0 ? file_read(path, CASE_MAX_BYTES, text, error) : STATUS_OK, error));
    return comm_broadcast_text(comm, text, error);
}

Status job_parse_resumed(Job *job, const Case *stored, Error *error)
{
    const RunConfig *config = job->config;
    case_destroy(job->spec);
    const Status status =
        case_parse_resumed(config_case_name(config), job->case_text.data, (size_t)job->case_text.length,
                           config->overrides, config->override_count, stored, &job->spec, &job->notes, error);
    return comm_agree(job->comm, status, error);
}

static Status read_standard_input(Text *text, Error *error)
{
    char block[1 << 16];
    for (size_t count; text->length <= CASE_MAX_BYTES && (count = fread(block, 1, sizeof block, stdin)) > 0;)
        text_append_bytes(text, block, count);
    if (ferror(stdin))
        return FAIL(error, STATUS_BAD_INPUT, "stdin: cannot read: %s", strerror(errno));
    if (text->length == 0 && !text->failed)
        return FAIL(error, STATUS_BAD_INPUT, "stdin: no case came from standard input");
    return text_check(text, error);
}

Status job_read_text(Job *job, Error *error)
{
    const RunConfig *config = job->config;
    Text *text = &job->case_text;
    if (config->case_text) {
        text_append_bytes(text, config->case_text->data, (size_t)config->case_text->length);
        return comm_agree(job->comm, text_check(text, error), error);
    }
    if (!config_reads_standard_input(config))
        return job_read_shared(job->comm, config->case_path, text, error);
    TRY(comm_agree(job->comm, job->comm->rank == 0 ? read_standard_input(text, error) : STATUS_OK, error));
    return comm_broadcast_text(job->comm, text, error);
}

Status job_read_case(Job *job, Error *error)
{
    const char *file = config_case_name(job->config);
    Status status = job_read_text(job, error);
    if (status == STATUS_OK)
        status = job_parse_case(job, file, &job->case_text, error);
    if (status == STATUS_BAD_INPUT && name_mesh_stem(file) + strlen(".gz") < strlen(file))
        return FAIL(error, status, "%s: this is a mesh, not a case; squall init makes a case for it", file);
    return status;
}
