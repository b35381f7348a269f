#include "report/baseline/baseline.h"

#include "report/baseline/baseline_page.h"
#include "report/graphics/page.h"
#include "report/report.h"

enum { TABLE, PARTS_TABLE, PAGE, FILES };
static const char *const names[FILES] = {COMPARISON_TABLE_NAME, PARTS_TABLE_NAME, COMPARISON_NAME};

static Status write_header(Text *html, const Designs *designs, Error *error)
{
    Text title = {0};
    if (designs->count == 2)
        text_append(&title, "%s against %s", designs->items[1].name, designs->items->name);
    else
        text_append(&title, "%d designs against %s", designs->count - 1, designs->items->name);
    const Status status = text_check(&title, error);
    if (status == STATUS_OK)
        page_begin(html, "Comparison of designs", title.data);
    text_free(&title);
    page_name_between(html, "<p class=\"subject\">Each change is the design’s figure less that of ",
                      designs->items->name, ", the baseline.</p>\n</header>\n");
    return status;
}

static Status compose(Text texts[FILES], const Designs *designs, Error *error)
{
    Text *html = &texts[PAGE];
    TRY(write_header(html, designs, error));
    baseline_write_totals(html, designs);
    TRY(baseline_write_parts(html, designs, error));
    TRY(baseline_write_along(html, designs, error));
    TRY(baseline_write_surface(html, designs, error));
    TRY(baseline_write_flow(html, designs, error));
    baseline_write_settings(html, designs);
    page_end(html);
    baseline_totals_as_csv(&texts[TABLE], designs);
    return baseline_parts_as_csv(&texts[PARTS_TABLE], designs, error);
}

Status report_baseline(const char *baseline, const char *const *folders, int count, const char *out,
                       Text *digest, Error *error)
{
    for (int i = 0; i < FILES; i++)
        TRY(page_check_owner(out, names[i], error));
    Designs designs = {0};
    Text texts[FILES] = {{0}};
    Status status = designs_read(&designs, baseline, folders, count, error);
    if (status == STATUS_OK)
        status = compose(texts, &designs, error);
    if (status == STATUS_OK)
        baseline_as_digest(digest, &designs);
    for (int i = 0; i < FILES; i++) {
        if (status == STATUS_OK)
            status = page_save(&texts[i], out, names[i], error);
        text_free(&texts[i]);
    }
    designs_free(&designs);
    return status == STATUS_OK ? text_check(digest, error) : status;
}
