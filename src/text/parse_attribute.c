// Attributes, both where an op's syntax puts them and by name in a dictionary.
#include "text/parse.h"

#include <mlir-c/BuiltinTypes.h>

// The attributes that some ops call by another name.
static const struct synonym {
    const char *name;
    enum ir_attr attr;
} synonyms[] = {
    {"str", IR_ATTR_MESSAGE},
    {"name", IR_ATTR_NAME},
    {"rounding", IR_ATTR_ROUNDING},
    {"signedness_lhs", IR_ATTR_SIGNEDNESS},
};

const char *parse_string(struct parser *parser) {
    buffer_truncate(&parser->string, 0);
    return scanner_string(&parser->scanner, &parser->string) ? buffer_string(&parser->string)
                                                             : NULL;
}

const char *parse_word(struct parser *parser, const char *what) {
    struct scanner *scanner = &parser->scanner;
    bool ok = scanner_sees_word(scanner) || scanner_expected(scanner, what);
    buffer_truncate(&parser->string, 0);
    buffer_append(&parser->string, scanner->at, text_token_length(scanner->at));
    return ok && scanner_skip_token(scanner) ? parser->string.data : NULL;
}

const char *parse_key(struct parser *parser) {
    return *parser->scanner.at == '"' ? parse_string(parser) : parse_word(parser, "a name");
}

// The number of the keyword at the cursor, or -1.
static int find_word(const struct parser *parser, const char *const *words) {
    for (int i = 0; words[i]; i++) {
        if (scanner_sees(&parser->scanner, words[i])) {
            return i;
        }
    }
    return -1;
}

bool parse_sees_attribute(const struct parser *parser, enum ir_attr attr) {
    if (attr == IR_ATTR_SCOPE) {
        return scanner_sees_word(&parser->scanner);
    }
    return attr == IR_ATTR_NAME ? *parser->scanner.at == '@'
                                : find_word(parser, ir_attr_table[attr].words) >= 0;
}

bool parse_keyword(struct parser *parser, const char *const *words, int64_t *number) {
    *number = find_word(parser, words);
    if (*number >= 0) {
        return scanner_skip_token(&parser->scanner);
    }
    struct buffer choices = {0};
    ir_list_choices(&choices, words, ~0u);
    scanner_expected(&parser->scanner, buffer_string(&choices));
    buffer_free(&choices);
    return false;
}

// A keyword, `#cuda_tile.kind<keyword>`, or the keyword's number.
static bool parse_enum(struct parser *parser, const struct ir_attr_info *info, int64_t *number) {
    struct scanner *scanner = &parser->scanner;
    if (*scanner->at == '#') {
        return parse_name(parser, '#') && scanner_expect(scanner, "<") &&
               parse_keyword(parser, info->words, number) && scanner_expect(scanner, ">");
    }
    return isdigit((uint8_t)*scanner->at)
               ? scanner_integer_between(scanner, 0, info->word_count - 1, number)
               : parse_keyword(parser, info->words, number);
}

static bool parse_axis_flags(struct parser *parser, const struct ir_draft *draft, int64_t *bits) {
    const char *at = parser->scanner.at;
    struct parsed_numbers flags;
    if (!parse_numbers(parser, &flags)) {
        return false;
    }
    for (int axis = 0; axis < flags.count; axis++) {
        *bits |= (int64_t)(flags.items[axis] != 0) << axis;
    }
    for (int i = 0; i < draft->operand_count; i++) {
        const struct ir_type *type = ir_type_of(draft->operands[i]);
        if (ir_type_is_tiled_view(type) && type->rank != flags.count) {
            return scanner_fail(&parser->scanner, at, "expected %d flags, one for each axis",
                                type->rank);
        }
    }
    return true;
}

static bool parse_number(struct parser *parser, const struct ir_draft *draft, enum ir_attr attr,
                         int64_t *number) {
    struct scanner *scanner = &parser->scanner;
    switch (ir_attr_table[attr].kind) {
    case IR_KIND_FLAG:
        *number = true;
        return true;
    case IR_KIND_BOOL:
        return scanner_accept_bool(scanner, number) || scanner_expected(scanner, "true or false");
    case IR_KIND_ENUM:
        return parse_enum(parser, &ir_attr_table[attr], number);
    case IR_KIND_AXES:
        return parse_axis_flags(parser, draft, number);
    default:
        return scanner_integer_between(scanner, 0, INT64_MAX, number);
    }
}

