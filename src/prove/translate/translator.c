#include "prove/translate/translator.h"

#include "ir/walk.h"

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

struct term translator_unknown(const struct translator *translator, struct label label,
                               const struct term *argument, const struct term **operands) {
    int count = 0;
    if (argument) {
        operands[count++] = argument;
    }
    if (translator->depth > 0) {
        operands[count++] = translator->trips[translator->depth - 1];
    }
    return (struct term){
        .label = label, .interval = interval_any(), .count = count, .operands = operands};
}

void translator_effect(struct translator *translator, struct event event) {
    struct graph *graph = translator->graph;
    event.guard =
        event.guard ? logic_and(graph, translator->guard, event.guard) : translator->guard;
    event.epoch = translator->trace.effects.count;
    event.operands =
        arena_copy(&graph->arena, event.operands, event.count * sizeof *event.operands);
    LIST_ADD(&graph->arena, translator->trace.effects, event);
}

void translator_undefined(struct translator *translator, MlirOperation op,
                          const struct term *condition) {
    struct graph *graph = translator->graph;
    if (!logic_holds(graph, logic_not(graph, condition))) {
        struct event event = {.site = translator_site(translator, op),
                              .epoch = translator->trace.effects.count,
                              .guard = logic_and(graph, translator->guard, condition)};
        LIST_ADD(&graph->arena, translator->trace.harms, event);
    }
}

void translator_restrict(struct translator *translator, const struct term *condition) {
    translator->guard = logic_and(translator->graph, translator->guard, condition);
    graph_assume(translator->graph, condition);
}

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
    if (assumption.kind == IR_DIVISIBLE && !assumption.has_every) {
        return logic_truth(
            graph, integer_remainder(graph, value, term_integer(graph, assumption.divisor)));
    }
    // The rest relate lanes to each other, so the test is the same only if every lane is.
    struct term test = {.label = {.kind = TERM_OPAQUE, .key = ir_op_hash(op)},
                        .interval = interval_between(0, 1),
                        .count = 2,
                        .operands = (const struct term *[]){value, lanes_own_number(graph, type)}};
    return logic_truth(graph, term_make(graph, &test));
}

static void translate_address(struct translator *translator, MlirOperation op) {
    struct label label = {.kind = TERM_BASE, .key = ir_op_hash(op)};
    const struct term *operands[2];
    struct term draft = {.label = label};
    if (ir_is(op, IR_ALLOCA)) {
        label.extent = translator_site(translator, op);
        draft = translator_unknown(translator, label, NULL, operands);
    }
    draft.interval = interval_between(1, INT64_MAX / 2);
    translator_define(translator, ir_result(op, 0), term_make(translator->graph, &draft));
}

static void translate_join(struct translator *translator, MlirOperation op) {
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
    translator_define(translator, ir_result(op, 0),
                      count == 1 ? tokens[0] : term_settle(translator->graph, &join));
}

// An op that does the same whenever its operands are the same, and gives at most a token.
static void translate_plain_effect(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    struct event event = {.signature = ir_op_hash(op), .count = ir_operand_count(op)};
    event.operands = translator_operands(translator, op, (struct ir_span){0, event.count});
    for (int i = 0; i < event.count; i++) {
        hash_add_string(&event.signature, ir_type_of(ir_operand_at(op, i))->spelling);
    }
    if (ir_is(op, IR_ASSERT)) {
        event.guard = logic_decide(graph, logic_not(graph, logic_truth(graph, event.operands[0])));
        event.count = 0;
        if (term_is_integer(event.guard, 0)) {
            return;
        }
    }
    translator->trace.inspects_bits |= ir_is(op, IR_PRINT_TKO);
    translator_effect(translator, event);
    if (ir_result_count(op) > 0) {
        struct label label = {.kind = TERM_OPAQUE,
                              .extent = (int64_t)translator->trace.effects.count};
        const struct term *operands[2];
        struct term token = translator_unknown(translator, label, NULL, operands);
        translator_define(translator, ir_result(op, 0), term_make(graph, &token));
    }
}

static void translate_terminator(struct translator *translator, MlirOperation op) {
    const struct term **values =
        translator_operands(translator, op, (struct ir_span){0, ir_operand_count(op)});
    if (ir_is(op, IR_YIELD)) {
        translator->yielded = values;
    } else if (translator->exits) {
        LIST_ADD(&translator->graph->arena, *translator->exits,
                 (struct exit){ir_opcode(op), translator->guard, values});
    }
}

static void translate_source(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct environment_launch *launch =
        &translator->request->environment->launches[translator->request->launch];
    for (int i = 0; i < ir_result_count(op); i++) {
        const struct ir_type *type = ir_type_of(ir_result(op, i));
        const struct term *term;
        switch (ir_opcode(op)) {
        case IR_CONSTANT:
            term = lanes_constant(graph, ir_dense(op), type);
            break;
        case IR_IOTA:
            term = integer_wrap(graph, lanes_own_number(graph, type), type->format);
            break;
        case IR_GET_TILE_BLOCK_ID:
            term = launch->block[i];
            break;
        case IR_GET_NUM_TILE_BLOCKS:
            term = launch->grid[i];
            break;
        default:
            term = term_integer(graph, 0); // a token that waits for nothing
        }
        translator_define(translator, ir_result(op, i), term);
    }
}

