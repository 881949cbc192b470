// MLIR's parser trusts its input. It recurses at each bracket, allocates whatever a result's number
// or an integer's width asks for, and can crash on a constant that does not suit its type. Aliases
// let a short file name an attribute that is too deep or too large to print. So one pass over the
// tokens comes first. It is an allow-list: it refuses all of MLIR's syntax that a Tile IR module
// has no use for, and it measures each alias as if it were written out.
#include "text/generic.h"

#include "base/character.h"
#include "text/parse.h"

enum {
    MAX_WORD_BYTES = 4096,
    MAX_EXPANDED_BYTES = 4 * IR_MAX_FILE_BYTES,
    RESULT_BYTES = 16, // that MLIR sets aside for each result up to the one that is named
};

// Of some text, with its aliases written out.
struct extent {
    size_t bytes;
    int depth;
};

struct screen {
    struct parser *parser;
    struct map aliases;     // from a name, with its sigil, to its extent
    struct extent *defined; // of the alias whose definition this is, or NULL
    struct extent token;
    int depth;
};

bool generic_is_marked(const char *text, size_t size) {
    struct scanner scanner = scanner_start("", text, size, &(struct error){0});
    bool is_marked = false;
    do {
        is_marked = scanner_accept(&scanner, GENERIC_MARK " = \"");
    } while (!is_marked && scanner_skip_token(&scanner));
    return is_marked;
}

// MLIR ends a comment at a lone carriage return, and sees none inside a dialect's brackets. With
// the comments gone, it reads the same tokens as the scanner.
static void blank_comments(char *at, const char *end) {
    for (bool is_quoted = false; at < end; at++) {
        if (!is_quoted && at[0] == '/' && at[1] == '/') {
            memset(at, ' ', strcspn(at, "\n"));
        }
        is_quoted ^= *at == '"';
        at += is_quoted && *at == '\\';
    }
}

// `%name`, `%name:count` or `%name#number`.
static bool screen_value(struct screen *screen, struct scanner *scanner) {
    int64_t number = 0;
    bool ok = parse_name(screen->parser, '%') &&
              (!scanner_accept(scanner, "#") ||
               scanner_integer_between(scanner, 0, IR_MAX_RESULTS - 1, &number));
    screen->token.bytes = ok ? (size_t)number * RESULT_BYTES : 0;
    return ok;
}

// An alias, or a dialect's type or attribute, between whose brackets MLIR parses nothing.
static bool screen_symbol(struct screen *screen, struct scanner *scanner) {
    const char *at = scanner->at;
    size_t length = 1 + text_name_length(at + 1);
    if (length == 1 || isdigit((uint8_t)at[1])) {
        return scanner_expected(scanner, "the name of an alias or a dialect");
    }
    scanner_seek(scanner, at + length);
    if (at[length] == '<') {
        return scanner_skip_brackets(scanner);
    }
    const char *name = ir_context_string(screen->parser->context, at, length);
    const struct extent *known = map_pointer(&screen->aliases, name);
    if (screen->depth == 0 && *scanner->at == '=') {
        screen->defined = ARENA_NEW(&screen->parser->arena, struct extent, 1);
        map_put_pointer(&screen->aliases, name, screen->defined);
    } else if (known) {
        screen->token = *known;
    }
    return true;
}

static bool sees_op(struct scanner ahead) {
    if (*ahead.at != '"') {
        return scanner_sees(&ahead, "module") || scanner_sees(&ahead, "builtin.module");
    }
    return scanner_skip_token(&ahead) &&
           (scanner_accept(&ahead, "( %") || scanner_accept(&ahead, "( )"));
}

// A keyword, a number, or the name of an attribute or a block.
static bool screen_word(struct scanner *scanner) {
    const char *at = scanner->at;
    size_t length = text_token_length(at);
    if (*character_name(at).text) {
        return scanner_expected(scanner, "a word or punctuation");
    }
    if (length > MAX_WORD_BYTES) {
        return scanner_fail(scanner, at, "a word may have at most %d bytes", MAX_WORD_BYTES);
    }
    const char *width = memchr(at, 'i', length < 2 ? length : 2);
    if (width && strspn(width + 1, "0123456789") > 2) {
        return scanner_expected(scanner, "an integer type of at most 64 bits");
    }
    return scanner_skip_token(scanner);
}

static bool screen_token(struct screen *screen, struct scanner *scanner) {
    char first = *scanner->at;
    if (first == '%' || first == '#' || first == '!') {
        return first == '%' ? screen_value(screen, scanner) : screen_symbol(screen, scanner);
    }
    if (scanner_sees(scanner, "dense")) {
        return parse_dense(screen->parser, &(struct statement){0});
    }
    if (strncmp(scanner->at, "{-#", 3) == 0) {
        return scanner_fail(scanner, scanner->at, "Tile IR has no use for MLIR's resources");
    }
    if (first == '<' || first == '@') {
        return scanner_fail(scanner, scanner->at, "Tile IR has no use for MLIR's '%c' here", first);
    }
    bool is_angled = scanner_accept(scanner, "fused <") || scanner_accept(scanner, "array < i32") ||
                     scanner_accept(scanner, "array < i64");
    screen->depth += is_angled || first == '(' || first == '[' || first == '{';
    screen->depth -= first == '>' || first == ')' || first == ']' || first == '}';
    return is_angled || screen_word(scanner);
}

bool parse_screen(struct parser *parser, name_list *starts) {
    struct scanner *scanner = &parser->scanner;
    struct screen screen = {.parser = parser};
    blank_comments((char *)scanner->start, scanner->end);
    size_t total = 0;
    bool ok = true;
    while (ok && scanner->at < scanner->end) {
        const char *at = scanner->at;
        if (sees_op(*scanner)) {
            LIST_ADD(&parser->arena, *starts, at);
            screen.defined = screen.depth ? screen.defined : NULL;
            ok = parse_count_op(parser, at);
        }
        screen.token = (struct extent){0};
        ok = ok && screen_token(&screen, scanner);
        size_t bytes = screen.token.bytes + (size_t)(scanner->at - at);
        int depth = screen.depth + screen.token.depth;
        if (screen.defined) {
            screen.defined->bytes += bytes;
            screen.defined->depth = depth > screen.defined->depth ? depth : screen.defined->depth;
        }
        total += bytes;
        ok = ok &&
             (depth <= PARSE_MAX_BRACKETS ||
              scanner_fail(scanner, at, "this nests more than %d deep", PARSE_MAX_BRACKETS)) &&
             (total <= MAX_EXPANDED_BYTES ||
              scanner_fail(scanner, at, "with its aliases written out, the file is over %d MiB",
                           MAX_EXPANDED_BYTES >> 20));
    }
    map_free(&screen.aliases);
    return ok;
}
