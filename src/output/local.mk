noinst_LIBRARIES += liboutput.a
liboutput_a_SOURCES = \
	src/output/doubts.c src/output/doubts.h \
	src/output/fields.c \
	src/output/folder.c src/output/folder.h \
	src/output/forces.c src/output/forces.h \
	src/output/frequency.c \
	src/output/history.c \
	src/output/json.c src/output/json.h \
	src/output/ledger.c src/output/ledger.h \
	src/output/netcdf.c src/output/netcdf.h \
	src/output/observer.h \
	src/output/probes.c \
	src/output/results.c src/output/results.h \
	src/output/series.h \
	src/output/statistics.c src/output/statistics.h \
	src/output/stencil.c src/output/stencil.h \
	src/output/units.h
