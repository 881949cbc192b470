// Private to src/text: what the files of the parser share. Each parse_ function reads at the
// cursor, and returns false or NULL with the scanner's error set.
#pragma once

#include "base/list.h"
#include "base/map.h"
#include "ir/module.h"
#include "text/scanner.h"

enum {
    PARSE_MAX_DEPTH = 128,     // of brackets in types and locations
    PARSE_MAX_CALLS = 1 << 20, // links in all the chains of calls
    PARSE_MAX_PATH = 4096,     // bytes in the file of a location
    PARSE_MAX_REGIONS = 2,
    // Of the generic form: the deepest regions, around the longest chain of calls and of scopes.
    PARSE_MAX_BRACKETS = 2 * IR_MAX_NESTING + 3 * IR_MAX_DEBUG_DEPTH + 16,
};

// Names are keyed by their address in the context, which interns them.
struct parser {
    struct scanner scanner;
    struct ir_context *context;
    struct arena arena;
    struct buffer string; // the last one read
    struct map type_aliases;
    struct map attribute_aliases;
    struct map values;
    LIST(const char *) visible; // the names in `values`, innermost last
    int op_count;
    size_t call_count;
    int nesting;
    int module_nesting;
    int depth;
};

// A number or pointer type stands only inside another type. It is held as a scalar tile.
struct parsed_type {
    const struct ir_type *type;
    bool is_element;
};

// What a `#name` stands for. A location may be NULL: unknown.
struct attribute_alias {
    enum {
        ALIAS_LOCATION,
        ALIAS_SCOPE,
        ALIAS_ASSUMPTION,
    } kind;
    const struct ir_location *location;
    const struct ir_scope *scope;
    MlirAttribute assumption;
};

struct parsed_argument {
    const char *at;
    const char *name;
    const struct ir_type *type;
};

struct parsed_numbers {
    int count;
    int64_t items[IR_MAX_RANK];
};

// An op while it is read. It is built last, since its location follows its regions.
struct statement {
    const char *at; // its mnemonic
    bool is_generic;
    struct ir_draft draft;
    LIST(struct parsed_argument) arguments; // of its first region
    MlirRegion regions[PARSE_MAX_REGIONS];
    int region_count;
    struct parsed_numbers sizes, strides; // as make_tensor_view lists them
    struct parsed_numbers segments;       // the operands of each role, in the generic form
};

// generic_read.c
// Adds the ops of a whole file in the generic form to an empty module.
bool parse_with_mlir(struct parser *parser, struct ir_module *module);

// generic_screen.c
// Refuses a file that MLIR's parser cannot be trusted with, and blanks its comments. `starts`
// receives the name of each op, in order.
bool parse_screen(struct parser *parser, name_list *starts);

// parse_block.c
const struct ir_location *parse_place(struct parser *parser, const char *at);
bool parse_opcode(struct parser *parser, struct statement *statement, const char *name);
bool parse_count_op(struct parser *parser, const char *at);
// Counts one more region around the cursor. The caller lowers the count that it gets on leaving.
int *parse_enter_region(struct parser *parser, const struct statement *statement);
// One op, added to the end of `block`.
bool parse_statement(struct parser *parser, MlirBlock block);
// The statement's next region, with the arguments read so far.
bool parse_region(struct parser *parser, struct statement *statement);
bool parse_argument_name(struct parser *parser, struct statement *statement,
                         const struct ir_type *type);
// `%name: type` for each, up to a closing parenthesis.
bool parse_parameters(struct parser *parser, struct statement *statement);

// parse_value.c
const char *parse_name(struct parser *parser, char sigil);
bool parse_operand(struct parser *parser, struct statement *statement, enum ir_role role);
bool parse_add_operand(struct parser *parser, struct statement *statement, const char *at,
                       enum ir_role role, MlirValue value);
bool parse_result_types(struct parser *parser, struct statement *statement);
// A type, which `value` must have.
bool parse_type_of(struct parser *parser, MlirValue value);
// Names one value, or `count` neighbouring results of an op from `first` on.
bool parse_define(struct parser *parser, const char *at, const char *name, int count,
                  MlirValue first);
// Forgets all but the first `count` visible names.
void parse_forget(struct parser *parser, size_t count);

// parse_custom.c and parse_generic.c: what follows the mnemonic.
bool parse_custom(struct parser *parser, struct statement *statement);
bool parse_generic(struct parser *parser, struct statement *statement);
// Gives each operand its role, by the statement's segments or the implied ones.
bool parse_assign_roles(struct parser *parser, struct statement *statement);

// parse_type.c
bool parse_any_type(struct parser *parser, struct parsed_type *parsed);
const struct ir_type *parse_type(struct parser *parser);
// The same, but MLIR's `tensor` may stand for `tile`.
const struct ir_type *parse_dense_type(struct parser *parser);
bool parse_format(struct parser *parser, enum format *format);

// parse_literal.c
// `<format: elements> : type`. Sets the statement's value and type.
bool parse_dense(struct parser *parser, struct statement *statement);
bool parse_identities(struct parser *parser, struct statement *statement);
// `[1, 2]` or `array<i32: 1, 2>`. Booleans count as 0 and 1.
bool parse_numbers(struct parser *parser, struct parsed_numbers *numbers);

// parse_attribute.c
bool parse_attribute(struct parser *parser, struct statement *statement, enum ir_attr attr);
// One of `words`, which ends with NULL.
bool parse_keyword(struct parser *parser, const char *const *words, int64_t *number);
// IR_ATTR_NONE if the op takes nothing of that name.
enum ir_attr parse_find_attribute(enum ir_opcode opcode, const char *name);
// Whether the next token could start an attribute that has no keyword before it.
bool parse_sees_attribute(const struct parser *parser, enum ir_attr attr);
// Attributes by name, in braces. Those that the op does not take are dropped.
bool parse_dictionary(struct parser *parser, struct statement *statement);
bool parse_assumption(struct parser *parser, MlirAttribute *attribute);
// The text is in `parser->string`, until the next is read. `what` is for the message.
const char *parse_string(struct parser *parser);
const char *parse_word(struct parser *parser, const char *what);
// A word or a string.
const char *parse_key(struct parser *parser);

// parse_argument.c
// The attributes of one argument, in braces. Those that ir_arguments_attr does not take are
// dropped.
bool parse_argument_attrs(struct parser *parser, MlirAttribute *dictionary);
// Those of each argument, in square brackets, as the generic form has them.
bool parse_arguments_attr(struct parser *parser, MlirAttribute *value);

// parse_location.c
// `loc(...)`, if it is next. `location` is left alone if there is none, or if it is unknown.
bool parse_trailing_location(struct parser *parser, const struct ir_location **location);
// What follows `#name =`, or a use of such a name.
bool parse_alias_value(struct parser *parser, struct attribute_alias *alias);

// Brackets a step of recursion that the input controls.
bool parse_descend(struct parser *parser);

static inline bool parse_ascend(struct parser *parser, bool ok) {
    parser->depth--;
    return ok;
}
