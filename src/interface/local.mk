noinst_LIBRARIES += libinterface.a
libinterface_a_SOURCES = \
	src/interface/linear_fit.c src/interface/linear_fit.h \
	src/interface/stencil.c src/interface/stencil.h \
	src/interface/wall_share.c src/interface/wall_share.h
