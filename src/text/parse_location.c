// Locations and the scopes of debug information.
#include "text/parse.h"

static bool parse_location(struct parser *parser, const struct ir_location **location);
static bool parse_scope_body(struct parser *parser, enum ir_scope_kind kind,
                             const struct ir_scope **scope);

static bool parse_kept_string(struct parser *parser, const char **kept) {
    const char *text = parse_string(parser);
    *kept = text ? ir_context_string(parser->context, text, strlen(text)) : NULL;
    return text;
}

static bool parse_unsigned(struct parser *parser, uint32_t *number) {
    int64_t wide = 0;
    bool ok = scanner_integer_between(&parser->scanner, 0, UINT32_MAX, &wide);
    *number = (uint32_t)wide;
    scanner_accept(&parser->scanner, ": i64");
    return ok;
}

// The kind of the `{kind = {fields}}` at the cursor, if it is one of `kinds`; else -1.
static int sees_scope_dictionary(struct scanner ahead, unsigned kinds) {
    bool is_open = scanner_accept(&ahead, "{");
    for (int kind = 0; is_open && kind <= IR_SCOPE_LEXICAL_BLOCK; kind++) {
        if (kinds >> kind & 1 && scanner_sees(&ahead, ir_scope_table[kind].name)) {
            return kind;
        }
    }
    return -1;
}

static bool parse_scope(struct parser *parser, unsigned kinds, const struct ir_scope **scope) {
    const char *at = parser->scanner.at;
    int kind = sees_scope_dictionary(parser->scanner, kinds);
    if (kind >= 0) {
        return scanner_expect(&parser->scanner, "{") && scanner_skip_token(&parser->scanner) &&
               scanner_expect(&parser->scanner, "=") && parse_descend(parser) &&
               parse_ascend(parser, parse_scope_body(parser, (enum ir_scope_kind)kind, scope)) &&
               scanner_expect(&parser->scanner, "}");
    }
    // Where only one kind fits, MLIR may leave out its name.
    if (*at == '<' && kinds != IR_LOCAL_SCOPES) {
        return parse_scope_body(parser, (enum ir_scope_kind)__builtin_ctz(kinds), scope);
    }
    struct attribute_alias alias;
    if (!parse_alias_value(parser, &alias)) {
        return false;
    }
    *scope = alias.scope;
    return (alias.kind == ALIAS_SCOPE && kinds >> alias.scope->kind & 1) ||
           scanner_fail(&parser->scanner, at, "expected a %s", ir_scope_choices(kinds));
}

static bool parse_field(struct parser *parser, struct ir_scope *scope, bool *seen) {
    struct scanner *scanner = &parser->scanner;
    const struct ir_scope_field *field = ir_scope_table[scope->kind].fields;
    for (; field->name && (*seen || !scanner_accept(scanner, field->name)); field++) {
        seen++;
    }
    if (!field->name) {
        return scanner_expected(scanner, "another field of this scope");
    }
    *seen = true;
    void *member = &IR_SCOPE_MEMBER(char, scope, field);
    if (!scanner_expect(scanner, "=")) {
        return false;
    }
    if (field->type == IR_FIELD_SCOPE) {
        return parse_scope(parser, field->kinds, member);
    }
    if (field->type == IR_FIELD_FLAGS) {
        // The generic form has the flag's number.
        scope->flags = IR_DECLARATION;
        return scanner_accept(scanner, "1 : i64") || scanner_expect(scanner, "declaration");
    }
    return field->type == IR_FIELD_NUMBER ? parse_unsigned(parser, member)
                                          : parse_kept_string(parser, member);
}

static bool parse_fields(struct parser *parser, struct ir_scope *scope) {
    struct scanner *scanner = &parser->scanner;
    const struct ir_scope_info *info = &ir_scope_table[scope->kind];
    const char *at = scanner->at;
    bool seen[COUNT_OF(info->fields)] = {0};
    do {
        if (!parse_field(parser, scope, seen)) {
            return false;
        }
    } while (scanner_accept(scanner, ","));
    IR_EACH_SCOPE_FIELD (field, scope->kind) {
        if (!field->is_optional && !seen[field - info->fields]) {
            return scanner_fail(scanner, at, "this %s has no '%s'", info->name, field->name);
        }
    }
    return !scope->parent || scope->parent->depth < IR_MAX_DEBUG_DEPTH ||
           scanner_fail(scanner, at, "scopes may nest at most %d deep", IR_MAX_DEBUG_DEPTH);
}

