#include "mutate/phrase.h"

#include "numeric/codec.h"

#include <ctype.h>
#include <inttypes.h>

static const struct {
    const char *noun;
    const char *symbol; // between the operands, or before them if it is a word
} words[IR_OPCODE_COUNT] = {
    [IR_ADDF] = {"sum", "+"},
    [IR_ADDI] = {"sum", "+"},
    [IR_SUBF] = {"difference", "-"},
    [IR_SUBI] = {"difference", "-"},
    [IR_MULF] = {"product", "*"},
    [IR_MULI] = {"product", "*"},
    [IR_DIVF] = {"quotient", "/"},
    [IR_DIVI] = {"quotient", "/"},
    [IR_REMF] = {"remainder", "%"},
    [IR_REMI] = {"remainder", "%"},
    [IR_MAXF] = {"maximum", "max"},
    [IR_MAXI] = {"maximum", "max"},
    [IR_MINF] = {"minimum", "min"},
    [IR_MINI] = {"minimum", "min"},
    [IR_ANDI] = {"and", "&"},
    [IR_ORI] = {"or", "|"},
    [IR_XORI] = {"xor", "^"},
    [IR_SHLI] = {"shift", "<<"},
    [IR_SHRI] = {"shift", ">>"},
    [IR_FPOWF] = {"power", "pow"},
    [IR_FMA] = {"multiply-add", NULL},
    [IR_MMAF] = {"matrix product", "@"},
    [IR_MMAI] = {"matrix product", "@"},
    [IR_MMAF_SCALED] = {"matrix product", "@"},
    [IR_CMPF] = {"comparison", NULL},
    [IR_CMPI] = {"comparison", NULL},
    [IR_SELECT] = {"selection", NULL},
    [IR_REDUCE] = {"reduction", NULL},
    [IR_ABSF] = {"magnitude", NULL},
    [IR_ABSI] = {"magnitude", NULL},
    [IR_EXP] = {"exponential", NULL},
    [IR_SQRT] = {"root", NULL},
    [IR_RSQRT] = {"reciprocal root", NULL},
    [IR_ATOMIC_CAS_TKO] = {"old value", NULL},
    [IR_ATOMIC_RMW_TKO] = {"old value", NULL},

    [IR_FOR] = {"loop's result", NULL},
    [IR_LOOP] = {"loop's result", NULL},
    [IR_IF] = {"branch's result", NULL},
    [IR_GET_INDEX_SPACE_SHAPE] = {"tile count", NULL},
    [IR_GET_TENSOR_SHAPE] = {"extent", NULL},
    [IR_GET_NUM_TILE_BLOCKS] = {"block count", NULL},
};

const char *phrase_name(const struct site *site, enum ir_opcode opcode) {
    return vocabulary_op(phrase_words(site), opcode);
}

const char *phrase_format(const struct site *site, enum format format) {
    return phrase_words(site)->format_name(format);
}

const char *phrase_noun(const struct site *site, enum ir_opcode opcode) {
    return words[opcode].noun ? words[opcode].noun : phrase_name(site, opcode);
}

const char *phrase_number(struct site *site, enum format format, uint64_t bits) {
    return format_is_float(format)
               ? arena_format(site->arena, "%g", codec_decode(format, bits))
               : arena_format(site->arena, "%" PRId64, format_signed(format, bits));
}

const char *phrase_predicate(enum ir_predicate predicate) {
    return (const char *[]){"==", "!=", "<", "<=", ">", ">="}[predicate];
}

const char *phrase_key(struct site *site, int number) {
    return arena_format(site->arena, "%d", number);
}

// What the text calls the value, unless that is only a number.
static const char *written_name(struct site *site, MlirValue value) {
    const char *name = ir_value_name(value);
    return name[0] && !isdigit((unsigned char)name[0]) ? arena_format(site->arena, "%%%s", name)
                                                       : NULL;
}

