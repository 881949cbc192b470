// What git knows of the working tree around the current folder, against one commit. Only plumbing
// commands are run, which no setting of the user's changes, and none of them writes.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/list.h"
#include "base/map.h"

// A file that may differ from the commit's. One that was merely touched can be among them.
struct git_file {
    const char *path; // from the root
    const char *blob; // what the commit has there, or NULL
    bool is_gone;     // from the index or from the working tree
};

struct git_tree {
    const char *root; // a real path
    const char *commit;
    LIST(struct git_file) suspects;
    struct map known; // the hash of each path that is tracked, or untracked and not ignored
};

// Fills a zeroed tree, which the caller closes either way. The arena owns its strings.
bool git_open(struct git_tree *tree, struct arena *arena, const char *revision,
              struct error *error);
void git_close(struct git_tree *tree);

// The path of a file from the root, or NULL if it is missing, ignored or outside the repository.
const char *git_path_of(const struct git_tree *tree, struct arena *arena, const char *path);

// Appends the blob's bytes.
bool git_read_blob(const struct git_tree *tree, const char *blob, struct buffer *bytes,
                   struct error *error);
