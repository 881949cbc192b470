#include "report/repository.h"

#include "base/file.h"

#include <limits.h>
#include <string.h>

// `path` is absolute. A merge may run where the files are not, so it need not exist.
static const char *canonical(struct arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    if (real) {
        path = arena_string(arena, real);
        free(real);
        return path;
    }
    const char *folder = canonical(arena, file_folder(arena, path));
    const char *name = file_name(path);
    if (strcmp(name, "..") == 0) {
        return file_folder(arena, folder);
    }
    return !*name || strcmp(name, ".") == 0 ? folder : file_join(arena, folder, name);
}

static const char *current_folder(struct arena *arena) {
    char real[PATH_MAX];
    return realpath(".", real) ? arena_string(arena, real) : "/";
}

// In a worktree or a submodule .git is a file.
static const char *find_root(struct arena *arena, const char *folder) {
    while (!file_exists(file_join(arena, folder, ".git"))) {
        if (strcmp(folder, "/") == 0) {
            return NULL;
        }
        folder = file_folder(arena, folder);
    }
    return folder;
}

// NULL unless the path lies below the folder.
static const char *below(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' && path[length + 1]
               ? path + length + 1
               : NULL;
}

const char *repository_working_folder(struct arena *arena) {
    const char *here = current_folder(arena);
    const char *root = find_root(arena, here);
    if (!root) {
        return NULL;
    }
    return strcmp(root, here) == 0 ? "." : below(root, here);
}

struct repository repository_of(struct arena *arena, const struct run_result *run,
                                const struct case_result *result) {
    const char *start = current_folder(arena);
    if (result && result->root) {
        start = canonical(arena, file_join(arena, start, result->root));
    }
    const char *root = find_root(arena, start);
    struct repository repository = {root ? root : start, start, root != NULL};
    if (run->working_folder && !(result && result->root)) {
        repository.base = file_join(arena, repository.root, run->working_folder);
    }
    return repository;
}

const char *repository_path(struct arena *arena, const struct repository *repository,
                            const char *path) {
    const char *whole = file_join(arena, repository->base, path);
    if (strlen(whole) >= PATH_MAX) {
        return file_name(path);
    }
    whole = canonical(arena, whole);
    const char *inside = below(repository->root, whole);
    return inside && (repository->is_found || *path != '/') ? inside : whole;
}
