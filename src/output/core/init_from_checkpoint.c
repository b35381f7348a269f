#include "output/core/init_from_checkpoint.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "output/core/checkpoint.h"
#include "solver/block/cell_format.h"

enum { PIECE_CELLS = 1 << 17 };

typedef double Cell[MOMENTS];

typedef struct {
    Checkpoint source;
    Variable moments[NEST_MAX_ZONES];
    CellFormat format;

    int from, to; /* the current zones of the source and of the run */
    const Grid *from_grid, *to_grid;
    Cell offset, scale; /* a source's value v becomes (v - offset) * scale */
    Cell *cells;        /* of one piece */
} Interpolation;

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

static Status open_source(Interpolation *interpolation, const Run *run, Error *error)
{
    const char *from = run->spec->start.from, *slash = strrchr(from, '/'); /* the path is absolute */
    bool is_folder;
    TRY(comm_agree(run->comm, locate(run, &is_folder, error), error));
    FilePath folder;
    snprintf(folder.text, sizeof folder.text, "%.*s", is_folder ? PATH_MAX : (int)size_max(slash - from, 1),
             from);
    Checkpoint *source = &interpolation->source;
    TRY(checkpoint_open(source, run->comm, folder.text, is_folder ? CHECKPOINT_NAME : slash + 1, error));
    TRY(checkpoint_verify(source, error));
    interpolation->format = cell_format_of(source->spec);
    for (int zone = 0; zone < source->spec->nest.count; zone++) {
        Variable *moments = &interpolation->moments[zone];
        const Box cells = nest_stepped(&source->spec->nest, zone);
        TRY(checkpoint_find(source, "moments", zone, moments, error));
        if (moments->element_bytes != cell_format_bytes(interpolation->format, MOMENTS) ||
            box_cells(box_intersection(cells, moments->extent)) != box_cells(cells))
            return FAIL(error, STATUS_BAD_INPUT, "%s: the checkpoint is damaged, in 'moments'",
                        source->path.text);
    }
    return STATUS_OK;
}

/* The flow keeps its shape: velocity over wind.speed, and the pressure coefficient. */
static void find_scales(Interpolation *interpolation, const Run *run)
{
    const Case *before = interpolation->source.spec;
    const double unit = interpolation->source.speed_unit, cell = interpolation->from_grid->cell;
    const double speed = run->lattice->wind_speed / (before->wind.speed / unit);

    /* After a collision S = -2/3 (tau - 1) times the rate of strain, so near tau = 1 it tells nothing. */
    const double old_response = 3 * (before->fluid.kinematic_viscosity / (unit * cell)) - 0.5;
    const double new_response =
        3 * (run->lattice->viscosity * nest_substeps(&run->spec->nest, interpolation->to)) - 0.5;
    const double response = new_response == old_response ? 1
                            : fabs(old_response) > 0.05  ? new_response / old_response
                                                         : 0;

    interpolation->scale[DENSITY] = speed * speed;
    for (int axis = 0; axis < 3; axis++) {
        interpolation->offset[UX + axis] = 0.5 * before->fluid.acceleration.v[axis] * (cell / unit / unit);
        interpolation->scale[UX + axis] = speed;
    }
    for (int k = SXX; k < MOMENTS; k++)
        interpolation->scale[k] = speed * response * (interpolation->to_grid->cell / cell);
    if (run->spec->dimensions == 2 && before->dimensions == 3)
        interpolation->scale[UZ] = interpolation->scale[SXZ] = interpolation->scale[SYZ] = 0;
}

/* A cell centre in the source's index space, clamped to the stored cells. A 2D run samples a 3D source at
 * mid-span. */
static double place_in_source(const Interpolation *interpolation, const Case *spec, int axis, int64_t index)
{
    const Grid *source = interpolation->from_grid;
    if (axis == 2 && spec->dimensions == 2)
        return (double)(source->cells[axis] - 1) / 2;
    const double place =
        (grid_centre(interpolation->to_grid, axis, index) - source->origin.v[axis]) / source->cell - 0.5;
    const double snapped = fabs(place - round(place)) < 1e-6 ? round(place) : place;
    const Box stored = nest_stepped(&interpolation->source.spec->nest, interpolation->from);
    return fmin(fmax(snapped, (double)stored.lo[axis]), (double)(stored.hi[axis] - 1));
}

