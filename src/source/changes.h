// The source lines on which the working tree differs from a git revision, and the mutants on them.
#pragma once

#include "base/error.h"
#include "mutate/mutant.h"
#include "subject/place.h"

struct changes;

// Of the repository that the current folder is in.
struct changes *changes_open(const char *revision, struct error *error);
void changes_close(struct changes *changes);

// The full name of the commit.
const char *changes_commit(const struct changes *changes);

// Compares the files that the subject comes from, and `file` too unless that is NULL. The functions
// below answer only for what has been read, and threads may share them.
bool changes_read(struct changes *changes, const struct subject *subject, const char *file,
                  struct error *error);

// Whether the statement at that place has changed.
bool changes_touch_place(const struct changes *changes, struct place place);

// Whether the mutant's statement has, or a call that it was inlined through. Where its source is
// not to be found, any change to its kernel's file counts.
bool changes_touch_mutant(const struct changes *changes, const struct mutant *mutant);

// Why no mutant of the subject was touched, for the list of what was left out.
const char *changes_why_untouched(const struct changes *changes, const struct subject *subject);
