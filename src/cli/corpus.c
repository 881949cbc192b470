#include "cli/corpus.h"

#include "base/file.h"
#include "base/suggest.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEEPEST_FOLDER = 16,
};

// Paths appear in reports, so one under the current folder is given from there.
static const char *shortened(struct arena *arena, const char *path) {
    char real[PATH_MAX];
    char here[PATH_MAX];
    if (!realpath(path, real) || !getcwd(here, sizeof here)) {
        return path;
    }
    size_t length = strlen(here);
    bool is_under = strncmp(real, here, length) == 0 && real[length] == '/';
    return arena_string(arena, is_under ? real + length + 1 : real);
}

const char *corpus_folder(struct arena *arena) {
    // Installed; in a checkout; and through the link in a build folder that lies elsewhere.
    static const char *const beside_program[] = {"../share/tileref-mutate/kernels", "../kernels",
                                                 "corpus"};
    const char *chosen = getenv("TILEREF_CORPUS");
    if (chosen && *chosen) {
        return chosen;
    }
    const char *program = file_own_program(arena);
    for (size_t i = 0; program && i < COUNT_OF(beside_program); i++) {
        const char *folder = file_join(arena, file_folder(arena, program), beside_program[i]);
        if (file_is_folder(folder)) {
            return shortened(arena, folder);
        }
    }
    return NULL;
}

static void add_once(struct arena *arena, name_list *paths, const char *path) {
    if (!LIST_FIND_NAMED(*paths, path)) {
        LIST_ADD(arena, *paths, path);
    }
}

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool add_folder(struct arena *arena, const char *folder, int depth, name_list *paths,
                       struct error *error) {
    struct dirent **entries;
    // The program never sets a locale, so this order is the same on every machine.
    int count = scandir(folder, &entries, is_shown, alphasort);
    if (count < 0) {
        return error_at(error, folder, 0, 0, "cannot read the folder: %s", strerror(errno));
    }
    bool ok = depth < DEEPEST_FOLDER ||
              error_at(error, folder, 0, 0, "folders nest more than %d deep", DEEPEST_FOLDER);
    for (int i = 0; i < count; i++) {
        const char *path = file_join(arena, folder, entries[i]->d_name);
        if (ok && file_is_folder(path)) {
            ok = add_folder(arena, path, depth + 1, paths, error);
        } else if (file_has_extension(path, ".yaml") || file_has_extension(path, ".yml")) {
            add_once(arena, paths, path);
        }
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool add_cases_in(struct arena *arena, const char *folder, name_list *paths,
                         struct error *error) {
    name_list found = {0};
    bool ok = add_folder(arena, folder, 0, &found, error);
    LIST_EACH (path, found) {
        add_once(arena, paths, *path);
    }
    return ok &&
           (found.count || error_at(error, folder, 0, 0, "the folder holds no .yaml case file"));
}

bool corpus_find_all(struct arena *arena, name_list *paths, struct error *error) {
    const char *folder = corpus_folder(arena);
    if (!folder) {
        return error_set(
            error, ERROR_MACHINE,
            "the built-in cases are not installed; set TILEREF_CORPUS to their folder");
    }
    return add_cases_in(arena, folder, paths, error);
}

bool corpus_find(struct arena *arena, const char *word, name_list *paths, struct error *error) {
    if (file_is_folder(word)) {
        return add_cases_in(arena, word, paths, error);
    }
    if (file_exists(word)) {
        add_once(arena, paths, word);
        return true;
    }
    name_list builtin = {0};
    if (corpus_folder(arena) && !corpus_find_all(arena, &builtin, error)) {
        return false;
    }
    struct suggestion suggestion = {.typed = word};
    bool found = false;
    for (size_t i = 0; i < builtin.count; i++) {
        const char *name = file_stem(arena, builtin.items[i]);
        suggest_offer(&suggestion, name);
        if (fnmatch(word, name, 0) == 0) {
            add_once(arena, paths, builtin.items[i]);
            found = true;
        }
    }
    return found ||
           error_set(error, ERROR_INPUT, "there is no file, folder or built-in case '%s'%s", word,
                     suggestion.text);
}
