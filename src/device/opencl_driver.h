/* The OpenCL ICD loader, loaded at run time, and the devices behind it. */
#ifndef SQUALL_DEVICE_OPENCL_DRIVER_H
#define SQUALL_DEVICE_OPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "device/gpu.h"

/* clang-format off */
#define OPENCL_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) X(clReleaseContext) \
    X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clCreateProgramWithSource) \
    X(clCreateProgramWithBinary) X(clBuildProgram) X(clGetProgramBuildInfo) X(clGetProgramInfo) \
    X(clReleaseProgram) X(clCreateKernel) X(clReleaseKernel) X(clSetKernelArg) X(clCreateBuffer) \
    X(clReleaseMemObject) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueFillBuffer) \
    X(clEnqueueWriteBuffer) X(clEnqueueReadBuffer) X(clEnqueueCopyBuffer) X(clEnqueueNDRangeKernel) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clReleaseEvent) X(clFlush) \
    X(clFinish) X(clGetEventInfo) X(clGetPlatformInfo)
/* clang-format on */

enum { OPENCL_NVIDIA_VENDOR = 0x10DE };

typedef struct {
    OPENCL_FUNCTIONS(DRIVER_POINTER)
} OpenclDriver;

/* One device, and the context on it once there is one. */
typedef struct {
    OpenclDriver driver;
    cl_device_id device;
    cl_context context;
    cl_device_fp_config fp_config; /* in the run's precision, after opencl_examine() */
} OpenclTarget;

MUST_CHECK Status opencl_check(const char *function, cl_int result, Error *error);
#define OPENCL_CALL(target, function, ...)                                                                   \
    opencl_check(#function, (target)->driver.function(__VA_ARGS__), error)
#define OPENCL_QUERY(target, property, value)                                                                \
    OPENCL_CALL(target, clGetDeviceInfo, (target)->device, property, sizeof(value), &(value), NULL)

MUST_CHECK Status opencl_list(const char *wanted, DeviceList *list, Error *error);

/* Loads the driver and finds a device that opencl_list() gave. */
MUST_CHECK Status opencl_find(const DeviceInfo *info, OpenclTarget *target, Error *error);

/* Completes `gpu`, whose precision is set, and says if the device will not round as the others do. */
MUST_CHECK Status opencl_examine(OpenclTarget *target, Gpu *gpu, Notes *notes, Error *error);

/* The caller releases `*program` even after a failure. */
MUST_CHECK Status opencl_build(const OpenclTarget *target, const Gpu *gpu, TileShape shape,
                               cl_program *program, Error *error);

#endif
