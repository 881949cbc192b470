// Private to src/bytecode: the numbers of the format, and how a row of the op table is laid out.
// The reader and the writer share nothing else.
#pragma once

#include "base/list.h"
#include "ir/builder.h"

#define BYTECODE_MAGIC "\x7fTileIR" // with its NUL

enum {
    BYTECODE_MAJOR = 13,
    BYTECODE_PADDING = 0xCB,
    BYTECODE_SECTION_IS_ALIGNED = 0x80,
    BYTECODE_FUNCTION_IS_ENTRY = 0x02,
    BYTECODE_FUNCTION_HAS_HINTS = 0x04, // before SINCE_HINTS_ALWAYS
};

// The first version of each thing that has no row in a table.
enum {
    SINCE_PRINT_TOKENS = 2,
    SINCE_VIEW_FLAGS_FIRST = 3,
    SINCE_POINTER_FLAGS = 4,
    SINCE_NEAREST_AWAY = 4,
    SINCE_RETURN_IN_LOOP = 4,
    SINCE_HINTS_ALWAYS = 5,
    SINCE_SUBPROGRAM_FLAGS = 5,
    SINCE_MULTICAST = 5,
};

enum section {
    SECTION_END,
    SECTION_STRINGS,
    SECTION_FUNCTIONS,
    SECTION_DEBUG,
    SECTION_CONSTANTS,
    SECTION_TYPES,
    SECTION_GLOBALS,
    SECTION_PRODUCER,
    SECTION_COUNT,
};

// The other tags of types are in encoding_formats and encoding_kinds.
enum type_tag {
    TYPE_TAG_POINTER = 12,
    TYPE_TAG_FUNCTION = 16,
};

enum attribute_tag {
    ATTRIBUTE_TAG_INTEGER = 1,
    ATTRIBUTE_TAG_FLOAT = 2,
    ATTRIBUTE_TAG_BOOL = 3,
    ATTRIBUTE_TAG_STRING = 5,
    ATTRIBUTE_TAG_ARRAY = 6,
    ATTRIBUTE_TAG_DIVISIBLE = 8,
    ATTRIBUTE_TAG_SAME_ELEMENTS = 9,
    ATTRIBUTE_TAG_DICTIONARY = 10,
    ATTRIBUTE_TAG_HINTS = 11,
    ATTRIBUTE_TAG_BOUNDED = 12,
};

// The tags of scopes are in encoding_scope_tags.
enum debug_tag {
    DEBUG_TAG_UNKNOWN,
    DEBUG_TAG_LOCATION = 4,
    DEBUG_TAG_CALL_SITE = 6,
};

extern const unsigned encoding_scope_tags[COUNT_OF(ir_scope_table)];

struct encoding_type {
    unsigned tag;
    int since;
};

extern const struct encoding_type encoding_formats[FORMAT_COUNT];
extern const struct encoding_type encoding_kinds[COUNT_OF(ir_type_kind_names)];

// An op is: opcode, result types, flags, attributes, operands, regions.
struct op_layout {
    bool counts_results;  // the result types follow their count
    bool counts_operands; // one count covers every operand; else each variadic role has its own
    bool has_tokens;      // false for `print_tko` before it took or gave a token
    int flag_count;       // one for each flagged attribute, then one for each optional operand
};

struct op_layout encoding_layout(enum ir_opcode opcode, int version);

// Whether a bit of the flags says if the op has this attribute.
static inline bool encoding_is_flagged(const struct ir_attr_use *use) {
    return use->optional || ir_attr_table[use->attr].kind == IR_KIND_FLAG;
}

// The first version in which an enum attribute may have this value.
int encoding_word_since(enum ir_attr attr, int64_t value);

static inline int encoding_pointer_attr_since(enum ir_pointer_attr attr) {
    return attr > IR_POINTER_NONE ? SINCE_MULTICAST : SINCE_POINTER_FLAGS;
}
