// Waivers: what each kind of them covers, and reading those that are written in comments.
#pragma once

#include "base/error.h"
#include "source/origins.h"

// One that names a mutant makes it run. A glob or a comment is *broad*: it only covers survivors.
struct waiver {
    const char *mutant; // an id, an alias or a glob of them; in a comment, a glob of mutators
    const char *reason;
    struct place place;
    int first_line; // of a comment's statement; 0 if it is no comment
    int last_line;
    struct hash file_hash; // of a comment's file
    bool is_missing;       // the run would have judged its mutant, but there is none
    bool is_broad;
};

typedef LIST(struct waiver) waiver_list;

static inline bool waiver_is_comment(const struct waiver *waiver) {
    return waiver->first_line > 0;
}

// A case's name may hold these characters too, so first see whether a mutant has that very id.
bool waiver_may_be_glob(const char *mutant);

// Whether a broad waiver covers the mutant that has this id or alias, and lies at that place.
bool waiver_covers(const struct waiver *waiver, const char *id, struct place place);
// Whether all that it could cover comes from mutators that run only when they are named.
bool waiver_is_of_opt_in(const struct waiver *waiver);

// It is the same in every case and shard that has the waiver, wherever their files lie. `owner`
// tells apart the globs of different lists.
struct hash waiver_identity(const struct waiver *waiver, const char *owner);

// Reads "ID-OR-GLOB reason".
bool waiver_read_line(struct arena *arena, const char *line, struct place place,
                      struct waiver *waiver, struct error *error);

// Adds the waivers in the files' comments. Unless it `takes_all`, it passes over those that may be
// meant for other kernels or specialisations. A bad comment is an error wherever it is.
bool waiver_read_comments(struct arena *arena, const origin_files *files, bool takes_all,
                          waiver_list *waivers, struct error *error);
