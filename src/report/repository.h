// Paths as a code review needs them: from the root of the git repository, wherever the run was.
#pragma once

#include "result/result.h"

// The current folder as seen from the root of its repository. NULL outside any.
const char *repository_working_folder(struct arena *arena);

// Where the places of one case lie. Both folders are absolute.
struct repository {
    const char *root; // the repository's, or else the run's own folder
    const char *base; // what relative places start from
    bool is_found;
};

// `result` may be NULL.
struct repository repository_of(struct arena *arena, const struct run_result *run,
                                const struct case_result *result);

// The path from the root, or an absolute one if it lies outside. It has no "." or ".." in it.
const char *repository_path(struct arena *arena, const struct repository *repository,
                            const char *path);
