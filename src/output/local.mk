noinst_LIBRARIES += liboutput.a
liboutput_a_SOURCES = \
	src/output/amounts.c \
	src/output/backup.c src/output/backup.h \
	src/output/disk_estimate.c src/output/disk_estimate.h \
	src/output/doubts.c src/output/doubts.h \
	src/output/results.c src/output/results.h \
	src/output/core/brick_list.c src/output/core/brick_list.h \
	src/output/core/checkpoint.h \
	src/output/core/checkpoint_format.h \
	src/output/core/checkpoint_read.c \
	src/output/core/checkpoint_restore.c \
	src/output/core/checkpoint_write.c \
	src/output/core/init_from_checkpoint.c src/output/core/init_from_checkpoint.h \
	src/output/core/migration.c src/output/core/migration.h \
	src/output/core/observer.h \
	src/output/core/run.h \
	src/output/core/state_array_gather.h \
	src/output/core/stored_array.c src/output/core/stored_array.h \
	src/output/core/units.h \
	src/output/fields/field_cells.c src/output/fields/field_cells.h \
	src/output/fields/field_file.c src/output/fields/field_file.h \
	src/output/fields/field_gradient.c src/output/fields/field_gradient.h \
	src/output/fields/field_interpolation.c src/output/fields/field_interpolation.h \
	src/output/fields/field_mean.c src/output/fields/field_mean.h \
	src/output/fields/field_scalars.c src/output/fields/field_scalars.h \
	src/output/fields/field_series.c src/output/fields/field_series.h \
	src/output/fields/field_snapshot.c src/output/fields/field_snapshot.h \
	src/output/fields/field_source.c src/output/fields/field_source.h \
	src/output/fields/field_wall_law.c src/output/fields/field_wall_law.h \
	src/output/fields/field_writer.c src/output/fields/field_writer.h \
	src/output/fields/fields.c \
	src/output/series/csv_series.c src/output/series/csv_series.h \
	src/output/series/derived.c src/output/series/derived.h \
	src/output/series/forces.c src/output/series/forces.h \
	src/output/series/half_model.c src/output/series/half_model.h \
	src/output/series/history.c \
	src/output/series/probes.c src/output/series/probes.h \
	src/output/series/series_window.c src/output/series/series_window.h \
	src/output/series/zones.c \
	src/output/surface/base_loads.c \
	src/output/surface/coverage.c src/output/surface/coverage.h \
	src/output/surface/link_group_mean.c src/output/surface/link_group_mean.h \
	src/output/surface/part_forces.c \
	src/output/surface/peaks.c src/output/surface/peaks.h \
	src/output/surface/smoothing.c src/output/surface/smoothing.h \
	src/output/surface/surface.c \
	src/output/surface/surface_accumulator.c src/output/surface/surface_accumulator.h \
	src/output/surface/surface_layout.c src/output/surface/surface_layout.h \
	src/output/surface/surface_map.c src/output/surface/surface_map.h \
	src/output/surface/turning_means.c src/output/surface/turning_means.h \
	src/output/surface/wall_division.c src/output/surface/wall_division.h \
	src/output/surface/wall_means.c src/output/surface/wall_means.h \
	src/output/surface/wall_record.c src/output/surface/wall_record.h