static bool parse_text(struct parser *parser, enum ir_attr attr, MlirAttribute *value) {
    const char *at = parser->scanner.at;
    bool is_symbol = attr == IR_ATTR_NAME && *at != '"';
    if (is_symbol ? !(scanner_expect(&parser->scanner, "@") && parse_key(parser))
                  : !parse_string(parser)) {
        return false;
    }
    const char *text = buffer_string(&parser->string);
    if (attr == IR_ATTR_NAME && strlen(text) != parser->string.size) {
        return scanner_fail(&parser->scanner, at, "a name cannot hold a NUL");
    }
    *value = ir_string_attr(parser->context, text, parser->string.size);
    return true;
}

static bool parse_bound(struct scanner *scanner, int64_t *is_given, int64_t *bound) {
    *is_given = !scanner_accept(scanner, "?");
    return !*is_given || scanner_integer_between(scanner, INT64_MIN, INT64_MAX, bound);
}

static bool parse_divisibility(struct scanner *scanner, struct ir_assumption *assumption) {
    int64_t divisor = 0;
    bool ok = scanner_integer_between(scanner, 0, INT64_MAX, &divisor);
    assumption->divisor = (uint64_t)divisor;
    if (!ok || !scanner_accept(scanner, ",")) {
        return ok;
    }
    assumption->has_every = assumption->has_along = true;
    return scanner_expect(scanner, "every") &&
           scanner_integer_between(scanner, INT64_MIN, INT64_MAX, &assumption->every) &&
           scanner_expect(scanner, "along") &&
           scanner_integer_between(scanner, INT64_MIN, INT64_MAX, &assumption->along);
}

bool parse_assumption(struct parser *parser, MlirAttribute *attribute) {
    static const char prefix[] = "#cuda_tile.";
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    if (strncmp(at, prefix, strlen(prefix)) == 0) {
        scanner_seek(scanner, at + strlen(prefix));
    } else if (*at == '#') {
        struct attribute_alias alias;
        if (!parse_alias_value(parser, &alias)) {
            return false;
        }
        *attribute = alias.assumption;
        return alias.kind == ALIAS_ASSUMPTION || scanner_fail(scanner, at, "expected a predicate");
    }
    struct ir_assumption assumption = {0};
    struct parsed_numbers groups = {0};
    bool ok;
    if (scanner_accept(scanner, "div_by <")) {
        assumption.kind = IR_DIVISIBLE;
        ok = parse_divisibility(scanner, &assumption);
    } else if (scanner_accept(scanner, "bounded <")) {
        assumption.kind = IR_BOUNDED;
        ok = parse_bound(scanner, &assumption.has_lower, &assumption.lower) &&
             scanner_expect(scanner, ",") &&
             parse_bound(scanner, &assumption.has_upper, &assumption.upper);
    } else if (scanner_accept(scanner, "same_elements <")) {
        assumption.kind = IR_SAME_ELEMENTS;
        ok = parse_numbers(parser, &groups);
    } else {
        return scanner_expected(scanner, "div_by<...>, bounded<...> or same_elements<...>");
    }
    assumption.group_count = groups.count;
    memcpy(assumption.groups, groups.items, sizeof groups.items);
    *attribute = ir_assumption_attr(parser->context, &assumption);
    return ok && scanner_expect(scanner, ">");
}

// The compiler ignores a hint that is neither an integer nor a boolean, so `value` stays null.
static bool parse_hint(struct parser *parser, MlirAttribute *value) {
    struct scanner *scanner = &parser->scanner;
    MlirContext mlir = ir_context_mlir(parser->context);
    const char *at = scanner->at;
    size_t length = strspn(at, "-0123456789");
    int64_t number;
    if (scanner_accept_bool(scanner, &number)) {
        *value = mlirBoolAttrGet(mlir, (int)number);
    } else if (length && at[length] != '.') {
        if (!scanner_integer_between(scanner, INT32_MIN, INT32_MAX, &number)) {
            return false;
        }
        *value = mlirIntegerAttrGet(mlirIntegerTypeGet(mlir, 32), number);
    }
    return scanner_skip_item(scanner);
}

