noinst_LIBRARIES += libcase.a
libcase_a_SOURCES = \
	src/case/case.c src/case/case.h src/case/grid.h src/case/nest.c src/case/nest.h \
	src/case/document.c src/case/document.h src/case/load.c src/case/override.c \
	src/case/keys.c src/case/keys.h src/case/lookup.c src/case/hints.c src/case/hints.h \
	src/case/names.c src/case/names.h \
	src/case/model_defaults.c src/case/model_defaults.h \
	src/case/read.c src/case/read.h src/case/values.c src/case/rules.c \
	src/case/fit.c src/case/fit.h src/case/face_moves.c src/case/face_moves.h src/case/stored.c src/case/stored.h \
	src/case/regions.c src/case/regions.h src/case/snap.h src/case/zoning.c src/case/zoning.h \
	src/case/refinement.c src/case/refinement.h src/case/fields.c src/case/fields.h \
	src/case/field_defaults.c src/case/field_defaults.h src/case/field_variables.h \
	src/case/write.c src/case/compare.c src/case/reference.c \
	src/case/wind.c src/case/wind.h \
	src/case/lattice.c src/case/lattice.h
