// Numbers, and the constants and lists that hold them.
#include "numeric/codec.h"
#include "text/literal.h"
#include "text/parse.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char digits[] = "0123456789";

// An integer, or the bits of a float.
static bool parse_integer_bits(struct scanner *scanner, enum format format, uint64_t *bits) {
    const char *at = scanner->at;
    struct text_integer integer;
    if (format == FORMAT_I1 && scanner_accept_bool(scanner, (int64_t *)bits)) {
        return true;
    }
    if (!scanner_integer(scanner, &integer)) {
        return false;
    }
    uint64_t mask = format_mask(format) >> ir_padding_bits(format);
    *bits = ((integer.is_negative ? -integer.magnitude : integer.magnitude) & mask)
            << ir_padding_bits(format);
    return integer.magnitude <= (integer.is_negative ? mask / 2 + 1 : mask) ||
           scanner_fail(scanner, at, "%s not fit in %s",
                        format_is_float(format) ? "these bits do" : "this integer does",
                        format_name(format));
}

// A decimal goes through a double, as it does in MLIR.
bool text_parse_bits(struct scanner *scanner, enum format format, uint64_t *bits) {
    const char *at = scanner->at;
    if (!format_is_float(format) || (at[0] == '0' && at[1] == 'x')) {
        return parse_integer_bits(scanner, format, bits);
    }
    const char *whole = at + (*at == '-');
    size_t whole_length = strspn(whole, digits);
    if (!whole_length || whole[whole_length] != '.') {
        return scanner_expected(scanner,
                                "a float with a decimal point, or its bits in hexadecimal");
    }
    char *end;
    double value = strtod(at, &end);
    scanner_seek(scanner, end);
    *bits = codec_encode(format, value, ROUND_NEAREST_EVEN);
    const struct format_info *info = &format_table[format];
    double limit = codec_largest(format) * (1 + ldexp(1, -info->fraction_bits - 1));
    return info->has_infinity || (fabs(value) <= limit && (info->has_sign || value >= 0)) ||
           scanner_fail(scanner, at, "this number is outside the range of %s", info->name);
}

// The nested lists from `axis` inwards.
static bool parse_rows(struct scanner *scanner, const struct ir_type *type, int axis,
                       struct buffer *elements) {
    if (axis == type->rank) {
        uint64_t bits = 0;
        bool ok = text_parse_bits(scanner, type->format, &bits);
        buffer_append(elements, &bits, format_size(type->format));
        return ok;
    }
    const char *at = scanner->at;
    int64_t count = 0;
    bool ok = scanner_expect(scanner, "[");
    for (bool more = true; ok && more; more = scanner_accept(scanner, ",")) {
        ok = parse_rows(scanner, type, axis + 1, elements);
        count++;
    }
    return ok && scanner_expect(scanner, "]") &&
           (count == type->shape[axis] ||
            scanner_fail(scanner, at, "this list has %" PRId64 " items, which does not suit a %s",
                         count, type->spelling));
}

// MLIR prints a long constant as a string of its bytes.
static bool parse_blob(struct parser *parser, const struct ir_type *type, MlirAttribute *value) {
    const char *at = parser->scanner.at;
    const char *text = parse_string(parser);
    if (!text) {
        return false;
    }
    enum format format = type->format;
    size_t width = ir_stored_size(format);
    size_t length = strncmp(text, "0x", 2) == 0 ? strlen(text + 2) : 0;
    size_t lanes = (size_t)type->lanes;
    bool is_packed = format == FORMAT_I1 && length / 2 == (lanes + 7) / 8;
    if (!length || strspn(text + 2, "0123456789abcdefABCDEF") != length || length % (2 * width) ||
        !(is_packed || length / (2 * width) == lanes)) {
        return scanner_fail(&parser->scanner, at, "expected the bytes of a %s in hexadecimal",
                            type->spelling);
    }
    uint8_t *bytes = ARENA_NEW(&parser->arena, uint8_t, length / 2);
    for (size_t i = 0; i < length / 2; i++) {
        bytes[i] = (uint8_t)text_hex_byte(text + 2 + 2 * i);
    }
    *value = ir_stored_attr(parser->context, format, lanes, is_packed, bytes);
    return true;
}

// Nested lists, or one number for all lanes.
static bool parse_listed(struct parser *parser, const struct ir_type *type, MlirAttribute *value) {
    struct scanner *scanner = &parser->scanner;
    struct buffer elements = {0};
    bool ok = parse_rows(scanner, type, *scanner->at == '[' ? 0 : type->rank, &elements);
    if (ok) {
        size_t count = elements.size / format_size(type->format);
        *value =
            ir_dense_attr(parser->context, (struct ir_dense){type->format, count, elements.data});
    }
    buffer_free(&elements);
    return ok;
}

