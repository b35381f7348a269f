/* Reductions see each owned fluid cell once, and nothing else: not padding, ghosts, halos or solids. */
#include "rig.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/cell_format.h"
#include "solver/block/host_copy.h"
#include "solver/block/reducer.h"
#include "solver/block/scalar_bits.h"
#include "solver/state_fields.h"

__extension__ typedef __int128 Wide;

static const int64_t awkward_sizes[][3] = {{3, 1, 1}, {31, 7, 5}, {129, 129, 1}, {257, 3, 17}};

typedef struct {
    Job job;
    Block block;
    Reducer reducer;
    HostCopy host_copy;
} Bench;

/* Values are whole multiples of 2^-10, so the test's own sums are exact in integers. Cell 0 is fluid. */
static int64_t scaled_value(int64_t number, int moment)
{
    return (int64_t)((uint64_t)(number * 10 + moment + 1) * 2654435761U >> 7 & 1023) - 511;
}

static bool is_solid(int64_t number, int64_t cells)
{
    return number % 7 == 1 && number < cells - 40;
}

static void poison_everything(const Block *block, double poison)
{
    const Buffer buffers[] = {STATE_BUFFERS(block->current)};
    for (int i = 0; i < COUNT_OF(buffers); i++) {
        void *bytes = malloc((size_t)buffers[i].bytes);
        for (int64_t k = 0; k < buffers[i].bytes * 8 / block->precision; k++) {
            if (block->precision == 32)
                ((float *)bytes)[k] = (float)poison;
            else
                ((double *)bytes)[k] = poison;
        }
        device_upload(block->device, QUEUE_COMPUTE, buffers[i], bytes, buffers[i].bytes);
        ASSERT_OK(device_finish(block->device, error));
        free(bytes);
    }
}

static int64_t number_of(const Block *block, int64_t offset)
{
    int64_t cell[3];
    box_cell_at(block->box, offset, cell);
    return box_offset(box_of_size(block->split.cells), cell);
}

static void write_cells(Bench *bench, Box box, const double *values)
{
    double *stored;
    ASSERT_OK(ALLOCATE(stored, box_cells(box) * MOMENTS, error));
    cell_format_encode(cell_format_of(bench->block.spec), values, box_cells(box), stored);
    ASSERT_OK(host_copy_upload(&bench->host_copy, &bench->block, box, stored, error));
    free(stored);
}

static void fill(Bench *bench, double poison)
{
    const Block *block = &bench->block;
    const int64_t cells = box_cells(box_of_size(block->split.cells));
    double *values;
    ASSERT_OK(ALLOCATE(values, box_cells(block->box) * MOMENTS, error));
    for (int64_t i = 0; i < box_cells(block->box) * MOMENTS; i++) {
        const int64_t number = number_of(block, i / MOMENTS);
        values[i] =
            is_solid(number, cells) ? poison : (double)scaled_value(number, (int)(i % MOMENTS)) / 1024;
    }
    poison_everything(block, poison);
    write_cells(bench, block->box, values);
    free(values);
}

static void open_bench(Bench *bench, const Comm *comm, const RunConfig *config, Device *device,
                       const int64_t size[3])
{
    char yaml[256];
    snprintf(
        yaml, sizeof yaml,
        "{wind: {speed: 1}, grid: {cell: 1}, run: {steps: 1}, tunnel: {min: [0, 0, 0], max: [%d, %d, %d],"
        " faces: {x: periodic, y: periodic, z: periodic}}}",
        (int)size[0], (int)size[1], (int)size[2]);
    *bench = (Bench){.job = rig_parse(comm, config, yaml)};
    Job *job = &bench->job;
    job->spec->model.precision = device_precision(device);
    ASSERT_OK(case_resolve(job->spec, (BodyMeasures){0}, &job->lattice, &job->notes, error));
    Block *block = &bench->block;
    *block = (Block){.comm = comm,
                     .device = device,
                     .spec = job->spec,
                     .lattice = job->lattice,
                     .split = partition_of(&job->spec->nest, comm->size, job->wishes).splits[0]};
    ASSERT_OK(block_create(block, error));
    ASSERT_OK(state_fields_create(block, error));
    uint8_t *solid;
    ASSERT_OK(ALLOCATE(solid, box_cells(block->box), error));
    for (int64_t i = 0; i < box_cells(block->box); i++)
        solid[i] = is_solid(number_of(block, i), box_cells(box_of_size(size)));
    ASSERT_OK(reducer_create(&bench->reducer, block, solid, error));
    ASSERT_OK(host_copy_create(&bench->host_copy, block, error));
    free(solid);
}

static void close_bench(Bench *bench)
{
    host_copy_free(&bench->host_copy, &bench->block);
    reducer_free(&bench->reducer, &bench->block);
    state_fields_free(&bench->block);
    block_free(&bench->block);
    job_close(&bench->job);
}

static Reduction reduce_all(Bench *bench)
{
    Reduction reduction;
    ASSERT_OK(reducer_run(&bench->reducer, &bench->block, true, &reduction, error));
    ASSERT_OK(comm_merge_reduction(bench->block.comm, &reduction, STATUS_OK, error));
    return reduction;
}

