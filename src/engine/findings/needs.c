#include "engine/findings/needs.h"

#include "engine/survivor.h"

#include <float.h>
#include <math.h>

// Of an output's largest value. No tolerance that anyone chose on purpose is so wide.
static const double plainly_wrong = 0.5;

static const char *type_of(const struct change *change) {
    for (enum format format = FORMAT_COUNT; change->precision > 0 && format-- > FORMAT_E2M1;) {
        if (format != FORMAT_TF32 && format != FORMAT_E5M3 &&
            ldexp(0.5, -format_table[format].fraction_bits) == change->precision) {
            return element_python_name(format);
        }
    }
    return NULL;
}

static enum need_kind overrule(const struct case_result *result, const struct guess *guess,
                               const struct diagnosis *found,
                               const struct mutant_result *survivor) {
    enum need_kind guessed = need_kind_of(&guess->need);
    bool is_beyond_rounding = found->change.output[0] ? change_exceeds_rounding(&found->change)
                                                      : survivor_exceeds_original(result, survivor);
    if (need_kind_of(&survivor->need) == NEED_CONTRACT) {
        return NEED_CONTRACT;
    }
    if (survivor_changes_input(found)) {
        return NEED_KEPT_INPUTS;
    }
    if (found->survival == SURVIVAL_NOT_REACHED) {
        return NEED_BRANCH;
    }
    if (change_relative(&found->change) > plainly_wrong) {
        return NEED_CHECK;
    }
    if (guess->has_telling_data) {
        return guessed;
    }
    if (is_beyond_rounding) {
        return NEED_TOLERANCE;
    }
    // A GPU may round otherwise for any change to the code.
    if (found->survival == SURVIVAL_WITHIN_TOLERANCE) {
        bool is_narrow = fmax(found->change.precision, result->last_place) > FLT_EPSILON;
        bool is_padding = strcmp(survivor->class_name, "boundary") == 0;
        return guessed == NEED_OTHER || guessed == NEED_SIZES ||
                       (guessed == NEED_VALUES && is_narrow && !is_padding)
                   ? NEED_ROUNDING
                   : guessed;
    }
    bool is_discarded = guess->is_of_spare_lanes
                            ? found->survival != SURVIVAL_NOT_EXAMINED
                            : (guessed == NEED_FAILED_BOUND || guess->counts_trips) &&
                                  found->survival == SURVIVAL_NOT_PROPAGATED;
    return is_discarded ? NEED_NO_EFFECT : guessed;
}

void needs_settle(struct case_result *result, const struct guess *guess,
                  const struct observations *seen, struct mutant_result *survivor) {
    const struct change *change = &seen->diagnosis.change;
    enum need_kind kind = overrule(result, guess, &seen->diagnosis, survivor);
    bool holds = kind == need_kind_of(&guess->need);
    const char *advice = holds ? guess->advice : NULL;
    if (holds && guess->advice_if_unexamined && kind != NEED_LARGE_VALUES &&
        seen->diagnosis.launches < seen->launches) {
        kind = NEED_OTHER;
        advice = guess->advice_if_unexamined;
    } else if (holds && guess->is_of_address &&
               seen->diagnosis.survival == SURVIVAL_NOT_PROPAGATED) {
        kind = NEED_OTHER;
        advice = "add data that differs from one element to the next, in ways that reach an output";
    }
    struct need *need = &survivor->need;
    need->kind = need_table[kind].name;
    need->clues = holds ? guess->need.clues : (clue_list){0};
    if (change->output[0]) {
        need->output = arena_string(&result->arena, change->output);
        need->type = type_of(change);
        need->test = seen->changed_on < result->inputs.count
                         ? result->inputs.items[seen->changed_on].name
                         : NULL;
        need->change = change->largest;
        need->magnitude = change->magnitude;
    }
    survivor->advice = advice                       ? advice
                       : need_table[kind].overrules ? need_table[kind].help
                                                    : survivor->advice;
}
