#include "mutate/wording/spelling.h"

#include "mutate/match.h"
#include "numeric/codec.h"
#include "subject/element.h"

#include <inttypes.h>
#include <math.h>

// clang-format off
#define OPERATOR(what, how) {.symbol = (what), .function = (how)}
#define FUNCTION(how) {.function = (how)}
#define BUILTIN(what, how) {.function = (how), .builtin = (what)}
// clang-format on

static const struct spelling plain[IR_OPCODE_COUNT] = {
    [IR_ADDF] = OPERATOR("+", "add"),
    [IR_ADDI] = OPERATOR("+", "add"),
    [IR_FMA] = OPERATOR("+", "add"),
    [IR_SUBF] = OPERATOR("-", "sub"),
    [IR_SUBI] = OPERATOR("-", "sub"),
    [IR_MULF] = OPERATOR("*", "mul"),
    [IR_MULI] = OPERATOR("*", "mul"),
    [IR_DIVF] = OPERATOR("/", "truediv"),
    [IR_DIVI] = OPERATOR("//", "floordiv"),
    [IR_REMF] = OPERATOR("%", "mod"),
    [IR_REMI] = OPERATOR("%", "mod"),
    [IR_FPOWF] = OPERATOR("**", "pow"),
    [IR_ANDI] = OPERATOR("&", "bitwise_and"),
    [IR_ORI] = OPERATOR("|", "bitwise_or"),
    [IR_XORI] = OPERATOR("^", "bitwise_xor"),
    [IR_SHLI] = OPERATOR("<<", "bitwise_lshift"),
    [IR_SHRI] = OPERATOR(">>", "bitwise_rshift"),
    [IR_NEGF] = OPERATOR("-", "negative"),
    [IR_NEGI] = OPERATOR("-", "negative"),
    [IR_MAXF] = BUILTIN("max", "maximum"),
    [IR_MAXI] = BUILTIN("max", "maximum"),
    [IR_MINF] = BUILTIN("min", "minimum"),
    [IR_MINI] = BUILTIN("min", "minimum"),
    [IR_ABSF] = BUILTIN("abs", "abs"),
    [IR_ABSI] = BUILTIN("abs", "abs"),
    [IR_CEIL] = FUNCTION("ceil"),
    [IR_FLOOR] = FUNCTION("floor"),
    [IR_SQRT] = FUNCTION("sqrt"),
    [IR_RSQRT] = FUNCTION("rsqrt"),
    [IR_EXP] = FUNCTION("exp"),
    [IR_EXP2] = FUNCTION("exp2"),
    [IR_LOG] = FUNCTION("log"),
    [IR_LOG2] = FUNCTION("log2"),
    [IR_SIN] = FUNCTION("sin"),
    [IR_COS] = FUNCTION("cos"),
    [IR_TAN] = FUNCTION("tan"),
    [IR_SINH] = FUNCTION("sinh"),
    [IR_COSH] = FUNCTION("cosh"),
    [IR_TANH] = FUNCTION("tanh"),
    [IR_ATAN2] = FUNCTION("atan2"),
    [IR_SELECT] = FUNCTION("where"),
    [IR_MMAF] = OPERATOR("@", "mma"),
    [IR_MMAI] = OPERATOR("@", "mma"),
    [IR_LOAD_PTR_TKO] = FUNCTION("gather"),
    [IR_STORE_PTR_TKO] = FUNCTION("scatter"),
    [IR_LOAD_VIEW_TKO] = FUNCTION("load"),
    [IR_STORE_VIEW_TKO] = FUNCTION("store"),
};

// Where Triton differs.
static const struct spelling low_level[IR_OPCODE_COUNT] = {
    [IR_OFFSET] = OPERATOR("+", "add"),   [IR_FPOWF] = FUNCTION("pow"),
    [IR_MMAF] = FUNCTION("dot"),          [IR_MMAI] = FUNCTION("dot"),
    [IR_LOAD_PTR_TKO] = FUNCTION("load"), [IR_STORE_PTR_TKO] = FUNCTION("store"),
};

static const struct spelling comparisons[] = {
    [IR_EQUAL] = OPERATOR("==", "equal"),    [IR_NOT_EQUAL] = OPERATOR("!=", "not_equal"),
    [IR_LESS] = OPERATOR("<", "less"),       [IR_LESS_EQUAL] = OPERATOR("<=", "less_equal"),
    [IR_GREATER] = OPERATOR(">", "greater"), [IR_GREATER_EQUAL] = OPERATOR(">=", "greater_equal"),
};

