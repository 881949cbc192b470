#include "case/run/selection.h"

#include "base/suggest.h"
#include "mutators/catalogue.h"

#include <fnmatch.h>

static bool is_listed(const name_list *names, const char *name) {
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

bool selection_is_narrow(const struct selection *selection) {
    return selection->mutators.count || selection->mutants.count || selection->inputs.count;
}

bool selection_has_input(const struct selection *selection, const char *name) {
    return selection->inputs.count == 0 || is_listed(&selection->inputs, name);
}

static bool is_of_case(const char *id, const struct case_file *file) {
    size_t length = strlen(file->subject.name);
    return strncmp(id, file->subject.name, length) == 0 && id[length] == '/';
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
    bool is_named = in_an_id || is_listed(&selection->mutators, mutator->name);
    return matches && (in_an_id || selection->mutants.count == 0) && (is_named || !mutator->opt_in);
}

bool selection_has_mutant(const struct selection *selection, const char *id) {
    if (selection->mutants.count && !is_listed(&selection->mutants, id)) {
        return false;
    }
    const struct mutator *mutator = catalogue_find_in_id(id);
    return mutator ? has_mutator(selection, mutator) : selection->mutators.count == 0;
}

bool selection_has_case(const struct selection *selection, const struct case_file *file) {
    bool has_input = selection->inputs.count == 0;
    for (size_t i = 0; i < file->inputs.count; i++) {
        has_input |= is_listed(&selection->inputs, file->inputs.items[i].name);
    }
    bool has_mutant = selection->mutants.count == 0;
    for (size_t i = 0; i < selection->mutants.count; i++) {
        has_mutant |= is_of_case(selection->mutants.items[i], file);
    }
    return has_input && has_mutant;
}

void selection_find_mutants(const struct selection *selection, const struct case_file *file,
                            struct mutant_set *set) {
    LIST(const struct mutator *) mutators = {0};
    for (size_t i = 0; i < catalogue_size; i++) {
        if (has_mutator(selection, &catalogue[i])) {
            LIST_ADD(&set->arena, mutators, &catalogue[i]);
        }
    }
    mutant_find_all(set, &file->subject, mutators.items, mutators.count);
    size_t kept = 0;
    for (size_t i = 0; i < set->mutants.count; i++) {
        if (!selection->mutants.count || is_listed(&selection->mutants, set->mutants.items[i].id)) {
            set->mutants.items[kept++] = set->mutants.items[i];
        }
    }
    set->mutants.count = kept;
}

static bool check_mutator(const char *pattern, struct error *error) {
    struct suggestion suggestion = {.typed = pattern};
    for (size_t i = 0; i < catalogue_size; i++) {
        if (fnmatch(pattern, catalogue[i].name, 0) == 0) {
            return true;
        }
        suggest_offer(&suggestion, catalogue[i].name);
    }
    return error_set(error, ERROR_INPUT, "no mutator is called '%s'%s", pattern, suggestion.text);
}

static bool check_input(const char *name, struct case_file *const *files, size_t file_count,
                        struct error *error) {
    struct suggestion suggestion = {.typed = name};
    for (size_t f = 0; f < file_count; f++) {
        for (size_t i = 0; i < files[f]->inputs.count; i++) {
            if (strcmp(files[f]->inputs.items[i].name, name) == 0) {
                return true;
            }
            suggest_offer(&suggestion, files[f]->inputs.items[i].name);
        }
    }
    return error_set(error, ERROR_INPUT, "no input is called '%s'%s", name, suggestion.text);
}

static bool check_mutant(const char *id, struct case_file *const *files, size_t file_count,
                         struct error *error) {
    const struct mutator *mutator = catalogue_find_in_id(id);
    struct selection wider = {0};
    if (mutator) {
        wider.mutators = (name_list){(const char **)&mutator->name, 1, 1};
    }
    struct suggestion suggestion = {.typed = id};
    bool found = false;
    for (size_t f = 0; f < file_count && !found; f++) {
        struct mutant_set set = {0};
        if (is_of_case(id, files[f])) {
            selection_find_mutants(&wider, files[f], &set);
        }
        for (size_t i = 0; i < set.mutants.count; i++) {
            found |= strcmp(set.mutants.items[i].id, id) == 0;
            suggest_offer(&suggestion, set.mutants.items[i].id);
        }
        mutant_set_free(&set);
    }
    return found || error_set(error, ERROR_INPUT, "there is no mutant '%s'%s", id,
                              suggestion.text[0] ? suggestion.text : "; `list` gives the ids");
}

bool selection_check(const struct selection *selection, struct case_file *const *files,
                     size_t file_count, struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < selection->mutators.count; i++) {
        ok = check_mutator(selection->mutators.items[i], error);
    }
    for (size_t i = 0; ok && i < selection->inputs.count; i++) {
        ok = check_input(selection->inputs.items[i], files, file_count, error);
    }
    for (size_t i = 0; ok && i < selection->mutants.count; i++) {
        ok = check_mutant(selection->mutants.items[i], files, file_count, error);
    }
    return ok;
}
