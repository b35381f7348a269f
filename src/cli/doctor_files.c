/* squall doctor: tests checkpoints and the lock on the file system that results will go to. */
#include "cli/doctor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/amount.h"
#include "run/resume.h"

static Status make_folder(const char *parent, FilePath *folder, Error *error)
{
    *folder = folder_path(parent, "squall-doctor.XXXXXX", "");
    if (!*parent)
        return FAIL(error, STATUS_FAULT, "the folder's name is empty");
    return mkdtemp(folder->text)
               ? STATUS_OK
               : FAIL(error, STATUS_FAULT, "%s: cannot write there: %s", parent, strerror(errno));
}

static Status find_folder(const Job *job, const char *parent, const char *folder, Error *error)
{
    if (access(folder, W_OK | X_OK) == 0)
        return STATUS_OK;
    return FAIL(error, STATUS_FAULT,
                "%s: rank %d (%s) cannot write in a folder that rank 0 made there: %s; results need a file "
                "system that all nodes share",
                parent, job->comm->rank, job->binding.own.host, strerror(errno));
}

/* The second checkpoint replaces the first, which exposes a file system client's stale cache of names. */
static Status write_checkpoints(Job *job, const char *folder, Written *written, Error *error)
{
    Text case_text = {0};
    Run run = job_as_run(job, folder);
    Status status = comm_agree(job->comm, case_write(job->spec, &case_text, error), error);
    run.case_text = case_text.data;
    for (int i = 0; i < 2 && status == STATUS_OK; i++) {
        FlowStats fluid;
        status = solver_reduce(job->solver, true, &fluid, error);
        if (status == STATUS_OK)
            status = checkpoint_write(&run, &fluid, solver_registry(job->solver), written, error);
        if (status == STATUS_OK) /* so that restoring has something to change */
            status = solver_advance(job->solver, 1, error);
    }
    text_free(&case_text);
    return status;
}

static Status check_checkpoint(Doctor *doctor, Job *job, const char *folder, Error *finding)
{
    Written written = {0};
    TRY(write_checkpoints(job, folder, &written, finding));
    Restart restart = {0};
    FlowStats fluid;
    Status status = checkpoint_open(&restart.checkpoint, job->comm, folder, CHECKPOINT_NAME, finding);
    if (status == STATUS_OK)
        status = resume_restore(&restart.checkpoint, job, solver_registry(job->solver), &fluid, finding);
    resume_close(&restart);
    TRY(status);
    doctor->report = json_with(doctor->report, "checkpoints", written_as_json(written));
    error_format(finding, "all ranks wrote two, of %s together, in %.2g s, and resumed from the second",
                 amount_of_bytes((double)written.bytes).text, written.seconds);
    return STATUS_OK;
}

static Status try_second_lock(const Job *job, const char *folder, Error *error)
{
    FolderLock lock = {0};
    Notes ignored = {0};
    const Status status = folder_lock(folder, 0, &lock, &ignored, error);
    folder_release(&lock);
    if (status != STATUS_OK)
        return status == STATUS_BAD_INPUT ? STATUS_OK : status;
    return FAIL(error, STATUS_CHECK_FAILED,
                "%s took a lock that rank 0 holds, so nothing keeps two jobs out of one result folder; mount "
                "Lustre with flock, and NFS without nolock or local_lock",
                job->binding.own.host);
}

static Status check_lock(const Job *job, const char *folder, Error *finding)
{
    const Comm *comm = job->comm;
    FolderLock lock = {0};
    Notes ignored = {0};
    Status status = comm_agree(
        comm, comm->rank == 0 ? folder_lock(folder, 0, &lock, &ignored, finding) : STATUS_OK, finding);
    if (status == STATUS_OK)
        status = comm_agree(comm, comm->node_rank == 0 ? try_second_lock(job, folder, finding) : STATUS_OK,
                            finding);
    folder_release(&lock);
    if (status == STATUS_OK)
        error_format(finding, "it keeps a second run out, %s",
                     comm->node_count > 1 ? "on every node"
                                          : "though a job of one node cannot try it from another");
    return status;
}

void doctor_check_files(Doctor *doctor, Job *run, const char *parent)
{
    const Job *job = doctor->job;
    const Comm *comm = job->comm;
    FilePath folder = {""};
    Error finding;
    const Status made =
        comm_agree(comm, comm->rank == 0 ? make_folder(parent, &folder, &finding) : STATUS_OK, &finding);
    comm_broadcast(comm, &folder, sizeof folder);
    const Status status = made == STATUS_OK
                              ? comm_agree(comm, find_folder(job, parent, folder.text, &finding), &finding)
                              : made;
    if (status == STATUS_OK)
        error_format(&finding, "every rank can write in %s", parent);
    doctor_record(doctor, "folder", status, &finding);
    if (status == STATUS_OK && run)
        doctor_record(doctor, "checkpoint", check_checkpoint(doctor, run, folder.text, &finding), &finding);
    if (status == STATUS_OK)
        doctor_record(doctor, "lock", check_lock(job, folder.text, &finding), &finding);
    if (made == STATUS_OK && comm->rank == 0) {
        unlink(folder_path(folder.text, CHECKPOINT_NAME, "").text);
        folder_remove_leftovers(folder.text);
        rmdir(folder.text);
    }
}
