// Private to src/bytecode: the state of one read, and the decoder of each part of a file. Each
// takes a cursor at its encoding. What it gives is meaningless once the cursor has failed.
#pragma once

#include "base/list.h"
#include "base/map.h"
#include "bytecode/cursor.h"
#include "bytecode/encoding.h"
#include "ir/module.h"

enum {
    BYTECODE_MAX_TYPES = 1 << 16,
    BYTECODE_MAX_VALUES = 8 * IR_MAX_OPS,
    BYTECODE_MAX_DEBUG_RECORDS = 4 * IR_MAX_OPS,
    // A few bytes can name a large string or constant again and again, so each use is counted.
    BYTECODE_MAX_EXPANDED_BYTES = 4 * IR_MAX_FILE_BYTES,
};

struct decoder {
    struct ir_context *context;
    int version;
    struct arena arena;
    struct item_table strings;
    struct item_table types;
    struct item_table constants;
    struct item_table debug_records;
    struct cursor debug_starts;  // for each function, its first place in `debug_indices`
    struct cursor debug_indices; // a record for each function and op
    struct cursor locations;     // what is left of those for this entry; zeroed if it has none
    struct map known_types;      // by the address of the encoding
    struct map known_records;    // by index
    LIST(MlirValue) values;      // those in scope, by number
    size_t op_count;
    size_t value_count;
    size_t expanded_bytes;
};

// Counts bytes against BYTECODE_MAX_EXPANDED_BYTES.
bool decode_expand(struct decoder *decoder, const struct cursor *at, size_t size);
// Refuses `what` by name if the file's version is older than `since`.
void decode_require(const struct decoder *decoder, const struct cursor *at, int since,
                    const char *what);
MlirStringRef decode_string(struct decoder *decoder, struct cursor *in);

// Each reads an index into the type table.
enum format decode_format(struct decoder *decoder, struct cursor *in);
const struct ir_type *decode_type(struct decoder *decoder, struct cursor *in);
// Gives a cursor at the count of an entry's parameters.
struct cursor decode_signature(struct decoder *decoder, struct cursor *in);

// `draft` holds the op's result types, or for a global the type of its value.
MlirAttribute decode_attribute(struct decoder *decoder, struct cursor *in, enum ir_attr attr,
                               const struct ir_draft *draft);
void decode_tag(struct cursor *in, enum attribute_tag tag, const char *what);

void decode_debug_section(struct decoder *decoder, struct cursor *in);
// Reads an entry's debug index, which says where its locations start.
void decode_entry_locations(struct decoder *decoder, struct cursor *in);
// The entry's own, then those of its ops in order. NULL if the place is unknown.
const struct ir_location *decode_location(struct decoder *decoder);

// Builds the op, counting it against IR_MAX_OPS. Null if the cursor has failed.
MlirOperation decode_build(struct decoder *decoder, const struct cursor *at, MlirBlock block,
                           const struct ir_location *location, const struct ir_draft *draft);
// A count and that many types, which become arguments of the block and come into scope.
void decode_arguments(struct decoder *decoder, struct cursor *in, MlirBlock block, size_t most);
// Appends ops to an entry's block until the cursor ends.
void decode_body(struct decoder *decoder, struct cursor *in, MlirBlock block);