/* The cells to take from a source zone. Mixing levels where they overlap would launch an acoustic wave, so a
 * zone of the run's cell size also supplies its coarse-fine buffer, and a finer one only the cells that are
 * hidden in its parent. */
static Box source_cells(const Interpolation *interpolation, int zone)
{
    const Nest *nest = &interpolation->source.spec->nest;
    const double ratio = nest_grid(nest, zone)->cell / interpolation->to_grid->cell;
    if (fabs(ratio - 1) < GRID_TOLERANCE)
        return nest_stepped(nest, zone);
    return ratio < 1 && zone > 0 ? box_doubled(nest_hidden(nest, zone)) : nest->zones[zone].cells;
}

/* The run's cells whose centres lie in those. At a tunnel face, the range extends to the end of the run's
 * grid. */
static Box cells_within(const Interpolation *interpolation, const Case *spec, int zone)
{
    const Nest *nest = &interpolation->source.spec->nest;
    const Grid *from = nest_grid(nest, zone), *to = interpolation->to_grid;
    const Box cells = source_cells(interpolation, zone);
    Box within = box_of_size(to->cells);
    for (int axis = 0; axis < spec->dimensions; axis++) {
        for (int side = 0; side < 2; side++) {
            const double edge =
                from->origin.v[axis] + (double)(side ? cells.hi : cells.lo)[axis] * from->cell;
            const double first_beyond = ceil((edge - to->origin.v[axis]) / to->cell - 0.5);
            if (nest_has_interface(nest, zone, axis, side))
                (side ? within.hi : within.lo)[axis] =
                    (int64_t)fmin(fmax(first_beyond, 0), (double)to->cells[axis]);
        }
    }
    if (spec->dimensions == 2 && from->cells[2] > 1 &&
        (2 * cells.lo[2] > from->cells[2] || 2 * cells.hi[2] <= from->cells[2]))
        within.hi[2] = 0;
    return within;
}

static Box needed_for(const Interpolation *interpolation, const Case *spec, Box piece)
{
    Box needed;
    for (int axis = 0; axis < 3; axis++) {
        needed.lo[axis] = (int64_t)floor(place_in_source(interpolation, spec, axis, piece.lo[axis]));
        needed.hi[axis] = (int64_t)ceil(place_in_source(interpolation, spec, axis, piece.hi[axis] - 1)) + 1;
    }
    return needed;
}

/* However much finer the source is, what a piece needs of it fits the dataset's buffer. */
static Box choose_piece(const Interpolation *interpolation, const Run *run, Box cells, int64_t offset)
{
    const int64_t room = DATASET_PIECE_BYTES / cell_format_bytes(interpolation->format, MOMENTS);
    for (int64_t most = PIECE_CELLS;; most /= 2) {
        const Box piece = box_piece(cells, offset, most);
        if (box_cells(needed_for(interpolation, run->spec, piece)) <= room)
            return piece;
    }
}

static bool is_solid(const char *stored, int bytes)
{
    return stored[0] == 0 && memcmp(stored, stored + 1, (size_t)bytes - 1) == 0;
}

/* Trilinear, over the corners that were fluid. Where none was, the fluid stays at rest. */
static void add_interpolated(const Interpolation *interpolation, Box needed, const double place[3], Cell cell)
{
    const int bytes = cell_format_bytes(interpolation->format, MOMENTS);
    Cell sum = {0}, values;
    double total = 0;
    for (int corner = 0; corner < 8; corner++) {
        int64_t at[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = (int64_t)place[axis] + (corner >> axis & 1);
            weight *= 1 - fabs(place[axis] - (double)at[axis]);
        }
        const char *stored = (const char *)interpolation->source.file.piece +
                             (weight > 0 ? box_offset(needed, at) : 0) * bytes;
        if (weight == 0 || is_solid(stored, bytes))
            continue;
        cell_format_decode(interpolation->format, stored, 1, MOMENTS, values);
        for (int k = 0; k < MOMENTS; k++)
            sum[k] += weight * values[k];
        total += weight;
    }
    for (int k = 0; k < MOMENTS && total > 0; k++)
        cell[k] += (sum[k] / total - interpolation->offset[k]) * interpolation->scale[k];
}