static void assert_sum(ExactSum sum, int64_t expected, int expected_bits)
{
    const Wide scaled = (Wide)expected * ((Wide)1 << (REDUCTION_BITS - expected_bits));
    assert_int_equal(sum.low, (uint64_t)scaled);
    assert_int_equal(sum.high, (uint64_t)(scaled >> 64));
}

static void check_sums(Bench *bench)
{
    const int64_t cells = box_cells(box_of_size(bench->block.split.cells));
    int64_t fluid = 0, squares = 0, density = 0, fastest = 0;
    int64_t square_min = INT64_MAX, square_max = -1, density_min = INT64_MAX, density_max = INT64_MIN;
    for (int64_t number = 0; number < cells; number++) {
        if (is_solid(number, cells))
            continue;
        int64_t square = 0;
        for (int k = UX; k <= UZ; k++)
            square += scaled_value(number, k) * scaled_value(number, k);
        fluid++;
        squares += square;
        density += scaled_value(number, DENSITY);
        fastest = square > square_max ? number : fastest;
        square_min = size_min(square_min, square);
        square_max = size_max(square_max, square);
        density_min = size_min(density_min, scaled_value(number, DENSITY));
        density_max = size_max(density_max, scaled_value(number, DENSITY));
    }
    const int precision = bench->block.precision;
    const double poisons[] = {nan(""), (double)FLT_MAX, -(double)FLT_MAX, 0.999};
    for (int i = 0; i < COUNT_OF(poisons); i++) {
        fill(bench, poisons[i]);
        const Reduction reduction = reduce_all(bench);
        assert_int_equal(reduction.fluid, fluid);
        assert_int_equal(reduction.not_finite + reduction.runaway, 0);
        assert_sum(reduction.speed_squared, squares, 20);
        assert_sum(reduction.density, density, 10);
        assert_int_equal(reduction.fastest, fastest);
        assert_true(ldexp(number_from_key(reduction.speed_squared_min, precision), 20) == (double)square_min);
        assert_true(ldexp(number_from_key(reduction.speed_squared_max, precision), 20) == (double)square_max);
        assert_true(ldexp(number_from_key(reduction.density_min, precision), 10) == (double)density_min);
        assert_true(ldexp(number_from_key(reduction.density_max, precision), 10) == (double)density_max);
    }
}

/* The grid's last 17 cells cover every lane of the widest vector; they take the moments in turn. */
static void check_bad_cells(Bench *bench)
{
    const Block *block = &bench->block;
    const Box whole = box_of_size(block->split.cells);
    const double values[] = {nan(""), -nan(""), HUGE_VAL, -HUGE_VAL, -1};
    fill(bench, nan(""));
    for (int64_t back = 0; back < size_min(17, box_cells(whole)); back++) {
        const int64_t number = box_cells(whole) - 1 - back;
        int64_t cell[3];
        box_cell_at(whole, number, cell);
        const Box own = box_intersection(box_round(cell, 0), block->box);
        for (int i = 0; i < COUNT_OF(values); i++) {
            const bool is_finite = isfinite(values[i]);
            double q[MOMENTS] = {0};
            q[(back + i) % (is_finite ? SXX : MOMENTS)] = values[i];
            write_cells(bench, own, q);
            const Reduction reduction = reduce_all(bench);
            assert_int_equal(reduction.not_finite, !is_finite);
            assert_int_equal(reduction.runaway, is_finite);
            assert_int_equal(reduction.first_bad, number);
        }
        write_cells(bench, own, (double[MOMENTS]){0});
    }
}

static void on_every_grid(const RunConfig *config, int precision, int least_ranks, void (*check)(Bench *))
{
    Comm world = comm_open(MPI_COMM_WORLD), comm;
    Binding binding = {0};
    Notes notes = {0};
    Device *device;
    ASSERT_OK(binding_choose(&world, config, &binding, &notes, error));
    ASSERT_OK(device_open(binding.backend, &binding.own.device,
                          (DeviceSettings){precision, 1 + world.rank % 2, world.rank,
                                           .definitions = "#define HAS_WALL_MODEL 0\n"},
                          &device, &notes, error));
    for (int ranks = (int)size_min(least_ranks, world.size); ranks <= world.size; ranks++) {
        if (!rig_first_ranks(ranks, &comm))
            continue;
        for (int i = 0; i < COUNT_OF(awkward_sizes); i++) {
            Bench bench;
            open_bench(&bench, &comm, config, device, awkward_sizes[i]);
            check(&bench);
            close_bench(&bench);
        }
        comm_close(&comm);
    }
    device_close(device);
    binding_free(&binding);
    comm_close(&world);
}

static void sums_extremes_and_counts_are_exact(void **state)
{
    on_every_grid(*state, 32, 1, check_sums);
    on_every_grid(*state, 64, 8, check_sums);
}

static void each_bad_value_is_counted_once(void **state)
{
    on_every_grid(*state, 32, 8, check_bad_cells);
    on_every_grid(*state, 64, 8, check_bad_cells);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_extremes_and_counts_are_exact),
        cmocka_unit_test(each_bad_value_is_counted_once),
    };
    return rig_main(argc, argv, tests, COUNT_OF(tests));
}
