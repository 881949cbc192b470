// The prover fails closed: this allow-list names what it models, so whatever is added to the IR
// gives no proofs until it is added here too. An attribute that an op leaves out needs no entry,
// since Tile IR gives each new one a default that keeps the op's older meaning.
//
// To list an attribute, make its translation put it into the term, into an event's signature or
// into a condition for undefined behaviour, and check each rewrite rule of that op against it. Only
// hints, the producer and the names of the module and its entries are listed and then ignored.
#include "prove/translate/known.h"

#include "ir/walk.h"

_Static_assert(IR_NO_OP < 127 && IR_ATTR_COUNT <= 64, "each needs a bit of a set");

#define OP(name) ((wide)1 << IR_##name)
#define ATTR(name) ((uint64_t)1 << IR_ATTR_##name)
#define MODE(name) (1u << ROUND_##name)
#define ELEMENT(name) (1u << FORMAT_##name)
#define DIRECTED (MODE(ZERO) | MODE(NEGATIVE_INF) | MODE(POSITIVE_INF))
#define IEEE (MODE(NEAREST_EVEN) | DIRECTED)
#define MEMORY (ATTR(ORDER) | ATTR(SCOPE))

static const struct known_ops table[] = {
    {OP(CONSTANT), translate_source, .attrs = ATTR(VALUE)},
    {OP(IOTA) | OP(GET_TILE_BLOCK_ID) | OP(GET_NUM_TILE_BLOCKS), .translate = translate_source},
    {OP(RESHAPE) | OP(BROADCAST) | OP(EXTRACT) | OP(INSERT), .translate = translate_shape},
    {OP(PERMUTE), translate_shape, .attrs = ATTR(PERMUTATION)},
    {OP(CAT), translate_shape, .attrs = ATTR(DIM)},
    {OP(PACK) | OP(UNPACK), .translate = translate_packing},

    {OP(SELECT) | OP(OFFSET) | OP(ABSI) | OP(MULHII) | OP(ANDI) | OP(ORI) | OP(XORI) | OP(BITCAST) |
         OP(INT_TO_PTR) | OP(PTR_TO_INT) | OP(PTR_TO_PTR) | OP(ABSF) | OP(NEGF) | OP(CEIL) |
         OP(FLOOR) | OP(REMF) | OP(LOG) | OP(LOG2) | OP(SIN) | OP(COS) | OP(TAN) | OP(SINH) |
         OP(COSH) | OP(ATAN2) | OP(FPOWF) | OP(FPOWI),
     .translate = translate_lanewise},
    {OP(NEGI) | OP(ADDI) | OP(SUBI) | OP(MULI) | OP(SHLI) | OP(TRUNCI), translate_lanewise,
     .attrs = ATTR(OVERFLOW)},
    {OP(REMI) | OP(MAXI) | OP(MINI) | OP(SHRI) | OP(EXTI), translate_lanewise,
     .attrs = ATTR(SIGNEDNESS)},
    {OP(DIVI), translate_lanewise, ATTR(SIGNEDNESS) | ATTR(ROUNDING), DIRECTED},
    {OP(CMPI), translate_lanewise, .attrs = ATTR(PREDICATE) | ATTR(SIGNEDNESS)},
    {OP(CMPF), translate_lanewise, .attrs = ATTR(PREDICATE) | ATTR(ORDERED)},
    {OP(ADDF) | OP(SUBF) | OP(MULF) | OP(FMA), translate_lanewise, ATTR(ROUNDING) | ATTR(FLUSH),
     IEEE},
    {OP(DIVF) | OP(SQRT), translate_lanewise, ATTR(ROUNDING) | ATTR(FLUSH),
     IEEE | MODE(APPROX) | MODE(FULL)},
    {OP(EXP) | OP(TANH), translate_lanewise, ATTR(ROUNDING), MODE(APPROX) | MODE(FULL)},
    {OP(EXP2) | OP(RSQRT), translate_lanewise, .attrs = ATTR(FLUSH)},
    {OP(MAXF) | OP(MINF), translate_lanewise, .attrs = ATTR(PROPAGATE_NAN) | ATTR(FLUSH)},
    {OP(FTOF), translate_lanewise, ATTR(ROUNDING), IEEE | MODE(NEAREST_AWAY)},
    {OP(ITOF), translate_lanewise, ATTR(SIGNEDNESS) | ATTR(ROUNDING), MODE(NEAREST_EVEN)},
    {OP(FTOI), translate_lanewise, ATTR(SIGNEDNESS) | ATTR(ROUNDING) | ATTR(SATURATING),
     MODE(INT_TO_ZERO)},

    {OP(REDUCE), translate_reduction, .attrs = ATTR(DIM) | ATTR(IDENTITIES)},
    {OP(SCAN), translate_reduction, .attrs = ATTR(DIM) | ATTR(IDENTITIES) | ATTR(REVERSE)},
    {OP(MMAF), translate_product, .attrs = ATTR(FAST_ACC)},
    {OP(MMAI), translate_product, .attrs = ATTR(SIGNEDNESS) | ATTR(RHS_SIGNEDNESS)},
    {OP(MMAF_SCALED), .translate = translate_product},

    {OP(GET_GLOBAL), translate_address, .attrs = ATTR(NAME)},
    {OP(ALLOCA), translate_address, .attrs = ATTR(ELEMENTS) | ATTR(ALIGNMENT) | ATTR(SHARED)},
    {OP(ASSUME), translate_alias, .attrs = ATTR(ASSUMPTION)},
    {OP(MAKE_TENSOR_VIEW), .translate = translate_tensor_view},
    {OP(MAKE_PARTITION_VIEW) | OP(MAKE_STRIDED_VIEW) | OP(MAKE_GATHER_SCATTER_VIEW),
     .translate = translate_alias},
    {OP(GET_TENSOR_SHAPE) | OP(GET_INDEX_SPACE_SHAPE), .translate = translate_shape_query},
    {OP(LOAD_PTR_TKO) | OP(STORE_PTR_TKO), translate_access, .attrs = MEMORY | ATTR(HINTS)},
    {OP(LOAD_VIEW_TKO) | OP(STORE_VIEW_TKO), translate_access,
     .attrs = MEMORY | ATTR(HINTS) | ATTR(INBOUNDS)},
    {OP(ATOMIC_RMW_TKO), translate_access, .attrs = MEMORY | ATTR(MODE)},
    {OP(ATOMIC_RED_VIEW_TKO), translate_access, .attrs = MEMORY | ATTR(MODE) | ATTR(INBOUNDS)},
    {OP(ATOMIC_CAS_TKO), translate_access, .attrs = MEMORY},
    {OP(MAKE_TOKEN) | OP(JOIN_TOKENS), .translate = translate_join},
    {OP(ASSERT) | OP(PRINT_TKO), translate_plain_effect, .attrs = ATTR(MESSAGE)},
    {OP(MEMORY_FENCE_ALIAS_TKO) | OP(GDC_LAUNCH_DEPENDENTS_TKO) | OP(GDC_WAIT_TKO),
     .translate = translate_plain_effect},

    {OP(IF), .translate = translate_if},
    {OP(FOR), translate_loop, .attrs = ATTR(UNSIGNED)},
    {OP(LOOP), .translate = translate_loop},
    {OP(YIELD) | OP(BREAK) | OP(CONTINUE) | OP(RETURN), .translate = translate_terminator},
    {OP(MODULE), .attrs = ATTR(NAME) | ATTR(PRODUCER)},
    {OP(ENTRY), .attrs = ATTR(NAME) | ATTR(HINTS)},
    {OP(GLOBAL), .attrs = ATTR(NAME) | ATTR(TYPE) | ATTR(VALUE) | ATTR(ALIGNMENT) | ATTR(CONSTANT) |
                          ATTR(VISIBILITY)},
};

