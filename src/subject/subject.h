// What is under test: kernels, how they are launched, and the inputs that are legal for them. A
// case file describes a subject, and so does a launch that a test makes. It has no data and no
// tolerance. It owns all that it points to and is not changed once built, so threads may share it.
#pragma once

#include "base/list.h"
#include "ir/module.h"
#include "subject/element.h"
#include "subject/expression.h"

enum {
    SUBJECT_MAX_RANK = 8,
    SUBJECT_MAX_OPS = 1 << 15, // of one kernel file: work grows as their square
};

// In the file at the subject's path.
struct position {
    int line;
    int column;
};

enum subject_pin {
    PIN_NAN = 1 << 0,
    PIN_SIGNED_ZERO = 1 << 1,
    PIN_SUBNORMAL = 1 << 2,
    PIN_ROUNDING = 1 << 3, // also set by an exact tolerance
};

// "nan", "signed-zero", "subnormal" and "rounding", in the order of their bits, then NULL.
extern const char *const subject_pin_names[];
const char *subject_pin_name(enum subject_pin pin);

enum subject_role {
    ROLE_IN,
    ROLE_OUT,
    ROLE_INOUT,
    ROLE_SCRATCH, // starts as poison, and is not judged but for its guards
};

// A buffer among the subject's arguments.
struct subject_buffer {
    const char *name;
    struct position place;
    enum format format;
    bool is_unsigned;
    enum subject_role role;
    int rank;
    const struct expression *shape[SUBJECT_MAX_RANK];
    const struct expression *strides[SUBJECT_MAX_RANK]; // in elements; row-major unless given
    // The buffer whose memory this one lies in, and where, in elements. Without an alias that is
    // the buffer's own index, and `offset` is NULL.
    size_t storage;
    const struct expression *offset;
    bool is_flat;      // passed as a bare pointer under every ABI
    bool is_read_only; // by a contract: under pytest, no other `in` has to stay as it was
};

// A scalar among the subject's arguments: the param of that name, in a type.
struct subject_scalar {
    const char *name;
    enum format format;
    bool is_unsigned;
};

// One parameter of an entry, after the ABI has been applied.
struct subject_operand {
    bool is_pointer;
    size_t buffer;                  // of a pointer
    const struct expression *value; // a scalar's; a pointer's offset in elements, or NULL
    enum format format;             // as the entry declares it
    const char *name;               // for people: "n", "x", "x.shape[1]"
    bool is_unsigned;               // the value fits `format` read this way, else read as signed
};

enum subject_relation {
    RELATION_EQUALS,
    RELATION_MULTIPLE_OF,
    RELATION_AT_LEAST,
    RELATION_AT_MOST,
    RELATION_APART_FROM, // a pointer whose buffer must not overlap that of the operand `value`
};

// What a kernel was specialised for. A pointer's value is its offset in bytes.
struct subject_constraint {
    size_t operand;
    enum subject_relation relation;
    int64_t value;
    const char *source; // for people: "its symbol", "an assume"
};

struct subject_launch {
    struct position place;
    size_t module;
    const char *entry;
    const char *function; // the cuTile Python function that the entry was made from, or NULL
    bool is_triton;       // the entry was read from TTIR
    LIST(struct subject_operand) operands;
    const struct expression *grid[3]; // the number 1 for an axis that is left out
    LIST(struct subject_constraint) constraints;
};

// A run of launches that is gone through several times. Repeats do not overlap.
struct subject_repeat {
    size_t first;
    size_t count;
    const struct expression *times;
    const char *counter; // a name that counts from 0 in the launches' expressions, or NULL
};

// The legal values of a param, or of every element of a buffer. Both ends are legal. The ends of a
// range may depend on params. For a float buffer or scalar, they are first rounded to its type, to
// nearest even. A buffer's range holds before the first launch. Pin `nan` adds NaNs and infinities.
struct subject_range {
    const char *name;
    struct position place;
    const struct expression *low;
    const struct expression *high;
    // A case file may allow less: only the values of `core`, and those of `also`, such as minus
    // infinity or a sentinel. Proofs take all from `low` to `high`, which is safe.
    const struct expression *core[2]; // NULL unless there is some `also`
    LIST(struct number) also;
    bool is_only_a_limit; // so it says nothing of what data is typical
};

struct subject_requirement {
    struct position place;
    const char *text;
    const struct expression *condition;
};

enum subject_order {
    ORDER_UNSORTED,
    ORDER_ASCENDING,
    ORDER_DESCENDING,
};

// What the domain says of a buffer besides its range. A row runs along the last axis. An input that
// gives no `data` for the buffer gets legal data.
struct subject_structure {
    size_t buffer;
    struct position place;
    const struct expression *step; // every element is a whole multiple of it; or NULL
    enum subject_order order;      // of each row
    bool is_permutation;           // each row, of 0 to its length - 1
    bool is_distinct;              // within each row
    bool is_positive_definite;     // and symmetric: each matrix of the last two axes
    bool repeats_half;             // the second half of each row equals the first
};

struct subject_domain {
    LIST(struct subject_structure) structures;
    LIST(struct subject_range) ranges;
    LIST(struct subject_requirement) requirements;
};

// A param that is worked out from earlier ones. It is among every input's params, but no input may
// set it. To treat it as free is safe, if weak.
struct subject_derived {
    const char *name;
    struct position place;
    const struct expression *value;
};

// The id that a mutant had under pytest.
struct subject_alias {
    const char *site; // its own id, without the subject's name
    const char *id;
};

struct subject {
    struct arena arena;
    struct ir_context *context;
    const char *path;                 // of the file that describes it
    const char *name;                 // starts the id of each of its mutants
    LIST(struct ir_module *) modules; // each kernel file once; verified and numbered
    LIST(struct subject_buffer) buffers;
    LIST(struct subject_scalar) scalars;
    LIST(struct subject_launch) launches;
    LIST(struct subject_repeat) repeats;
    struct bindings params;
    // The values at which a mutant may freeze params: those of the first input or launch.
    struct bindings first_params;
    LIST(struct subject_derived) derived;
    struct subject_domain domain;
    LIST(struct subject_alias) aliases;
    unsigned pins;
    int opt_level;
};

// Starts a subject with no kernels.
void subject_open(struct subject *subject, const char *path);
void subject_close(struct subject *subject);

// NULL if the domain has no range for that name.
const struct subject_range *subject_find_range(const struct subject *subject, const char *name);
// NULL if the domain gives that buffer no structure.
const struct subject_structure *subject_find_structure(const struct subject *subject,
                                                       size_t buffer);
// NULL for a param that inputs may set.
const struct subject_derived *subject_find_derived(const struct subject *subject, const char *name);
// NULL if there is none of that name.
const struct subject_buffer *subject_find_buffer(const struct subject *subject, const char *name);
const struct subject_scalar *subject_find_scalar(const struct subject *subject, const char *name);

static inline bool subject_has_data(const struct subject_buffer *buffer) {
    return buffer->role == ROLE_IN || buffer->role == ROLE_INOUT;
}

static inline bool subject_is_output(const struct subject_buffer *buffer) {
    return buffer->role == ROLE_OUT || buffer->role == ROLE_INOUT;
}

static inline struct element_type subject_element_type(const struct subject_buffer *buffer) {
    return (struct element_type){buffer->format, buffer->is_unsigned};
}
