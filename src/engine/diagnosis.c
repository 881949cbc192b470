#include "engine/diagnosis.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    ROUNDING_ERRORS = 16,
};

const char *harm_name(enum harm harm) {
    static const char *const names[HARM_COUNT] = {"stray-read",    "undefined",   "race",
                                                  "input-changed", "stray-write", "undefined"};
    return names[harm];
}

void harm_add(struct harm_list *list, enum harm kind, const char *format, ...) {
    if (list->kinds & 1U << kind) {
        return;
    }
    struct harm_instance *harm = &list->items[list->count++];
    list->kinds |= 1U << kind;
    harm->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(harm->evidence.text, sizeof harm->evidence.text, format, arguments);
    va_end(arguments);
}

void harm_add_hazards(struct harm_list *list, const struct outcome *outcome) {
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        if (outcome->hazards[hazard].text[0]) {
            harm_add(list, (enum harm)hazard, "%s", outcome->hazards[hazard].text);
        }
    }
}

const struct harm_instance *harm_find(const struct harm_list *list, unsigned kinds) {
    kinds = list->kinds & kinds & 1U << HARM_STRAY_WRITE ? 1U << HARM_STRAY_WRITE : kinds;
    for (size_t i = 0; i < list->count; i++) {
        if (kinds & 1U << list->items[i].kind) {
            return &list->items[i];
        }
    }
    return NULL;
}

// Nothing tells the tool that a test's input must stay as it was.
bool harm_as_defect(struct arena *arena, enum harm harm, const char *evidence,
                    struct defect *defect) {
    static const enum defect_kind kinds[HARM_COUNT] = {
        [HARM_STRAY_READ] = DEFECT_STRAY_READ,
        [HARM_UNDEFINED] = DEFECT_UNDEFINED,
        [HARM_RACE] = DEFECT_RACE,
        [HARM_STRAY_WRITE] = DEFECT_STRAY_WRITE,
        [HARM_LUCKY] = DEFECT_UNDEFINED,
    };
    defect->kind = kinds[harm];
    defect->message = arena_format(arena, "%s in the original: %s", harm_name(harm), evidence);
    return harm != HARM_INPUT_CHANGED;
}

double change_relative(const struct change *change) {
    return change->largest > 0 ? change->largest / change->magnitude : 0;
}

bool change_exceeds_rounding(const struct change *change) {
    return change_relative(change) > ROUNDING_ERRORS * change->precision;
}

static bool goes_further(const struct diagnosis *a, const struct diagnosis *b) {
    if (change_exceeds_rounding(&a->change) != change_exceeds_rounding(&b->change)) {
        return change_exceeds_rounding(&a->change);
    }
    return a->survival != b->survival ? a->survival > b->survival
                                      : change_relative(&a->change) > change_relative(&b->change);
}

void harm_merge(struct harm_list *whole, const struct harm_list *part) {
    for (size_t i = 0; i < part->count; i++) {
        harm_add(whole, part->items[i].kind, "%s", part->items[i].evidence.text);
    }
}

bool diagnosis_merge(struct diagnosis *whole, const struct diagnosis *part) {
    bool is_further = goes_further(part, whole);
    if (is_further) {
        whole->survival = part->survival;
        whole->change = part->change;
    }
    harm_merge(&whole->harm, &part->harm);
    harm_merge(&whole->original_harm, &part->original_harm);
    whole->is_sampled |= part->is_sampled;
    whole->is_unfinished |= part->is_unfinished;
    whole->launches += part->launches;
    whole->work += part->work;
    return is_further;
}
