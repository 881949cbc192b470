// What each value of a module feeds, and what feeds it. It is worked out once, and kept by origin,
// so it also answers for a copy of the module. Nothing is known of ops that were added to that.
//
// These facts choose which mutants are worth making. They are not proofs, and no verdict rests on
// them.
#pragma once

#include "subject/subject.h"

enum {
    FLOW_LARGE_CONSTANT = 1 << 16, // an integer from here up is more likely bits than a size
};

enum flow_use {
    FLOW_DATA = 1 << 0,    // it goes into something stored or printed
    FLOW_ADDRESS = 1 << 1, // a pointer, a view or an index of an access
    FLOW_MASK = 1 << 2,
    FLOW_CONTROL = 1 << 3, // a branch, a `select`, an assertion or the bounds of a loop
};

struct flow_facts {
    unsigned uses;  // 0 if nothing depends on it
    uint64_t loads; // bit N % 63: computed from a load through parameter N; bit 63: any other load
    // An integer whose top bit may be set. Indices are taken not to overflow.
    bool may_be_negative;
    bool may_be_large; // so that a sum or a product may overflow
    // Part of what a front end wraps around the index of a gather or a scatter: the widening to 64
    // bits, the test against the extent, and the sum of the products with the strides.
    bool is_plumbing;
    // A step in a front end's spelling of one operator, such as Python's %, or a token that the
    // author cannot write. It has no mutants.
    bool is_expansion;
};

struct flow;

// The module is one of the case's. The result lives in `arena`.
const struct flow *flow_create(struct arena *arena, const struct subject *subject, size_t module);
struct flow_facts flow_of(const struct flow *flow, MlirValue value);
