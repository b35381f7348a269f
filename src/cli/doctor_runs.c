/* squall doctor: compares a small case's checksum on the CPU, on each rank's device, and split over all
 * ranks. */
#include "cli/doctor.h"

#include <string.h>

/* It has a curved wall and an interface, whose messages take the halos' path too. */
static const char small_case[] = "wind: {speed: 1}\nfluid: {kinematic_viscosity: 0.005}\n"
                                 "tunnel: {min: [-2, -2, -2], max: [4, 2, 2]}\n"
                                 "grid: {cell: 0.125, levels: 2}\n"
                                 "bodies: {ball: {sphere: {diameter: 1, centre: [0, 0.1, 0.2]}}}\n"
                                 "start: {flow: wind, noise: 0.05}\nrun: {steps: 40}\noutput: {fields: {}}\n";
enum { STEPS = 20 };

static const RunConfig defaults;

/* Close `run` whatever the outcome. */
static Status run_small_case(Job *run, Digest *digest, Error *error)
{
    Text text = {0};
    text_append(&text, "%s", small_case);
    const Status status = job_parse_case(run, "the small case", &text, error);
    text_free(&text);
    TRY(status);
    TRY(job_resolve(run, error));
    TRY(job_divide_grid(run, error));
    TRY(job_build(run, error));
    TRY(solver_advance(run->solver, STEPS, error));
    FlowStats stats;
    TRY(solver_reduce(run->solver, true, &stats, error));
    *digest = digest_of(&stats);
    return job_check_flow(run, &stats, error);
}

static Job open_run(const Comm *comm, Messenger *messenger, BackendKind backend, RankDevice rank_device)
{
    Job run = job_open(comm, &defaults, messenger);
    run.binding = (Binding){.backend = backend, .own = rank_device};
    return run;
}

static Status run_alone(BackendKind backend, RankDevice rank_device, Digest *digest, Error *error)
{
    Comm self = comm_open(MPI_COMM_SELF);
    Messenger silent = {0};
    Job run = open_run(&self, &silent, backend, rank_device);
    const Status status = run_small_case(&run, digest, error);
    job_close(&run);
    comm_close(&self);
    return status;
}

static Status run_on_cpu(RankDevice rank_device, Digest *digest, Error *error)
{
    DeviceList list;
    TRY(device_list(BACKEND_CPU, NULL, &list, error));
    rank_device.device = list.items[0];
    return run_alone(BACKEND_CPU, rank_device, digest, error);
}

static Status compare(Digest found, Digest expected, Error *error)
{
    if (strcmp(found.digits, expected.digits) == 0)
        return STATUS_OK;
    return FAIL(error, STATUS_CHECK_FAILED, "the checksum is %s, but the CPU of rank 0 gives %s",
                found.digits, expected.digits);
}

static Status agree_naming_rank(const Job *job, Status status, const char *device, Error *error)
{
    if (status != STATUS_OK)
        error_prefix(error, "on rank %d (%s, %s): ", job->comm->rank, job->binding.own.host, device);
    return comm_agree(job->comm, status, error);
}

static Status check_each_rank(const Job *job, Digest *expected, Error *error)
{
    const RankDevice *own = &job->binding.own;
    Digest found = {""};
    Status status = run_on_cpu(*own, &found, error);
    *expected = found;
    comm_broadcast(job->comm, expected, sizeof *expected);
    TRY(agree_naming_rank(job, status == STATUS_OK ? compare(found, *expected, error) : status, "its CPU",
                          error));
    if (job->binding.backend != BACKEND_CPU &&
        (status = run_alone(job->binding.backend, *own, &found, error)) == STATUS_OK)
        status = compare(found, *expected, error);
    return agree_naming_rank(job, status, own->device.name, error);
}

/* Returns whether it passed. Files are checked with the run that has host halos. */
static bool check_split(Doctor *doctor, bool has_device_halos, Digest expected, const char *folder)
{
    const Job *job = doctor->job;
    Job run = open_run(job->comm, job->messenger, job->binding.backend, job->binding.own);
    run.has_device_halos = has_device_halos;
    Digest found;
    Error finding = {"the same checksum, split over all ranks"};
    Error failure;
    const Status ran = run_small_case(&run, &found, &failure);
    const Status status = ran == STATUS_OK ? compare(found, expected, &failure) : ran;
    doctor_record(doctor, has_device_halos ? "run with device halos" : "run with host halos", status,
                  status == STATUS_OK ? &finding : &failure);
    if (!has_device_halos)
        doctor_check_files(doctor, ran == STATUS_OK ? &run : NULL, folder);
    job_close(&run);
    return status == STATUS_OK;
}

void doctor_check_runs(Doctor *doctor, const char *folder)
{
    Digest expected;
    Error finding;
    const Status status = check_each_rank(doctor->job, &expected, &finding);
    if (status == STATUS_OK)
        error_format(&finding, "every rank's device and CPU give the checksum %s", expected.digits);
    doctor->gpus_work = status == STATUS_OK;
    doctor_record(doctor, "run on each rank", status, &finding);
    doctor->report = json_with(doctor->report, "checksum", json_string(expected.digits));
    if (doctor->device_halos_work && doctor->job->comm->size > 1)
        doctor->device_halos_work = check_split(doctor, true, expected, folder);
    if (doctor->host_halos_work)
        doctor->host_halos_work = check_split(doctor, false, expected, folder);
    else
        doctor_check_files(doctor, NULL, folder);
}
