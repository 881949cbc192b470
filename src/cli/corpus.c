#include "cli/corpus.h"

#include "base/file.h"
#include "base/suggest.h"
#include "case/yaml/recognise.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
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

// Where a case's extension ends in the name, in any letter case; NULL if it has none.
static const char *after_extension(const char *name) {
    static const char *const extensions[] = {".yaml", ".yml", ".json"};
    const char *last = NULL;
    for (const char *at = name; *at; at++) {
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            size_t length = strlen(extensions[i]);
            last = strncasecmp(at, extensions[i], length) == 0 ? at + length : last;
        }
    }
    return last;
}

// A .yaml or .yml file is always a case. Other names are shared with reports and data, so there the
// contents decide.
static void add_file(struct arena *arena, const char *path, struct corpus *corpus) {
    const char *name = file_name(path);
    bool is_hidden = *name == '.';
    if (!is_hidden && (file_has_extension(path, ".yaml") || file_has_extension(path, ".yml"))) {
        LIST_ADD(arena, corpus->paths, path);
        return;
    }
    const char *rest = after_extension(name);
    if (!rest) {
        return;
    }
    // Such as a.yaml~ beside a.yaml, or an editor's swap file or lock.
    bool is_copy =
        *rest && (is_hidden || file_exists(arena_substring(arena, path, (size_t)(rest - path))));
    enum case_likeness likeness =
        is_copy || !file_is_regular(path) ? CASE_UNLIKE : case_recognise(path);
    if (likeness == CASE_EVIDENT && !is_hidden && !*rest) {
        LIST_ADD(arena, corpus->paths, path);
    } else if (likeness != CASE_UNLIKE) {
        const char *cause = is_hidden ? "it looks like a case, but is hidden"
                            : *rest ? "it looks like a case, but is not named .yaml, .yml or .json"
                                    : "it may be a case, but no `version` could be read from it";
        LIST_ADD(arena, corpus->passed_over, (struct omission){path, .cause = cause});
    }
}

static bool add_folder(struct arena *arena, const char *folder, int depth, struct corpus *corpus,
                       struct error *error) {
    struct dirent **entries;
    // The program never sets a locale, so this order is the same on every machine.
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        return error_at(error, folder, 0, 0, "cannot read the folder: %s", strerror(errno));
    }
    bool ok = depth < DEEPEST_FOLDER ||
              error_at(error, folder, 0, 0, "folders nest more than %d deep", DEEPEST_FOLDER);
    for (int i = 0; i < count; i++) {
        const char *path = file_join(arena, folder, entries[i]->d_name);
        if (!file_is_folder(path)) {
            add_file(arena, path, corpus);
        } else if (ok && entries[i]->d_name[0] != '.') {
            ok = add_folder(arena, path, depth + 1, corpus, error);
        }
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool add_cases_in(struct arena *arena, const char *folder, struct corpus *corpus,
                         struct error *error) {
    struct corpus found = {0};
    bool ok = add_folder(arena, folder, 0, &found, error);
    LIST_EACH (path, found.paths) {
        add_once(arena, &corpus->paths, *path);
    }
    LIST_EACH (omission, found.passed_over) {
        LIST_ADD(arena, corpus->passed_over, *omission);
    }
    return ok &&
           (found.paths.count ||
            error_at(error, folder, 0, 0, "the folder holds no .yaml case file, nor one in JSON"));
}

bool corpus_find_all(struct arena *arena, name_list *paths, struct error *error) {
    const char *folder = corpus_folder(arena);
    if (!folder) {
        return error_set(
            error, ERROR_MACHINE,
            "the built-in cases are not installed; set TILEREF_CORPUS to their folder");
    }
    struct corpus corpus = {.paths = *paths};
    bool ok = add_cases_in(arena, folder, &corpus, error);
    *paths = corpus.paths;
    return ok;
}

// What to do with a file that is named as something other than a case; or NULL.
static const char *other_use(const char *path) {
    static const char *const of_kernels[] = {".mlir", ".tileirbc", ".tilebc", ".cutile", ".ttir"};
    for (size_t i = 0; i < COUNT_OF(of_kernels); i++) {
        if (file_has_extension(path, of_kernels[i])) {
            return "this is a kernel; `tileref-mutate init` prints a case file for it";
        }
    }
    return file_has_extension(path, ".py")
               ? "this is Python; to judge tests, run `pytest --tileref-mutate`"
               : NULL;
}

bool corpus_find(struct arena *arena, const char *word, struct corpus *corpus,
                 struct error *error) {
    if (file_is_folder(word)) {
        return add_cases_in(arena, word, corpus, error);
    }
    if (file_exists(word)) {
        const char *advice = other_use(word);
        if (advice && case_recognise(word) != CASE_EVIDENT) {
            return error_at(error, word, 0, 0, "%s", advice);
        }
        add_once(arena, &corpus->paths, word);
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
            add_once(arena, &corpus->paths, builtin.items[i]);
            found = true;
        }
    }
    return found ||
           error_set(error, ERROR_INPUT, "there is no file, folder or built-in case '%s'%s", word,
                     suggestion.text);
}
