// A data-flow analysis over the def-use graph, iterated to a fixed point. Each operand gives an
// edge to the results that it feeds, through loops and branches too. Uses (data, address, mask,
// control) start at the ops that have effects, and spread backwards. Sources (which loads, whether
// negative or large) start at parameters, loads and constants, and spread forwards. Facts only ever
// gain bits, so both passes end. A last pass marks the ops that a front end wrote, and the author
// did not.
#include "mutate/flow.h"

#include "base/die.h"
#include "mutate/access.h"
#include "mutate/carry.h"
#include "mutate/match.h"
#include "mutate/parameter.h"

#include <stdlib.h>

enum {
    OTHER_LOADS = 63,
    DEEPEST_LIBRARY_CALL = 2, // whose ops get mutants: tl.argmax reduces in tl.max
};

struct flow {
    struct flow_facts **of_origin; // an op's results, then the arguments of its body
};

enum sign_rule {
    SIGN_IGNORED,
    SIGN_COPIED,
    SIGN_MAY_WRAP, // copied, and a large operand may overflow
};

struct edge {
    struct flow_facts *from;
    struct flow_facts *to;
    // 0 if `from` is part of the value of `to`. If it only picks that value, as an address, a mask
    // or a condition does, then that `enum flow_use`.
    unsigned use;
    enum sign_rule sign;
};

struct analysis {
    struct flow *flow;
    const struct subject *subject;
    const struct subject_launch *launch;
    LIST(struct edge) edges;
};

static struct flow_facts *facts(const struct flow *flow, MlirValue value) {
    MlirOperation definer = ir_definer(value);
    MlirOperation owner = definer.ptr ? definer : ir_argument_owner(value);
    REQUIRE(ir_origin(owner) != 0);
    int first = definer.ptr ? 0 : ir_result_count(owner);
    return &flow->of_origin[ir_origin(owner)][first + ir_value_index(value)];
}

struct flow_facts flow_of(const struct flow *flow, MlirValue value) {
    MlirOperation owner = ir_definer(value).ptr ? ir_definer(value) : ir_argument_owner(value);
    return ir_origin(owner) > 0 ? *facts(flow, value) : (struct flow_facts){0};
}

static void connect(struct analysis *analysis, MlirValue from, MlirValue to, unsigned use,
                    enum sign_rule sign) {
    if (ir_type_of(from)->kind != IR_TYPE_TOKEN && ir_type_of(to)->kind != IR_TYPE_TOKEN) {
        struct edge edge = {facts(analysis->flow, from), facts(analysis->flow, to), use, sign};
        LIST_PUSH(analysis->edges, edge);
    }
}

static unsigned use_of_role(enum ir_role role) {
    switch (role) {
    case IR_POINTER:
    case IR_VIEW:
    case IR_INDICES:
        return FLOW_ADDRESS;
    case IR_MASK:
        return FLOW_MASK;
    case IR_CONDITION:
    case IR_LOWER:
    case IR_UPPER:
    case IR_STEP:
        return FLOW_CONTROL;
    default:
        return FLOW_DATA;
    }
}

static enum sign_rule sign_rule(MlirOperation op, int position) {
    bool is_unsigned = ir_number(op, IR_ATTR_SIGNEDNESS) == IR_UNSIGNED;
    switch (ir_opcode(op)) {
    case IR_ADDI:
    case IR_MULI:
    case IR_SHLI:
    case IR_REDUCE:
    case IR_SCAN:
        return SIGN_MAY_WRAP;
    case IR_EXTI:
        return is_unsigned ? SIGN_IGNORED : SIGN_COPIED;
    case IR_MAXI:
    case IR_ANDI:
        return !is_unsigned && match_number(ir_operand_at(op, 1 - position)) >= 0 ? SIGN_IGNORED
                                                                                  : SIGN_COPIED;
    case IR_SHRI:
    case IR_REMI:
        return is_unsigned && match_number(ir_operand_at(op, 1)) > 0 ? SIGN_IGNORED : SIGN_COPIED;
    case IR_GET_TENSOR_SHAPE:
    case IR_GET_INDEX_SPACE_SHAPE:
        return SIGN_IGNORED;
    default:
        return SIGN_COPIED;
    }
}

