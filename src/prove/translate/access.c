// The memory model. Memory is not a term. A write or an atomic is an event that a mutant must
// repeat exactly, and a load gives an uninterpreted function of its address. If this launch may
// write that storage, the function is another after each effect and in each trip. The domain's
// range applies only to a load that is proved to be in bounds, of data that nothing can have
// changed.
//
// A weak load is an event only if it may stray or race. Otherwise nothing can observe it, and it
// may be added, dropped or moved.
#include "prove/translate/access.h"

#include "prove/translate/loop.h"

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

// All that sets an access apart, other than its terms. Optimization hints change no result.
// Pointers and views are alike, except that an `addf` through a view does not flush subnormals.
static struct hash signature_of(const struct access *access) {
    MlirOperation op = access->op;
    int64_t fields[] = {ir_number(op, IR_ATTR_ORDER), ir_number(op, IR_ATTR_SCOPE),
                        ir_number(op, IR_ATTR_MODE), access->type->format};
    struct hash signature = lanes_shape_hash(access->type);
    hash_add_bytes(&signature, fields, sizeof fields);
    hash_add_word(&signature, ir_op_table[ir_opcode(op)].traits);
    hash_add_word(&signature, ir_is(op, IR_ATOMIC_RED_VIEW_TKO));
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
    if (what < UNKNOWN_READ_TOKEN) {
        return term_any(translator->graph, label, access->type->format, argument, translator->trip);
    }
    return term_node(translator->graph, label, interval_any(), argument, translator->trip);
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
        // Each load that is made may give other values. A trip makes those of only one part of a
        // split loop, so the two parts can share their unknowns.
        int site = translator_site(translator, split_counterpart(translator->fused, op));
        padding = unknown(translator, access, UNKNOWN_PADDING, site,
                          lanes_own_number(graph, access->type));
    }
    translator_result(translator, op, logic_select(graph, access->mask, loaded, padding));
}

// Whether every lane that the access touches is an element of the buffer.
static bool is_in_bounds(struct translator *translator, const struct access *access) {
    struct graph *graph = translator->graph;
    if (!access->buffer) {
        return false;
    }
    const struct facts *facts = graph->facts;
    bool was_patient = graph->is_thorough;
    graph->is_thorough = true;
    graph_assume(graph, access->mask);
    bool is_inside = access_stays_in_view(translator, access) ||
                     environment_contains(graph, translator->request->environment,
                                          access->buffer->storage, access->address);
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
    const struct subject_buffer *buffer = access->buffer;
    bool may_race = access->storages & request->usage.written;

    struct event read = {.signature = access->signature,
                         .site = translator_site(translator, access->op),
                         .guard = access->mask,
                         .count = may_race ? 2 : 1,
                         .is_in_bounds = is_in_bounds(translator, access)};
    const struct term *token = access->token;
    if (may_race) {
        hash_add_word(&read.signature, (uint64_t)read.site);
        token = unknown(translator, access, UNKNOWN_READ_TOKEN, read.site, token);
    }
    if ((may_race || !read.is_in_bounds) && !term_is_integer(read.guard, 0)) {
        read.operands = (const struct term *[]){access->address, access->token};
        translator_record(translator, &translator->trace.reads, read);
    }
    const struct environment_buffer *known =
        buffer ? &request->environment->buffers[buffer->storage] : NULL;
    const struct term *loaded;
    if (read.is_in_bounds && subject_has_data(buffer) && !known->is_shared &&
        !(access->storages & request->usage.changed)) {
        loaded = input_at(graph, buffer, known, access->address);
    } else if (may_race) {
        int64_t epoch = (int64_t)translator->trace.effects.count;
        loaded = unknown(translator, access, UNKNOWN_CONTENTS, epoch, access->address);
    } else {
        loaded = term_any(graph, (struct label){.kind = TERM_INPUT}, access->type->format,
                          access->address, NULL);
    }
    define_results(translator, access, loaded, token);
}

// The check takes any NaN for another, and either zero for the other unless the case pins them. A
// launch that reads the value might not, and may also put it back where the bytes are compared.
static enum likeness stored_likeness(const struct trace_request *request,
                                     const struct access *access) {
    const struct subject_buffer *buffer = access->buffer;
    if (!buffer || buffer->role == ROLE_IN ||
        request->environment->buffers[buffer->storage].is_shared) {
        return LIKE_BITS;
    }
    if (access->storages & request->usage.read) {
        return buffer->role == ROLE_SCRATCH && !request->usage.inspects_bits ? LIKE_VALUE
                                                                             : LIKE_BITS;
    }
    return request->environment->lifted & ASSUME_ANY_ZERO ? LIKE_VALUE : LIKE_NUMBER;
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
        event.likeness = stored_likeness(translator->request, access);
    }
    int64_t number = (int64_t)translator->trace.effects.count + 1;
    const struct term *token =
        unknown(translator, access, UNKNOWN_EFFECT_TOKEN, number, access->token);
    if (!ir_has_trait(op, IR_TRAIT_READS) && ir_number(op, IR_ATTR_ORDER) == IR_WEAK) {
        event.tile = access->type;
        event.token = token;
    }
    translator_record(translator, &translator->trace.effects, event);
    const struct term *lane = lanes_own_number(graph, access->type);
    const struct term *answer = unknown(translator, access, UNKNOWN_ANSWER, number, lane);
    define_results(translator, access, answer, token);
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
    access.address = environment_untie(translator->graph, translator->request->environment,
                                       access.address, access.mask);
    access.storages = environment_with_overlaps(translator->request->environment, access.storages);
    translator_use_taints(translator, op, access.mask);
    access.signature = signature_of(&access);
    bool writes = ir_has_trait(op, IR_TRAIT_WRITES);
    bool reads = ir_has_trait(op, IR_TRAIT_READS);
    const struct subject_buffer *buffer =
        environment_owner(translator->request->environment, access.address);
    access.buffer = buffer && buffer->format == access.type->format ? buffer : NULL;
    trace->read |= reads ? access.storages : 0;
    trace->written |= writes ? access.storages : 0;
    trace->inspects_bits |= reads && (writes || !access.buffer);
    bool is_weak = ir_number(op, IR_ATTR_ORDER) == IR_WEAK;
    if (is_weak && !writes) {
        translate_weak_load(translator, &access);
    } else if (is_weak && !reads && term_is_integer(access.mask, 0)) {
        // A weak store to no lane only passes its token on.
        define_results(translator, &access, NULL, access.token);
    } else {
        translate_effect(translator, &access);
    }
}
