#include "text/syntax.h"

// clang-format off
#define TEXT(text)                 {PIECE_TEXT, 0, text, ""}
#define DICTIONARY                 {PIECE_DICTIONARY, 0, "", ""}
#define OPERAND(lead, role)        {PIECE_OPERANDS, IR_##role, lead, ""}
#define TYPE(lead, role)           {PIECE_TYPES, IR_##role, lead, ""}
#define ATTRIBUTE(lead, attr)      {PIECE_ATTRIBUTE, IR_ATTR_##attr, lead, ""}
#define OPTION(lead, attr)         {PIECE_OPTION, IR_ATTR_##attr, lead, ""}
#define ANGLED(lead, attr)         {PIECE_OPTION, IR_ATTR_##attr, lead "<", ">"}
#define RESULT(lead)               {PIECE_RESULT, 0, lead, ""}
#define RESULTS(lead, trail)       {PIECE_RESULTS, 0, lead, trail}
#define RESULT_LIKE(role)          {PIECE_RESULT_LIKE, IR_##role, "", ""}
#define EXTENTS(lead, role)        {PIECE_EXTENTS, IR_##role, lead "[", "]"}
#define PIECE(kind, lead, trail)   {PIECE_##kind, 0, lead, trail}

#define COLON        DICTIONARY, TEXT(" : ")
#define REGION       PIECE(REGION, " ", "")
#define ITERATED     PIECE(ITERATED, " iter_values(", ")")
#define PAIR         OPERAND(" ", LHS), OPERAND(", ", RHS)
#define INPUTS       OPERAND(" ", SOURCE), PAIR, OPERAND(", ", ACC)
#define INDICES      TEXT("["), OPERAND("", INDICES), TEXT("]")
#define INDEX_TYPES  {PIECE_ONE_TYPE, IR_INDICES, ", ", ""}
#define ORDERING     ATTRIBUTE(" ", ORDER), OPTION(" ", SCOPE)
#define TOKEN        OPERAND(" token = ", TOKEN)
#define HINTS        OPTION(" optimization_hints = ", HINTS)
#define INBOUNDS     OPTION(" inbounds = ", INBOUNDS)
#define ACCESS       TOKEN, HINTS, INBOUNDS
#define MODIFIERS    ATTRIBUTE(" ", SIGNEDNESS), ANGLED(" rounding", ROUNDING), \
                     ANGLED(" overflow", OVERFLOW), OPTION(" flush_to_zero", FLUSH), \
                     OPTION(" propagate_nan", PROPAGATE_NAN), OPTION(" saturating", SATURATING)
#define SOURCE_TO_RESULT  COLON, TYPE("", SOURCE), RESULT(" -> ")

// One for each form of ops.def.
#define FORM(form, ...) static const struct piece form##_syntax[] = {__VA_ARGS__, {PIECE_END, 0, "", ""}}

FORM(module, OPTION(" ", NAME), PIECE(PRODUCER, " attributes ", ""), REGION);
FORM(entry, ATTRIBUTE(" ", NAME), PIECE(PARAMETERS, "(", ")"), HINTS, REGION);
FORM(global, OPTION(" ", VISIBILITY), OPTION(" constant", CONSTANT), ATTRIBUTE(" ", NAME),
     OPTION(" alignment = ", ALIGNMENT), DICTIONARY, ATTRIBUTE(" ", VALUE));

FORM(if, OPERAND(" ", CONDITION), RESULTS(" -> (", ")"), REGION, PIECE(ELSE, " else ", ""));
FORM(for, OPTION(" unsigned", UNSIGNED), PIECE(INDUCTION, " ", ""), OPERAND(" in (", LOWER),
     OPERAND(" to ", UPPER), OPERAND(", step ", STEP), TYPE(") : ", LOWER), ITERATED,
     RESULTS(" -> (", ")"), REGION);
FORM(loop, ITERATED, TYPE(" : ", VALUES), PIECE(LOOP_RESULTS, " -> ", ""), REGION);
FORM(terminator, DICTIONARY, OPERAND(" ", VALUES), TYPE(" : ", VALUES));
FORM(assert, OPERAND(" ", CONDITION), ATTRIBUTE(", ", MESSAGE), COLON, TYPE("", CONDITION));
FORM(assume, ATTRIBUTE(" ", ASSUMPTION), OPERAND(", ", SOURCE), COLON, RESULT(""));
FORM(print, ATTRIBUTE(" ", MESSAGE), OPERAND(", ", VALUES), TOKEN, DICTIONARY, TYPE(" : ", VALUES),
     RESULT(" -> "));

FORM(constant, ATTRIBUTE(" ", VALUE));
FORM(iota, COLON, RESULT(""));
FORM(grid_query, COLON, RESULT(""));
FORM(get_global, ATTRIBUTE(" ", NAME), COLON, RESULT(""));
FORM(alloca, ATTRIBUTE(" num_elem = ", ELEMENTS), ATTRIBUTE(", alignment = ", ALIGNMENT),
     OPTION(" global", SHARED), COLON, RESULT(""));

