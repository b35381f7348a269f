#include "device/opencl_driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* From the extensions cl_khr_device_uuid, cl_khr_pci_bus_info, cl_amd_device_attribute_query and
 * cl_nv_device_attribute_query. */
enum {
    DEVICE_UUID_KHR = 0x106A,
    DEVICE_PCI_BUS_INFO_KHR = 0x410F,
    DEVICE_TOPOLOGY_AMD = 0x4037,
    DEVICE_PCI_BUS_ID_NV = 0x4008,
    DEVICE_PCI_SLOT_ID_NV = 0x4009,
};

typedef struct {
    OpenclDriver driver;
    cl_platform_id ids[DEVICE_PLATFORMS_MAX];
    int count;
} Platforms;

Status opencl_check(const char *function, cl_int result, Error *error)
{
    if (result == CL_SUCCESS)
        return STATUS_OK;
    const char *meaning = result == CL_MEM_OBJECT_ALLOCATION_FAILURE ? " (out of device memory)"
                          : result == CL_OUT_OF_RESOURCES    ? " (out of resources, or a kernel failed)"
                          : result == CL_OUT_OF_HOST_MEMORY  ? " (out of host memory)"
                          : result == CL_INVALID_BUFFER_SIZE ? " (over the device's limit for one buffer)"
                                                             : "";
    return FAIL(error, STATUS_FAULT, "%s: OpenCL error %d%s", function, result, meaning);
}

