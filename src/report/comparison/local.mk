libreport_a_SOURCES += \
	src/report/comparison/compare.c src/report/comparison/compare.h \
	src/report/comparison/compare_console.c \
	src/report/comparison/compare_grids.c \
	src/report/comparison/compare_table.c \
	src/report/comparison/polar.c src/report/comparison/polar.h \
	src/report/comparison/run_set.c src/report/comparison/run_set.h \
	src/report/comparison/studies.h \
	src/report/comparison/study_curves.c \
	src/report/comparison/study_flow.c \
	src/report/comparison/study_grids.c \
	src/report/comparison/study_map.c \
	src/report/comparison/study_polar.c \
	src/report/comparison/study_scaling.c \
	src/report/comparison/study_uncertainty.c
