// The attributes of an entry's arguments. Tile IR gives them no meaning, and only carries them.
#include "text/parse.h"

static bool sees_assumption(const struct scanner *scanner) {
    struct scanner ahead = *scanner;
    return scanner_accept(&ahead, "#cuda_tile.div_by") ||
           scanner_accept(&ahead, "#cuda_tile.bounded") ||
           scanner_accept(&ahead, "#cuda_tile.same_elements");
}

// `value` stays null if the number has a type that is no integer type of Tile IR.
static bool parse_integer(struct parser *parser, MlirAttribute *value) {
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    struct text_integer integer;
    enum format format = FORMAT_I64;
    if (!scanner_integer(scanner, &integer)) {
        return false;
    }
    if (scanner_accept(scanner, ":")) {
        const char *type = parse_word(parser, "a type");
        if (!type || !format_find(type, &format) || format_is_float(format)) {
            return type;
        }
    }
    uint64_t most = integer.is_negative ? format_mask(format) / 2 + 1 : format_mask(format);
    *value = ir_integer_attr(parser->context, format,
                             integer.is_negative ? -integer.magnitude : integer.magnitude);
    return integer.magnitude <= most ||
           scanner_fail(scanner, at, "this integer does not fit in %s", format_name(format));
}

// `value` stays null if it is of a kind that is not kept.
static bool parse_value(struct parser *parser, MlirAttribute *value) {
    struct scanner *scanner = &parser->scanner;
    size_t digits = strspn(scanner->at, "-0123456789");
    int64_t truth;
    bool ok = true;
    if (scanner_accept_bool(scanner, &truth)) {
        *value = ir_integer_attr(parser->context, FORMAT_I1, (uint64_t)truth);
    } else if (digits && scanner->at[digits] != '.') {
        ok = parse_integer(parser, value);
    } else if (*scanner->at == '"') {
        ok = parse_string(parser);
        *value =
            ir_string_attr(parser->context, buffer_string(&parser->string), parser->string.size);
    } else if (sees_assumption(scanner)) {
        ok = parse_assumption(parser, value);
    }
    return ok;
}

bool parse_argument_attrs(struct parser *parser, MlirAttribute *dictionary) {
    struct scanner *scanner = &parser->scanner;
    MlirContext mlir = ir_context_mlir(parser->context);
    MlirNamedAttribute fields[IR_MAX_HINTS];
    int count = 0;
    if (!scanner_expect(scanner, "{")) {
        return false;
    }
    for (bool more = *scanner->at != '}'; more; more = scanner_accept(scanner, ",")) {
        const char *at = scanner->at;
        const char *key = parse_key(parser);
        if (!key) {
            return false;
        }
        MlirNamedAttribute field = {
            mlirIdentifierGet(mlir, mlirStringRefCreate(key, parser->string.size)), {NULL}};
        bool has_value = strchr(key, '.') && scanner_accept(scanner, "=");
        if ((has_value && !parse_value(parser, &field.attribute)) || !scanner_skip_item(scanner)) {
            return false;
        }
        if (!field.attribute.ptr) {
            continue;
        }
        for (int i = 0; i < count; i++) {
            if (mlirIdentifierEqual(fields[i].name, field.name)) {
                return scanner_fail(scanner, at, "'%.100s' is given twice",
                                    mlirIdentifierStr(field.name).data);
            }
        }
        if (count == IR_MAX_HINTS) {
            return scanner_fail(scanner, at, "an argument may have at most %d attributes",
                                IR_MAX_HINTS);
        }
        fields[count++] = field;
    }
    *dictionary = mlirDictionaryAttrGet(mlir, count, fields);
    return scanner_expect(scanner, "}");
}

bool parse_arguments_attr(struct parser *parser, MlirAttribute *value) {
    struct scanner *scanner = &parser->scanner;
    LIST(MlirAttribute) dictionaries = {0};
    bool ok = scanner_expect(scanner, "[");
    for (bool more = *scanner->at != ']'; ok && more; more = scanner_accept(scanner, ",")) {
        MlirAttribute dictionary = {NULL};
        ok = (dictionaries.count < IR_MAX_ARGUMENTS ||
              scanner_fail(scanner, scanner->at, "a block may have at most %d arguments",
                           IR_MAX_ARGUMENTS)) &&
             parse_argument_attrs(parser, &dictionary);
        LIST_ADD(&parser->arena, dictionaries, dictionary);
    }
    *value = ir_arguments_attr(parser->context, (int)dictionaries.count, dictionaries.items);
    return ok && scanner_expect(scanner, "]");
}
