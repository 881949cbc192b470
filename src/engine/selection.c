#include "engine/selection.h"

#include "mutators/catalogue.h"

#include <fnmatch.h>

bool selection_is_narrow(const struct selection *selection) {
    return selection->mutators.count || selection->inputs.count || selection_picks(selection);
}

static bool is_in_an_id(const struct selection *selection, const struct mutator *mutator) {
    bool found = false;
    for (size_t i = 0; i < selection->mutants.count; i++) {
        found |= catalogue_find_in_id(selection->mutants.items[i]) == mutator;
    }
    return found;
}

static bool has_mutator(const struct selection *selection, const struct mutator *mutator) {
    bool matches = selection->mutators.count == 0;
    for (size_t i = 0; i < selection->mutators.count; i++) {
        matches |= fnmatch(selection->mutators.items[i], mutator->name, 0) == 0;
    }
    bool is_named =
        is_in_an_id(selection, mutator) || list_has_name(&selection->mutators, mutator->name);
    return matches && (is_named || !mutator->opt_in || selection->takes_opt_in);
}

bool selection_takes_id(const struct selection *selection, const char *id) {
    if (selection->changes ||
        (selection->mutants.count && !list_has_name(&selection->mutants, id))) {
        return false;
    }
    const struct mutator *mutator = catalogue_find_in_id(id);
    return mutator ? has_mutator(selection, mutator) : selection->mutators.count == 0;
}

static void find(const struct selection *selection, const struct subject *subject, bool only_of_ids,
                 struct mutant_set *set) {
    LIST(const struct mutator *) mutators = {0};
    for (const struct mutator *each = catalogue; each < catalogue + catalogue_size; each++) {
        if (has_mutator(selection, each) && (!only_of_ids || is_in_an_id(selection, each))) {
            LIST_ADD(&set->arena, mutators, each);
        }
    }
    mutant_find_all(set, subject, mutators.items, mutators.count);
}

void selection_find_candidates(const struct selection *selection, const struct subject *subject,
                               struct mutant_set *set) {
    find(selection, subject, false, set);
}

void selection_find_mutants(const struct selection *selection, const struct subject *subject,
                            struct mutant_set *set) {
    find(selection, subject, selection->mutants.count, set);
    size_t kept = 0;
    LIST_EACH (mutant, set->mutants) {
        bool is_named = !selection->mutants.count;
        LIST_EACH (id, selection->mutants) {
            is_named = is_named || mutant_answers_to(mutant, *id);
        }
        if (is_named && (!selection->changes || changes_touch_mutant(selection->changes, mutant))) {
            set->mutants.items[kept++] = *mutant;
        }
    }
    set->mutants.count = kept;
}

const char *selection_why_none(const struct selection *selection, const struct subject *subject) {
    return selection->changes && !selection->mutants.count
               ? changes_why_untouched(selection->changes, subject)
               : "it has no input or mutant that was asked for";
}

bool selection_id_is_of(const char *id, const char *name) {
    size_t length = strlen(name);
    return strncmp(id, name, length) == 0 && id[length] == '/';
}
