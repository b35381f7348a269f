#include "cli/options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/duration.h"
#include "base/memory.h"
#include "case/schema/keys.h"
#include "grid/grid.h"

enum {
    INIT = 1 << COMMAND_INIT,
    PLAN = 1 << COMMAND_PLAN,
    RUN = 1 << COMMAND_RUN,
    SWEEP = 1 << COMMAND_SWEEP,
    REPORT = 1 << COMMAND_REPORT,
    VERIFY = 1 << COMMAND_VERIFY,
    BENCH = 1 << COMMAND_BENCH,
    DEVICES = 1 << COMMAND_DEVICES,
    DOCTOR = 1 << COMMAND_DOCTOR,
    WITH_ONE_GRID = PLAN | RUN | VERIFY | BENCH,
    WITH_CASE = WITH_ONE_GRID | SWEEP,
    WITH_DEVICE = WITH_CASE | INIT | DEVICES | DOCTOR,
    ALL = (1 << COMMAND_COUNT) - 1,
};

/* Reads up to `most` whole numbers from `least` to `greatest`, and gives their count, or 0 if it cannot. */
static int read_numbers(const char *text, const char *separators, int64_t least, int64_t greatest, int most,
                        int64_t *numbers)
{
    for (int count = 0; count < most && *text >= '0' && *text <= '9';) {
        char *end;
        numbers[count] = strtoll(text, &end, 10);
        if (numbers[count] < least || numbers[count] > greatest)
            break;
        count++;
        if (!*end)
            return count;
        if (!strchr(separators, *end))
            break;
        text = end + 1;
    }
    return 0;
}

static bool take_out(Options *options, const char *value)
{
    options->run.out = value;
    return *value != '\0';
}

static bool take_backend(Options *options, const char *value)
{
    return config_take_backend(&options->run, value);
}

static bool take_platform(Options *options, const char *value)
{
    options->run.platform = value;
    options->run.has_backend = true;
    options->run.backend = BACKEND_OPENCL;
    return *value != '\0';
}

static bool take_devices(Options *options, const char *value)
{
    int64_t numbers[DEVICE_LIST_MAX];
    options->run.device_count = read_numbers(value, ",", 0, INT32_MAX, DEVICE_LIST_MAX, numbers);
    for (int i = 0; i < options->run.device_count; i++)
        options->run.devices[i] = (int)numbers[i];
    return options->run.device_count > 0;
}

static bool take_split(Options *options, const char *value)
{
    int64_t numbers[3] = {1, 1, 1};
    const int count = read_numbers(value, "xX", 1, INT32_MAX, 3, numbers);
    for (int axis = 0; axis < 3 && count >= 2; axis++)
        options->run.split[axis] = (int)numbers[axis];
    return count >= 2;
}

static bool take_halo(Options *options, const char *value)
{
    return config_take_halo(&options->run, value);
}

static bool take_override(Options *options, const char *value)
{
    if (options->run.override_count == CONFIG_MAX_OVERRIDES)
        return false;
    options->run.overrides[options->run.override_count++] = value;
    return strchr(value, '=') != NULL;
}

static bool take_variation(Options *options, const char *value)
{
    if (options->variation_count == SWEEP_MOST_VARIATIONS)
        return false;
    options->variations[options->variation_count++] = value;
    return strchr(value, '=') != NULL;
}

static bool take_precision(Options *options, const char *value)
{
    static const char *const overrides[] = {"model.precision=16", "model.precision=32", "model.precision=64"};
    for (int i = 0; i < COUNT_OF(overrides); i++)
        if (strcmp(value, strchr(overrides[i], '=') + 1) == 0)
            return take_override(options, overrides[i]);
    return false;
}

static bool take_loopback(Options *options, const char *value)
{
    for (int axis = 0; axis < 3; axis++)
        options->run.loopback[axis] = strchr(value, 'x' + axis) != NULL;
    return *value && strspn(value, "xyz,") == strlen(value) && strpbrk(value, "xyz");
}

