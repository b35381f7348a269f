/* Writes the manual page from the tables of commands, options and case keys. */
#include "config.h"

#include <string.h>

#include "base/memory.h"
#include "cli/options.h"
#include "describe/describe.h"

static const Term results[] = {
    {"report.html", "Coefficients, plots, pictures and warnings, in one page"},
    {"summary.json", "The same figures, for scripts"},
    {"case.yaml", "The case with every default resolved"},
    {"forces.csv, probes.csv, history.csv", "Time series"},
    {"regions.csv, rotors.csv", "Those of regions and of rotors, if there are any"},
    {"fields.nc, mean.nc, NAME.nc", "The flow and its means, in CF NetCDF"},
    {"surface.vtp", "Mean pressure, skin friction and y+ on the bodies"},
    {"checkpoint.nc", "All that --resume needs"},
    {0},
};

void describe_plainly(const char *markdown, Text *text)
{
    for (const char *c = markdown; *c; c++) {
        const char *closing = strchr(c, ']');
        if (c == closing && c[1] == '(')
            c += strcspn(c, ")");
        else if (*c != '`' && !(*c == '[' && closing && closing[1] == '('))
            text_append_bytes(text, c, 1);
    }
}

/* In ASCII, since not every roff reads UTF-8 unasked. */
static void write_escaped(Text *page, const char *text)
{
    static const Term signs[] = {{"\\", "\\e"},  {"-", "\\-"},   {"'", "\\(aq"}, {"°", "\\(de"},
                                 {"²", "\\(S2"}, {"³", "\\(S3"}, {"×", "\\(mu"}, {"√", "\\(sr"}};
    while (*text) {
        const Term *sign = signs;
        while (sign < signs + COUNT_OF(signs) && strncmp(text, sign->name, strlen(sign->name)) != 0)
            sign++;
        const bool is_sign = sign < signs + COUNT_OF(signs);
        text_append(page, "%.*s", is_sign ? (int)strlen(sign->meaning) : 1, is_sign ? sign->meaning : text);
        text += is_sign ? strlen(sign->name) : 1;
    }
}

static void write_line(Text *page, const char *text)
{
    text_append(page, "%s", *text == '.' ? "\\&" : "");
    write_escaped(page, text);
    text_append(page, "\n");
}

static void write_tag(Text *page, const char *bold, const char *italic)
{
    text_append(page, ".TP\n\\fB");
    write_escaped(page, bold);
    text_append(page, "%s", *italic ? "\\fR \\fI" : "");
    write_escaped(page, italic);
    text_append(page, "\\fR\n");
}

static void write_terms(Text *page, const Term *terms)
{
    for (const Term *term = terms; term->name; term++) {
        write_tag(page, term->name, "");
        write_line(page, term->meaning);
    }
}

static void write_commands(Text *page)
{
    text_append(page, ".SH COMMANDS\n");
    for (const CommandUsage *usage = usage_commands; usage < usage_commands + COMMAND_COUNT; usage++) {
        text_append(page, ".SS \"squall %s%s", usage->name, *usage->operands ? " " : "");
        write_escaped(page, usage->operands);
        text_append(page, "\"\n");
        write_escaped(page, usage->summary);
        text_append(page, ".\n");
        write_line(page, usage->details);
        write_terms(page, usage->examples);
    }
}

static void write_options(Text *page)
{
    text_append(page, ".SH OPTIONS\nA value follows its option, or is joined to it by =.\n");
    for (const Option *option = options_known; option->name; option++) {
        write_tag(page, option->name, option->value);
        const bool is_for_all = option->commands == (1 << COMMAND_COUNT) - 1;
        for (int command = 0; command < COMMAND_COUNT && !is_for_all; command++)
            if (option->commands >> command & 1)
                text_append(page, "%s%s ", usage_commands[command].name,
                            option->commands >> command > 1 ? "," : ":");
        write_line(page, option->meaning);
    }
}

static void write_part(Text *page, const Text *markdown, bool is_tag)
{
    Text plain = {0};
    describe_plainly(markdown->data ? markdown->data : "", &plain);
    page->failed |= markdown->failed || plain.failed;
    if (plain.data && is_tag)
        write_tag(page, plain.data, "");
    else if (plain.data)
        write_line(page, plain.data);
    text_free(&plain);
}

static void write_keys(Text *page, const Key *section)
{
    for (const Key *key = key_first(section); key; key = key_next(key)) {
        if (key->meaning) {
            Text path = {0}, words = {0}, fallback = {0};
            describe_path(key, &path);
            text_append(&words, "%s. Takes: ", key->meaning);
            describe_accepted(key, &words);
            describe_default(section, key, &fallback);
            if (fallback.length > 0)
                text_append(&words, "; %s%s", key->required ? "" : "by default ", fallback.data);
            text_append(&words, ".");
            write_part(page, &path, true);
            write_part(page, &words, false);
            text_free(&path);
            text_free(&words);
            text_free(&fallback);
        }
        write_keys(page, key);
    }
}

Status describe_manual(Text *page, Error *error)
{
    text_append(page,
                ".\\\" Made from the tables in src/cli and src/case by `make update-docs`.\n"
                ".TH SQUALL 1 \"\" \"Squall " PACKAGE_VERSION "\"\n.ad l\n.nh\n"
                ".SH NAME\nsquall \\- a virtual wind tunnel\n"
                ".SH SYNOPSIS\n.B squall\n.I COMMAND\n.RI [ FILE ...]\n.RI [ OPTION ...]\n.SH DESCRIPTION\n");
    write_line(page, usage_introduction);
    write_terms(page, usage_first_steps);
    write_commands(page);
    write_options(page);
    text_append(page, ".SH \"CASE FILES\"\n");
    write_line(page, "A case is YAML, in SI units and degrees, with the wind along +x. "
                     "Paths are relative to the case file. "
                     "A point or a vector is [x, y, z], and NAME is a name of your choice. "
                     "Editors can check a case against share/squall/case.schema.json, "
                     "in the folder that Squall is installed to.");
    write_keys(page, case_keys);
    text_append(page, ".SH FILES\nA result folder holds:\n");
    write_terms(page, results);
    text_append(page, ".SH ENVIRONMENT\nNone of these changes a result.\n");
    write_terms(page, usage_environment);
    text_append(page, ".SH \"EXIT STATUS\"\n");
    write_terms(page, usage_exit_statuses);
    text_append(page, ".SH \"SEE ALSO\"\n.BR mpirun (1),\n.BR srun (1)\n");
    return text_check(page, error);
}
