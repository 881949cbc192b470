#include "case/run/selection.h"

#include "base/suggest.h"
#include "mutators/catalogue.h"

bool selection_has_input(const struct selection *selection, const char *name) {
    return selection->inputs.count == 0 || list_has_name(&selection->inputs, name);
}

static bool is_of_case(const char *id, const struct case_file *file) {
    bool is_ours = selection_id_is_of(id, file->subject.name);
    LIST_EACH (alias, file->subject.aliases) {
        is_ours |= strcmp(alias->id, id) == 0;
    }
    return is_ours;
}

static bool has_changed_mutant(const struct selection *selection, const struct case_file *file) {
    struct mutant_set set = {0};
    selection_find_mutants(selection, &file->subject, &set);
    bool has = set.mutants.count > 0;
    mutant_set_free(&set);
    return has;
}

void selection_hash_changed(const struct selection *selection, const struct case_file *file,
                            struct hash *hash) {
    struct mutant_set set = {0};
    if (selection->changes) {
        hash_add_string(hash, "since");
        selection_find_mutants(selection, &file->subject, &set);
    }
    LIST_EACH (mutant, set.mutants) {
        hash_add_string(hash, mutant->id);
    }
    mutant_set_free(&set);
}

const char *selection_why_not_case(const struct selection *selection,
                                   const struct case_file *file) {
    bool has_input = selection->inputs.count == 0;
    for (size_t i = 0; i < file->inputs.count; i++) {
        has_input |= list_has_name(&selection->inputs, file->inputs.items[i].name);
    }
    bool has_mutant = selection->mutants.count == 0;
    for (size_t i = 0; i < selection->mutants.count; i++) {
        has_mutant |= is_of_case(selection->mutants.items[i], file);
    }
    if (!has_input || !has_mutant) {
        return selection_why_none(&(struct selection){0}, &file->subject);
    }
    return selection->changes && !has_changed_mutant(selection, file)
               ? selection_why_none(selection, &file->subject)
               : NULL;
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
            selection_find_mutants(&wider, &files[f]->subject, &set);
        }
        for (size_t i = 0; i < set.mutants.count; i++) {
            found |= mutant_answers_to(&set.mutants.items[i], id);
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
        ok = catalogue_check_glob(selection->mutators.items[i], error);
    }
    for (size_t i = 0; ok && i < selection->inputs.count; i++) {
        ok = check_input(selection->inputs.items[i], files, file_count, error);
    }
    for (size_t i = 0; ok && i < selection->mutants.count; i++) {
        ok = check_mutant(selection->mutants.items[i], files, file_count, error);
    }
    for (size_t i = 0; ok && selection->changes && i < file_count; i++) {
        ok = changes_read(selection->changes, &files[i]->subject, NULL, error);
    }
    return ok;
}
