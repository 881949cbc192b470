// A case file, read and checked against its kernels. The case owns all that it points to, and is
// not changed once loaded, so threads may share it.
#pragma once

#include "base/list.h"
#include "case/element.h"
#include "ir/module.h"

enum {
    CASE_MAX_RANK = 8,
    CASE_MAX_ARGS = 256,             // and as many params, and as many launches in the file
    CASE_MAX_INPUTS = 4096,          //
    CASE_MAX_OPS = 1 << 15,          // of one kernel file: work grows as their square
    CASE_MAX_ELEMENTS = 1 << 26,     // of all the buffers of one input together
    CASE_MAX_STEPS = 100000,         // launches of one input, with repeats written out
    CASE_MAX_BLOCKS = 1 << 24,       // of one launch
    CASE_MAX_ALL_ELEMENTS = 1 << 28, // of all the inputs together, since all are held at once
    CASE_MAX_ALL_STEPS = 1 << 19,    // likewise
    CASE_REFERENCE_SECONDS = 30,     // unless the case gives a timeout
};

struct case_place {
    int line;
    int column;
};

enum case_pin {
    CASE_PIN_NAN = 1 << 0,
    CASE_PIN_SIGNED_ZERO = 1 << 1,
    CASE_PIN_SUBNORMAL = 1 << 2,
    CASE_PIN_ROUNDING = 1 << 3, // also set by an exact tolerance
};

// "nan", "signed-zero", "subnormal" or "rounding".
const char *case_pin_name(enum case_pin pin);

struct tolerance {
    bool exact;
    double rtol;
    double atol;
    bool overrides; // it also stands in for the tolerances of single outputs
};

enum case_role {
    CASE_IN,
    CASE_OUT,
    CASE_INOUT,
    CASE_SCRATCH, // starts as poison, and is not judged but for its guards
};

// A buffer among the case's args.
struct case_buffer {
    const char *name;
    struct case_place place;
    enum format format;
    bool is_unsigned;
    enum case_role role;
    int rank;
    const struct expression *shape[CASE_MAX_RANK];
    const struct expression *strides[CASE_MAX_RANK]; // in elements; row-major unless given
    // The buffer whose memory this one lies in, and where, in elements. Without an alias that is
    // the buffer's own index, and `offset` is NULL.
    size_t storage;
    const struct expression *offset;
    const struct tolerance *tolerance; // its own, or NULL
    bool is_flat;                      // passed as a bare pointer under every ABI
};

// A scalar among the case's args: the param of that name, in a type.
struct case_scalar {
    const char *name;
    enum format format;
    bool is_unsigned;
};

// One parameter of an entry, after the ABI has been applied.
struct case_operand {
    bool is_pointer;
    size_t buffer;                  // of a pointer
    const struct expression *value; // a scalar's; a pointer's offset in elements, or NULL
    enum format format;             // as the entry declares it
    const char *name;               // for people: "n", "x", "x.shape[1]"
    bool is_unsigned;               // the value fits `format` read this way, else read as signed
};

enum case_relation {
    CASE_EQUALS,
    CASE_MULTIPLE_OF,
    CASE_AT_LEAST,
    CASE_AT_MOST,
    CASE_APART_FROM, // a pointer whose buffer must not overlap that of the operand `value`
};

// What a kernel was specialised for. A pointer's value is its offset in bytes.
struct case_constraint {
    size_t operand;
    enum case_relation relation;
    int64_t value;
    const char *source; // for people: "its symbol", "an assume"
};

struct case_launch {
    struct case_place place;
    size_t module;
    const char *entry;
    LIST(struct case_operand) operands;
    const struct expression *grid[3]; // the number 1 for an axis that is left out
    LIST(struct case_constraint) constraints;
};

// A run of launches that is gone through several times. Repeats do not overlap.
struct case_repeat {
    size_t first;
    size_t count;
    const struct expression *times;
    const char *counter; // a name that counts from 0 in the launches' expressions, or NULL
};

// The legal values of a param, or of every element of a buffer. Both ends are legal. The ends of a
// range may depend on params. For a float buffer or scalar, they are first rounded to its type, to
// nearest even. A buffer's range holds before the first launch. Pin `nan` adds NaNs and infinities.
struct case_range {
    const char *name;
    struct case_place place;
    const struct expression *low;
    const struct expression *high;
};

struct case_requirement {
    struct case_place place;
    const char *text;
    const struct expression *condition;
};

enum case_order {
    CASE_UNSORTED,
    CASE_ASCENDING,
    CASE_DESCENDING,
};

