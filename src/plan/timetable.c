/* The costs of halos are those of the model in docs/scaling.md. */
#include "plan/timetable.h"

#include "case/fields.h"
#include "output/space.h"

typedef struct {
    double latency, bytes_a_second;
} Path;

/* Assumed for each rank. A node's processor ranks share one adapter. */
static const Path network = {11e-6, 24e9};

/* Measured on an H100: to the host, through MPI's copy, and back. */
static const Path staging = {39e-6, 9.5e9};

/* What it costs to work on a shell apart, and to pack and unpack it. */
typedef struct {
    double exchange, message; /* s */
    double cell[3];           /* for each that is sent along an axis, in updates of the bulk */
} Packing;
static const Packing gpu_packing = {15e-6, 6.2e-6, {35, 3.5, 3.5}}, cpu_packing = {2e-6, 2e-6, {16, 3, 3}};

/* Set-up visits each cell on the host, and a processor also takes a fault for each new page. */
static const double host_cell_seconds = 2e-9, first_touch_steps = 4;

/* Assumed for each node, up to what a large file system gives one job. */
static const double node_disk_rate = 1.7e9, most_disk_rate = 20e9;

/* One thread's seconds to make and check a byte of each kind of file. */
static const double checkpoint_byte = 3e-9, field_byte = 9e-9;

static double travel_seconds(const Venue *venue, double messages, double bytes)
{
    const double sharers = venue->device.is_gpu ? 1 : venue->node_ranks;
    double seconds =
        venue->has_network ? network.latency * messages + sharers * bytes / network.bytes_a_second : 0;
    if (venue->backend != BACKEND_CPU && !venue->has_device_halos)
        seconds += staging.latency + bytes / staging.bytes_a_second;
    return seconds;
}

/* In one of the zone's steps, for a rank with neighbours on as many sides as any. The interior hides
 * messages. */
static double halo_seconds(const Venue *venue, const Subject *subject, int zone, Box box, const Pace *pace)
{
    const Split *split = &subject->partition->splits[zone];
    const Packing *packing = venue->device.is_gpu ? &gpu_packing : &cpu_packing;
    double ways = 1, interior = 1, sent = 0, updates = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double parts = fmin(split->parts[axis], (double)split->cells[axis]),
                     length = (double)box_length(box, axis);
        const double sides = parts > 1 && split->is_periodic[axis] ? 2 : fmin(parts - 1, 2);
        const double cells = sides * (double)box_cells(box) / length;
        ways *= 1 + sides;
        interior *= fmax(length - sides * pace->traits.shell[axis], 0);
        sent += cells;
        updates += cells * packing->cell[axis];
    }
    if (ways == 1)
        return 0;
    const double travel = travel_seconds(venue, ways - 1, sent * stored_cell_bytes(subject->spec));
    return packing->exchange + packing->message * (ways - 1) + updates * pace->unit[CHORE_BULK] +
           fmax(travel - interior * pace->unit[CHORE_BULK], 0);
}

/* In one of the parent's steps. A rim and a lining each pass between a few ranks. */
static double interface_seconds(const Venue *venue, const Subject *subject, int zone)
{
    const double messages = fmin(venue->ranks - 1, 8);
    const Packing *packing = venue->device.is_gpu ? &gpu_packing : &cpu_packing;
    const double bytes = (double)work_at_interface(subject, zone).shipped * stored_cell_bytes(subject->spec);
    if (bytes == 0)
        return 0;
    return 2 * (packing->exchange + packing->message * messages + travel_seconds(venue, messages, bytes / 4));
}

static void add_work(Work work, const Pace *pace, StepParts *parts)
{
    for (Chore chore = 0; chore < CHORE_COUNT; chore++) {
        parts->chores[chore] += work.units[chore] * pace->unit[chore];
        parts->launches += work.launches[chore] * pace->launch;
    }
}

