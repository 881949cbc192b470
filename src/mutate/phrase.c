#include "mutate/phrase.h"

#include "mutate/wording/code.h"
#include "mutate/wording/spelling.h"
#include "numeric/codec.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    DEEPEST_SPELLING = 2,
};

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

// What the text calls the value, unless that is only a number or a front end chose it.
static const char *written_name(struct site *site, MlirValue value) {
    const char *name = ir_value_name(value);
    return name[0] && !isdigit((unsigned char)name[0]) && !site->alignment
               ? arena_format(site->arena, "%%%s", name)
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

static const struct aligned_op *aligned(const struct site *site, MlirOperation op) {
    return alignment_op(site->alignment, op);
}

// How the source writes that operand of the op, or the value where it is none.
static struct code quote_value(struct site *site, MlirOperation user, MlirValue value) {
    const struct aligned_op *own = aligned(site, user);
    for (int i = 0; own->node && i < ir_operand_count(user); i++) {
        if (ir_same(ir_operand_at(user, i), value) && own->slots[i].node &&
            !own->slots[i].keyword) {
            struct code code = code_brief(site->arena, own->slots[i].node);
            if (code.text) {
                return code;
            }
        }
    }
    for (MlirOperation op = ir_definer(value); site->alignment; op = ir_definer(value)) {
        struct aligned_value known = alignment_value(site->alignment, value);
        struct code code = known.name ? code_atom(known.name) : code_brief(site->arena, known.node);
        if (code.text ||
            !(match_is_transparent(op) || ir_is(op, IR_EXTI) || ir_is(op, IR_TRUNCI))) {
            return code;
        }
        MlirValue unchanged = match_unchanged_operand(op);
        value = unchanged.ptr ? unchanged : ir_operand_at(op, 0);
    }
    return (struct code){0};
}

static const char *describe_value(struct site *site, MlirValue value) {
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
    if (match_is_first_trip_flag(value)) {
        return "the compiler's flag for the first trip";
    }
    MlirOperation test =
        ir_is(op, IR_IF) ? ir_definer(ir_operand_at(op, 0)) : (MlirOperation){NULL};
    if (ir_is(test, IR_CMPI) && match_is_first_trip_flag(ir_operand_at(test, 0))) {
        return "the loop counter";
    }
    if (!op.ptr) {
        return carry_of(value).loop.ptr ? "the carried value" : "the loop counter";
    }
    MlirOperation combiner = match_combiner(op);
    return arena_format(site->arena, "the %s",
                        phrase_noun(site, ir_opcode(combiner.ptr ? combiner : op)));
}

// NULL for an op that is not written between or before two operands.
static const char *symbol_of(const struct site *site, enum ir_opcode opcode) {
    return opcode == IR_DIVI && site->alignment ? "//" : words[opcode].symbol;
}

static const char *own_symbol(const struct site *site, MlirOperation op) {
    return ir_is(op, IR_CMPI) || ir_is(op, IR_CMPF)
               ? phrase_predicate((enum ir_predicate)ir_number(op, IR_ATTR_PREDICATE))
               : symbol_of(site, ir_opcode(op));
}

static struct code spell(struct site *site, MlirOperation op, const char *symbol, int depth);

// The front end's own arithmetic has no name, so it is spelled out, down to that depth.
static struct code operand_code(struct site *site, MlirOperation user, MlirValue value, int depth) {
    struct code code = quote_value(site, user, value);
    MlirOperation op = ir_definer(match_index_source(value));
    bool is_test =
        !site->alignment && ir_is(op, IR_CMPI) && ir_is(user, IR_IF) && !written_name(site, value);
    if (!code.text && depth > 0 && (is_test || aligned(site, op)->host) && own_symbol(site, op)) {
        return spell(site, op, own_symbol(site, op), depth - 1);
    }
    return code.text ? code : code_atom(describe_value(site, value));
}

const char *phrase_value(struct site *site, MlirValue value) {
    return operand_code(site, site->op, value, DEEPEST_SPELLING).text;
}

static struct code spell(struct site *site, MlirOperation op, const char *symbol, int depth) {
    struct code operands[] = {operand_code(site, op, ir_operand_at(op, 0), depth),
                              operand_code(site, op, ir_operand_at(op, 1), depth)};
    if (strcmp(operands[0].text, operands[1].text) == 0 &&
        strncmp(operands[0].text, "the ", 4) == 0 &&
        !match_same(ir_operand_at(op, 0), ir_operand_at(op, 1))) {
        operands[0].text = arena_format(site->arena, "one %s", operands[0].text + 4);
        operands[1].text = "another";
    }
    return islower((unsigned char)symbol[0])
               ? code_call(site->arena, symbol, 2, operands)
               : code_binary(site->arena, symbol, operands[0], operands[1]);
}

const char *phrase_binary(struct site *site, enum ir_opcode opcode) {
    const struct syntax *node = aligned(site, site->op)->node;
    bool is_in_module =
        syntax_is(node, SYNTAX_CALL, "maximum") || syntax_is(node, SYNTAX_CALL, "minimum");
    const char *symbol = is_in_module ? arena_format(site->arena, "%s%s",
                                                     phrase_words(site)->module, words[opcode].noun)
                                      : symbol_of(site, opcode);
    return spell(site, site->op, symbol ? symbol : phrase_name(site, opcode), DEEPEST_SPELLING)
        .text;
}

const char *phrase_op(struct site *site, MlirOperation op) {
    if (access_target(op).ptr) {
        return arena_format(site->arena, "the access to %s",
                            phrase_memory(site, access_target(op)));
    }
    if (ir_is(op, IR_OFFSET)) {
        return arena_format(site->arena, "the offset into %s",
                            phrase_memory(site, ir_result(op, 0)));
    }
    if (ir_is(op, IR_FOR) || ir_is(op, IR_LOOP) || ir_is(op, IR_CONTINUE) || ir_is(op, IR_BREAK)) {
        return "the loop";
    }
    const char *quoted = code_brief(site->arena, aligned(site, op)->node).text;
    if (quoted) {
        return quoted;
    }
    const char *symbol = own_symbol(site, op);
    if (symbol || (ir_operand_count(op) == 2 && ir_region_count(op) == 0)) {
        return spell(site, op, symbol ? symbol : phrase_name(site, ir_opcode(op)), DEEPEST_SPELLING)
            .text;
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

// Where that operand of the site stands, such as "x * 2" or "the step of the loop".
static const char *describe_use(struct site *site, int position) {
    MlirOperation op = site->op;
    enum ir_role role = ir_role_at(op, position);
    int index = position - ir_operands(op, role).first;
    const struct aligned_op *own = aligned(site, op);
    if (role == IR_STEP) {
        return "the step of the loop";
    }
    if (role == IR_INDICES) {
        return arena_format(site->arena, "index %d of %s", index, phrase_op(site, op));
    }
    if (carry_count(op) > 0) {
        const char *name =
            alignment_value(site->alignment, carry_argument((struct carry){op, index})).name;
        return name ? arena_format(site->arena, "the first value of %s", name)
                    : "what is carried into the loop";
    }
    if (ir_is(op, IR_CONTINUE) || ir_is(op, IR_BREAK)) {
        return ir_is(op, IR_BREAK) ? "what is carried out of the loop"
                                   : "what is carried to the next trip";
    }
    // A factor of a multiply-add may be written in an earlier statement.
    const struct syntax *operand = own->product ? own->slots[position].node : NULL;
    const char *user = operand ? code_brief(site->arena, operand->parent).text : NULL;
    return user ? user : phrase_op(site, op);
}

const char *phrase_new_constant(struct site *site, int position, uint64_t bits) {
    const struct aligned_op *own = aligned(site, site->op);
    struct slot slot = own->node ? own->slots[position] : (struct slot){0};
    enum format format = ir_type_of(site_operand(site, position))->format;
    uint64_t sign = slot.is_negated ? UINT64_C(1) << (format_bits(format) - 1) : 0;
    uint64_t old = 0;
    match_bits(site_operand(site, position), &old);
    if (spelling_is_unsigned(slot.node, site_operand(site, position))) {
        return arena_format(site->arena, "%s becomes %s in %s", slot.node->word,
                            spelling_unsigned(site->arena, bits & format_mask(format)).text,
                            describe_use(site, position));
    }
    const char *subject = phrase_number(site, format, old ^ sign);
    const char *name =
        syntax_is_literal(slot.node) ? NULL : code_brief(site->arena, slot.node).text;
    if (name) {
        subject = arena_format(site->arena, "%s, which is %s,", name, subject);
    }
    return arena_format(site->arena, "%s becomes %s in %s", subject,
                        phrase_number(site, format, bits ^ sign), describe_use(site, position));
}