static Status find_platforms(Platforms *platforms, Error *error)
{
#define OPENCL_SYMBOL(function) {#function, offsetof(OpenclDriver, function)},
    static const DriverSymbol symbols[] = {OPENCL_FUNCTIONS(OPENCL_SYMBOL)};
    static const char *const files[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
    TRY(gpu_load_driver(files, symbols, COUNT_OF(symbols), &platforms->driver, error));
    cl_uint count = 0;
    if (platforms->driver.clGetPlatformIDs(DEVICE_PLATFORMS_MAX, platforms->ids, &count) != CL_SUCCESS ||
        !count)
        return FAIL(error, STATUS_FAULT, "no driver: the ICD loader finds no OpenCL platform");
    platforms->count = count < DEVICE_PLATFORMS_MAX ? (int)count : DEVICE_PLATFORMS_MAX;
    return STATUS_OK;
}

/* Gives the count of the platform's GPUs, or of all its devices if it has no GPU. */
static int find_devices(const Platforms *platforms, int platform, cl_device_id devices[DEVICE_LIST_MAX])
{
    static const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    for (int i = 0; i < COUNT_OF(types); i++) {
        cl_uint found = 0;
        if (platforms->driver.clGetDeviceIDs(platforms->ids[platform], types[i], DEVICE_LIST_MAX, devices,
                                             &found) == CL_SUCCESS &&
            found > 0)
            return found < DEVICE_LIST_MAX ? (int)found : DEVICE_LIST_MAX;
    }
    return 0;
}

/* By its UUID, or else by its PCI address. */
static bool read_identity(const OpenclTarget *target, DeviceInfo *info)
{
    Error unused, *error = &unused;
    static const uint8_t blank[sizeof info->identity];
    if (OPENCL_QUERY(target, DEVICE_UUID_KHR, info->identity) == STATUS_OK &&
        memcmp(info->identity, blank, sizeof blank) != 0)
        return true;
    cl_uint address[4] = {0}; /* domain, bus, device and function */
    uint8_t topology[24];     /* it ends in the last three */
    if (OPENCL_QUERY(target, DEVICE_PCI_BUS_INFO_KHR, address) != STATUS_OK) {
        if (OPENCL_QUERY(target, DEVICE_TOPOLOGY_AMD, topology) == STATUS_OK)
            memcpy(&address[1], &topology[21], 3);
        else if (OPENCL_QUERY(target, DEVICE_PCI_BUS_ID_NV, address[1]) != STATUS_OK ||
                 OPENCL_QUERY(target, DEVICE_PCI_SLOT_ID_NV, address[2]) != STATUS_OK)
            return false;
    }
    memcpy(info->identity, address, sizeof address);
    return true;
}

static Status check_usable(const OpenclTarget *target, Error *error)
{
    cl_bool is_available, has_compiler;
    char version[1024];
    TRY(OPENCL_QUERY(target, CL_DEVICE_AVAILABLE, is_available));
    TRY(OPENCL_QUERY(target, CL_DEVICE_COMPILER_AVAILABLE, has_compiler));
    TRY(OPENCL_QUERY(target, CL_DEVICE_VERSION, version));
    if (!is_available)
        return FAIL(error, STATUS_FAULT, "its driver says that it is not available");
    if (!has_compiler)
        return FAIL(error, STATUS_FAULT, "its driver has no compiler");
    if (strncmp(version, "OpenCL 1.0", 10) == 0 || strncmp(version, "OpenCL 1.1", 10) == 0)
        return FAIL(error, STATUS_FAULT, "it has %.10s, and Squall needs 1.2", version);
    return STATUS_OK;
}

static Status describe(const OpenclTarget *target, DeviceInfo *info, Error *error)
{
    char name[1024], driver[1024];
    cl_ulong memory, buffer_limit;
    cl_device_type type;
    cl_uint vendor;
    cl_bool shares_memory = CL_FALSE;
    TRY(OPENCL_QUERY(target, CL_DEVICE_TYPE, type));
    info->is_gpu = type & CL_DEVICE_TYPE_GPU;
    TRY(OPENCL_QUERY(target, CL_DEVICE_NAME, name));
    snprintf(info->name, sizeof info->name, "%.*s", (int)sizeof info->name - 1, name);
    TRY(OPENCL_QUERY(target, CL_DRIVER_VERSION, driver));
    snprintf(info->driver, sizeof info->driver, "%.*s", (int)sizeof info->driver - 1, driver);
    TRY(OPENCL_QUERY(target, CL_DEVICE_VENDOR_ID, vendor));
    TRY(OPENCL_QUERY(target, CL_DEVICE_GLOBAL_MEM_SIZE, memory));
    TRY(OPENCL_QUERY(target, CL_DEVICE_MAX_MEM_ALLOC_SIZE, buffer_limit));
    info->memory = (int64_t)memory;
    /* NVIDIA's driver reports a quarter of the memory, and allocates any size. */
    info->buffer_limit = vendor == OPENCL_NVIDIA_VENDOR ? 0 : (int64_t)buffer_limit;
    info->is_integrated = OPENCL_QUERY(target, CL_DEVICE_HOST_UNIFIED_MEMORY, shares_memory) == STATUS_OK &&
                          shares_memory && info->is_gpu;
    if (!read_identity(target, info)) {
        /* A node's ranks all see the same processors, but each may be shown a GPU of its own. */
        info->is_unidentified = info->is_gpu;
        info->identity[0] = (uint8_t)info->index;
        memcpy(&info->identity[1], info->name, sizeof info->identity - 1);
    }
    return check_usable(target, error);
}

static void list_platform(const Platforms *platforms, int platform, DeviceList *list)
{
    cl_device_id devices[DEVICE_LIST_MAX];
    list->platform = platform;
    list->count = find_devices(platforms, platform, devices);
    for (int i = 0; i < list->count; i++) {
        const OpenclTarget target = {.driver = platforms->driver, .device = devices[i]};
        DeviceInfo *info = &list->items[i];
        Error reason;
        *info = (DeviceInfo){.index = i, .platform = platform};
        if (describe(&target, info, &reason) != STATUS_OK)
            device_mark_unusable(info, &reason);
    }
}

static bool is_wanted(const DeviceList *list, int platform, const char *wanted)
{
    if (!wanted)
        return true;
    if (wanted[strspn(wanted, "0123456789")] == '\0')
        return strtol(wanted, NULL, 10) == platform;
    return strcasestr(list->platforms[platform], wanted) != NULL;
}

/* One GPU can appear on several platforms, so only one is used: the first with a device of the best grade. */
Status opencl_list(const char *wanted, DeviceList *list, Error *error)
{
    Platforms platforms;
    TRY(find_platforms(&platforms, error));
    int chosen = -1, chosen_grade = -1;
    for (int i = 0; i < platforms.count; i++) {
        char name[1024] = "";
        platforms.driver.clGetPlatformInfo(platforms.ids[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        snprintf(list->platforms[list->platform_count++], sizeof *list->platforms, "%.*s",
                 (int)sizeof *list->platforms - 1, name);
        if (!is_wanted(list, i, wanted))
            continue;
        list_platform(&platforms, i, list);
        for (const DeviceInfo *info = list->items; info < list->items + list->count; info++) {
            list->has_gpu |= info->is_gpu;
            if (info->is_gpu && *info->unusable && !*list->skipped.unusable)
                list->skipped = *info;
        }
        const int grade = list->count > 0 ? device_best_grade(list) : -1;
        if (chosen < 0 || grade > chosen_grade) {
            chosen = i;
            chosen_grade = grade;
        }
    }
    if (chosen < 0)
        return FAIL(error, STATUS_BAD_INPUT, "--platform '%s' matches no platform; see squall devices",
                    wanted);
    list_platform(&platforms, chosen, list);
    if (chosen_grade == GRADE_DISCRETE) /* then it may be the same card, behind another driver */
        list->skipped = (DeviceInfo){0};
    if (list->count == 0)
        return FAIL(error, STATUS_FAULT, "no device: %s",
                    wanted ? "that OpenCL platform has none" : "no OpenCL platform has one");
    return STATUS_OK;
}

Status opencl_find(const DeviceInfo *info, OpenclTarget *target, Error *error)
{
    Platforms platforms;
    cl_device_id devices[DEVICE_LIST_MAX];
    TRY(find_platforms(&platforms, error));
    if (info->platform >= platforms.count || info->index >= find_devices(&platforms, info->platform, devices))
        return FAIL(error, STATUS_FAULT, "the device is no longer there");
    target->driver = platforms.driver;
    target->device = devices[info->index];
    return STATUS_OK;
}
