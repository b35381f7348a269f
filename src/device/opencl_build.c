/* Building the kernels for one OpenCL device. */
#include "config.h"

#include "device/opencl_driver.h"

#include <stdlib.h>

#include "base/memory.h"
#include "device/cache.h"

static Status choose_options(const OpenclTarget *target, int precision, const char **options, Notes *notes,
                             Error *error)
{
    cl_device_fp_config abilities = 0;
    TRY(OPENCL_QUERY(target, precision == 32 ? CL_DEVICE_SINGLE_FP_CONFIG : CL_DEVICE_DOUBLE_FP_CONFIG,
                     abilities));
    if (!abilities)
        return FAIL(error, STATUS_BAD_INPUT, "it has no 64-bit arithmetic; set model.precision to 32");
    /* Asking a device for rounding that it lacks would fail the build. */
    const bool rounds = abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    *options = precision == 32 && rounds ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                         : "-cl-std=CL1.2 -w";
    if (precision == 32 && !(rounds && (abilities & CL_FP_DENORM)))
        notes_add(
            notes, NOTE_NOTICE,
            "this OpenCL device does not round exactly or keep denormals, so the last bits of its results "
            "may differ from other backends'");
    return STATUS_OK;
}

static Status choose_shape(const OpenclTarget *target, int precision, GpuShape *shape, Error *error)
{
    size_t threads;
    cl_ulong local_bytes;
    TRY(OPENCL_QUERY(target, CL_DEVICE_MAX_WORK_GROUP_SIZE, threads));
    TRY(OPENCL_QUERY(target, CL_DEVICE_LOCAL_MEM_SIZE, local_bytes));
    /* The fastest measured on an H100, where OpenCL offers 48 KiB of local memory. */
    *shape = (GpuShape){precision, .rows = 10, .depth = 64, .buffers = 2, .resident = 1};
    return gpu_fit_shape(shape, (GpuLimits){threads < 1024 ? (int)threads : 1024, (int64_t)local_bytes},
                         error);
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

Status opencl_build(const OpenclTarget *target, int precision, GpuShape *shape, cl_program *program,
                    Notes *notes, Error *error)
{
    const char *options = NULL;
    char name[1024], version[1024];
    cl_device_type type;
    TRY(choose_options(target, precision, &options, notes, error));
    TRY(choose_shape(target, precision, shape, error));
    TRY(OPENCL_QUERY(target, CL_DEVICE_NAME, name));
    TRY(OPENCL_QUERY(target, CL_DRIVER_VERSION, version));
    TRY(OPENCL_QUERY(target, CL_DEVICE_TYPE, type));
    /* PoCL has a cache of its own, and asking it for a binary compiles every kernel a second time. */
    const bool is_cached = type == CL_DEVICE_TYPE_GPU;

    Text source = {0};
    text_append(&source, "/* Squall " PACKAGE_VERSION ", %s, %s, %s */\n", name, version, options);
    gpu_append_program(&source, kernel_prelude_opencl, *shape);
    Status status = text_check(&source, error);
    if (status == STATUS_OK && !(is_cached && build_from_cache(target, &source, options, program))) {
        status = build_from_source(target, &source, options, program, error);
        if (status == STATUS_OK && is_cached)
            keep_in_cache(target, &source, *program);
    }
    text_free(&source);
    return status;
}
