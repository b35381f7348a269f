noinst_LIBRARIES += librun.a
librun_a_SOURCES = \
	src/run/banner.c src/run/banner.h \
	src/run/binding.c src/run/binding.h \
	src/run/coarse_grid.c src/run/coarse_grid.h \
	src/run/device_map.c src/run/device_map.h \
	src/run/halo_path.c src/run/halo_path.h \
	src/run/job.c src/run/job.h src/run/job_case.c src/run/job_memory.c \
	src/run/level_table.c src/run/level_table.h \
	src/run/resume.c src/run/resume.h \
	src/run/run_config.c src/run/run_config.h \
	src/run/segment.c src/run/segment.h \
	src/run/summary.c src/run/summary.h \
	src/run/time_loop.c src/run/time_loop.h \
	src/run/timers.c src/run/timers.h \
	src/run/triggers.c src/run/triggers.h

include src/sweep/local.mk
