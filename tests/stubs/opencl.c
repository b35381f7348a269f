/* libOpenCL.so.1, with GPUs of 1 GiB that can be listed but not opened.
 *   STUB_PLATFORMS  such as "Intel:i,AMD:aa", with a letter for each GPU: integrated (i), with AMD's topology
 *                   (a), with a PCI address (p), unidentified (u), or not available (x)
 *   STUB_FIRST      the first GPU's number on its node */
#include <stdint.h>

#include "stubs.h"

enum { INVALID_VALUE = -30, NOT_FOUND = -1 };

/* A platform or a device is the address of its text. */
EXPORT(int, clGetPlatformIDs, (unsigned room, const char **platforms, unsigned *count))
{
    const char *text = stub_setting("STUB_PLATFORMS", "");
    for (*count = 0; *text && *count < room; text += *text == ',') {
        platforms[(*count)++] = text;
        text += strcspn(text, ",");
    }
    return 0;
}

EXPORT(int, clGetPlatformInfo, (const char *platform, unsigned property, size_t room, char *name))
{
    (void)property;
    snprintf(name, room, "%.*s", (int)strcspn(platform, ":"), platform);
    return 0;
}

EXPORT(int, clGetDeviceIDs,
       (const char *platform, uint64_t type, unsigned room, const char **devices, unsigned *count))
{
    (void)type;
    *count = 0;
    for (const char *letter = strchr(platform, ':') + 1; *letter && *letter != ',' && *count < room; letter++)
        devices[(*count)++] = letter;
    return *count ? 0 : NOT_FOUND;
}

EXPORT(int, clGetDeviceInfo, (const char *device, unsigned property, size_t room, void *value))
{
    const int bus = (int)(device - stub_setting("STUB_PLATFORMS", "")) + stub_number("STUB_FIRST", "0");
    memset(value, 0, room);
    switch (property) {
    case 0x1000: /* type */
        *(uint64_t *)value = 4;
        return 0;
    case 0x1001: /* vendor */
        return 0;
    case 0x1010: /* the largest buffer */
    case 0x101F: /* memory */
        *(uint64_t *)value = 1 << 30;
        return 0;
    case 0x1027: /* available */
    case 0x1028: /* has a compiler */
        *(unsigned *)value = *device != 'x';
        return 0;
    case 0x1035: /* shares the host's memory */
        *(unsigned *)value = *device == 'i';
        return 0;
    case 0x102B: /* name */
    case 0x102D: /* driver */
    case 0x102F: /* version */
        snprintf(value, room, "Stub %c", *device);
        return 0;
    case 0x4037:
        ((uint8_t *)value)[21] = (uint8_t)bus;
        return *device == 'a' ? 0 : INVALID_VALUE;
    case 0x410F:
        ((unsigned *)value)[1] = (unsigned)bus;
        return *device == 'p' ? 0 : INVALID_VALUE;
    default:
        return INVALID_VALUE;
    }
}

EXPORT(void *, clCreateContext,
       (const void *a, unsigned b, const void *c, const void *d, const void *e, int *result))
{
    (void)a, (void)b, (void)c, (void)d, (void)e;
    *result = NOT_FOUND;
    return NULL;
}

#define UNUSED(name) ANSWERS(name, INVALID_VALUE)
/* clang-format off */
UNUSED(clReleaseContext) UNUSED(clCreateCommandQueue) UNUSED(clReleaseCommandQueue) UNUSED(clCreateProgramWithSource)
UNUSED(clCreateProgramWithBinary) UNUSED(clBuildProgram) UNUSED(clGetProgramBuildInfo) UNUSED(clGetProgramInfo)
UNUSED(clReleaseProgram) UNUSED(clCreateKernel) UNUSED(clReleaseKernel) UNUSED(clSetKernelArg) UNUSED(clCreateBuffer)
UNUSED(clReleaseMemObject) UNUSED(clEnqueueMapBuffer) UNUSED(clEnqueueUnmapMemObject) UNUSED(clEnqueueFillBuffer)
UNUSED(clEnqueueWriteBuffer) UNUSED(clEnqueueReadBuffer) UNUSED(clEnqueueCopyBuffer) UNUSED(clEnqueueNDRangeKernel)
UNUSED(clEnqueueMarkerWithWaitList) UNUSED(clEnqueueBarrierWithWaitList) UNUSED(clReleaseEvent) UNUSED(clFlush)
UNUSED(clFinish) UNUSED(clGetEventInfo)
    /* clang-format on */