static void connect_carried(struct analysis *analysis, MlirValue from, struct carry carry) {
    connect(analysis, from, carry_argument(carry), 0, SIGN_COPIED);
    if (ir_is(carry.loop, IR_FOR)) {
        connect(analysis, from, ir_result(carry.loop, carry.index), 0, SIGN_COPIED);
    }
}

static void connect_operand(struct analysis *analysis, MlirOperation op, int position) {
    MlirValue operand = ir_operand_at(op, position);
    enum ir_role role = ir_role_at(op, position);
    if (ir_is(op, IR_CONTINUE)) {
        connect_carried(analysis, operand, (struct carry){ir_enclosing_loop(op), position});
    } else if (ir_is(op, IR_BREAK) || ir_is(op, IR_YIELD)) {
        MlirOperation owner = ir_is(op, IR_BREAK) ? ir_enclosing_loop(op) : ir_parent(op);
        connect(analysis, operand, ir_result(owner, position), 0, SIGN_COPIED);
    } else if (carry_count(op) > 0 && role == IR_VALUES) {
        connect_carried(analysis, operand,
                        (struct carry){op, position - ir_operands(op, IR_VALUES).first});
    } else if (access_is_load(op)) {
        connect(analysis, operand, ir_result(op, 0), role == IR_PADDING ? 0 : use_of_role(role),
                role == IR_PADDING ? SIGN_COPIED : SIGN_IGNORED);
    } else if (ir_is(op, IR_SELECT) && role == IR_CONDITION) {
        connect(analysis, operand, ir_result(op, 0), FLOW_CONTROL, SIGN_IGNORED);
    } else if (ir_has_trait(op, IR_TRAIT_PURE)) {
        for (int i = 0; i < ir_result_count(op); i++) {
            connect(analysis, operand, ir_result(op, i), 0, sign_rule(op, position));
        }
    } else if (ir_type_of(operand)->kind != IR_TYPE_TOKEN) {
        facts(analysis->flow, operand)->uses |= use_of_role(role);
        if (role == IR_LOWER) {
            connect(analysis, operand, ir_argument(ir_body(op, 0), 0), 0, SIGN_COPIED);
        }
    }
}

static void spread_uses(const struct analysis *analysis) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = analysis->edges.count; i-- > 0;) {
            const struct edge *edge = &analysis->edges.items[i];
            unsigned uses = edge->use && edge->to->uses ? edge->use : edge->to->uses;
            changed |= (uses & ~edge->from->uses) != 0;
            edge->from->uses |= uses;
        }
    }
}

static void seed_bounds(struct flow_facts *seed, enum format format, struct bounds bounds) {
    seed->may_be_negative |= bounds.low < 0 || bounds.high > (double)(format_mask(format) >> 1);
    seed->may_be_large |= bounds.high > PARAMETER_LARGEST_SIZE;
}