const char *phrase_memory(struct site *site, MlirValue target) {
    const struct subject_buffer *buffer = site_buffer(site, target);
    MlirValue root = access_root(target);
    if (buffer) {
        return buffer->name;
    }
    if (ir_is(ir_definer(root), IR_GET_GLOBAL)) {
        return arena_format(site->arena, "@%s", ir_string(ir_definer(root), IR_ATTR_NAME).data);
    }
    const char *name = root.ptr ? written_name(site, root) : NULL;
    return name ? name : "memory";
}

const char *phrase_value(struct site *site, MlirValue value) {
    uint64_t bits;
    if (match_bits(value, &bits)) {
        return phrase_number(site, ir_type_of(value)->format, bits);
    }
    value = match_index_source(value);
    if (ir_is(ir_definer(value), IR_ITOF)) {
        value = match_index_source(ir_operand_at(ir_definer(value), 0));
    }
    MlirOperation op = ir_definer(value);
    const struct subject_operand *operand = parameter_operand(site->launch, value);
    const char *name = operand ? operand->name : written_name(site, value);
    if (name) {
        return name;
    }
    if (access_is_load(op)) {
        return phrase_memory(site, access_target(op));
    }
    if (ir_is(op, IR_GET_TILE_BLOCK_ID)) {
        return phrase_words(site)->block_ids[ir_value_index(value)];
    }
    if (ir_is(op, IR_IOTA)) {
        return phrase_words(site)->lane_number;
    }
    if ((ir_is(op, IR_FTOI) || ir_is(op, IR_ITOF)) && phrase_words(site)->converted) {
        return phrase_words(site)->converted;
    }
    if (!op.ptr) {
        return carry_of(value).loop.ptr ? "the carried value" : "the loop counter";
    }
    MlirOperation combiner = match_combiner(op);
    return arena_format(site->arena, "the %s",
                        phrase_noun(site, ir_opcode(combiner.ptr ? combiner : op)));
}

static const char *spell(struct site *site, const char *symbol, MlirValue lhs, MlirValue rhs) {
    const char *left = phrase_value(site, lhs);
    const char *right = phrase_value(site, rhs);
    return symbol[0] >= 'a' && symbol[0] <= 'z'
               ? arena_format(site->arena, "%s(%s, %s)", symbol, left, right)
               : arena_format(site->arena, "%s %s %s", left, symbol, right);
}

const char *phrase_binary(struct site *site, enum ir_opcode opcode, MlirValue lhs, MlirValue rhs) {
    const char *symbol = words[opcode].symbol;
    return spell(site, symbol ? symbol : phrase_name(site, opcode), lhs, rhs);
}

const char *phrase_op(struct site *site, MlirOperation op) {
    if (access_target(op).ptr) {
        return arena_format(site->arena, "the access to %s",
                            phrase_memory(site, access_target(op)));
    }
    if (ir_is(op, IR_FOR) || ir_is(op, IR_LOOP) || ir_is(op, IR_CONTINUE) || ir_is(op, IR_BREAK)) {
        return "the loop";
    }
    if (ir_is(op, IR_CMPI) || ir_is(op, IR_CMPF)) {
        return spell(site, phrase_predicate((enum ir_predicate)ir_number(op, IR_ATTR_PREDICATE)),
                     ir_operand_at(op, 0), ir_operand_at(op, 1));
    }
    if ((ir_operand_count(op) == 2 && ir_region_count(op) == 0) || words[ir_opcode(op)].symbol) {
        return phrase_binary(site, ir_opcode(op), ir_operand_at(op, 0), ir_operand_at(op, 1));
    }
    MlirOperation combiner = match_combiner(op);
    if (combiner.ptr) {
        return arena_format(site->arena, "the %s%s of %s", ir_is(op, IR_SCAN) ? "running " : "",
                            phrase_noun(site, ir_opcode(combiner)),
                            phrase_value(site, ir_operand_at(op, 0)));
    }
    if (ir_operand_count(op) == 1) {
        return arena_format(site->arena, "%s(%s)", phrase_name(site, ir_opcode(op)),
                            phrase_value(site, ir_operand_at(op, 0)));
    }
    return arena_format(site->arena, "the %s", phrase_noun(site, ir_opcode(op)));
}
