#include "run/banner.h"

#include "case/model_defaults.h"
#include "io/json.h"
#include "plan/case_warnings.h"
#include "run/level_table.h"
#include "wall_model/wall_model.h"

void banner_tell_case(const Job *job)
{
    const Case *spec = job->spec;
    const int64_t *cells = spec->grid.cells;
    const bool is_uniform = nest_levels(&spec->nest) == 1;
    if (is_uniform)
        message(job->messenger, MESSAGE_INFO,
                "%s: %" PRId64 " x %" PRId64 " x %" PRId64 " cells of %.4g m, time step", spec->path,
                cells[0], cells[1], cells[2], spec->grid.cell);
    else
        message(job->messenger, MESSAGE_INFO, "%s: %" PRId64 " cells on %d levels, coarsest time step",
                spec->path, nest_cells(&spec->nest), nest_levels(&spec->nest));
    message(job->messenger, MESSAGE_INFO, " %.4g s, Re %.4g, %s\n", job->lattice.time_step,
            case_reynolds(spec),
            spec->model.precision == 16   ? "16-bit storage"
            : spec->model.precision == 32 ? "fp32"
                                          : "fp64");
    if (!is_uniform)
        level_table_tell(job->messenger, spec, &job->partition);
    const double y_plus = model_y_plus(spec, job->lattice.scales);
    if (case_has_walls(spec))
        message(job->messenger, MESSAGE_INFO, "Walls are %s; y+ is about %.*f\n", case_walls_word(spec),
                y_plus < 1 ? 2 : y_plus < 100, y_plus);
    int laminar = 0;
    for (int i = 0; i < spec->body_count && wall_model_is_used(spec); i++)
        laminar += spec->bodies[i].transition == CASE_NO_TRANSITION;
    if (laminar > 0)
        message(job->messenger, MESSAGE_INFO, "  but resolved on %d of the %d bodies\n", laminar,
                spec->body_count);
}

void banner_tell(const Job *job)
{
    const int *parts = job->partition.split.parts;
    banner_tell_case(job);
    message(job->messenger, MESSAGE_INFO, "Backend %s", backend_name(job->binding.backend));
    if (job->comm->size > 1 || job_loops_back(job)) {
        if (nest_levels(&job->spec->nest) == 1)
            message(job->messenger, MESSAGE_INFO, ", split %dx%dx%d", parts[0], parts[1], parts[2]);
        message(job->messenger, MESSAGE_INFO, ", halos from %s memory",
                job->has_device_halos ? "device" : "host");
    }
    message(job->messenger, MESSAGE_INFO, "\n");
    binding_tell(job->messenger, &job->binding);
    message_notes(job->messenger, &job->notes, 0, false);
}

/* Smooth bodies are left out. */
static json_t *describe_roughness(const Case *spec)
{
    json_t *bodies = json_object();
    for (int i = 0; i < spec->body_count; i++)
        if (spec->bodies[i].roughness > 0)
            bodies = json_with(bodies, spec->bodies[i].name, json_figure(spec->bodies[i].roughness));
    return json_with(json_with(json_object(), "floor", json_figure(spec->tunnel.roughness)), "bodies",
                     bodies);
}

json_t *banner_describe_case(const Job *job, json_t *object)
{
    const Problem problem = job_as_problem(job);
    object = level_table_describe(job->spec, &job->partition, object);
    object = json_with(object, "precision", json_integer(job->spec->model.precision));
    object = json_with(object, "walls", json_string(case_walls_word(job->spec)));
    object = json_with(object, "roughness", describe_roughness(job->spec));
    object = json_with(object, "y_plus_estimate",
                       case_has_walls(job->spec) ? json_figure(model_y_plus(job->spec, job->lattice.scales))
                                                 : json_null());
    object = json_with(object, "reynolds", json_figure(case_reynolds(job->spec)));
    object = json_with(object, "body_length", json_figure(job->lattice.scales.length));
    return json_with(object, "blockage", json_figure(case_warnings_blockage(&problem)));
}

json_t *banner_describe(const Job *job, json_t *object)
{
    json_t *devices = json_array();
    for (int rank = 0; rank < job->binding.rank_count; rank++)
        devices = json_with_item(devices, json_any_text(job->binding.rank_devices[rank].device.name));
    object = banner_describe_case(job, object);
    const double device_bytes = comm_max(job->comm, (double)device_bytes_allocated(job->device));
    object = json_with(object, "device_bytes", json_integer((json_int_t)device_bytes));
    object = json_with(object, "ranks", json_integer(job->comm->size));
    object = json_with(object, "nodes", json_integer(job->comm->node_count));
    object = json_with(object, "backend", json_string(backend_name(job->binding.backend)));
    object = json_with(object, "halo", json_string(job->has_device_halos ? "device" : "host"));
    return json_with(object, "devices", devices);
}
