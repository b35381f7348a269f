noinst_LIBRARIES += libgrid.a
libgrid_a_SOURCES = \
	src/grid/bounds.h \
	src/grid/clustering.c src/grid/clustering.h \
	src/grid/grid.h \
	src/grid/nest.c src/grid/nest.h \
	src/grid/snap.h
