// What a subject is, as a key for caches.
#pragma once

#include "subject/subject.h"

// Covers all that mutators, proofs and diffs depend on. It leaves out paths and lines, so it stays
// the same when a kernel moves.
struct hash subject_identity(const struct subject *subject);
