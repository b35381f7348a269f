#include "output/core/init_from_checkpoint.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "case/site.h"
#include "output/core/migration.h"
#include "solver/block/cell_format.h"

enum { PIECE_CELLS = 1 << 17 };

typedef double Cell[MOMENTS];

/* nu_tilde is carried over if both the source and the run have it. */
typedef struct {
    StoredArray *levels;   /* of the source, or NULL */
    double ambient, scale; /* a source's value v adds (v - ambient) * scale to the run's ambient value */
    double *values;        /* for each of the piece's cells */
    char *stored;          /* for each of the source's cells that are at hand */
} NuTilde;

typedef struct {
    const Run *run;
    Checkpoint source;
    StoredArray *moments; /* of each level */
    CellFormat format;

    int from, to; /* the current levels of the source and of the run */
    const Grid *from_grid, *to_grid;
    Cell offset, scale; /* a source's value v becomes (v - offset) * scale */

    Box piece; /* of the run's cells */
    Cell *cells;
    bool *is_open; /* for each: it is the rank's own, and no finer level of the source has given it */
    char *stored;  /* DATASET_PIECE_BYTES of the source's cells */
    NuTilde nu_tilde;
} Resampling;

/* start.from names a result folder, or a checkpoint itself. */
static Status locate(const Run *run, bool *is_folder, Error *error)
{
    const char *from = run->spec->start.from;
    struct stat about, own;
    *is_folder = stat(from, &about) == 0 && S_ISDIR(about.st_mode);
    if (stat(*is_folder ? folder_path(from, CHECKPOINT_NAME, "").text : from, &about) != 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: start.from: no checkpoint at %s: %s", run->spec->path, from,
                    strerror(errno));
    if (run->folder && stat(folder_path(run->folder, CHECKPOINT_NAME, "").text, &own) == 0 &&
        own.st_dev == about.st_dev && own.st_ino == about.st_ino)
        return FAIL(
            error, STATUS_BAD_INPUT,
            "%s: start.from: this run would replace the checkpoint that it starts from; choose another --out",
            run->spec->path);
    return STATUS_OK;
}

static Status open_levels(Resampling *resampling, const char *name, int element_bytes, StoredArray **levels,
                          Error *error)
{
    const Nest *nest = &resampling->source.spec->nest;
    TRY(comm_agree(resampling->run->comm, ALLOCATE(*levels, nest_levels(nest), error), error));
    for (int level = 0; level < nest_levels(nest); level++) {
        const StateArray shape = {.name = name,
                                  .level = level,
                                  .element_bytes = element_bytes,
                                  .brick_grid = nest_levels(nest) > 1 ? &nest->grids[level] : NULL};
        TRY(stored_array_open(&resampling->source, &shape, &(*levels)[level], error));
    }
    return STATUS_OK;
}

static Status open_source(Resampling *resampling, const char *folder, const char *name, Error *error)
{
    const Run *run = resampling->run;
    Checkpoint *source = &resampling->source;
    TRY(checkpoint_open(source, run->comm, folder, name, error));
    TRY(checkpoint_verify(source, error));
    resampling->format = cell_format_of(source->spec);
    TRY(open_levels(resampling, "moments", cell_format_bytes(resampling->format, MOMENTS),
                    &resampling->moments, error));
    if (!wall_model_is_used(run->spec) || migration_lacks_array(source, &(StateArray){.name = "nu_tilde"}))
        return STATUS_OK;
    return open_levels(resampling, "nu_tilde", cell_format_bytes(cell_format_of_reals(source->spec), 1),
                       &resampling->nu_tilde.levels, error);
}

