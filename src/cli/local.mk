noinst_LIBRARIES += libcli.a
libcli_a_SOURCES = \
	src/cli/bench.c \
	src/cli/binding.c src/cli/binding.h \
	src/cli/briefing.c src/cli/briefing.h \
	src/cli/commands.c src/cli/commands.h \
	src/cli/costs.c src/cli/costs.h \
	src/cli/course.c src/cli/course.h \
	src/cli/devices.c \
	src/cli/doctor.c src/cli/doctor.h src/cli/doctor_files.c src/cli/doctor_halos.c src/cli/doctor_runs.c \
	src/cli/halo_path.c src/cli/halo_path.h \
	src/cli/help.c src/cli/help.h \
	src/cli/init.c \
	src/cli/job.c src/cli/job.h \
	src/cli/mesh.c \
	src/cli/options.c src/cli/options.h \
	src/cli/outcome.c src/cli/outcome.h \
	src/cli/plan.c \
	src/cli/print.c src/cli/print.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/prospect.c src/cli/prospect.h \
	src/cli/report.c \
	src/cli/resume.c src/cli/resume.h \
	src/cli/run.c \
	src/cli/seating.c src/cli/seating.h \
	src/cli/signals.c src/cli/signals.h \
	src/cli/spot_check.c src/cli/spot_check.h \
	src/cli/usage.c src/cli/usage.h \
	src/cli/verify.c \
	src/cli/watch.c src/cli/watch.h \
	src/cli/zones.c src/cli/zones.h

bin_PROGRAMS = squall
squall_SOURCES = src/cli/main.c
squall_LDADD = $(layers) $(libraries)
