#include "base/character.h"
#include "base/list.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "subject/expression.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_LENGTH = 1024,
    MAX_DEPTH = 64,
};

struct parser {
    struct arena *arena;
    const char *text;
    const char *at;
    int depth;
    bool is_contract;
    struct error *error;
};

// Each spelling comes before any that it starts with.
static const struct infix {
    const char *spelling;
    enum expression_kind kind;
    int precedence;
} infixes[] = {
    {"||", EXPRESSION_OR, 1},         {"or", EXPRESSION_OR, 1},
    {"&&", EXPRESSION_AND, 2},        {"and", EXPRESSION_AND, 2},
    {"==", EXPRESSION_EQUAL, 3},      {"!=", EXPRESSION_NOT_EQUAL, 3},
    {"<=", EXPRESSION_LESS_EQUAL, 3}, {">=", EXPRESSION_GREATER_EQUAL, 3},
    {"<", EXPRESSION_LESS, 3},        {">", EXPRESSION_GREATER, 3},
    {"+", EXPRESSION_ADD, 4},         {"-", EXPRESSION_SUBTRACT, 4},
    {"*", EXPRESSION_MULTIPLY, 5},    {"/", EXPRESSION_DIVIDE, 5},
    {"%", EXPRESSION_REMAINDER, 5},
};

enum {
    COMPARISON = 3,
    TIGHTEST = 6,
};

static const struct function {
    const char *name;
    enum expression_kind kind;
    bool is_binary;
} functions[] = {
    {"cdiv", EXPRESSION_CDIV, true},  {"min", EXPRESSION_MIN, true},
    {"max", EXPRESSION_MAX, true},    {"pow", EXPRESSION_POWER, true},
    {"abs", EXPRESSION_ABS, false},   {"floor", EXPRESSION_FLOOR, false},
    {"sqrt", EXPRESSION_SQRT, false},
};

static const struct constant {
    const char *name;
    struct number value;
} constants[] = {
    {".inf", {.is_real = true, .real = INFINITY}},
    {".nan", {.is_real = true, .real = NAN}},
    {"true", {.integer = 1}},
    {"false", {.integer = 0}},
};

// The bytes of the character at `text` if it can be part of a name, or else 0. Python's names may
// have letters of any script. These blocks hold the signs and spaces that get pasted in by mistake.
static size_t in_word(const char *text) {
    static const uint32_t signs[][2] = {{0x80, 0xbf},     {0xd7, 0xd7},     {0xf7, 0xf7},
                                        {0x2000, 0x2bff}, {0x3000, 0x3004}, {0xfe00, 0xffff}};
    const char *end = text;
    uint32_t character = *text ? utf8_next(&end) : 0;
    bool is_letter = character >= 0x80 || isalnum((int)character) || character == '_';
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        is_letter &= character < signs[i][0] || character > signs[i][1];
    }
    return is_letter ? (size_t)(end - text) : 0;
}

static bool accept(struct parser *parser, const char *token) {
    parser->at += strspn(parser->at, " \t\r\n");
    size_t length = strlen(token);
    if (strncasecmp(parser->at, token, length) != 0 ||
        (length > 0 && in_word(token + length - 1) && in_word(parser->at + length))) {
        return false;
    }
    parser->at += length;
    return true;
}

static const struct expression *expected(struct parser *parser, const char *what) {
    if (*parser->at != '\0') {
        struct character_name name = character_name(parser->at);
        error_set(parser->error, ERROR_INPUT, "expected %s at '%.20s' in '%s'%s%s", what,
                  parser->at, parser->text, *name.text ? ", found " : "", name.text);
    } else {
        error_set(parser->error, ERROR_INPUT, "expected %s at the end of '%s'%s", what,
                  parser->text,
                  !parser->is_contract && strcmp(what, "','") == 0
                      ? "; inside [...], quote an expression with a comma"
                      : "");
    }
    return NULL;
}

static const struct expression *parse_number(struct parser *parser) {
    const char *start = parser->at;
    char *real_end = NULL;
    char *integer_end = NULL;
    struct number number = number_of_real(strtod(start, &real_end));
    errno = 0;
    uint64_t bits = strtoull(start, &integer_end, strncasecmp(start, "0x", 2) == 0 ? 16 : 10);
    if (real_end == start || in_word(real_end)) {
        return expected(parser, "a number");
    }
    if (integer_end == real_end && errno == 0) {
        number.integer = (int64_t)bits;
        number.is_wide = bits > INT64_MAX;
        number.is_real = number.is_wide;
    }
    parser->at = real_end;
    return expression_number(parser->arena, number);
}