// Architectures in angle brackets, or one architecture's hints in braces.
static bool parse_hints(struct parser *parser, bool is_outer, MlirAttribute *value) {
    struct scanner *scanner = &parser->scanner;
    MlirContext mlir = ir_context_mlir(parser->context);
    const char *close = is_outer ? ">" : "}";
    MlirNamedAttribute fields[IR_MAX_HINTS];
    int count = 0;
    if (!scanner_expect(scanner, is_outer ? "<" : "{")) {
        return false;
    }
    for (bool more = *scanner->at != *close; more; more = scanner_accept(scanner, ",")) {
        const char *at = scanner->at;
        const char *key = parse_key(parser);
        if (!key || !scanner_expect(scanner, "=")) {
            return false;
        }
        if (parser->string.size == 0) {
            return scanner_fail(scanner, at, "a hint has no name");
        }
        MlirNamedAttribute field = {
            mlirIdentifierGet(mlir, mlirStringRefCreate(key, parser->string.size)), {NULL}};
        for (int i = 0; i < count; i++) {
            if (mlirIdentifierEqual(fields[i].name, field.name)) {
                return scanner_fail(scanner, at, "'%.100s' is given twice", key);
            }
        }
        if (count == IR_MAX_HINTS) {
            return scanner_fail(scanner, at, "there may be at most %d hints", IR_MAX_HINTS);
        }
        if (is_outer ? !parse_hints(parser, false, &field.attribute)
                     : !parse_hint(parser, &field.attribute)) {
            return false;
        }
        fields[count] = field;
        count += field.attribute.ptr != NULL;
    }
    if (count || !is_outer) {
        *value = mlirDictionaryAttrGet(mlir, count, fields);
    }
    return scanner_expect(scanner, close);
}

bool parse_attribute(struct parser *parser, struct statement *statement, enum ir_attr attr) {
    MlirAttribute *value = &statement->draft.attrs[attr];
    struct parsed_numbers numbers;
    int64_t number = 0;
    switch (ir_attr_table[attr].kind) {
    case IR_KIND_STRING:
        return parse_text(parser, attr, value);
    case IR_KIND_DENSE:
        return parse_dense(parser, statement);
    case IR_KIND_ASSUMPTION:
        return parse_assumption(parser, value);
    case IR_KIND_HINTS:
        scanner_accept(&parser->scanner, "#cuda_tile.optimization_hints");
        return parse_hints(parser, true, value);
    case IR_KIND_ARGUMENTS:
        return parse_arguments_attr(parser, value);
    case IR_KIND_ARRAY:
        if (attr == IR_ATTR_IDENTITIES) {
            return parse_identities(parser, statement);
        }
        if (!parse_numbers(parser, &numbers)) {
            return false;
        }
        *value = ir_array_attr(parser->context, numbers.count, numbers.items);
        return true;
    default:
        if (!parse_number(parser, &statement->draft, attr, &number)) {
            return false;
        }
        *value = ir_number_attr(parser->context, number);
        return true;
    }
}

enum ir_attr parse_find_attribute(enum ir_opcode opcode, const char *name) {
    for (const struct ir_attr_use *use = ir_op_table[opcode].attrs; use->attr; use++) {
        if (use->attr != IR_ATTR_TYPE && strcmp(name, ir_attr_table[use->attr].name) == 0) {
            return use->attr;
        }
    }
    const struct synonym *synonym = ARRAY_FIND_NAMED(synonyms, name);
    return synonym && ir_find_attr_use(opcode, synonym->attr) ? synonym->attr : IR_ATTR_NONE;
}

static bool parse_field(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    const char *name = parse_key(parser);
    if (!name) {
        return false;
    }
    if (strcmp(name, IR_SEGMENTS_NAME) == 0) {
        return scanner_expect(scanner, "=") && parse_numbers(parser, &statement->segments);
    }
    enum ir_attr attr = parse_find_attribute(statement->draft.opcode, name);
    if (!attr) {
        return scanner_skip_item(scanner);
    }
    if (ir_attr_table[attr].kind == IR_KIND_FLAG) {
        scanner_accept(scanner, "= unit");
    } else if (!scanner_expect(scanner, "=")) {
        return false;
    }
    enum format ignored;
    return parse_attribute(parser, statement, attr) &&
           (!scanner_accept(scanner, ":") || parse_format(parser, &ignored));
}

bool parse_dictionary(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    bool ok = scanner_expect(scanner, "{");
    for (bool more = *scanner->at != '}'; ok && more; more = scanner_accept(scanner, ",")) {
        ok = parse_field(parser, statement);
    }
    return ok && scanner_expect(scanner, "}");
}
