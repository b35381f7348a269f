/* squall doctor: runs the checks of a cluster, and advises on options. */
#include "config.h"

#include "cli/doctor.h"

#include <pnetcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/print.h"

void doctor_record(Doctor *doctor, const char *check, Status status, const Error *finding)
{
    const bool has_passed = status == STATUS_OK;
    if (print_shows_progress(doctor->job->comm, doctor->options))
        printf("%-7s %s: %s\n", has_passed ? "ok" : "FAILED", check, finding->message);
    if (!has_passed)
        text_append(&doctor->problems, "  %s: %s\n", check, finding->message);
    doctor->failures += !has_passed;
    json_t *entry = json_pack("{sssbso}", "name", check, "passed", has_passed, "finding",
                              json_any_text(finding->message));
    doctor->report = json_with(doctor->report, "checks",
                               json_with_item(json_incref(json_object_get(doctor->report, "checks")), entry));
}

/* Only the variables that choose a transport: others with these prefixes hold addresses and keys. */
static json_t *describe_transport_settings(void)
{
    static const char *const names[] = {"UCX_TLS",         "UCX_NET_DEVICES",
                                        "UCX_RNDV_THRESH", "FI_PROVIDER",
                                        "OMPI_MCA_pml",    "OMPI_MCA_btl",
                                        "OMPI_MCA_mtl",    "OMPI_MCA_opal_cuda_support",
                                        "MV2_USE_CUDA",    "MPICH_GPU_SUPPORT_ENABLED",
                                        "I_MPI_OFFLOAD",   "MPIR_CVAR_ENABLE_GPU",
                                        "PSM2_CUDA",       "PSM2_GPUDIRECT"};
    json_t *settings = json_object();
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *value = getenv(names[i]);
        if (value)
            settings = json_with(settings, names[i], json_any_text(value));
    }
    return settings;
}

static json_t *describe_system(const Comm *comm)
{
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING] = "", date[32] = "";
    int length;
    MPI_Get_library_version(mpi, &length);
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%FT%TZ", gmtime(&now));
    struct utsname system = {0};
    uname(&system);
    DeviceList processors;
    Error unused;
    const bool is_listed = device_list(BACKEND_CPU, NULL, &processors, &unused) == STATUS_OK;
    return json_pack("{sssssososososbsssosis[]}", "version", PACKAGE_VERSION, "date", date, "processor",
                     json_any_text(is_listed ? processors.items[0].name : ""), "kernel",
                     json_any_text(system.release), "mpi", json_any_text(mpi), "mpi_settings",
                     describe_transport_settings(), "mpi_claims_cuda", comm_is_cuda_aware(comm), "pnetcdf",
                     ncmpi_inq_libvers(), "machine", json_any_text(system.machine), "nodes", comm->node_count,
                     "checks");
}

static void check_launcher(Doctor *doctor)
{
    const Comm *comm = doctor->job->comm;
    const bool is_stray = job_is_stray(doctor->job);
    Error finding = {JOB_STRAY_ADVICE};
    if (!is_stray)
        error_format(&finding, "%d rank%s on %d node%s", comm->size, comm->size > 1 ? "s" : "",
                     comm->node_count, comm->node_count > 1 ? "s" : "");
    doctor_record(doctor, "launcher", is_stray ? STATUS_FAULT : STATUS_OK, &finding);
}

/* If the devices that were asked for cannot be had, the other checks take those of `auto`. */
static Status check_devices(Doctor *doctor, Error *error)
{
    Job *job = doctor->job;
    Error finding;
    Status status = binding_choose(job->comm, job->config, &job->binding, &job->notes, &finding);
    if (status != STATUS_OK) {
        binding_free(&job->binding);
        TRY(binding_choose(job->comm, &(RunConfig){.tolerates_idle_gpus = true}, &job->binding, &job->notes,
                           error));
    } else if (*job->binding.idle_gpus.message) {
        status = FAIL(&finding, STATUS_FAULT, "%s", job->binding.idle_gpus.message);
    } else {
        doctor->has_asked_devices = true;
        error_format(&finding, "the %s backend%s", backend_name(job->binding.backend),
                     job->binding.backend == BACKEND_CPU && !job->config->has_backend ? ", as there is no GPU"
                                                                                      : "");
    }
    job_use_threads(job);
    doctor_record(doctor, "devices", status, &finding);
    binding_tell(job->messenger, &job->binding);
    doctor->report = json_with(doctor->report, "backend", json_string(backend_name(job->binding.backend)));
    doctor->report = json_with(doctor->report, "ranks", binding_describe(&job->binding));
    return STATUS_OK;
}

static void advise_options(const Doctor *doctor, Text *advice)
{
    const Job *job = doctor->job;
    const BackendKind backend = doctor->gpus_work ? job->binding.backend : BACKEND_CPU;
    const bool repeats_choice = doctor->has_asked_devices && backend != BACKEND_CPU;
    text_append(advice, "--backend %s", backend_name(backend));
    if (backend == BACKEND_OPENCL && (job->config->platform || *job->binding.idle_gpus.message))
        text_append(advice, " --platform %d", job->binding.own.device.platform);
    for (int i = 0; i < job->config->device_count && repeats_choice; i++)
        text_append(advice, "%s%d", i ? "," : " --devices ", job->config->devices[i]);
    if (backend == BACKEND_CUDA && job->comm->size > 1)
        text_append(advice, " --halo %s",
                    doctor->device_halos_work && (doctor->device_halos_are_faster || !doctor->host_halos_work)
                        ? "device"
                        : "host");
}

static Status conclude(Doctor *doctor, const char *advice, Error *error)
{
    const Job *job = doctor->job;
    if (doctor->options->json) {
        json_t *report =
            json_with(json_incref(doctor->report), "passed", json_boolean(doctor->failures == 0));
        report = json_with(report, "warnings", json_warnings(&job->notes));
        report = json_with(report, "options", json_string(advice));
        report = json_with(report, "seconds", json_real(clock_seconds() - job->started));
        TRY(print_json(job->comm, report, error));
    } else if (job->comm->rank == 0) {
        message_notes(job->messenger, &job->notes, 0, false);
        printf("%s\n%sOptions to use: %s\n", doctor->failures ? "What is wrong:" : "Every check passed",
               doctor->failures ? doctor->problems.data : "", advice);
    }
    if (doctor->failures == 0)
        return STATUS_OK;
    return FAIL(error, STATUS_CHECK_FAILED, "%d check%s failed", doctor->failures,
                doctor->failures > 1 ? "s" : "");
}

static Status examine(Doctor *doctor, Text *advice, Error *error)
{
    const Job *job = doctor->job;
    check_launcher(doctor);
    TRY(check_devices(doctor, error));
    doctor_check_halos(doctor);
    doctor_check_runs(doctor, doctor->options->file ? doctor->options->file : ".");
    advise_options(doctor, advice);
    TRY(comm_agree(job->comm, text_check(advice, error), error));
    TRY(comm_agree(job->comm, text_check(&doctor->problems, error), error));
    return conclude(doctor, advice->data, error);
}

Status command_doctor(Job *job, const Options *options, Error *error)
{
    Doctor doctor = {job, options, .report = describe_system(job->comm)};
    Text advice = {0};
    const Status status = examine(&doctor, &advice, error);
    text_free(&advice);
    text_free(&doctor.problems);
    json_decref(doctor.report);
    return status;
}
