// MLIR parses the file in a context of its own, and each op that it found is then built anew from a
// draft, so a module from here is made like any other. To MLIR a Tile IR type or enum is opaque
// text, and its C API cannot take a location apart. So MLIR prints each type, attribute and
// location as a snippet, which the parser of Tile IR text reads.
#include "text/generic.h"

#include "ir/walk.h"
#include "text/parse.h"

#include <mlir-c/Diagnostics.h>

enum {
    MAX_ATTRIBUTES = 64, // of one op
};

struct reader {
    struct parser *parser; // its `values` lead from MLIR's values to ours
    struct ir_module *module;
    struct scanner file;
    name_list starts;
    size_t next_start;
    struct text_place place; // of the op being read, which takes the blame for its snippets
    struct buffer snippet;
    struct map locations; // from MLIR's to ours
    bool has_diagnostic;
};

static bool read_op(struct reader *reader, MlirOperation source, MlirBlock block);

// Points the parser at what has been printed, which stays there until the next print.
static struct parser *open_snippet(struct reader *reader) {
    reader->parser->scanner = scanner_start(reader->file.path, buffer_string(&reader->snippet),
                                            reader->snippet.size, reader->file.error);
    reader->parser->scanner.blamed = &reader->place;
    reader->snippet.size = 0;
    return reader->parser;
}

#define FAIL(reader, ...) scanner_fail(&(reader)->parser->scanner, NULL, __VA_ARGS__)

static const struct ir_type *read_type(struct reader *reader, MlirValue value) {
    mlirTypePrint(mlirValueGetType(value), text_append, &reader->snippet);
    const struct ir_type *type = parse_type(open_snippet(reader));
    struct scanner *scanner = &reader->parser->scanner;
    return type && (!*scanner->at || scanner_expected(scanner, "the end of the type")) ? type
                                                                                       : NULL;
}

// `location` is left alone if MLIR's is unknown.
static bool read_location(struct reader *reader, MlirLocation source,
                          const struct ir_location **location) {
    const struct ir_location *given = map_pointer(&reader->locations, source.ptr);
    if (!map_find(&reader->locations, (uintptr_t)source.ptr, NULL)) {
        mlirLocationPrint(source, text_append, &reader->snippet);
        if (!parse_trailing_location(open_snippet(reader), &given)) {
            return false;
        }
        map_put_pointer(&reader->locations, source.ptr, given);
    }
    *location = given ? given : *location;
    return true;
}

static bool read_operands(struct reader *reader, MlirOperation source,
                          struct statement *statement) {
    for (int i = 0; i < ir_operand_count(source); i++) {
        MlirValue value = {map_pointer(&reader->parser->values, ir_operand_at(source, i).ptr)};
        if (!value.ptr) {
            return FAIL(reader, "operand %d is used before it is defined", i + 1);
        }
        if (!parse_add_operand(reader->parser, statement, NULL, IR_ROLE_NONE, value)) {
            return false;
        }
    }
    return true;
}

static bool read_version(struct reader *reader, MlirAttribute value) {
    for (int version = 0; version <= IR_NEWEST_VERSION; version++) {
        MlirStringRef name = mlirStringRefCreateFromCString(text_version_names[version]);
        if (mlirAttributeEqual(value, mlirStringAttrGet(mlirAttributeGetContext(value), name))) {
            reader->module->version = version;
            return true;
        }
    }
    return FAIL(reader, "expected \"any\", or \"13.%d\" to \"13.%d\"", IR_OLDEST_VERSION,
                IR_NEWEST_VERSION);
}

// An attribute with a dot in its name belongs to some dialect, which may put it on any op.
static bool read_attribute(struct reader *reader, const char *name, MlirAttribute value,
                           struct statement *statement) {
    if (strchr(name, '.')) {
        return strcmp(name, GENERIC_MARK) != 0 || read_version(reader, value);
    }
    if (strcmp(name, IR_SEGMENTS_NAME) != 0 &&
        !parse_find_attribute(statement->draft.opcode, name)) {
        return FAIL(reader, "'%s' has no such attribute",
                    ir_op_table[statement->draft.opcode].mnemonic);
    }
    buffer_format(&reader->snippet, "{%s = ", name);
    mlirAttributePrint(value, text_append, &reader->snippet);
    buffer_byte(&reader->snippet, '}');
    return parse_dictionary(open_snippet(reader), statement);
}

static bool read_attributes(struct reader *reader, MlirOperation source,
                            struct statement *statement) {
    intptr_t count = mlirOperationGetNumAttributes(source);
    if (count > MAX_ATTRIBUTES) {
        return FAIL(reader, "an op may have at most %d attributes", MAX_ATTRIBUTES);
    }
    for (intptr_t i = 0; i < count; i++) {
        MlirNamedAttribute field = mlirOperationGetAttribute(source, i);
        const char *name = mlirIdentifierStr(field.name).data;
        if (!read_attribute(reader, name, field.attribute, statement)) {
            return error_prefix(reader->file.error, "in '%.100s': ", name);
        }
    }
    return true;
}

