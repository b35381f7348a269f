/* The changes in the total's figures. */
#include "report/baseline/baseline_page.h"

#include "report/graphics/page.h"

static const int listed[] = {DRAG,
                             LIFT,
                             FRONT_LIFT,
                             REAR_LIFT,
                             FRONT_SHARE,
                             LIFT_OVER_DRAG,
                             DRAG_AREA,
                             LIFT_AREA,
                             CENTRE_OF_PRESSURE,
                             SIDE,
                             FORCE_COEFFICIENTS,
                             FORCE_COEFFICIENTS + 1,
                             FORCE_COEFFICIENTS + 2,
                             THRUST,
                             POWER};

static const int headline[] = {DRAG, LIFT, FRONT_LIFT, REAR_LIFT, THRUST, POWER};

static bool has_only_rotors(const Designs *designs)
{
    return case_obstacle_count(designs->items->record.spec) == 0;
}

/* Coefficients on different areas do not tell which design has the lesser force. */
static int leading_figure(const Designs *designs, int force)
{
    for (int i = 1; i < designs->count && force <= LIFT; i++)
        if (JSON_AT(designs->items[i].differences[ASPECT_REFERENCE], "reference.area"))
            return force == DRAG ? DRAG_AREA : LIFT_AREA;
    return force;
}

static void write_symbol(Text *html, const Designs *designs, int figure)
{
    const char *unit = quantity_unit(designs->items->record.spec->dimensions, figure);
    text_append(html, "%s%s%s%s", quantity_names(figure).symbol, *unit ? " (" : "", unit, *unit ? ")" : "");
}

static Figure force_on_whole_body(const Design *design, Estimate coefficient)
{
    const RunRecord *record = &design->record;
    return figure_of(coefficient.mean * case_reference_force(record->spec) * record_copies(record), 4);
}

static void write_forces(Text *html, const Designs *designs, int coefficient)
{
    const Design *baseline = designs->items, *design = baseline + 1;
    const Change change = change_of_total(baseline, design, coefficient);
    text_append(
        html, "<dd class=\"aside\">from %s to %s %s</dd>", force_on_whole_body(baseline, change.before).text,
        force_on_whole_body(design, change.after).text, design->record.spec->dimensions == 3 ? "N" : "N/m");
}

static void write_large_figures(Text *html, const Designs *designs)
{
    text_append(html, "<dl class=\"figures\">\n");
    for (int i = 0; i < COUNT_OF(headline); i++) {
        const int figure = leading_figure(designs, headline[i]);
        const Change change = change_of_total(designs->items, designs->items + 1, figure);
        if (isnan(change.change.mean))
            continue;
        text_append(html, "<div><dt>%s, Δ", quantity_names(figure).name);
        write_symbol(html, designs, figure);
        text_append(html, "</dt><dd><b>%s</b><span>%s</span> %s</dd><dd class=\"aside\">",
                    change_figure(change).text, change_interval(change).text, change_percent(change).text);
        change_write_mark(html, change);
        text_append(html, "</dd>");
        if (figure < THRUST)
            write_forces(html, designs, headline[i]);
        text_append(html, "</div>\n");
    }
    text_append(html, "</dl>\n");
}

static void write_overview(Text *html, const Designs *designs)
{
    const int figures[] = {has_only_rotors(designs) ? THRUST : leading_figure(designs, DRAG),
                           has_only_rotors(designs) ? POWER : leading_figure(designs, LIFT)};
    text_append(html, "<div class=\"table\"><table id=\"overview\">\n<tr><th>Design</th>");
    for (int i = 0; i < COUNT_OF(figures); i++) {
        text_append(html, "<th>Δ");
        write_symbol(html, designs, figures[i]);
        text_append(html, "</th><th></th>");
    }
    text_append(html, "</tr>\n");
    for (const Design *design = designs->items + 1; design < designs->items + designs->count; design++) {
        page_name_between(html, "<tr><td>", design->name, "</td>");
        for (int i = 0; i < COUNT_OF(figures); i++)
            change_write_cells(html, change_of_total(designs->items, design, figures[i]), NULL);
        text_append(html, "</tr>\n");
    }
    page_end_table(html);
    if (designs->count > designs->shown)
        text_append(html,
                    "<p class=\"aside\">The rest of this page is about the first %d. The tables beside it "
                    "have them all.</p>\n",
                    DESIGNS_MOST_SHOWN);
}

static void write_table(Text *html, const Designs *designs, const Design *design)
{
    page_begin_table(html, "|Baseline|Design|Change||");
    for (int i = 0; i < COUNT_OF(listed); i++) {
        const Change change = change_of_total(designs->items, design, listed[i]);
        if (isnan(change.change.mean) || record_is_out_of_plane(&design->record, listed[i]))
            continue;
        text_append(html, "<tr><td>%s <small>", quantity_names(listed[i]).name);
        write_symbol(html, designs, listed[i]);
        text_append(html, "</small></td>");
        change_write_runs(html, change);
        change_write_cells(html, change, listed[i] == CENTRE_OF_PRESSURE ? "" : change_percent(change).text);
        text_append(html, "</tr>\n");
    }
    page_end_table(html);
}

void baseline_write_totals(Text *html, const Designs *designs)
{
    text_append(html, "<section id=\"coefficients\">\n");
    (designs->count == 2 ? write_large_figures : write_overview)(html, designs);
    baseline_write_caveats(html, designs, designs->items);
    for (const Design *design = designs->items + 1; design < designs->items + designs->shown; design++) {
        if (designs->count > 2)
            page_name_between(html, "<h3>", design->name, "</h3>\n");
        baseline_write_caveats(html, designs, design);
        if (!design_has_diverged(design))
            write_table(html, designs, design);
    }
    text_append(html,
                "<p class=\"aside\">A change is real if it lies beyond its 95%% interval, or five times that "
                "while a run still drifts. Of figures that have not changed, up to one in twenty will seem "
                "to have. Even on a shared grid, a finer one may give another change.</p>\n</section>\n");
}

static void write_digest_line(Text *text, const Designs *designs, const Design *design)
{
    for (int i = 0, told = 0; i < COUNT_OF(headline); i++) {
        const int figure = leading_figure(designs, headline[i]);
        const Change change = change_of_total(designs->items, design, figure);
        if (headline[i] == (has_only_rotors(designs) ? THRUST : DRAG) || !isnan(change.change.mean))
            text_append(text, "%s %s %s %s (%s)", told++ ? ";" : "", quantity_names(figure).key,
                        change_figure(change).text, change_interval(change).text, change_phrase(change));
    }
    if (design->verdict.doubts > 0 || designs->items->verdict.doubts > 0)
        text_append(text, "; unreliable: see the runs' warnings");
}

void baseline_as_digest(Text *text, const Designs *designs)
{
    for (const Design *design = designs->items + 1; design < designs->items + designs->count; design++) {
        text_append(text, "%s:%s", design->name, design_has_diverged(design) ? " diverged" : "");
        if (!design_has_diverged(design))
            write_digest_line(text, designs, design);
        text_append(text, "\n");
    }
}
