#include "text/parser.h"

#include "text/generic.h"
#include "text/parse.h"

bool parse_descend(struct parser *parser) {
    return parser->depth++ < PARSE_MAX_DEPTH ||
           scanner_fail(&parser->scanner, parser->scanner.at, "this nests more than %d deep",
                        PARSE_MAX_DEPTH);
}

static bool sees_alias_definition(const struct parser *parser) {
    struct scanner ahead = parser->scanner;
    if (*ahead.at != '#' && *ahead.at != '!') {
        return false;
    }
    size_t length = text_name_length(ahead.at + 1);
    scanner_seek(&ahead, ahead.at + 1 + length);
    return length && *ahead.at == '=';
}

static bool parse_alias_definition(struct parser *parser) {
    const char *at = parser->scanner.at;
    struct map *aliases = *at == '!' ? &parser->type_aliases : &parser->attribute_aliases;
    const char *name = parse_name(parser, *at);
    if (map_pointer(aliases, name)) {
        return scanner_fail(&parser->scanner, at, "%c%s is defined twice", *at, name);
    }
    scanner_accept(&parser->scanner, "=");
    struct parsed_type type;
    struct attribute_alias attribute;
    if (*at == '!' ? !parse_any_type(parser, &type) : !parse_alias_value(parser, &attribute)) {
        return false;
    }
    map_put_pointer(aliases, name,
                    *at == '!' ? arena_copy(&parser->arena, &type, sizeof type)
                               : arena_copy(&parser->arena, &attribute, sizeof attribute));
    return true;
}

// Locations are defined after the ops that use them, so aliases are read in a pass of their own.
// `ends` receives the end of each definition, keyed by its start.
static bool parse_aliases(struct parser *parser, struct map *ends) {
    struct scanner *scanner = &parser->scanner;
    for (int braces = 0; *scanner->at;) {
        const char *at = scanner->at;
        braces += (*at == '{') - (*at == '}');
        if (braces == 0 && sees_alias_definition(parser)) {
            if (!parse_alias_definition(parser)) {
                return false;
            }
            map_put_pointer(ends, at, scanner->at);
        } else if (!scanner_skip_token(scanner)) {
            return false;
        }
    }
    return true;
}

static bool parse_file(struct parser *parser, struct ir_module *module) {
    struct scanner *scanner = &parser->scanner;
    struct map alias_ends = {0};
    bool ok = parse_aliases(parser, &alias_ends);
    scanner_seek(scanner, scanner->start);
    while (ok && scanner->at < scanner->end) {
        const char *alias_end = map_pointer(&alias_ends, scanner->at);
        if (alias_end) {
            scanner_seek(scanner, alias_end);
        } else {
            ok = parse_statement(parser, ir_body(module->op, 0));
        }
    }
    map_free(&alias_ends);
    return ok && (parser->op_count || scanner_expected(scanner, "a module or an entry"));
}

// The file's ops are read into a module of ours. If they are one module, that takes its place.
// A wrapper with arguments, which the inner module might use, is left for the verifier to refuse.
static void unwrap(struct ir_module *module) {
    MlirOperation inner = mlirBlockGetFirstOperation(ir_body(module->op, 0));
    if (!ir_is(inner, IR_MODULE) || mlirOperationGetNextInBlock(inner).ptr ||
        ir_argument_count(ir_body(module->op, 0))) {
        return;
    }
    if (!ir_attr(inner, IR_ATTR_NAME).ptr) {
        ir_set_attr(inner, IR_ATTR_NAME, ir_attr(module->op, IR_ATTR_NAME));
    }
    mlirOperationRemoveFromParent(inner);
    mlirOperationDestroy(module->op);
    module->op = inner;
    unwrap(module);
}

struct ir_module *text_parse(struct ir_context *context, const char *path, const char *text,
                             size_t size, struct error *error) {
    if (size > IR_MAX_FILE_BYTES) {
        error_at(error, path, 0, 0, "the file has more than %d bytes", IR_MAX_FILE_BYTES);
        return NULL;
    }
    struct parser parser = {.context = context};
    const char *terminated = arena_substring(&parser.arena, size ? text : "", size);
    parser.scanner = scanner_start(path, terminated, size, error);
    struct ir_module *module = ir_module_create(context, path);
    if (generic_is_marked(terminated, size) ? parse_with_mlir(&parser, module)
                                            : parse_file(&parser, module)) {
        unwrap(module);
    } else {
        ir_module_destroy(module);
        module = NULL;
    }
    map_free(&parser.values);
    map_free(&parser.attribute_aliases);
    map_free(&parser.type_aliases);
    buffer_free(&parser.string);
    arena_free(&parser.arena);
    return module;
}
