/* The changes in each part's drag and lift. */
#include <stdlib.h>
#include <string.h>

#include "report/baseline/baseline_page.h"
#include "report/baseline/part_changes.h"
#include "report/graphics/page.h"

enum { MOST_PARTS = 16 };

static bool has_namesake(const PartChanges *parts, const PartChange *part)
{
    for (const PartChange *other = parts->items; other < parts->items + parts->count; other++)
        if (other != part && strcmp(other->part ? other->part : other->body, part->part) == 0)
            return true;
    return false;
}

static void write_name(Text *html, const PartChanges *parts, const PartChange *part)
{
    page_name_between(html, "<tr><td>", part->part ? part->part : part->body, "");
    if (part->part && has_namesake(parts, part))
        page_name_between(html, " <small>of ", part->body, "</small>");
    if (part->is_added || part->is_removed)
        text_append(html, " <small>%s</small>", part->is_added ? "added" : "removed");
    text_append(html, "</td>");
}

static void write_table(Text *html, const PartChanges *parts, int force)
{
    const int64_t count = size_min(parts->count, MOST_PARTS);
    double low = 0, high = 0, rest = 0;
    for (int64_t i = 0; i < parts->count; i++) {
        const Estimate change = parts->items[i].changes[force].change;
        const double interval = fmax(change.error, 0); /* so that noise makes short bars */
        low = fmin(low, change.mean - interval);
        high = fmax(high, change.mean + interval);
        rest += i < count ? 0 : change.mean;
    }
    page_begin_table(html, force == DRAG ? "Drag|ΔC<sub>d</sub>||" : "Lift|ΔC<sub>l</sub>||");
    for (const PartChange *part = parts->items; part < parts->items + count; part++) {
        write_name(html, parts, part);
        change_write_cells(html, part->changes[force], NULL);
        page_bar_cell(html, -low / (high - low), (part->changes[force].change.mean - low) / (high - low));
        text_append(html, "</tr>\n");
    }
    if (parts->count > count)
        text_append(html, "<tr><td>%s others</td><td>%s</td><td></td><td></td></tr>\n",
                    figure_count((double)(parts->count - count)).text, figure_coefficient(rest).text);
    page_end_table(html);
}

static void write_design(Text *html, const Designs *designs, const Design *design, const PartChanges *parts)
{
    if (designs->count > 2)
        page_name_between(html, "<h3>", design->name, "</h3>\n");
    text_append(html, "<div class=\"columns\">\n");
    write_table(html, parts, DRAG);
    write_table(html, parts, LIFT);
    text_append(html, "</div>\n");
}

Status baseline_write_parts(Text *html, const Designs *designs, Error *error)
{
    bool has_begun = false;
    for (const Design *design = designs->items + 1; design < designs->items + designs->shown; design++) {
        PartChanges parts = {0};
        const Status status = part_changes_find(&parts, designs->items, design, error);
        if (status == STATUS_OK && parts.count > 1) {
            if (!has_begun)
                page_begin_section(html, "parts", "By part");
            has_begun = true;
            write_design(html, designs, design, &parts);
        }
        free(parts.items);
        TRY(status);
    }
    if (has_begun)
        text_append(html, "<p class=\"aside\">Parts are paired by name. Their changes are on the baseline’s "
                          "reference area, and add up to the change in the total force.</p>\n</section>\n");
    return STATUS_OK;
}
