/* Prints the manual page, the case schema or the table of keys, for `make update-docs`. */
#include <stdio.h>
#include <string.h>

#include "describe/describe.h"

int main(int argc, char **argv)
{
    Text text = {0};
    Error error;
    const char *wanted = argc == 2 ? argv[1] : "";
    Status status = strcmp(wanted, "manual") == 0   ? describe_manual(&text, &error)
                    : strcmp(wanted, "schema") == 0 ? describe_schema(&text, &error)
                    : strcmp(wanted, "keys") == 0
                        ? describe_keys(&text, &error)
                        : FAIL(&error, STATUS_BAD_INPUT, "give manual, schema or keys");
    if (status == STATUS_OK && (fputs(text.data, stdout) < 0 || fflush(stdout) != 0))
        status = FAIL(&error, STATUS_FAULT, "cannot write to standard output");
    if (status != STATUS_OK)
        fprintf(stderr, "describe: %s\n", error.message);
    text_free(&text);
    return (int)status;
}
