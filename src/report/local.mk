noinst_LIBRARIES += libreport.a
libreport_a_SOURCES = \
	src/report/axis.c src/report/axis.h \
	src/report/chart.c src/report/chart.h \
	src/report/colours.c src/report/colours.h \
	src/report/compare.c \
	src/report/compare_table.c src/report/compare_table.h \
	src/report/compare_grids.c src/report/compare_grids.h \
	src/report/convergence.c src/report/convergence.h \
	src/report/drag.c src/report/drag.h \
	src/report/figures.c src/report/figures.h \
	src/report/mirror.c src/report/mirror.h \
	src/report/page.c src/report/page.h \
	src/report/picture.c src/report/picture.h \
	src/report/record.c src/report/record.h \
	src/report/render.c src/report/render.h \
	src/report/report.c src/report/report.h \
	src/report/richardson.c src/report/richardson.h \
	src/report/section_drag.c src/report/section_figures.c src/report/section_flow.c \
	src/report/section_histories.c src/report/section_setup.c src/report/section_surface.c \
	src/report/sections.h \
	src/report/settings.c src/report/settings.h \
	src/report/slice.c src/report/slice.h \
	src/report/slice_picture.c src/report/slice_picture.h \
	src/report/studies.h src/report/study_curves.c src/report/study_grids.c src/report/study_scaling.c \
	src/report/sweep.c src/report/sweep.h \
	src/report/timeline.c src/report/timeline.h \
	src/report/verdict.c src/report/verdict.h
nodist_libreport_a_SOURCES = embedded_style.c

embedded_style.c: $(srcdir)/src/report/style.css $(srcdir)/build-aux/embed
	$(AM_V_GEN)$(srcdir)/build-aux/embed report_style $(srcdir)/src/report/style.css >$@.part && mv $@.part $@

CLEANFILES += embedded_style.c
EXTRA_DIST += src/report/style.css
