/* The figures of each polar. */
#include "report/comparison/polar.h"
#include "report/comparison/studies.h"
#include "report/graphics/page.h"

enum { MOST_LISTED_FAMILIES = 24 };

static void write_greatest(Text *html, const Family *family, int quantity)
{
    const ComparedRun *best = family->runs[0];
    for (int i = 1; i < family->count; i++)
        if (isnan(best->means[quantity]) || family->runs[i]->means[quantity] > best->means[quantity])
            best = family->runs[i];
    text_append(html, "<td>%s <small>at %s°</small></td>", figure_of(best->means[quantity], 4).text,
                figure_of(best->alpha, 6).text);
}

static void write_row(Text *html, const RunSet *set, const Family *family)
{
    const PolarFit *fit = &family->runs[0]->polar;
    text_append(html, "<tr><th style=\"overflow-wrap:normal\">");
    study_write_family(html, set, family);
    text_append(html, "%s", fit->is_doubted ? " <small>unreliable</small>" : "");
    text_append(html, "</th><td>%s to %s°</td>", figure_of(fit->from, 6).text, figure_of(fit->to, 6).text);
    page_coefficient_cell(html, fit->lift_slope, fit->lift_slope_error);
    text_append(html, "<td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td>",
                figure_in_steps(fit->zero_lift_angle, 0.01).text, figure_coefficient(fit->moment_slope).text,
                figure_percent(fit->static_margin).text, figure_in_steps(fit->trim_angle, 0.01).text,
                figure_coefficient(fit->trim_lift).text);
    write_greatest(html, family, LIFT);
    write_greatest(html, family, LIFT_OVER_DRAG);
    text_append(html, "</tr>\n");
}

void study_polar(Text *html, const RunSet *set)
{
    page_begin_table(html,
                     "|Straight part|dC<sub>l</sub>/dα (1/°)|Zero lift (°)|dC<sub>m</sub>/dα|Static margin|"
                     "Trim (°)|C<sub>l</sub> at trim|Most C<sub>l</sub>|Most L/D");
    for (Family family = polar_families(set);
         run_set_next_family(set, &family) && family.index < MOST_LISTED_FAMILIES;)
        if (family.runs[0]->polar.is_known)
            write_row(html, set, &family);
    page_end_table(html);
    text_append(html, "<p class=\"aside\">The angle of attack is %s<code>",
                set->polar_sense < 0 ? "minus " : "");
    page_name(html, set->keys[set->polar_key].name);
    text_append(
        html,
        "</code>. The moment is about <code>reference.centre</code>, and positive nose up. The static "
        "margin is how far the neutral point lies behind that, over <code>reference.length</code>.</p>\n");
}
