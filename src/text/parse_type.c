// Types. Only their form is checked here; the verifier judges their shapes.
#include "base/suggest.h"
#include "text/parse.h"

static bool find_format(const char *word, enum format *format) {
    // tileirdisasm has its own name for this one.
    return format_find(strcmp(word, "fnv8E5M3FNU") == 0 ? format_name(FORMAT_E5M3) : word, format);
}

static bool parse_size(struct parser *parser, int64_t *size) {
    struct scanner *scanner = &parser->scanner;
    if (scanner_accept(scanner, "?")) {
        *size = IR_DYNAMIC;
        return true;
    }
    // The x of 0xf32 would start a hexadecimal number.
    if (scanner->at[0] == '0' && scanner->at[1] == 'x') {
        return scanner_fail(scanner, scanner->at, "a size must be positive");
    }
    return scanner_integer_between(scanner, 1, INT64_MAX, size);
}

// Sizes with an x between them, and after the last if `is_followed`.
static bool parse_shape(struct parser *parser, struct ir_type *type, bool is_followed) {
    struct scanner *scanner = &parser->scanner;
    while (*scanner->at == '?' || isdigit((uint8_t)*scanner->at)) {
        if (type->rank == IR_MAX_RANK) {
            return scanner_fail(scanner, scanner->at, "a rank may be at most %d", IR_MAX_RANK);
        }
        if (!parse_size(parser, &type->shape[type->rank++])) {
            return false;
        }
        if (*scanner->at != 'x') {
            return !is_followed || scanner_expected(scanner, "'x'");
        }
        scanner_seek(scanner, scanner->at + 1);
    }
    return is_followed || scanner_expected(scanner, "a size");
}

static bool parse_element(struct parser *parser, struct ir_type *type, bool may_point) {
    const char *at = parser->scanner.at;
    struct parsed_type element;
    if (!parse_any_type(parser, &element)) {
        return false;
    }
    if (!element.is_element || (element.type->is_pointer && !may_point)) {
        return scanner_fail(&parser->scanner, at, "expected a number type%s",
                            may_point ? " or a pointer type" : "");
    }
    type->format = element.type->format;
    type->is_pointer = element.type->is_pointer;
    type->pointer_attr = element.type->pointer_attr;
    return true;
}

bool parse_format(struct parser *parser, enum format *format) {
    struct ir_type element = {0};
    bool ok = parse_element(parser, &element, false);
    *format = element.format;
    return ok;
}

static bool parse_pointer_attr(struct parser *parser, struct ir_type *type) {
    if (!scanner_accept(&parser->scanner, ",")) {
        return true;
    }
    int64_t number = 0;
    scanner_accept(&parser->scanner, "#cuda_tile.ptr_attr");
    bool ok = scanner_expect(&parser->scanner, "<") &&
              parse_keyword(parser, ir_pointer_attr_names, &number);
    type->pointer_attr = (enum ir_pointer_attr)(IR_POINTER_NONE + number);
    return ok && scanner_expect(&parser->scanner, ">");
}

// `[a, b]`, with one number for each axis of the type.
static bool parse_axes(struct parser *parser, const struct ir_type *type, bool are_strides,
                       int64_t *numbers) {
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    int count = 0;
    bool ok = scanner_expect(scanner, "[");
    for (bool more = *scanner->at != ']'; ok && more; more = scanner_accept(scanner, ",")) {
        int64_t number = 0;
        ok = are_strides ? parse_size(parser, &number)
                         : scanner_integer_between(scanner, 0, INT32_MAX, &number);
        numbers[count++ % IR_MAX_RANK] = number;
    }
    return ok && scanner_expect(scanner, "]") &&
           (count == type->rank ||
            scanner_fail(scanner, at, "expected %d numbers, one for each axis, found %d",
                         type->rank, count));
}

static bool parse_pointer(struct parser *parser, struct ir_type *type) {
    bool ok = parse_element(parser, type, false) && parse_pointer_attr(parser, type);
    type->is_pointer = true;
    return ok;
}

static bool parse_tile(struct parser *parser, struct ir_type *type) {
    return parse_shape(parser, type, true) && parse_element(parser, type, true);
}

static bool parse_tensor_view(struct parser *parser, struct ir_type *type) {
    return parse_shape(parser, type, true) && parse_element(parser, type, false) &&
           (!type->rank || (scanner_expect(&parser->scanner, ", strides =") &&
                            parse_axes(parser, type, true, type->strides))) &&
           parse_pointer_attr(parser, type);
}

static bool parse_padding(struct parser *parser, struct ir_type *type) {
    int64_t number;
    bool ok = parse_keyword(parser, ir_padding_names, &number);
    type->padding = (enum ir_padding)(IR_PAD_ZERO + number);
    return ok && scanner_expect(&parser->scanner, ",");
}

static bool parse_viewed_tensor(struct parser *parser, struct ir_type *type) {
    const char *at = parser->scanner.at;
    type->tensor = parse_type(parser);
    return type->tensor && (type->tensor->kind == IR_TYPE_TENSOR_VIEW ||
                            scanner_fail(&parser->scanner, at, "expected a tensor_view, found a %s",
                                         type->tensor->spelling));
}

