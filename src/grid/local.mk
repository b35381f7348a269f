noinst_LIBRARIES += libgrid.a
libgrid_a_SOURCES = \
	src/grid/bounds.h \
	src/grid/brick.h \
	src/grid/grid.h \
	src/grid/nest.c src/grid/nest.h src/grid/nest_share.c \
	src/grid/snap.h
