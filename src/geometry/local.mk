noinst_LIBRARIES += libgeometry.a
libgeometry_a_SOURCES = src/geometry/scene.h src/geometry/voxels.h