FORM(reshape, INPUTS, SOURCE_TO_RESULT);
FORM(broadcast, INPUTS, SOURCE_TO_RESULT);
FORM(pack, INPUTS, SOURCE_TO_RESULT);
FORM(permute, INPUTS, ATTRIBUTE(" ", PERMUTATION), SOURCE_TO_RESULT);
FORM(cat, PAIR, ATTRIBUTE(" dim = ", DIM), COLON, TYPE("", LHS), TYPE(", ", RHS), RESULT(" -> "));
FORM(extract, INPUTS, INDICES, SOURCE_TO_RESULT);
FORM(insert, INPUTS, OPERAND(", ", DESTINATION), INDICES, COLON, TYPE("", SOURCE), RESULT(", "));
FORM(select, OPERAND(" ", CONDITION), TEXT(","), PAIR, COLON, TYPE("", CONDITION), RESULT(", "));
FORM(reduction, OPERAND(" ", VALUES), DICTIONARY, ATTRIBUTE(" dim=", DIM),
     ATTRIBUTE(" reverse=", REVERSE), ATTRIBUTE(" identities=", IDENTITIES), TYPE(" : ", VALUES),
     RESULTS(" -> ", ""), PIECE(PARAMETERS, " (", ")"), REGION);

FORM(integer, INPUTS, MODIFIERS, COLON, RESULT(""));
FORM(float, INPUTS, MODIFIERS, COLON, RESULT(""));
FORM(fpowi, PAIR, COLON, RESULT(""), TYPE(", ", RHS));
FORM(compare, ATTRIBUTE(" ", PREDICATE), ATTRIBUTE(" ", ORDERED), PAIR,
     ATTRIBUTE(", ", SIGNEDNESS), COLON, TYPE("", LHS), RESULT(" -> "));
FORM(convert, INPUTS, MODIFIERS, SOURCE_TO_RESULT);
FORM(mma, INPUTS, OPERAND(", ", LHS_SCALE), OPERAND(", ", RHS_SCALE), ATTRIBUTE(" ", SIGNEDNESS),
     ATTRIBUTE(" ", RHS_SIGNEDNESS), OPTION(" fast_acc", FAST_ACC), COLON, TYPE("", LHS),
     TYPE(", ", RHS), TYPE(", ", ACC), TYPE(", ", LHS_SCALE), TYPE(", ", RHS_SCALE),
     RESULT_LIKE(ACC));

FORM(offset, PAIR, COLON, TYPE("", LHS), TYPE(", ", RHS), RESULT(" -> "));
FORM(load_pointer, ORDERING, OPERAND(" ", POINTER), OPERAND(", ", MASK), OPERAND(", ", PADDING),
     ACCESS, COLON, TYPE("", POINTER), TYPE(", ", MASK), TYPE(", ", PADDING), RESULTS(" -> ", ""));
FORM(store_pointer, ORDERING, OPERAND(" ", POINTER), OPERAND(", ", VALUE), OPERAND(", ", MASK),
     ACCESS, COLON, TYPE("", POINTER), TYPE(", ", VALUE), TYPE(", ", MASK), RESULT(" -> "));
FORM(atomic_pointer, ORDERING, OPERAND(" ", POINTER), OPERAND(", ", COMPARAND),
     ATTRIBUTE(", ", MODE), OPERAND(", ", VALUE), OPERAND(", ", MASK), TOKEN, COLON,
     TYPE("", POINTER), TYPE(", ", VALUE), TYPE(", ", MASK), RESULTS(" -> ", ""));

FORM(tensor_view, OPERAND(" ", POINTER), EXTENTS(", shape = ", SIZES),
     EXTENTS(", strides = ", STRIDES), COLON, PIECE(VIEW_TYPES, "", ""));
FORM(tiled_view, INPUTS, COLON, RESULT(""));
FORM(shape_query, INPUTS, SOURCE_TO_RESULT);
FORM(load_view, ORDERING, OPERAND(" ", VIEW), INDICES, ACCESS, COLON, TYPE("", VIEW), INDEX_TYPES,
     RESULTS(" -> ", ""));
FORM(store_view, ORDERING, OPERAND(" ", VALUE), OPERAND(", ", VIEW), INDICES, ACCESS, COLON,
     TYPE("", VALUE), TYPE(", ", VIEW), INDEX_TYPES, RESULT(" -> "));
FORM(atomic_view, ORDERING, OPERAND(" ", VIEW), INDICES, ATTRIBUTE(", ", MODE),
     OPERAND(", ", VALUE), TOKEN, INBOUNDS, COLON, TYPE("", VALUE), TYPE(", ", VIEW), INDEX_TYPES,
     RESULT(" -> "));
FORM(multimem, ORDERING, OPERAND(" ", VIEW), OPERAND(", ", VALUE), INDICES, TOKEN, INBOUNDS,
     {PIECE_OPTION, IR_ATTR_REDUCTION,
      " attributes {reduction = #cuda_tile.multimem_reduction_kind<", ">}"},
     COLON, TYPE("", VIEW), TYPE(", ", VALUE), INDEX_TYPES, TYPE(", ", TOKEN), RESULTS(" -> ", ""));

FORM(token, OPERAND(" ", VALUES), COLON, RESULT(""));
FORM(fence, INPUTS, RESULT_LIKE(SOURCE));
FORM(dependency, TOKEN, DICTIONARY, RESULT(" -> "));
// clang-format on

const struct piece *const syntax_table[IR_OPCODE_COUNT] = {
#define IR_OP(name, mnemonic, opcode, since, form, ...) form##_syntax,
#include "ir/ops.def"
#undef IR_OP
};

enum ir_opcode syntax_implicit_terminator(enum ir_opcode opcode) {
    switch (opcode) {
    case IR_MODULE:
        return IR_NO_OP;
    case IR_ENTRY:
        return IR_RETURN;
    case IR_FOR:
    case IR_LOOP:
        return IR_CONTINUE;
    default:
        return IR_YIELD;
    }
}
