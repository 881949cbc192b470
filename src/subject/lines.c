// Just enough of a lexer to know strings, comments and brackets.
#include "subject/lines.h"

#include "base/file.h"
#include "ir/op.h"

#include <ctype.h>
#include <string.h>

enum language {
    PYTHON,
    TILE_IR,
    CPP,
    YAML,
};

// What one line leaves to the next.
struct lexer {
    struct arena *arena;
    enum language language;
    const char *closer; // of the string or the block comment that is open, or NULL
    bool has_escapes;
    int depth;   // of brackets
    char first;  // the first character of the statement that is open, or 0
    char latest; // and its last so far
};

static enum language language_of(const char *path) {
    static const char *const of_cpp[] = {".cu", ".cuh", ".cpp", ".cxx", ".cc",
                                         ".h",  ".hpp", ".hxx", ".hh",  ".inl"};
    const char *extension = strrchr(path, '.');
    if (file_has_extension(path, ".yaml") || file_has_extension(path, ".yml")) {
        return YAML;
    }
    return file_has_extension(path, ".py")                    ? PYTHON
           : extension && ARRAY_FIND_NAMED(of_cpp, extension) ? CPP
                                                              : TILE_IR;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// In C++ an apostrophe in a number parts its digits.
static bool is_in_number(const char *start, const char *at) {
    const char *word = at;
    while (word > start && (isalnum((unsigned char)word[-1]) || word[-1] == '\'')) {
        word--;
    }
    return isdigit((unsigned char)*word);
}

// Opens the string or the block comment that starts here, if one does. Returns the bytes taken.
static size_t open_quote(struct lexer *lexer, const char *start, const char *at) {
    bool is_cpp = lexer->language == CPP;
    size_t delimiter = is_cpp && starts_with(at, "R\"") ? strcspn(at + 2, "( \n") : 0;
    lexer->has_escapes = false;
    if (is_cpp && starts_with(at, "/*")) {
        lexer->closer = "*/";
        return 2;
    }
    if (is_cpp && starts_with(at, "R\"") && at[2 + delimiter] == '(') {
        lexer->closer = arena_format(lexer->arena, ")%.*s\"", (int)delimiter, at + 2);
        return delimiter + 3;
    }
    if (*at != '"' && (*at != '\'' || (is_cpp && is_in_number(start, at)))) {
        return 0;
    }
    const char *triple = *at == '"' ? "\"\"\"" : "'''";
    lexer->has_escapes = true;
    lexer->closer = lexer->language == PYTHON && starts_with(at, triple) ? triple : triple + 2;
    return strlen(lexer->closer);
}

static void note_code(struct lexer *lexer, char character) {
    bool is_python = lexer->language == PYTHON;
    lexer->depth += strchr(is_python ? "([{" : "([", character) != NULL;
    lexer->depth -= lexer->depth > 0 && strchr(is_python ? ")]}" : ")]", character);
    lexer->first = (char)(lexer->first ? lexer->first : character);
    lexer->latest = character;
}

// Returns the length up to the comment.
static size_t scan_line(struct lexer *lexer, const char *start, size_t length) {
    const char *comment = lexer->language == PYTHON || lexer->language == YAML ? "#" : "//";
    const char *at = start;
    while (at < start + length && (lexer->closer || !starts_with(at, comment))) {
        if (lexer->closer && starts_with(at, lexer->closer)) {
            at += strlen(lexer->closer);
            lexer->closer = NULL;
        } else if (lexer->closer) {
            at += lexer->has_escapes && *at == '\\' ? 2 : 1;
        } else {
            size_t taken = open_quote(lexer, start, at);
            if (!isspace((unsigned char)*at) && !(taken && *at == '/')) {
                note_code(lexer, *at);
            }
            at += taken ? taken : 1;
        }
    }
    // A short string ends with its line, unless a backslash escapes that.
    if (lexer->closer && !lexer->closer[1] && at == start + length) {
        lexer->closer = NULL;
    }
    return at < start + length ? (size_t)(at - start) : length;
}

// Whether the line starts an op, with its results if it has any, or a block or its end.
static bool starts_op(const struct source_line *line) {
    const char *at = line->text + strspn(line->text, " \t");
    const char *end = line->text + line->code;
    const char *equals = *at == '%' ? memchr(at, '=', (size_t)(end - at)) : NULL;
    if (*at == '}' || *at == '^') {
        return true;
    }
    at = equals ? equals + 1 : at;
    at += strspn(at, " \t\"");
    at += starts_with(at, "cuda_tile.") ? strlen("cuda_tile.") : 0;
    char mnemonic[64];
    snprintf(mnemonic, sizeof mnemonic, "%.*s",
             (int)strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_"), at);
    return ir_find_opcode(mnemonic) != IR_NO_OP;
}

// In Tile IR and YAML only the start of a statement ends the one before. In a case file that is a
// key at the top, or an item of a list.
static bool starts_anew(enum language language, const struct source_line *line) {
    size_t indent = strspn(line->text, " ");
    return language == YAML ? indent == 0 || starts_with(line->text + indent, "- ")
                            : language == TILE_IR && starts_op(line);
}

// Whether the statement goes on after the line that was just scanned. A decorator goes with its
// function's heading.
static bool is_open(const struct lexer *lexer) {
    bool goes_on = lexer->depth > 0 || lexer->closer || lexer->latest == '\\';
    switch (lexer->language) {
    case PYTHON:
        return goes_on || (lexer->first == '@' && lexer->latest != ':');
    case CPP:
        return goes_on || (lexer->first != '#' && !strchr(";{}", lexer->latest));
    default:
        return true;
    }
}

static bool has_code(const struct source_line *line) {
    return strspn(line->text, " \t") < line->code;
}

source_lines lines_scan(struct arena *arena, const char *path, const char *source) {
    struct lexer lexer = {arena, .language = language_of(path)};
    source_lines lines = {0};
    int first = 0; // of the statement that is open
    for (const char *at = source; at && *at;) {
        size_t whole = strcspn(at, "\n");
        int number = (int)lines.count + 1;
        struct source_line line = {at, whole - (whole && at[whole - 1] == '\r'), 0, number, number};
        line.code = scan_line(&lexer, at, line.length);
        LIST_ADD(arena, lines, line);
        at += whole + (at[whole] != '\0');
        if (!has_code(&line) || !lexer.first) {
            continue;
        }
        first = !first || starts_anew(lexer.language, &line) ? number : first;
        lines.items[first - 1].last = number;
        if (!is_open(&lexer)) {
            first = 0;
            lexer.first = lexer.latest = 0;
        }
    }
    for (size_t i = 1; i < lines.count; i++) {
        if (lines.items[i - 1].last > (int)i) {
            lines.items[i].first = lines.items[i - 1].first;
            lines.items[i].last = lines.items[i - 1].last;
        }
    }
    return lines;
}

size_t lines_find_directive(const struct source_line *line, size_t from, size_t *words) {
    const char *marker = line->text[line->code] == '#' ? "#" : "//";
    for (size_t at = from > line->code ? from : line->code; at < line->length; at++) {
        if (!starts_with(line->text + at, marker)) {
            continue;
        }
        size_t name = at + strlen(marker) + strspn(line->text + at + strlen(marker), " \t");
        if (starts_with(line->text + name, "tileref:")) {
            if (words) {
                *words = name + strlen("tileref:");
            }
            return at;
        }
    }
    return line->length;
}
