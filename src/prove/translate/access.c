#include "prove/translate/access.h"

static void locate_by_pointer(struct translator *translator, struct access *access) {
    struct graph *graph = translator->graph;
    MlirOperation op = access->op;
    const struct term *pointer = translator_operand(translator, op, IR_POINTER);
    const struct term *mask = translator_operand(translator, op, IR_MASK);
    access->type = ir_type_of(ir_operand(op, IR_POINTER));
    access->address =
        format_bits(access->type->format) == 4 ? poly_scale(graph, pointer, 2) : pointer;
    access->storages = environment_provenance(pointer);
    access->mask = mask ? logic_decide(graph, logic_truth(graph, mask)) : term_integer(graph, 1);
    access->padding = translator_operand(translator, op,
                                         ir_is(op, IR_ATOMIC_CAS_TKO) ? IR_COMPARAND : IR_PADDING);
}

static void use_taints(struct translator *translator, const struct access *access) {
    struct graph *graph = translator->graph;
    MlirOperation op = access->op;
    for (int i = 0; translator->taints.count > 0 && i < ir_operand_count(op); i++) {
        enum ir_role role = ir_role_at(op, i);
        const struct term *taint = translator_taint(translator, ir_operand_at(op, i));
        bool is_masked = role == IR_POINTER || role == IR_VALUE;
        translator_undefined(translator, op,
                             is_masked ? logic_and(graph, taint, access->mask) : taint);
    }
}

static struct hash signature_of(const struct access *access) {
    MlirOperation op = access->op;
    unsigned traits = ir_op_table[ir_opcode(op)].traits;
    int64_t fields[] = {traits, access->type->format, ir_number(op, IR_ATTR_ORDER),
                        ir_number(op, IR_ATTR_SCOPE), ir_number(op, IR_ATTR_MODE)};
    struct hash signature = lanes_shape_hash(access->type);
    hash_add_bytes(&signature, fields, sizeof fields);
    return signature;
}

enum unknown {
    UNKNOWN_PADDING = 1,
    UNKNOWN_CONTENTS,
    UNKNOWN_ANSWER,
    UNKNOWN_READ_TOKEN,
    UNKNOWN_EFFECT_TOKEN,
};

static const struct term *unknown(struct translator *translator, const struct access *access,
                                  enum unknown what, int64_t number, const struct term *argument) {
    struct label label = {.kind = TERM_OPAQUE, .index = what, .extent = number};
    const struct term *operands[2];
    struct term draft = translator_unknown(translator, label, argument, operands);
    if (what < UNKNOWN_READ_TOKEN) {
        draft.label.operation.format = (uint8_t)access->type->format;
        term_set_format(&draft, access->type->format);
    }
    return term_make(translator->graph, &draft);
}

static void define_results(struct translator *translator, const struct access *access,
                           const struct term *loaded, const struct term *token) {
    struct graph *graph = translator->graph;
    MlirOperation op = access->op;
    int count = ir_result_count(op);
    translator_define(translator, ir_result(op, count - 1), token);
    if (count == 1) {
        return;
    }
    const struct term *padding = access->padding;
    if (!padding) {
        padding = unknown(translator, access, UNKNOWN_PADDING, translator_site(translator, op),
                          lanes_own_number(graph, access->type));
    }
    translator_define(translator, ir_result(op, 0),
                      logic_select(graph, access->mask, loaded, padding));
}

// Whether every lane that the access touches is an element of the buffer.
static bool is_in_bounds(struct translator *translator, const struct access *access,
                         const struct subject_buffer *buffer) {
    struct graph *graph = translator->graph;
    if (!buffer || buffer->format != access->type->format) {
        return false;
    }
    const struct facts *facts = graph->facts;
    bool was_patient = graph->is_thorough;
    graph->is_thorough = true;
    graph_assume(graph, access->mask);
    bool is_inside = environment_contains(graph, translator->request->environment, buffer->storage,
                                          access->address);
    graph->facts = facts;
    graph->is_thorough = was_patient;
    return is_inside;
}

static const struct term *input_at(struct graph *graph, const struct subject_buffer *buffer,
                                   const struct environment_buffer *known,
                                   const struct term *address) {
    struct term draft = known->element;
    draft.label.kind = TERM_INPUT;
    draft.label.operation.format = (uint8_t)buffer->format;
    draft.count = known->low ? 3 : 1;
    draft.operands = (const struct term *[]){address, known->low, known->high};
    const struct term *input = term_settle(graph, &draft);
    return input->is_float ? input : integer_wrap(graph, input, buffer->format);
}

