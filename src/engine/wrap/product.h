// The product in an address that steps through an array's rows, and how large it gets at given
// sizes. Only a note rests on this.
#pragma once

#include "subject/subject.h"

struct wrap_sizes {
    const struct subject *subject;
    const struct subject_launch *launch;
    struct bindings params;
    // As in a case, whose grid and arguments are worked out from the sizes. A test's are only
    // numbers, and would be others for a larger array.
    bool determine_launch;
};

struct wrap_product {
    MlirOperation op; // a `muli`; null if there is none
    const struct subject_buffer *buffer;
    int axis;     // whose stride it multiplies by; the last if it has no such factor
    double limit; // the least value that it cannot hold
};

// NaN if it has no value.
double wrap_evaluate(const struct wrap_sizes *sizes, const struct expression *expression);

// Of the products that are added up to the address of this op, the one for the outermost axis. Its
// `op` is null unless it has 32 bits.
struct wrap_product wrap_find_product(const struct wrap_sizes *sizes, MlirOperation access);

typedef double wrap_measure(const struct wrap_sizes *sizes, const struct wrap_product *product);

// The positions that the product tells apart, and the elements from one to the next.
wrap_measure wrap_rows, wrap_stride;
// The largest that its factors can make it; 0 at sizes where none of them is the stride.
wrap_measure wrap_reach;

// Whether it can pass its limit on the way to an element of the array.
bool wrap_happens(const struct wrap_sizes *sizes, const struct wrap_product *product);
