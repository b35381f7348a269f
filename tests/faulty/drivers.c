/* Stands between squall and the real CUDA and OpenCL drivers, by way of dlsym(). */
#include "config.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "faults.h"

WRAP(dlsym);

/* Each list gives a function, its parameters and its arguments. */
#ifdef HAVE_CUDA
#include <cuda.h>
#define CUDA_ACQUIRERS(X)                                                                                    \
    X(cuModuleLoadData, (CUmodule * a, const void *b), (a, b))                                               \
    X(cuStreamCreate, (CUstream * a, unsigned b), (a, b))                                                    \
    X(cuEventCreate, (CUevent * a, unsigned b), (a, b))                                                      \
    X(cuMemAlloc_v2, (CUdeviceptr * a, size_t b), (a, inflate(b)))                                           \
    X(cuMemAllocHost_v2, (void **a, size_t b), (a, b))
#define CUDA_RELEASERS(X)                                                                                    \
    X(cuModuleUnload, (CUmodule a), (a))                                                                     \
    X(cuStreamDestroy_v2, (CUstream a), (a))                                                                 \
    X(cuEventDestroy_v2, (CUevent a), (a))                                                                   \
    X(cuMemFree_v2, (CUdeviceptr a), (a))                                                                    \
    X(cuMemFreeHost, (void *a), (a))
#define CUDA_LAUNCHERS(X)                                                                                    \
    X(cuLaunchKernel,                                                                                        \
      (CUfunction a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f, unsigned g, unsigned h,     \
       CUstream i, void **j, void **k),                                                                      \
      (a, b, c, d, e * sabotage(), f, g, h, i, j, k))
#else
#define CUDA_ACQUIRERS(X)
#define CUDA_RELEASERS(X)
#define CUDA_LAUNCHERS(X)
#endif

#ifdef HAVE_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
typedef void Notify(const char *, const void *, size_t, void *);
#define OPENCL_CREATORS(X)                                                                                   \
    X(clCreateContext,                                                                                       \
      (const cl_context_properties *a, cl_uint b, const cl_device_id *c, Notify *d, void *e,                 \
       cl_int *result),                                                                                      \
      (a, b, c, d, e, result))                                                                               \
    X(clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int * result),  \
      (a, b, c, result))                                                                                     \
    X(clCreateProgramWithSource, (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *result), \
      (a, b, c, d, result))                                                                                  \
    X(clCreateProgramWithBinary,                                                                             \
      (cl_context a, cl_uint b, const cl_device_id *c, const size_t *d, const unsigned char **e, cl_int *f,  \
       cl_int *result),                                                                                      \
      (a, b, c, d, e, f, result))                                                                            \
    X(clCreateKernel, (cl_program a, const char *b, cl_int *result), (a, b, result))                         \
    X(clCreateBuffer, (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *result),                     \
      (a, b, inflate(c), d, result))                                                                         \
    X(clEnqueueMapBuffer,                                                                                    \
      (cl_command_queue a, cl_mem b, cl_bool c, cl_map_flags d, size_t e, size_t f, cl_uint g,               \
       const cl_event *h, cl_event *i, cl_int *result),                                                      \
      (a, b, c, d, e, f, g, h, i, result))
#define OPENCL_ACQUIRERS(X)                                                                                  \
    X(clEnqueueMarkerWithWaitList, (cl_command_queue a, cl_uint b, const cl_event *c, cl_event *d),          \
      (a, b, c, d))
#define OPENCL_RELEASERS(X)                                                                                  \
    X(clReleaseContext, (cl_context a), (a))                                                                 \
    X(clReleaseCommandQueue, (cl_command_queue a), (a))                                                      \
    X(clReleaseProgram, (cl_program a), (a))                                                                 \
    X(clReleaseKernel, (cl_kernel a), (a))                                                                   \
    X(clReleaseMemObject, (cl_mem a), (a))                                                                   \
    X(clReleaseEvent, (cl_event a), (a))                                                                     \
    X(clEnqueueUnmapMemObject,                                                                               \
      (cl_command_queue a, cl_mem b, void *c, cl_uint d, const cl_event *e, cl_event *f),                    \
      (a, b, c, d, e, f))
