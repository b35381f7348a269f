noinst_LIBRARIES += libcase.a
libcase_a_SOURCES = \
	src/case/case.c src/case/case.h \
	src/case/face_moves.c src/case/face_moves.h \
	src/case/field_defaults.c src/case/field_defaults.h \
	src/case/field_variables.h \
	src/case/fields.c src/case/fields.h \
	src/case/fit.c src/case/fit.h \
	src/case/in_tunnel.c src/case/in_tunnel.h \
	src/case/lattice.c src/case/lattice.h \
	src/case/model_defaults.c src/case/model_defaults.h \
	src/case/refinement.c src/case/refinement.h \
	src/case/roughness.c src/case/roughness.h \
	src/case/scalars.c src/case/scalars.h \
	src/case/sequencing.c src/case/sequencing.h \
	src/case/site.c src/case/site.h \
	src/case/wake.c src/case/wake.h \
	src/case/wind.c src/case/wind.h \
	src/case/wind_table.c src/case/wind_table.h \
	src/case/parse/hints.c src/case/parse/hints.h \
	src/case/parse/level_rules.c \
	src/case/parse/override.c \
	src/case/parse/parse.c \
	src/case/parse/read.c src/case/parse/read.h \
	src/case/parse/roughness_rules.c \
	src/case/parse/rules.c \
	src/case/parse/values.c \
	src/case/parse/wind_rules.c \
	src/case/schema/compare.c \
	src/case/schema/keys.c src/case/schema/keys.h \
	src/case/schema/lookup.c \
	src/case/schema/stored.c src/case/schema/stored.h \
	src/case/schema/write.c \
	src/case/yaml/document.c src/case/yaml/document.h \
	src/case/yaml/emitter.c src/case/yaml/emitter.h \
	src/case/yaml/load.c \
	src/case/yaml/names.c src/case/yaml/names.h
