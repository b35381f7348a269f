#include "device/opencl_driver.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_PLATFORMS = 16, DEVICE_UUID_KHR = 0x106A };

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

/* One GPU can appear on several platforms, so only one platform is used: the first with a GPU, or else the
 * first with any device. */
static Status find_devices(OpenclDriver *driver, cl_device_id devices[DEVICE_LIST_MAX], int *count,
                           Error *error)
{
#define OPENCL_SYMBOL(function) {#function, offsetof(OpenclDriver, function)},
    static const DriverSymbol symbols[] = {OPENCL_FUNCTIONS(OPENCL_SYMBOL)};
    static const char *const files[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
    static const cl_device_type preferences[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    TRY(gpu_load_driver(files, symbols, COUNT_OF(symbols), driver, error));
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0, found = 0;
    if (driver->clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS || !platform_count)
        return FAIL(error, STATUS_FAULT, "no driver: the ICD loader finds no OpenCL platform");
    for (int type = 0; type < COUNT_OF(preferences); type++)
        for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++)
            if (driver->clGetDeviceIDs(platforms[i], preferences[type], DEVICE_LIST_MAX, devices, &found) ==
                    CL_SUCCESS &&
                found > 0) {
                *count = found < DEVICE_LIST_MAX ? (int)found : DEVICE_LIST_MAX;
                return STATUS_OK;
            }
    return FAIL(error, STATUS_FAULT, "no device: no OpenCL platform has one");
}

static Status describe(const OpenclTarget *target, int index, DeviceInfo *info, Error *error)
{
    char name[1024];
    cl_ulong memory;
    cl_device_type type;
    TRY(OPENCL_QUERY(target, CL_DEVICE_NAME, name));
    TRY(OPENCL_QUERY(target, CL_DEVICE_GLOBAL_MEM_SIZE, memory));
    TRY(OPENCL_QUERY(target, CL_DEVICE_TYPE, type));
    snprintf(info->name, sizeof info->name, "%.*s", (int)sizeof info->name - 1, name);
    info->memory = (int64_t)memory;
    info->index = index;
    info->is_gpu = type & CL_DEVICE_TYPE_GPU;
    if (OPENCL_QUERY(target, DEVICE_UUID_KHR, info->identity) != STATUS_OK)
        info->identity[0] = (uint8_t)index;
    return STATUS_OK;
}

Status opencl_list(DeviceList *list, Error *error)
{
    OpenclTarget target;
    cl_device_id devices[DEVICE_LIST_MAX];
    int count = 0;
    TRY(find_devices(&target.driver, devices, &count, error));
    for (; list->count < count; list->count++) {
        target.device = devices[list->count];
        TRY(describe(&target, list->count, &list->items[list->count], error));
    }
    return STATUS_OK;
}

Status opencl_find(int index, OpenclTarget *target, Error *error)
{
    cl_device_id devices[DEVICE_LIST_MAX];
    int count = 0;
    TRY(find_devices(&target->driver, devices, &count, error));
    if (index >= count)
        return FAIL(error, STATUS_FAULT, "the device is no longer there");
    target->device = devices[index];
    return STATUS_OK;
}