/* The flow keeps its shape: velocity over wind.speed, and the pressure coefficient. */
static void find_scales(Resampling *resampling)
{
    const Run *run = resampling->run;
    const Case *before = resampling->source.spec;
    const double unit = resampling->source.speed_unit, cell = resampling->from_grid->cell;
    const double speed = run->lattice->flow_speed / (case_flow_speed(before) / unit);

    /* After a collision S = -2/3 (tau - 1) times the rate of strain, so near tau = 1 it tells nothing. */
    const double old_response = 3 * (before->fluid.kinematic_viscosity / (unit * cell)) - 0.5;
    const double new_response =
        3 * (run->lattice->viscosity * nest_substeps(&run->spec->nest, resampling->to)) - 0.5;
    const double response = new_response == old_response ? 1
                            : fabs(old_response) > 0.05  ? new_response / old_response
                                                         : 0;

    resampling->scale[DENSITY] = speed * speed;
    for (int axis = 0; axis < 3; axis++) {
        resampling->offset[UX + axis] = 0.5 * before->fluid.acceleration.v[axis] * (cell / unit / unit);
        resampling->scale[UX + axis] = speed;
    }
    for (int k = SXX; k < MOMENTS; k++)
        resampling->scale[k] = speed * response * (resampling->to_grid->cell / cell);
    resampling->nu_tilde.ambient =
        wall_model_ambient_nu_tilde(before->fluid.kinematic_viscosity / (unit * cell));
    resampling->nu_tilde.scale = speed * cell / resampling->to_grid->cell;
    if (run->spec->dimensions == 2 && before->dimensions == 3)
        resampling->scale[UZ] = resampling->scale[SXZ] = resampling->scale[SYZ] = 0;
}

/* A cell centre in the source's cells, clamped to its tunnel. A 2D run samples a 3D source at mid-span. */
static double place_in_source(const Resampling *resampling, int axis, int64_t index)
{
    const Grid *source = resampling->from_grid;
    if (axis == 2 && resampling->run->spec->dimensions == 2)
        return (double)(source->cells[axis] - 1) / 2;
    const double place =
        (grid_centre(resampling->to_grid, axis, index) - source->origin.v[axis]) / source->cell - 0.5;
    const double snapped = fabs(place - round(place)) < 1e-6 ? round(place) : place;
    return fmin(fmax(snapped, 0), (double)(source->cells[axis] - 1));
}

/* Whether the source's level gives the flow in any of these cells. Mixing levels where they overlap would
 * launch an acoustic wave, so a level of the run's cell size also gives its coarse-fine buffer, and a finer
 * one only the cells that are hidden on the next. */
static bool supplies(const Resampling *resampling, Box cells)
{
    const Nest *nest = &resampling->source.spec->nest;
    const int level = resampling->from;
    const double ratio = resampling->from_grid->cell / resampling->to_grid->cell;
    int64_t first = -1;
    if (fabs(ratio - 1) < GRID_TOLERANCE)
        return region_next_within(&nest->regions[level].active, cells, &first);
    if (ratio < 1 && level < nest_coarsest(nest))
        return region_next_within(nest_hidden(nest, level + 1), box_halved(cells), &first);
    return region_next_within(&nest->regions[level].extent, cells, &first);
}

static Box needed_for(const Resampling *resampling, Box cells)
{
    Box needed;
    for (int axis = 0; axis < 3; axis++) {
        needed.lo[axis] = (int64_t)floor(place_in_source(resampling, axis, cells.lo[axis]));
        needed.hi[axis] = (int64_t)ceil(place_in_source(resampling, axis, cells.hi[axis] - 1)) + 1;
    }
    return needed;
}

static bool is_solid(const char *stored, int bytes)
{
    return stored[0] == 0 && memcmp(stored, stored + 1, (size_t)bytes - 1) == 0;
}

/* Of a source's cell's nu_tilde, over its ambient value. */
static double stored_excess(const Resampling *resampling, int64_t offset)
{
    const CellFormat format = cell_format_of_reals(resampling->source.spec);
    double value;
    cell_format_decode_cell(format, resampling->nu_tilde.stored, offset, 1, &value);
    return value - resampling->nu_tilde.ambient;
}

