// The functions of NVIDIA's libdevice. One that Tile IR lacks is built from those that it has, to
// within a few units in the last place.
#include "triton/importer.h"

#include <math.h>

typedef const struct ir_builder *builder;

static MlirValue number(builder b, MlirValue like, double value) {
    return ir_make_number(b, ir_type_of(like), value);
}

static MlirValue with(builder b, enum ir_opcode opcode, MlirValue x, double value) {
    return ir_make_binary(b, opcode, x, number(b, x, value));
}

static MlirValue test(builder b, enum ir_predicate predicate, MlirValue x, double value) {
    return ir_make_compare(b, predicate, x, number(b, x, value));
}

static MlirValue clamp(builder b, MlirValue x, double low, double high, bool keeps_nan) {
    x = ir_with(with(b, IR_MAXF, x, low), IR_ATTR_PROPAGATE_NAN, keeps_nan);
    return ir_with(with(b, IR_MINF, x, high), IR_ATTR_PROPAGATE_NAN, keeps_nan);
}

static bool is_double(MlirValue x) {
    return ir_type_of(x)->format == FORMAT_F64;
}

static MlirValue make_signbit(builder b, const MlirValue *x) {
    return test(b, IR_LESS, ir_make_bitcast(b, *x, is_double(*x) ? FORMAT_I64 : FORMAT_I32), 0);
}

static MlirValue make_copysign(builder b, const MlirValue *x) {
    MlirValue magnitude = ir_make_unary(b, IR_ABSF, x[0]);
    MlirValue is_negative = make_signbit(b, &x[1]);
    return ir_make_select(b, is_negative, ir_make_unary(b, IR_NEGF, magnitude), magnitude);
}

static MlirValue make_isnan(builder b, const MlirValue *x) {
    return ir_with(ir_make_compare(b, IR_NOT_EQUAL, *x, *x), IR_ATTR_ORDERED, false);
}

static MlirValue make_isinf(builder b, const MlirValue *x) {
    return test(b, IR_EQUAL, ir_make_unary(b, IR_ABSF, *x), INFINITY);
}

static MlirValue make_isfinite(builder b, const MlirValue *x) {
    return test(b, IR_LESS, ir_make_unary(b, IR_ABSF, *x), INFINITY);
}

static MlirValue make_trunc(builder b, const MlirValue *x) {
    MlirValue whole = ir_make_unary(b, IR_FLOOR, ir_make_unary(b, IR_ABSF, *x));
    return make_copysign(b, (MlirValue[]){whole, *x});
}

// Halves go away from zero.
static MlirValue make_round(builder b, const MlirValue *x) {
    MlirValue magnitude = ir_make_unary(b, IR_ABSF, *x);
    MlirValue whole = ir_make_unary(b, IR_FLOOR, magnitude);
    MlirValue goes_up =
        test(b, IR_GREATER_EQUAL, ir_make_binary(b, IR_SUBF, magnitude, whole), 0.5);
    whole = ir_make_select(b, goes_up, with(b, IR_ADDF, whole, 1), whole);
    return make_copysign(b, (MlirValue[]){whole, *x});
}

// From `large` up, every number is whole, so a sum with it is rounded to one.
static MlirValue make_rint(builder b, const MlirValue *x) {
    double large = is_double(*x) ? 0x1p52 : 0x1p23;
    MlirValue magnitude = ir_make_unary(b, IR_ABSF, *x);
    MlirValue whole = with(b, IR_SUBF, with(b, IR_ADDF, magnitude, large), large);
    whole = ir_make_select(b, test(b, IR_LESS, magnitude, large), whole, magnitude);
    return make_copysign(b, (MlirValue[]){whole, *x});
}

static MlirValue make_saturate(builder b, const MlirValue *x) {
    return clamp(b, *x, 0, 1, false);
}

static MlirValue make_reciprocal(builder b, const MlirValue *x) {
    return ir_make_binary(b, IR_DIVF, number(b, *x, 1), *x);
}

static MlirValue make_log10(builder b, const MlirValue *x) {
    return with(b, IR_MULF, ir_make_unary(b, IR_LOG, *x), M_LOG10E);
}

static MlirValue make_exp10(builder b, const MlirValue *x) {
    return ir_make_binary(b, IR_FPOWF, number(b, *x, 10), *x);
}

static MlirValue make_powi(builder b, const MlirValue *x) {
    return ir_make_binary(b, IR_FPOWF, x[0], ir_make_convert(b, x[1], ir_type_of(x[0])->format));
}

