#include "result/omission.h"

#include <string.h>

static bool is_listed(const struct run_result *run, struct omission omission) {
    LIST_EACH (each, run->left_out) {
        if (strcmp(each->name, omission.name) == 0 && strcmp(each->cause, omission.cause) == 0) {
            return true;
        }
    }
    return false;
}

void omission_add(struct run_result *run, struct omission omission) {
    if (!is_listed(run, omission)) {
        LIST_ADD(&run->arena, run->left_out, omission);
    }
}

void omission_add_overrides(struct run_result *run) {
    // The last one given is the one that was used.
    for (size_t i = run->options.count; i-- > 1;) {
        if (strcmp(run->options.items[i - 1], "--tolerance") == 0) {
            const char *cause =
                arena_format(&run->arena, "the cases' own tolerance was overridden by %s",
                             run->options.items[i]);
            omission_add(run, (struct omission){"--tolerance", .cause = cause});
            return;
        }
    }
}

// NULL if the case was judged to the end.
static const char *why_unjudged(struct arena *arena, const struct case_result *result) {
    if (result->original == ORIGINAL_UNSUPPORTED || result->original == ORIGINAL_SKIPPED) {
        const char *text = result->original_remark.text;
        return text ? text : original_status_name(result->original);
    }
    size_t skipped = 0;
    const char *reason = NULL;
    LIST_EACH (mutant, result->mutants) {
        if (mutant->status == STATUS_SKIPPED && skipped++ == 0) {
            reason = mutant->reason;
        }
    }
    return skipped ? arena_format(arena, "skipped %zu of its %zu mutants (%s)", skipped,
                                  result->mutants.count, reason)
                   : NULL;
}

omission_list omission_list_all(struct arena *arena, const struct run_result *run) {
    omission_list all = {0};
    LIST_EACH (omission, run->left_out) {
        LIST_ADD(arena, all, *omission);
    }
    LIST_EACH (result, run->cases) {
        bool is_excused = run->whole_corpus && result->original == ORIGINAL_UNSUPPORTED;
        struct omission omission = {result->name, why_unjudged(arena, result), .fails = !is_excused,
                                    .is_case = true};
        if (omission.cause && !is_listed(run, omission)) {
            LIST_ADD(arena, all, omission);
        }
    }
    return all;
}
