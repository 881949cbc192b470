// What building and proving found of each row, kept on disk as soon as it is known. A key is made
// of the tool's build, the specialisations and the change, and never of a line, so a kernel that
// has only moved is recalled. With no `cache` in the table nothing is kept or found.
#pragma once

#include "engine/table.h"

// Gives each row its `identity`.
void row_cache_open(struct table *table);

// Its fingerprint, and for a row of this shard its hashes and its diff. It gets its `before` and
// `after` too, and `has_words` is set, unless the text of the source has changed.
bool row_cache_recall_build(const struct table *table, struct row *row, bool *has_words);
void row_cache_keep_build(const struct table *table, const struct row *row);

// Its `proof` and what that assumes, or that it has none.
bool row_cache_recall_proof(const struct table *table, struct row *row);
void row_cache_keep_proof(const struct table *table, const struct row *row);

// That on the benches' present inputs it ran like the row whose identity is `twin`. The original's
// is zero.
bool row_cache_recall_agreement(const struct table *table, const struct row *row, struct hash twin);
void row_cache_keep_agreement(const struct table *table, const struct row *row, struct hash twin);