static const struct expression *parse_infix(struct parser *parser, int precedence);

// NULL if there is none.
static const char *take_word(struct parser *parser) {
    accept(parser, "");
    const char *start = parser->at;
    while (in_word(parser->at)) {
        parser->at += in_word(parser->at);
    }
    return parser->at == start
               ? NULL
               : arena_substring(parser->arena, start, (size_t)(parser->at - start));
}

static const struct expression *make_member(struct parser *parser, const char *owner,
                                            const char *member, const struct expression *index) {
    struct expression made = {EXPRESSION_MEMBER, .name = member, .right = index,
                              .left = owner ? expression_name(parser->arena, owner) : NULL};
    return arena_copy(parser->arena, &made, sizeof made);
}

static const struct expression *parse_index(struct parser *parser, const char *owner,
                                            const char *member) {
    const struct expression *index = parse_infix(parser, 1);
    if (index && (index->kind != EXPRESSION_NUMBER || index->number.is_real)) {
        error_set(parser->error, ERROR_INPUT, "an axis must be a whole number in '%s'",
                  parser->text);
        return NULL;
    }
    return !index                ? NULL
           : accept(parser, "]") ? make_member(parser, owner, member, index)
                                 : expected(parser, "']'");
}

static const struct expression *parse_member(struct parser *parser, const char *owner) {
    static const char *const members[] = {"shape", "strides", "ndim", "size"};
    const char *member = take_word(parser);
    if (member && (strcmp(member, "shape") == 0 || strcmp(member, "strides") == 0) &&
        accept(parser, "[")) {
        return parse_index(parser, owner, member);
    }
    if (member && ARRAY_FIND_NAMED(members, member)) {
        return make_member(parser, owner, member, NULL);
    }
    error_set(parser->error, ERROR_INPUT,
              "an array has no '%s' in '%s'; it has shape, strides, ndim and size",
              member ? member : "", parser->text);
    return NULL;
}

static const struct expression *parse_contiguous(struct parser *parser) {
    const char *owner = take_word(parser);
    return !owner                ? expected(parser, "the name of an array")
           : accept(parser, ")") ? make_member(parser, owner, "contiguous", NULL)
                                 : expected(parser, "')'");
}

static const struct expression *parse_call(struct parser *parser, const char *name) {
    struct suggestion suggestion = {.typed = name};
    if (parser->is_contract) {
        suggest_offer(&suggestion, "contiguous");
        if (strcmp(name, "contiguous") == 0) {
            return parse_contiguous(parser);
        }
    }
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++) {
        suggest_offer(&suggestion, each->name);
        if (strcmp(each->name, name) != 0) {
            continue;
        }
        const struct expression *left = parse_infix(parser, 1);
        const struct expression *right = expression_whole(parser->arena, 0);
        if (left && each->is_binary) {
            right = accept(parser, ",") ? parse_infix(parser, 1) : expected(parser, "','");
        }
        if (!left || !right) {
            return NULL;
        }
        return accept(parser, ")") ? expression_binary(parser->arena, each->kind, left, right)
                                   : expected(parser, "')'");
    }
    error_set(parser->error, ERROR_INPUT, "there is no function '%s'%s", name, suggestion.text);
    return NULL;
}

// A literal is negated on the spot, which keeps -0.0 and the least integer.
static const struct expression *negate(struct arena *arena, const struct expression *operand) {
    struct number number = operand->number;
    if (operand->kind != EXPRESSION_NUMBER || (!number.is_real && number.integer == INT64_MIN)) {
        return expression_binary(arena, EXPRESSION_SUBTRACT, expression_whole(arena, 0), operand);
    }
    if (number.is_wide && number.integer == INT64_MIN) {
        return expression_whole(arena, INT64_MIN);
    }
    return expression_number(arena, number.is_real ? number_of_real(-number.real)
                                                   : number_of_integer(-number.integer));
}