// What the domain says of a buffer besides its range. A row runs along the last axis. An input that
// gives no `data` for the buffer gets legal data.
struct case_structure {
    size_t buffer;
    struct case_place place;
    const struct expression *step; // every element is a whole multiple of it; or NULL
    enum case_order order;         // of each row
    bool is_permutation;           // each row, of 0 to its length - 1
    bool is_distinct;              // within each row
    bool is_positive_definite;     // and symmetric: each matrix of the last two axes
    bool repeats_half;             // the second half of each row equals the first
    const struct generator *fixed; // if not NULL, an input may give no `data` for the buffer
};

struct case_domain {
    LIST(struct case_structure) structures;
    LIST(struct case_range) ranges;
    LIST(struct case_requirement) requirements;
};

struct case_input {
    const char *name;
    struct case_place place;
    struct bindings params;            // the case's params, with this input's in their place
    const char *seed;                  // its name, unless it gives another
    const struct generator **data;     // for each buffer; NULL where the input gives none
    const struct generator **expected; // likewise; NULL itself if `expect` names no buffer
    const char *expected_text;         // or NULL
    bool expects_assert;
};

// A param that is worked out from earlier ones. It is among every input's params, but no input may
// set it. To treat it as free is safe, if weak.
struct case_derived {
    const char *name;
    struct case_place place;
    const struct expression *value;
};

struct case_waiver {
    struct case_place place;
    const char *mutant;
    const char *reason;
};

enum case_reference_kind {
    CASE_NO_REFERENCE,
    CASE_BUILTIN,
    CASE_PYTHON,
    CASE_LIBRARY,
};

struct case_reference {
    enum case_reference_kind kind;
    struct case_place place;
    const char *name;   // for reports: the built-in's, "refs.py:softmax", or "expect"
    const char *path;   // of the Python file or the library
    const char *symbol; // the function in it
    double timeout;     // in seconds, for one call
    const struct builtin_reference *builtin;
    struct server *server; // runs a Python or library reference; started at the first call
};

struct case_snapshot {
    const char *path;
    struct hash hash;
};

struct case_file {
    struct arena arena;
    struct ir_context *context;
    const char *path;
    const char *name;
    LIST(struct ir_module *) modules; // each kernel file once; verified and numbered
    LIST(struct case_buffer) buffers;
    LIST(struct case_scalar) scalars;
    LIST(struct case_launch) launches;
    LIST(struct case_repeat) repeats;
    struct bindings params;
    LIST(struct case_derived) derived;
    struct case_domain domain;
    struct case_reference reference;
    struct tolerance tolerance;
    unsigned pins;
    int opt_level;
    LIST(struct case_input) inputs;
    LIST(struct case_waiver) waivers;
    LIST(const char *) dependencies; // every file that the case names, and the case file itself
    LIST(struct case_snapshot) snapshots; // of those that were read as it was loaded
};

// Runs no code that the file names.
struct case_file *case_load(const char *path, struct error *error);
// The same, as if `path` held this text.
struct case_file *case_load_text(const char *path, const char *text, size_t size,
                                 struct error *error);
void case_destroy(struct case_file *file);

// The hash of a dependency. That of the case file or of a kernel is of the bytes that were loaded,
// since an edit made afterwards must not be credited with their verdicts.
bool case_hash_dependency(const struct case_file *file, size_t index, struct hash *hash,
                          struct error *error);

// Reads one more input, such as "{name: big, data: {x: {constant: 9}}}", exactly as if it stood in
// the file. It lives in `arena`, and is not added to the case.
const struct case_input *case_read_input(const struct case_file *file, struct arena *arena,
                                         const char *text, struct error *error);

// NULL if the domain has no range for that name.
const struct case_range *case_find_range(const struct case_file *file, const char *name);
// NULL if the domain gives that buffer no structure.
const struct case_structure *case_find_structure(const struct case_file *file, size_t buffer);
// NULL for a param that inputs may set.
const struct case_derived *case_find_derived(const struct case_file *file, const char *name);
// NULL if there is none of that name.
const struct case_buffer *case_find_buffer(const struct case_file *file, const char *name);
const struct case_scalar *case_find_scalar(const struct case_file *file, const char *name);

static inline bool case_has_data(const struct case_buffer *buffer) {
    return buffer->role == CASE_IN || buffer->role == CASE_INOUT;
}

static inline bool case_is_output(const struct case_buffer *buffer) {
    return buffer->role == CASE_OUT || buffer->role == CASE_INOUT;
}

static inline struct element_type case_element_type(const struct case_buffer *buffer) {
    return (struct element_type){buffer->format, buffer->is_unsigned};
}

// Fails if the reference lies in a file that does not exist, which loading does not ask.
bool case_check_reference(const struct case_file *file, struct error *error);
