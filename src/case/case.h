// A case file, read and checked against its kernels. The case owns all that it points to, and is
// not changed once loaded, so threads may share it.
#pragma once

#include "base/stop.h"
#include "source/waiver.h"
#include "subject/subject.h"

#include <stdatomic.h>

enum {
    CASE_MAX_ARGS = 256,             // and as many params, and as many launches in the file
    CASE_MAX_INPUTS = 4096,          //
    CASE_MAX_ELEMENTS = 1 << 26,     // of all the buffers of one input together
    CASE_MAX_STEPS = 100000,         // launches of one input, with repeats written out
    CASE_MAX_BLOCKS = 1 << 24,       // of one launch
    CASE_MAX_ALL_ELEMENTS = 1 << 28, // of all the inputs together, since all are held at once
    CASE_MAX_ALL_STEPS = 1 << 19,    // likewise
    CASE_REFERENCE_SECONDS = 30,     // unless the case gives a timeout
};

struct tolerance {
    bool exact;
    double rtol;
    double atol;
    bool overrides; // it also stands in for the tolerances of single outputs
    // On each input, `atol` is raised to what a relative error of `backward` in the data does to
    // the answer, and to `least_atol`, where a buffer's name stands for its largest finite
    // magnitude.
    double backward;
    const struct expression *least_atol; // may be NULL
};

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

// How an input fills one buffer.
struct generator {
    enum generator_kind kind;
    struct position place;
    const struct node *written; // as the case file spells it; NULL if it was built in memory
    // Two bounds, one value or a list. In an expected list, NULL leaves that element alone. `bits`
    // with no operands draws at random.
    LIST(const struct expression *) operands;
    const char *path;
    // Applied in this order:
    const struct expression *step;
    enum subject_order order;
    bool repeats_half;
    LIST(struct generator_override) overrides;
};

struct case_input {
    const char *name;
    struct position place;
    struct bindings params;            // the case's params, with this input's in their place
    const char *seed;                  // its name, unless it gives another
    const struct generator **data;     // for each buffer; NULL where the input gives none
    const struct generator **expected; // likewise; NULL itself if `expect` names no buffer
    const char *expected_text;         // or NULL
    bool expects_assert;
    // For each buffer, one for each axis, or NULL for those of its arg. It may be NULL itself.
    const struct expression *const **strides;
};

static inline const struct expression *const *case_input_strides(const struct case_input *input,
                                                                 size_t buffer) {
    return input->strides ? input->strides[buffer] : NULL;
}

enum case_reference_kind {
    CASE_NO_REFERENCE,
    CASE_BUILTIN,
    CASE_PYTHON,
    CASE_LIBRARY,
};

// Why a reference gave no answer.
enum reference_ending {
    REFERENCE_FAILED,  // it raised, or broke its interface
    REFERENCE_REFUSED, // it said that the input has no answer
    REFERENCE_LOST,    // its process crashed, hung, was killed or did not start
};

struct case_reference {
    enum case_reference_kind kind;
    struct position place;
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
    struct subject subject;  // its arena owns the rest too
    const atomic_bool *stop; // once set, making a trial fails with ERROR_INTERRUPTED; may be NULL
    struct case_reference reference;
    struct tolerance tolerance;
    // For each buffer, or NULL where it has none:
    const struct tolerance *own_tolerances[CASE_MAX_ARGS];
    const struct generator *fixed_data[CASE_MAX_ARGS]; // an input may then give it no `data`
    bool has_written_strides[CASE_MAX_ARGS];           // for each buffer: its arg gives them
    LIST(struct case_input) inputs;
    waiver_list waivers; // the case file's, then those in its kernels' comments
    // The case file, each file that it names, and each source that holds one of its waivers.
    LIST(const char *) dependencies;
    LIST(struct case_snapshot) snapshots; // of those that were read as it was loaded
};

// The hash of a dependency. That of the case file or of a kernel is of the bytes that were loaded,
// since an edit made afterwards must not be credited with their verdicts.
bool case_hash_dependency(const struct case_file *file, size_t index, struct hash *hash,
                          struct error *error);

// Works out the derived params from the others, in place. The error has no place.
bool case_derive_params(const struct subject *subject, struct bindings *params,
                        struct error *error);

// Whether the param equals the value that the case gives it, so that an input need not set it.
bool case_param_is_default(const struct subject *subject, const struct binding *param);

// Evaluates the domain's range for a param or a buffer, without its `also`. If it has none, or on
// an error, which has no place, `ends` is left alone.
bool case_evaluate_range(const struct subject *subject, const char *name,
                         const struct bindings *params, struct number ends[2], struct error *error);

// Fails if the reference lies in a file that does not exist, which loading does not ask.
bool case_check_reference(const struct case_file *file, struct error *error);

// Adds a file to the case's dependencies, once.
void case_depend(struct case_file *file, const char *path);
// The same for a file that has been read, and held these bytes.
void case_depend_on_bytes(struct case_file *file, const char *path, const void *bytes, size_t size);

// What a formula calls the row-major index, then the index on each axis. Ends with NULL.
extern const char *const generator_index_names[];

// If an operand of `addresses` or of a launch is `BUFFER` or `BUFFER + OFFSET`, gives that buffer,
// and in `offset` the rest or NULL. Else gives NULL, and leaves `offset` alone.
const struct subject_buffer *generator_address(struct arena *arena, const struct case_file *file,
                                               const struct expression *operand,
                                               const struct expression **offset);
