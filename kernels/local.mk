# A GPU program is its dialect's prelude, NVIDIA's if it applies, the common files, and then either the tile's
# or the others, in this order.
gpu_preludes = $(srcdir)/kernels/dialect/prelude_cuda.h $(srcdir)/kernels/dialect/prelude_opencl.h $(srcdir)/kernels/dialect/prelude_nvidia.h
gpu_common_files = $(srcdir)/kernels/dialect/prelude_gpu.h $(srcdir)/kernels/dialect/arithmetic.h $(srcdir)/kernels/features.h \
	$(srcdir)/kernels/abi/state.h $(srcdir)/kernels/abi/bulk.h $(srcdir)/kernels/abi/pack.h $(srcdir)/kernels/abi/faces.h \
	$(srcdir)/kernels/abi/refinement.h $(srcdir)/kernels/abi/band.h $(srcdir)/kernels/abi/fields.h $(srcdir)/kernels/abi/wall_frame.h \
	$(srcdir)/kernels/abi/walls.h $(srcdir)/kernels/abi/sources.h $(srcdir)/kernels/abi/turning.h \
	$(srcdir)/kernels/abi/scalars.h $(srcdir)/kernels/abi/reductions.h \
	$(srcdir)/kernels/storage/storage.h $(srcdir)/kernels/storage/reals.h \
	$(srcdir)/kernels/storage/quantize.h $(srcdir)/kernels/bulk/stream.h $(srcdir)/kernels/bulk/collide.h $(srcdir)/kernels/bulk/tile_exchange.h
gpu_tile_files = $(srcdir)/kernels/bulk/bulk_gpu.h
gpu_other_files = $(srcdir)/kernels/exact.h $(srcdir)/kernels/storage/lanes.h $(srcdir)/kernels/storage/pack.h \
	$(srcdir)/kernels/bulk/tile.h $(srcdir)/kernels/bulk/bulk_2d.h $(srcdir)/kernels/bulk/bricks_gpu.h $(srcdir)/kernels/bulk/start.h \
	$(srcdir)/kernels/boundary/population.h $(srcdir)/kernels/boundary/motion.h $(srcdir)/kernels/wall_model/wall_law.h \
	$(srcdir)/kernels/boundary/wall_batch.h $(srcdir)/kernels/boundary/walls.h \
	$(srcdir)/kernels/wall_model/aperture.h $(srcdir)/kernels/wall_model/frame_batch.h \
	$(srcdir)/kernels/wall_model/wall_fluxes.h $(srcdir)/kernels/wall_model/wall_friction.h \
	$(srcdir)/kernels/wall_model/separation.h $(srcdir)/kernels/wall_model/modelled_walls.h \
	$(srcdir)/kernels/turning/level_set.h $(srcdir)/kernels/turning/swept_cells.h \
	$(srcdir)/kernels/turning/sliding_wall.h $(srcdir)/kernels/turning/turning_walls.h \
	$(srcdir)/kernels/turbulence/spalart_allmaras.h $(srcdir)/kernels/turbulence/band.h \
	$(srcdir)/kernels/sources/drive.h $(srcdir)/kernels/sources/elementary.h $(srcdir)/kernels/sources/porous.h \
	$(srcdir)/kernels/sources/blades.h $(srcdir)/kernels/sources/sources.h $(srcdir)/kernels/sources/midstep.h \
	$(srcdir)/kernels/scalars/transport.h $(srcdir)/kernels/scalars/ports.h $(srcdir)/kernels/diagnostics/scalar_sample.h \
	$(srcdir)/kernels/boundary/gusts.h $(srcdir)/kernels/boundary/faces.h $(srcdir)/kernels/boundary/mass.h \
	$(srcdir)/kernels/refinement/targets.h $(srcdir)/kernels/refinement/band_transfer.h \
	$(srcdir)/kernels/refinement/level_transfer.h $(srcdir)/kernels/refinement/reflux.h $(srcdir)/kernels/refinement/view.h \
	$(srcdir)/kernels/diagnostics/wall_sums.h $(srcdir)/kernels/diagnostics/reduction.h $(srcdir)/kernels/diagnostics/field_sample.h
gpu_files = $(gpu_preludes) $(gpu_common_files) $(gpu_tile_files) $(gpu_other_files)

embedded_kernels.c: $(gpu_files) $(srcdir)/build-aux/embed
	$(AM_V_GEN){ $(srcdir)/build-aux/embed kernel_prelude_cuda $(srcdir)/kernels/dialect/prelude_cuda.h && \
	  $(srcdir)/build-aux/embed kernel_prelude_opencl $(srcdir)/kernels/dialect/prelude_opencl.h && \
	  $(srcdir)/build-aux/embed kernel_prelude_nvidia $(srcdir)/kernels/dialect/prelude_nvidia.h && \
	  $(srcdir)/build-aux/embed kernel_sources_common $(gpu_common_files) && \
	  $(srcdir)/build-aux/embed kernel_sources_tile $(gpu_tile_files) && \
	  $(srcdir)/build-aux/embed kernel_sources_other $(gpu_other_files); } >$@.part && mv $@.part $@

CLEANFILES += embedded_kernels.c
EXTRA_DIST += $(gpu_files) build-aux/embed kernels/README.md kernels/abi.h kernels/bulk/bulk_cpu.h kernels/bulk/bricks_cpu.h kernels/storage/half.h \
	kernels/dialect/prelude_c.h kernels/dialect/prelude_c_vector.h kernels/dialect/prelude_c_shorts.h