static const char *fold_name(MlirOperation op) {
    bool is_scan = ir_is(op, IR_SCAN);
    switch (ir_opcode(match_combiner(op))) {
    case IR_ADDF:
    case IR_ADDI:
        return is_scan ? "cumsum" : "sum";
    case IR_MULF:
    case IR_MULI:
        return is_scan ? "cumprod" : "prod";
    case IR_MAXF:
    case IR_MAXI:
        return is_scan ? NULL : "max";
    case IR_MINF:
    case IR_MINI:
        return is_scan ? NULL : "min";
    default:
        return NULL;
    }
}

struct spelling spelling_of(const struct vocabulary *vocabulary, MlirOperation op) {
    if (op.ptr && vocabulary->is_low_level && low_level[ir_opcode(op)].function) {
        return low_level[ir_opcode(op)];
    }
    if (ir_is(op, IR_CMPI) || ir_is(op, IR_CMPF)) {
        return comparisons[ir_number(op, IR_ATTR_PREDICATE)];
    }
    if (ir_is(op, IR_REDUCE) || ir_is(op, IR_SCAN)) {
        return (struct spelling)FUNCTION(fold_name(op));
    }
    if (ir_is(op, IR_DIVI) && ir_number(op, IR_ATTR_ROUNDING) == ROUND_POSITIVE_INF) {
        return (struct spelling)FUNCTION("cdiv");
    }
    return op.ptr ? plain[ir_opcode(op)] : (struct spelling){0};
}

static bool is_spelled(struct spelling spelling, int operands, const struct syntax *node) {
    if (node->kind != SYNTAX_CALL) {
        return spelling.symbol &&
               syntax_is(node, operands == 1 ? SYNTAX_UNARY : SYNTAX_BINARY, spelling.symbol);
    }
    if (spelling.builtin && syntax_is(node->children.items[0], SYNTAX_NAME, spelling.builtin)) {
        return node->children.count == (size_t)operands + 1;
    }
    return spelling.function && strcmp(node->word, spelling.function) == 0;
}

bool spelling_fits(const struct vocabulary *vocabulary, MlirOperation op,
                   const struct syntax *node) {
    if (vocabulary->is_low_level && ir_is(op, IR_FMA)) {
        return false; // Triton fuses nothing before TTIR
    }
    return op.ptr && (is_spelled(spelling_of(vocabulary, op), ir_operand_count(op), node) ||
                      (ir_is(op, IR_FMA) && is_spelled(plain[IR_SUBF], 2, node)));
}

static bool is_plain(MlirOperation op) {
    int64_t rounding = ir_number(op, IR_ATTR_ROUNDING);
    return (rounding == IR_ABSENT || ir_is(op, IR_DIVI) ||
            rounding == ir_find_attr_use(ir_opcode(op), IR_ATTR_ROUNDING)->fallback) &&
           ir_number(op, IR_ATTR_FLUSH) <= 0 && ir_number(op, IR_ATTR_PROPAGATE_NAN) <= 0;
}

// Of Python's comparisons only != holds for a NaN. One that differs there is the other's negation.
static struct code write_comparison(struct arena *arena, MlirOperation op,
                                    const struct code *operands) {
    static const enum ir_predicate opposites[] = {
        [IR_EQUAL] = IR_NOT_EQUAL,    [IR_NOT_EQUAL] = IR_EQUAL,    [IR_LESS] = IR_GREATER_EQUAL,
        [IR_LESS_EQUAL] = IR_GREATER, [IR_GREATER] = IR_LESS_EQUAL, [IR_GREATER_EQUAL] = IR_LESS,
    };
    int64_t predicate = ir_number(op, IR_ATTR_PREDICATE);
    if (ir_is(op, IR_CMPI) || ir_number(op, IR_ATTR_ORDERED) == (predicate != IR_NOT_EQUAL)) {
        return code_binary(arena, comparisons[predicate].symbol, operands[0], operands[1]);
    }
    const char *opposite = comparisons[opposites[predicate]].symbol;
    return predicate >= IR_LESS
               ? code_unary(arena, "~", code_binary(arena, opposite, operands[0], operands[1]))
               : (struct code){0};
}

static struct code write_conversion(struct arena *arena, const struct vocabulary *vocabulary,
                                    MlirOperation op, struct code operand) {
    const char *text = code_operand(arena, operand, PRECEDENCE_ATOM);
    const char *type = arena_format(arena, "%s%s", vocabulary->module,
                                    vocabulary->format_name(ir_type_of(ir_result(op, 0))->format));
    if (text && ir_is(op, IR_BITCAST) && !vocabulary->is_low_level) {
        return code_atom(
            arena_format(arena, "ct.bitcast(%s, %s)", code_text(arena, operand), type));
    }
    return code_atom(text ? arena_format(arena, "%s.%s(%s%s)", text, vocabulary->cast, type,
                                         ir_is(op, IR_BITCAST) ? ", bitcast=True" : "")
                          : NULL);
}

