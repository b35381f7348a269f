#include "report/reading/quantities.h"

Coefficient quantity_names(int quantity)
{
    static const Coefficient others[] = {{"thrust", "Thrust of the rotors", "T"},
                                         {"power", "Power of the rotors", "P"},
                                         {"cm", "Pitching moment", "C<sub>m</sub>"},
                                         {"cd_body_axes", "Drag in the bodies’ axes", "C<sub>d</sub>"},
                                         {"strouhal", "Strouhal number of lift", "St"},
                                         {"kinetic_energy", "Mean kinetic energy at the end", "E (m²/s²)"}};
    return quantity < RECORD_FIGURES ? record_coefficients[quantity] : others[quantity - RECORD_FIGURES];
}

const char *quantity_unit(int dimensions, int quantity)
{
    static const char *const units[QUANTITIES][2] = {[DRAG_AREA] = {"m", "m²"},
                                                     [LIFT_AREA] = {"m", "m²"},
                                                     [CENTRE_OF_PRESSURE] = {"m", "m"},
                                                     [THRUST] = {"N/m", "N"},
                                                     [POWER] = {"W/m", "W"}};
    return units[quantity][0] ? units[quantity][dimensions == 3] : "";
}

/* Rotors in one flow wander together, so their intervals add. */
static GridResult sum_of_rotors(const RunRecord *record, int quantity)
{
    const char *key = quantity_names(quantity).key;
    const bool has_any = record->spec->rotor_count > 0 && record->ending != ENDING_DIVERGED;
    GridResult sum = {record->spec->grid.cell, has_any ? 0 : nan(""), has_any ? 0 : nan("")};
    for (int i = 0; i < record->spec->rotor_count; i++) {
        const json_t *own = JSON_AT(record->summary, "rotors", record->spec->rotors[i].body.name, key);
        sum.value += JSON_FIGURE_AT(own, "mean");
        sum.error += JSON_FIGURE_AT(own, "error");
    }
    return sum;
}

GridResult quantity_of(const RunRecord *record, int quantity)
{
    if (quantity == THRUST || quantity == POWER)
        return sum_of_rotors(record, quantity);
    const json_t *total = JSON_AT(record->summary, "forces", "total");
    const bool is_left_out = case_obstacle_count(record->spec) == 0 || record->ending == ENDING_DIVERGED ||
                             record_is_out_of_plane(record, quantity) ||
                             (quantity >= COEFFICIENTS && record_is_mirrored_away(record, quantity));
    const json_t *statistics = is_left_out                  ? NULL
                               : quantity == BODY_AXES_DRAG ? JSON_AT(total, "body_axes", "cd")
                                                            : JSON_AT(total, quantity_names(quantity).key);
    const double copies = record_whole_factor(record, quantity);
    return (GridResult){record->spec->grid.cell,
                        quantity == STROUHAL ? json_as_figure(statistics)
                                             : copies * JSON_FIGURE_AT(statistics, "mean"),
                        copies * JSON_FIGURE_AT(statistics, "error")};
}
