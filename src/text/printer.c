#include "text/printer.h"

#include "ir/walk.h"
#include "text/print.h"
#include "text/syntax.h"

#include <inttypes.h>

static void print_op(struct printer *printer, MlirOperation op);

static void start_line(struct printer *printer) {
    buffer_format(printer->text, "%*s", 2 * printer->indent, "");
}

static void note_line(struct printer *printer, MlirOperation op) {
    int *lines = printer->style->origin_lines;
    int origin = ir_origin(op);
    if (!lines || origin >= printer->module->origin_count) {
        return;
    }
    for (; printer->counted < printer->text->size; printer->counted++) {
        printer->line += printer->text->data[printer->counted] == '\n';
    }
    lines[origin] = lines[origin] ? lines[origin] : printer->line;
}

// A `return` is always written, and so is any op whose location is wanted.
static bool goes_without_saying(const struct printer *printer, MlirOperation op) {
    return ir_is(op, syntax_implicit_terminator(ir_opcode(ir_parent(op)))) &&
           !ir_is(op, IR_RETURN) && !ir_operand_count(op) && !printer->style->debug_info;
}

static void print_block(struct printer *printer, MlirBlock block) {
    size_t outer_names = printer->visible.count;
    buffer_text(printer->text, "{\n");
    printer->indent++;
    IR_EACH_OP (op, block) {
        note_line(printer, op);
        if (!goes_without_saying(printer, op)) {
            print_op(printer, op);
        }
    }
    printer->indent--;
    start_line(printer);
    buffer_byte(printer->text, '}');
    print_forget(printer, outer_names);
}

static void print_type_of(struct printer *printer, const char *lead, MlirValue value) {
    buffer_format(printer->text, "%s%s", lead, ir_type_of(value)->spelling);
}

static void print_operands(struct printer *printer, MlirOperation op, struct ir_span span) {
    for (int i = 0; i < span.count; i++) {
        buffer_text(printer->text, i ? ", " : "");
        print_value(printer, ir_operand_at(op, span.first + i));
    }
}

static void print_types(struct printer *printer, MlirOperation op, const struct piece *piece) {
    struct ir_span span = ir_operands(op, piece->subject);
    const struct ir_type *first = ir_type_of(ir_operand_at(op, span.first));
    bool is_one = piece->kind == PIECE_ONE_TYPE;
    for (int i = 1; i < span.count; i++) {
        is_one &= ir_type_of(ir_operand_at(op, span.first + i)) == first;
    }
    for (int i = 0; i < (is_one ? 1 : span.count); i++) {
        print_type_of(printer, i ? ", " : "", ir_operand_at(op, span.first + i));
    }
}

static void print_extents(struct printer *printer, MlirOperation op, enum ir_role role) {
    const struct ir_type *view = ir_type_of(ir_result(op, 0));
    const int64_t *extents = role == IR_SIZES ? view->shape : view->strides;
    struct ir_span span = ir_operands(op, role);
    for (int axis = 0, used = 0; axis < view->rank; axis++) {
        buffer_text(printer->text, axis ? ", " : "");
        if (extents[axis] == IR_DYNAMIC && used < span.count) {
            print_value(printer, ir_operand_at(op, span.first + used++));
        } else {
            buffer_format(printer->text, "%" PRId64, extents[axis]);
        }
    }
}

static void print_view_types(struct printer *printer, MlirOperation op) {
    bool shows_pointer = ir_type_of(ir_operand_at(op, 0))->pointer_attr;
    bool has_extents = ir_operand_count(op) > 1;
    if (shows_pointer) {
        print_type_of(printer, "", ir_operand_at(op, 0));
    }
    if (has_extents) {
        print_type_of(printer, shows_pointer ? ", " : "", ir_operand_at(op, 1));
    }
    print_type_of(printer, shows_pointer || has_extents ? " -> " : "", ir_result(op, 0));
}

static void print_results(struct printer *printer, MlirOperation op) {
    for (int i = 0; i < ir_result_count(op); i++) {
        print_type_of(printer, i ? ", " : "", ir_result(op, i));
    }
}

static void print_iterated(struct printer *printer, MlirOperation op) {
    MlirBlock body = ir_body(op, 0);
    struct ir_span values = ir_operands(op, IR_VALUES);
    int first = ir_is(op, IR_FOR);
    for (int i = 0; i < values.count && first + i < ir_argument_count(body); i++) {
        buffer_text(printer->text, i ? ", " : "");
        print_value(printer, ir_argument(body, first + i));
        buffer_text(printer->text, " = ");
        print_value(printer, ir_operand_at(op, values.first + i));
    }
}

static void print_parameters(struct printer *printer, MlirOperation op) {
    MlirBlock block = ir_body(op, 0);
    for (int i = 0; i < ir_argument_count(block); i++) {
        buffer_text(printer->text, i ? ", " : "");
        print_value(printer, ir_argument(block, i));
        print_type_of(printer, ": ", ir_argument(block, i));
        if (ir_argument_attrs(op, i).ptr) {
            buffer_byte(printer->text, ' ');
            print_argument_attrs(printer->text, ir_argument_attrs(op, i));
        }
    }
}

