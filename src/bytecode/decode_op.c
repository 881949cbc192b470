#include "bytecode/decoder.h"

#include <inttypes.h>

static void read_op(struct decoder *decoder, struct cursor *in, MlirBlock block, int nesting);

MlirOperation decode_build(struct decoder *decoder, const struct cursor *at, MlirBlock block,
                           const struct ir_location *location, const struct ir_draft *draft) {
    if (++decoder->op_count > IR_MAX_OPS) {
        cursor_fail(at, "the module has more than %d ops", IR_MAX_OPS);
    }
    struct ir_builder builder = {decoder->context, block, {NULL}, location};
    return cursor_ok(at) ? ir_build(&builder, draft) : (MlirOperation){NULL};
}

static void define(struct decoder *decoder, const struct cursor *at, MlirValue value) {
    if (++decoder->value_count > BYTECODE_MAX_VALUES) {
        cursor_fail(at, "the module has more than %d values", BYTECODE_MAX_VALUES);
    }
    LIST_ADD(&decoder->arena, decoder->values, value);
}

void decode_arguments(struct decoder *decoder, struct cursor *in, MlirBlock block, size_t most) {
    size_t count = cursor_bounded(in, most, "the number of arguments");
    for (size_t i = 0; i < count; i++) {
        const struct ir_type *type = decode_type(decoder, in);
        if (!cursor_ok(in)) {
            return;
        }
        define(decoder, in, ir_add_argument(block, type));
    }
}

static enum ir_opcode read_opcode(struct decoder *decoder, struct cursor *in) {
    struct cursor start = *in;
    uint64_t number = cursor_varint(in);
    enum ir_opcode opcode = 0;
    while (opcode < IR_OPCODE_COUNT && (uint64_t)ir_op_table[opcode].opcode != number) {
        opcode++;
    }
    if (opcode == IR_OPCODE_COUNT) {
        cursor_fail(&start, "opcode 0x%" PRIX64 " is no public op of Tile IR 13.%d", number,
                    decoder->version);
    } else if (opcode == IR_MODULE || opcode == IR_ENTRY || opcode == IR_GLOBAL) {
        cursor_fail(&start, "'%s' cannot stand inside an entry", ir_op_table[opcode].mnemonic);
    } else {
        decode_require(decoder, &start, ir_op_table[opcode].since, ir_op_table[opcode].mnemonic);
    }
    return opcode;
}

// Returns how many results have a number in the file.
static int read_results(struct decoder *decoder, struct cursor *in, struct op_layout layout,
                        struct ir_draft *draft) {
    const struct ir_op_info *info = &ir_op_table[draft->opcode];
    int expected = layout.has_tokens ? info->results : 0;
    int count = expected;
    if (layout.counts_results) {
        count = (int)cursor_bounded(in, IR_MAX_RESULTS, "the number of results");
    }
    if (expected != IR_ANY_RESULTS && count != expected) {
        cursor_fail(in, "'%s' has %d results, not %d", info->mnemonic, expected, count);
    }
    for (int i = 0; i < count && cursor_ok(in); i++) {
        ir_draft_result(draft, decode_type(decoder, in));
    }
    if (!layout.has_tokens && cursor_ok(in)) {
        ir_draft_result(draft, ir_type_token(decoder->context));
    }
    return count;
}

static bool take_flag(uint64_t *flags) {
    bool is_set = *flags & 1;
    *flags >>= 1;
    return is_set;
}

static void read_attributes(struct decoder *decoder, struct cursor *in, uint64_t *flags,
                            struct ir_draft *draft) {
    for (const struct ir_attr_use *use = ir_op_table[draft->opcode].attrs; use->attr; use++) {
        if (use->since > decoder->version || (encoding_is_flagged(use) && !take_flag(flags))) {
            continue;
        }
        draft->attrs[use->attr] = ir_attr_table[use->attr].kind == IR_KIND_FLAG
                                      ? ir_number_attr(decoder->context, true)
                                      : decode_attribute(decoder, in, use->attr, draft);
    }
}

