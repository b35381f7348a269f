/* Building the kernels for one OpenCL device. */
#include "config.h"

#include "device/opencl_driver.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "device/cache.h"

/* From NVIDIA's extension cl_nv_device_attribute_query. */
enum { NV_COMPUTE_CAPABILITY_MAJOR = 0x4000, NV_COMPUTE_CAPABILITY_MINOR = 0x4001 };

/* The PTX of kernels/dialect/prelude_nvidia.h needs a Volta, and the driver of CUDA 11.4. */
enum { LEAST_ARCHITECTURE = 70, LEAST_DRIVER = 470 };

static int nvidia_architecture(const OpenclTarget *target)
{
    Error unused, *error = &unused;
    cl_uint vendor = 0, major = 0, minor = 0;
    char driver[1024];
    if (OPENCL_QUERY(target, CL_DEVICE_VENDOR_ID, vendor) != STATUS_OK || vendor != OPENCL_NVIDIA_VENDOR ||
        OPENCL_QUERY(target, NV_COMPUTE_CAPABILITY_MAJOR, major) != STATUS_OK ||
        OPENCL_QUERY(target, NV_COMPUTE_CAPABILITY_MINOR, minor) != STATUS_OK ||
        OPENCL_QUERY(target, CL_DRIVER_VERSION, driver) != STATUS_OK)
        return 0;
    const int architecture = (int)(10 * major + minor);
    return architecture >= LEAST_ARCHITECTURE && strtol(driver, NULL, 10) >= LEAST_DRIVER ? architecture : 0;
}

Status opencl_examine(OpenclTarget *target, Gpu *gpu, Notes *notes, Error *error)
{
    const cl_device_fp_config exact = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | CL_FP_DENORM;
    TRY(OPENCL_QUERY(target, gpu->precision == 64 ? CL_DEVICE_DOUBLE_FP_CONFIG : CL_DEVICE_SINGLE_FP_CONFIG,
                     target->fp_config));
    if (!target->fp_config)
        return FAIL(error, STATUS_BAD_INPUT, "it has no 64-bit arithmetic; set model.precision to 32");
    if (gpu->precision < 64 && (target->fp_config & exact) != exact)
        notes_add(
            notes, NOTE_REMARK,
            "this OpenCL device does not round exactly or keep denormals, so the last bits of its results "
            "may differ from other backends'");

    size_t threads;
    cl_ulong local_bytes;
    cl_uint units;
    TRY(OPENCL_QUERY(target, CL_DEVICE_MAX_WORK_GROUP_SIZE, threads));
    TRY(OPENCL_QUERY(target, CL_DEVICE_LOCAL_MEM_SIZE, local_bytes));
    TRY(OPENCL_QUERY(target, CL_DEVICE_MAX_COMPUTE_UNITS, units));
    gpu->group_threads = threads < 1024 ? (int)threads : 1024;
    gpu->local_bytes = (int64_t)local_bytes;
    gpu->multiprocessors = (int)units;
    gpu->nvidia_architecture = nvidia_architecture(target);
    /* OpenCL has no query for it. AMD's and Intel's GPUs give one group all of it, and Turing has 64 KiB. */
    gpu->multiprocessor_bytes = gpu->nvidia_architecture == 75            ? 64 << 10
                                : gpu->nvidia_architecture || gpu->is_cpu ? INT32_MAX
                                                                          : gpu->local_bytes;
    return STATUS_OK;
}

static bool build_from_cache(const OpenclTarget *target, const Text *source, const char *options,
                             cl_program *program)
{
    const OpenclDriver *driver = &target->driver;
    Text binary = {0};
    if (cache_find(source, &binary)) {
        const size_t bytes = (size_t)binary.length;
        const unsigned char *data = (const unsigned char *)binary.data;
        *program =
            driver->clCreateProgramWithBinary(target->context, 1, &target->device, &bytes, &data, NULL, NULL);
    }
    text_free(&binary);
    if (*program && driver->clBuildProgram(*program, 1, &target->device, options, NULL, NULL) != CL_SUCCESS) {
        driver->clReleaseProgram(*program);
        *program = NULL;
    }
    return *program != NULL;
}

static void keep_in_cache(const OpenclTarget *target, const Text *source, cl_program program)
{
    const OpenclDriver *driver = &target->driver;
    size_t bytes = 0;
    unsigned char *binary = NULL;
    Error unused;
    if (driver->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) ==
            CL_SUCCESS &&
        ALLOCATE(binary, (int64_t)bytes, &unused) == STATUS_OK &&
        driver->clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        cache_keep(source, binary, bytes);
    free(binary);
}

static Status build_from_source(const OpenclTarget *target, const Text *source, const char *options,
                                cl_program *program, Error *error)
{
    const OpenclDriver *driver = &target->driver;
    const char *text = source->data;
    cl_int result;
    *program = driver->clCreateProgramWithSource(target->context, 1, &text, NULL, &result);
    TRY(opencl_check("clCreateProgramWithSource", result, error));
    result = driver->clBuildProgram(*program, 1, &target->device, options, NULL, NULL);
    if (result != CL_BUILD_PROGRAM_FAILURE)
        return opencl_check("clBuildProgram", result, error);

    size_t bytes;
    char *log;
    TRY(OPENCL_CALL(target, clGetProgramBuildInfo, *program, target->device, CL_PROGRAM_BUILD_LOG, 0, NULL,
                    &bytes));
    TRY(ALLOCATE(log, (int64_t)bytes + 1, error));
    driver->clGetProgramBuildInfo(*program, target->device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    error_format(error, "the kernels do not compile with '%s': %s", options, log);
    free(log);
    return STATUS_FAULT;
}

Status opencl_build(const OpenclTarget *target, const Gpu *gpu, TileShape shape, cl_program *program,
                    Error *error)
{
    /* Asking a device for rounding that it lacks would fail the build. */
    const bool rounds = gpu->precision < 64 && (target->fp_config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    char options[128];
    const int length = snprintf(options, sizeof options, "-cl-std=CL1.2 -w%s",
                                rounds ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    if (gpu->nvidia_architecture && shape.warps)
        snprintf(options + length, sizeof options - (size_t)length, " -cl-nv-maxrregcount=%d",
                 tiles_thread_registers(shape));

    char name[1024], version[1024];
    cl_device_type type;
    TRY(OPENCL_QUERY(target, CL_DEVICE_NAME, name));
    TRY(OPENCL_QUERY(target, CL_DRIVER_VERSION, version));
    TRY(OPENCL_QUERY(target, CL_DEVICE_TYPE, type));
    /* PoCL has a cache of its own, and asking it for a binary compiles every kernel a second time. */
    const bool is_cached = type == CL_DEVICE_TYPE_GPU;

    Text source = {0};
    text_append(&source, "/* Squall " PACKAGE_VERSION ", %s, %s, %s */\n", name, version, options);
    gpu_append_program(&source, kernel_prelude_opencl, gpu, shape);
    Status status = text_check(&source, error);
    if (status == STATUS_OK && !(is_cached && build_from_cache(target, &source, options, program))) {
        status = build_from_source(target, &source, options, program, error);
        if (status == STATUS_OK && is_cached)
            keep_in_cache(target, &source, *program);
    }
    text_free(&source);
    return status;
}
