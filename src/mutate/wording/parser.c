// Precedence climbing over Python's grammar. A node starts where Python's own parser says it does,
// since that is all that debug information records of it.
#include "mutate/wording/parser.h"

#include <ctype.h>

enum {
    MOST_TOKENS = 500, // which also bounds how deep a tree is
};

struct parser {
    struct arena *arena;
    const char *word; // the next token; empty at the end, and after a failure
    struct span token;
    const char *taken; // the end of the token before it
    int tokens;
    bool has_failed;
};

enum precedence syntax_binary_precedence(const char *word) {
    static const struct binary {
        const char *word;
        enum precedence precedence;
    } binaries[] = {
        {"or", PRECEDENCE_LOGICAL_OR}, {"and", PRECEDENCE_LOGICAL_AND},
        {"<", PRECEDENCE_COMPARISON},  {"<=", PRECEDENCE_COMPARISON},
        {">", PRECEDENCE_COMPARISON},  {">=", PRECEDENCE_COMPARISON},
        {"==", PRECEDENCE_COMPARISON}, {"!=", PRECEDENCE_COMPARISON},
        {"is", PRECEDENCE_COMPARISON}, {"|", PRECEDENCE_OR},
        {"^", PRECEDENCE_XOR},         {"&", PRECEDENCE_AND},
        {"<<", PRECEDENCE_SHIFT},      {">>", PRECEDENCE_SHIFT},
        {"+", PRECEDENCE_SUM},         {"-", PRECEDENCE_SUM},
        {"*", PRECEDENCE_PRODUCT},     {"/", PRECEDENCE_PRODUCT},
        {"//", PRECEDENCE_PRODUCT},    {"%", PRECEDENCE_PRODUCT},
        {"@", PRECEDENCE_PRODUCT},     {"**", PRECEDENCE_POWER},
    };
    const struct binary *found = ARRAY_FIND_NAMED(binaries, word);
    return found ? found->precedence : PRECEDENCE_CHOICE;
}

static bool is_letter(char character) {
    return isalnum((unsigned char)character) || character == '_' || (character & 0x80);
}

static bool starts_number(const char *text) {
    return isdigit((unsigned char)text[text[0] == '.']);
}

static const char *end_of_number(const char *start) {
    bool is_decimal = tolower((unsigned char)start[1]) != 'x';
    const char *at = start;
    while (is_letter(*at) || *at == '.' ||
           ((*at == '+' || *at == '-') && is_decimal && tolower((unsigned char)at[-1]) == 'e')) {
        at++;
    }
    return at;
}

static const char *end_of_string(const char *start) {
    const char *at = start + 1;
    while (*at && *at != *start) {
        at += at[0] == '\\' && at[1] ? 2 : 1;
    }
    return at + (*at != '\0');
}

static const char *end_of_token(const char *start) {
    const char *at = start;
    if (starts_number(start)) {
        return end_of_number(start);
    }
    while (is_letter(*at)) {
        at++;
    }
    if (*at == '"' || *at == '\'') {
        return end_of_string(at);
    }
    if (at > start || !*at) {
        return at;
    }
    at += strchr("*/<>", at[0]) && at[1] == at[0] ? 2 : 1;
    return at + (*at == '=' && strchr("+-*/%@&|^<>=!", *start));
}

static void fail(struct parser *parser) {
    parser->has_failed = true;
    parser->word = "";
}

static void advance(struct parser *parser) {
    parser->taken = parser->token.end;
    const char *start = parser->taken + strspn(parser->taken, " \t\f\n\\");
    parser->token = (struct span){start, end_of_token(start)};
    parser->word = arena_substring(parser->arena, start, (size_t)(parser->token.end - start));
    if (parser->has_failed || ++parser->tokens > MOST_TOKENS) {
        fail(parser);
    }
}

static bool sees(const struct parser *parser, const char *word) {
    return strcmp(parser->word, word) == 0;
}

static bool take(struct parser *parser, const char *word) {
    bool is_there = sees(parser, word);
    if (is_there) {
        advance(parser);
    }
    return is_there;
}

