/* The tables: a row for each run, and a row for each part of each design. */
#include <stdlib.h>

#include "io/csv.h"
#include "report/baseline/baseline_page.h"
#include "report/baseline/part_changes.h"

enum { TOTALS = POWER + 1 };

static void add_number(Text *csv, double value)
{
    text_append(csv, ",%s", isfinite(value) ? text_decimal(value).digits : "");
}

static void add_text(Text *csv, const char *text)
{
    text_append(csv, ",");
    csv_write_text(csv, text);
}

static void write_headings(Text *csv, const char *first, int figures)
{
    text_append(csv, "%s", first);
    for (int i = 0; i < figures; i++)
        text_append(csv, ",%s,%s_error", quantity_names(i).key, quantity_names(i).key);
    for (int i = 0; i < figures; i++) {
        const char *key = quantity_names(i).key;
        text_append(csv, ",%s_change,%s_change_error,%s_verdict,%s_caveat", key, key, key, key);
    }
    text_append(csv, "\n");
}

static void end_row(Text *csv, const Change *changes, int figures, bool is_baseline)
{
    for (const Change *change = changes; change < changes + figures; change++) {
        add_number(csv, change->after.mean);
        add_number(csv, change->after.error);
    }
    for (const Change *change = changes; change < changes + figures; change++) {
        if (is_baseline || isnan(change->change.mean)) {
            text_append(csv, ",,,,");
            continue;
        }
        add_number(csv, change->change.mean);
        add_number(csv, change->change.error);
        text_append(csv, ",%s,%s", change_word(*change), change_caveat(*change));
    }
    text_append(csv, "\n");
}

void baseline_totals_as_csv(Text *csv, const Designs *designs)
{
    write_headings(csv, "folder,status,verdict", TOTALS);
    for (const Design *design = designs->items; design < designs->items + designs->count; design++) {
        Change changes[TOTALS];
        for (int i = 0; i < TOTALS; i++)
            changes[i] = change_of_total(designs->items, design, i);
        csv_write_text(csv, design->record.folder);
        add_text(csv, record_endings[design->record.ending]);
        add_text(csv, verdict_word(design->verdict.behaviour));
        end_row(csv, changes, TOTALS, design == designs->items);
    }
}

Status baseline_parts_as_csv(Text *csv, const Designs *designs, Error *error)
{
    write_headings(csv, "folder,body,part", COEFFICIENTS);
    for (const Design *design = designs->items + 1; design < designs->items + designs->count; design++) {
        PartChanges parts = {0};
        const Status status = part_changes_find(&parts, designs->items, design, error);
        for (int64_t i = 0; i < parts.count; i++) {
            csv_write_text(csv, design->record.folder);
            add_text(csv, parts.items[i].body);
            add_text(csv, parts.items[i].part ? parts.items[i].part : "");
            end_row(csv, parts.items[i].changes, COEFFICIENTS, false);
        }
        free(parts.items);
        TRY(status);
    }
    return STATUS_OK;
}