static bool parse_scope_body(struct parser *parser, enum ir_scope_kind kind,
                             const struct ir_scope **scope) {
    struct scanner *scanner = &parser->scanner;
    struct ir_scope wanted = {.kind = kind};
    bool is_dictionary = scanner_accept(scanner, "{");
    bool ok = (is_dictionary || scanner_expect(scanner, "<")) &&
              (kind == IR_SCOPE_FILE && !is_dictionary
                   ? parse_kept_string(parser, &wanted.name) && scanner_expect(scanner, "in") &&
                         parse_kept_string(parser, &wanted.directory)
                   : parse_fields(parser, &wanted)) &&
              scanner_expect(scanner, is_dictionary ? "}" : ">");
    *scope = ok ? ir_scope_get(parser->context, &wanted) : NULL;
    return ok;
}

static bool parse_alias_location(struct parser *parser, const struct ir_location **location) {
    const char *at = parser->scanner.at;
    struct attribute_alias alias;
    if (!parse_alias_value(parser, &alias)) {
        return false;
    }
    *location = alias.location;
    return alias.kind == ALIAS_LOCATION ||
           scanner_fail(&parser->scanner, at, "expected a location");
}

// Puts the plain place in `location` within the scope.
static bool add_scope(struct parser *parser, const char *at, const struct ir_scope *scope,
                      const struct ir_location **location) {
    if (!*location || (*location)->scope || (*location)->caller) {
        return scanner_fail(&parser->scanner, at, "a di_loc needs a plain file, line and column");
    }
    struct ir_location wanted = **location;
    wanted.scope = scope;
    *location = ir_location_get(parser->context, &wanted);
    return true;
}

static bool parse_debug_location(struct parser *parser, const struct ir_location **location) {
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    const struct ir_scope *scope = NULL;
    return scanner_expect(scanner, "<") && parse_alias_location(parser, location) &&
           scanner_expect(scanner, "in") && parse_scope(parser, IR_LOCAL_SCOPES, &scope) &&
           add_scope(parser, at, scope, location) && scanner_expect(scanner, ">");
}

static bool parse_call_site(struct parser *parser, const struct ir_location **location) {
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    const struct ir_location *callee = NULL;
    const struct ir_location *caller = NULL;
    if (!parse_location(parser, &callee) || !scanner_expect(scanner, "at") ||
        !parse_location(parser, &caller)) {
        return false;
    }
    size_t links = ir_location_depth(callee);
    if (links + ir_location_depth(caller) > IR_MAX_DEBUG_DEPTH) {
        return scanner_fail(scanner, at, "calls may nest at most %d deep", IR_MAX_DEBUG_DEPTH);
    }
    parser->call_count += links;
    if (parser->call_count > PARSE_MAX_CALLS) {
        return scanner_fail(scanner, at, "there may be at most %d call sites", PARSE_MAX_CALLS);
    }
    *location = ir_location_join(parser->context, callee, caller);
    return scanner_expect(scanner, ")");
}

// One of several places has to stand for them all: the first with debug information, if any has.
// What stands in angle brackets is passed over, unless it is the scope of the place.
static bool parse_fused(struct parser *parser, const struct ir_location **location) {
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    const struct ir_scope *scope = NULL;
    bool ok =
        !scanner_accept(scanner, "<") || ((sees_scope_dictionary(*scanner, IR_LOCAL_SCOPES) < 0
                                               ? scanner_skip_item(scanner)
                                               : parse_scope(parser, IR_LOCAL_SCOPES, &scope)) &&
                                          scanner_expect(scanner, ">"));
    ok = ok && scanner_expect(scanner, "[");
    for (bool more = *scanner->at != ']'; ok && more; more = scanner_accept(scanner, ",")) {
        const struct ir_location *part = NULL;
        ok = parse_location(parser, &part);
        if (!*location || (part && part->scope && !(*location)->scope)) {
            *location = part;
        }
    }
    return ok && scanner_expect(scanner, "]") && (!scope || add_scope(parser, at, scope, location));
}