/* Trilinear, over the corners that were stored fluid. Where none was, the fluid stays at rest. */
static void add_interpolated(const Resampling *resampling, Box needed, const double place[3], int64_t offset)
{
    const int bytes = cell_format_bytes(resampling->format, MOMENTS);
    Cell sum = {0}, values;
    const NuTilde *nu_tilde = &resampling->nu_tilde;
    double total = 0, excess = 0;
    for (int corner = 0; corner < 8; corner++) {
        int64_t at[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = (int64_t)place[axis] + (corner >> axis & 1);
            weight *= 1 - fabs(place[axis] - (double)at[axis]);
        }
        const char *stored = resampling->stored + (weight > 0 ? box_offset(needed, at) : 0) * bytes;
        if (weight == 0 || is_solid(stored, bytes))
            continue;
        cell_format_decode_cell(resampling->format, stored, 0, MOMENTS, values);
        for (int k = 0; k < MOMENTS; k++)
            sum[k] += weight * values[k];
        excess += nu_tilde->levels ? weight * stored_excess(resampling, box_offset(needed, at)) : 0;
        total += weight;
    }
    for (int k = 0; k < MOMENTS && total > 0; k++)
        resampling->cells[offset][k] += (sum[k] / total - resampling->offset[k]) * resampling->scale[k];
    if (nu_tilde->levels && total > 0)
        nu_tilde->values[offset] = fmax(nu_tilde->values[offset] + excess / total * nu_tilde->scale, 0);
}

static void fill_cell(const Resampling *resampling, Box needed, const int64_t cell[3])
{
    const int64_t offset = box_offset(resampling->piece, cell);
    if (!resampling->is_open[offset])
        return;
    double place[3];
    int64_t nearest[3];
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = place_in_source(resampling, axis, cell[axis]);
        nearest[axis] = (int64_t)(place[axis] + 0.5);
    }
    if (!supplies(resampling, box_round(nearest, 0)))
        return;
    add_interpolated(resampling, needed, place, offset);
    resampling->is_open[offset] = false;
}

/* However much finer the source is, what half of the cells need of it fits the buffer in the end. */
static void fill_box(Resampling *resampling, Box cells)
{
    const Box needed = needed_for(resampling, cells);
    if (!supplies(resampling, needed))
        return;
    if (box_cells(needed) > DATASET_PIECE_BYTES / cell_format_bytes(resampling->format, MOMENTS)) {
        const int axis = box_length(cells, 2) > 1 ? 2 : box_length(cells, 1) > 1 ? 1 : 0;
        Box low = cells, high = cells;
        low.hi[axis] = high.lo[axis] = (cells.lo[axis] + cells.hi[axis]) / 2;
        fill_box(resampling, low);
        fill_box(resampling, high);
        return;
    }
    stored_array_read(&resampling->source, &resampling->moments[resampling->from], needed,
                      resampling->stored);
    if (resampling->nu_tilde.levels)
        stored_array_read(&resampling->source, &resampling->nu_tilde.levels[resampling->from], needed,
                          resampling->nu_tilde.stored);
#pragma omp parallel for
    for (int64_t i = 0; i < box_cells(cells); i++) {
        int64_t cell[3];
        box_cell_at(cells, i, cell);
        fill_cell(resampling, needed, cell);
    }
}

static Status fill_piece(void *self, const Region *own, Error *error)
{
    Resampling *resampling = self;
    const Nest *nest = &resampling->source.spec->nest;
    Solver *solver = resampling->run->solver;
    const Box piece = resampling->piece = region_bounds(own);
    memset(resampling->is_open, 0, (size_t)box_cells(piece));
    for (RegionCursor at = {0}; region_next_cell(own, &at);)
        resampling->is_open[box_offset(piece, at.cell)] = true;
    TRY(solver_read_moments(solver, resampling->to, STATE_PRESENT, piece, *resampling->cells, error));
    if (resampling->nu_tilde.levels)
        TRY(solver_read_nu_tilde(solver, resampling->to, piece, resampling->nu_tilde.values, error));
    for (int level = 0; level < nest_levels(nest); level++) {
        resampling->from = level;
        resampling->from_grid = &nest->grids[level];
        find_scales(resampling);
        if (memchr(resampling->is_open, true, (size_t)box_cells(piece)))
            fill_box(resampling, piece);
    }
    if (resampling->nu_tilde.levels)
        TRY(solver_write_nu_tilde(solver, resampling->to, piece, resampling->nu_tilde.values, error));
    return solver_write_moments(solver, resampling->to, piece, *resampling->cells, error);
}

