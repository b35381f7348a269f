#include "run/halo_path.h"

#include "solver/block/halo_trial.h"

Status halo_path_open_device(const Job *job, Device **device, Error *error)
{
    Notes ignored = {0};
    const DeviceSettings settings = {32, job->binding.own.threads, job->comm->rank, .omits_kernels = true};
    return comm_agree(
        job->comm,
        device_open(job->binding.backend, &job->binding.own.device, settings, device, &ignored, error),
        error);
}

/* On a shared GPU, device buffers measured slower than going through the host. Between GPUs that are hidden
 * from each other, CUDA IPC fails. */
static bool prefers_device_halos(const Job *job)
{
    const Binding *binding = &job->binding;
    return binding->backend == BACKEND_CUDA && comm_is_cuda_aware(job->comm) && !binding->is_shared &&
           !binding->hides_peers && !job_loops_back(job);
}

/* Failing to open the device is an error, not a sign that MPI lacks CUDA support. */
static Status try_device_halos(const Job *job, bool *works, Error *error)
{
    Device *device = NULL;
    const Status status = halo_path_open_device(job, &device, error);
    *works = status == STATUS_OK && halo_trial_device(job->comm, device, error) == STATUS_OK;
    device_close(device);
    return status;
}

static Status require_device_halos(Job *job, Error *error)
{
    if (job->binding.backend != BACKEND_CUDA)
        return FAIL(error, STATUS_BAD_INPUT,
                    "--halo device needs the cuda backend and a CUDA-aware MPI; use --halo host");
    TRY(try_device_halos(job, &job->has_device_halos, error));
    if (job->has_device_halos)
        return STATUS_OK;
    const Error cause = *error;
    return FAIL(error, STATUS_BAD_INPUT, "--halo device needs a CUDA-aware MPI, but %s; use --halo host",
                cause.message);
}

Status halo_path_choose(Job *job, Error *error)
{
    const HaloChoice choice = job->config->halo;
    const bool is_this_job = job_ranks(job) == job->comm->size;
    if (choice == HALO_DEVICE && is_this_job)
        return require_device_halos(job, error);
    job->has_device_halos = choice == HALO_DEVICE || (choice == HALO_AUTO && prefers_device_halos(job));
    if (!job->has_device_halos || !is_this_job || job->comm->size == 1)
        return STATUS_OK;
    TRY(try_device_halos(job, &job->has_device_halos, error));
    if (!job->has_device_halos)
        notes_add(&job->notes, NOTE_REMARK,
                  "MPI says that it is CUDA-aware, but %.400s; halos go through the host", error->message);
    return STATUS_OK;
}