static bool is_in_any(const Box *boxes, int count, const int64_t cell[3])
{
    for (int i = 0; i < count; i++)
        if (box_contains(boxes[i], cell))
            return true;
    return false;
}

/* Leaves out the cells that a finer zone of the source will give. */
static Status fill_piece(const Interpolation *interpolation, const Run *run, Box piece, Box needed,
                         Error *error)
{
    const Nest *nest = &interpolation->source.spec->nest;
    Box finer[NEST_MAX_ZONES];
    int finer_count = 0;
    for (int zone = interpolation->from; nest_next_child(nest, interpolation->from, &zone);)
        finer[finer_count++] = cells_within(interpolation, run->spec, zone);
    TRY(solver_read_moments(run->solver, interpolation->to, STATE_PRESENT, piece, *interpolation->cells,
                            error));
#pragma omp parallel for
    for (int64_t i = 0; i < box_cells(piece); i++) {
        int64_t cell[3];
        double place[3];
        box_cell_at(piece, i, cell);
        if (is_in_any(finer, finer_count, cell))
            continue;
        for (int axis = 0; axis < 3; axis++)
            place[axis] = place_in_source(interpolation, run->spec, axis, cell[axis]);
        add_interpolated(interpolation, needed, place, interpolation->cells[i]);
    }
    return solver_write_moments(run->solver, interpolation->to, piece, *interpolation->cells, error);
}

static Status interpolate_zone(Interpolation *interpolation, const Run *run, int from, int to, Error *error)
{
    Dataset *file = &interpolation->source.file;
    interpolation->from = from;
    interpolation->to = to;
    interpolation->from_grid = nest_grid(&interpolation->source.spec->nest, from);
    interpolation->to_grid = nest_grid(&run->spec->nest, to);
    find_scales(interpolation, run);
    const Box cells =
        box_intersection(solver_voxels(run->solver, to)->box, cells_within(interpolation, run->spec, from));
    for (int64_t offset = 0; offset < box_cells(cells);) {
        const Box piece = choose_piece(interpolation, run, cells, offset);
        const Box needed = needed_for(interpolation, run->spec, piece);
        dataset_get(file, &interpolation->moments[from], needed, file->piece);
        TRY(fill_piece(interpolation, run, piece, needed, error));
        offset += box_cells(piece);
    }
    return STATUS_OK;
}

static Status interpolate_all(Interpolation *interpolation, const Run *run, Error *error)
{
    TRY(ALLOCATE(interpolation->cells, PIECE_CELLS, error));
    for (int to = 0; to < run->spec->nest.count; to++)
        for (int from = 0; from < interpolation->source.spec->nest.count; from++)
            TRY(interpolate_zone(interpolation, run, from, to, error));
    return STATUS_OK;
}

Status init_from_checkpoint(const Run *run, Notes *notes, Error *error)
{
    Interpolation interpolation = {0};
    Status status = open_source(&interpolation, run, error);
    if (status == STATUS_OK)
        status = comm_agree(run->comm, interpolate_all(&interpolation, run, error), error);
    if (status == STATUS_OK)
        status = checkpoint_agree(&interpolation.source, error);
    if (status == STATUS_OK) {
        solver_start_as_written(run->solver);
        notes_add(notes, NOTE_NOTICE, "starting from step %" PRId64 " of %s, with cells of %.4g m",
                  interpolation.source.step, run->spec->start.from, interpolation.source.spec->grid.cell);
    }
    checkpoint_close(&interpolation.source);
    free(interpolation.cells);
    return status;
}