static bool take_tolerance(Options *options, const char *value)
{
    char *end;
    options->tolerance = strtod(value, &end);
    return end > value && !*end && options->tolerance >= 0 && isfinite(options->tolerance);
}

static bool take_wall_time(Options *options, const char *value)
{
    return duration_parse(value, &options->run.wall_time);
}

static bool take_size(Options *options, const char *value)
{
    return read_numbers(value, ",x", 1, GRID_MAX_LENGTH, 3, options->size) == 3;
}

static bool take_steps(Options *options, const char *value)
{
    return read_numbers(value, "", 1, INT32_MAX, 1, &options->steps) == 1;
}

static bool take_ranks(Options *options, const char *value)
{
    return read_numbers(value, "", 1, OPTIONS_MAX_RANKS, 1, &options->run.ranks) == 1;
}

static bool take_speed(Options *options, const char *value)
{
    static const Choice units[] = {
        {"", 1}, {"m/s", 1}, {"km/h", 1 / 3.6}, {"mph", 0.44704}, {"kn", 1852.0 / 3600}, {0}};
    char *end;
    const double number = strtod(value, &end);
    const Choice *unit = key_choice(units, end + strspn(end, " "));
    options->speed = unit ? number * unit->value : 0;
    return options->speed >= 1 / CASE_MAX_MAGNITUDE && options->speed <= CASE_MAX_MAGNITUDE;
}

static bool take_unit(Options *options, const char *value)
{
    options->unit = value;
    return key_choice(case_units, value) != NULL;
}

static bool take_rotate(Options *options, const char *value)
{
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        options->rotate.v[axis] = strtod(value, &end);
        if (end == value || *end != (axis < 2 ? ',' : '\0') || !(fabs(options->rotate.v[axis]) <= 360))
            return false;
        value = end + 1;
    }
    return true;
}

static bool take_floor(Options *options, const char *value)
{
    static const char *const names[] = {
        [FLOOR_AUTO] = "auto", [FLOOR_NONE] = "none", [FLOOR_WALL] = "wall", [FLOOR_MOVING] = "moving"};
    for (options->floor = FLOOR_AUTO; options->floor <= FLOOR_MOVING; options->floor++)
        if (strcmp(value, names[options->floor]) == 0)
            return true;
    return false;
}

static bool take_kind(Options *options, const char *value)
{
    for (options->kind = KIND_AUTO; options->kind < KIND_COUNT; options->kind++)
        if (strcmp(value, classify_words[options->kind]) == 0)
            return true;
    return false;
}

static bool take_baseline(Options *options, const char *value)
{
    options->baseline = value;
    return true;
}

static bool take_rose(Options *options, const char *value)
{
    options->rose = value;
    return *value != '\0';
}

static bool take_budget(Options *options, const char *value)
{
    return duration_parse(value, &options->budget);
}

#define FLAG(member) NULL, offsetof(Options, member)

