// `usual`: by class of fault, the share of detected mutants that the usual test would miss.
#include "audit/usual.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "mutators/catalogue.h"

struct class_count {
    const char *name;
    size_t detected;
    size_t missed;
};

typedef LIST(struct class_count) class_list;

static struct class_count *class_named(struct arena *arena, class_list *classes, const char *name) {
    if (!LIST_FIND_NAMED(*classes, name)) {
        LIST_ADD(arena, *classes, (struct class_count){.name = name});
    }
    return (struct class_count *)LIST_FIND_NAMED(*classes, name);
}

static bool count_case(struct invocation *invocation, const struct case_result *result,
                       class_list *classes, struct error *error) {
    struct arena arena = {0};
    struct usual_test test;
    bool ok = usual_run(invocation->files[result->ordinal], result, &invocation->options, &arena,
                        &test, error);
    ok = ok && stop_check(invocation->options.stop, error);
    if (ok && !test.was_run) {
        terminal_note("%s is left out: no such input accepts its original", result->name);
    }
    for (size_t i = 0; test.was_run && i < result->mutants.count; i++) {
        const struct mutant_result *mutant = &result->mutants.items[i];
        struct class_count *count = class_named(&invocation->arena, classes, mutant->class_name);
        count->detected += status_detects(mutant->status);
        count->missed += test.misses[i];
    }
    arena_free(&arena);
    return ok;
}

static void print_row(struct class_count count) {
    if (count.detected) {
        printf("| %-10s | %8zu | %6zu | %5.1f%% |\n", count.name, count.detected, count.missed,
               100.0 * (double)count.missed / (double)count.detected);
    }
}

static void print_table(const class_list *classes) {
    puts(
        "| Class      | Detected | Missed |  Share |\n|------------|---------:|-------:|-------:|");
    struct class_count all = {.name = "all"};
    LIST_EACH (each, *classes) {
        print_row(*each);
        all.detected += each->detected;
        all.missed += each->missed;
    }
    print_row(all);
}

enum exit_code command_usual(struct invocation *invocation, struct error *error) {
    invocation_watch_signals(invocation);
    bool ok = invocation_run(invocation, error);
    class_list classes = {0};
    for (size_t i = 0; i < catalogue_size; i++) {
        class_named(&invocation->arena, &classes, catalogue[i].class_name);
    }
    LIST_EACH (result, invocation->run.cases) {
        ok = ok && count_case(invocation, result, &classes, error);
    }
    if (ok) {
        print_table(&classes);
    }

    return ok ? EXIT_DONE : EXIT_ERROR;
}