static void expect(struct parser *parser, const char *word) {
    if (!take(parser, word)) {
        fail(parser);
    }
}

static struct syntax *adopt(struct parser *parser, struct syntax *node, struct syntax *child) {
    child->parent = node;
    LIST_ADD(parser->arena, node->children, child);
    return node;
}

// Starts a node at its first child, or with none at the next token.
static struct syntax *begin(struct parser *parser, enum syntax_kind kind, struct syntax *first) {
    struct syntax *node = ARENA_NEW(parser->arena, struct syntax, 1);
    *node = (struct syntax){kind, parser->word, .precedence = PRECEDENCE_ATOM};
    node->text.start = first ? first->grouped.start : parser->token.start;
    return first ? adopt(parser, node, first) : node;
}

static struct syntax *finish(const struct parser *parser, struct syntax *node) {
    node->text.end = parser->taken;
    node->grouped = node->text;
    return node;
}

static struct syntax *read_expression(struct parser *parser, enum precedence loosest);

static struct syntax *read_item(struct parser *parser) {
    struct syntax *item = read_expression(parser, PRECEDENCE_CHOICE);
    if (item->kind == SYNTAX_NAME && take(parser, "=")) {
        item->kind = SYNTAX_KEYWORD;
        finish(parser, adopt(parser, item, read_expression(parser, PRECEDENCE_CHOICE)));
    }
    return item;
}

// The bounds of a slice become items like any other.
static struct syntax *read_items(struct parser *parser, struct syntax *node, const char *closer) {
    while (!parser->has_failed && !take(parser, closer)) {
        if (!take(parser, ",") && !take(parser, ":")) {
            adopt(parser, node, read_item(parser));
            if (!sees(parser, ",") && !sees(parser, ":") && !sees(parser, closer)) {
                fail(parser);
            }
        }
    }
    return finish(parser, node);
}

static struct syntax *read_parentheses(struct parser *parser) {
    struct syntax *tuple = begin(parser, SYNTAX_TUPLE, NULL);
    advance(parser);
    if (!sees(parser, ")")) {
        struct syntax *first = read_expression(parser, PRECEDENCE_CHOICE);
        if (take(parser, ")")) {
            first->grouped = (struct span){tuple->text.start, parser->taken};
            return first;
        }
        adopt(parser, tuple, first);
        expect(parser, ",");
    }
    return read_items(parser, tuple, ")");
}

static struct syntax *read_atom(struct parser *parser) {
    if (sees(parser, "(")) {
        return read_parentheses(parser);
    }
    struct syntax *node = begin(parser, SYNTAX_OTHER, NULL);
    if (take(parser, "[")) {
        return read_items(parser, node, "]");
    }
    if (starts_number(node->word)) {
        node->kind = SYNTAX_NUMBER;
    } else if (!strpbrk(node->word, "\"'")) {
        node->kind = SYNTAX_NAME;
        if (!is_letter(node->word[0])) {
            fail(parser);
        }
    }
    advance(parser);
    return finish(parser, node);
}

static struct syntax *read_primary(struct parser *parser) {
    for (struct syntax *node = read_atom(parser);;) {
        const char *name =
            node->kind == SYNTAX_NAME || node->kind == SYNTAX_ATTRIBUTE ? node->word : "";
        if (take(parser, "(")) {
            node = read_items(parser, begin(parser, SYNTAX_CALL, node), ")");
            node->word = name;
        } else if (take(parser, "[")) {
            node = read_items(parser, begin(parser, SYNTAX_SUBSCRIPT, node), "]");
        } else if (take(parser, ".")) {
            node = begin(parser, SYNTAX_ATTRIBUTE, node);
            advance(parser);
            finish(parser, node);
        } else {
            return node;
        }
    }
}