// Kahan's way: x over the x that 1 + x was rounded to corrects the logarithm.
static MlirValue make_log1p(builder b, const MlirValue *x) {
    MlirValue sum = with(b, IR_ADDF, *x, 1);
    MlirValue ratio = ir_make_binary(b, IR_DIVF, *x, with(b, IR_SUBF, sum, 1));
    MlirValue result = ir_make_binary(b, IR_MULF, ir_make_unary(b, IR_LOG, sum), ratio);
    result = ir_make_select(b, test(b, IR_EQUAL, sum, INFINITY), sum, result);
    return ir_make_select(b, test(b, IR_EQUAL, sum, 1), *x, result);
}

// Near 0, e^x - 1 is tanh(x / 2) * (e^x + 1), which cancels nothing.
static MlirValue make_expm1(builder b, const MlirValue *x) {
    MlirValue power = ir_make_unary(b, IR_EXP, *x);
    MlirValue half = ir_make_unary(b, IR_TANH, with(b, IR_MULF, *x, 0.5));
    MlirValue near = ir_make_binary(b, IR_MULF, half, with(b, IR_ADDF, power, 1));
    MlirValue is_near = test(b, IR_LESS, ir_make_unary(b, IR_ABSF, *x), 1);
    return ir_make_select(b, is_near, near, with(b, IR_SUBF, power, 1));
}

static MlirValue make_atan(builder b, const MlirValue *x) {
    return with(b, IR_ATAN2, *x, 1);
}

// The root of 1 - x * x.
static MlirValue other_side(builder b, MlirValue x) {
    MlirValue less = ir_make_binary(b, IR_SUBF, number(b, x, 1), x);
    return ir_make_unary(b, IR_SQRT, ir_make_binary(b, IR_MULF, less, with(b, IR_ADDF, x, 1)));
}

static MlirValue make_asin(builder b, const MlirValue *x) {
    return ir_make_binary(b, IR_ATAN2, *x, other_side(b, *x));
}

static MlirValue make_acos(builder b, const MlirValue *x) {
    return ir_make_binary(b, IR_ATAN2, other_side(b, *x), *x);
}

// tanh(x * P(x * x)), where P is a minimax fit of atanh(erf(x)) / x up to 4. From there on, an f32
// holds only 1. The error is below 3 units in the last place, beside that of tanh.
static MlirValue make_erf(builder b, const MlirValue *x) {
    static const double terms[] = {5.42122969e-09, 2.75846919e-08,  -4.79467508e-06,
                                   8.45968316e-05, -6.14838616e-04, -1.95287939e-04,
                                   0.102769867,    1.12837923};
    MlirValue near = clamp(b, *x, -4, 4, true);
    MlirValue square = ir_make_binary(b, IR_MULF, near, near);
    MlirValue sum = number(b, near, terms[0]);
    for (size_t i = 1; i < COUNT_OF(terms); i++) {
        sum = ir_make(b, IR_FMA, ir_type_of(sum), 3,
                      (MlirValue[]){sum, square, number(b, sum, terms[i])});
    }
    return ir_make_unary(b, IR_TANH, ir_make_binary(b, IR_MULF, near, sum));
}

