/* NVRTC 12.2 if its file's name ends in 12, and otherwise 13.0, which starts at sm_75. */
#include "stubs.h"

static const int architectures[] = {75, 80, 90, 61, 70};

static bool is_twelve(void)
{
    Dl_info self;
    return dladdr(architectures, &self) && strcmp(strrchr(self.dli_fname, '.'), ".12") == 0;
}

EXPORT(int, nvrtcVersion, (int *major, int *minor))
{
    *major = is_twelve() ? 12 : 13;
    *minor = is_twelve() ? 2 : 0;
    return 0;
}

EXPORT(int, nvrtcGetNumSupportedArchs, (int *count))
{
    *count = is_twelve() ? 5 : 3;
    return 0;
}

EXPORT(int, nvrtcGetSupportedArchs, (int *known))
{
    memcpy(known, architectures, (is_twelve() ? 5 : 3) * sizeof *known);
    return 0;
}

EXPORT(int, nvrtcGetCUBINSize, (const void *program, size_t *bytes))
{
    (void)program;
    *bytes = 4;
    return 0;
}

/* clang-format off */
ANSWERS(nvrtcGetErrorString, 0) ANSWERS(nvrtcCreateProgram, 0) ANSWERS(nvrtcDestroyProgram, 0)
ANSWERS(nvrtcCompileProgram, 0) ANSWERS(nvrtcGetProgramLogSize, 0) ANSWERS(nvrtcGetProgramLog, 0)
ANSWERS(nvrtcGetCUBIN, 0)
    /* clang-format on */