static void seed_result(const struct analysis *analysis, MlirOperation op, MlirValue result) {
    struct flow_facts *seed = facts(analysis->flow, result);
    enum format format = ir_type_of(result)->format;
    bool is_narrow = format_bits(format) < 32;
    if (ir_has_trait(op, IR_TRAIT_READS)) {
        MlirValue root = access_root(access_target(op));
        const struct subject_buffer *buffer =
            access_buffer(analysis->subject, analysis->launch, root);
        seed->loads = UINT64_C(1) << (buffer ? ir_value_index(root) % OTHER_LOADS : OTHER_LOADS);
        seed_bounds(seed, format, parameter_element_bounds(analysis->subject, buffer));
        seed->may_be_negative |= buffer && buffer->format != format;
        return;
    }
    switch (ir_opcode(op)) {
    case IR_CONSTANT:
        for (size_t lane = 0; lane < ir_dense(op).count; lane++) {
            int64_t number = format_signed(format, ir_dense_bits(ir_dense(op), lane));
            seed->may_be_negative |= number < 0;
            seed->may_be_large |= number >= FLOW_LARGE_CONSTANT;
        }
        break;
    case IR_MULI:
    case IR_SHLI:
        seed->may_be_negative = is_narrow || (seed->uses & FLOW_DATA);
        break;
    case IR_ADDI:
    case IR_IOTA:
    case IR_REDUCE:
    case IR_SCAN:
        seed->may_be_negative = is_narrow;
        break;
    case IR_TRUNCI:
        seed->may_be_negative = is_narrow || seed->uses != FLOW_ADDRESS;
        break;
    case IR_SUBI:
    case IR_NEGI:
    case IR_MULHII:
    case IR_MMAI:
    case IR_CMPI:
    case IR_CMPF:
    case IR_FTOI:
    case IR_BITCAST:
    case IR_PACK:
    case IR_UNPACK:
    case IR_PTR_TO_INT:
        seed->may_be_negative = true;
        break;
    default:
        break;
    }
}

static void spread_sources(const struct analysis *analysis) {
    for (bool changed = true; changed;) {
        changed = false;
        LIST_EACH (edge, analysis->edges) {
            const struct flow_facts *from = edge->from;
            struct flow_facts old = *edge->to;
            edge->to->loads |= edge->use ? 0 : from->loads;
            edge->to->may_be_large |= !edge->use && from->may_be_large;
            edge->to->may_be_negative |= (edge->sign != SIGN_IGNORED && from->may_be_negative) ||
                                         (edge->sign == SIGN_MAY_WRAP && from->may_be_large);
            changed |= old.loads != edge->to->loads || old.may_be_large != edge->to->may_be_large ||
                       old.may_be_negative != edge->to->may_be_negative;
        }
    }
}

static bool is_plumbing(const struct analysis *analysis, MlirOperation op) {
    unsigned uses = facts(analysis->flow, ir_result(op, 0))->uses;
    if (!ir_has_trait(op, IR_TRAIT_PURE) || ir_operand_count(op) == 0 ||
        (uses & (FLOW_DATA | FLOW_CONTROL))) {
        return false;
    }
    MlirValue first = ir_operand_at(op, 0);
    bool lhs = facts(analysis->flow, first)->is_plumbing;
    bool rhs = facts(analysis->flow, ir_operand_at(op, ir_operand_count(op) - 1))->is_plumbing;
    switch (ir_opcode(op)) {
    case IR_EXTI:
        return ir_type_of(ir_result(op, 0))->format == FORMAT_I64 &&
               ((uses & FLOW_MASK) ||
                parameter_is_implicit(parameter_operand(analysis->launch, match_source(first))));
    case IR_RESHAPE:
    case IR_BROADCAST:
    case IR_ASSUME:
        return lhs;
    case IR_MULI:
        return lhs || rhs;
    case IR_ADDI:
    case IR_ANDI:
        return lhs && rhs;
    case IR_CMPI:
        return (lhs || rhs) && ir_number(op, IR_ATTR_SIGNEDNESS) == IR_UNSIGNED;
    default:
        return false;
    }
}

// Marks the ops that compute this value, if nothing but `user` needs them.
static void mark_expansion(struct analysis *analysis, MlirValue value, MlirOperation user,
                           int depth) {
    MlirOperation op = ir_definer(value);
    if (depth == 0 || !op.ptr || match_sole_user(value).ptr != user.ptr) {
        return;
    }
    facts(analysis->flow, value)->is_expansion = true;
    for (int i = 0; i < ir_operand_count(op); i++) {
        mark_expansion(analysis, ir_operand_at(op, i), op, depth - 1);
    }
}

