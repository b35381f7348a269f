#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands.h"

int main(int argc, char **argv)
{
    /* Alone, Open MPI 4 would look for ssh to start a daemon; and hwloc would load every OpenCL driver. */
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("HWLOC_COMPONENTS", "-opencl", 0);
    setvbuf(stdout, NULL, _IOLBF, 0);

    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error that can be named */
    Comm comm = comm_open(MPI_COMM_WORLD);
    const Status status = commands_execute(&comm, argc, argv);
    comm_close(&comm);
    MPI_Finalize();
    return (int)status;
}