static bool read_results(struct reader *reader, MlirOperation source, struct ir_draft *draft) {
    // A constant's value has already given it a result.
    const struct ir_type *of_value = draft->result_count ? draft->results[0] : NULL;
    draft->result_count = 0;
    if (ir_result_count(source) > IR_MAX_RESULTS) {
        return FAIL(reader, "an op may have at most %d results", IR_MAX_RESULTS);
    }
    for (int i = 0; i < ir_result_count(source); i++) {
        const struct ir_type *type = read_type(reader, ir_result(source, i));
        if (!type) {
            return false;
        }
        ir_draft_result(draft, type);
    }
    return !of_value || of_value == draft->results[0] ||
           FAIL(reader, "the value is a %s, but the result is not", of_value->spelling);
}

static bool check_blocks(struct reader *reader, MlirOperation source, enum ir_opcode opcode) {
    const struct ir_op_info *info = &ir_op_table[opcode];
    if (ir_region_count(source) != info->regions || mlirOperationGetNumSuccessors(source)) {
        return FAIL(reader, "'%s' has %d regions and no successors", info->mnemonic, info->regions);
    }
    for (int i = 0; i < info->regions; i++) {
        if (!ir_body(source, i).ptr || mlirBlockGetNextInRegion(ir_body(source, i)).ptr) {
            return FAIL(reader, "each region of '%s' must hold one block", info->mnemonic);
        }
        if (ir_argument_count(ir_body(source, i)) > IR_MAX_ARGUMENTS) {
            return FAIL(reader, "a block may have at most %d arguments", IR_MAX_ARGUMENTS);
        }
    }
    return true;
}

static bool read_block(struct reader *reader, MlirBlock source, MlirBlock block) {
    for (int i = 0; i < ir_argument_count(source); i++) {
        const struct ir_type *type = read_type(reader, ir_argument(source, i));
        if (!type) {
            return false;
        }
        map_put_pointer(&reader->parser->values, ir_argument(source, i).ptr,
                        ir_add_argument(block, type).ptr);
    }
    IR_EACH_OP (op, source) {
        if (!read_op(reader, op, block)) {
            return false;
        }
    }
    return true;
}

static bool read_op(struct reader *reader, MlirOperation source, MlirBlock block) {
    struct parser *parser = reader->parser;
    if (reader->next_start < reader->starts.count) {
        reader->place = scanner_place(&reader->file, reader->starts.items[reader->next_start++]);
    }
    struct text_place place = reader->place;
    struct statement statement = {0};
    struct ir_draft *draft = &statement.draft;
    struct ir_builder builder = {parser->context, block, {NULL}, parse_place(parser, NULL)};
    if (!parse_opcode(parser, &statement, mlirIdentifierStr(mlirOperationGetName(source)).data) ||
        !check_blocks(reader, source, draft->opcode) ||
        !read_operands(reader, source, &statement) ||
        !read_attributes(reader, source, &statement) || !read_results(reader, source, draft) ||
        !parse_assign_roles(parser, &statement) ||
        !read_location(reader, mlirOperationGetLocation(source), &builder.location)) {
        return false;
    }
    MlirOperation op = ir_build(&builder, draft);
    for (int i = 0; i < ir_region_count(op); i++) {
        reader->place = place;
        int *nesting = parse_enter_region(parser, &statement);
        if (!nesting || !read_block(reader, ir_body(source, i), ir_body(op, i))) {
            return false;
        }
        --*nesting;
    }
    for (int i = 0; i < draft->result_count; i++) {
        map_put_pointer(&parser->values, ir_result(source, i).ptr, ir_result(op, i).ptr);
    }
    return true;
}

// Keeps MLIR's first complaint. Success tells MLIR that it has been dealt with, and need not be
// printed.
static MlirLogicalResult take_diagnostic(MlirDiagnostic diagnostic, void *data) {
    struct reader *reader = data;
    const struct ir_location *at = parse_place(reader->parser, NULL);
    if (!reader->has_diagnostic) {
        read_location(reader, mlirDiagnosticGetLocation(diagnostic), &at);
        mlirDiagnosticPrint(diagnostic, text_append, &reader->snippet);
        error_at(reader->file.error, *at->file ? at->file : reader->file.path,
                 (int)(at->line & INT32_MAX), (int)(at->column & INT32_MAX), "%s",
                 buffer_string(&reader->snippet));
    }
    reader->has_diagnostic = true;
    return mlirLogicalResultSuccess();
}

bool parse_with_mlir(struct parser *parser, struct ir_module *module) {
    struct reader reader = {parser, module, parser->scanner, .place = {1, 1}};
    if (!parse_screen(parser, &reader.starts)) {
        return false;
    }
    // The screen has bounded the depth, and a location with its aliases written out may need it
    // all.
    parser->depth = -PARSE_MAX_BRACKETS;
    open_snippet(&reader);
    MlirContext mlir = mlirContextCreateWithThreading(false);
    mlirContextSetAllowUnregisteredDialects(mlir, true);
    mlirContextAttachDiagnosticHandler(mlir, take_diagnostic, &reader, NULL);
    MlirOperation source = mlirOperationCreateParse(
        mlir, mlirStringRefCreate(reader.file.start, (size_t)(reader.file.end - reader.file.start)),
        mlirStringRefCreateFromCString(reader.file.path));
    bool ok = source.ptr && read_op(&reader, source, ir_body(module->op, 0));
    if (source.ptr) {
        mlirOperationDestroy(source);
    }
    mlirContextDestroy(mlir);
    map_free(&reader.locations);
    buffer_free(&reader.snippet);
    return ok;
}
