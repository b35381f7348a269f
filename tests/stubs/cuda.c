/* libcuda.so.1. Kernels do nothing, but a survey finds a cell of fluid at rest. As on a real GPU, the host
 * cannot touch a buffer's addresses. STUB_GPUS    each GPU's architecture, such as "90,30"; 0 for one that
 * has fallen off the bus STUB_FIRST   the first GPU's number on its node STUB_DRIVER  the CUDA version
 *   STUB_INIT    the result of cuInit() */
#include <stdint.h>
#include <sys/mman.h>

#include "kernels/abi.h"
#include "stubs.h"

enum { MOST_BUFFERS = 4096, UNKNOWN_ERROR = 999 };

static struct {
    char *address, *contents;
    size_t bytes;
} buffers[MOST_BUFFERS];
static int contexts;

static int architecture_of(int device)
{
    char *text = (char *)stub_setting("STUB_GPUS", "90");
    for (int i = 0; *text; i++, text += *text == ',') {
        const int architecture = (int)strtol(text, &text, 10);
        if (i == device)
            return architecture;
    }
    return -1;
}

EXPORT(void *, stub_contents, (const void *address))
{
    for (int i = 0; i < MOST_BUFFERS; i++)
        if ((uintptr_t)address - (uintptr_t)buffers[i].address < buffers[i].bytes)
            return buffers[i].contents + ((const char *)address - buffers[i].address);
    return (void *)address;
}

ANSWERS(stub_contexts, contexts)
ANSWERS(cuInit, stub_number("STUB_INIT", "0"))
ANSWERS(cuDevicePrimaryCtxRelease_v2, (contexts--, 0))

EXPORT(int, cuDevicePrimaryCtxRetain, (void **context))
{
    *context = &contexts;
    contexts++;
    return 0;
}

EXPORT(int, cuGetErrorName, (int result, const char **name))
{
    *name = result == UNKNOWN_ERROR ? "CUDA_ERROR_UNKNOWN" : "CUDA_ERROR_OTHER";
    return 0;
}

EXPORT(int, cuDriverGetVersion, (int *version))
{
    *version = stub_number("STUB_DRIVER", "13000");
    return 0;
}

EXPORT(int, cuDeviceGetCount, (int *count))
{
    for (*count = 0; architecture_of(*count) >= 0;)
        ++*count;
    return 0;
}

EXPORT(int, cuDeviceGet, (int *device, int index))
{
    *device = index;
    return architecture_of(index) > 0 ? 0 : UNKNOWN_ERROR;
}

EXPORT(int, cuDeviceGetName, (char *name, int room, int device))
{
    snprintf(name, (size_t)room, "Stub sm_%d", architecture_of(device));
    return 0;
}

EXPORT(int, cuDeviceTotalMem_v2, (size_t * bytes))
{
    *bytes = (size_t)1 << 30;
    return 0;
}

/* As for MIG instances of one card, only this version tells them apart. */
EXPORT(int, cuDeviceGetUuid_v2, (char *identity, int device))
{
    memset(identity, 1 + device + stub_number("STUB_FIRST", "0"), 16);
    return 0;
}

EXPORT(int, cuDeviceGetAttribute, (int *value, int attribute, int device))
{
    enum { THREADS = 1, MULTIPROCESSORS = 16, MAJOR = 75, MINOR = 76, SHARED = 81, BLOCK_SHARED = 97 };
    const int values[] = {[THREADS] = 1024,
                          [MULTIPROCESSORS] = 2,
                          [MAJOR] = architecture_of(device) / 10,
                          [MINOR] = architecture_of(device) % 10,
                          [SHARED] = 1 << 17,
                          [BLOCK_SHARED] = 1 << 17};
    *value = attribute <= BLOCK_SHARED ? values[attribute] : 0;
    return 0;
}

EXPORT(int, cuMemAlloc_v2, (void **address, size_t bytes))
{
    int i = 0;
    while (buffers[i].bytes)
        i++;
    *address = buffers[i].address = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    buffers[i].contents = calloc(bytes, 1);
    buffers[i].bytes = bytes;
    return 0;
}

EXPORT(int, cuMemFree_v2, (void *address))
{
    for (int i = 0; i < MOST_BUFFERS; i++) {
        if (buffers[i].bytes && buffers[i].address == address) {
            munmap(address, buffers[i].bytes);
            free(buffers[i].contents);
            buffers[i].bytes = 0;
        }
    }
    return 0;
}

EXPORT(int, cuMemAllocHost_v2, (void **address, size_t bytes))
{
    *address = calloc(bytes, 1);
    return 0;
}

EXPORT(int, cuMemFreeHost, (void *address))
{
    free(address);
    return 0;
}

EXPORT(int, cuModuleGetFunction, (const void **function, const void *module, const char *name))
{
    (void)module;
    *function = name;
    return 0;
}

EXPORT(int, cuLaunchKernel,
       (const char *name, unsigned a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f, unsigned g,
        const void *stream, void ***parameters))
{
    (void)a, (void)b, (void)c, (void)d, (void)e, (void)f, (void)g, (void)stream;
    if (strstr(name, "fold"))
        *(Reduction *)stub_contents(*parameters[2]) = (Reduction){.fluid = 1};
    return 0;
}

ANSWERS(cuGetExportTable, UNKNOWN_ERROR) /* the real NVRTC asks for it */

#define COPIES(name)                                                                                         \
    EXPORT(int, name, (void *to, const void *from, size_t bytes))                                            \
    {                                                                                                        \
        memcpy(stub_contents(to), stub_contents(from), bytes);                                               \
        return 0;                                                                                            \
    }
COPIES(cuMemcpyHtoDAsync_v2)
COPIES(cuMemcpyDtoHAsync_v2)
COPIES(cuMemcpyDtoDAsync_v2)

#define MAKES(name)                                                                                          \
    EXPORT(int, name, (void **object))                                                                       \
    {                                                                                                        \
        *object = &contexts;                                                                                 \
        return 0;                                                                                            \
    }
/* clang-format off */
MAKES(cuModuleLoadData) MAKES(cuStreamCreate) MAKES(cuEventCreate)
MAKES(cuGraphInstantiateWithFlags)
ANSWERS(cuCtxSetCurrent, 0) ANSWERS(cuModuleUnload, 0) ANSWERS(cuFuncSetAttribute, 0) ANSWERS(cuStreamDestroy_v2, 0)
ANSWERS(cuStreamSynchronize, 0) ANSWERS(cuStreamWaitEvent, 0) ANSWERS(cuEventDestroy_v2, 0) ANSWERS(cuEventRecord, 0)
ANSWERS(cuMemsetD8Async, 0) ANSWERS(cuStreamQuery, 0) ANSWERS(cuStreamBeginCapture_v2, 0)
ANSWERS(cuStreamEndCapture, 0) ANSWERS(cuGraphDestroy, 0) ANSWERS(cuGraphLaunch, 0) ANSWERS(cuGraphExecDestroy, 0)
    /* clang-format on */
