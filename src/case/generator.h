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

// What a formula calls the row-major index, then the index on each axis. Ends with NULL.
extern const char *const generator_index_names[];

// Fills the unpacked elements of one of the sample's buffers, whose sizes are known. `is_given` is
// NULL for data; for an answer it receives whether each element has a value. Addresses add to the
// sample's relocations. The error has the generator's place.
bool generator_run(const struct generator *generator, struct sample *sample, size_t buffer,
                   void *elements, bool *is_given, struct error *error);

// For a buffer that an input gives no data: the domain's fixed generator, or one that keeps to the
// domain. It lives in the sample's arena.
const struct generator *generator_default(struct sample *sample, size_t buffer,
                                          struct error *error);

// If an operand of `addresses` or of a launch is `BUFFER` or `BUFFER + OFFSET`, gives that buffer,
// and in `offset` the rest or NULL. Else gives NULL, and leaves `offset` alone.
const struct case_buffer *generator_address(struct arena *arena, const struct case_file *file,
                                            const struct expression *operand,
                                            const struct expression **offset);