static bool parse_axis_choice(struct parser *parser, struct ir_type *type) {
    struct scanner *scanner = &parser->scanner;
    if (type->kind == IR_TYPE_GATHER_VIEW) {
        int64_t axis = 0;
        bool ok = scanner_expect(scanner, ", sparse_dim =") &&
                  scanner_integer_between(scanner, 0, INT32_MAX, &axis);
        type->sparse_dim = (int32_t)axis;
        return ok;
    }
    for (int axis = 0; axis < type->rank; axis++) {
        type->dim_map[axis] = axis;
    }
    return !scanner_accept(scanner, ",") ||
           (scanner_expect(scanner, "dim_map =") && parse_axes(parser, type, false, type->dim_map));
}

static bool parse_tiled_view(struct parser *parser, struct ir_type *type) {
    struct scanner *scanner = &parser->scanner;
    return scanner_expect(scanner, "tile = (") && parse_shape(parser, type, false) &&
           scanner_expect(scanner, "),") &&
           (type->kind != IR_TYPE_STRIDED_VIEW ||
            (scanner_expect(scanner, "traversal_strides =") &&
             parse_axes(parser, type, false, type->strides) && scanner_expect(scanner, ","))) &&
           (!scanner_accept(scanner, "padding_value =") || parse_padding(parser, type)) &&
           parse_viewed_tensor(parser, type) && parse_axis_choice(parser, type);
}

// What stands in the angle brackets after the name of a kind.
static bool parse_contents(struct parser *parser, struct ir_type *type) {
    if (ir_type_is_tiled_view(type)) {
        return parse_tiled_view(parser, type);
    }
    return type->kind == IR_TYPE_TILE ? parse_tile(parser, type) : parse_tensor_view(parser, type);
}

static bool fail_unknown(struct parser *parser, const char *at, const char *word) {
    struct suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < COUNT_OF(ir_type_kind_names); i++) {
        suggest_offer(&suggestion, ir_type_kind_names[i]);
    }
    suggest_offer(&suggestion, "ptr");
    for (enum format format = 0; format < FORMAT_COUNT; format++) {
        suggest_offer(&suggestion, format_name(format));
    }
    return scanner_fail(&parser->scanner, at, "unknown type '%.100s'%s", word, suggestion.text);
}

static bool parse_spelled(struct parser *parser, struct parsed_type *parsed) {
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    const char *word = parse_word(parser, "a type");
    if (!word) {
        return false;
    }
    const char *const *kind = ARRAY_FIND_NAMED(ir_type_kind_names, word);
    struct ir_type type = {.kind = kind ? kind - ir_type_kind_names : IR_TYPE_TILE};
    bool ok;
    if (!kind && strcmp(word, "ptr") != 0) {
        ok = find_format(word, &type.format) || fail_unknown(parser, at, word);
    } else {
        ok =
            type.kind == IR_TYPE_TOKEN || (scanner_expect(scanner, "<") &&
                                           (kind ? parse_contents : parse_pointer)(parser, &type) &&
                                           scanner_expect(scanner, ">"));
    }
    *parsed = (struct parsed_type){ok ? ir_type_get(parser->context, &type) : NULL, !kind};
    return ok;
}

static bool parse_type_alias(struct parser *parser, struct parsed_type *parsed) {
    const char *at = parser->scanner.at;
    const char *name = parse_name(parser, '!');
    const struct parsed_type *known = name ? map_pointer(&parser->type_aliases, name) : NULL;
    if (!known) {
        return name && scanner_fail(&parser->scanner, at, "the type !%s is not defined", name);
    }
    *parsed = *known;
    return true;
}

bool parse_any_type(struct parser *parser, struct parsed_type *parsed) {
    static const char prefix[] = "!cuda_tile.";
    struct scanner *scanner = &parser->scanner;
    if (strncmp(scanner->at, prefix, strlen(prefix)) == 0) {
        scanner_seek(scanner, scanner->at + strlen(prefix));
    } else if (*scanner->at == '!') {
        return parse_type_alias(parser, parsed);
    }
    return parse_descend(parser) && parse_ascend(parser, parse_spelled(parser, parsed));
}

const struct ir_type *parse_type(struct parser *parser) {
    const char *at = parser->scanner.at;
    struct parsed_type parsed;
    if (!parse_any_type(parser, &parsed)) {
        return NULL;
    }
    if (parsed.is_element) {
        scanner_fail(&parser->scanner, at,
                     "a value cannot have an element type; did you mean '%s'?",
                     parsed.type->spelling);
        return NULL;
    }
    return parsed.type;
}

const struct ir_type *parse_dense_type(struct parser *parser) {
    struct ir_type type = {.kind = IR_TYPE_TILE};
    if (!scanner_accept(&parser->scanner, "tensor <")) {
        return parse_type(parser);
    }
    bool ok = parse_tile(parser, &type) && scanner_expect(&parser->scanner, ">");
    return ok ? ir_type_get(parser->context, &type) : NULL;
}
