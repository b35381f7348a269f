noinst_LIBRARIES += libsolver.a
libsolver_a_SOURCES = \
	src/solver/autotune.c src/solver/autotune.h \
	src/solver/averager.c src/solver/averager.h \
	src/solver/device_settings.c \
	src/solver/footprint.c src/solver/footprint.h \
	src/solver/hierarchy.c src/solver/hierarchy.h \
	src/solver/part_loads.c src/solver/part_loads.h \
	src/solver/passes.c src/solver/passes.h \
	src/solver/readout.c src/solver/readout.h \
	src/solver/solver.c src/solver/solver.h \
	src/solver/state_arrays.c src/solver/state_arrays.h \
	src/solver/state_fields.c src/solver/state_fields.h \
	src/solver/subdomain.c src/solver/subdomain.h \
	src/solver/wall_sums.c src/solver/wall_sums.h \
	src/solver/block/block.c src/solver/block/block.h \
	src/solver/block/block_cells.c src/solver/block/block_cells.h \
	src/solver/block/block_index.c \
	src/solver/block/brick_map.c src/solver/block/brick_map.h \
	src/solver/block/brick_tiles.c src/solver/block/brick_tiles.h \
	src/solver/block/bulk.c src/solver/block/bulk.h \
	src/solver/block/cell_format.c src/solver/block/cell_format.h \
	src/solver/block/halo.c src/solver/block/halo.h \
	src/solver/block/halo_trial.c src/solver/block/halo_trial.h \
	src/solver/block/host_copy.c src/solver/block/host_copy.h \
	src/solver/block/item_list.c src/solver/block/item_list.h \
	src/solver/block/message_buffer.h \
	src/solver/block/real_exchange.c src/solver/block/real_exchange.h \
	src/solver/block/reals.h \
	src/solver/block/reducer.c src/solver/block/reducer.h \
	src/solver/block/registry.c src/solver/block/registry.h \
	src/solver/block/number.h \
	src/solver/block/selection.h \
	src/solver/block/staged_exchange.c src/solver/block/staged_exchange.h \
	src/solver/block/start.c src/solver/block/start.h \
	src/solver/boundary/faces.c src/solver/boundary/faces.h \
	src/solver/boundary/inlet_gusts.c src/solver/boundary/inlet_gusts.h \
	src/solver/boundary/labelling.c src/solver/boundary/labelling.h \
	src/solver/boundary/loads.c src/solver/boundary/loads.h \
	src/solver/boundary/band.c src/solver/boundary/band.h \
	src/solver/boundary/sealed_cavities.c src/solver/boundary/sealed_cavities.h \
	src/solver/boundary/step_table.c src/solver/boundary/step_table.h \
	src/solver/boundary/turning.c src/solver/boundary/turning.h \
	src/solver/boundary/wall_motion.c src/solver/boundary/wall_motion.h \
	src/solver/boundary/walls.c src/solver/boundary/walls.h \
	src/solver/refinement/level_transfer.c src/solver/refinement/level_transfer.h \
	src/solver/refinement/reflux.c src/solver/refinement/reflux.h src/solver/refinement/reflux_lists.c \
	src/solver/scalars/deposits.c src/solver/scalars/deposits.h \
	src/solver/scalars/ports.c src/solver/scalars/ports.h \
	src/solver/scalars/releases.c src/solver/scalars/releases.h \
	src/solver/scalars/scalar_cells.c src/solver/scalars/scalar_cells.h \
	src/solver/scalars/scalar_views.c src/solver/scalars/scalar_views.h \
	src/solver/scalars/scalars.c src/solver/scalars/scalars.h \
	src/solver/sources/drive.c src/solver/sources/drive.h \
	src/solver/sources/midstep.c src/solver/sources/midstep.h \
	src/solver/sources/sources.c src/solver/sources/sources.h
