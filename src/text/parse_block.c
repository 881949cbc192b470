// Statements, and the regions that hold them.
#include "base/suggest.h"
#include "ir/walk.h"
#include "text/parse.h"
#include "text/syntax.h"

enum {
    MAX_MODULE_NESTING = 2, // MLIR's own around Tile IR's
};

// One name on the left of an equals sign.
struct target {
    const char *at;
    const char *name;
    int count;
};

struct targets {
    LIST(struct target) list;
    int value_count;
};

static const struct synonym {
    const char *name;
    enum ir_opcode opcode;
} synonyms[] = {
    {"pow", IR_FPOWF}, // until 13.4
    {"builtin.module", IR_MODULE},
};

const struct ir_location *parse_place(struct parser *parser, const char *at) {
    struct text_place place = scanner_place(&parser->scanner, at);
    return ir_location_get(parser->context,
                           &(struct ir_location){.file = parser->scanner.path,
                                                 .line = (uint32_t)place.line,
                                                 .column = (uint32_t)place.column});
}

static bool parse_targets(struct parser *parser, struct targets *targets) {
    struct scanner *scanner = &parser->scanner;
    do {
        const char *at = scanner->at;
        const char *name = parse_name(parser, '%');
        int64_t count = 1;
        if (!name || (scanner_accept(scanner, ":") &&
                      !scanner_integer_between(scanner, 1, IR_MAX_RESULTS, &count))) {
            return false;
        }
        targets->value_count += (int)count;
        if (targets->value_count > IR_MAX_RESULTS) {
            return scanner_fail(scanner, at, "an op may have at most %d results", IR_MAX_RESULTS);
        }
        LIST_ADD(&parser->arena, targets->list, (struct target){at, name, (int)count});
    } while (scanner_accept(scanner, ","));
    return scanner_expect(scanner, "=");
}

bool parse_opcode(struct parser *parser, struct statement *statement, const char *name) {
    static const char prefix[] = "cuda_tile.";
    name += strncmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    const struct synonym *synonym = ARRAY_FIND_NAMED(synonyms, name);
    statement->draft.opcode = synonym ? synonym->opcode : ir_find_opcode(name);
    if (statement->draft.opcode != IR_NO_OP) {
        return true;
    }
    struct suggestion suggestion = {.typed = name};
    for (enum ir_opcode opcode = 0; opcode < IR_OPCODE_COUNT; opcode++) {
        suggest_offer(&suggestion, ir_op_table[opcode].mnemonic);
    }
    return scanner_fail(&parser->scanner, statement->at, "unknown op '%.100s'%s", name,
                        suggestion.text);
}

static bool parse_op(struct parser *parser, struct statement *statement) {
    statement->is_generic = *parser->scanner.at == '"';
    const char *name = statement->is_generic ? parse_string(parser) : parse_word(parser, "an op");
    return name && parse_opcode(parser, statement, name) &&
           (statement->is_generic ? parse_generic : parse_custom)(parser, statement);
}

static MlirAttribute name_attribute(struct parser *parser, const char *name) {
    return ir_string_attr(parser->context, name, strlen(name));
}

static MlirAttribute value_names(struct parser *parser, const struct statement *statement,
                                 const struct targets *targets) {
    LIST(MlirAttribute) names = {0};
    LIST_EACH (target, targets->list) {
        for (int index = 0; index < target->count; index++) {
            const char *name = target->count == 1
                                   ? target->name
                                   : arena_format(&parser->arena, "%s#%d", target->name, index);
            LIST_ADD(&parser->arena, names, name_attribute(parser, name));
        }
    }
    for (int i = targets->value_count; i < statement->draft.result_count; i++) {
        LIST_ADD(&parser->arena, names, name_attribute(parser, ""));
    }
    LIST_EACH (argument, statement->arguments) {
        LIST_ADD(&parser->arena, names, name_attribute(parser, argument->name));
    }
    return names.count ? mlirArrayAttrGet(ir_context_mlir(parser->context), (intptr_t)names.count,
                                          names.items)
                       : (MlirAttribute){NULL};
}

static bool define_results(struct parser *parser, MlirOperation op, const struct targets *targets) {
    int next = 0;
    LIST_EACH (target, targets->list) {
        if (!parse_define(parser, target->at, target->name, target->count, ir_result(op, next))) {
            return false;
        }
        next += target->count;
    }
    return true;
}

bool parse_count_op(struct parser *parser, const char *at) {
    return parser->op_count++ < IR_MAX_OPS ||
           scanner_fail(&parser->scanner, at, "a module may have at most %d ops", IR_MAX_OPS);
}

static void add_implicit_terminator(struct ir_builder builder, enum ir_opcode owner) {
    MlirOperation last = ir_terminator(builder.block);
    enum ir_opcode opcode = syntax_implicit_terminator(owner);
    if (opcode != IR_NO_OP && !ir_has_trait(last, IR_TRAIT_TERMINATOR)) {
        ir_build(&builder, &(struct ir_draft){.opcode = opcode});
    }
}

