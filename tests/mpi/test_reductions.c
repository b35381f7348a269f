/* Reductions see each owned fluid cell once, and nothing else: not padding, ghosts, halos, solids, or
 * the cells of a level that another level owns. */
#include "rig.h"

#include <float.h>
#include <stdlib.h>

#include "base/memory.h"
#include "solver/block/number.h"
#include "solver/state_fields.h"
#include "solver/subdomain.h"

__extension__ typedef __int128 Wide;

#define PERIODIC(size)                                                                                       \
    "{wind: {speed: 1}, grid: {cell: 1}, run: {steps: 1}, tunnel: {min: [0, 0, 0], max: [" size              \
    "], faces: {x: periodic, y: periodic, z: periodic}}}"

/* Both levels end part-way through bricks. */
static const char cornered[] =
    "{wind: {speed: 1}, run: {steps: 1}, tunnel: {min: [0, 0, 0], max: [34, 22, 18]},"
    " grid: {cell: 1, levels: 2, refine: {corner: {min: [0, 0, 0], max: [14, 10, 10]}}}}";

static const char *const awkward_grids[] = {
    PERIODIC("3, 1, 1"), PERIODIC("31, 7, 5"), PERIODIC("129, 129, 1"), PERIODIC("257, 3, 17"), cornered,
    rig_ringed};

enum { WIDEST_VECTOR = 16 };

/* One level of a grid. */
typedef struct {
    const Job *job;
    Subdomain subdomain;
    VoxelSet owned;                    /* over all ranks */
    int64_t probes[WIDEST_VECTOR + 1]; /* numbers of fluid cells, falling, that cover every lane */
    int probe_count;
} Bench;

/* Values are whole multiples of 2^-10, so the test's own sums are exact in integers. */
static int64_t scaled_value(int64_t number, int moment)
{
    return (int64_t)((uint64_t)(number * 10 + moment + 1) * 2654435761U >> 7 & 1023) - 511;
}

static int64_t number_of(const Bench *bench, const int64_t cell[3])
{
    return nest_number(&bench->job->spec->nest, bench->subdomain.block.level, cell);
}

/* Besides those of the bodies. */
static bool is_made_solid(const Bench *bench, const int64_t cell[3])
{
    const int64_t number = number_of(bench, cell);
    return number % 7 == 1 && number < bench->probes[bench->probe_count - 1];
}

static bool is_counted(const Bench *bench, const int64_t cell[3])
{
    return voxel_set_is_fluid(&bench->owned, cell) && !is_made_solid(bench, cell);
}

