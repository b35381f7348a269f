noinst_LIBRARIES += liboutput.a
liboutput_a_SOURCES = \
	src/output/backup.c src/output/backup.h \
	src/output/balance.c src/output/balance.h \
	src/output/cdf5.c src/output/cdf5.h \
	src/output/checkpoint.h src/output/checkpoint_format.h \
	src/output/checkpoint_read.c src/output/checkpoint_write.c \
	src/output/checksum.c src/output/checksum.h \
	src/output/csv.c src/output/csv.h \
	src/output/dataset.c src/output/dataset.h \
	src/output/doubts.c src/output/doubts.h \
	src/output/field_file.c src/output/field_file.h \
	src/output/field_gradient.c src/output/field_gradient.h \
	src/output/field_mean.c src/output/field_mean.h \
	src/output/field_series.c src/output/field_series.h \
	src/output/field_snapshot.c src/output/field_snapshot.h \
	src/output/field_source.c src/output/field_source.h \
	src/output/field_writer.c src/output/field_writer.h \
	src/output/fields.c \
	src/output/folder.c src/output/folder.h \
	src/output/forces.c src/output/forces.h \
	src/output/frequency.c \
	src/output/half_model.c src/output/half_model.h \
	src/output/history.c \
	src/output/json.c src/output/json.h \
	src/output/ledger.c src/output/ledger.h \
	src/output/observer.h \
	src/output/ownership.c src/output/ownership.h \
	src/output/probes.c src/output/probes.h \
	src/output/results.c src/output/results.h \
	src/output/row_window.c src/output/row_window.h \
	src/output/run.h \
	src/output/series.h \
	src/output/space.c src/output/space.h \
	src/output/striping.c src/output/striping.h \
	src/output/statistics.c src/output/statistics.h \
	src/output/stencil.c src/output/stencil.h \
	src/output/surface.c \
	src/output/surface_canvas.c src/output/surface_canvas.h \
	src/output/surface_file.c src/output/surface_file.h \
	src/output/surface_layout.c src/output/surface_layout.h \
	src/output/surface_map.c src/output/surface_map.h \
	src/output/transplant.c src/output/transplant.h \
	src/output/units.h \
	src/output/wall_means.c src/output/wall_means.h
