// The originals of a subject as text, to show mutants against.
#pragma once

#include "base/buffer.h"
#include "mutate/mutant.h"

struct listing {
    struct buffer text;
    int *origin_lines;
};

// One for each module of the subject.
struct listing *listing_create(const struct subject *subject);
void listing_destroy(struct listing *listings, const struct subject *subject);

// Appends unified hunks for a built mutant; nothing for a launch mutant. They show only the change
// to its first copy.
void listing_diff(const struct listing *listings, const struct mutant *mutant, int context,
                  struct buffer *hunks);

// Cuts hunks off after so many lines, and says how many more there were.
void listing_shorten(struct buffer *hunks, size_t most_lines);

// The mutant's location, or for bytecode with no debug information, its line in the listing.
const struct ir_location *listing_locate(const struct listing *listings,
                                         const struct mutant *mutant);