static const struct function {
    const char *of_f32; // each name follows "__nv_"
    const char *of_f64; // NULL if that is not supported
    int arity;
    enum ir_opcode opcode; // or else:
    MlirValue (*expand)(builder b, const MlirValue *x);
} functions[] = {
    {"fabsf", "fabs", 1, IR_ABSF, NULL},
    {"floorf", "floor", 1, IR_FLOOR, NULL},
    {"ceilf", "ceil", 1, IR_CEIL, NULL},
    {"sqrtf", "sqrt", 1, IR_SQRT, NULL},
    {"fsqrt_rn", "dsqrt_rn", 1, IR_SQRT, NULL},
    {"rsqrtf", "rsqrt", 1, IR_RSQRT, NULL},
    {"expf", "exp", 1, IR_EXP, NULL},
    {"fast_expf", NULL, 1, IR_EXP, NULL},
    {"exp2f", "exp2", 1, IR_EXP2, NULL},
    {"logf", "log", 1, IR_LOG, NULL},
    {"fast_logf", NULL, 1, IR_LOG, NULL},
    {"log2f", "log2", 1, IR_LOG2, NULL},
    {"fast_log2f", NULL, 1, IR_LOG2, NULL},
    {"sinf", "sin", 1, IR_SIN, NULL},
    {"fast_sinf", NULL, 1, IR_SIN, NULL},
    {"cosf", "cos", 1, IR_COS, NULL},
    {"fast_cosf", NULL, 1, IR_COS, NULL},
    {"tanf", "tan", 1, IR_TAN, NULL},
    {"sinhf", "sinh", 1, IR_SINH, NULL},
    {"coshf", "cosh", 1, IR_COSH, NULL},
    {"tanhf", "tanh", 1, IR_TANH, NULL},
    {"atan2f", "atan2", 2, IR_ATAN2, NULL},
    {"powf", "pow", 2, IR_FPOWF, NULL},
    {"fmodf", "fmod", 2, IR_REMF, NULL},
    {"fdiv_rn", "ddiv_rn", 2, IR_DIVF, NULL},
    {"fast_fdividef", NULL, 2, IR_DIVF, NULL},
    {"fmaf", "fma", 3, IR_FMA, NULL},
    {"signbitf", "signbitd", 1, .expand = make_signbit},
    {"isnanf", "isnand", 1, .expand = make_isnan},
    {"isinff", "isinfd", 1, .expand = make_isinf},
    {"finitef", "isfinited", 1, .expand = make_isfinite},
    {"copysignf", "copysign", 2, .expand = make_copysign},
    {"truncf", "trunc", 1, .expand = make_trunc},
    {"roundf", "round", 1, .expand = make_round},
    {"llroundf", "llround", 1, .expand = make_round},
    {"rintf", "rint", 1, .expand = make_rint},
    {"nearbyintf", "nearbyint", 1, .expand = make_rint},
    {"llrintf", "llrint", 1, .expand = make_rint},
    {"saturatef", NULL, 1, .expand = make_saturate},
    {"frcp_rn", "drcp_rn", 1, .expand = make_reciprocal},
    {"log10f", "log10", 1, .expand = make_log10},
    {"exp10f", "exp10", 1, .expand = make_exp10},
    {"powif", "powi", 2, .expand = make_powi},
    {"log1pf", "log1p", 1, .expand = make_log1p},
    {"expm1f", "expm1", 1, .expand = make_expm1},
    {"atanf", "atan", 1, .expand = make_atan},
    {"asinf", "asin", 1, .expand = make_asin},
    {"acosf", "acos", 1, .expand = make_acos},
    {"erff", NULL, 1, .expand = make_erf},
};

static const struct function *find_function(const struct step *step, const char *symbol) {
    const struct ir_type *type = ir_type_of(step->tiles[0]);
    if (strncmp(symbol, "__nv_", strlen("__nv_")) != 0 || type->is_pointer ||
        type->format < FORMAT_F32) {
        return NULL;
    }
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++) {
        const char *name = type->format == FORMAT_F64 ? each->of_f64 : each->of_f32;
        if (name && strcmp(name, symbol + strlen("__nv_")) == 0 && each->arity == step->count) {
            return each;
        }
    }
    return NULL;
}

bool libdevice_call(struct importer *importer, struct step *step, const char *symbol) {
    const struct function *function = find_function(step, symbol);
    if (!function) {
        return importer_fail(importer, step->statement,
                             "Triton's op '%s' calls %s on %s, which has no counterpart in Tile IR",
                             step->statement->op, symbol,
                             format_name(ir_type_of(step->tiles[0])->format));
    }
    if (!function->expand) {
        return importer_give(
            importer, step,
            ir_make(&importer->here, function->opcode, step->type.tile, step->count, step->tiles));
    }
    struct ir_builder lowering = places_lowering(importer);
    MlirValue result = function->expand(&lowering, step->tiles);
    bool is_truth = ir_type_of(result)->format == FORMAT_I1;
    result = ir_make_convert(&lowering, result, step->type.tile->format);
    if (is_truth && ir_is(ir_definer(result), IR_EXTI)) {
        ir_with(result, IR_ATTR_SIGNEDNESS, IR_UNSIGNED);
    }
    return importer_charge(importer, step->statement, LONGEST_EXPANSION) &&
           importer_give(importer, step, result);
}

bool import_libdevice(struct importer *importer, struct step *step) {
    struct buffer symbol = {0};
    bool ok = ttir_seek(importer->file, step->statement, "symbol")
                  ? scanner_string(&importer->file->scanner, &symbol) &&
                        libdevice_call(importer, step, buffer_string(&symbol))
                  : importer_malformed(importer, step);
    buffer_free(&symbol);
    return ok;
}

bool import_erf(struct importer *importer, struct step *step) {
    return libdevice_call(importer, step, is_double(step->tiles[0]) ? "__nv_erf" : "__nv_erff");
}
