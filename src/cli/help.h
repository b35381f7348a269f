/* Prints --help. */
#ifndef SQUALL_CLI_HELP_H
#define SQUALL_CLI_HELP_H

#include "cli/usage.h"

/* Of one command, or of the program for COMMAND_COUNT. */
void help_print(Command command);

/* In lines of up to 80 columns, each of which begins with `margin`. */
void help_print_paragraph(const char *margin, const char *text);

#endif
