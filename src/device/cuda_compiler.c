#include "config.h"

#include "device/cuda_compiler.h"

#include <dlfcn.h>
#include <limits.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "device/cache.h"

/* clang-format off */
#define NVRTC_FUNCTIONS(X) \
    X(nvrtcVersion) X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs) \
    X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) X(nvrtcGetProgramLogSize) \
    X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)
/* clang-format on */

typedef struct {
    NVRTC_FUNCTIONS(DRIVER_POINTER)
    int major, minor;
} Nvrtc;

#define CALL(function, ...) check(nvrtc, #function, nvrtc->function(__VA_ARGS__), error)

static Status check(const Nvrtc *nvrtc, const char *function, nvrtcResult result, Error *error)
{
    if (result == NVRTC_SUCCESS)
        return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "%s: %s", function, nvrtc->nvrtcGetErrorString(result));
}

/* A CUBIN loads under any driver of its major version, or of a later one. */
static Status check_compatible(Nvrtc *nvrtc, const Gpu *gpu, Error *error)
{
    int count, known[256];
    TRY(CALL(nvrtcVersion, &nvrtc->major, &nvrtc->minor));
    if (nvrtc->major > gpu->cuda_driver / 1000)
        return FAIL(error, STATUS_FAULT, "NVRTC %d.%d is too new for a driver of CUDA %d.%d", nvrtc->major,
                    nvrtc->minor, gpu->cuda_driver / 1000, gpu->cuda_driver % 1000 / 10);
    TRY(CALL(nvrtcGetNumSupportedArchs, &count));
    if (count > COUNT_OF(known))
        return STATUS_OK;
    TRY(CALL(nvrtcGetSupportedArchs, known));
    for (int i = 0; i < count; i++)
        if (known[i] == gpu->nvidia_architecture)
            return STATUS_OK;
    return FAIL(error, STATUS_FAULT, "NVRTC %d.%d cannot compile for sm_%d", nvrtc->major, nvrtc->minor,
                gpu->nvidia_architecture);
}

/* NVRTC opens this library by name alone, which fails outside the loader's path unless it is loaded. */
static void load_builtins(void *library, const Nvrtc *nvrtc)
{
    char folder[PATH_MAX], path[PATH_MAX + 64];
    if (dlinfo(library, RTLD_DI_ORIGIN, folder) != 0)
        return;
    snprintf(path, sizeof path, "%s/libnvrtc-builtins.so.%d.%d", folder, nvrtc->major, nvrtc->minor);
    dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static Status load_nvrtc(const Gpu *gpu, Nvrtc *nvrtc, Error *error)
{
#define NVRTC_SYMBOL(function) {#function, offsetof(Nvrtc, function)},
    static const DriverSymbol symbols[] = {NVRTC_FUNCTIONS(NVRTC_SYMBOL)};
    /* The loader's path comes first, since that is how a module is chosen. */
    static const char *const folders[] = {"", (CUDA_HOME "/lib64/"), (CUDA_HOME "/lib/")};
    static const char *const names[] = {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12",
                                        "libnvrtc.so.11.2"};
    Error cause = {"cannot load libnvrtc.so"};
    for (int i = 0; i < COUNT_OF(folders) * COUNT_OF(names); i++) {
        char file[PATH_MAX];
        snprintf(file, sizeof file, "%s%s", folders[i / COUNT_OF(names)], names[i % COUNT_OF(names)]);
        void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
        if (!library)
            continue;
        if (gpu_find_symbols(library, file, symbols, COUNT_OF(symbols), nvrtc, &cause) == STATUS_OK &&
            check_compatible(nvrtc, gpu, &cause) == STATUS_OK) {
            load_builtins(library, nvrtc);
            return STATUS_OK;
        }
    }
    return FAIL(error, STATUS_FAULT,
                "%s; load a CUDA toolkit that suits, or put its NVRTC on LD_LIBRARY_PATH", cause.message);
}

Status cuda_compiler_find(const Gpu *gpu, int *version, Error *error)
{
    Nvrtc nvrtc;
    TRY(load_nvrtc(gpu, &nvrtc, error));
    *version = 1000 * nvrtc.major + 10 * nvrtc.minor;
    return STATUS_OK;
}

static Status explain_failure(const Nvrtc *nvrtc, nvrtcProgram program, const char *target, Error *error)
{
    size_t bytes;
    char *log;
    TRY(CALL(nvrtcGetProgramLogSize, program, &bytes));
    TRY(ALLOCATE(log, (int64_t)bytes + 1, error));
    if (CALL(nvrtcGetProgramLog, program, log) == STATUS_OK)
        error_format(error, "the kernels do not compile with %s: %s", target, log);
    free(log);
    return STATUS_FAULT;
}

/* The caller destroys `*program` even after a failure. */
static Status build(const Nvrtc *nvrtc, const Text *source, const char *target, nvrtcProgram *program,
                    Text *cubin, Error *error)
{
    const char *const options[] = {target, "--fmad=false"};
    TRY(CALL(nvrtcCreateProgram, program, source->data, "squall.cu", 0, NULL, NULL));
    if (nvrtc->nvrtcCompileProgram(*program, COUNT_OF(options), options) != NVRTC_SUCCESS)
        return explain_failure(nvrtc, *program, target, error);
    size_t bytes;
    TRY(CALL(nvrtcGetCUBINSize, *program, &bytes));
    TRY(text_reserve(cubin, (int64_t)bytes, error));
    TRY(CALL(nvrtcGetCUBIN, *program, cubin->data + cubin->length));
    cubin->length += (int64_t)bytes;
    cubin->data[cubin->length] = '\0';
    cache_keep(source, cubin->data, (size_t)cubin->length);
    return STATUS_OK;
}

Status cuda_compile(const Gpu *gpu, TileShape shape, Text *cubin, Error *error)
{
    Nvrtc table, *nvrtc = &table;
    char target[32];
    TRY(load_nvrtc(gpu, nvrtc, error));
    snprintf(target, sizeof target, "-arch=sm_%d", gpu->nvidia_architecture);

    Text source = {0};
    nvrtcProgram program = NULL;
    text_append(&source, "/* Squall " PACKAGE_VERSION ", NVRTC %d.%d %s */\n", nvrtc->major, nvrtc->minor,
                target);
    gpu_append_program(&source, kernel_prelude_cuda, gpu, shape);
    Status status = text_check(&source, error);
    if (status == STATUS_OK && !cache_find(&source, cubin))
        status = build(nvrtc, &source, target, &program, cubin, error);
    if (program)
        nvrtc->nvrtcDestroyProgram(&program);
    text_free(&source);
    return status;
}