// "file":line:column, or a "name" that may have a location in parentheses.
static bool parse_quoted(struct parser *parser, const struct ir_location **location) {
    struct scanner *scanner = &parser->scanner;
    struct ir_location wanted = {0};
    if (!parse_kept_string(parser, &wanted.file)) {
        return false;
    }
    if (scanner_accept(scanner, "(")) {
        return parse_location(parser, location) && scanner_expect(scanner, ")");
    }
    if (!scanner_accept(scanner, ":")) {
        return true;
    }
    if (strlen(wanted.file) > PARSE_MAX_PATH) {
        return scanner_fail(scanner, scanner->at, "a path may have at most %d bytes",
                            PARSE_MAX_PATH);
    }
    bool ok = parse_unsigned(parser, &wanted.line) &&
              (!scanner_accept(scanner, ":") || parse_unsigned(parser, &wanted.column));
    *location = ir_location_get(parser->context, &wanted);
    return ok && (!scanner_accept(scanner, "to") || scanner_skip_item(scanner));
}

static bool parse_location_kind(struct parser *parser, const struct ir_location **location) {
    struct scanner *scanner = &parser->scanner;
    if (*scanner->at == '#') {
        return parse_alias_location(parser, location);
    }
    if (*scanner->at == '"') {
        return parse_quoted(parser, location);
    }
    if (scanner_accept(scanner, "callsite (")) {
        return parse_call_site(parser, location);
    }
    if (scanner_accept(scanner, "fused")) {
        return parse_fused(parser, location);
    }
    return scanner_accept(scanner, "unknown") || scanner_expected(scanner, "a location");
}

// `location` must be NULL, and stays so if the place is unknown.
static bool parse_location(struct parser *parser, const struct ir_location **location) {
    return parse_descend(parser) && parse_ascend(parser, parse_location_kind(parser, location));
}

bool parse_trailing_location(struct parser *parser, const struct ir_location **location) {
    const struct ir_location *given = NULL;
    bool ok = !scanner_accept(&parser->scanner, "loc (") ||
              (parse_location(parser, &given) && scanner_expect(&parser->scanner, ")"));
    *location = given ? given : *location;
    return ok;
}

static bool parse_named_value(struct parser *parser, struct attribute_alias *alias) {
    static const char prefix[] = "cuda_tile.";
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    const char *name = parse_name(parser, '#');
    if (!name) {
        return false;
    }
    if (strncmp(name, prefix, strlen(prefix)) != 0) {
        const struct attribute_alias *known = map_pointer(&parser->attribute_aliases, name);
        *alias = known ? *known : *alias;
        return known || scanner_fail(scanner, at, "#%s is not defined", name);
    }
    name += strlen(prefix);
    if (strcmp(name, "di_loc") == 0) {
        return parse_debug_location(parser, &alias->location);
    }
    for (enum ir_scope_kind kind = 0; kind <= IR_SCOPE_LEXICAL_BLOCK; kind++) {
        if (strcmp(name, ir_scope_table[kind].name) == 0) {
            alias->kind = ALIAS_SCOPE;
            return parse_scope_body(parser, kind, &alias->scope);
        }
    }
    alias->kind = ALIAS_ASSUMPTION;
    scanner_seek(scanner, at);
    return parse_assumption(parser, &alias->assumption);
}

bool parse_alias_value(struct parser *parser, struct attribute_alias *alias) {
    *alias = (struct attribute_alias){.kind = ALIAS_LOCATION};
    if (scanner_accept(&parser->scanner, "loc (")) {
        return parse_location(parser, &alias->location) && scanner_expect(&parser->scanner, ")");
    }
    return parse_descend(parser) && parse_ascend(parser, parse_named_value(parser, alias));
}
