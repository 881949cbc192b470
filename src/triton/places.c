// Python's places and names, as the debug information that cuTile would have written.
#include "ir/walk.h"
#include "triton/importer.h"

// A callee is called `module.function__types`.
static const char *function_name(struct arena *arena, const char *symbol) {
    const char *start = symbol;
    const char *at = symbol;
    for (bool has_letter = false; *at; at++) {
        if (has_letter && at[0] == '_' && at[1] == '_' && at[2] != '.') {
            break;
        }
        has_letter = *at != '.' && (has_letter || *at != '_');
        start = *at == '.' ? at + 1 : start;
    }
    return arena_substring(arena, start, (size_t)(at - start));
}

static const struct ir_scope *make_scope(struct ir_context *context, const char *path,
                                         const char *name, const char *symbol, uint32_t line) {
    struct ir_scope wanted;
    memset(&wanted, 0, sizeof wanted); // scopes are interned by their bytes
    wanted.name = path;
    const struct ir_scope *file = ir_scope_get(context, &wanted);
    wanted.kind = IR_SCOPE_COMPILE_UNIT;
    wanted.name = NULL;
    wanted.file = file;
    wanted.parent = ir_scope_get(context, &wanted);
    wanted.kind = IR_SCOPE_SUBPROGRAM;
    wanted.name = name;
    wanted.linkage_name = symbol;
    wanted.line = wanted.scope_line = line;
    return ir_scope_get(context, &wanted);
}

static bool move_into_text(struct importer *importer, const struct ttir_statement *statement) {
    struct scanner *scanner = &importer->file->scanner;
    struct text_place place = statement->place;
    importer->here.location = ir_location_get(
        importer->here.context, &(struct ir_location){scanner->path, (uint32_t)place.line,
                                                      .column = (uint32_t)place.column});
    return true;
}

bool places_enter(struct importer *importer, struct frame *frame, const struct frame *caller) {
    const struct ttir_statement *function = frame->function;
    const struct ir_location *start;
    if (!ttir_read_location(importer->file, function->location, &start)) {
        return false;
    }
    if (caller ? !caller->start : !start) {
        return move_into_text(importer, function);
    }
    if (!start) {
        frame->start = importer->here.location;
        return true;
    }
    // Releases before 3.8 count columns from 0, and put a function at column 0.
    frame->first_column = start->column > 0;
    const char *name = caller ? function_name(importer->arena, function->symbol) : function->symbol;
    struct ir_location own = {
        start->file, start->line, start->column - frame->first_column,
        make_scope(importer->here.context, start->file, name, function->symbol, start->line),
        .caller = caller ? importer->here.location : NULL};
    frame->start = importer->here.location = ir_location_get(importer->here.context, &own);
    return true;
}

// What Triton has inlined no longer says which function it came from.
static const struct ir_location *within(const struct importer *importer,
                                        const struct ir_location *link) {
    const struct frame *frame = importer->frame;
    struct ir_context *context = importer->here.context;
    struct ir_location own = {
        link->file, link->line, link->column ? link->column - frame->first_column : 0,
        link->caller ? make_scope(context, link->file, "", "", 0) : frame->start->scope,
        .caller = link->caller ? within(importer, link->caller) : frame->start->caller};
    return ir_location_get(context, &own);
}

bool places_move_to(struct importer *importer, const struct ttir_statement *statement) {
    if (!importer->frame->start) {
        return move_into_text(importer, statement);
    }
    const struct ir_location *location;
    if (!ttir_read_location(importer->file, statement->location, &location)) {
        return false;
    }
    importer->here.location = location ? within(importer, location) : importer->frame->start;
    return ir_location_depth(importer->here.location) < IR_MAX_DEBUG_DEPTH - 1 ||
           importer_fail(importer, statement, "this has too many calls in its location");
}

struct ir_builder places_lowering(const struct importer *importer) {
    struct ir_builder builder = importer->here;
    const struct ir_location *caller = builder.location;
    struct ir_location own = {
        IR_LOWERING_FILE,
        .scope = caller->scope ? make_scope(builder.context, IR_LOWERING_FILE, "", "", 0) : NULL,
        .caller = caller};
    builder.location = ir_location_get(builder.context, &own);
    return builder;
}

void places_name(struct importer *importer, MlirValue value, const char *name) {
    MlirOperation owner = ir_argument_owner(value);
    MlirOperation op = owner.ptr ? owner : ir_definer(value);
    if (isdigit((uint8_t)*name) || *ir_value_name(value) ||
        !text_is_word(mlirStringRefCreateFromCString(name))) {
        return;
    }
    int results = ir_result_count(op);
    int count = results + (ir_region_count(op) ? ir_argument_count(ir_body(op, 0)) : 0);
    MlirAttribute *names = ARENA_NEW(importer->arena, MlirAttribute, (size_t)count);
    for (int i = 0; i < count; i++) {
        MlirValue each = i < results ? ir_result(op, i) : ir_argument(ir_body(op, 0), i - results);
        const char *own = ir_same(each, value) ? name : ir_value_name(each);
        names[i] = ir_string_attr(importer->here.context, own, strlen(own));
    }
    ir_set_attr(op, IR_ATTR_VALUE_NAMES,
                mlirArrayAttrGet(ir_context_mlir(importer->here.context), count, names));
}
