noinst_LIBRARIES += libplan.a
libplan_a_SOURCES = \
	src/plan/calibration.c src/plan/calibration.h \
	src/plan/case_warnings.c src/plan/case_warnings.h \
	src/plan/cell_counts.c src/plan/cell_counts.h \
	src/plan/forecast.c src/plan/forecast.h \
	src/plan/machine.h \
	src/plan/memory_model.c src/plan/memory_model.h \
	src/plan/pass_costs.c src/plan/pass_costs.h \
	src/plan/resolution.c src/plan/resolution.h \
	src/plan/shells.c src/plan/shells.h \
	src/plan/synthetic_case.c src/plan/synthetic_case.h \
	src/plan/time_model.c src/plan/time_model.h \
	src/plan/init/chord.c src/plan/init/chord.h \
	src/plan/init/classify.c src/plan/init/classify.h \
	src/plan/init/init_details.c src/plan/init/init_details.h \
	src/plan/init/init_grid.c src/plan/init/init_grid.h \
	src/plan/init/init_infer.c src/plan/init/init_infer.h \
	src/plan/init/init_needs.c src/plan/init/init_needs.h \
	src/plan/init/init_rays.c src/plan/init/init_rays.h \
	src/plan/init/init_schedule.c src/plan/init/init_schedule.h \
	src/plan/init/init_site.c src/plan/init/init_site.h \
	src/plan/init/init_surface.c src/plan/init/init_surface.h \
	src/plan/init/init_wheels.c src/plan/init/init_wheels.h \
	src/plan/init/init_write.c src/plan/init/init_write.h \
	src/plan/init/sizing.c src/plan/init/sizing.h