// The type comes last but says how to read the elements, so they are passed over, then revisited.
bool parse_dense(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    bool is_generic = scanner_accept(scanner, "dense");
    enum format format = FORMAT_COUNT;
    scanner_accept(scanner, "#cuda_tile.dense");
    if (!scanner_expect(scanner, "<") ||
        !(is_generic || (parse_format(parser, &format) && scanner_expect(scanner, ":")))) {
        return false;
    }
    const char *elements = scanner->at;
    if (!scanner_skip_item(scanner) || !scanner_expect(scanner, "> :")) {
        return false;
    }
    const char *at = scanner->at;
    const struct ir_type *type = parse_dense_type(parser);
    if (!type) {
        return false;
    }
    if (!ir_type_is_number(type) || (!is_generic && type->format != format)) {
        return scanner_fail(scanner, at, "expected a tile of %s, found a %s",
                            is_generic ? "numbers" : format_name(format), type->spelling);
    }
    const char *end = scanner->at;
    struct ir_draft *draft = &statement->draft;
    scanner_seek(scanner, elements);
    if (!(*elements == '"' ? parse_blob : parse_listed)(parser, type,
                                                        &draft->attrs[IR_ATTR_VALUE]) ||
        !scanner_expect(scanner, ">")) {
        return false;
    }
    scanner_seek(scanner, end);
    draft->attrs[IR_ATTR_TYPE] = mlirTypeAttrGet(type->mlir);
    draft->results[0] = type;
    draft->result_count = ir_op_table[draft->opcode].results;
    return true;
}

static bool is_half(enum format format) {
    return format == FORMAT_F16 || format == FORMAT_BF16;
}

// `number : format`, for an operand of the format `wanted`.
static bool parse_identity(struct parser *parser, enum format wanted, uint64_t *bits) {
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    const char *after = at + strcspn(at, " \t\r\n:,]");
    bool is_float = memchr(at, '.', (size_t)(after - at));
    enum format format = is_float ? FORMAT_F64 : FORMAT_I64;
    if (scanner_sees_word(scanner)) {
        format = FORMAT_I1;
    }
    scanner_seek(scanner, after);
    if (scanner_accept(scanner, ":") && !parse_format(parser, &format)) {
        return false;
    }
    const char *end = scanner->at;
    scanner_seek(scanner, at);
    if (!text_parse_bits(scanner, format, bits)) {
        return false;
    }
    if (scanner->at < after) {
        return scanner_expected(scanner, "':'");
    }
    scanner_seek(scanner, end);
    // The specification lets the two 16-bit floats stand for each other.
    if (format != wanted && is_half(format) && is_half(wanted)) {
        *bits = codec_encode(wanted, codec_decode(format, *bits), ROUND_NEAREST_EVEN);
        return true;
    }
    return format == wanted ||
           scanner_fail(scanner, at, "this identity is %s, but its operand is %s",
                        format_name(format), format_name(wanted));
}

bool parse_identities(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    struct ir_draft *draft = &statement->draft;
    int64_t identities[IR_MAX_OPERANDS];
    int count = 0;
    bool is_angled = scanner_accept(scanner, "#cuda_tile.identities <");
    if (!scanner_expect(scanner, "[")) {
        return false;
    }
    for (bool more = *scanner->at != ']'; more; more = scanner_accept(scanner, ",")) {
        if (count == draft->operand_count) {
            return scanner_fail(scanner, scanner->at, "there are more identities than operands");
        }
        uint64_t bits = 0;
        if (!parse_identity(parser, ir_type_of(draft->operands[count])->format, &bits)) {
            return false;
        }
        identities[count++] = (int64_t)bits;
    }
    draft->attrs[IR_ATTR_IDENTITIES] = ir_array_attr(parser->context, count, identities);
    return scanner_expect(scanner, is_angled ? "]>" : "]");
}

bool parse_numbers(struct parser *parser, struct parsed_numbers *numbers) {
    struct scanner *scanner = &parser->scanner;
    bool is_generic = scanner_accept(scanner, "array <");
    const char *close = is_generic ? ">" : "]";
    enum format ignored;
    if (is_generic ? !parse_format(parser, &ignored) : !scanner_expect(scanner, "[")) {
        return false;
    }
    numbers->count = 0;
    for (bool more = is_generic ? scanner_accept(scanner, ":") : *scanner->at != ']'; more;
         more = scanner_accept(scanner, ",")) {
        if (numbers->count == IR_MAX_RANK) {
            return scanner_fail(scanner, scanner->at, "a list may have at most %d numbers",
                                IR_MAX_RANK);
        }
        int64_t *number = &numbers->items[numbers->count++];
        if (!scanner_accept_bool(scanner, number) &&
            !scanner_integer_between(scanner, INT64_MIN, INT64_MAX, number)) {
            return false;
        }
    }
    return scanner_expect(scanner, close);
}