#define OPENCL_LAUNCHERS(X)                                                                                  \
    X(clEnqueueNDRangeKernel,                                                                                \
      (cl_command_queue a, cl_kernel b, cl_uint c, const size_t *d, const size_t *e, const size_t *f,        \
       cl_uint g, const cl_event *h, cl_event *i),                                                           \
      (a, b, c * sabotage(), d, e, f, g, h, i))
#else
#define OPENCL_CREATORS(X)
#define OPENCL_ACQUIRERS(X)
#define OPENCL_RELEASERS(X)
#define OPENCL_LAUNCHERS(X)
#endif

/* A factor that makes the chosen launch one that the driver itself refuses. */
__attribute__((unused)) static unsigned sabotage(void)
{
    static long launches;
    const char *chosen = getenv("FAULT_LAUNCH");
    return faults.is_struck_rank && chosen && ++launches == strtol(chosen, NULL, 10) ? 4096 : 1;
}

/* A size that the driver itself refuses, once the chosen number of bytes has been asked for. */
__attribute__((unused)) static size_t inflate(size_t bytes)
{
    static size_t total;
    const char *most = getenv("FAULT_MEMORY");
    total += bytes;
    return faults.is_struck_rank && most && total > strtoul(most, NULL, 10) ? (size_t)1 << 45 : bytes;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE(function, type, parameters, body)                                                             \
    static __typeof__(function) *driver_##function;                                                          \
    static type stand_in_##function parameters                                                               \
    {                                                                                                        \
        body;                                                                                                \
    }
#define ACQUIRER(function, parameters, arguments)                                                            \
    DEFINE(function, int, parameters, if (faults_refuse(ACQUIRE_DEVICE)) return 2;                           \
           const int result = (int)driver_##function arguments; faults.held[ACQUIRE_DEVICE] += result == 0;  \
           return result)
#define CREATOR(function, parameters, arguments)                                                             \
    DEFINE(function, void *, parameters, if (result) *result = CL_OUT_OF_HOST_MEMORY;                        \
           void *object = faults_refuse(ACQUIRE_DEVICE) ? NULL : driver_##function arguments;                \
           faults.held[ACQUIRE_DEVICE] += object != NULL; return object)
#define RELEASER(function, parameters, arguments)                                                            \
    DEFINE(function, int, parameters, faults.held[ACQUIRE_DEVICE]--; return (int)driver_##function arguments)
#define LAUNCHER(function, parameters, arguments)                                                            \
    DEFINE(function, int, parameters, return (int)driver_##function arguments)
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
#define FOR_EACH_FUNCTION(acquirer, creator, releaser, launcher) \
    CUDA_ACQUIRERS(acquirer) CUDA_RELEASERS(releaser) CUDA_LAUNCHERS(launcher) \
    OPENCL_ACQUIRERS(acquirer) OPENCL_CREATORS(creator) OPENCL_RELEASERS(releaser) OPENCL_LAUNCHERS(launcher)
/* clang-format on */

FOR_EACH_FUNCTION(ACQUIRER, CREATOR, RELEASER, LAUNCHER)

typedef struct {
    const char *name;
    void *driver; /* where the real function's address is kept */
    void (*stand_in)(void);
} Interception;

void *wrap_dlsym(void *library, const char *name)
{
#define ENTRY(function, parameters, arguments)                                                               \
    {#function, &driver_##function, (void (*)(void))stand_in_##function},
    static const Interception table[] = {FOR_EACH_FUNCTION(ENTRY, ENTRY, ENTRY, ENTRY){NULL, NULL, NULL}};
    void *address = real_dlsym(library, name);
    for (const Interception *entry = table; entry->name && address; entry++) {
        if (strcmp(name, entry->name) == 0) {
            memcpy(entry->driver, &address, sizeof address);
            memcpy(&address, &entry->stand_in, sizeof address);
        }
    }
    return address;
}
