#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

const char rig_tunnel[] = "wind: {speed: 1, profile: {power: 0.2, height: 5}}\n"
                          "fluid: {kinematic_viscosity: 0.01}\n"
                          "tunnel: {min: [0, 0, 0], max: [21, 11, 9], faces: {zmin: wall, ymin: symmetry}}\n"
                          "grid: {cell: 1}\n"
                          "model: {walls: resolved}\n"
                          "start: {flow: wind, noise: 0.1, seed: 3}\n"
                          "bodies:\n"
                          "  ball: {sphere: {centre: [10.2, 4.1, 4.3], diameter: 5},\n"
                          "         spin: {centre: [10.2, 4.1, 4.3], axis: [0, 1, 1], radius: 2.5}}\n"
                          "  block: {box: {min: [-3, 8.2, -1], max: [4.7, 14, 3.3]}}\n"
                          "run: {steps: 100}\n";

const char rig_ringed[] = "wind: {speed: 1}\n"
                          "fluid: {kinematic_viscosity: 0.02}\n"
                          "tunnel: {min: [0, 0], max: [10, 7.2], faces: {y: periodic}}\n"
                          "grid: {cell: 0.05, levels: 3, box_level: 2, layers: 8}\n"
                          "start: {flow: wind, noise: 0.05}\n"
                          "bodies: {disc: {cylinder: {centre: [4.13, 1.72], diameter: 1.7}}}\n"
                          "run: {steps: 100}\n";

void rig_fail(const char *call, const Error *error)
{
    fprintf(stderr, "%s failed: %s\n", call, error->message);
    abort();
}

static RunConfig shared_config;

static int lend_config(void **state)
{
    *state = &shared_config;
    return 0;
}

int rig_main(int argc, char **argv, const struct CMUnitTest *tests, size_t count)
{
    int provided;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    assert_true(config_take_backend(&shared_config, argc > 1 ? argv[1] : "cpu"));
    const int failures = _cmocka_run_group_tests(argv[0], tests, count, lend_config, NULL);
    MPI_Finalize();
    return failures != 0;
}

bool rig_first_ranks(int ranks, Comm *comm)
{
    int rank;
    MPI_Comm part;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks, rank, &part);
    if (rank < ranks)
        *comm = comm_open(part);
    MPI_Comm_free(&part);
    return rank < ranks;
}

Job rig_parse(const Comm *comm, const RunConfig *config, const char *yaml)
{
    static Messenger silent;
    Job job = job_open(comm, config, &silent);
    Text text = {0};
    text_append(&text, "%s", yaml);
    ASSERT_OK(job_parse_case(&job, "test.yaml", &text, error));
    text_free(&text);
    return job;
}

void rig_prepare(Job *job, const Comm *comm, const RunConfig *config, const char *yaml)
{
    *job = rig_parse(comm, config, yaml);
    ASSERT_OK(job_prepare(job, error));
}

Block rig_block(const Job *job, Device *device, int level)
{
    return (Block){.comm = job->comm,
                   .device = device,
                   .spec = job->spec,
                   .scene = job->scene,
                   .partition = &job->partition,
                   .lattice = lattice_refined(&job->lattice, nest_substeps(&job->spec->nest, level)),
                   .level = level};
}
