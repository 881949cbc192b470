#include "subject/vocabulary.h"

static const struct vocabulary tile_ir = {
    .axes = {"x", "y", "z"},
    .block_ids = {"block id x", "block id y", "block id z"},
    .block_places = {"the block id on axis x", "the block id on axis y", "the block id on axis z"},
    .block_counts = {"the block count on axis x", "the block count on axis y",
                     "the block count on axis z"},
    .lane_number = "the lane number",
    .view_index = "view index",
    .first_input = "the first input",
    .module = "",
    .format_name = format_name,
};

static const struct vocabulary cutile = {
    .axes = {"0", "1", "2"},
    .block_ids = {"ct.bid(0)", "ct.bid(1)", "ct.bid(2)"},
    .block_places = {"ct.bid(0)", "ct.bid(1)", "ct.bid(2)"},
    .block_counts = {"ct.num_blocks(0)", "ct.num_blocks(1)", "ct.num_blocks(2)"},
    .lane_number = "ct.arange",
    .view_index = "tile index",
    .first_input = "the first launch",
    .module = "ct.",
    .cast = "astype",
    .converted = "the converted value",
    .ops = {[IR_LOAD_PTR_TKO] = "gather",
            [IR_STORE_PTR_TKO] = "scatter",
            [IR_LOAD_VIEW_TKO] = "load",
            [IR_STORE_VIEW_TKO] = "store",
            [IR_ATOMIC_RMW_TKO] = "atomic update",
            [IR_ATOMIC_RED_VIEW_TKO] = "atomic update",
            [IR_ATOMIC_CAS_TKO] = "atomic_cas",
            [IR_PRINT_TKO] = "print",
            [IR_FTOF] = "astype",
            [IR_FTOI] = "astype",
            [IR_ITOF] = "astype",
            [IR_EXTI] = "astype",
            [IR_TRUNCI] = "astype",
            [IR_ABSF] = "abs",
            [IR_ABSI] = "abs",
            [IR_NEGF] = "negative",
            [IR_NEGI] = "negative",
            [IR_FPOWF] = "pow",
            [IR_FPOWI] = "pow",
            [IR_DIVI] = "division",
            [IR_REMI] = "mod"},
    .format_name = element_python_name,
};

static const char *triton_format_name(enum format format) {
    static const char *const own[FORMAT_COUNT] = {
        [FORMAT_I1] = "int1", [FORMAT_E4M3] = "float8e4nv", [FORMAT_E5M2] = "float8e5"};
    return own[format] ? own[format] : element_python_name(format);
}

static const struct vocabulary triton = {
    .axes = {"0", "1", "2"},
    .block_ids = {"tl.program_id(0)", "tl.program_id(1)", "tl.program_id(2)"},
    .block_places = {"tl.program_id(0)", "tl.program_id(1)", "tl.program_id(2)"},
    .block_counts = {"tl.num_programs(0)", "tl.num_programs(1)", "tl.num_programs(2)"},
    .lane_number = "tl.arange",
    .view_index = "offset",
    .first_input = "the first launch",
    .module = "tl.",
    .cast = "to",
    .unpadded = "the load has no `other` or `padding_option` for the lanes that it skips",
    .is_low_level = true,
    .converted = "the converted value",
    .ops = {[IR_LOAD_PTR_TKO] = "load",
            [IR_STORE_PTR_TKO] = "store",
            [IR_ATOMIC_RMW_TKO] = "atomic update",
            [IR_ATOMIC_CAS_TKO] = "atomic_cas",
            [IR_PRINT_TKO] = "device_print",
            [IR_ASSERT] = "device_assert",
            [IR_FTOF] = "cast",
            [IR_FTOI] = "cast",
            [IR_ITOF] = "cast",
            [IR_EXTI] = "cast",
            [IR_TRUNCI] = "cast",
            [IR_ABSF] = "abs",
            [IR_ABSI] = "abs",
            [IR_NEGF] = "negative",
            [IR_NEGI] = "negative",
            [IR_FPOWF] = "pow",
            [IR_MULHII] = "umulhi",
            [IR_PERMUTE] = "trans",
            [IR_DIVI] = "division",
            [IR_REMI] = "remainder"},
    .format_name = triton_format_name,
};

const struct vocabulary *vocabulary_of(const struct subject_launch *launch) {
    return !launch ? &tile_ir : launch->is_triton ? &triton : launch->function ? &cutile : &tile_ir;
}

const char *vocabulary_op(const struct vocabulary *vocabulary, enum ir_opcode opcode) {
    return vocabulary->ops[opcode] ? vocabulary->ops[opcode] : ir_op_table[opcode].mnemonic;
}