static void translate_weak_load(struct translator *translator, const struct access *access) {
    struct graph *graph = translator->graph;
    const struct trace_request *request = translator->request;
    const struct subject_buffer *buffer = environment_owner(request->environment, access->address);
    bool may_race = access->storages & request->usage.written;
    size_t epoch = translator->trace.effects.count;
    struct event read = {.signature = access->signature,
                         .site = translator_site(translator, access->op),
                         .epoch = epoch,
                         .guard = logic_and(graph, translator->guard, access->mask),
                         .count = may_race ? 2 : 1,
                         .is_in_bounds = is_in_bounds(translator, access, buffer)};
    const struct term *token = access->token;
    if (may_race) {
        hash_add_word(&read.signature, (uint64_t)read.site);
        token = unknown(translator, access, UNKNOWN_READ_TOKEN, read.site, token);
    }
    if ((may_race || !read.is_in_bounds) && !term_is_integer(read.guard, 0)) {
        const struct term *operands[] = {access->address, access->token};
        read.operands = arena_copy(&graph->arena, operands, sizeof operands);
        LIST_ADD(&graph->arena, translator->trace.reads, read);
    }
    const struct environment_buffer *known =
        buffer ? &request->environment->buffers[buffer->storage] : NULL;
    const struct term *loaded;
    if (read.is_in_bounds && subject_has_data(buffer) && !known->is_shared &&
        !(access->storages & request->usage.changed)) {
        loaded = input_at(graph, buffer, known, access->address);
    } else if (may_race) {
        loaded = unknown(translator, access, UNKNOWN_CONTENTS, (int64_t)epoch, access->address);
    } else {
        struct term draft = {
            .label = {.kind = TERM_INPUT}, .count = 1, .operands = &access->address};
        draft.label.operation.format = (uint8_t)access->type->format;
        term_set_format(&draft, access->type->format);
        loaded = term_make(graph, &draft);
    }
    define_results(translator, access, loaded, token);
}

// The check takes any NaN for another, and either zero for the other unless the case pins them. A
// launch that reads the value might not, and may also put it back where the bytes are compared.
static enum likeness stored_likeness(const struct trace_request *request,
                                     const struct access *access,
                                     const struct subject_buffer *buffer) {
    if (!buffer || buffer->format != access->type->format || buffer->role == ROLE_IN ||
        request->environment->buffers[buffer->storage].is_shared) {
        return LIKE_BITS;
    }
    if (access->storages & request->usage.read) {
        return buffer->role == ROLE_SCRATCH && !request->usage.inspects_bits ? LIKE_VALUE
                                                                             : LIKE_BITS;
    }
    return request->environment->subject->pins & PIN_SIGNED_ZERO ? LIKE_VALUE : LIKE_NUMBER;
}

static void translate_effect(struct translator *translator, const struct access *access) {
    struct graph *graph = translator->graph;
    MlirOperation op = access->op;
    const struct term *operands[4] = {access->address, access->token};
    struct event event = {.signature = access->signature, .guard = access->mask, .count = 2};
    event.operands = operands;
    for (enum ir_role role = IR_VALUE; role <= IR_COMPARAND; role++) {
        operands[event.count] = translator_operand(translator, op, role);
        event.count += operands[event.count] != NULL;
    }
    if (!ir_has_trait(op, IR_TRAIT_READS)) {
        const struct subject_buffer *buffer =
            environment_owner(translator->request->environment, access->address);
        event.likeness = stored_likeness(translator->request, access, buffer);
    }
    translator_effect(translator, event);
    int64_t number = (int64_t)translator->trace.effects.count;
    const struct term *answer = ir_result_count(op) > 1
                                    ? unknown(translator, access, UNKNOWN_ANSWER, number,
                                              lanes_own_number(graph, access->type))
                                    : NULL;
    define_results(translator, access, answer,
                   unknown(translator, access, UNKNOWN_EFFECT_TOKEN, number, access->token));
}

void translate_access(struct translator *translator, MlirOperation op) {
    struct trace *trace = &translator->trace;
    struct access access = {.op = op, .token = translator_operand(translator, op, IR_TOKEN)};
    access.token = access.token ? access.token : term_integer(translator->graph, 0);
    if (ir_takes_role(ir_opcode(op), IR_VIEW)) {
        access_locate_in_view(translator, &access);
    } else {
        locate_by_pointer(translator, &access);
    }
    use_taints(translator, &access);
    access.signature = signature_of(&access);
    bool writes = ir_has_trait(op, IR_TRAIT_WRITES);
    bool reads = ir_has_trait(op, IR_TRAIT_READS);
    const struct subject_buffer *buffer =
        environment_owner(translator->request->environment, access.address);
    trace->read |= reads ? access.storages : 0;
    trace->written |= writes ? access.storages : 0;
    trace->inspects_bits |= reads && (writes || !buffer || buffer->format != access.type->format);
    bool is_weak = ir_number(op, IR_ATTR_ORDER) == IR_WEAK;
    if (is_weak && !writes) {
        translate_weak_load(translator, &access);
    } else if (is_weak && !reads && term_is_integer(access.mask, 0)) {
        define_results(translator, &access, NULL, access.token);
    } else {
        translate_effect(translator, &access);
    }
}