static bool build(struct parser *parser, struct ir_builder builder, struct statement *statement,
                  const struct targets *targets) {
    struct ir_draft *draft = &statement->draft;
    if (targets->value_count && targets->value_count != draft->result_count) {
        return scanner_fail(
            &parser->scanner, statement->at, "'%s' has %d results here, but %d are named",
            ir_op_table[draft->opcode].mnemonic, draft->result_count, targets->value_count);
    }
    draft->attrs[IR_ATTR_VALUE_NAMES] = value_names(parser, statement, targets);
    MlirOperation op = ir_build(&builder, draft);
    for (int i = 0; i < ir_region_count(op); i++) {
        if (i < statement->region_count) {
            mlirRegionTakeBody(mlirOperationGetRegion(op, i), statement->regions[i]);
        }
        // The generic form may leave out only an `else`.
        if (!statement->is_generic || (i == 1 && !ir_terminator(ir_body(op, i)).ptr)) {
            add_implicit_terminator(ir_at_end(ir_body(op, i)), draft->opcode);
        }
    }
    return define_results(parser, op, targets);
}

bool parse_statement(struct parser *parser, MlirBlock block) {
    struct targets targets = {0};
    if (*parser->scanner.at == '%' && !parse_targets(parser, &targets)) {
        return false;
    }
    struct statement statement = {.at = parser->scanner.at};
    struct ir_builder builder = {parser->context, block, {NULL}, parse_place(parser, statement.at)};
    bool ok = parse_count_op(parser, statement.at) && parse_op(parser, &statement) &&
              parse_trailing_location(parser, &builder.location) &&
              build(parser, builder, &statement, &targets);
    for (int i = 0; i < statement.region_count; i++) {
        mlirRegionDestroy(statement.regions[i]);
    }
    return ok;
}

bool parse_argument_name(struct parser *parser, struct statement *statement,
                         const struct ir_type *type) {
    const char *at = parser->scanner.at;
    if (statement->arguments.count == IR_MAX_ARGUMENTS) {
        return scanner_fail(&parser->scanner, at, "a block may have at most %d arguments",
                            IR_MAX_ARGUMENTS);
    }
    const char *name = parse_name(parser, '%');
    LIST_ADD(&parser->arena, statement->arguments, (struct parsed_argument){at, name, type});
    return name;
}

bool parse_parameters(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    LIST(MlirAttribute) described = {0};
    for (bool more = *scanner->at != ')'; more; more = scanner_accept(scanner, ",")) {
        if (!parse_argument_name(parser, statement, NULL) || !scanner_expect(scanner, ":")) {
            return false;
        }
        const struct ir_type *type = parse_type(parser);
        const struct ir_location *ignored = NULL;
        MlirAttribute attrs = {NULL};
        if (!type || (*scanner->at == '{' && !parse_argument_attrs(parser, &attrs)) ||
            !parse_trailing_location(parser, &ignored)) {
            return false;
        }
        statement->arguments.items[statement->arguments.count - 1].type = type;
        LIST_ADD(&parser->arena, described, attrs);
    }
    MlirAttribute *all = &statement->draft.attrs[IR_ATTR_ARGUMENTS];
    *all =
        all->ptr ? *all : ir_arguments_attr(parser->context, (int)described.count, described.items);
    return true;
}

// The generic form lists the arguments after a label inside the braces.
static bool parse_label(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    if (!parse_name(parser, '^')) {
        return false;
    }
    if (statement->region_count == 1 && scanner_accept(scanner, "(") &&
        !(parse_parameters(parser, statement) && scanner_expect(scanner, ")"))) {
        return false;
    }
    return scanner_expect(scanner, ":");
}

static bool define_arguments(struct parser *parser, const struct statement *statement,
                             MlirBlock block) {
    LIST_EACH (argument, statement->arguments) {
        MlirValue value = ir_add_argument(block, argument->type);
        if (!parse_define(parser, argument->at, argument->name, 1, value)) {
            return false;
        }
    }
    return true;
}

static bool parse_block(struct parser *parser, struct statement *statement, MlirBlock block) {
    struct scanner *scanner = &parser->scanner;
    size_t outer_names = parser->visible.count;
    bool ok = scanner_expect(scanner, "{") &&
              (*scanner->at != '^' || parse_label(parser, statement)) &&
              (statement->region_count > 1 || define_arguments(parser, statement, block));
    while (ok && !scanner_accept(scanner, "}")) {
        ok = *scanner->at ? parse_statement(parser, block) : scanner_expected(scanner, "'}'");
    }
    parse_forget(parser, outer_names);
    return ok;
}

int *parse_enter_region(struct parser *parser, const struct statement *statement) {
    bool is_module = statement->draft.opcode == IR_MODULE;
    int *nesting = is_module ? &parser->module_nesting : &parser->nesting;
    int limit = is_module ? MAX_MODULE_NESTING : IR_MAX_NESTING;
    bool ok = ++*nesting <= limit ||
              scanner_fail(&parser->scanner, statement->at, "%s may nest at most %d deep",
                           is_module ? "modules" : "regions", limit);
    return ok ? nesting : NULL;
}

bool parse_region(struct parser *parser, struct statement *statement) {
    const struct ir_op_info *info = &ir_op_table[statement->draft.opcode];
    if (statement->region_count == info->regions) {
        return scanner_fail(&parser->scanner, parser->scanner.at, "'%s' has %d regions",
                            info->mnemonic, info->regions);
    }
    int *nesting = parse_enter_region(parser, statement);
    if (!nesting) {
        return false;
    }
    MlirBlock block = mlirBlockCreate(0, NULL, NULL);
    MlirRegion region = mlirRegionCreate();
    mlirRegionAppendOwnedBlock(region, block);
    statement->regions[statement->region_count++] = region;
    bool ok = parse_block(parser, statement, block);
    --*nesting;
    return ok;
}
