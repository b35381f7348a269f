#include "device/nvidia.h"

#include "base/memory.h"
#include "device/gpu.h"

/* From cuda.h, which a build without the CUDA backend lacks. */
enum { SUCCESS = 0, STUB_LIBRARY = 34, NO_DEVICE = 100 };

typedef struct {
    int (*init)(unsigned flags);
    int (*count_devices)(int *count);
} Driver;

bool nvidia_has_gpu(void)
{
    static const DriverSymbol symbols[] = {{"cuInit", offsetof(Driver, init)},
                                           {"cuDeviceGetCount", offsetof(Driver, count_devices)}};
    static const char *const files[] = {"libcuda.so.1", NULL};
    Driver driver;
    Error unused;
    if (gpu_load_driver(files, symbols, COUNT_OF(symbols), &driver, &unused) != STATUS_OK)
        return false;
    const int result = driver.init(0);
    int count = 0;
    return result == SUCCESS ? driver.count_devices(&count) != SUCCESS || count > 0
                             : result != NO_DEVICE && result != STUB_LIBRARY;
}
