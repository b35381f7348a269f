/* Polars, and any other quantity against a key. */
#include <string.h>

#include "report/comparison/studies.h"
#include "report/graphics/page.h"

enum { MOST_NAMED_FAMILIES = 12, BY_KEY = -1 };

/* Values that span more than this are plotted on a logarithmic axis. */
static const double wide_ratio = 30;

Figure study_value_text(const RunSet *set, const ComparedRun *run, int key)
{
    const json_t *value = run_set_value(set, run, key);
    Figure text = figure_of(json_as_figure(value), 6);
    if (json_is_string(value))
        snprintf(text.text, sizeof text.text, "%s", json_string_value(value));
    return text;
}

void study_write_value(Text *html, const RunSet *set, const ComparedRun *run, int key)
{
    const json_t *value = run_set_value(set, run, key);
    if (json_is_string(value))
        page_name(html, json_string_value(value));
    else
        text_append(html, "%s", figure_of(json_as_figure(value), 6).text);
}

static void write_values(Text *html, const RunSet *set, const ComparedRun *run, uint64_t keys)
{
    const char *separator = "";
    for (int key = 0; key < set->key_count; key++) {
        if (!(keys >> key & 1))
            continue;
        page_name_between(html, separator, set->keys[key].name, " = ");
        study_write_value(html, set, run, key);
        separator = ", ";
    }
}

void study_write_family(Text *html, const RunSet *set, const Family *family)
{
    write_values(html, set, family->runs[0], family->shared_keys);
}

void study_write_run(Text *html, const RunSet *set, const ComparedRun *run)
{
    const uint64_t keys = run_set_other_keys(set, -1, true);
    if (keys)
        write_values(html, set, run, keys);
    else
        page_name(html, run->folder);
}

void study_write_legend(Text *html, const RunSet *set, Family families, bool explains_points)
{
    text_append(html, "<p class=\"legend\">");
    while (families.shared_keys && run_set_next_family(set, &families)) {
        if (families.index == MOST_NAMED_FAMILIES) {
            text_append(html, "<span>and more, in the same colours</span>");
            break;
        }
        chart_begin_key(html, chart_colour(families.index));
        study_write_family(html, set, &families);
        text_append(html, "</span>");
    }
    if (explains_points)
        text_append(html, "<span>Bars are the means’ intervals%s. A hollow point has not converged.</span>",
                    set->request->studies_grid ? ", with the grid uncertainty added" : "");
    text_append(html, "</p>\n");
}

static double bar_of(const ComparedRun *run, int quantity)
{
    const double of_grid = run_set_estimate(run, quantity).uncertainty;
    return isnan(of_grid) ? run->errors[quantity] : of_grid + fmax(run->errors[quantity], 0);
}

Axis study_axis(const RunSet *set, int quantity, QuantityLabel *label)
{
    const char *unit = quantity_unit(set->runs[0].dimensions, quantity);
    snprintf(label->text, sizeof label->text, *unit ? "%s, %s (%s)" : "%s, %s%s",
             quantity_names(quantity).name, quantity_names(quantity).symbol, unit);
    Axis axis = axis_empty(label->text, 0);
    for (const ComparedRun *run = set->runs; run < set->runs + set->run_count; run++) {
        const double error = fmax(bar_of(run, quantity), 0);
        axis_include(&axis, run->means[quantity] - error);
        axis_include(&axis, run->means[quantity] + error);
        axis_include(&axis, run->extrapolations[quantity].extrapolated);
    }
    return axis_padded(axis, 0.08, quantity < STROUHAL ? STATISTICS_LEAST_AMPLITUDE : 0);
}

void study_point(const Chart *chart, const ComparedRun *run, double x, int quantity, int family)
{
    char style[32];
    snprintf(style, sizeof style, "%.2s%s", chart_colour(family),
             behaviour_is_converged(run->behaviour) ? "" : " open");
    chart_point(chart, x, run->means[quantity], bar_of(run, quantity), style);
}

static double abscissa_of(const RunSet *set, const ComparedRun *run, int key)
{
    return key == set->polar_key ? run->alpha : run_set_number(set, run, key);
}

