libreport_a_SOURCES += \
	src/report/single/drag.c src/report/single/drag.h \
	src/report/single/first_picture.c \
	src/report/single/frames.c src/report/single/frames.h \
	src/report/single/outlines.c src/report/single/outlines.h \
	src/report/single/plane_picture.c \
	src/report/single/report.c \
	src/report/single/section_drag.c \
	src/report/single/section_figures.c \
	src/report/single/section_flow.c \
	src/report/single/section_histories.c \
	src/report/single/section_parts.c \
	src/report/single/section_setup.c \
	src/report/single/section_site.c \
	src/report/single/section_surface.c \
	src/report/single/section_total_pressure.c \
	src/report/single/section_zones.c \
	src/report/single/sections.h \
	src/report/single/surroundings.c src/report/single/surroundings.h
