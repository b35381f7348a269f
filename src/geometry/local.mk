noinst_LIBRARIES += libgeometry.a
libgeometry_a_SOURCES = \
	src/geometry/scene/site_fields.c src/geometry/scene/site_fields.h \
	src/geometry/scene/terrain.c src/geometry/scene/terrain.h \
	src/geometry/terrain/blend.c \
	src/geometry/terrain/height_map.c src/geometry/terrain/height_map.h \
	src/geometry/terrain/solid.c \
	src/geometry/scene_create.c \
	src/geometry/scene_sources.c src/geometry/scene_sources.h \
	src/geometry/scene_zones.c src/geometry/scene_zones.h \
	src/geometry/intersect/assembly.c src/geometry/intersect/assembly.h \
	src/geometry/intersect/bvh.c src/geometry/intersect/bvh.h \
	src/geometry/intersect/cells.h \
	src/geometry/intersect/cut_cell.h \
	src/geometry/intersect/facet.c src/geometry/intersect/facet.h \
	src/geometry/intersect/half_links.h \
	src/geometry/intersect/point_grid.h \
	src/geometry/intersect/shape.c src/geometry/intersect/shape.h \
	src/geometry/mesh/clip.c src/geometry/mesh/clip.h \
	src/geometry/mesh/components.c src/geometry/mesh/components.h \
	src/geometry/mesh/connectivity.c src/geometry/mesh/connectivity.h \
	src/geometry/mesh/foreign.c src/geometry/mesh/foreign.h \
	src/geometry/mesh/gzip.c src/geometry/mesh/gzip.h \
	src/geometry/mesh/import.c src/geometry/mesh/import.h \
	src/geometry/mesh/mesh.c src/geometry/mesh/mesh.h \
	src/geometry/mesh/obj.c \
	src/geometry/mesh/placement.c src/geometry/mesh/placement.h \
	src/geometry/mesh/ply.c \
	src/geometry/mesh/point.h \
	src/geometry/mesh/read.c src/geometry/mesh/read.h \
	src/geometry/mesh/scanner.c src/geometry/mesh/scanner.h \
	src/geometry/mesh/stl.c \
	src/geometry/mesh/triangulate.c src/geometry/mesh/triangulate.h \
	src/geometry/query/buildings.c src/geometry/query/buildings.h \
	src/geometry/query/gaps.c src/geometry/query/gaps.h \
	src/geometry/query/inside.c src/geometry/query/inside.h \
	src/geometry/query/level_set.c src/geometry/query/level_set.h \
	src/geometry/query/nearest.c src/geometry/query/nearest.h \
	src/geometry/query/probe_stencil.c src/geometry/query/probe_stencil.h \
	src/geometry/query/release.c src/geometry/query/release.h \
	src/geometry/query/roundness.c src/geometry/query/roundness.h \
	src/geometry/query/shell.c src/geometry/query/shell.h \
	src/geometry/query/visibility.c src/geometry/query/visibility.h \
	src/geometry/query/wall_sample.c src/geometry/query/wall_sample.h \
	src/geometry/repair/boundary_edges.c src/geometry/repair/boundary_edges.h \
	src/geometry/repair/compartments.c \
	src/geometry/repair/cracks.c src/geometry/repair/cracks.h \
	src/geometry/repair/holes.c \
	src/geometry/repair/inspect.c src/geometry/repair/inspect.h \
	src/geometry/repair/patches.c \
	src/geometry/repair/pieces.c \
	src/geometry/repair/repair.h \
	src/geometry/repair/repaired_mesh.c src/geometry/repair/repaired_mesh.h \
	src/geometry/repair/shells.c \
	src/geometry/repair/weld.c \
	src/geometry/scene/body_polygons.c src/geometry/scene/body_polygons.h \
	src/geometry/scene/broad_phase.h \
	src/geometry/scene/checks.c src/geometry/scene/checks.h \
	src/geometry/scene/extent.c src/geometry/scene/extent.h \
	src/geometry/scene/face_checks.c src/geometry/scene/face_checks.h \
	src/geometry/scene/measures.c src/geometry/scene/measures.h \
	src/geometry/scene/mesh_set.c src/geometry/scene/mesh_set.h \
	src/geometry/scene/mesh_unit.c src/geometry/scene/mesh_unit.h \
	src/geometry/scene/parts.c src/geometry/scene/parts.h \
	src/geometry/scene/placed_body.c src/geometry/scene/placed_body.h \
	src/geometry/scene/scales.c src/geometry/scene/scales.h \
	src/geometry/scene/scene.c src/geometry/scene/scene.h \
	src/geometry/scene/scene_private.h \
	src/geometry/scene/swept_volume.c src/geometry/scene/swept_volume.h \
	src/geometry/scene/silhouette.c src/geometry/scene/silhouette.h \
	src/geometry/tessellate/output_mesh.c src/geometry/tessellate/output_mesh.h \
	src/geometry/tessellate/output_mesh_measures.c \
	src/geometry/tessellate/subdivide.c src/geometry/tessellate/subdivide.h \
	src/geometry/tessellate/surface_levels.c src/geometry/tessellate/surface_levels.h \
	src/geometry/tessellate/tessellation.c src/geometry/tessellate/tessellation.h \
	src/geometry/voxel/links.c src/geometry/voxel/links.h \
	src/geometry/voxel/survey.c src/geometry/voxel/survey.h \
	src/geometry/voxel/voxel_set.c src/geometry/voxel/voxel_set.h \
	src/geometry/voxel/voxel_tile.c src/geometry/voxel/voxel_tile.h \
	src/geometry/voxel/voxels.c src/geometry/voxel/voxels.h \
	src/geometry/zones/blade.c src/geometry/zones/blade.h \
	src/geometry/zones/closed_surface.c src/geometry/zones/closed_surface.h \
	src/geometry/zones/estimates.c src/geometry/zones/estimates.h \
	src/geometry/zones/volume_fractions.c src/geometry/zones/volume_fractions.h \
	src/geometry/zones/zone.c src/geometry/zones/zone.h

if ASSIMP
pkglibexec_PROGRAMS = squall-import
squall_import_SOURCES = \
	src/geometry/mesh/importer.h \
	src/geometry/mesh/importer_3mf.c \
	src/geometry/mesh/importer_gltf.c \
	src/geometry/mesh/importer_load.c \
	src/geometry/mesh/importer_main.c \
	src/geometry/mesh/importer_scene.c \
	src/geometry/mesh/importer_zip.c
squall_import_LDADD = libgeometry.a libcase.a libbase.a $(ASSIMP_LIBS) $(ZLIB_LIBS)
EXTRA_squall_DEPENDENCIES = squall-import
endif
