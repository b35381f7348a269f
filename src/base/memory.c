#include "base/memory.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"

static Status out_of_memory(int64_t count, size_t element_size, Error *error)
{
    return FAIL(error, STATUS_FAULT, "out of host memory: cannot allocate %" PRId64 " items of %zu bytes",
                count, element_size);
}

Status memory_allocate(void *address, int64_t count, size_t element_size, Error *error)
{
    void *memory = NULL;
    if (count >= 0 && size_product(count, (int64_t)element_size) < INT64_MAX)
        memory = calloc(count ? (size_t)count : 1, element_size);
    memcpy(address, &memory, sizeof memory);
    return memory ? STATUS_OK : out_of_memory(count, element_size, error);
}

Status memory_reserve(void *address, int64_t *capacity, int64_t needed, size_t element_size, Error *error)
{
    if (needed <= *capacity)
        return STATUS_OK;
    const int64_t count = size_max(size_max(needed, 16), size_product(*capacity, 2));
    const int64_t bytes = size_product(count, (int64_t)element_size);
    void *memory;
    memcpy(&memory, address, sizeof memory);
    memory = bytes < INT64_MAX ? realloc(memory, (size_t)bytes) : NULL;
    if (!memory)
        return out_of_memory(count, element_size, error);
    memcpy(address, &memory, sizeof memory);
    *capacity = count;
    return STATUS_OK;
}

Status memory_copy_string(char **copy, const char *string, Error *error)
{
    const size_t size = strlen(string) + 1;
    TRY(memory_allocate(copy, (int64_t)size, 1, error));
    memcpy(*copy, string, size);
    return STATUS_OK;
}

/* The number after `label` on the first line that starts with it, or -1. */
static int64_t read_number(const char *path, const char *label)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return -1;
    int64_t number = -1;
    char line[256];
    while (number < 0 && fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0)
            continue;
        char *end;
        const int64_t value = strtoll(line + strlen(label), &end, 10);
        if (end > line + strlen(label))
            number = value;
    }
    fclose(file);
    return number;
}

/* The tightest limit on a control group or any above it. */
static int64_t limit_of_group(const char *root, char *group, const char *file)
{
    int64_t limit = INT64_MAX;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char path[1200];
        *end = '\0';
        snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        const int64_t number = read_number(path, "");
        if (number > 0)
            limit = size_min(limit, number);
    }
    return limit;
}

/* The memory limit that Slurm or a container sets, through cgroups v1 or v2. */
static int64_t control_group_limit(void)
{
    int64_t limit = INT64_MAX;
    char line[1024];
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file)
        return limit;
    while (fgets(line, sizeof line, file)) {
        char *old_style = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0)
            limit = size_min(limit, limit_of_group("/sys/fs/cgroup", line + 3, "memory.max"));
        else if (old_style)
            limit = size_min(limit, limit_of_group("/sys/fs/cgroup/memory", old_style + strlen(":memory:"),
                                                   "memory.limit_in_bytes"));
    }
    fclose(file);
    return limit;
}

void memory_prepare_process(void)
{
#ifdef M_MMAP_THRESHOLD
    const int threshold = 256 << 10;
    if (!getenv("MALLOC_MMAP_THRESHOLD_")) { /* a user's own setting wins */
        mallopt(M_MMAP_THRESHOLD, threshold);
        mallopt(M_TRIM_THRESHOLD, 2 * threshold);
    }
#endif
}

int64_t memory_available(void)
{
    const int64_t kibibytes = read_number("/proc/meminfo", "MemAvailable:");
    const int64_t machine = kibibytes >= 0 ? size_product(kibibytes, 1024)
                                           : size_product(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE));
    return size_min(machine, control_group_limit());
}

int64_t memory_resident(void)
{
    return size_product(size_max(read_number("/proc/self/status", "VmRSS:"), 0), 1024);
}

/* Not from getrusage(), which counts what the launcher held when it forked. */
int64_t memory_peak(void)
{
    return size_product(size_max(read_number("/proc/self/status", "VmHWM:"), 0), 1024);
}
