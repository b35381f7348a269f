dnl MPI and PnetCDF, which must have been built for the same MPI.

dnl SQUALL_WITH_MPI(COMMANDS): runs them with the flags of MPI and, once it is found, of PnetCDF.
AC_DEFUN([SQUALL_WITH_MPI], [
  save_CPPFLAGS=$CPPFLAGS save_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $MPI_CFLAGS $PNETCDF_CFLAGS" LIBS="$PNETCDF_LIBS $MPI_LIBS $LIBS"
  $1
  CPPFLAGS=$save_CPPFLAGS LIBS=$save_LIBS])

dnl SQUALL_TRY_MPI(ORIGIN): keeps MPI_CFLAGS and MPI_LIBS if a program links with them.
AC_DEFUN([SQUALL_TRY_MPI], [
  SQUALL_WITH_MPI([AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[return MPI_Init(0, 0);]])],
    [mpi_origin=$1], [MPI_CFLAGS= MPI_LIBS=])])])

dnl In order: flags that the user gave, or a compiler that needs none; the mpicc on PATH, which is how a module
dnl shows its MPI; pkg-config.
AC_DEFUN([SQUALL_FIND_MPI], [
  AC_ARG_VAR([MPICC], [the MPI compiler wrapper whose flags to take; by default mpicc])
  AC_ARG_VAR([MPI_CFLAGS], [C compiler flags for MPI, in place of those of MPICC])
  AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, in place of those of MPICC])
  AC_MSG_CHECKING([for MPI])
  mpi_origin=no mpi_given=$MPI_CFLAGS$MPI_LIBS
  AS_IF([test -n "$mpi_given" || test -z "$MPICC"], [SQUALL_TRY_MPI(["$CC${MPI_LIBS:+ $MPI_LIBS}"])])
  AS_IF([test "$mpi_origin" = no && test -z "$mpi_given" && test "$cross_compiling${MPICC}" != yes], [
    for flag in $(${MPICC:-mpicc} -show 2>/dev/null); do
      AS_CASE([$flag],
        [-I*|-D*], [MPI_CFLAGS="$MPI_CFLAGS $flag"],
        [-L*|-l*|-Wl,*|-pthread], [MPI_LIBS="$MPI_LIBS $flag"],
        [-Xlinker], [],
        [-rpath|--enable-new-dtags], [MPI_LIBS="$MPI_LIBS -Xlinker $flag"],
        [/*], [test -z "$MPI_LIBS" || MPI_LIBS="$MPI_LIBS -Xlinker $flag"])
    done
    SQUALL_TRY_MPI([$(command -v "${MPICC:-mpicc}")])])
  for package in ompi-c mpich mpi-c; do
    AS_IF([test "$mpi_origin" = no && test -z "$mpi_given$MPICC" && $PKG_CONFIG --exists $package 2>/dev/null], [
      MPI_CFLAGS=$($PKG_CONFIG --cflags $package) MPI_LIBS=$($PKG_CONFIG --libs $package)
      SQUALL_TRY_MPI(["$package.pc"])])
  done
  AC_MSG_RESULT([$mpi_origin])
  AS_IF([test "$mpi_origin" = no],
    [AC_MSG_ERROR([no working MPI was found; load its module, or give MPICC=PATH/mpicc or CC=mpicc])])
  SQUALL_WITH_MPI([
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[return OPEN_MPI;]])],
      [mpi_family='Open MPI'], [mpi_family='MPICH or a relative'])
    AC_CHECK_HEADERS([mpi-ext.h], [], [], [[#include <mpi.h>]])
    AC_MSG_CHECKING([for MPIX_Query_cuda_support])
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>
#ifdef HAVE_MPI_EXT_H
#include <mpi-ext.h>
#endif]], [[int (*volatile query)(void) = MPIX_Query_cuda_support; return query();]])],
      [AC_MSG_RESULT([yes])
       AC_DEFINE([HAVE_MPIX_QUERY_CUDA_SUPPORT], [1], [Define if MPI can say whether it is CUDA-aware.])],
      [AC_MSG_RESULT([no])])])])

dnl A mismatch links without complaint, and crashes at the first file. It shows in the symbols: Open MPI's
dnl handles are addresses of objects named ompi_*, and those of MPICH and its relatives are integers.
AC_DEFUN([SQUALL_FIND_PNETCDF], [
  PKG_CHECK_MODULES([PNETCDF], [pnetcdf >= 1.12])
  AC_CHECK_TOOL([NM], [nm], [false])
  AC_MSG_CHECKING([whether PnetCDF was built for this MPI])
  SQUALL_WITH_MPI([
    echo 'int ncmpi_create(void); int main(void) { return ncmpi_create(); }' >conftest.c
    pnetcdf_file=$($CC $CFLAGS $LDFLAGS -o conftest conftest.c $LIBS -Wl,--trace 2>/dev/null |
      sed -n 's,^.*(\(/.*libpnetcdf[[^()]]*\))$,\1,p; s,^\(/[[^()]]*libpnetcdf[[^()]]*\)$,\1,p' | head -n 1)
    rm -f conftest conftest.c])
  pnetcdf_symbols=$({ $NM -u "$pnetcdf_file"; $NM -uD "$pnetcdf_file"; } 2>/dev/null)
  AS_CASE([$pnetcdf_symbols],
    [*ompi_mpi_*], [pnetcdf_family='Open MPI'],
    [*MPI_File_open*], [pnetcdf_family='MPICH or a relative'],
    [pnetcdf_family=])
  AS_IF([test -z "$pnetcdf_family"], [AC_MSG_RESULT([cannot tell])],
    [test "$pnetcdf_family" = "$mpi_family"], [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([$pnetcdf_file was built for $pnetcdf_family, but the MPI of $mpi_origin is $mpi_family; put the pnetcdf.pc that suits it on PKG_CONFIG_PATH, or give MPICC=PATH/mpicc])])])