static const struct expression *parse_term(struct parser *parser) {
    if (accept(parser, "-")) {
        const struct expression *operand = parse_infix(parser, TIGHTEST);
        return operand ? negate(parser->arena, operand) : NULL;
    }
    if (accept(parser, "+")) {
        return parse_infix(parser, TIGHTEST);
    }
    if (accept(parser, "(")) {
        const struct expression *inner = parse_infix(parser, 1);
        return !inner || accept(parser, ")") ? inner : expected(parser, "')'");
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (accept(parser, constants[i].name)) {
            return expression_number(parser->arena, constants[i].value);
        }
    }
    if (*parser->at == '.' || (*parser->at >= '0' && *parser->at <= '9')) {
        return parse_number(parser);
    }
    const char *name = take_word(parser);
    if (!name) {
        return expected(parser, "a number or a name");
    }
    if (accept(parser, "(")) {
        return parse_call(parser, name);
    }
    if (parser->is_contract && accept(parser, ".")) {
        return parse_member(parser, name);
    }
    if (parser->is_contract && strcmp(name, "grid") == 0 && accept(parser, "[")) {
        return parse_index(parser, NULL, "grid");
    }
    return expression_name(parser->arena, name);
}

static const struct infix *accept_infix(struct parser *parser, int precedence) {
    for (size_t i = 0; i < COUNT_OF(infixes) && *parser->at != '\0'; i++) {
        if (infixes[i].precedence >= precedence && accept(parser, infixes[i].spelling)) {
            return &infixes[i];
        }
    }
    return NULL;
}

static const struct expression *parse_infix(struct parser *parser, int precedence) {
    if (++parser->depth > MAX_DEPTH) {
        error_set(parser->error, ERROR_INPUT, "an expression is past the limit of %d levels",
                  MAX_DEPTH);
        return NULL;
    }
    const struct expression *left = parse_term(parser);
    bool has_compared = false;
    for (const struct infix *infix; left && (infix = accept_infix(parser, precedence));) {
        if (has_compared && infix->precedence == COMPARISON) {
            error_set(parser->error, ERROR_INPUT,
                      "comparisons do not chain in '%s'; join them with 'and'", parser->text);
            return NULL;
        }
        has_compared = infix->precedence == COMPARISON;
        // A contract is read as Python, where `/` does not round.
        bool rounds = parser->is_contract && infix->kind == EXPRESSION_DIVIDE;
        if (rounds && *parser->at != '/') {
            error_set(parser->error, ERROR_INPUT, "a contract divides with // or cdiv, in '%s'",
                      parser->text);
            return NULL;
        }
        parser->at += rounds;
        const struct expression *right = parse_infix(parser, infix->precedence + 1);
        left = right ? expression_binary(parser->arena, infix->kind, left, right) : NULL;
        if (left && rounds) {
            left = expression_binary(parser->arena, EXPRESSION_FLOOR, left,
                                     expression_whole(parser->arena, 0));
        }
    }
    parser->depth--;
    return left;
}

static const struct expression *parse(struct arena *arena, const char *text, bool is_contract,
                                      struct error *error) {
    if (strnlen(text, MAX_LENGTH + 1) > MAX_LENGTH) {
        error_set(error, ERROR_INPUT, "an expression is past the limit of %d characters",
                  MAX_LENGTH);
        return NULL;
    }
    struct parser parser = {arena, text, .at = text, .is_contract = is_contract, .error = error};
    const struct expression *expression = parse_infix(&parser, 1);
    accept(&parser, "");
    return !expression || *parser.at == '\0' ? expression : expected(&parser, "an operator");
}

const struct expression *expression_parse(struct arena *arena, const char *text,
                                          struct error *error) {
    return parse(arena, text, false, error);
}

const struct expression *expression_parse_contract(struct arena *arena, const char *text,
                                                   struct error *error) {
    return parse(arena, text, true, error);
}

static void write_operand(struct buffer *text, const struct expression *expression, int least) {
    const struct infix *infix = NULL;
    for (size_t i = 0; i < COUNT_OF(infixes); i++) {
        infix = infixes[i].kind == expression->kind ? &infixes[i] : infix;
    }
    if (infix) {
        bool is_enclosed = infix->precedence < least;
        buffer_text(text, is_enclosed ? "(" : "");
        write_operand(text, expression->left,
                      infix->precedence + (infix->precedence == COMPARISON));
        buffer_format(text, " %s ", infix->spelling);
        write_operand(text, expression->right, infix->precedence + 1);
        buffer_text(text, is_enclosed ? ")" : "");
    } else if (!expression->left) {
        buffer_text(text,
                    expression->name ? expression->name : number_text(expression->number).text);
    }
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++) {
        if (each->kind == expression->kind) {
            buffer_format(text, "%s(", each->name);
            write_operand(text, expression->left, 1);
            if (each->is_binary) {
                buffer_text(text, ", ");
                write_operand(text, expression->right, 1);
            }
            buffer_text(text, ")");
        }
    }
}

void expression_write(struct buffer *text, const struct expression *expression) {
    write_operand(text, expression, 1);
}
