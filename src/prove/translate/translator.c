// Symbolic execution of one arbitrary block. Ops are visited in order, and each SSA value is mapped
// to a term. Control flow is if-converted: there is one path, and a guard says whether control gets
// to the current op. The guard is also among the facts, so terms are simplified by it.
//
// An undefined lane is like LLVM's poison. It is followed beside the value as a taint, and becomes
// undefined behaviour only when an op uses it.
#include "prove/translate/translator.h"

#include "ir/walk.h"
#include "prove/translate/known.h"
#include "prove/translate/loop.h"

enum {
    FIRST_NEW_SITE = 2 * IR_MAX_OPS, // above every origin
};

const struct term *translator_operand(const struct translator *translator, MlirOperation op,
                                      enum ir_role role) {
    MlirValue value = ir_operand(op, role);
    return value.ptr ? translator_term(translator, value) : NULL;
}

const struct term **translator_operands(struct translator *translator, MlirOperation op,
                                        struct ir_span span) {
    const struct term **terms =
        ARENA_NEW(&translator->graph->arena, const struct term *, span.count);
    for (int i = 0; i < span.count; i++) {
        MlirValue value = ir_operand_at(op, span.first + i);
        bool is_view = ir_type_of(value)->kind > IR_TYPE_TOKEN;
        translator->trace.is_lost |= is_view;
        terms[i] = is_view ? translator->guard : translator_term(translator, value);
    }
    return terms;
}

const struct term *translator_taint(const struct translator *translator, MlirValue value) {
    const struct term *number = map_pointer(&translator->taints, value.ptr);
    return number ? logic_truth(translator->graph, number) : term_integer(translator->graph, 0);
}

void translator_set_taint(struct translator *translator, MlirValue value,
                          const struct term *condition) {
    bool is_defined = term_is_integer(condition, 0);
    if (!is_defined || translator->taints.count > 0) {
        map_put_pointer(&translator->taints, value.ptr,
                        is_defined ? NULL : logic_number(translator->graph, condition));
    }
}

int translator_site(struct translator *translator, MlirOperation op) {
    uint64_t site;
    if (!map_find(&translator->sites, (uintptr_t)op.ptr, &site)) {
        site = (uint64_t)ir_origin(op);
        if (site == 0 || map_find(&translator->owners, site, NULL)) {
            site = FIRST_NEW_SITE + (uint64_t)translator->new_sites++;
        }
        map_put(&translator->owners, site, true);
        map_put(&translator->sites, (uintptr_t)op.ptr, site);
    }
    return (int)site;
}

void translator_record(struct translator *translator, event_list *events, struct event event) {
    struct graph *graph = translator->graph;
    event.guard =
        event.guard ? logic_and(graph, translator->guard, event.guard) : translator->guard;
    event.fused = translator->fused ? translator->fused->record.site : 0;
    event.epoch = translator->trace.effects.count;
    event.operands =
        arena_copy(&graph->arena, event.operands, event.count * sizeof *event.operands);
    LIST_ADD(&graph->arena, *events, event);
}

void translator_undefined(struct translator *translator, MlirOperation op,
                          const struct term *condition) {
    if (!logic_holds(translator->graph, logic_not(translator->graph, condition))) {
        struct event event = {.site = translator_site(translator, op), .guard = condition};
        translator_record(translator, &translator->trace.undefined, event);
    }
}

void translator_restrict(struct translator *translator, const struct term *condition) {
    translator->guard = logic_and(translator->graph, translator->guard, condition);
    graph_assume(translator->graph, condition);
}

// The condition under which an `assume` is false. It is never taken as a fact, since a kernel's own
// may be wrong.
static const struct term *false_assumption(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct ir_type *type = ir_type_of(ir_result(op, 0));
    const void *meaning = translator_term(translator, ir_operand_at(op, 0));
    const struct term *value =
        type->kind == IR_TYPE_TILE ? meaning : ((const struct view *)meaning)->base;
    struct ir_assumption assumption = ir_assumption(op);
    if (assumption.kind == IR_BOUNDED) {
        return logic_outside(graph, integer_read(graph, value, type->format, true),
                             interval_between(assumption.has_lower ? assumption.lower : INT64_MIN,
                                              assumption.has_upper ? assumption.upper : INT64_MAX));
    }
    if (assumption.kind == IR_DIVISIBLE && !assumption.has_every && !assumption.has_along) {
        return logic_truth(
            graph, integer_remainder(graph, value, term_integer(graph, assumption.divisor)));
    }
    // The rest relate lanes to each other, so the test is the same only if every lane is.
    return logic_opaque(graph, (struct label){.key = ir_op_hash(op)}, value,
                        lanes_own_number(graph, type));
}

// A global is known by its name. An allocation is new at each site and in each trip.
void translate_address(struct translator *translator, MlirOperation op) {
    bool allocates = ir_is(op, IR_ALLOCA);
    struct label label = {.kind = TERM_BASE, .key = ir_op_hash(op)};
    label.extent = allocates ? translator_site(translator, op) : 0;
    const struct term *trip = allocates ? translator->trip : NULL;
    translator_result(translator, op, term_node(translator->graph, label, ADDRESSES, trip, NULL));
}

// A token stands for the set of what it waits for, so order and repeats do not count. The constant
// 0 waits for nothing, and is what `make_token` gives.
void translate_join(struct translator *translator, MlirOperation op) {
    struct ir_span span = ir_operands(op, IR_VALUES);
    const struct term **tokens = translator_operands(translator, op, span);
    int count = 0;
    for (int i = 0; i < span.count; i++) {
        if (!term_is(tokens[i], TERM_CONSTANT)) {
            tokens[count++] = tokens[i];
        }
    }
    count = term_sort(tokens, count, true);
    struct term join = {.label = {.kind = TERM_JOIN}, .count = count, .operands = tokens};
    join.interval = count ? interval_any() : interval_between(0, 0);
    translator_result(translator, op,
                      count == 1 ? tokens[0] : term_settle(translator->graph, &join));
}