/* Against another quantity, or the family's key. */
static void plot(Text *html, const RunSet *set, Family family, Axis x, int against, int quantity)
{
    if (!set->has_quantity[quantity])
        return;
    QuantityLabel label;
    const Chart chart = {html, x, study_axis(set, quantity, &label)};
    chart_begin(&chart, "tall");
    while (run_set_next_family(set, &family)) {
        double xs[COMPARISON_MOST_RUNS], ys[COMPARISON_MOST_RUNS];
        for (int i = 0; i < family.count; i++) {
            xs[i] = against != BY_KEY ? family.runs[i]->means[against]
                                      : abscissa_of(set, family.runs[i], family.along);
            ys[i] = family.runs[i]->means[quantity];
        }
        chart_curve(&chart, (Series){xs, family.count, 1, 1}, (Series){ys, family.count, 1, 1},
                    chart_colour(family.index));
        for (int i = 0; i < family.count; i++)
            study_point(&chart, family.runs[i], xs[i], quantity, family.index);
    }
    chart_end(&chart);
}

static Axis axis_of_key(const RunSet *set, int key, Text *label)
{
    if (key == set->polar_key)
        text_append(label, "Angle of attack");
    else
        page_name(label, set->keys[key].name);
    if (*set->keys[key].rule.unit)
        text_append(label, " (%s)", set->keys[key].rule.unit);
    Axis axis = axis_empty(label->failed ? "" : label->data, 0);
    for (int i = 0; i < set->run_count; i++)
        axis_include(&axis, abscissa_of(set, &set->runs[i], key));
    axis.base = !set->keys[key].rule.polar && axis.low > 0 && axis.high > wide_ratio * axis.low ? 10 : 0;
    return axis_padded(axis, 0.04, 0);
}

void study_curves(Text *html, const RunSet *set, int key)
{
    const ComparedKey *swept = &set->keys[key];
    const Family families = run_set_families(set, run_set_other_keys(set, key, false), key);
    Text label = {0};
    const Axis x = axis_of_key(set, key, &label);
    char id[32];
    snprintf(id, sizeof id, "curves-%d", key + 1);
    const bool is_yaw = strcmp(swept->name, "tunnel.turntable") == 0, is_polar = key == set->polar_key;
    page_begin_section(html, id, is_yaw || is_polar ? swept->rule.polar : x.label);
    if (is_polar)
        study_polar(html, set);
    study_write_legend(html, set, families, true);
    text_append(html, "<div class=\"columns\">\n");
    for (int quantity = 0; quantity < FORCE_COEFFICIENTS; quantity++)
        plot(html, set, families, x, BY_KEY, quantity);
    if (is_yaw) {
        plot(html, set, families, x, BY_KEY, BODY_AXES_DRAG);
        plot(html, set, families, x, BY_KEY, COEFFICIENTS - 1);
    } else if (is_polar) {
        QuantityLabel other;
        plot(html, set, families, x, BY_KEY, PITCHING_MOMENT);
        plot(html, set, families, x, BY_KEY, LIFT_OVER_DRAG);
        plot(html, set, families, study_axis(set, DRAG, &other), DRAG, LIFT);
        plot(html, set, families, study_axis(set, LIFT, &other), LIFT, PITCHING_MOMENT);
    } else if (swept->rule.polar && strchr("xyz", swept->name[strlen(swept->name) - 1])) {
        plot(html, set, families, x, BY_KEY, FORCE_COEFFICIENTS + swept->name[strlen(swept->name) - 1] - 'x');
    }
    plot(html, set, families, x, BY_KEY, FRONT_LIFT);
    plot(html, set, families, x, BY_KEY, REAR_LIFT);
    plot(html, set, families, x, BY_KEY, THRUST);
    plot(html, set, families, x, BY_KEY, POWER);
    plot(html, set, families, x, BY_KEY, STROUHAL);
    plot(html, set, families, x, BY_KEY, KINETIC_ENERGY);
    text_append(html, "</div>\n</section>\n");
    html->failed |= label.failed;
    text_free(&label);
}
