// TTIR as a tree of statements. Triton prints each op in a syntax of its own, and that changes
// between releases. So a statement is only sorted into values, words, attributes and types, and
// whoever translates the op says what those mean.
#pragma once

#include "base/list.h"
#include "base/map.h"
#include "ir/location.h"
#include "ir/type.h"
#include "text/scanner.h"

enum {
    TTIR_MAX_BYTES = 16 << 20,
    TTIR_MAX_VALUES = 120, // of one op, or that one region takes or gives
    TTIR_MAX_BLOCKS = 256, // of one function
    TTIR_MAX_DEPTH = 48,   // of regions and calls together, and of a location
};

struct ttir_type {
    const struct ir_type *tile; // of a block pointer or a descriptor, the tile that it loads
    enum {
        TTIR_TILE,
        TTIR_BLOCK_POINTER,
        TTIR_DESCRIPTOR,
    } kind;
    bool is_unsigned; // only a descriptor says so
};

// A value, where it is defined or used. Its slot is the same throughout a function.
struct ttir_value {
    const char *name;
    size_t slot;
    const char *at;
};

typedef LIST(struct ttir_value) ttir_values;
typedef LIST(struct ttir_type) ttir_types;

struct ttir_attribute {
    const char *name;
    const char *at; // its value, in the text
};

struct ttir_jump {
    const char *label;
    ttir_values arguments;
};

struct ttir_block {
    const char *label;
    ttir_values arguments;
    LIST(struct ttir_statement) statements;
};

typedef LIST(struct ttir_block) ttir_region; // with at least one block

struct ttir_statement {
    const char *symbol; // that follows an @
    const char *op;
    const char *at; // the op's name, in the text
    struct text_place place;
    const char *rest;     // what follows that
    const char *location; // inside its loc(...), or NULL
    const char *string;
    ttir_values results;
    ttir_values operands;
    ttir_values bound; // what the op names for its first region: `%i = %lower`, or a parameter
    name_list words;
    LIST(struct ttir_attribute) attributes;
    ttir_types types; // a function's start with those of its parameters
    LIST(struct ttir_jump) jumps;
    LIST(ttir_region) regions;
    size_t slot_count; // of a function
};

struct ttir_file {
    struct ir_context *context;
    struct scanner scanner;
    struct arena arena;
    LIST(struct ttir_statement) functions;
    struct map aliases;   // from the hash of a name to its text
    struct map locations; // from the text of each one that has been read
    struct map slots;     // of the function that is being parsed
    size_t statement_count;
};

// ttir.c
bool ttir_parse(struct ttir_file *file);
void ttir_close(struct ttir_file *file);
// Puts the scanner at the attribute's value, if the statement has it.
bool ttir_seek(struct ttir_file *file, const struct ttir_statement *statement, const char *name);

// ttir_type.c
bool ttir_parse_type(struct ttir_file *file, struct ttir_type *type);

// ttir_location.c. The result has no scopes, and is NULL for an unknown place or no text.
bool ttir_read_location(struct ttir_file *file, const char *text,
                        const struct ir_location **location);
