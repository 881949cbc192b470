// How an input fills one buffer. A generator gives the same bytes on every machine.
#pragma once

#include "case/sample.h"

enum generator_kind {
    GENERATOR_UNIFORM,
    GENERATOR_NORMAL,
    GENERATOR_MAGNITUDE,
    GENERATOR_POSITIVE,
    GENERATOR_DISTINCT,
    GENERATOR_CONSTANT,
    GENERATOR_FORMULA,
    GENERATOR_VALUES,
    GENERATOR_CHOICE,
    GENERATOR_BITS,
    GENERATOR_NPY,
    GENERATOR_PERMUTATION,
    GENERATOR_POSITIVE_DEFINITE,
    GENERATOR_ADDRESSES,
    GENERATOR_KIND_COUNT,
};

struct generator_override {
    const struct expression *index; // row-major; a negative one counts from the end
    const struct expression *value;
};

struct generator {
    enum generator_kind kind;
    struct case_place place;
    // Two bounds, one value or a list. In an expected list, NULL leaves that element alone. `bits`
    // with no operands draws at random.
    LIST(const struct expression *) operands;
    const char *path;
    // Applied in this order:
    const struct expression *step;
    enum case_order order;
    bool repeats_half;
    LIST(struct generator_override) overrides;
};

// Fills the unpacked elements of one of the sample's buffers, whose sizes are known. `is_given` is
// NULL for data; for an answer it receives whether each element has a value. Addresses are left as
// offsets. The error has the generator's place.
bool generator_run(const struct generator *generator, const struct sample *sample, size_t buffer,
                   void *elements, bool *is_given, struct error *error);

// If an operand of `addresses`, or of a launch, is `NAME` or `NAME + OFFSET` for a buffer, gives that
// buffer, and in `offset` the rest or NULL.
const struct case_buffer *generator_address(struct arena *arena, const struct case_file *file,
                                            const struct expression *operand,
                                            const struct expression **offset);
