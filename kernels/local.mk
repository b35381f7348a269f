# A GPU program is its dialect's prelude, NVIDIA's if it applies, the common files, and then either the tile's
# or the others, in this order.
gpu_preludes = $(srcdir)/kernels/prelude_cuda.h $(srcdir)/kernels/prelude_opencl.h $(srcdir)/kernels/prelude_nvidia.h
gpu_common_files = $(srcdir)/kernels/prelude_gpu.h $(srcdir)/kernels/plane.h $(srcdir)/kernels/abi.h \
	$(srcdir)/kernels/storage.h \
	$(srcdir)/kernels/codes.h $(srcdir)/kernels/stream.h $(srcdir)/kernels/collide.h $(srcdir)/kernels/exchange.h
gpu_tile_files = $(srcdir)/kernels/bulk_gpu.h
gpu_other_files = $(srcdir)/kernels/exact.h $(srcdir)/kernels/lanes.h $(srcdir)/kernels/sweep.h \
	$(srcdir)/kernels/tile.h $(srcdir)/kernels/bulk_flat.h \
	$(srcdir)/kernels/population.h $(srcdir)/kernels/motion.h $(srcdir)/kernels/wall_law.h \
	$(srcdir)/kernels/wall_batch.h $(srcdir)/kernels/wall_slip.h $(srcdir)/kernels/walls.h \
	$(srcdir)/kernels/wall_layer.h $(srcdir)/kernels/wall_sums.h \
	$(srcdir)/kernels/faces.h $(srcdir)/kernels/transfer.h $(srcdir)/kernels/start.h \
	$(srcdir)/kernels/landing.h $(srcdir)/kernels/interface.h $(srcdir)/kernels/survey.h $(srcdir)/kernels/mass.h \
	$(srcdir)/kernels/picking.h
gpu_files = $(gpu_preludes) $(gpu_common_files) $(gpu_tile_files) $(gpu_other_files)

embedded_kernels.c: $(gpu_files) $(srcdir)/build-aux/embed
	$(AM_V_GEN){ $(srcdir)/build-aux/embed kernel_prelude_cuda $(srcdir)/kernels/prelude_cuda.h && \
	  $(srcdir)/build-aux/embed kernel_prelude_opencl $(srcdir)/kernels/prelude_opencl.h && \
	  $(srcdir)/build-aux/embed kernel_prelude_nvidia $(srcdir)/kernels/prelude_nvidia.h && \
	  $(srcdir)/build-aux/embed kernel_sources_common $(gpu_common_files) && \
	  $(srcdir)/build-aux/embed kernel_sources_tile $(gpu_tile_files) && \
	  $(srcdir)/build-aux/embed kernel_sources_other $(gpu_other_files); } >$@.part && mv $@.part $@

CLEANFILES += embedded_kernels.c
EXTRA_DIST += $(gpu_files) build-aux/embed kernels/README.md kernels/bulk_cpu.h kernels/half.h \
	kernels/prelude_c.h kernels/prelude_c_vector.h kernels/prelude_c_shorts.h
