libreport_a_SOURCES += \
	src/report/baseline/baseline.c src/report/baseline/baseline.h \
	src/report/baseline/baseline_along.c \
	src/report/baseline/baseline_by_part.c \
	src/report/baseline/baseline_caveats.c \
	src/report/baseline/baseline_csv.c \
	src/report/baseline/baseline_flow.c \
	src/report/baseline/baseline_page.h \
	src/report/baseline/baseline_surface.c \
	src/report/baseline/baseline_totals.c \
	src/report/baseline/change.c src/report/baseline/change.h \
	src/report/baseline/designs.c src/report/baseline/designs.h \
	src/report/baseline/part_changes.c src/report/baseline/part_changes.h \
	src/report/baseline/settings_diff.c src/report/baseline/settings_diff.h \
	src/report/baseline/surface_change.c src/report/baseline/surface_change.h
