#include "triton/ttir.h"

#include "base/hash.h"
#include "ir/module.h"

// Triton prints one op a line, and breaks the line after the brace that opens a region.
static bool starts_line(const struct scanner *scanner) {
    const char *at = scanner->at;
    while (at > scanner->start && strchr(" \t\r", at[-1])) {
        at--;
    }
    return scanner->at == scanner->end || (at > scanner->start && at[-1] == '\n');
}

static bool sees_region(const struct scanner *scanner) {
    struct scanner ahead = *scanner;
    return scanner_accept(&ahead, "{") && starts_line(&ahead);
}

// A word, a string, or the name after a sigil.
static const char *take_name(struct ttir_file *file) {
    struct scanner *scanner = &file->scanner;
    const char *start = scanner->at + (*scanner->at && strchr("%@#^", *scanner->at));
    size_t length = text_name_length(start);
    if (*start == '"') {
        struct buffer text = {0};
        scanner->at = start;
        const char *name = scanner_string(scanner, &text)
                               ? arena_string(&file->arena, buffer_string(&text))
                               : NULL;
        buffer_free(&text);
        return name;
    }
    if (!length) {
        scanner_expected(scanner, "a name");
        return NULL;
    }
    scanner_seek(scanner, start + length);
    return arena_substring(&file->arena, start, length);
}

static bool add_value(struct ttir_file *file, ttir_values *values, struct ttir_value value,
                      int64_t index) {
    struct hash key = hash_text(value.name);
    hash_add_word(&key, (uint64_t)index);
    uint64_t slot = file->slots.count;
    if (!map_find(&file->slots, key.low, &slot)) {
        map_put(&file->slots, key.low, slot);
    }
    value.slot = slot;
    LIST_ADD(&file->arena, *values, value);
    return values->count <= TTIR_MAX_VALUES ||
           scanner_fail(&file->scanner, value.at, "an op or a block may have at most %d values",
                        TTIR_MAX_VALUES);
}

static bool take_value(struct ttir_file *file, struct ttir_value *value) {
    *value = (struct ttir_value){.at = file->scanner.at};
    return (*value->at == '%' || scanner_expected(&file->scanner, "a value")) &&
           (value->name = take_name(file));
}

// `%name`, or `%name#1` for one of several results.
static bool parse_use(struct ttir_file *file, ttir_values *uses, ttir_values *bound) {
    struct ttir_value value;
    int64_t index = 0;
    return take_value(file, &value) &&
           (!scanner_accept(&file->scanner, "#") ||
            scanner_integer_between(&file->scanner, 0, TTIR_MAX_VALUES, &index)) &&
           add_value(file, scanner_accept(&file->scanner, "=") ? bound : uses, value, index);
}

static bool parse_results(struct ttir_file *file, ttir_values *results) {
    struct scanner *scanner = &file->scanner;
    bool ok = true;
    do {
        struct ttir_value value;
        int64_t count = 1;
        ok = take_value(file, &value) &&
             (!scanner_accept(scanner, ":") ||
              scanner_integer_between(scanner, 1, TTIR_MAX_VALUES, &count));
        for (int64_t index = 0; ok && index < count; index++) {
            ok = add_value(file, results, value, index);
        }
    } while (ok && scanner_accept(scanner, ","));
    return ok && scanner_expect(scanner, "=");
}

static bool skip_location(struct scanner *scanner, const char **location) {
    if (!scanner_accept(scanner, "loc")) {
        return true;
    }
    *location = scanner->at + 1;
    return *scanner->at == '(' ? scanner_skip_brackets(scanner) : scanner_expect(scanner, "(");
}

// `(%name: type {attributes} loc(...), ...)`
static bool parse_arguments(struct ttir_file *file, ttir_values *values, ttir_types *types) {
    struct scanner *scanner = &file->scanner;
    if (!scanner_accept(scanner, "(") || scanner_accept(scanner, ")")) {
        return true;
    }
    do {
        struct ttir_value value;
        struct ttir_type type;
        const char *location;
        if (!take_value(file, &value) || !add_value(file, values, value, 0) ||
            !scanner_expect(scanner, ":") || !ttir_parse_type(file, &type) ||
            (*scanner->at == '{' && !scanner_skip_brackets(scanner)) ||
            !skip_location(scanner, &location)) {
            return false;
        }
        LIST_ADD(&file->arena, *types, type);
    } while (scanner_accept(scanner, ","));
    return scanner_expect(scanner, ")");
}

