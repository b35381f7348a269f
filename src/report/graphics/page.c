#include "config.h"

#include "report/graphics/page.h"

#include <string.h>

#include "base/file.h"
#include "case/yaml/names.h"
#include "io/folder.h"
#include "io/ownership.h"
#include "report/graphics/figures.h"

extern const char report_style[];

void page_begin(Text *html, const char *kind, const char *title)
{
    page_begin_with_script(html, kind, title, NULL);
}

void page_begin_with_script(Text *html, const char *kind, const char *title, const char *hash)
{
    text_append(html, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" "
                      "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'");
    if (hash)
        text_append(html, "; script-src 'sha256-%s'", hash);
    text_append(html, "\">\n<title>");
    page_text(html, title);
    text_append(html,
                " · Squall</title>\n<style>%s</style>\n</head>\n<body>\n<main>\n<header>\n"
                "<p class=\"kind\"><b>Squall</b> %s</p>\n<h1>",
                strchr(report_style, '\n'), kind); /* the first line is a mark for compilers */
    page_name(html, title);
    text_append(html, "</h1>\n");
}

void page_end(Text *html)
{
    text_append(html, "<footer>Made by Squall " PACKAGE_VERSION
                      ". Intervals are at 95%%, and cover the averaging in time, not the grid or the model."
                      "</footer>\n</main>\n</body>\n</html>\n");
}

void page_begin_section(Text *html, const char *id, const char *heading)
{
    text_append(html, "<section id=\"%s\">\n<h2>%s</h2>\n", id, heading);
}

void page_begin_table(Text *html, const char *headings)
{
    text_append(html, "<div class=\"table\"><table>\n<tr>");
    for (bool has_more = true; has_more;) {
        const int length = (int)strcspn(headings, "|");
        text_append(html, "<th>%.*s</th>", length, headings);
        has_more = headings[length] == '|';
        headings += length + 1;
    }
    text_append(html, "</tr>\n");
}

void page_end_table(Text *html)
{
    text_append(html, "</table></div>\n");
}

void page_text(Text *html, const char *text)
{
    static const char marks[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    while (*text) {
        const char *start = text, *mark = strchr(marks, *text);
        const int32_t code = name_next_character(&text);
        if (mark)
            text_append(html, "%s", entities[mark - marks]);
        else if (name_is_control(code) && code != '\n' && code != '\t')
            text_append(html, "\uFFFD");
        else
            text_append_bytes(html, start, (size_t)(text - start));
    }
}

void page_name(Text *html, const char *name)
{
    text_append(html, "<bdi>");
    page_text(html, name);
    text_append(html, "</bdi>");
}

void page_name_between(Text *html, const char *before, const char *name, const char *after)
{
    text_append(html, "%s", before);
    page_name(html, name);
    text_append(html, "%s", after);
}

void page_note(Text *html, const char *style, const char *note)
{
    text_append(html, "<p class=\"%s\">", style);
    page_text(html, note);
    text_append(html, "</p>\n");
}

void page_bounds(Text *html, Bounds bounds, int dimensions)
{
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < dimensions; axis++)
            text_append(html, "%s%.12g",
                        axis > 0 ? ", "
                        : side   ? "], max: ["
                                 : "min: [",
                        (side ? bounds.max : bounds.min).v[axis]);
    text_append(html, "]");
}

void page_coefficient_cell(Text *html, double mean, double error)
{
    text_append(html, "<td>%s <small>%s</small></td>", figure_coefficient(mean).text,
                figure_interval(error).text);
}

void page_mean_cell(Text *html, const json_t *statistics)
{
    text_append(html, "<td>%s <small>± %s</small></td>",
                figure_of(JSON_FIGURE_AT(statistics, "mean"), 4).text,
                figure_of(JSON_FIGURE_AT(statistics, "error"), 2).text);
}

void page_bar_cell(Text *html, double from, double to)
{
    text_append(html, "<td class=\"bar\">");
    if (isfinite(from + to))
        text_append(html, "<i%s style=\"margin-left:%.1f%%;width:%.1f%%\"></i>",
                    to < from ? " class=\"back\"" : "", 100 * fmin(from, to), 100 * fabs(to - from));
    text_append(html, "</td>");
}

Status page_check_owner(const char *folder, const char *name, Error *error)
{
    if (ownership_may_replace(folder, name))
        return STATUS_OK;
    return FAIL(error, STATUS_BAD_INPUT,
                "%s: Squall did not write this file; move it away, or choose another --out",
                folder_path(folder, name, "").text);
}

Status page_save(const Text *text, const char *folder, const char *name, Error *error)
{
    TRY(text_check(text, error));
    TRY(file_make_folders(folder, error));
    return file_write(folder_path(folder, name, "").text, text->data, (size_t)text->length, error);
}
