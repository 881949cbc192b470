#include "result/need.h"

const struct need_info need_table[NEED_KIND_COUNT] = {
    [NEED_CHECK] = {"unchecked", "the tests accept an output that is plainly wrong",
                    "compare every element of the output with an independent reference", false},
    [NEED_BRANCH] = {"unreached", "no test runs some of the kernel's code",
                     "add a test that takes this branch, or enters this loop", false},
    [NEED_TOLERANCE] = {"tolerance", "the tolerance hides errors that rounding does not explain",
                        "tighten the tolerance", false},
    [NEED_PARTIAL_TILE] = {"partial-tile", "no test has a partial tile",
                           "add a size that is not a multiple of the tile", true},
    [NEED_TRIPS] = {"one-trip", "a loop never makes a second trip",
                    "add a size at which the loop makes several trips", true},
    [NEED_LARGE_VALUES] = {"overflow", "no test could overflow an exponential",
                           "add values large enough to overflow the exponential", true},
    [NEED_VARIED_ARRAY] = {"constant-array", "an array holds one value in every test",
                           "fill the array with values that differ from one another", true},
    [NEED_VALUES] = {"values", "the tested values hide a change to the arithmetic",
                     "add values of both signs, and of several magnitudes", false},
    [NEED_SIZES] = {"sizes", "the tested sizes hide a change to the index arithmetic",
                    "add sizes that need more blocks, and that differ from one another", true},
    [NEED_SCALAR] = {"fixed-scalar", "a scalar has one value in every test",
                     "add an input with another value of this scalar", true},
    [NEED_SMALL_VALUES] = {"epsilon", "no test has values so small that an epsilon matters",
                           "add an input so close to zero that the small term matters", true},
    [NEED_OTHER] = {"other", "the tests pass with a fault that needs a test of its own",
                    "follow the advice of each survivor", false},
    [NEED_STRIDES] = {"strides", "no test passes an array whose rows lie apart",
                      "pass a slice of a wider array, so that its rows lie apart", false},
    [NEED_KEPT_INPUTS] = {"input-changed", "no test checks that the inputs keep their values",
                          "copy the inputs before the launch, and compare them after it", false},
    [NEED_CONTRACT] = {"contract", "the change needs a launch that no test or variant made",
                       "declare the kernel's contract", false},
    [NEED_ROUNDING] = {"rounding", "an output changes no more than rounding might",
                       "test in a wider type, or waive what rounding hides", false},
    [NEED_FAILED_BOUND] = {"idle-bound", "a check of a block's index against a size never fails",
                           "launch more blocks than the array has room for, or waive this if no "
                           "caller does",
                           true},
    [NEED_NEGATIVE_INDEX] = {"negative-index", "only a negative index would show the change",
                             "waive this, unless a legal size or scalar makes the index negative",
                             true},
    [NEED_NO_EFFECT] = {"no-effect", "the change is to lanes or trips that reach no output",
                        "waive this, unless some launch lets those lanes reach an output", true},
    [NEED_REST] = {"rest", "the survivors of a kernel's lesser findings",
                   "follow the advice of each survivor", false},
};

enum need_kind need_kind_of(const struct need *need) {
    const struct need_info *info = need->kind ? ARRAY_FIND_NAMED(need_table, need->kind) : NULL;
    return info && info < &need_table[NEED_REST] ? (enum need_kind)(info - need_table) : NEED_OTHER;
}
