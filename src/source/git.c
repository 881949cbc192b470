#include "source/git.h"

#include "base/hash.h"
#include "base/process.h"

#include <limits.h>
#include <string.h>

#define GIT(...) ((const char *const[]){"git", __VA_ARGS__, NULL})

// For a command that answers with one line.
static const char *ask(struct arena *arena, const char *const *command, struct error *error) {
    struct buffer answer = {0};
    const char *line = process_capture(command, &answer, error) && answer.size
                           ? arena_substring(arena, answer.data, answer.size - 1)
                           : NULL;
    buffer_free(&answer);
    return line;
}

// A revision never reaches git with a '-' first, where it would be an option. It is resolved before
// it is peeled, since some spellings would swallow the suffix.
static const char *find_commit(struct arena *arena, const char *revision) {
    struct error ignored = {0};
    const char *name =
        revision[0] == '-' ? NULL : ask(arena, GIT("rev-parse", "--verify", revision), &ignored);
    if (!name || name[strspn(name, "0123456789abcdef")]) {
        return NULL;
    }
    return ask(arena, GIT("rev-parse", "--verify", arena_format(arena, "%s^{commit}", name)),
               &ignored);
}

static const char *next_record(const char *record) {
    return record + strlen(record) + 1;
}

// Each file has two records: ":MODE MODE BLOB BLOB STATUS", and its path.
static void add_differing(struct git_tree *tree, struct arena *arena, const struct buffer *answer) {
    const char *end = buffer_string(answer) + answer->size;
    for (const char *at = buffer_string(answer); at < end && next_record(at) < end;
         at = next_record(next_record(at))) {
        char blob[65] = "";
        char status = 0;
        sscanf(at, ":%*s %*s %64s %*s %c", blob, &status);
        struct git_file file = {arena_string(arena, next_record(at)),
                                blob[strspn(blob, "0")] ? arena_string(arena, blob) : NULL,
                                status == 'D'};
        LIST_ADD(arena, tree->suspects, file);
    }
}

// Each record is a letter, a space and a path. An untracked file has '?'.
static void add_known(struct git_tree *tree, struct arena *arena, const struct buffer *answer) {
    const char *end = buffer_string(answer) + answer->size;
    for (const char *at = buffer_string(answer); at + 2 < end; at = next_record(at)) {
        map_add(&tree->known, hash_text(at + 2).low);
        if (*at == '?') {
            LIST_ADD(arena, tree->suspects, (struct git_file){.path = arena_string(arena, at + 2)});
        }
    }
}

bool git_open(struct git_tree *tree, struct arena *arena, const char *revision,
              struct error *error) {
    tree->root = ask(arena, GIT("rev-parse", "--show-toplevel"), error);
    if (!tree->root) {
        error->kind = strstr(error->message, "cannot run") ? ERROR_MACHINE : ERROR_INPUT;
        return error_prefix(error, "the current folder must be in a git repository: ");
    }
    tree->commit = find_commit(arena, revision);
    if (!tree->commit) {
        return error_set(error, ERROR_INPUT,
                         "the repository in %s has no commit '%s'; a shallow clone must fetch it",
                         tree->root, revision);
    }
    struct buffer differing = {0};
    struct buffer known = {0};
    bool ok = process_capture(GIT("-C", tree->root, "diff-index", "--raw", "-z", "--no-renames",
                                  "--no-abbrev", "--ignore-submodules", tree->commit, "--"),
                              &differing, error) &&
              process_capture(GIT("-C", tree->root, "ls-files", "-z", "-t", "--cached", "--others",
                                  "--exclude-standard"),
                              &known, error);
    add_differing(tree, arena, &differing);
    add_known(tree, arena, &known);
    buffer_free(&differing);
    buffer_free(&known);
    return ok;
}

void git_close(struct git_tree *tree) {
    map_free(&tree->known);
}

const char *git_path_of(const struct git_tree *tree, struct arena *arena, const char *path) {
    char real[PATH_MAX];
    size_t length = strcmp(tree->root, "/") == 0 ? 0 : strlen(tree->root);
    bool is_known = realpath(path, real) && strncmp(real, tree->root, length) == 0 &&
                    real[length] == '/' &&
                    map_find(&tree->known, hash_text(real + length + 1).low, NULL);
    return is_known ? arena_string(arena, real + length + 1) : NULL;
}

bool git_read_blob(const struct git_tree *tree, const char *blob, struct buffer *bytes,
                   struct error *error) {
    return process_capture(GIT("-C", tree->root, "cat-file", "blob", blob), bytes, error);
}