// Enums are numbered as in bytecode, so a new value comes after these.
static const int64_t last_values[IR_ATTR_COUNT] = {
    [IR_ATTR_MODE] = IR_ATOMIC_EXCHANGE,    [IR_ATTR_ORDER] = IR_ACQUIRE_RELEASE,
    [IR_ATTR_SCOPE] = IR_SYSTEM_SCOPE,      [IR_ATTR_ORDERED] = true,
    [IR_ATTR_PREDICATE] = IR_GREATER_EQUAL, [IR_ATTR_OVERFLOW] = IR_NO_WRAP,
    [IR_ATTR_SIGNEDNESS] = IR_SIGNED,       [IR_ATTR_RHS_SIGNEDNESS] = IR_SIGNED,
    [IR_ATTR_VISIBILITY] = IR_PRIVATE,      [IR_ATTR_ROUNDING] = ROUND_NEAREST_AWAY,
};

static bool is_known_type(const struct ir_type *type) {
    unsigned formats = ELEMENT(I1) | ELEMENT(I4) | ELEMENT(I8) | ELEMENT(I16) | ELEMENT(I32) |
                       ELEMENT(I64) | ELEMENT(E2M1) | ELEMENT(E4M3) | ELEMENT(E5M2) |
                       ELEMENT(E5M3) | ELEMENT(E8M0) | ELEMENT(F16) | ELEMENT(BF16) |
                       ELEMENT(TF32) | ELEMENT(F32) | ELEMENT(F64);
    return type->kind <= IR_TYPE_GATHER_VIEW && formats >> type->format & 1 &&
           type->pointer_attr <= IR_POINTER_UNICAST && type->padding <= IR_PAD_NEGATIVE_INF;
}

const struct known_ops *known_find(enum ir_opcode opcode) {
    wide bit = (wide)1 << opcode;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i].opcodes & bit) {
            return &table[i];
        }
    }
    return NULL;
}

static bool has_known_value(MlirOperation op, const struct known_ops *row, enum ir_attr attr) {
    if (ir_attr_table[attr].kind != IR_KIND_ENUM) {
        return true;
    }
    int64_t value = ir_number(op, attr);
    return value >= 0 && value <= last_values[attr] &&
           (attr != IR_ATTR_ROUNDING || row->roundings >> value & 1);
}

// Counts off the attributes that are listed, and those that only keep the books. None may be left.
static bool is_known_op(MlirOperation op) {
    const struct known_ops *row = known_find(ir_opcode(op));
    intptr_t left = mlirOperationGetNumDiscardableAttributes(op) -
                    (ir_named(op, IR_ORIGIN_NAME).ptr != NULL) -
                    (ir_named(op, IR_SEGMENTS_NAME).ptr != NULL);
    for (uint64_t rest = row ? row->attrs | ATTR(VALUE_NAMES) : 0; rest && left; rest &= rest - 1) {
        enum ir_attr attr = __builtin_ctzll(rest);
        left -= ir_attr(op, attr).ptr && has_known_value(op, row, attr);
    }
    bool is_known = row && left == 0;
    for (int i = 0; i < ir_operand_count(op); i++) {
        is_known &= is_known_type(ir_type_of(ir_operand_at(op, i)));
    }
    for (int i = 0; i < ir_result_count(op); i++) {
        is_known &= is_known_type(ir_type_of(ir_result(op, i)));
    }
    return is_known;
}

bool known_module(const struct ir_module *module) {
    IR_EACH_NESTED_OP (op, module->op) {
        if (!is_known_op(op)) {
            return false;
        }
    }
    return is_known_op(module->op);
}
