noinst_LIBRARIES += libdevice.a
libdevice_a_SOURCES = \
	src/device/backend.h src/device/device.c src/device/device.h \
	src/device/cache.c src/device/cache.h \
	src/device/cpu.c src/device/cpu_kernels.h \
	src/device/gpu.c src/device/gpu.h \
	src/device/nvidia.c src/device/nvidia.h \
	src/device/tiles.c src/device/tiles.h
nodist_libdevice_a_SOURCES = embedded_kernels.c
if CUDA
libdevice_a_SOURCES += src/device/cuda.c src/device/cuda_compiler.c src/device/cuda_compiler.h
endif
if OPENCL
libdevice_a_SOURCES += \
	src/device/opencl.c src/device/opencl_build.c src/device/opencl_driver.c src/device/opencl_driver.h
endif

# The CPU kernels, once for each vector width and precision.
cpu_kernel_sources = src/device/cpu_bulk.c src/device/cpu_items.c
cpu_kernel_libraries = libportable16.a libportable32.a libportable64.a
libportable16_a_SOURCES = $(cpu_kernel_sources)
libportable16_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=16 -DVECTOR_BYTES=16
libportable32_a_SOURCES = $(cpu_kernel_sources)
libportable32_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=32 -DVECTOR_BYTES=16
libportable64_a_SOURCES = $(cpu_kernel_sources)
libportable64_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=64 -DVECTOR_BYTES=16
if X86_PATHS
cpu_kernel_libraries += libavx2_16.a libavx2_32.a libavx2_64.a libavx512_16.a libavx512_32.a libavx512_64.a
libavx2_16_a_SOURCES = $(cpu_kernel_sources)
libavx2_16_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=16 -DVECTOR_BYTES=32 -mavx2 -mfma -mf16c
libavx2_32_a_SOURCES = $(cpu_kernel_sources)
libavx2_32_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=32 -DVECTOR_BYTES=32 -mavx2 -mfma
libavx2_64_a_SOURCES = $(cpu_kernel_sources)
libavx2_64_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=64 -DVECTOR_BYTES=32 -mavx2 -mfma
libavx512_16_a_SOURCES = $(cpu_kernel_sources)
libavx512_16_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=16 -DVECTOR_BYTES=64 -mavx512f -mfma
libavx512_32_a_SOURCES = $(cpu_kernel_sources)
libavx512_32_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=32 -DVECTOR_BYTES=64 -mavx512f -mfma
libavx512_64_a_SOURCES = $(cpu_kernel_sources)
libavx512_64_a_CFLAGS = $(AM_CFLAGS) -DSTORAGE=64 -DVECTOR_BYTES=64 -mavx512f -mfma
endif
noinst_LIBRARIES += $(cpu_kernel_libraries)
