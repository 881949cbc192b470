// A shallow reading of a kernel's index arithmetic: what moves each index, and what bounds it. It
// is for guesses only, and proves nothing.
#pragma once

#include "mutate/view.h"

// What makes an index vary. A sum takes the kind that comes later here.
enum index_kind {
    INDEX_FIXED, // constants and lanes: the same in every block and trip
    INDEX_LOOP,
    INDEX_BLOCK,
    INDEX_LOADED,
    INDEX_UNKNOWN,
};

struct index_motion {
    enum index_kind kind;
    MlirValue source; // the block id, the loop's counter or the loaded tile
    int64_t step;     // elements for each unit of the source; if fixed, the elements it spans
};

// An index that a view, a comparison or a loop holds below a size.
struct index_bound {
    MlirValue index; // null for a view's, which counts tiles
    struct extent size;
    struct index_motion motion;
};

typedef LIST(struct index_bound) index_bound_list;

// A size as a case file writes it.
struct index_size {
    const char *text; // NULL if it is not known
    bool is_sum;      // needs parentheses in a product
    double weight;    // its rough magnitude, to compare two sizes
    int64_t divisor;  // it is a multiple of this
    MlirValue value;  // the entry's parameter, if it is just that
};

// The value under any assumptions, changes of shape or width, added zeros and factors of one.
MlirValue index_plain(MlirValue value);
bool index_constant(MlirValue value, int64_t *number);
bool index_is_parameter(MlirValue value);

// In the order of the text. It stops after a few thousand, which no real kernel has.
index_bound_list index_find_bounds(struct arena *arena, MlirOperation entry);

struct index_size index_size_of(struct arena *arena, int64_t number);
struct index_size index_product(struct arena *arena, struct index_size a, struct index_size b);
// The steps that it takes to cover the size.
struct index_size index_steps(struct arena *arena, struct index_size size, int64_t step);