static void read_operand(struct decoder *decoder, struct cursor *in, enum ir_role role,
                         struct ir_draft *draft) {
    uint64_t number = cursor_varint(in);
    if (number >= decoder->values.count) {
        cursor_fail(in, "'%s' uses value %" PRIu64 ", which is not defined here",
                    ir_op_table[draft->opcode].mnemonic, number);
    } else if (draft->operand_count == IR_MAX_OPERANDS) {
        cursor_fail(in, "an op has more than %d operands", IR_MAX_OPERANDS);
    } else {
        ir_draft_add(draft, role, decoder->values.items[number]);
    }
}

static uint64_t read_operand_count(struct cursor *in) {
    return cursor_bounded(in, IR_MAX_OPERANDS, "the number of operands");
}

// What one count of all the operands leaves for the variadic role.
static uint64_t read_variadic_share(struct cursor *in, const struct ir_op_info *info) {
    uint64_t fixed = 0;
    for (const enum ir_role *role = info->roles; *role; role++) {
        fixed += !ir_role_is_variadic(*role);
    }
    uint64_t total = read_operand_count(in);
    if (total < fixed) {
        cursor_fail(in, "'%s' needs at least %" PRIu64 " operands", info->mnemonic, fixed);
        return 0;
    }
    return total - fixed;
}

static void read_operands(struct decoder *decoder, struct cursor *in, struct op_layout layout,
                          uint64_t flags, struct ir_draft *draft) {
    const struct ir_op_info *info = &ir_op_table[draft->opcode];
    uint64_t share = layout.counts_operands ? read_variadic_share(in, info) : 0;
    for (const enum ir_role *role = info->roles; *role; role++) {
        uint64_t count = 1;
        if (ir_role_is_variadic(*role)) {
            count = layout.counts_operands ? share : read_operand_count(in);
        } else if (ir_role_is_optional(*role)) {
            count = take_flag(&flags);
        }
        for (uint64_t i = 0; i < count; i++) {
            read_operand(decoder, in, *role, draft);
        }
    }
}

static void read_region(struct decoder *decoder, struct cursor *in, MlirOperation op, int region,
                        int nesting) {
    MlirBlock block = ir_body(op, region);
    if (nesting > IR_MAX_NESTING) {
        cursor_fail(in, "regions nest more than %d deep", IR_MAX_NESTING);
    }
    if (cursor_bounded(in, 1, "the number of blocks in a region") == 0) {
        if (!ir_is(op, IR_IF) || region == 0) {
            cursor_fail(in, "'%s' has an empty region", ir_mnemonic(op));
        }
        struct ir_draft yield = {.opcode = IR_YIELD};
        decode_build(decoder, in, block, ir_location_of(op), &yield);
        return;
    }
    size_t outer_values = decoder->values.count;
    decode_arguments(decoder, in, block, IR_MAX_OPERANDS);
    uint64_t count = cursor_bounded(in, IR_MAX_OPS, "the number of ops in a block");
    for (uint64_t i = 0; i < count && cursor_ok(in); i++) {
        read_op(decoder, in, block, nesting);
    }
    decoder->values.count = outer_values;
}

static void read_op(struct decoder *decoder, struct cursor *in, MlirBlock block, int nesting) {
    struct ir_draft draft = {.opcode = read_opcode(decoder, in)};
    if (!cursor_ok(in)) {
        return;
    }
    const struct ir_location *location = decode_location(decoder);
    struct op_layout layout = encoding_layout(draft.opcode, decoder->version);
    int numbered_results = read_results(decoder, in, layout, &draft);
    uint64_t flags = 0;
    if (layout.flag_count) {
        flags = cursor_bounded(in, (1U << layout.flag_count) - 1, "the flags field of an op");
    }
    read_attributes(decoder, in, &flags, &draft);
    read_operands(decoder, in, layout, flags, &draft);
    MlirOperation op = decode_build(decoder, in, block, location, &draft);
    if (!op.ptr) {
        return;
    }
    int regions = ir_region_count(op);
    if (regions && cursor_varint(in) != (uint64_t)regions) {
        cursor_fail(in, "'%s' must have %d regions", ir_mnemonic(op), regions);
    }
    for (int region = 0; region < regions; region++) {
        read_region(decoder, in, op, region, nesting + 1);
    }
    for (int i = 0; i < numbered_results; i++) {
        define(decoder, in, ir_result(op, i));
    }
}

void decode_body(struct decoder *decoder, struct cursor *in, MlirBlock block) {
    while (cursor_ok(in) && cursor_left(in)) {
        read_op(decoder, in, block, 1);
    }
}