static const char *module_of(const struct vocabulary *vocabulary, enum ir_opcode opcode) {
    bool is_in_libdevice = opcode == IR_TAN || opcode == IR_SINH || opcode == IR_COSH ||
                           opcode == IR_TANH || opcode == IR_ATAN2 || opcode == IR_FPOWF;
    return vocabulary->is_low_level && is_in_libdevice ? "libdevice." : vocabulary->module;
}

struct code spelling_write(struct arena *arena, const struct vocabulary *vocabulary,
                           MlirOperation op, const struct code *operands,
                           const struct syntax *like) {
    struct spelling spelling = spelling_of(vocabulary, op);
    int count = ir_operand_count(op);
    if (!ir_has_trait(op, IR_TRAIT_LANEWISE) || ir_is(op, IR_FMA) || !is_plain(op)) {
        return (struct code){0};
    }
    switch (ir_opcode(op)) {
    case IR_CMPI:
    case IR_CMPF:
        return write_comparison(arena, op, operands);
    case IR_FTOF:
    case IR_EXTI:
    case IR_TRUNCI:
    case IR_BITCAST:
        return write_conversion(arena, vocabulary, op, operands[0]);
    case IR_NEGF:
    case IR_NEGI:
        return code_negated(operands[0]);
    case IR_XORI:
        if (match_number(ir_operand_at(op, 1)) == -1) {
            return code_unary(arena, "~", operands[0]);
        }
        break;
    default:
        break;
    }
    if (spelling.symbol) {
        return code_binary(arena, spelling.symbol, operands[0], operands[1]);
    }
    if (spelling.builtin && syntax_is(like, SYNTAX_CALL, NULL) &&
        like->children.items[0]->kind == SYNTAX_NAME) {
        return code_call(arena, spelling.builtin, count, operands);
    }
    return spelling.function
               ? code_call(arena,
                           arena_format(arena, "%s%s", module_of(vocabulary, ir_opcode(op)),
                                        spelling.function),
                           count, operands)
               : (struct code){0};
}

// The fewest digits that read back as the same number of that format.
static const char *write_magnitude(struct arena *arena, enum format format, double magnitude) {
    if (!isfinite(magnitude)) {
        return isnan(magnitude) ? "math.nan" : "math.inf";
    }
    if (magnitude == floor(magnitude) && magnitude < 1e9) {
        return arena_format(arena, "%.1f", magnitude);
    }
    for (int digits = 1;; digits++) {
        const char *text = arena_format(arena, "%.*g", digits, magnitude);
        if (codec_round(format, strtod(text, NULL), ROUND_NEAREST_EVEN) == magnitude) {
            return text;
        }
    }
}

struct code spelling_number(struct arena *arena, enum format format, uint64_t bits) {
    if (format == FORMAT_I1) {
        return code_atom(bits ? "True" : "False");
    }
    struct code code;
    if (format_is_float(format)) {
        double number = codec_decode(format, bits);
        code = code_atom(write_magnitude(arena, format, fabs(number)));
        code.is_negative = signbit(number) && !isnan(number);
    } else {
        int64_t number = format_signed(format, bits);
        code = code_atom(arena_format(arena, "%" PRIu64, number < 0 ? -(uint64_t)number : bits));
        code.is_negative = number < 0;
    }
    return code;
}

bool spelling_is_unsigned(const struct syntax *node, MlirValue constant) {
    return syntax_is(node, SYNTAX_NUMBER, NULL) && !ir_type_is_float(ir_type_of(constant)) &&
           ir_type_of(constant)->format != FORMAT_I1 && match_number(constant) < 0;
}

struct code spelling_unsigned(struct arena *arena, uint64_t bits) {
    return code_atom(arena_format(arena, "%" PRIu64, bits));
}

struct code spelling_padding(enum ir_padding padding) {
    static const char *const modes[IR_PADDING_COUNT] = {
        "ct.PaddingMode.UNDETERMINED", "ct.PaddingMode.ZERO",    "ct.PaddingMode.NEG_ZERO",
        "ct.PaddingMode.NAN",          "ct.PaddingMode.POS_INF", "ct.PaddingMode.NEG_INF",
    };
    return code_atom(modes[padding]);
}
