// From what the user typed to the paths of case files.
#pragma once

#include "case/run/selection.h"
#include "result/result.h"

struct corpus {
    name_list paths;
    omission_list passed_over; // files in folders that look like cases, and were not taken
};

// The folder of the built-in cases: $TILEREF_CORPUS, else the one installed or checked out beside
// the program. NULL if there is none.
const char *corpus_folder(struct arena *arena);

// Adds the paths of every built-in case.
bool corpus_find_all(struct arena *arena, name_list *paths, struct error *error);

// Adds the paths for a case file, a folder of them, a built-in name or a glob of names. A file that
// is already there is not added again.
bool corpus_find(struct arena *arena, const char *word, struct corpus *corpus, struct error *error);
