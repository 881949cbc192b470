#include "bytecode/encoding.h"

#include "numeric/codec.h"

const struct encoding_type encoding_formats[] = {
    [FORMAT_I1] = {0, 1},     [FORMAT_I8] = {1, 1},    [FORMAT_I16] = {2, 1},
    [FORMAT_I32] = {3, 1},    [FORMAT_I64] = {4, 1},   [FORMAT_F16] = {5, 1},
    [FORMAT_BF16] = {6, 1},   [FORMAT_F32] = {7, 1},   [FORMAT_TF32] = {8, 1},
    [FORMAT_F64] = {9, 1},    [FORMAT_E4M3] = {10, 1}, [FORMAT_E5M2] = {11, 1},
    [FORMAT_E8M0] = {18, 2},  [FORMAT_E2M1] = {19, 3}, [FORMAT_I4] = {22, 3},
    [FORMAT_E5M3] = {130, 4},
};

const struct encoding_type encoding_kinds[] = {
    [IR_TYPE_TILE] = {13, 1},  [IR_TYPE_TENSOR_VIEW] = {14, 1}, [IR_TYPE_PARTITION_VIEW] = {15, 1},
    [IR_TYPE_TOKEN] = {17, 1}, [IR_TYPE_GATHER_VIEW] = {20, 3}, [IR_TYPE_STRIDED_VIEW] = {21, 3},
};

const unsigned encoding_scope_tags[] = {[IR_SCOPE_COMPILE_UNIT] = 1,
                                        [IR_SCOPE_FILE] = 2,
                                        [IR_SCOPE_LEXICAL_BLOCK] = 3,
                                        [IR_SCOPE_SUBPROGRAM] = 5};

struct op_layout encoding_layout(enum ir_opcode opcode, int version) {
    const struct ir_op_info *info = &ir_op_table[opcode];
    int variadic = 0;
    int optional = 0;
    for (const enum ir_role *role = info->roles; *role; role++) {
        variadic += ir_role_is_variadic(*role);
        optional += ir_role_is_optional(*role);
    }
    struct op_layout layout = {
        .counts_results = info->results == IR_ANY_RESULTS || variadic > 0,
        .counts_operands = variadic == 1 && optional == 0,
        .has_tokens = opcode != IR_PRINT_TKO || version >= SINCE_PRINT_TOKENS,
    };
    layout.flag_count = layout.has_tokens ? optional : 0;
    for (const struct ir_attr_use *use = info->attrs; use->attr; use++) {
        layout.flag_count += use->since <= version && encoding_is_flagged(use);
    }
    return layout;
}

int encoding_word_since(enum ir_attr attr, int64_t value) {
    bool is_away = attr == IR_ATTR_ROUNDING && value == ROUND_NEAREST_AWAY;
    return is_away ? SINCE_NEAREST_AWAY : IR_OLDEST_VERSION;
}
