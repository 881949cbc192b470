#include "bytecode/encoder.h"

#include "base/die.h"
#include "ir/walk.h"

static void write_op(struct encoder *encoder, struct buffer *out, MlirOperation op);

static void define(struct encoder *encoder, MlirValue value) {
    map_put(&encoder->numbers, (uintptr_t)value.ptr, encoder->next_number++);
}

// Values are numbered in the order of the text, and a block's numbers are free again after it.
void encode_body(struct encoder *encoder, struct buffer *out, MlirBlock block) {
    uint64_t outer_values = encoder->next_number;
    for (int i = 0; i < ir_argument_count(block); i++) {
        define(encoder, ir_argument(block, i));
    }
    IR_EACH_OP (op, block) {
        write_op(encoder, out, op);
    }
    encoder->next_number = outer_values;
}

static void write_region(struct encoder *encoder, struct buffer *out, MlirBlock block) {
    uint64_t count = 0;
    IR_EACH_OP (op, block) {
        count++;
    }
    emit_varint(out, 1); // blocks
    encode_argument_types(encoder, out, block);
    emit_varint(out, count);
    encode_body(encoder, out, block);
}

static void require_op(struct encoder *encoder, MlirOperation op, struct op_layout layout) {
    encode_require(encoder, ir_op_table[ir_opcode(op)].since, "the op '%s'", ir_mnemonic(op));
    if (!layout.has_tokens && (ir_operand(op, IR_TOKEN).ptr || ir_is_used(ir_result(op, 0)))) {
        encode_require(encoder, SINCE_PRINT_TOKENS, "ordering '%s' with tokens", ir_mnemonic(op));
    }
    if (ir_is(op, IR_RETURN) && ir_enclosing_loop(op).ptr) {
        encode_require(encoder, SINCE_RETURN_IN_LOOP, "'return' inside a loop");
    }
}

static uint64_t flags_of(const struct encoder *encoder, MlirOperation op) {
    const struct ir_op_info *info = &ir_op_table[ir_opcode(op)];
    uint64_t flags = 0;
    int bit = 0;
    for (const struct ir_attr_use *use = info->attrs; use->attr; use++) {
        if (use->since <= encoder->version && encoding_is_flagged(use)) {
            flags |= (uint64_t)(ir_attr(op, use->attr).ptr != NULL) << bit++;
        }
    }
    for (const enum ir_role *role = info->roles; *role; role++) {
        if (ir_role_is_optional(*role)) {
            flags |= (uint64_t)(ir_operands(op, *role).count > 0) << bit++;
        }
    }
    return flags;
}

static void write_attributes(struct encoder *encoder, struct buffer *out, MlirOperation op) {
    for (const struct ir_attr_use *use = ir_op_table[ir_opcode(op)].attrs; use->attr; use++) {
        bool has_value = ir_attr_table[use->attr].kind != IR_KIND_FLAG &&
                         (!use->optional || ir_attr(op, use->attr).ptr);
        if (encode_has_place(encoder, op, use) && has_value) {
            encode_attribute(encoder, out, op, use->attr);
        }
    }
}

static void write_operands(struct encoder *encoder, struct buffer *out, MlirOperation op,
                           struct op_layout layout) {
    if (layout.counts_operands) {
        emit_varint(out, (uint64_t)ir_operand_count(op));
    }
    for (const enum ir_role *role = ir_op_table[ir_opcode(op)].roles; *role; role++) {
        struct ir_span span = ir_operands(op, *role);
        if (ir_role_is_variadic(*role) && !layout.counts_operands) {
            emit_varint(out, (uint64_t)span.count);
        }
        for (int i = span.first; i < span.first + span.count; i++) {
            uint64_t number = 0;
            bool is_defined =
                map_find(&encoder->numbers, (uintptr_t)ir_operand_at(op, i).ptr, &number);
            REQUIRE(is_defined || encoder->failed);
            emit_varint(out, number);
        }
    }
}

static void write_op(struct encoder *encoder, struct buffer *out, MlirOperation op) {
    struct op_layout layout = encoding_layout(ir_opcode(op), encoder->version);
    int results = layout.has_tokens ? ir_result_count(op) : 0;
    encoder->op = op;
    require_op(encoder, op, layout);
    encode_op_location(encoder, op);
    emit_varint(out, (uint64_t)ir_op_table[ir_opcode(op)].opcode);
    if (layout.counts_results) {
        emit_varint(out, (uint64_t)results);
    }
    for (int i = 0; i < results; i++) {
        encode_type(encoder, out, ir_type_of(ir_result(op, i)));
    }
    if (layout.flag_count) {
        emit_varint(out, flags_of(encoder, op));
    }
    write_attributes(encoder, out, op);
    write_operands(encoder, out, op, layout);
    if (ir_region_count(op)) {
        emit_varint(out, (uint64_t)ir_region_count(op));
    }
    for (int region = 0; region < ir_region_count(op); region++) {
        write_region(encoder, out, ir_body(op, region));
    }
    for (int i = 0; i < results; i++) {
        define(encoder, ir_result(op, i));
    }
}