/* The last cells of a box; or the last at each place in a layer of a brick. */
static void choose_probes(Bench *bench)
{
    const Block *block = &bench->subdomain.block;
    const Box whole = box_of_size(block->grid->cells);
    bool is_taken[BRICK_SIDE][BRICK_SIDE] = {{false}};
    for (int64_t i = box_cells(whole) - 1; i >= 0 && bench->probe_count < COUNT_OF(bench->probes); i--) {
        int64_t cell[3];
        box_cell_at(whole, i, cell);
        bool *taken = &is_taken[cell[1] % BRICK_SIDE][cell[0] % BRICK_SIDE];
        if (*taken || !voxel_set_is_fluid(&bench->owned, cell))
            continue;
        *taken = block_has_bricks(block);
        bench->probes[bench->probe_count++] = number_of(bench, cell);
    }
    assert_true(bench->probe_count >= size_min(WIDEST_VECTOR, box_cells(whole)));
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

static void write_cells(Bench *bench, const Region *region, const double *values)
{
    const StateCells cells = state_cells(&bench->subdomain.block, region->boxes, region->count);
    ASSERT_OK(host_copy_write(&bench->subdomain.host_copy, &cells, values, error));
}

static void fill(Bench *bench, double poison)
{
    const Block *block = &bench->subdomain.block;
    double *values;
    ASSERT_OK(ALLOCATE(values, region_cells(&block->cells.own) * MOMENTS, error));
    double *value = values;
    for (RegionCursor at = {0}; region_next_cell(&block->cells.own, &at);) {
        const bool counts = is_counted(bench, at.cell);
        const int64_t number = number_of(bench, at.cell);
        for (int k = 0; k < MOMENTS; k++)
            *value++ = counts ? (double)scaled_value(number, k) / 1024 : poison;
    }
    poison_everything(block, poison);
    write_cells(bench, &block->cells.own, values);
    free(values);
}

static void open_bench(Bench *bench, const Job *job, Device *device, int level)
{
    *bench = (Bench){.job = job, .subdomain.block = rig_block(job, device, level)};
    Subdomain *subdomain = &bench->subdomain;
    Block *block = &subdomain->block;
    ASSERT_OK(block_create(block, error));
    ASSERT_OK(state_fields_create(subdomain, error));
    ASSERT_OK(voxel_set_create(job->scene, level, &block_regions(block)->owned, &bench->owned, error));
    choose_probes(bench);
    for (RegionCursor at = {0}; region_next_cell(&block->cells.own, &at);) {
        const int64_t index = block_index(block, at.cell);
        if (index != NO_CELL && is_made_solid(bench, at.cell))
            block->is_fluid[index / 8] &= (uint8_t) ~(1U << index % 8);
    }
    ASSERT_OK(reducer_create(&subdomain->reducer, block, error));
    ASSERT_OK(host_copy_create(&subdomain->host_copy, block, error));
}

static void close_bench(Bench *bench)
{
    Subdomain *subdomain = &bench->subdomain;
    host_copy_free(&subdomain->host_copy);
    reducer_free(&subdomain->reducer, &subdomain->block);
    state_fields_free(subdomain);
    block_free(&subdomain->block);
    voxel_set_free(&bench->owned);
}

static Reduction reduce_all(Bench *bench)
{
    Reduction reduction;
    ASSERT_OK(reducer_run(&bench->subdomain.reducer, &bench->subdomain.block, true, &reduction, error));
    ASSERT_OK(comm_merge_reduction(bench->job->comm, &reduction, STATUS_OK, error));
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
    const Block *block = &bench->subdomain.block;
    const int64_t volume = INT64_C(1) << block->spec->dimensions * block->level;
    Box whole = box_of_size(block->grid->cells);
    const Region cells = region_view(&whole);
    int64_t fluid = 0, squares = 0, density = 0, fastest = 0;
    int64_t square_min = INT64_MAX, square_max = -1, density_min = INT64_MAX, density_max = INT64_MIN;
    for (RegionCursor at = {0}; region_next_cell(&cells, &at);) {
        if (!is_counted(bench, at.cell))
            continue;
        const int64_t number = number_of(bench, at.cell);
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
    const int precision = block->precision;
    const double poisons[] = {nan(""), (double)FLT_MAX, -(double)FLT_MAX, 0.999};
    for (int i = 0; i < COUNT_OF(poisons); i++) {
        fill(bench, poisons[i]);
        const Reduction reduction = reduce_all(bench);
        assert_int_equal(reduction.fluid, fluid);
        assert_int_equal(reduction.volume, fluid * volume);
        assert_int_equal(reduction.not_finite + reduction.runaway, 0);
        assert_sum(reduction.speed_squared, squares * volume, 20);
        assert_sum(reduction.density, density * volume, 10);
        assert_int_equal(reduction.fastest, fastest);
        assert_true(ldexp(number_from_key(reduction.speed_squared_min, precision), 20) == (double)square_min);
        assert_true(ldexp(number_from_key(reduction.speed_squared_max, precision), 20) == (double)square_max);
        assert_true(ldexp(number_from_key(reduction.density_min, precision), 10) == (double)density_min);
        assert_true(ldexp(number_from_key(reduction.density_max, precision), 10) == (double)density_max);
    }
}

/* The probes take the moments in turn. */
static void check_bad_cells(Bench *bench)
{
    const double values[] = {nan(""), -nan(""), HUGE_VAL, -HUGE_VAL, -1};
    fill(bench, nan(""));
    for (int probe = 0; probe < bench->probe_count; probe++) {
        const int64_t number = bench->probes[probe];
        int64_t cell[3];
        nest_cell_of_number(&bench->job->spec->nest, number, cell);
        Box box = box_round(cell, 0);
        const Region own =
            region_contains(&bench->subdomain.block.cells.own, cell) ? region_view(&box) : (Region){0};
        for (int i = 0; i < COUNT_OF(values); i++) {
            const bool is_finite = isfinite(values[i]);
            double q[MOMENTS] = {0};
            q[(probe + i) % (is_finite ? SXX : MOMENTS)] = values[i];
            write_cells(bench, &own, q);
            const Reduction reduction = reduce_all(bench);
            assert_int_equal(reduction.not_finite, !is_finite);
            assert_int_equal(reduction.runaway, is_finite);
            assert_int_equal(reduction.first_bad, number);
        }
        write_cells(bench, &own, (double[MOMENTS]){0});
    }
}

static void on_every_level(Job *job, Device *device, void (*check)(Bench *))
{
    job->spec->model.precision = device_precision(device);
    ASSERT_OK(job_resolve(job, error));
    ASSERT_OK(job_divide_grid(job, error));
    for (int level = 0; level < nest_levels(&job->spec->nest); level++) {
        Bench bench;
        open_bench(&bench, job, device, level);
        check(&bench);
        close_bench(&bench);
    }
}

static void on_every_grid(const RunConfig *config, int precision, int least_ranks, void (*check)(Bench *))
{
    Comm world = comm_open(MPI_COMM_WORLD), comm;
    Binding binding = {0};
    Notes notes = {0};
    Device *device;
    ASSERT_OK(binding_choose(&world, config, &binding, &notes, error));
    ASSERT_OK(device_open(
        binding.backend, &binding.own.device,
        (DeviceSettings){precision, 1 + world.rank % 2, world.rank,
                         .macros = {"#define HAS_2D 0\n#define HAS_3D 0\n#define HAS_TURNING 0\n"}},
        &device, &notes, error));
    for (int ranks = (int)size_min(least_ranks, world.size); ranks <= world.size; ranks++) {
        if (!rig_first_ranks(ranks, &comm))
            continue;
        for (int i = 0; i < COUNT_OF(awkward_grids); i++) {
            Job job = rig_parse(&comm, config, awkward_grids[i]);
            on_every_level(&job, device, check);
            job_close(&job);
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
