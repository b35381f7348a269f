noinst_LIBRARIES += libreport.a
libreport_a_SOURCES = \
	src/report/mirror.c src/report/mirror.h \
	src/report/render.c src/report/render.h \
	src/report/report.h \
	src/report/site_plan.c src/report/site_plan.h \
	src/report/slice_picture.c src/report/slice_picture.h \
	src/report/verdict.c src/report/verdict.h \
	src/report/comfort/comfort.c src/report/comfort/comfort.h \
	src/report/comfort/comfort_assess.c \
	src/report/comfort/comfort_file.c \
	src/report/comfort/comfort_page.c \
	src/report/comfort/comfort_read.c \
	src/report/comfort/criteria.c src/report/comfort/criteria.h \
	src/report/comfort/rose.c src/report/comfort/rose.h \
	src/report/graphics/axis.c src/report/graphics/axis.h \
	src/report/graphics/chart.c src/report/graphics/chart.h \
	src/report/graphics/colours.c src/report/graphics/colours.h \
	src/report/graphics/figures.c src/report/graphics/figures.h \
	src/report/graphics/page.c src/report/graphics/page.h \
	src/report/graphics/picture.c src/report/graphics/picture.h \
	src/report/reading/field_reader.c src/report/reading/field_reader.h \
	src/report/reading/quantities.c src/report/reading/quantities.h \
	src/report/reading/run_record.c src/report/reading/run_record.h \
	src/report/reading/settings.c src/report/reading/settings.h \
	src/report/reading/slice.c src/report/reading/slice.h \
	src/report/reading/timeline.c src/report/reading/timeline.h
nodist_libreport_a_SOURCES = embedded_style.c

embedded_style.c: $(srcdir)/src/report/style.css $(srcdir)/build-aux/embed
	$(AM_V_GEN)$(srcdir)/build-aux/embed report_style $(srcdir)/src/report/style.css >$@.part && mv $@.part $@

CLEANFILES += embedded_style.c
EXTRA_DIST += src/report/style.css

include src/report/scene/local.mk
include src/report/single/local.mk
include src/report/comparison/local.mk
include src/report/baseline/local.mk
