#include "text/scanner.h"

#include "base/character.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUOTED_LIMIT = 40, // characters of the input that a message repeats
};

const char *const text_version_names[] = {"any", "13.1", "13.2", "13.3", "13.4", "13.5"};

static bool starts_word(char character) {
    return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_';
}

static bool continues_word(char character) {
    return starts_word(character) || isdigit((uint8_t)character) || character == '$' ||
           character == '.';
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

size_t text_token_length(const char *text) {
    size_t length = 0;
    while (continues_word(text[length])) {
        length++;
    }
    if (length || !*text) {
        return length;
    }
    return text[0] == '-' && text[1] == '>' ? 2 : 1;
}

int text_hex_byte(const char *text) {
    bool is_byte = isxdigit((uint8_t)text[0]) && isxdigit((uint8_t)text[1]);
    return is_byte ? (int)strtol((char[]){text[0], text[1], '\0'}, NULL, 16) : -1;
}

size_t text_name_length(const char *text) {
    size_t length = 0;
    while (continues_word(text[length]) || (text[length] == '-' && text[length + 1] != '>')) {
        length++;
    }
    return length;
}

bool text_is_word(MlirStringRef text) {
    return starts_word(*text.data) && text_token_length(text.data) == text.length;
}

void text_append(MlirStringRef text, void *buffer) {
    buffer_append(buffer, text.data, text.length);
}

struct scanner scanner_start(const char *path, const char *text, size_t size, struct error *error) {
    const char *start = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    struct scanner scanner = {path, start, text + size, start, error, start, {1, 1}, NULL};
    scanner_seek(&scanner, start);
    return scanner;
}

void scanner_seek(struct scanner *scanner, const char *at) {
    at += strspn(at, " \t\r\n");
    while (at[0] == '/' && at[1] == '/') {
        at += strcspn(at, "\n");
        at += strspn(at, " \t\r\n");
    }
    scanner->at = at;
}

struct text_place scanner_place(struct scanner *scanner, const char *at) {
    if (scanner->blamed) {
        return *scanner->blamed;
    }
    if (at < scanner->counted) {
        scanner->counted = scanner->start;
        scanner->place = (struct text_place){1, 1};
    }
    for (; scanner->counted < at; scanner->counted++) {
        if (*scanner->counted == '\n') {
            scanner->place = (struct text_place){scanner->place.line + 1, 1};
        } else if (!continues_character(*scanner->counted)) {
            scanner->place.column++;
        }
    }
    return scanner->place;
}

bool scanner_fail(struct scanner *scanner, const char *at, const char *format, ...) {
    struct text_place place = scanner_place(scanner, at);
    va_list arguments;
    va_start(arguments, format);
    error_at_list(scanner->error, scanner->path, place.line, place.column, format, arguments);
    va_end(arguments);
    if (!at || at == scanner->end || *at == '"') {
        return false;
    }
    // A character that cannot be seen may have cut short the name at which the error is.
    const char *after = at + 1 + text_name_length(at + 1);
    bool is_cut = *after != '\t' || (after == at + 1 && strchr("%@#!^", *at));
    return character_blame(scanner->error, after, is_cut);
}

bool scanner_expected(struct scanner *scanner, const char *what) {
    const char *at = scanner->at;
    if (at == scanner->end) {
        return scanner_fail(scanner, at, "expected %s, but the file ends", what);
    }
    if (*character_name(at).text) {
        return scanner_fail(scanner, at, "expected %s, found %s", what, character_name(at).text);
    }
    size_t sigil = strchr("%@#!", *at) && continues_word(at[1]);
    size_t length = sigil + text_token_length(at + sigil);
    return scanner_fail(scanner, at, "expected %s, found '%.*s'", what,
                        (int)(length < QUOTED_LIMIT ? length : QUOTED_LIMIT), at);
}

bool scanner_sees(const struct scanner *scanner, const char *tokens) {
    tokens += strspn(tokens, " ");
    size_t length = text_token_length(tokens);
    return *scanner->at == *tokens && text_token_length(scanner->at) == length &&
           memcmp(scanner->at, tokens, length) == 0;
}

// Moves past as many of the tokens as are there, and returns the rest.
static const char *match(struct scanner *scanner, const char *tokens) {
    tokens += strspn(tokens, " ");
    while (*tokens && scanner_sees(scanner, tokens)) {
        size_t length = text_token_length(tokens);
        scanner_seek(scanner, scanner->at + length);
        tokens += length + strspn(tokens + length, " ");
    }
    return tokens;
}

bool scanner_accept(struct scanner *scanner, const char *tokens) {
    const char *start = scanner->at;
    if (*match(scanner, tokens)) {
        scanner->at = start;
        return false;
    }
    return true;
}

bool scanner_accept_bool(struct scanner *scanner, int64_t *truth) {
    *truth = scanner_accept(scanner, "true");
    return *truth || scanner_accept(scanner, "false");
}

bool scanner_expect(struct scanner *scanner, const char *tokens) {
    const char *rest = match(scanner, tokens);
    if (!*rest) {
        return true;
    }
    char quoted[QUOTED_LIMIT];
    snprintf(quoted, sizeof quoted, "'%.*s'", (int)text_token_length(rest), rest);
    return scanner_expected(scanner, quoted);
}

bool scanner_sees_word(const struct scanner *scanner) {
    return starts_word(*scanner->at);
}

// `at` is just after the backslash. Returns the bytes that the escape takes, or 0 if it is none.
static int unescape(const char *at, uint8_t *byte) {
    static const char letters[] = "\"\\nt";
    const char *letter = *at ? strchr(letters, *at) : NULL;
    if (letter) {
        *byte = (uint8_t)"\"\\\n\t"[letter - letters];
        return 1;
    }
    *byte = (uint8_t)text_hex_byte(at);
    return text_hex_byte(at) < 0 ? 0 : 2;
}

bool scanner_string(struct scanner *scanner, struct buffer *text) {
    if (*scanner->at != '"') {
        return scanner_expected(scanner, "a string");
    }
    const char *at = scanner->at + 1;
    while (*at != '"') {
        if (*at == '\n' || at == scanner->end) {
            return scanner_fail(scanner, scanner->at, "this string does not end on its line");
        }
        uint8_t byte = (uint8_t)*at++;
        if (byte == '\\') {
            int length = unescape(at, &byte);
            if (!length) {
                return scanner_fail(scanner, at - 1, "unknown escape in a string");
            }
            at += length;
        }
        if (text) {
            buffer_byte(text, byte);
        }
    }
    scanner_seek(scanner, at + 1);
    return true;
}

bool scanner_integer(struct scanner *scanner, struct text_integer *integer) {
    *integer = (struct text_integer){.is_negative = *scanner->at == '-'};
    const char *at = scanner->at + integer->is_negative;
    if (!isdigit((uint8_t)*at)) {
        return scanner_expected(scanner, "an integer");
    }
    char *end;
    errno = 0;
    integer->magnitude = strtoull(at, &end, at[0] == '0' && at[1] == 'x' ? 16 : 10);
    if (errno == ERANGE) {
        return scanner_fail(scanner, scanner->at, "this integer does not fit in 64 bits");
    }
    if (*end == '.') {
        return scanner_expected(scanner, "an integer");
    }
    scanner_seek(scanner, end);
    return true;
}

bool scanner_integer_between(struct scanner *scanner, int64_t low, int64_t high, int64_t *number) {
    const char *start = scanner->at;
    struct text_integer integer;
    if (!scanner_integer(scanner, &integer)) {
        return false;
    }
    *number = (int64_t)(integer.is_negative ? -integer.magnitude : integer.magnitude);
    if (integer.magnitude > (uint64_t)INT64_MAX + integer.is_negative || *number < low ||
        *number > high) {
        return scanner_fail(scanner, start, "expected an integer from %" PRId64 " to %" PRId64, low,
                            high);
    }
    return true;
}

bool scanner_skip_token(struct scanner *scanner) {
    if (*scanner->at == '"') {
        return scanner_string(scanner, NULL);
    }
    if (!*scanner->at) {
        return scanner_expected(scanner, "more text");
    }
    scanner_seek(scanner, scanner->at + text_token_length(scanner->at));
    return true;
}

bool scanner_skip_item(struct scanner *scanner) {
    for (int depth = 0;;) {
        char next = *scanner->at;
        bool closes = next && strchr(")]}>", next);
        if (depth == 0 && (closes || next == ',')) {
            return true;
        }
        depth += (next && strchr("([{<", next)) - closes;
        if (!scanner_skip_token(scanner)) {
            return false;
        }
    }
}

bool scanner_skip_brackets(struct scanner *scanner) {
    bool ok = true;
    do {
        ok = scanner_skip_token(scanner) && scanner_skip_item(scanner);
    } while (ok && *scanner->at == ',');
    return ok && scanner_skip_token(scanner);
}
