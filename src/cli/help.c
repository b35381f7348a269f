#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "cli/options.h"

enum { PAGE_WIDTH = 80, TERM_WIDTH = 23 };

/* Goes on from the end of `margin`, and begins later lines with it. */
static void print_wrapped(const char *margin, const char *text)
{
    const int column = (int)strlen(margin);
    for (int used = column; *text; text += *text == ' ') {
        const int length = (int)strcspn(text, " ");
        if (used > column && used + 1 + length > PAGE_WIDTH)
            used = printf("\n%s", margin) - 1;
        used += printf("%s%.*s", used > column ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

void help_print_paragraph(const char *margin, const char *text)
{
    fputs(margin, stdout);
    print_wrapped(margin, text);
}

static void print_term(const char *name, const char *value, const char *meaning, int width)
{
    char margin[PAGE_WIDTH];
    snprintf(margin, sizeof margin, "%*s", width, "");
    const int used = printf("  %s %s", name, value);
    printf("%s%s", used < width ? "" : "\n", margin + (used < width ? used : 0));
    print_wrapped(margin, meaning);
}

static void print_examples(const Term *examples)
{
    puts("\nExamples:");
    for (const Term *example = examples; example->name; example++)
        printf("  # %s\n  %s\n", example->meaning, example->name);
}

/* Those that any of a set of commands take. */
static void print_options(int commands)
{
    puts("\nOptions:");
    for (const Option *option = options_known; option->name; option++)
        if (option->commands & commands)
            print_term(option->name, option->value, option->meaning, TERM_WIDTH);
}

static void print_overview(void)
{
    help_print_paragraph("", usage_introduction);
    puts("\nUsage: squall COMMAND [FILE...] [OPTION...]\n\nCommands:");
    for (const CommandUsage *usage = usage_commands; usage < usage_commands + COMMAND_COUNT; usage++)
        print_term(usage->name, usage->operands, usage->summary, TERM_WIDTH + 2);
    print_examples(usage_first_steps);
    print_options(~0);
    puts("\nExit status:");
    for (const Term *status = usage_exit_statuses; status->name; status++)
        print_term(status->name, "", status->meaning, 6);
    puts("\nsquall COMMAND --help gives a command's own options, and examples.\n"
         "man squall also lists the keys of a case.");
}

void help_print(Command command)
{
    if (command == COMMAND_COUNT) {
        print_overview();
        return;
    }
    const CommandUsage *usage = &usage_commands[command];
    printf("Usage: squall %s %s%s[OPTION...]\n\n%s.\n\n", usage->name, usage->operands,
           *usage->operands ? " " : "", usage->summary);
    help_print_paragraph("", usage->details);
    print_options(1 << command);
    print_examples(usage->examples);
}
