// Recognising the op that decides which of equal elements an argmax or an argmin picks.
#pragma once

#include "ir/walk.h"

enum tie_form {
    TIE_NONE,
    // The places are ordered where the values are equal: `a > b or (a == b and i < j)`.
    TIE_PLACES_ORDERED,
    // One comparison of the values picks both value and place, so its strictness decides.
    TIE_VALUES_ORDERED,
    // The places of the best value are reduced: `min(where(x == max(x), place, filler))`.
    TIE_PLACES_REDUCED,
};

struct tie {
    enum tie_form form;
    // The comparison, `mini` or `maxi` that orders; or the `select` whose places are reduced.
    MlirOperation op;
    int places; // where a combiner orders them: their operand of the `reduce` or `scan`
};

// `op` is a comparison, or a `reduce` or `scan`, whose combiner is then searched.
struct tie tie_find(MlirOperation op);