static void print_content(struct printer *printer, MlirOperation op, const struct piece *piece) {
    switch (piece->kind) {
    case PIECE_END:
    case PIECE_TEXT:
    case PIECE_DICTIONARY:
    case PIECE_RESULT_LIKE:
        break;
    case PIECE_OPERANDS:
        print_operands(printer, op, ir_operands(op, piece->subject));
        break;
    case PIECE_TYPES:
    case PIECE_ONE_TYPE:
        print_types(printer, op, piece);
        break;
    case PIECE_EXTENTS:
        print_extents(printer, op, piece->subject);
        break;
    case PIECE_VIEW_TYPES:
        print_view_types(printer, op);
        break;
    case PIECE_ATTRIBUTE:
    case PIECE_OPTION:
        print_attribute(printer->text, op, piece->subject);
        break;
    case PIECE_PRODUCER:
        buffer_text(printer->text, "{producer = ");
        print_attribute(printer->text, op, IR_ATTR_PRODUCER);
        buffer_byte(printer->text, '}');
        break;
    case PIECE_RESULTS:
    case PIECE_LOOP_RESULTS:
        print_results(printer, op);
        break;
    case PIECE_RESULT:
        // The shape of a view with no axes has no results, but the syntax still wants a type.
        buffer_text(printer->text,
                    ir_result_count(op) ? ir_type_of(ir_result(op, 0))->spelling : "tile<i32>");
        break;
    case PIECE_INDUCTION:
        print_value(printer, ir_argument(ir_body(op, 0), 0));
        break;
    case PIECE_ITERATED:
        print_iterated(printer, op);
        break;
    case PIECE_PARAMETERS:
        print_parameters(printer, op);
        break;
    case PIECE_REGION:
    case PIECE_ELSE:
        print_block(printer, ir_body(op, piece->kind == PIECE_ELSE));
        break;
    }
}

static bool has_else(struct printer *printer, MlirOperation op) {
    MlirOperation first = mlirBlockGetFirstOperation(ir_body(op, 1));
    if (!first.ptr || !goes_without_saying(printer, first)) {
        return true;
    }
    note_line(printer, first);
    return false;
}

static bool has_content(struct printer *printer, MlirOperation op, const struct piece *piece) {
    switch (piece->kind) {
    case PIECE_OPERANDS:
    case PIECE_TYPES:
    case PIECE_ONE_TYPE:
        // Padding does nothing without a mask, and would be read back as one.
        return ir_operands(op, piece->subject).count &&
               (piece->subject != IR_PADDING || ir_operand(op, IR_MASK).ptr);
    case PIECE_ATTRIBUTE: {
        const struct ir_attr_use *use = ir_find_attr_use(ir_opcode(op), piece->subject);
        return use && (use->fallback != IR_ABSENT || ir_attr(op, piece->subject).ptr);
    }
    case PIECE_OPTION:
        return ir_attr(op, piece->subject).ptr;
    case PIECE_PRODUCER:
        return ir_attr(op, IR_ATTR_PRODUCER).ptr;
    case PIECE_RESULTS:
    case PIECE_LOOP_RESULTS:
        return ir_result_count(op);
    case PIECE_ITERATED:
        return ir_operands(op, IR_VALUES).count;
    case PIECE_ELSE:
        return has_else(printer, op);
    default:
        return true;
    }
}

// The syntax of a shape query has one type for all its results, but they may differ.
static bool needs_generic_form(MlirOperation op) {
    bool is_query = ir_is(op, IR_GET_TENSOR_SHAPE) || ir_is(op, IR_GET_INDEX_SPACE_SHAPE);
    for (int i = 1; is_query && i < ir_result_count(op); i++) {
        if (ir_type_of(ir_result(op, i)) != ir_type_of(ir_result(op, 0))) {
            return true;
        }
    }
    return false;
}

static void print_generic_query(struct printer *printer, MlirOperation op) {
    buffer_format(printer->text, "\"%s\"(", ir_op_table[ir_opcode(op)].name);
    print_value(printer, ir_operand_at(op, 0));
    print_type_of(printer, ") : (!cuda_tile.", ir_operand_at(op, 0));
    for (int i = 0; i < ir_result_count(op); i++) {
        print_type_of(printer, i ? ", !cuda_tile." : ") -> (!cuda_tile.", ir_result(op, i));
    }
    buffer_byte(printer->text, ')');
}

static void print_custom(struct printer *printer, MlirOperation op) {
    const struct ir_op_info *info = &ir_op_table[ir_opcode(op)];
    // A bare `module` would be MLIR's own.
    buffer_text(printer->text, ir_is(op, IR_MODULE) ? info->name : info->mnemonic);
    if (info->regions) {
        print_define_arguments(printer, ir_body(op, 0));
    }
    for (const struct piece *piece = syntax_table[ir_opcode(op)]; piece->kind != PIECE_END;
         piece++) {
        if (has_content(printer, op, piece)) {
            buffer_text(printer->text, syntax_lead(piece, ir_operand_count(op)));
            print_content(printer, op, piece);
            buffer_text(printer->text, piece->trail);
        }
    }
}

static void print_op(struct printer *printer, MlirOperation op) {
    size_t outer_names = printer->visible.count;
    start_line(printer);
    print_targets(printer, op);
    if (needs_generic_form(op)) {
        print_generic_query(printer, op);
    } else {
        print_custom(printer, op);
    }
    if (printer->style->debug_info) {
        print_location(printer, ir_location_of(op));
    }
    buffer_byte(printer->text, '\n');
    print_forget(printer, outer_names);
    print_define_results(printer, op);
}

void text_print(const struct ir_module *module, const struct text_style *style,
                struct buffer *text) {
    struct printer printer = {.module = module, .style = style, .text = text, .line = 1};
    printer.counted = text->size;
    if (style->origin_lines) {
        memset(style->origin_lines, 0, (size_t)module->origin_count * sizeof(int));
    }
    print_reserve_names(&printer);
    print_op(&printer, module->op);
    buffer_text(text, buffer_string(&printer.definitions));
    buffer_free(&printer.definitions);
    map_free(&printer.aliases);
    map_free(&printer.in_scope);
    map_free(&printer.reserved);
    map_free(&printer.spellings);
    arena_free(&printer.arena);
}
