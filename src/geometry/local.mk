noinst_LIBRARIES += libgeometry.a
libgeometry_a_SOURCES = \
	src/geometry/assembly.c src/geometry/assembly.h \
	src/geometry/blade.c src/geometry/blade.h \
	src/geometry/bounds.h \
	src/geometry/broad_phase.h \
	src/geometry/cells.h \
	src/geometry/checks.c src/geometry/checks.h \
	src/geometry/clip.c src/geometry/clip.h \
	src/geometry/components.c src/geometry/components.h \
	src/geometry/connectivity.c src/geometry/connectivity.h \
	src/geometry/cracks.c src/geometry/cracks.h \
	src/geometry/ears.c src/geometry/ears.h \
	src/geometry/extent.c src/geometry/extent.h \
	src/geometry/face_checks.c src/geometry/face_checks.h \
	src/geometry/facet.c src/geometry/facet.h \
	src/geometry/footing.c src/geometry/footing.h \
	src/geometry/foreign.c src/geometry/foreign.h \
	src/geometry/forest.h \
	src/geometry/gaps.c src/geometry/gaps.h \
	src/geometry/gzip.c src/geometry/gzip.h \
	src/geometry/harvest.c src/geometry/harvest.h \
	src/geometry/holes.c \
	src/geometry/inside.c src/geometry/inside.h \
	src/geometry/inspect.c src/geometry/inspect.h \
	src/geometry/links.c src/geometry/links.h \
	src/geometry/measures.c src/geometry/measures.h \
	src/geometry/mesh.c src/geometry/mesh.h \
	src/geometry/model.c src/geometry/model.h \
	src/geometry/nearby.c src/geometry/nearby.h \
	src/geometry/nearest.c src/geometry/nearest.h \
	src/geometry/obj.c \
	src/geometry/outline.c src/geometry/outline.h \
	src/geometry/parts.c src/geometry/parts.h \
	src/geometry/patches.c \
	src/geometry/pieces.c \
	src/geometry/placement.c src/geometry/placement.h \
	src/geometry/point.h \
	src/geometry/portrait.c src/geometry/portrait.h \
	src/geometry/read.c src/geometry/read.h \
	src/geometry/repair.h \
	src/geometry/rim.c src/geometry/rim.h \
	src/geometry/roundness.c src/geometry/roundness.h \
	src/geometry/scales.c src/geometry/scales.h \
	src/geometry/scanner.c src/geometry/scanner.h \
	src/geometry/scene.c src/geometry/scene.h \
	src/geometry/scene_private.h \
	src/geometry/shape.c src/geometry/shape.h \
	src/geometry/shells.c \
	src/geometry/shore.c src/geometry/shore.h \
	src/geometry/silhouette.c src/geometry/silhouette.h \
	src/geometry/sight.c src/geometry/sight.h \
	src/geometry/skin.c src/geometry/skin.h src/geometry/skin_measures.c \
	src/geometry/shreds.c src/geometry/shreds.h \
	src/geometry/tessellation.c src/geometry/tessellation.h \
	src/geometry/spokes.h \
	src/geometry/stl.c \
	src/geometry/streamwise.c src/geometry/streamwise.h \
	src/geometry/surface.c src/geometry/surface.h \
	src/geometry/tree.c src/geometry/tree.h \
	src/geometry/triples.c src/geometry/triples.h \
	src/geometry/voxels.c src/geometry/voxels.h \
	src/geometry/weld.c \
	src/geometry/window.c src/geometry/window.h
