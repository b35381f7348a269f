/* A client of libsquall that does what its arguments say, and prints a line of JSON for each answer.
 *   create CASE OUT | resume CASE OUT | use N | advance STEPS | checkpoint | sample X Y Z | destroy | apart
 *   | stop-on COARSE_GRID
 */
#include <inttypes.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/squall.h"

static int rank, grid_to_stop_on, stop_signal;

static void watch_grid(void *context, const squall_run *run)
{
    (void)context;
    if (grid_to_stop_on > 0 && squall_get_convergence(run).coarse_grid == grid_to_stop_on)
        stop_signal = SIGUSR1;
}

static int ask_for_stop(void *context)
{
    (void)context;
    return stop_signal;
}

static void observe(void *context, squall_run *run)
{
    squall_forces forces;
    if (squall_get_forces(run, 0, &forces) && rank == 0)
        printf("{\"out\": \"%s\", \"row\": %" PRId64 ", \"cd\": \"%a\"}\n", (const char *)context,
               squall_get_state(run).step, forces.cd);
}

static squall_status create(MPI_Comm comm, char **words, squall_run **run, squall_error *error)
{
    char out[64]; /* it goes out of scope, since the library must copy it */
    int world_rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    snprintf(out, sizeof out, comm == MPI_COMM_SELF ? "%s-%d" : "%s", words[2], world_rank);
    const squall_options options = {
        .out = out,
        .resume = *words[0] == 'r',
        .backend = getenv("CLIENT_BACKEND"),
        .callbacks = {
            .context = words[2], .observe = observe, .progress = watch_grid, .stop_signal = ask_for_stop}};
    return squall_create(comm, words[1], &options, run, error);
}

static squall_status sample(squall_run *run, char **words, squall_error *error)
{
    const double point[3] = {atoi(words[1]), atoi(words[2]), atoi(words[3])}; /* NOLINT(cert-err34-c) */
    squall_flow flow;
    const squall_status status = squall_sample(run, 1, point, &flow, error);
    if (status == SQUALL_OK && rank == 0)
        printf("{\"ux\": \"%a\", \"p\": \"%a\"}\n", flow.velocity[0], flow.pressure);
    return status;
}

int main(int argc, char **argv)
{
    int threads;
    setlocale(LC_ALL, "");
    squall_prepare_process();
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm comm = MPI_COMM_WORLD;
    squall_run *runs[2] = {NULL, NULL}, **run = runs;
    for (char **word = argv + 1; *word; word++) {
        squall_error error;
        squall_status status = SQUALL_OK;
        if (strcmp(*word, "create") == 0 || strcmp(*word, "resume") == 0) {
            status = create(comm, word, run, &error);
            word += 2;
        } else if (strcmp(*word, "sample") == 0) {
            status = sample(*run, word, &error);
            word += 3;
        } else if (strcmp(*word, "use") == 0) {
            run = &runs[**++word == '1'];
        } else if (strcmp(*word, "stop-on") == 0) {
            grid_to_stop_on = **++word - '0';
        } else if (strcmp(*word, "advance") == 0) {
            status = squall_advance(*run, strtoll(*++word, NULL, 10), &error);
        } else if (strcmp(*word, "checkpoint") == 0) {
            status = squall_checkpoint(*run, &error);
        } else if (strcmp(*word, "destroy") == 0) {
            squall_destroy(*run);
            *run = NULL;
        } else {
            comm = MPI_COMM_SELF;
        }
        if (status != SQUALL_OK && rank == 0)
            printf("{\"status\": %d, \"message\": \"%.*s\"}\n", status, (int)strcspn(error.message, "\""),
                   error.message);
    }
    squall_destroy(runs[0]);
    squall_destroy(runs[1]);
    MPI_Finalize();
    return 0;
}
