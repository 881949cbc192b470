// MLIR's locations, as TTIR has them: places, names, calls, and aliases of those.
#include "base/hash.h"
#include "triton/ttir.h"

static bool read_nested(struct ttir_file *file, const struct ir_location **location, int depth);

static bool read_at(struct ttir_file *file, const char *text, const struct ir_location **location,
                    int depth) {
    if (map_find(&file->locations, (uintptr_t)text, NULL)) {
        *location = map_pointer(&file->locations, text);
        return true;
    }
    const char *resume = file->scanner.at;
    scanner_seek(&file->scanner, text);
    bool ok = read_nested(file, location, depth);
    map_put_pointer(&file->locations, text, *location);
    file->scanner.at = resume;
    return ok;
}

static bool read_alias(struct ttir_file *file, const struct ir_location **location, int depth) {
    struct scanner *scanner = &file->scanner;
    const char *at = scanner->at;
    size_t length = text_name_length(at + 1);
    uint64_t offset;
    scanner_seek(scanner, at + 1 + length);
    return map_find(&file->aliases, hash_text(arena_substring(&file->arena, at + 1, length)).low,
                    &offset)
               ? read_at(file, scanner->start + offset, location, depth)
               : scanner_fail(scanner, at, "this location is not defined");
}

// `"file":line:column`, or `"name"(location)`.
static bool read_quoted(struct ttir_file *file, const struct ir_location **location, int depth) {
    struct scanner *scanner = &file->scanner;
    struct buffer text = {0};
    int64_t line = 0;
    int64_t column = 0;
    bool ok = scanner_string(scanner, &text);
    if (ok && scanner_accept(scanner, "(")) {
        ok = read_nested(file, location, depth) && scanner_expect(scanner, ")");
    } else if (ok && scanner_accept(scanner, ":")) {
        ok = scanner_integer_between(scanner, 0, INT32_MAX - 1, &line) &&
             scanner_expect(scanner, ":") &&
             scanner_integer_between(scanner, 0, INT32_MAX - 1, &column);
        struct ir_location place = {buffer_string(&text), (uint32_t)line,
                                    .column = (uint32_t)column};
        *location = ir_location_get(file->context, &place);
    }
    buffer_free(&text);
    return ok;
}

static bool read_call(struct ttir_file *file, const struct ir_location **location, int depth) {
    struct scanner *scanner = &file->scanner;
    const char *at = scanner->at;
    const struct ir_location *callee;
    const struct ir_location *caller;
    if (!read_nested(file, &callee, depth) || !scanner_expect(scanner, "at") ||
        !read_nested(file, &caller, depth) || !scanner_expect(scanner, ")")) {
        return false;
    }
    *location = ir_location_join(file->context, callee, caller);
    return ir_location_depth(*location) <= TTIR_MAX_DEPTH ||
           scanner_fail(scanner, at, "this has more than %d calls", TTIR_MAX_DEPTH);
}

// The first place that is known stands for all.
static bool read_fused(struct ttir_file *file, const struct ir_location **location, int depth) {
    struct scanner *scanner = &file->scanner;
    bool ok =
        (*scanner->at != '<' || scanner_skip_brackets(scanner)) && scanner_expect(scanner, "[");
    for (bool more = ok; ok && more; more = scanner_accept(scanner, ",")) {
        const struct ir_location *part;
        ok = read_nested(file, &part, depth);
        *location = *location ? *location : part;
    }
    return ok && scanner_expect(scanner, "]");
}

static bool read_nested(struct ttir_file *file, const struct ir_location **location, int depth) {
    struct scanner *scanner = &file->scanner;
    *location = NULL;
    if (depth > 4 * TTIR_MAX_DEPTH) {
        return scanner_fail(scanner, scanner->at, "this location nests too deep");
    }
    if (*scanner->at == '#') {
        return read_alias(file, location, depth + 1);
    }
    if (*scanner->at == '"') {
        return read_quoted(file, location, depth + 1);
    }
    if (scanner_accept(scanner, "callsite (")) {
        return read_call(file, location, depth + 1);
    }
    if (scanner_accept(scanner, "fused")) {
        return read_fused(file, location, depth + 1);
    }
    return scanner_accept(scanner, "unknown") || scanner_expected(scanner, "a location");
}

bool ttir_read_location(struct ttir_file *file, const char *text,
                        const struct ir_location **location) {
    *location = NULL;
    return !text || read_at(file, text, location, 0);
}
