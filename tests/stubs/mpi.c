/* Preloaded, round the real MPI. It logs striping hints, and the CUDA contexts that are left at the end.
 *   STUB_CLAIMS   what it says when asked whether it is CUDA-aware
 *   STUB_CARRIES  the most bytes in a message for which it really is */
#include <mpi.h>

#include "stubs.h"

static void *driver(void)
{
    return dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
}

static void *reach(const void *address, int count, MPI_Datatype type)
{
    int item_bytes;
    void *(*contents)(const void *);
    PMPI_Type_size(type, &item_bytes);
    if (!driver() || (long)count * item_bytes > stub_number("STUB_CARRIES", "0"))
        return (void *)address;
    FIND_SYMBOL(contents, driver(), "stub_contents");
    return contents(address);
}

ANSWERS(MPIX_Query_cuda_support,
        stub_number("STUB_CLAIMS", "0")) /* NOLINT(readability-redundant-declaration) */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int MPI_Isend(const void *address, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return PMPI_Isend(reach(address, count, type), count, type, rank, tag, comm, request);
}

int MPI_Irecv(void *address, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return PMPI_Irecv(reach(address, count, type), count, type, rank, tag, comm, request);
}

int MPI_File_open(MPI_Comm comm, const char *name, int mode, MPI_Info hints, MPI_File *file)
{
    char count[32] = "";
    int is_given = false;
    if (hints != MPI_INFO_NULL)
        PMPI_Info_get(hints, "striping_factor", sizeof count - 1, count, &is_given);
    if (mode & MPI_MODE_CREATE)
        fprintf(stderr, "stub: stripes %s\n", is_given ? count : "unset");
    return PMPI_File_open(comm, name, mode, hints, file);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

int MPI_Finalize(void)
{
    int (*contexts)(void);
    if (driver()) {
        FIND_SYMBOL(contexts, driver(), "stub_contexts");
        fprintf(stderr, "stub: the context is %s\n", contexts && contexts() > 0 ? "alive" : "gone");
    }
    return PMPI_Finalize();
}
