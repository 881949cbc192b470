#include "cli/arguments.h"

#include "base/scan.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "exec/cpu/interpreter.h"

#include <math.h>

enum {
    LARGEST_COUNT = 4096, // of threads or tries
};

// Defines the function that options.def names for an option. It stores the value in `field`.
#define READER(name)                                                                               \
    static bool read_##name(const char *text __attribute__((unused)), void *field,                 \
                            struct arena *arena __attribute__((unused)))

READER(flag) {
    *(bool *)field = true;
    return true;
}

READER(text) {
    *(const char **)field = text;
    return *text != '\0';
}

READER(name) {
    LIST_ADD(arena, *(name_list *)field, text);
    return true;
}

READER(backend) {
    enum backend *backend = field;
    for (*backend = 0; *backend <= BACKEND_BOTH; ++*backend) {
        if (strcmp(text, backend_name(*backend)) == 0) {
            return true;
        }
    }
    return false;
}

READER(tolerance) {
    struct tolerance *tolerance = field;
    *tolerance = (struct tolerance){.exact = strcmp(text, "exact") == 0, .overrides = true};
    return tolerance->exact ||
           scan_real(scan_real(text, ',', 1e300, &tolerance->rtol), '\0', 1e300, &tolerance->atol);
}

READER(percent) {
    return run_options_read_percent(text, field);
}

READER(seconds) {
    return scan_real(text, '\0', 1e9, field);
}

READER(work) {
    double lanes;
    bool ok = scan_real(text, '\0', 1e18, &lanes) && lanes == floor(lanes);
    *(uint64_t *)field = ok ? cpu_work_of_setting((uint64_t)lanes) : 0;
    return ok;
}

READER(count) {
    return scan_whole(text, '\0', 1, LARGEST_COUNT, field);
}

READER(shard) {
    return run_options_read_shard(text, field);
}

READER(arch) {
    int number;
    *(const char **)field = text;
    return strncmp(text, "sm_", 3) == 0 && scan_whole(text + 3, '\0', 10, 999, &number);
}

// Whether the version is one that can be written is for the writer to say.
READER(version) {
    return strncmp(text, "13.", 3) == 0 && scan_whole(text + 3, '\0', 1, 255, field);
}

const struct option option_table[OPTION_COUNT] = {
#define CLI_OPTION(enumerator, name, letter, value, reader, field, help)                           \
    {name, letter, value, help, offsetof(struct arguments, field), read_##reader},
#include "cli/options.def"
#undef CLI_OPTION
};

// Also finds a value in the same word, as in "--out=DIR" or "-j8".
static const struct option *find_option(const char *word, const char **value, struct error *error) {
    struct suggestion suggestion = {.typed = word};
    size_t length = strcspn(word, "=");
    for (const struct option *option = option_table; option < option_table + OPTION_COUNT;
         option++) {
        if (strlen(option->name) == length && strncmp(word, option->name, length) == 0) {
            *value = word[length] ? word + length + 1 : NULL;
            return option;
        }
        if (option->letter && strncmp(word, option->letter, 2) == 0) {
            *value = word[2] ? word + 2 : NULL;
            return option;
        }
        suggest_offer(&suggestion, option->name);
    }
    error_set(error, ERROR_INPUT, "unknown option '%s'%s", word, suggestion.text);
    return NULL;
}

// Moves `*word` to the last word that the option takes.
static bool read_option(struct arguments *arguments, char ***word, struct error *error) {
    const option_set bears_on_verdicts = OPTION(MUTATOR) | OPTION(MUTANT) | OPTION(INPUT) |
                                         OPTION(SINCE) | OPTION(TOLERANCE) | OPTION(FULL_MATRIX);
    const option_set is_setup = OPTION(WORK_LIMIT) | OPTION(CACHE) | OPTION(NO_CACHE);
    const char *value = NULL;
    const struct option *option = find_option(**word, &value, error);
    if (!option) {
        return false;
    }
    if (!option->value && value) {
        return error_set(error, ERROR_INPUT, "%s takes no value", option->name);
    }
    if (option->value && !value) {
        value = *++*word;
    }
    if (option->value && !value) {
        return error_set(error, ERROR_INPUT, "%s needs a value: %s", option->name, option->value);
    }
    if (!option->read(value, (char *)arguments + option->offset, &arguments->arena)) {
        return error_set(error, ERROR_INPUT, "%s takes %s, not '%s' (%s)", option->name,
                         option->value, value, option->help);
    }
    option_set bit = (option_set)1 << (option - option_table);
    arguments->given |= bit;
    name_list *kept = bit & bears_on_verdicts ? &arguments->verdict_options
                      : bit & is_setup        ? &arguments->setup
                                              : NULL;
    if (kept) {
        LIST_ADD(&arguments->arena, *kept, option->name);
        if (value) {
            LIST_ADD(&arguments->arena, *kept, value);
        }
    }
    return true;
}

static bool check_usage(const struct arguments *arguments, struct error *error) {
    const struct command *command = arguments->command;
    option_set stray = arguments->given & ~(command->options | OPTION(HELP) | OPTION(VERSION));
    if (stray) {
        return error_set(error, ERROR_INPUT, "%s does not apply to %s",
                         option_table[__builtin_ctzll(stray)].name,
                         command->name ? command->name : "certifying");
    }
    size_t count = arguments->operands.count;
    return arguments->help || arguments->version ||
           (count >= command->fewest && count <= command->most &&
            (arguments->given & OPTION(OUT) || !command->needs_out)) ||
           error_set(error, ERROR_INPUT, "usage: tileref-mutate %s %s", command->name,
                     command->operands);
}

bool arguments_read(struct arguments *arguments, int count, char **words, struct error *error) {
    *arguments = (struct arguments){
        .command = commands, .out = "reports/latest", .arch = "sm_90", .jobs = pool_processors()};
    LIST_ADD(&arguments->arena, arguments->setup, count > 0 ? words[0] : "tileref-mutate");
    bool options_ended = false;
    for (char **word = words + 1; word < words + count; word++) {
        bool may_be_command =
            !options_ended && arguments->command == commands && arguments->operands.count == 0;
        if (!options_ended && strcmp(*word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && (*word)[0] == '-' && (*word)[1]) {
            if (!read_option(arguments, &word, error)) {
                return false;
            }
        } else if (may_be_command && command_find(*word)) {
            arguments->command = command_find(*word);
        } else {
            LIST_ADD(&arguments->arena, arguments->operands, *word);
        }
    }
    return check_usage(arguments, error);
}
