/* squall devices: lists the devices of rank 0's node, and the one that each rank would take. */
#include <stdio.h>

#include "cli/commands.h"
#include "cli/print.h"
#include "io/json.h"

static void print_backend(BackendKind backend, const char *platform)
{
    DeviceList list;
    Error reason;
    const bool is_available = device_list(backend, platform, &list, &reason) == STATUS_OK;
    printf("%s:%s%s\n", backend_name(backend), is_available ? "" : " ", is_available ? "" : reason.message);
    for (const DeviceInfo *info = list.items; info < list.items + list.count; info++)
        printf("  %d  %s, %.1f GB%s%s\n", info->index, info->name, 1e-9 * (double)info->memory,
               *info->unusable ? "; unusable: " : "", info->unusable);
    for (int i = 0; i < list.platform_count; i++)
        printf("  --platform %d  %s%s\n", i, list.platforms[i],
               i == list.platform && list.count > 0 ? ", whose devices these are" : "");
}

static json_t *describe_device(const DeviceInfo *info)
{
    return json_pack("{sisosIsbsoso}", "index", info->index, "name", json_any_text(info->name), "memory",
                     (json_int_t)info->memory, "gpu", info->is_gpu, "buffer_limit",
                     info->buffer_limit ? json_integer(info->buffer_limit) : json_null(), "unusable",
                     *info->unusable ? json_any_text(info->unusable) : json_null());
}

static json_t *describe_backend(BackendKind backend, const char *platform)
{
    DeviceList list;
    Error reason;
    const bool is_available = device_list(backend, platform, &list, &reason) == STATUS_OK;
    json_t *devices = json_array(), *platforms = json_array();
    for (int i = 0; i < list.count; i++)
        devices = json_with_item(devices, describe_device(&list.items[i]));
    for (int i = 0; i < list.platform_count; i++)
        platforms = json_with_item(platforms, json_any_text(list.platforms[i]));
    return json_pack("{sbsosososo}", "available", is_available, "devices", devices, "reason",
                     is_available ? json_null() : json_any_text(reason.message), "platforms", platforms,
                     "platform",
                     list.platform_count && list.count ? json_integer(list.platform) : json_null());
}

static json_t *describe(const Job *job)
{
    json_t *backends = json_object();
    for (BackendKind backend = 0; backend < BACKEND_COUNT; backend++)
        backends =
            json_with(backends, backend_name(backend), describe_backend(backend, job->config->platform));
    return json_pack("{sosssoso}", "backends", backends, "backend", backend_name(job->binding.backend),
                     "ranks", binding_describe(&job->binding), "warnings", json_warnings(&job->notes));
}

Status command_devices(Job *job, const Options *options, Error *error)
{
    TRY(binding_choose(job->comm, job->config, &job->binding, &job->notes, error));
    if (options->json)
        return print_json(job->comm, describe(job), error);
    if (job->comm->rank > 0)
        return STATUS_OK;
    for (BackendKind backend = 0; backend < BACKEND_COUNT; backend++)
        print_backend(backend, job->config->platform);
    puts(*job->binding.idle_gpus.message ? "If it were asked to, a run would take:" : "A run would take:");
    binding_tell(job->messenger, &job->binding);
    message_notes(job->messenger, &job->notes, 0, false);
    return STATUS_OK;
}
