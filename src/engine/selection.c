#include "engine/selection.h"

#include "base/suggest.h"
#include "mutators/catalogue.h"

#include <fnmatch.h>

bool selection_is_narrow(const struct selection *selection) {
    return selection->mutators.count || selection->mutants.count || selection->inputs.count;
}

static bool has_mutator(const struct selection *selection, const struct mutator *mutator) {
    bool in_an_id = false;
    for (size_t i = 0; i < selection->mutants.count; i++) {
        in_an_id |= catalogue_find_in_id(selection->mutants.items[i]) == mutator;
    }
    bool matches = selection->mutators.count == 0;
    for (size_t i = 0; i < selection->mutators.count; i++) {
        matches |= fnmatch(selection->mutators.items[i], mutator->name, 0) == 0;
    }
    bool is_named = in_an_id || list_has_name(&selection->mutators, mutator->name);
    return matches && (in_an_id || selection->mutants.count == 0) && (is_named || !mutator->opt_in);
}

bool selection_takes_id(const struct selection *selection, const char *id) {
    if (selection->mutants.count && !list_has_name(&selection->mutants, id)) {
        return false;
    }
    const struct mutator *mutator = catalogue_find_in_id(id);
    return mutator ? has_mutator(selection, mutator) : selection->mutators.count == 0;
}

void selection_find_mutants(const struct selection *selection, const struct subject *subject,
                            struct mutant_set *set) {
    LIST(const struct mutator *) mutators = {0};
    for (size_t i = 0; i < catalogue_size; i++) {
        if (has_mutator(selection, &catalogue[i])) {
            LIST_ADD(&set->arena, mutators, &catalogue[i]);
        }
    }
    mutant_find_all(set, subject, mutators.items, mutators.count);
    size_t kept = 0;
    for (size_t i = 0; i < set->mutants.count; i++) {
        const struct mutant *mutant = &set->mutants.items[i];
        if (!selection->mutants.count || list_has_name(&selection->mutants, mutant->id) ||
            (mutant->source_id && list_has_name(&selection->mutants, mutant->source_id))) {
            set->mutants.items[kept++] = set->mutants.items[i];
        }
    }
    set->mutants.count = kept;
}

bool selection_check_mutator(const char *pattern, struct error *error) {
    struct suggestion suggestion = {.typed = pattern};
    for (size_t i = 0; i < catalogue_size; i++) {
        if (fnmatch(pattern, catalogue[i].name, 0) == 0) {
            return true;
        }
        suggest_offer(&suggestion, catalogue[i].name);
    }
    return error_set(error, ERROR_INPUT, "no mutator is called '%s'%s", pattern, suggestion.text);
}

bool selection_id_is_of(const char *id, const char *name) {
    size_t length = strlen(name);
    return strncmp(id, name, length) == 0 && id[length] == '/';
}