static void translate_alias(struct translator *translator, MlirOperation op) {
    if (ir_is(op, IR_ASSUME)) {
        translator_undefined(translator, op, false_assumption(translator, op));
    }
    translator_define(translator, ir_result(op, 0),
                      translator_term(translator, ir_operand_at(op, 0)));
}

typedef void translation(struct translator *translator, MlirOperation op);

// The ops that their traits do not place.
static translation *const translations[IR_OPCODE_COUNT] = {
    [IR_CONSTANT] = translate_source,
    [IR_IOTA] = translate_source,
    [IR_GET_TILE_BLOCK_ID] = translate_source,
    [IR_GET_NUM_TILE_BLOCKS] = translate_source,
    [IR_MAKE_TOKEN] = translate_source,
    [IR_GET_GLOBAL] = translate_address,
    [IR_ALLOCA] = translate_address,
    [IR_ASSUME] = translate_alias,
    [IR_MAKE_PARTITION_VIEW] = translate_alias,
    [IR_MAKE_STRIDED_VIEW] = translate_alias,
    [IR_MAKE_GATHER_SCATTER_VIEW] = translate_alias,
    [IR_RESHAPE] = translate_shape,
    [IR_BROADCAST] = translate_shape,
    [IR_PERMUTE] = translate_shape,
    [IR_CAT] = translate_shape,
    [IR_EXTRACT] = translate_shape,
    [IR_INSERT] = translate_shape,
    [IR_PACK] = translate_packing,
    [IR_UNPACK] = translate_packing,
    [IR_REDUCE] = translate_reduction,
    [IR_SCAN] = translate_reduction,
    [IR_MMAF] = translate_product,
    [IR_MMAI] = translate_product,
    [IR_MMAF_SCALED] = translate_product,
    [IR_MAKE_TENSOR_VIEW] = translate_tensor_view,
    [IR_GET_TENSOR_SHAPE] = translate_shape_query,
    [IR_GET_INDEX_SPACE_SHAPE] = translate_shape_query,
    [IR_JOIN_TOKENS] = translate_join,
};

static translation *translation_of(enum ir_opcode opcode) {
    unsigned traits = ir_op_table[opcode].traits;
    if (translations[opcode]) {
        return translations[opcode];
    }
    if (traits & IR_TRAIT_LANEWISE) {
        return translate_lanewise;
    }
    if (traits & IR_TRAIT_TERMINATOR) {
        return translate_terminator;
    }
    if (traits & (IR_TRAIT_READS | IR_TRAIT_WRITES)) {
        return translate_access;
    }
    return traits & IR_TRAIT_EFFECT ? translate_plain_effect : NULL;
}

// An op that does not follow undefined lanes for itself counts as using them.
static void use_taints(struct translator *translator, MlirOperation op, translation *translate) {
    if (translator->taints.count == 0 || translate == translate_lanewise ||
        translate == translate_shape || translate == translate_access) {
        return;
    }
    for (int i = 0; i < ir_operand_count(op); i++) {
        translator_undefined(translator, op, translator_taint(translator, ir_operand_at(op, i)));
    }
}

// Returns the condition for reaching the next op.
static const struct term *translate_op(struct translator *translator, MlirOperation op,
                                       enum ir_opcode opcode) {
    translation *translate = translation_of(opcode);
    use_taints(translator, op, translate);
    if (opcode == IR_IF) {
        return translate_if(translator, op);
    }
    if (opcode == IR_FOR || opcode == IR_LOOP) {
        return translate_loop(translator, op);
    }
    if (translate) {
        translate(translator, op);
    }
    translator->trace.is_lost |= !translate;
    bool leaves = translate == translate_terminator && opcode != IR_YIELD;
    return leaves ? term_integer(translator->graph, 0) : NULL;
}

const struct term *translate_block(struct translator *translator, MlirBlock block) {
    struct graph *graph = translator->graph;
    const struct term *guard = translator->guard;
    const struct facts *facts = graph->facts;
    const struct term *yields = term_integer(graph, 1);
    IR_EACH_OP (op, block) {
        translator->trace.is_lost |= graph_is_spent(graph);
        graph->steps--;
        const struct term *goes_on = translator->trace.is_lost
                                         ? term_integer(graph, 0)
                                         : translate_op(translator, op, ir_opcode(op));
        if (goes_on) {
            yields = logic_and(graph, yields, goes_on);
            if (term_is_integer(goes_on, 0)) {
                break;
            }
            translator_restrict(translator, goes_on);
        }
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
    translate_block(&translator, body);
    translator.trace.is_lost |= graph->is_too_deep;
    map_free(&translator.values);
    map_free(&translator.taints);
    map_free(&translator.sites);
    map_free(&translator.owners);
    return translator.trace;
}
