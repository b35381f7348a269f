/* Runs a case through libsquall, and prints its drag as it goes.
 *   cc drag.c $(pkg-config --cflags --libs squall) -o drag && mpirun -np 2 ./drag sphere.yaml */
#include <squall.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int threads, rank;
    squall_prepare_process();
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    const squall_options options = {.out = "drag.out", .overwrite = true};
    squall_run *run;
    squall_error error;
    squall_forces forces;
    squall_status status = squall_create(MPI_COMM_WORLD, argv[1], &options, &run, &error);
    while (status == SQUALL_OK && !squall_get_state(run).is_finished) {
        status = squall_advance(run, 100, &error);
        if (status == SQUALL_OK && rank == 0 && squall_get_forces(run, SQUALL_ALL_BODIES, &forces))
            printf("%g s: Cd %.4f\n", squall_get_state(run).time, forces.cd);
    }
    if (status != SQUALL_OK && rank == 0)
        fprintf(stderr, "%s\n", error.message);
    squall_destroy(run);
    MPI_Finalize();
    return (int)status;
}
