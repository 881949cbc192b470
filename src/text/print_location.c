// Locations and scopes, each as an alias that is defined after those that it uses.
#include "text/print.h"

#include <inttypes.h>

static void print_quoted(struct buffer *text, const char *lead, const char *string) {
    buffer_text(text, lead);
    print_string(text, mlirStringRefCreateFromCString(string ? string : ""));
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
    uint64_t file = define_scope(printer, scope->file);
    uint64_t parent = define_scope(printer, scope->parent);
    number = start_definition(printer, "scope", scope);
    buffer_format(text, "#cuda_tile.%s<", ir_scope_names[scope->kind]);
    switch (scope->kind) {
    case IR_SCOPE_FILE:
        print_quoted(text, "", scope->name);
        print_quoted(text, " in ", scope->directory);
        break;
    case IR_SCOPE_COMPILE_UNIT:
        buffer_format(text, "file = #scope%" PRIu64, file);
        break;
    case IR_SCOPE_SUBPROGRAM:
        buffer_format(text, "file = #scope%" PRIu64 ", line = %" PRIu32, file, scope->line);
        print_quoted(text, ", name = ", scope->name);
        print_quoted(text, ", linkageName = ", scope->linkage_name);
        buffer_format(text, ", compileUnit = #scope%" PRIu64 ", scopeLine = %" PRIu32, parent,
                      scope->scope_line);
        break;
    case IR_SCOPE_LEXICAL_BLOCK:
        buffer_format(text, "scope = #scope%" PRIu64 ", file = #scope%" PRIu64, parent, file);
        buffer_format(text, ", line = %" PRIu32 ", column = %" PRIu32, scope->line, scope->column);
        break;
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
