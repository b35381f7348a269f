librun_a_SOURCES += \
	src/sweep/envelopes.c src/sweep/envelopes.h \
	src/sweep/extra_grids.c src/sweep/extra_grids.h \
	src/sweep/neighbours.c src/sweep/neighbours.h \
	src/sweep/points.c src/sweep/points.h \
	src/sweep/schedule.c src/sweep/schedule.h \
	src/sweep/survey.c src/sweep/survey.h \
	src/sweep/sweep.c src/sweep/sweep.h \
	src/sweep/task.c src/sweep/task.h \
	src/sweep/teams.c src/sweep/teams.h \
	src/sweep/variation.c src/sweep/variation.h \
	src/sweep/workers.c src/sweep/workers.h
