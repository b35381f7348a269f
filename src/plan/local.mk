noinst_LIBRARIES += libplan.a
libplan_a_SOURCES = \
	src/plan/cautions.c src/plan/cautions.h \
	src/plan/census.c src/plan/census.h \
	src/plan/chord.c src/plan/chord.h \
	src/plan/classify.c src/plan/classify.h \
	src/plan/demand.c src/plan/demand.h \
	src/plan/draft.c src/plan/draft.h \
	src/plan/forecast.c src/plan/forecast.h \
	src/plan/mockup.c src/plan/mockup.h \
	src/plan/pace.c src/plan/pace.h \
	src/plan/resolution.c src/plan/resolution.h \
	src/plan/sizing.c src/plan/sizing.h \
	src/plan/sketch.c src/plan/sketch.h \
	src/plan/timetable.c src/plan/timetable.h \
	src/plan/venue.h \
	src/plan/work.c src/plan/work.h