// An op that does the same whenever its operands are the same, and gives at most a token.
void translate_plain_effect(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    struct event event = {.signature = ir_op_hash(op), .count = ir_operand_count(op)};
    event.operands = translator_operands(translator, op, (struct ir_span){0, event.count});
    for (int i = 0; i < event.count; i++) {
        hash_add_string(&event.signature, ir_type_of(ir_operand_at(op, i))->spelling);
    }
    // An assertion does something only where it fails.
    if (ir_is(op, IR_ASSERT)) {
        event.guard = logic_decide(graph, logic_not(graph, logic_truth(graph, event.operands[0])));
        event.count = 0;
        if (term_is_integer(event.guard, 0)) {
            return;
        }
    }
    translator->trace.inspects_bits |= ir_is(op, IR_PRINT_TKO);
    translator_record(translator, &translator->trace.effects, event);
    if (ir_result_count(op) > 0) {
        struct label label = {.kind = TERM_OPAQUE,
                              .extent = (int64_t)translator->trace.effects.count};
        translator_result(translator, op,
                          term_node(graph, label, interval_any(), translator->trip, NULL));
    }
}

void translate_terminator(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    int count = ir_operand_count(op);
    const struct term **values = translator_operands(translator, op, (struct ir_span){0, count});
    translator->goes_on = term_integer(graph, ir_is(op, IR_YIELD));
    struct exits *exits = translator->exits;
    if (ir_is(op, IR_YIELD)) {
        translator->yielded = values;
    } else if (exits) {
        struct exit *exit = ir_is(op, IR_BREAK) ? &exits->breaks : &exits->returns;
        exit = ir_is(op, IR_CONTINUE) ? &exits->continues : exit;
        // Control takes at most one exit, so the guards exclude each other.
        for (int i = 0; exit->values && i < count; i++) {
            values[i] = logic_select(graph, exit->guard, exit->values[i], values[i]);
        }
        *exit = (struct exit){logic_or(graph, exit->guard, translator->guard), values};
    }
}

void translate_source(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct ir_type *type = ir_type_of(ir_result(op, 0));
    if (ir_is(op, IR_CONSTANT)) {
        translator_result(translator, op, lanes_constant(graph, ir_dense(op), type));
    } else if (ir_is(op, IR_IOTA)) {
        translator_result(translator, op,
                          integer_wrap(graph, lanes_own_number(graph, type), type->format));
    } else {
        const struct environment_launch *launch =
            &translator->request->environment->launches[translator->request->launch];
        const struct term *const *axes =
            ir_is(op, IR_GET_TILE_BLOCK_ID) ? launch->block : launch->grid;
        for (int i = 0; i < ir_result_count(op); i++) {
            translator_define(translator, ir_result(op, i), axes[i]);
        }
    }
}

// The result is the operand. What a tiled view adds is in its type, which each access reads.
void translate_alias(struct translator *translator, MlirOperation op) {
    if (ir_is(op, IR_ASSUME)) {
        translator_undefined(translator, op, false_assumption(translator, op));
    }
    translator_result(translator, op, translator_term(translator, ir_operand_at(op, 0)));
}

void translator_use_taints(struct translator *translator, MlirOperation op,
                           const struct term *mask) {
    for (int i = 0; translator->taints.count > 0 && i < ir_operand_count(op); i++) {
        enum ir_role role = ir_role_at(op, i);
        const struct term *taint = translator_taint(translator, ir_operand_at(op, i));
        bool is_masked = role == IR_POINTER || role == IR_VALUE;
        translator_undefined(translator, op,
                             is_masked ? logic_and(translator->graph, taint, mask) : taint);
    }
}

const struct term *translate_block(struct translator *translator, MlirBlock block,
                                   const struct term *condition) {
    struct graph *graph = translator->graph;
    const struct term *guard = translator->guard;
    const struct facts *facts = graph->facts;
    const struct term *always = term_integer(graph, 1);
    const struct term *yields = always;
    IR_EACH_OP (op, block) {
        translator->trace.is_lost |= graph_is_spent(graph);
        if (translator->trace.is_lost || term_is_integer(condition, 0)) {
            break;
        }
        graph->steps--;
        translator_restrict(translator, condition);
        translation *translate = known_find(ir_opcode(op))->translate;
        // These follow undefined lanes for themselves.
        if (translate != translate_lanewise && translate != translate_shape &&
            translate != translate_access) {
            translator_use_taints(translator, op, always);
        }
        translator->goes_on = always;
        translate(translator, op);
        condition = translator->goes_on;
        yields = logic_and(graph, yields, condition);
    }
    translator->guard = guard;
    graph->facts = facts;
    return yields;
}

struct trace trace_translate(struct graph *graph, const struct trace_request *request) {
    const struct environment_launch *launch = &request->environment->launches[request->launch];
    const char *name = request->environment->subject->launches.items[request->launch].entry;
    MlirBlock body = ir_body(ir_module_find(request->module, IR_ENTRY, name), 0);
    struct translator translator = {graph, request, .guard = term_integer(graph, 1)};
    graph->facts = launch->facts;
    for (int i = 0; i < ir_argument_count(body); i++) {
        translator_define(&translator, ir_argument(body, i), launch->arguments[i]);
    }
    translate_block(&translator, body, translator.guard);
    translator.trace.is_lost |= graph->is_too_deep;
    map_free(&translator.values);
    map_free(&translator.taints);
    map_free(&translator.sites);
    map_free(&translator.owners);
    return translator.trace;
}
