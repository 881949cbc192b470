// The signature that cuTile Python encodes in an entry's name, as in
// "hash32_Kt2_A1i32_1t1_A1i32_1t1_Si32_I128".
#pragma once

#include "subject/subject.h"

// A size or a stride that the symbol leaves free.
#define SYMBOL_FREE INT64_MIN

enum symbol_kind {
    SYMBOL_SCALAR,
    SYMBOL_POINTER,
    SYMBOL_ARRAY, // a pointer, then sizes, then strides in elements
    SYMBOL_LIST,  // of arrays: a pointer to a table of them, then its length
};

struct symbol_axis {
    int64_t size;
    int64_t size_divisor; // 1 if nothing is known
    int64_t stride;
    int64_t stride_divisor;
    int64_t least_stride;
};

// Constants take no parameter of the entry and are left out. Tuples and dataclasses are flattened.
struct symbol_parameter {
    enum symbol_kind kind;
    size_t operand; // the first of the entry's parameters that it takes
    enum format format;
    bool is_unsigned;
    // Of an array, or of each array of a list:
    int rank;
    struct symbol_axis axes[SUBJECT_MAX_RANK];
    int64_t alignment;     // of its address, in bytes
    uint64_t alias_groups; // a bit for each; arrays may overlap only if they share one
};

struct symbol {
    const char *function;
    LIST(struct symbol_parameter) parameters;
    size_t operand_count;
    bool has_constants;
};

// False if the name is no such symbol, or has a part that is not known here. The result lives in
// `arena`.
bool symbol_decode(struct arena *arena, const char *name, struct symbol *symbol);
