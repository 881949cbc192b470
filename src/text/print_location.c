// Locations and scopes, each as an alias that is defined after those that it uses.
#include "text/print.h"

#include <inttypes.h>

static void print_quoted(struct buffer *text, const char *lead, const char *string) {
    buffer_text(text, lead);
    print_string(text, mlirStringRefCreateFromCString(string));
}

static uint64_t start_definition(struct printer *printer, const char *stem, const void *key) {
    uint64_t number = printer->aliases.count;
    map_put(&printer->aliases, (uintptr_t)key, number);
    buffer_format(&printer->definitions, "#%s%" PRIu64 " = ", stem, number);
    return number;
}

static uint64_t define_scope(struct printer *printer, const struct ir_scope *scope) {
    uint64_t number = 0;
    if (!scope || map_find(&printer->aliases, (uintptr_t)scope, &number)) {
        return number;
    }
    struct buffer *text = &printer->definitions;
    define_scope(printer, scope->file);
    define_scope(printer, scope->parent);
    number = start_definition(printer, "scope", scope);
    buffer_format(text, "#cuda_tile.%s<", ir_scope_table[scope->kind].name);
    IR_EACH_SCOPE_FIELD (field, scope->kind) {
        if (field->type == IR_FIELD_FLAGS) {
            buffer_text(text, scope->flags ? ", flags = declaration" : "");
            continue;
        }
        bool is_first = field == ir_scope_table[scope->kind].fields;
        if (scope->kind == IR_SCOPE_FILE) {
            buffer_text(text, is_first ? "" : " in ");
        } else {
            buffer_format(text, "%s%s = ", is_first ? "" : ", ", field->name);
        }
        if (field->type == IR_FIELD_STRING) {
            print_quoted(text, "", IR_SCOPE_MEMBER(const char *, scope, field));
        } else if (field->type == IR_FIELD_NUMBER) {
            buffer_format(text, "%" PRIu32, IR_SCOPE_MEMBER(uint32_t, scope, field));
        } else {
            buffer_format(
                text, "#scope%" PRIu64,
                define_scope(printer, IR_SCOPE_MEMBER(const struct ir_scope *, scope, field)));
        }
    }
    buffer_text(text, ">\n");
    return number;
}

static uint64_t define_location(struct printer *printer, const struct ir_location *location) {
    struct buffer *text = &printer->definitions;
    uint64_t number;
    if (map_find(&printer->aliases, (uintptr_t)location, &number)) {
        return number;
    }
    if (location->caller) {
        struct ir_location place = *location;
        place.caller = NULL;
        uint64_t callee =
            define_location(printer, ir_location_get(printer->module->context, &place));
        uint64_t caller = define_location(printer, location->caller);
        number = start_definition(printer, "loc", location);
        buffer_format(text, "loc(callsite(#loc%" PRIu64 " at #loc%" PRIu64 "))\n", callee, caller);
        return number;
    }
    uint64_t scope = define_scope(printer, location->scope);
    number = start_definition(printer, "loc", location);
    print_quoted(text, location->scope ? "#cuda_tile.di_loc<loc(" : "loc(", location->file);
    buffer_format(text, ":%" PRIu32 ":%" PRIu32 ")", location->line, location->column);
    if (location->scope) {
        buffer_format(text, " in #scope%" PRIu64 ">", scope);
    }
    buffer_byte(text, '\n');
    return number;
}

void print_location(struct printer *printer, const struct ir_location *location) {
    if (location) {
        buffer_format(printer->text, " loc(#loc%" PRIu64 ")", define_location(printer, location));
    } else {
        buffer_text(printer->text, " loc(unknown)");
    }
}
