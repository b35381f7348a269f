noinst_LIBRARIES += libwall_model.a
libwall_model_a_SOURCES = \
	src/wall_model/run_length.c src/wall_model/run_length.h \
	src/wall_model/layer_regime.c src/wall_model/layer_regime.h \
	src/wall_model/thin_edge.c src/wall_model/thin_edge.h \
	src/wall_model/dual_cube.c src/wall_model/dual_cube.h \
	src/wall_model/wall_planes.c src/wall_model/wall_planes.h \
	src/wall_model/wall_band.c src/wall_model/wall_band.h \
	src/wall_model/wall_frames.c src/wall_model/wall_frames.h \
	src/wall_model/wall_model.c src/wall_model/wall_model.h
