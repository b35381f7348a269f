/* Reads and writes CSV fields (RFC 4180). */
#ifndef SQUALL_IO_CSV_H
#define SQUALL_IO_CSV_H

#include <stdio.h>

#include "base/text.h"

/* An apostrophe goes before whatever a spreadsheet would take for a formula. */
void csv_write_text(Text *text, const char *field);

/* Takes a field, without its quotes, and returns what ends it: ',', '\n' or EOF. What does not fit is
 * dropped. */
int csv_take_field(FILE *file, Decimal *field);

/* Whether the whole field is a number. */
bool csv_number(const Decimal *field, double *number);

#endif
