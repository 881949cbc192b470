// The names of values, and the operands and results that use them.
#include "base/suggest.h"
#include "ir/walk.h"
#include "text/parse.h"

// `%name:2` binds two neighbouring results of an op to one name.
struct binding {
    int count;
    MlirValue first;
};

const char *parse_name(struct parser *parser, char sigil) {
    struct scanner *scanner = &parser->scanner;
    const char *name = scanner->at + 1;
    size_t length = *scanner->at == sigil ? text_name_length(name) : 0;
    if (!length) {
        scanner_expected(scanner,
                         arena_format(&parser->arena, "a name that starts with '%c'", sigil));
        return NULL;
    }
    scanner_seek(scanner, name + length);
    return ir_context_string(parser->context, name, length);
}

bool parse_define(struct parser *parser, const char *at, const char *name, int count,
                  MlirValue first) {
    if (map_pointer(&parser->values, name)) {
        return scanner_fail(&parser->scanner, at, "%%%s is defined twice", name);
    }
    struct binding binding = {count, first};
    map_put_pointer(&parser->values, name, arena_copy(&parser->arena, &binding, sizeof binding));
    LIST_ADD(&parser->arena, parser->visible, name);
    return true;
}

void parse_forget(struct parser *parser, size_t count) {
    while (parser->visible.count > count) {
        map_put_pointer(&parser->values, parser->visible.items[--parser->visible.count], NULL);
    }
}

static bool fail_undefined(struct parser *parser, const char *at, const char *name) {
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < parser->visible.count; i++) {
        suggest_offer(&suggestion, parser->visible.items[i]);
    }
    return scanner_fail(&parser->scanner, at, "%%%s is not defined here%s", name, suggestion.text);
}

bool parse_operand(struct parser *parser, struct statement *statement, enum ir_role role) {
    struct scanner *scanner = &parser->scanner;
    const char *at = scanner->at;
    const char *name = parse_name(parser, '%');
    if (!name) {
        return false;
    }
    const struct binding *binding = map_pointer(&parser->values, name);
    if (!binding) {
        return fail_undefined(parser, at, name);
    }
    int64_t index = 0;
    if (scanner_accept(scanner, "#") &&
        !scanner_integer_between(scanner, 0, binding->count - 1, &index)) {
        return false;
    }
    MlirValue first = binding->first;
    return parse_add_operand(
        parser, statement, at, role,
        index ? ir_result(ir_definer(first), ir_value_index(first) + (int)index) : first);
}

bool parse_add_operand(struct parser *parser, struct statement *statement, const char *at,
                       enum ir_role role, MlirValue value) {
    if (statement->draft.operand_count == IR_MAX_OPERANDS) {
        return scanner_fail(&parser->scanner, at, "an op may have at most %d operands",
                            IR_MAX_OPERANDS);
    }
    ir_draft_add(&statement->draft, role, value);
    return true;
}

bool parse_type_of(struct parser *parser, MlirValue value) {
    const char *at = parser->scanner.at;
    const struct ir_type *type = parse_type(parser);
    if (type && type != ir_type_of(value)) {
        return scanner_fail(&parser->scanner, at, "the operand is a %s, not a %s",
                            ir_type_of(value)->spelling, type->spelling);
    }
    return type;
}

bool parse_result_types(struct parser *parser, struct statement *statement) {
    do {
        if (statement->draft.result_count == IR_MAX_RESULTS) {
            return scanner_fail(&parser->scanner, parser->scanner.at,
                                "an op may have at most %d results", IR_MAX_RESULTS);
        }
        const struct ir_type *type = parse_type(parser);
        if (!type) {
            return false;
        }
        ir_draft_result(&statement->draft, type);
    } while (scanner_accept(&parser->scanner, ","));
    return true;
}
