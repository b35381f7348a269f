# One non-recursive build. Each layer is an archive, and may use only those listed before it.
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) \
	$(MPI_CFLAGS) $(PNETCDF_CFLAGS) $(YAML_CFLAGS) $(JANSSON_CFLAGS) $(ZLIB_CFLAGS) $(CUDA_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno $(OPENMP_CFLAGS) $(WARNING_CFLAGS)
ARFLAGS = cr

noinst_LIBRARIES =
check_PROGRAMS =
EXTRA_DIST =
CLEANFILES =

include src/base/local.mk
include src/case/local.mk
include src/geometry/local.mk