/* clang-format off */
const Option options_known[] = {
    {"--speed", "U", INIT, take_speed, 0, "the wind's speed in m/s, or with km/h, mph or kn after it"},
    {"--unit", "UNIT", INIT, take_unit, 0, "of the mesh's coordinates: m, cm, mm, um, in or ft"},
    {"--rotate", "X,Y,Z", INIT, take_rotate, 0, "degrees to turn the mesh about x, y and z, each up to 360"},
    {"--kind", "KIND", INIT, take_kind, 0, "what the mesh is: auto, car, wing, site or bluff"},
    {"--floor", "KIND", INIT, take_floor, 0, "auto, none, wall, or moving for a rolling road"},
    {"--budget", "TIME", INIT, take_budget, 0, "how long the run may take, like " DURATION_EXAMPLES "; by default 3min"},
    {"--ranks", "N", INIT | PLAN, take_ranks, 0, "the ranks that will run the case, from 1 to 1000000"},
    {"--vary", "KEY=A,B,C", SWEEP, take_variation, 0, "the values to run; up to 8 keys, for up to 1000 combinations"},
    {"--grid", "", SWEEP, FLAG(grid), "run coarser and shifted grids too, for each coefficient's grid uncertainty"},
    {"--out", "DIR", PLAN | RUN | SWEEP | REPORT, take_out, 0,
     "the result folder, by default the case's name, its overrides and .out; for sweep and report, where their files go"},
    {"--baseline", "DIR", REPORT, take_baseline, 0, "the result folder that the others are compared with"},
    {"--rose", "FILE", REPORT, take_rose, 0,
     "a table of direction, frequency, weibull_scale and weibull_shape, for maps of comfort"},
    {"--overwrite", "", RUN | SWEEP, FLAG(run.overwrite), "replace the results in that folder"},
    {"--resume", "", RUN | SWEEP, FLAG(run.resume), "go on from that folder's checkpoint, if it has one"},
    {"--wall-time", "TIME", RUN | SWEEP, take_wall_time, 0, "stop with a checkpoint within a time like " DURATION_EXAMPLES},
    {"--set", "KEY=VALUE", WITH_CASE, take_override, 0, "change a case key, as in wind.speed=30; up to 256 times"},
    {"--backend", "NAME", WITH_DEVICE, take_backend, 0, "auto, cpu, opencl or cuda"},
    {"--platform", "NAME", WITH_DEVICE, take_platform, 0, "the OpenCL platform to use: its number, or part of its name"},
    {"--devices", "0,2", WITH_DEVICE, take_devices, 0, "the numbers of the devices to use on each node"},
    {"--split", "AxBxC", WITH_ONE_GRID, take_split, 0, "the number of ranks along x, y and z, for a uniform grid"},
    {"--halo", "PATH", WITH_CASE, take_halo, 0, "auto, host, or device for a CUDA-aware MPI"},
    {"--tolerance", "T", VERIFY, take_tolerance, 0, "the largest difference over wind.speed, or a scalar's peak; by default 9e-6"},
    {"--size", "NX,NY,NZ", BENCH, take_size, 0, "the box's cells, each 1 to 16777216; by default 256,256,256"},
    {"--weak", "", BENCH, FLAG(weak), "the size is each rank's"},
    {"--steps", "N", BENCH, take_steps, 0, "the steps in each timed repeat, at least 1"},
    {"--precision", "BITS", BENCH, take_precision, 0, "16, 32 or 64"},
    {"--loopback", "AXES", BENCH, take_loopback, 0,
     "such as z or xyz: send these periodic faces to the rank itself, through MPI"},
    {"--json", "", ALL & ~(INIT | SWEEP | REPORT), FLAG(json), "print only JSON; for run, the summary"},
    {"--quiet", "", ALL, FLAG(quiet), "print no progress and no notices"},
    {"--help", "", ALL, FLAG(help), "print help"},
    {"--version", "", ALL, FLAG(version), "print the version"},
    {0},
};
/* clang-format on */

enum { OPTION_COUNT = COUNT_OF(options_known) - 1 };

static Status refuse_word(const char *kind, const char *word, size_t length, Error *error)
{
    return FAIL(error, STATUS_BAD_INPUT, "unknown %s '%.*s'; see squall --help", kind, (int)length, word);
}

