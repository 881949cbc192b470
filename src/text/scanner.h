// For src/text and src/triton. The tokens of MLIR's text, read on demand: a shape such as 4x8xf32
// is one word or several, depending on who asks. Between calls `at` is on a token, never on a
// space.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <ctype.h>
#include <mlir-c/Support.h>

struct text_place {
    int line;
    int column; // from 1, in characters
};

struct scanner {
    const char *path;
    const char *start;
    const char *end; // points at a NUL
    const char *at;
    struct error *error;
    const char *counted; // how far lines have been counted
    struct text_place place;
    const struct text_place *blamed; // if not NULL, the place of all the text, which is in no file
};

// An integer of either sign, before its type is known.
struct text_integer {
    bool is_negative;
    uint64_t magnitude;
};

// `text` must be followed by a NUL, and outlive the scanner.
struct scanner scanner_start(const char *path, const char *text, size_t size, struct error *error);
// Moves to `at`, then past spaces and comments.
void scanner_seek(struct scanner *scanner, const char *at);
// Quick if places are asked for in order.
struct text_place scanner_place(struct scanner *scanner, const char *at);

// Both return false. The second says what stands at the cursor instead of `what`.
bool scanner_fail(struct scanner *scanner, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool scanner_expected(struct scanner *scanner, const char *what);

// `tokens` holds words and punctuation, spaced at will. The first moves only if all are there.
bool scanner_accept(struct scanner *scanner, const char *tokens);
bool scanner_expect(struct scanner *scanner, const char *tokens);
// `true` or `false`, if one is next.
bool scanner_accept_bool(struct scanner *scanner, int64_t *truth);
// Whether the first of `tokens` is next.
bool scanner_sees(const struct scanner *scanner, const char *tokens);
bool scanner_sees_word(const struct scanner *scanner);

// Appends the string with its escapes undone. `text` may be NULL.
bool scanner_string(struct scanner *scanner, struct buffer *text);
bool scanner_integer(struct scanner *scanner, struct text_integer *integer);
bool scanner_integer_between(struct scanner *scanner, int64_t low, int64_t high, int64_t *number);

// Moves past one token or string, whatever it is.
bool scanner_skip_token(struct scanner *scanner);
// Moves to the next comma or closing bracket that is not inside brackets.
bool scanner_skip_item(struct scanner *scanner);
// Moves past the bracket at the cursor, and all up to the one that closes it.
bool scanner_skip_brackets(struct scanner *scanner);

// The length of the token at `text`; 0 at its end.
size_t text_token_length(const char *text);
// The byte that two hexadecimal digits at `text` spell, or -1.
int text_hex_byte(const char *text);
// How much of `text` can be the name after a sigil.
size_t text_name_length(const char *text);
// Whether the text is a word, and so needs no quotes. A NUL must follow it.
bool text_is_word(MlirStringRef text);
// What MLIR's printers call, with a `struct buffer *`.
void text_append(MlirStringRef text, void *buffer);

// What GENERIC_MARK calls each version of bytecode, from 0 for none.
extern const char *const text_version_names[];
