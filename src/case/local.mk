noinst_LIBRARIES += libcase.a
libcase_a_SOURCES = src/case/case.h src/case/grid.h src/case/lattice.h