/* Takes "--name", "--name value" or "--name=value" from `*words`, and leaves that at the last word used. */
static Status take_option(char ***words, Options *options, bool is_given[], Error *error)
{
    const char *word = strcmp(**words, "-h") == 0 ? "--help" : **words;
    const size_t length = strcspn(word, "=");
    for (int i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &options_known[i];
        if (strlen(option->name) != length || strncmp(word, option->name, length) != 0)
            continue;
        is_given[i] = true;
        if (!option->take) {
            *(bool *)((char *)options + option->flag) = true;
            return word[length] ? FAIL(error, STATUS_BAD_INPUT, "%s takes no value", option->name)
                                : STATUS_OK;
        }
        const bool has_next = (*words)[1] && strncmp((*words)[1], "--", 2) != 0;
        const char *value = word[length] ? word + length + 1 : has_next ? *++*words : "";
        if (!option->take(options, value))
            return FAIL(error, STATUS_BAD_INPUT, "%s needs %s (%s), not '%s'", option->name, option->value,
                        option->meaning, value);
        return STATUS_OK;
    }
    return refuse_word("option", word, length, error);
}

static Status take_operand(const char *word, Options *options, Error *error)
{
    if (options->command == COMMAND_COUNT) {
        for (options->command = 0; options->command < COMMAND_COUNT; options->command++)
            if (strcmp(word, usage_commands[options->command].name) == 0)
                return STATUS_OK;
        return refuse_word("command", word, strlen(word), error);
    }
    const CommandUsage *usage = &usage_commands[options->command];
    if (options->file_count == USAGE_MAX_FILES)
        return FAIL(error, STATUS_BAD_INPUT, "squall %s takes at most %d names", usage->name,
                    USAGE_MAX_FILES);
    if (options->file_count == usage->most_files)
        return FAIL(error, STATUS_BAD_INPUT, "squall %s does not expect '%s'; see squall %s --help",
                    usage->name, word, usage->name);
    options->files[options->file_count++] = word;
    options->file = options->run.case_path = options->files[0];
    return STATUS_OK;
}

static Status check_together(const Options *options, const bool is_given[], Error *error)
{
    if (options->command == COMMAND_COUNT)
        return FAIL(error, STATUS_BAD_INPUT, "no command was given; see squall --help");
    const char *command = usage_commands[options->command].name;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (is_given[i] && !(options_known[i].commands >> options->command & 1))
            return FAIL(error, STATUS_BAD_INPUT, "squall %s does not take %s; see squall %s --help", command,
                        options_known[i].name, command);
    if (options->file_count < usage_commands[options->command].least_files)
        return FAIL(error, STATUS_BAD_INPUT, "squall %s needs a %s: squall %s %s", command,
                    options->command == COMMAND_REPORT ? "folder" : "file", command,
                    usage_commands[options->command].operands);
    if (options->command == COMMAND_INIT && options->speed == 0)
        return FAIL(error, STATUS_BAD_INPUT, "squall init needs the wind's speed in m/s, as in --speed 30");
    if (options->command == COMMAND_SWEEP && options->variation_count == 0 && !options->grid)
        return FAIL(error, STATUS_BAD_INPUT, "squall sweep needs --vary KEY=A,B,C or --grid, or both");
    if (options->command == COMMAND_SWEEP && !options->run.out)
        return FAIL(error, STATUS_BAD_INPUT, "squall sweep needs a folder for its runs, as in --out polar");
    TRY(config_check(&options->run, error));
    if (options->file && (options->size[0] || options->weak))
        return FAIL(error, STATUS_BAD_INPUT,
                    "--size and --weak describe the periodic box, so they take no case");
    return STATUS_OK;
}

Status options_parse(int argc, char **argv, Options *options, Error *error)
{
    *options = (Options){.command = COMMAND_COUNT, .tolerance = 9e-6};
    bool is_given[OPTION_COUNT] = {0}, options_ended = false;
    for (char **words = argv + 1; words < argv + argc && *words; words++) {
        if (!options_ended && strcmp(*words, "--") == 0)
            options_ended = true;
        else if (!options_ended && **words == '-' && (*words)[1])
            TRY(take_option(&words, options, is_given, error));
        else
            TRY(take_operand(*words, options, error));
    }
    options->run.tolerates_idle_gpus = !(1 << options->command & (RUN | SWEEP | BENCH | VERIFY));
    return options->help || options->version ? STATUS_OK : check_together(options, is_given, error);
}
