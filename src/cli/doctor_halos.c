/* squall doctor: tests and times each halo path. */
#include "cli/doctor.h"

#include "base/memory.h"
#include "run/halo_path.h"
#include "solver/block/halo_trial.h"

/* From a corner's message to a large face's. */
static const int message_sizes[] = {64, 64 << 10, 1 << 20, 16 << 20};

typedef struct {
    Doctor *doctor;
    Device *device;
    json_t *timings;
    double seconds[2]; /* for one message of each size on each link: through the host, and from the device */
} HaloBench;

/* NULL if the job has no such link. */
static const char *link_name(const Comm *comm, RingKind kind)
{
    if (kind == RING_BETWEEN_NODES)
        return comm->node_count > 1 ? "between nodes" : NULL;
    return comm->size == 1 ? "to itself" : comm->size > comm->node_count ? "within a node" : NULL;
}

static Status time_link(HaloBench *bench, bool is_direct, RingKind kind, Text *summary, Error *error)
{
    const Comm *comm = bench->doctor->job->comm;
    const int last = COUNT_OF(message_sizes) - 1;
    double seconds[COUNT_OF(message_sizes)] = {0};
    Ring ring = ring_open(comm, kind);
    Status status = STATUS_OK;
    for (int i = 0; i <= last && status == STATUS_OK; i++)
        status = halo_trial_time(comm, &ring, bench->device, is_direct, message_sizes[i], &seconds[i], error);
    ring_close(&ring);
    TRY(status);
    for (int i = 0; i <= last; i++) {
        bench->seconds[is_direct] += seconds[i];
        bench->timings = json_with_item(
            bench->timings, json_pack("{sssssisfsf}", "path", is_direct ? "device" : "host", "link",
                                      link_name(comm, kind), "bytes", message_sizes[i], "seconds", seconds[i],
                                      "gbs", 1e-9 * message_sizes[i] / seconds[i]));
    }
    text_append(summary, "%s%s, %.1f us and %.3g GB/s a rank", summary->length ? "; " : "",
                link_name(comm, kind), 1e6 * seconds[0], 1e-9 * message_sizes[last] / seconds[last]);
    return STATUS_OK;
}

static Status time_path(HaloBench *bench, bool is_direct, Error *finding)
{
    Text summary = {0};
    Status status = STATUS_OK;
    for (RingKind kind = 0; kind < RING_KINDS && status == STATUS_OK; kind++)
        if (link_name(bench->doctor->job->comm, kind))
            status = time_link(bench, is_direct, kind, &summary, finding);
    if (status == STATUS_OK)
        error_format(finding, "%s", summary.data ? summary.data : "");
    text_free(&summary);
    return status;
}

/* An MPI that does not claim CUDA support is tried too, since some cannot be queried. */
static void check_device_path(HaloBench *bench)
{
    Doctor *doctor = bench->doctor;
    Job *job = doctor->job;
    Error finding;
    const bool is_claimed = comm_is_cuda_aware(job->comm);
    Status status = halo_trial_device(job->comm, bench->device, &finding);
    if (status != STATUS_OK && !is_claimed) {
        notes_add(&job->notes, NOTE_REMARK, "this MPI is not CUDA-aware, so halos go through the host");
        return;
    }
    if (status == STATUS_OK)
        status = time_path(bench, true, &finding);
    else
        error_prefix(&finding, "MPI says that it is CUDA-aware, but its transport is not: ");
    doctor->device_halos_work = status == STATUS_OK;
    doctor->device_halos_are_faster = bench->seconds[true] < bench->seconds[false];
    doctor_record(doctor, "device halos", status, &finding);
}

void doctor_check_halos(Doctor *doctor)
{
    HaloBench bench = {doctor, .timings = json_array()};
    Error finding;
    const Status opened = halo_path_open_device(doctor->job, &bench.device, &finding);
    const Status status = opened == STATUS_OK ? time_path(&bench, false, &finding) : opened;
    doctor->host_halos_work = status == STATUS_OK;
    doctor_record(doctor, "host halos", status, &finding);
    if (opened == STATUS_OK && doctor->job->binding.backend == BACKEND_CUDA)
        check_device_path(&bench);
    device_close(bench.device);
    doctor->report = json_with(doctor->report, "halos", bench.timings);
}
