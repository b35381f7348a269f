/* A self-contained HTML page. Its content security policy lets it fetch nothing. */
#ifndef SQUALL_REPORT_GRAPHICS_PAGE_H
#define SQUALL_REPORT_GRAPHICS_PAGE_H

#include "base/text.h"
#include "grid/bounds.h"
#include "io/json.h"

/* Up to the heading. The header is left open, for a line or two about the subject. */
void page_begin(Text *html, const char *kind, const char *title);
void page_end(Text *html);

/* The same for a page that may run the one script that has this SHA-256 hash, in Base64. */
void page_begin_with_script(Text *html, const char *kind, const char *title, const char *hash);

/* Both take markup. Close it with "</section>". */
void page_begin_section(Text *html, const char *id, const char *heading);

/* `headings` is markup, with '|' between columns. Those after the first are for numbers. */
void page_begin_table(Text *html, const char *headings);
void page_end_table(Text *html);

/* All of the user's text goes through these. The first suits attributes too; the second keeps a name's
 * direction of writing to itself. Control characters, and bytes that are not UTF-8, become U+FFFD. */
void page_text(Text *html, const char *text);
void page_name(Text *html, const char *name);
void page_name_between(Text *html, const char *before, const char *name, const char *after);
void page_note(Text *html, const char *style, const char *note); /* a paragraph of that class */

/* As a case has them: "min: [0, 0], max: [1, 2]". */
void page_bounds(Text *html, Bounds bounds, int dimensions);

/* A cell that holds a coefficient and its interval. */
void page_coefficient_cell(Text *html, double mean, double error);

/* The same for any quantity, from its statistics in a summary. */
void page_mean_cell(Text *html, const json_t *statistics);

/* A cell that holds a bar. Its ends are shares of the cell's width. */
void page_bar_cell(Text *html, double from, double to);

/* Makes the folder if need be. A reader sees the whole file or the one before. */
MUST_CHECK Status page_save(const Text *text, const char *folder, const char *name, Error *error);

/* Refuses to replace a file that Squall did not write. */
MUST_CHECK Status page_check_owner(const char *folder, const char *name, Error *error);

#endif