// A star before an argument is read as a sign.
static struct syntax *read_operand(struct parser *parser) {
    bool is_not = sees(parser, "not");
    if (!is_not && !sees(parser, "-") && !sees(parser, "+") && !sees(parser, "~") &&
        !sees(parser, "*")) {
        return read_primary(parser);
    }
    struct syntax *node = begin(parser, SYNTAX_UNARY, NULL);
    node->precedence = is_not ? PRECEDENCE_NOT : PRECEDENCE_SIGN;
    advance(parser);
    return finish(parser, adopt(parser, node, read_expression(parser, node->precedence)));
}

static struct syntax *read_binary(struct parser *parser, struct syntax *left,
                                  enum precedence precedence) {
    bool is_chain = precedence == PRECEDENCE_COMPARISON && left->precedence == precedence &&
                    left->grouped.start == left->text.start;
    struct syntax *node = begin(parser,
                                is_chain                      ? SYNTAX_OTHER
                                : precedence < PRECEDENCE_NOT ? SYNTAX_CHOICE
                                                              : SYNTAX_BINARY,
                                left);
    node->precedence = precedence;
    advance(parser);
    enum precedence right = precedence == PRECEDENCE_POWER ? PRECEDENCE_SIGN : precedence + 1;
    return finish(parser, adopt(parser, node, read_expression(parser, right)));
}

static struct syntax *read_expression(struct parser *parser, enum precedence loosest) {
    struct syntax *node = read_operand(parser);
    enum precedence next;
    while ((next = syntax_binary_precedence(parser->word)) != PRECEDENCE_CHOICE &&
           next >= loosest) {
        node = read_binary(parser, node, next);
    }
    if (loosest == PRECEDENCE_CHOICE && take(parser, "if")) {
        node = begin(parser, SYNTAX_CHOICE, node);
        node->precedence = PRECEDENCE_CHOICE;
        adopt(parser, node, read_expression(parser, PRECEDENCE_LOGICAL_OR));
        expect(parser, "else");
        finish(parser, adopt(parser, node, read_expression(parser, PRECEDENCE_CHOICE)));
    }
    return node;
}

// An expression, or a tuple with no parentheses.
static struct syntax *read_values(struct parser *parser) {
    struct syntax *first = read_expression(parser, PRECEDENCE_CHOICE);
    if (!sees(parser, ",")) {
        return first;
    }
    struct syntax *tuple = begin(parser, SYNTAX_TUPLE, first);
    while (take(parser, ",") && !sees(parser, "") && !sees(parser, "=") && !sees(parser, "in")) {
        adopt(parser, tuple, read_expression(parser, PRECEDENCE_CHOICE));
    }
    return finish(parser, tuple);
}

static struct syntax *read_simple_statement(struct parser *parser) {
    struct syntax *first = read_values(parser);
    size_t length = strlen(parser->word);
    if (length == 0 || parser->word[length - 1] != '=') {
        return first;
    }
    struct syntax *node = begin(parser, length > 1 ? SYNTAX_BINARY : SYNTAX_ASSIGNMENT, first);
    node->word = arena_substring(parser->arena, parser->word, length - 1);
    node->precedence = syntax_binary_precedence(node->word);
    node->is_augmented = length > 1;
    advance(parser);
    return finish(parser, adopt(parser, node, read_values(parser)));
}

static struct syntax *read_statement(struct parser *parser) {
    struct syntax *node = begin(parser, SYNTAX_OTHER, NULL);
    if (take(parser, "for")) {
        node->kind = SYNTAX_FOR;
        adopt(parser, node, read_values(parser));
        expect(parser, "in");
    } else if (take(parser, "if") || take(parser, "elif")) {
        node->kind = SYNTAX_IF;
    } else if (!take(parser, "while") && !take(parser, "return") && !take(parser, "assert")) {
        return read_simple_statement(parser);
    }
    return finish(parser, adopt(parser, node, read_values(parser)));
}

// Whatever follows a colon or a semicolon would be taken for no statement at all, so it is refused.
const struct syntax *parser_read_statement(struct arena *arena, const char *text) {
    struct parser parser = {arena, .token = {text, text}};
    advance(&parser);
    const struct syntax *statement = read_statement(&parser);
    take(&parser, ":");
    return sees(&parser, "") && !parser.has_failed ? statement : NULL;
}