// An entry is taken to come from a front end if its ABI adds sizes or strides to the parameters.
// Otherwise the author wrote every op, and none is marked.
static void mark_generated_ops(struct analysis *analysis, MlirOperation entry) {
    bool is_generated = false;
    for (size_t i = 0; i < analysis->launch->operands.count; i++) {
        is_generated |= parameter_is_implicit(&analysis->launch->operands.items[i]);
    }
    if (!is_generated) {
        return;
    }
    IR_EACH_NESTED_OP (op, entry) {
        if (ir_result_count(op) == 1) {
            facts(analysis->flow, ir_result(op, 0))->is_plumbing = is_plumbing(analysis, op);
        }
        if (match_floored_remainder(op).ptr) {
            mark_expansion(analysis, ir_operand_at(op, 0), op, 3);
            mark_expansion(analysis, ir_operand_at(op, 1), op, 1);
        }
    }
}

// A reader's own ops, and those deep in Triton's library, as the steps of a sort are.
static bool is_lowering(const struct subject_launch *launch, MlirOperation op) {
    const struct ir_location *location = ir_location_of(op);
    size_t depth = ir_location_depth(location) - ir_location_depth(ir_users_frame(location));
    return ir_location_is_lowering(location) || (launch->is_triton && depth > DEEPEST_LIBRARY_CALL);
}

// Triton has no tokens: its reader orders every access.
static void mark_lowering(struct analysis *analysis, MlirOperation entry) {
    IR_EACH_NESTED_OP (op, entry) {
        for (int i = 0; i < ir_result_count(op); i++) {
            facts(analysis->flow, ir_result(op, i))->is_expansion |=
                is_lowering(analysis->launch, op);
        }
        if (analysis->launch->is_triton && access_target(op).ptr && ir_operand(op, IR_TOKEN).ptr) {
            facts(analysis->flow, ir_operand(op, IR_TOKEN))->is_expansion = true;
        }
    }
}

static void analyse_entry(struct analysis *analysis, MlirOperation entry) {
    IR_EACH_NESTED_OP (op, entry) {
        for (int i = 0; i < ir_operand_count(op); i++) {
            connect_operand(analysis, op, i);
        }
    }
    spread_uses(analysis);
    for (int i = 0; i < ir_argument_count(ir_body(entry, 0)); i++) {
        MlirValue parameter = ir_argument(ir_body(entry, 0), i);
        if (ir_type_is_integer(ir_type_of(parameter))) {
            seed_bounds(facts(analysis->flow, parameter), ir_type_of(parameter)->format,
                        parameter_bounds(analysis->subject, analysis->launch, parameter));
        }
    }
    IR_EACH_NESTED_OP (op, entry) {
        if (ir_result_count(op) > 0 && ir_type_of(ir_result(op, 0))->kind == IR_TYPE_TILE) {
            seed_result(analysis, op, ir_result(op, 0));
        }
    }
    spread_sources(analysis);
    mark_generated_ops(analysis, entry);
    mark_lowering(analysis, entry);
}

const struct flow *flow_create(struct arena *arena, const struct subject *subject, size_t module) {
    const struct ir_module *code = subject->modules.items[module];
    struct flow *flow = ARENA_NEW(arena, struct flow, 1);
    flow->of_origin = ARENA_NEW(arena, struct flow_facts *, (size_t)code->origin_count);
    IR_EACH_NESTED_OP (op, code->op) {
        int arguments = ir_region_count(op) > 0 ? ir_argument_count(ir_body(op, 0)) : 0;
        flow->of_origin[ir_origin(op)] =
            ARENA_NEW(arena, struct flow_facts, (size_t)(ir_result_count(op) + arguments));
    }
    IR_EACH_OP (op, ir_body(code->op, 0)) {
        struct analysis analysis = {flow, subject, parameter_launch(subject, module, op),
                                    .edges = {0}};
        if (analysis.launch) {
            analyse_entry(&analysis, op);
        }
        free(analysis.edges.items);
    }
    return flow;
}
