noinst_LIBRARIES += libsolver.a
libsolver_a_SOURCES = \
	src/solver/averager.c src/solver/averager.h \
	src/solver/block.c src/solver/block.h \
	src/solver/bulk.c src/solver/bulk.h \
	src/solver/cell_format.c src/solver/cell_format.h \
	src/solver/chores.c src/solver/chores.h \
	src/solver/cues.c src/solver/cues.h \
	src/solver/faces.c src/solver/faces.h \
	src/solver/halo.c src/solver/halo.h \
	src/solver/halo_trial.c src/solver/halo_trial.h \
	src/solver/hierarchy.c src/solver/hierarchy.h \
	src/solver/layer.c src/solver/layer.h \
	src/solver/level.c src/solver/level.h \
	src/solver/moments.c src/solver/moments.h \
	src/solver/numbers.h \
	src/solver/partition.c src/solver/partition.h \
	src/solver/pick.h \
	src/solver/pockets.c src/solver/pockets.h \
	src/solver/porter.c src/solver/porter.h \
	src/solver/pouch.h \
	src/solver/reading.c src/solver/reading.h \
	src/solver/regions.c src/solver/regions.h \
	src/solver/registry.c src/solver/registry.h \
	src/solver/relay.c src/solver/relay.h \
	src/solver/routes.c src/solver/routes.h \
	src/solver/solver.c src/solver/solver.h \
	src/solver/start.c src/solver/start.h \
	src/solver/surfaces.c src/solver/surfaces.h \
	src/solver/surveyor.c src/solver/surveyor.h \
	src/solver/trial.c src/solver/trial.h \
	src/solver/wall_sums.c src/solver/wall_sums.h \
	src/solver/walls.c src/solver/walls.h