static bool parse_dictionary(struct ttir_file *file, struct ttir_statement *statement) {
    struct scanner *scanner = &file->scanner;
    for (scanner_accept(scanner, "{"); !scanner_accept(scanner, "}");
         scanner_accept(scanner, ",")) {
        const char *name = take_name(file);
        scanner_accept(scanner, "=");
        LIST_ADD(&file->arena, statement->attributes, (struct ttir_attribute){name, scanner->at});
        if (!name || !scanner_skip_item(scanner)) {
            return false;
        }
    }
    return true;
}

// `^label(%a, %b : types)`
static bool parse_jump(struct ttir_file *file, struct ttir_statement *statement) {
    struct scanner *scanner = &file->scanner;
    struct ttir_jump jump = {.label = take_name(file)};
    bool ok = jump.label;
    if (ok && *scanner->at == '(') {
        const char *opening = scanner->at;
        do {
            ok = scanner_skip_token(scanner) && parse_use(file, &jump.arguments, &jump.arguments);
        } while (ok && *scanner->at == ',');
        scanner->at = opening;
        ok = ok && scanner_skip_brackets(scanner);
    }
    LIST_ADD(&file->arena, statement->jumps, jump);
    return ok;
}

static bool parse_word(struct ttir_file *file, struct ttir_statement *statement) {
    struct scanner *scanner = &file->scanner;
    const char *word = take_name(file);
    if (scanner_accept(scanner, "=")) {
        LIST_ADD(&file->arena, statement->attributes, (struct ttir_attribute){word, scanner->at});
        return scanner_skip_token(scanner);
    }
    LIST_ADD(&file->arena, statement->words, word);
    return *scanner->at != '<' || scanner_skip_brackets(scanner);
}

static bool parse_region(struct ttir_file *file, struct ttir_statement *owner, int depth);

static bool sees_type(const struct scanner *scanner) {
    static const char *const others[] = {"to", "else", "do", "attributes"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (scanner_sees(scanner, others[i])) {
            return false;
        }
    }
    return scanner_sees_word(scanner) || *scanner->at == '!' || *scanner->at == '<';
}

// Types come after the first colon or arrow.
static bool parse_part(struct ttir_file *file, struct ttir_statement *statement, bool *has_types,
                       int depth) {
    struct scanner *scanner = &file->scanner;
    if (scanner_sees(scanner, "loc")) {
        return skip_location(scanner, &statement->location);
    }
    if (*has_types && sees_type(scanner)) {
        struct ttir_type type = {0};
        bool ok = ttir_parse_type(file, &type);
        LIST_ADD(&file->arena, statement->types, type);
        return ok || error_prefix(scanner->error, "in '%s': ", statement->op);
    }
    switch (*scanner->at) {
    case '%':
        return parse_use(file, &statement->operands, &statement->bound);
    case '^':
        return parse_jump(file, statement);
    case '"':
        return (statement->string = take_name(file));
    case '@':
        return (statement->symbol = take_name(file)) &&
               (strcmp(statement->op, "tt.func") != 0 ||
                parse_arguments(file, &statement->bound, &statement->types));
    case '{':
        return sees_region(scanner) ? parse_region(file, statement, depth + 1)
                                    : parse_dictionary(file, statement);
    default:
        *has_types |= scanner_sees(scanner, ":") || scanner_sees(scanner, "->");
        return scanner_sees_word(scanner) ? parse_word(file, statement)
                                          : scanner_skip_token(scanner);
    }
}