static Status interpolate_all(Resampling *resampling, Error *error)
{
    const Run *run = resampling->run;
    const Nest *nest = &run->spec->nest;
    const bool is_tiled = nest_levels(nest) > 1 || nest_levels(&resampling->source.spec->nest) > 1;
    TRY(ALLOCATE(resampling->cells, PIECE_CELLS, error));
    TRY(ALLOCATE(resampling->is_open, PIECE_CELLS, error));
    TRY(ALLOCATE(resampling->stored, DATASET_PIECE_BYTES, error));
    if (resampling->nu_tilde.levels) {
        const int64_t most_stored = DATASET_PIECE_BYTES / cell_format_bytes(resampling->format, MOMENTS);
        TRY(ALLOCATE(resampling->nu_tilde.values, PIECE_CELLS, error));
        TRY(ALLOCATE(resampling->nu_tilde.stored, most_stored * resampling->nu_tilde.levels->element_bytes,
                     error));
    }
    for (int level = 0; level < nest_levels(nest); level++) {
        resampling->to = level;
        resampling->to_grid = &nest->grids[level];
        TRY(stored_array_visit(solver_own_cells(run->solver, level, false), is_tiled, PIECE_CELLS, fill_piece,
                               resampling, error));
    }
    return STATUS_OK;
}

/* `notes` may be NULL. */
static Status resample(const Run *run, const char *folder, const char *name, Notes *notes, Error *error)
{
    Resampling resampling = {.run = run};
    Status status = open_source(&resampling, folder, name, error);
    if (status == STATUS_OK)
        status = comm_agree(run->comm, interpolate_all(&resampling, error), error);
    if (status == STATUS_OK)
        status = checkpoint_agree(&resampling.source, error);
    if (status == STATUS_OK)
        solver_start_as_written(run->solver);
    if (status == STATUS_OK && notes) {
        notes_add(notes, NOTE_NOTICE, "starting from step %" PRId64 " of %s, with cells of %.4g m",
                  resampling.source.step, run->spec->start.from, resampling.source.spec->grid.cell);
        if (site_turn(run->spec) != site_turn(resampling.source.spec))
            notes_add(
                notes, NOTE_WARNING,
                "start.from had another wind.direction, so its wakes lie in the wrong places until the wind "
                "has crossed the site; begin the means after that");
    }
    checkpoint_close(&resampling.source);
    free(resampling.moments);
    free(resampling.cells);
    free(resampling.is_open);
    free(resampling.stored);
    free(resampling.nu_tilde.levels);
    free(resampling.nu_tilde.values);
    free(resampling.nu_tilde.stored);
    return status;
}

Status init_from_checkpoint(const Run *run, Notes *notes, Error *error)
{
    const char *from = run->spec->start.from, *slash = strrchr(from, '/'); /* the path is absolute */
    bool is_folder;
    TRY(comm_agree(run->comm, locate(run, &is_folder, error), error));
    FilePath folder;
    snprintf(folder.text, sizeof folder.text, "%.*s", is_folder ? PATH_MAX : (int)size_max(slash - from, 1),
             from);
    return resample(run, folder.text, is_folder ? CHECKPOINT_NAME : slash + 1, notes, error);
}

Status init_from_coarse_grid(const Run *run, Error *error)
{
    return resample(run, run->folder, CHECKPOINT_NAME, NULL, error);
}