static double sum_of(const StepParts *parts)
{
    double seconds = parts->launches + parts->messages;
    for (Chore chore = 0; chore < CHORE_COUNT; chore++)
        seconds += parts->chores[chore];
    return seconds;
}

Rehearsal timetable_model(const Venue *venue, const Subject *subject, const Census *census, const Pace *pace,
                          StepParts *parts)
{
    const Nest *nest = &subject->spec->nest;
    const Census empty = census_of_empty_tunnel(nest, subject->partition);
    Rehearsal model = {0};
    *parts = (StepParts){0};
    for (int zone = 0; zone < nest->count; zone++) {
        const Work largest = work_in_zone(subject, zone, &empty.zones[zone], &pace->traits);
        const Box box = split_box(&subject->partition->splits[zone], empty.zones[zone].rank);
        StepParts walled = *parts, plain = *parts;
        add_work(work_in_zone(subject, zone, &census->zones[zone], &pace->traits), pace, &walled);
        add_work(largest, pace, &plain);
        *parts = venue->ranks > 1 && sum_of(&plain) > sum_of(&walled) ? plain : walled;
        parts->messages += nest_substeps(nest, zone) * (halo_seconds(venue, subject, zone, box, pace) +
                                                        interface_seconds(venue, subject, zone) / 2);
        model.step = sum_of(parts);
        model.survey += pace->survey_zone + largest.cells * pace->survey_cell;
        model.making += census->zones[zone].seconds / venue->threads + largest.cells * host_cell_seconds;
        if (!venue->device.is_gpu)
            model.making += largest.cells * first_touch_steps * pace->unit[CHORE_BULK];
    }
    return model;
}

static double disk_rate(const Venue *venue)
{
    return fmin(node_disk_rate * ceil((double)venue->ranks / venue->node_ranks), most_disk_rate);
}

/* Each sample reads and writes its sums, and views copy the coarser zones and read the finer ones. */
static double sampling_seconds(const Venue *venue, const Subject *subject, const Pace *pace)
{
    const Case *spec = subject->spec;
    double sums = 0;
    for (int i = 0; i < spec->output.field_count; i++)
        sums += (double)fields_device_bytes(spec, &spec->output.fields[i]);
    const double viewed = sums > 0 && fields_need_views(spec) ? (double)nest_cells(&spec->nest) : 0;
    const double window = (double)(subject->lattice->steps - subject->lattice->average_from);
    return ceil(window / (double)subject->lattice->sample_steps) * (sums / stored_cell_bytes(spec) + viewed) *
           pace->unit[CHORE_BULK] / venue->ranks;
}

/* The surface is written with each checkpoint. So are mean fields, but they are small beside it. */
static double writing_seconds(const Venue *venue, const Subject *subject, double solve)
{
    const Space space = space_foreseen(subject->spec, subject->lattice, subject->scene);
    const double interval = subject->spec->output.checkpoint,
                 times = 1 + (interval > 0 ? floor(solve / interval) : 0);
    const double surface = surface_layout_seconds(space.surface_layout, venue->threads);
    const double shared = space.fields * field_byte + times * space.checkpoint * checkpoint_byte;
    const double bytes = space.fields + space.rows + times * (space.checkpoint + space.surface);
    return bytes / disk_rate(venue) + shared / venue->threads / venue->ranks + times * surface;
}

Timetable timetable_of(const Venue *venue, const Subject *subject, const Pace *pace, Rehearsal rehearsal,
                       double reading)
{
    const Lattice *lattice = subject->lattice;
    const double steps = (double)lattice->steps,
                 row_steps = (double)size_min(lattice->row_steps, lattice->steps);
    const double surveys = ceil(steps / row_steps * ceil(row_steps / LATTICE_LOOK_STEPS));
    const double solve = steps * rehearsal.step + surveys * rehearsal.survey;
    return (Timetable){reading + pace->opening + rehearsal.making, solve,
                       sampling_seconds(venue, subject, pace) + writing_seconds(venue, subject, solve)};
}
