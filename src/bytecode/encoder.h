// Private to src/bytecode: the state of one write, and the encoder of each part of a file. The
// first refusal is kept, and the bytes are then thrown away.
#pragma once

#include "base/error.h"
#include "bytecode/emit.h"
#include "ir/module.h"

struct encoder {
    const struct ir_module *module;
    int version;
    bool debug_info;
    struct error *error;
    bool failed;
    MlirOperation op; // being written; a refusal points at it
    struct item_pool strings;
    struct item_pool types;
    struct item_pool constants;
    struct item_pool debug_records;
    struct map indices; // of each type, scope and location that has been written
    struct map numbers; // of each value
    uint64_t next_number;
    const struct ir_scope *subprogram; // of the entry, or NULL if it has no debug information
    struct buffer debug_starts;
    struct buffer debug_indices;
};

// Refuses the thing that `format` names if the version is older than `since`.
void encode_require(struct encoder *encoder, int since, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void encode_string(struct encoder *encoder, struct buffer *out, MlirStringRef text);

// Each appends an index into the type table.
void encode_format(struct encoder *encoder, struct buffer *out, enum format format);
void encode_type(struct encoder *encoder, struct buffer *out, const struct ir_type *type);
void encode_signature(struct encoder *encoder, struct buffer *out, MlirBlock body);
// A count, then the type of each argument.
void encode_argument_types(struct encoder *encoder, struct buffer *out, MlirBlock block);

// Whether the version has a place for this attribute. If not, the op must not have it.
bool encode_has_place(struct encoder *encoder, MlirOperation op, const struct ir_attr_use *use);
void encode_attribute(struct encoder *encoder, struct buffer *out, MlirOperation op,
                      enum ir_attr attr);

// Starts an entry's locations and returns its debug index, which is 0 if it has none.
uint64_t encode_entry_location(struct encoder *encoder, MlirOperation entry);
void encode_op_location(struct encoder *encoder, MlirOperation op);
void encode_debug_section(const struct encoder *encoder, struct buffer *out);

// The ops of a block, with no count before them.
void encode_body(struct encoder *encoder, struct buffer *out, MlirBlock block);
