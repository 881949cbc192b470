// What a case says of an entry's parameters and grid. Where the case launches an entry more than
// once, a claim that something is fixed or equal holds for every one of those launches.
#pragma once

#include "subject/subject.h"

// The first launch of the entry that is or holds `op`, or NULL.
const struct subject_launch *parameter_launch(const struct subject *subject, size_t module,
                                              MlirOperation op);
MlirOperation parameter_entry(const struct subject *subject, const struct subject_launch *launch);

// What the launch passes for this parameter, or NULL for any other value.
const struct subject_operand *parameter_operand(const struct subject_launch *launch,
                                                MlirValue value);

// Whether it is a size or a stride that the ABI adds to a buffer, and no author wrote.
bool parameter_is_implicit(const struct subject_operand *operand);

// A number as a constant times unknown factors, to tell when two sizes must be equal.
struct product {
    uint64_t constant;
    uint64_t unknowns; // the sum of a hash of each; 0 if there are none
};

struct product product_of_expression(const struct subject *subject,
                                     const struct expression *expression);
struct product product_of_value(const struct subject *subject, const struct subject_launch *launch,
                                MlirValue value);

static inline struct product product_times(struct product a, struct product b) {
    return (struct product){a.constant * b.constant, a.unknowns + b.unknowns};
}

static inline bool product_equal(struct product a, struct product b) {
    return a.constant == b.constant && a.unknowns == b.unknowns;
}

static inline bool product_is_one(struct product product) {
    return product_equal(product, (struct product){1, 0});
}

// Whether a constant, an `assume` or a requirement of the domain makes it a multiple of `divisor`.
bool parameter_is_multiple(const struct subject *subject, const struct subject_launch *launch,
                           MlirValue value, int64_t divisor);

// Whether the entry always runs with one block on this axis.
bool parameter_axis_is_one(const struct subject *subject, const struct subject_launch *launch,
                           int axis);

// Bounds that the domain gives. A size with no upper bound, or a bound that is a size, counts as
// PARAMETER_LARGEST_SIZE: only offset-wraps-32 models tensors whose indices overflow.
struct bounds {
    double low;
    double high;
};

enum {
    PARAMETER_LARGEST_SIZE = 1 << 24,
};

struct bounds parameter_bounds(const struct subject *subject, const struct subject_launch *launch,
                               MlirValue parameter);
struct bounds parameter_element_bounds(const struct subject *subject,
                                       const struct subject_buffer *buffer);