static bool parse_statement(struct ttir_file *file, struct ttir_statement *statement, int depth) {
    struct scanner *scanner = &file->scanner;
    if (++file->statement_count > IR_MAX_OPS) {
        return scanner_fail(scanner, scanner->at, "the file has more than %d ops", IR_MAX_OPS);
    }
    if (*scanner->at == '%' && !parse_results(file, &statement->results)) {
        return false;
    }
    statement->at = scanner->at;
    statement->place = scanner_place(scanner, scanner->at);
    if (!scanner_sees_word(scanner) && *scanner->at != '"') {
        return scanner_expected(scanner, "an op");
    }
    bool is_function = scanner_sees(scanner, "tt.func");
    if (is_function && depth > 1) {
        return scanner_fail(scanner, statement->at, "a tt.func must be directly in the module");
    }
    if (is_function) {
        map_free(&file->slots);
    }
    statement->op = take_name(file);
    statement->rest = scanner->at;
    bool ok = statement->op;
    for (bool has_types = false; ok && !starts_line(scanner);) {
        ok = parse_part(file, statement, &has_types, depth);
    }
    if (ok && is_function) {
        statement->slot_count = file->slots.count;
        LIST_ADD(&file->arena, file->functions, *statement);
        return (statement->symbol && statement->regions.count == 1) ||
               scanner_fail(scanner, statement->at, "a tt.func needs a name and one body");
    }
    return ok;
}

static bool parse_block(struct ttir_file *file, struct ttir_block *block, int depth) {
    struct scanner *scanner = &file->scanner;
    ttir_types types = {0};
    if (*scanner->at == '^') {
        block->label = take_name(file);
        if (!block->label || !parse_arguments(file, &block->arguments, &types) ||
            !scanner_expect(scanner, ":")) {
            return false;
        }
    }
    while (*scanner->at != '}' && *scanner->at != '^') {
        struct ttir_statement statement = {0};
        if (!parse_statement(file, &statement, depth)) {
            return false;
        }
        LIST_ADD(&file->arena, block->statements, statement);
    }
    return true;
}

static bool parse_region(struct ttir_file *file, struct ttir_statement *owner, int depth) {
    struct scanner *scanner = &file->scanner;
    if (depth > TTIR_MAX_DEPTH) {
        return scanner_fail(scanner, scanner->at, "this nests more than %d deep", TTIR_MAX_DEPTH);
    }
    ttir_region region = {0};
    scanner_accept(scanner, "{");
    do {
        struct ttir_block block = {0};
        if (region.count == TTIR_MAX_BLOCKS) {
            return scanner_fail(scanner, scanner->at, "a function may have at most %d blocks",
                                TTIR_MAX_BLOCKS);
        }
        if (!parse_block(file, &block, depth)) {
            return false;
        }
        LIST_ADD(&file->arena, region, block);
    } while (!scanner_accept(scanner, "}"));
    LIST_ADD(&file->arena, owner->regions, region);
    return true;
}

// Only locations are ever looked up.
static bool parse_alias(struct ttir_file *file) {
    struct scanner *scanner = &file->scanner;
    const char *name = take_name(file);
    const char *location = NULL;
    bool ok = name && scanner_expect(scanner, "=") && skip_location(scanner, &location);
    while (ok && !starts_line(scanner)) {
        ok = scanner_skip_token(scanner);
    }
    if (ok && location) {
        map_put(&file->aliases, hash_text(name).low, (uint64_t)(location - scanner->start));
    }
    return ok;
}

bool ttir_parse(struct ttir_file *file) {
    bool ok = true;
    while (ok && file->scanner.at < file->scanner.end) {
        ok = *file->scanner.at == '#' ? parse_alias(file)
                                      : parse_statement(file, &(struct ttir_statement){0}, 0);
    }
    return ok;
}

void ttir_close(struct ttir_file *file) {
    map_free(&file->aliases);
    map_free(&file->locations);
    map_free(&file->slots);
    arena_free(&file->arena);
}

bool ttir_seek(struct ttir_file *file, const struct ttir_statement *statement, const char *name) {
    const struct ttir_attribute *attribute = LIST_FIND_NAMED(statement->attributes, name);
    if (attribute) {
        file->scanner.at = attribute->at;
    }
    return attribute;
}
