// Each storage has a symbolic base address, and a pointer is that plus an offset. The provenance of
// an address is found from the bases in its term, which is all the alias analysis that the prover
// has.
#include "prove/translate/environment.h"

#include "prove/term/integer.h"
#include "subject/plan.h"

enum {
    PROVENANCE_DEPTH = 6,
};

static void describe_structure(struct domain *domain, const struct subject_buffer *buffer,
                               const struct subject_structure *structure,
                               struct environment_buffer *out) {
    struct term *element = &out->element;
    if (structure->is_permutation && !element->is_float && buffer->rank > 0) {
        out->low = term_integer(domain->graph, 0);
        out->high = poly_offset(domain->graph, out->shape[buffer->rank - 1], -1);
        element->interval = interval_meet(
            element->interval, interval_between(0, wide_max(0, out->high->interval.high)));
    }
    struct number step;

    if (!structure->step || domain->lifted & ASSUME_NO_NAN ||
        !domain_constant(structure->step, &step)) {
        return;
    }
    struct float_range unit = float_range_of_value(number_real(step));
    if (element->is_float && unit.digits == 1 && unit.quantum > element->range.quantum) {
        element->range.quantum = unit.quantum;
        element->range = float_range_tidy(element->range);
    } else if (!element->is_float && !step.is_real && step.integer > 0) {
        element->interval.ones &= -(wide)(step.integer & -step.integer);
    }
}

static void describe_elements(struct domain *domain, size_t index, struct environment_buffer *out) {
    const struct subject *subject = domain->subject;
    const struct subject_buffer *buffer = &subject->buffers.items[index];
    struct term *element = &out->element;
    term_set_format(element, buffer->format);
    if (element->is_float) {
        element->range = domain_range(domain, buffer->name, buffer->format);
    } else if (buffer->format != FORMAT_I1) {
        struct interval span = interval_of_reading(buffer->format, !buffer->is_unsigned);
        element->interval = domain_interval(domain, buffer->name, span);
        const struct subject_range *range = subject_find_range(subject, buffer->name);
        out->low = range ? domain_try_integer(domain, range->low) : NULL;
        out->high = range ? domain_try_integer(domain, range->high) : NULL;
    }
    const struct subject_structure *structure = subject_find_structure(subject, index);
    if (structure) {
        describe_structure(domain, buffer, structure, out);
    }
    // An empty buffer may have an empty range, which must not pass for a fact about the params.
    if (!out->low || !out->high ||
        (term_is(out->low, TERM_CONSTANT) && term_is(out->high, TERM_CONSTANT)) ||
        !logic_holds(domain->graph,
                     logic_compare(domain->graph, IR_LESS_EQUAL, out->low, out->high))) {
        out->low = NULL;
        out->high = NULL;
    }
}

static bool holds_where(struct graph *graph, const struct term *where,
                        const struct term *condition) {
    return logic_holds(graph, logic_or(graph, logic_not(graph, where), condition));
}

// One that gives the buffer the same elements: on an axis of one element, any stride does.
static const struct term *plain_stride(struct domain *domain, const struct expression *stride,
                                       const struct term *size) {
    const struct term *own = domain_integer(domain, stride, interval_any());
    LIST_EACH (tie, domain->ties) {
        if (tie->stride == own && holds_where(domain->graph, tie->unless,
                                              logic_compare_to(domain->graph, IR_LESS, size, 2))) {
            return tie->value;
        }
    }
    return own;
}

static void describe_layout(struct domain *domain, size_t index,
                            struct environment_buffer *buffers) {
    struct graph *graph = domain->graph;
    const struct subject_buffer *buffer = &domain->subject->buffers.items[index];
    struct environment_buffer *out = &buffers[index];
    struct label label = {.kind = TERM_BASE, .index = (uint32_t)buffer->storage + 1};
    out->base = term_node(graph, label, ADDRESSES, NULL, NULL);
    buffers[buffer->storage].is_shared |= buffer->storage != index;
    out->is_shared |= buffer->storage != index || domain->lifted & ASSUME_APART;
    out->is_dense = true;
    out->count = term_integer(graph, 1);
    for (int axis = buffer->rank - 1; axis >= 0; axis--) {
        out->shape[axis] =
            domain_integer(domain, buffer->shape[axis], interval_between(0, UINT64_MAX));
        out->strides[axis] = buffer->strides[axis]
                                 ? plain_stride(domain, buffer->strides[axis], out->shape[axis])
                                 : out->count;
        out->is_dense &= out->strides[axis] == out->count;
        out->count = poly_times(graph, out->count, out->shape[axis]);
    }
}

static const struct term *argument_term(struct domain *domain,
                                        const struct environment *environment,
                                        const struct subject_operand *operand) {
    struct graph *graph = domain->graph;
    if (operand->is_pointer) {
        const struct subject_buffer *buffer = &domain->subject->buffers.items[operand->buffer];
        const struct term *elements =
            poly_plus(graph, domain_integer(domain, buffer->offset, interval_any()),
                      domain_integer(domain, operand->value, interval_any()));
        return poly_plus(graph, environment->buffers[operand->buffer].base,
                         integer_bytes(graph, elements, buffer->format));
    }
    if (format_is_float(operand->format)) {
        return domain_float(domain, operand->value, operand->format);
    }
    struct interval span = operand->format == FORMAT_I1
                               ? interval_between(-1, 1)
                               : interval_of_reading(operand->format, !operand->is_unsigned);
    return integer_wrap(graph, domain_integer(domain, operand->value, span), operand->format);
}

static void describe_launch(struct domain *domain, struct environment *environment, size_t index) {
    struct graph *graph = domain->graph;
    const struct subject *subject = domain->subject;
    const struct subject_launch *launch = &subject->launches.items[index];
    struct environment_launch *out = &environment->launches[index];
    out->last_before = index;
    LIST_EACH (repeat, subject->repeats) {
        if (index - repeat->first < repeat->count) {
            domain_count(domain, repeat);
            out->last_before = repeat->first + repeat->count - 1;
        }
    }
    out->arguments = ARENA_NEW(&graph->arena, const struct term *, launch->operands.count);
    for (size_t i = 0; i < launch->operands.count; i++) {
        out->arguments[i] = argument_term(domain, environment, &launch->operands.items[i]);
    }
    for (int axis = 0; axis < 3; axis++) {
        // With no blocks there is nothing to prove, and a grid past the limit is refused.
        const struct term *blocks =
            domain_integer(domain, launch->grid[axis], interval_between(0, plan_grid_limit(axis)));
        graph_assume(graph, logic_truth(graph, blocks));
        wide most = wide_max(1, wide_min(blocks->interval.high, plan_grid_limit(axis)));
        out->grid[axis] = blocks;
        struct label label = {.kind = TERM_BLOCK, .index = (uint32_t)axis};
        out->block[axis] = term_node(graph, label, interval_between(0, most - 1), blocks, NULL);
    }
    out->facts = graph->facts;
}

struct environment environment_create(struct graph *graph, const struct subject *subject,
                                      unsigned lifted) {
    struct environment environment = {
        .subject = subject,
        .lifted = lifted,
        .buffers = ARENA_NEW(&graph->arena, struct environment_buffer, subject->buffers.count),
        .launches = ARENA_NEW(&graph->arena, struct environment_launch, subject->launches.count),
    };
    struct domain domain;
    domain_open(&domain, graph, subject, lifted);
    environment.ties = domain.ties;
    for (size_t i = 0; i < subject->buffers.count; i++) {
        describe_layout(&domain, i, environment.buffers);
    }
    for (size_t i = 0; i < subject->buffers.count; i++) {
        describe_elements(&domain, i, &environment.buffers[i]);
    }
    // What a launch assumes or names holds only while it runs.
    const struct facts *facts = graph->facts;
    size_t name_count = domain.names.count;
    for (size_t i = 0; i < subject->launches.count; i++) {
        describe_launch(&domain, &environment, i);
        graph->facts = facts;
        domain.names.count = name_count;
    }
    return environment;
}

// 0 for what is no address.
static storages provenance(const struct term *term, int depth) {
    if (term_is(term, TERM_BASE)) {
        return term->label.index ? storages_of(term->label.index - 1) : STORAGES_PRIVATE;
    }
    if (depth > 0 && term_is(term, TERM_SELECT)) {
        storages if_true = provenance(term->operands[1], depth - 1);
        storages if_false = provenance(term->operands[2], depth - 1);
        return if_true && if_false ? if_true | if_false : 0;
    }
    if (depth > 0 && term_is(term, TERM_SEALED)) {
        return provenance(term->operands[0], depth - 1);
    }
    storages found = 0;
    for (int i = 0; term_is(term, TERM_POLY) && i < term->count; i++) {
        storages each = provenance(term->operands[i], depth);
        if (each && (found || term->factors[i] != 1)) {
            return STORAGES_ANY;
        }
        found |= each;
    }
    return found;
}

storages environment_provenance(const struct term *address) {
    storages found = provenance(address, PROVENANCE_DEPTH);
    return found ? found : STORAGES_ANY;
}

storages environment_with_overlaps(const struct environment *environment, storages set) {
    bool may_overlap = environment->lifted & ASSUME_APART && set & ~STORAGES_PRIVATE;
    return may_overlap ? set | ~STORAGES_PRIVATE : set;
}

const struct subject_buffer *environment_owner(const struct environment *environment,
                                               const struct term *address) {
    storages found = environment_provenance(address);
    bool is_one = (found & (found - 1)) == 0 && found < storages_of(SIZE_MAX);
    return is_one ? &environment->subject->buffers.items[__builtin_ctzll(found)] : NULL;
}

// What the sum's monomials multiply the atom by.
static const struct term *coefficient(struct graph *graph, const struct term *sum,
                                      const struct term *atom) {
    struct poly poly;
    poly_load(&poly, sum);
    const struct term *total = term_integer(graph, 0);
    for (int i = 0; i < poly.count && !poly.is_lost; i++) {
        const struct term *cofactor = poly_cofactor(graph, poly.monomials[i], atom);
        total = cofactor ? poly_combine(graph, total, poly.factors[i], cofactor) : total;
    }
    return total;
}

// This adds index * (value - stride). That is 0 where the tie holds, and the index is shown to be 0
// where it may not.
const struct term *environment_untie(struct graph *graph, const struct environment *environment,
                                     const struct term *address, const struct term *mask) {
    LIST_EACH (tie, environment->ties) {
        const struct term *index = coefficient(graph, address, tie->stride);
        if (!term_is_integer(index, 0) &&
            holds_where(graph, logic_and(graph, mask, tie->unless),
                        logic_compare_to(graph, IR_EQUAL, index, 0))) {
            const struct term *change = poly_minus(graph, tie->value, tie->stride);
            address = poly_plus(graph, address, poly_times(graph, index, change));
        }
    }
    return address;
}

static const struct term *is_index(struct graph *graph, const struct term *index,
                                   const struct term *length) {
    return logic_and(graph, logic_nonnegative(graph, index),
                     logic_compare(graph, IR_LESS, index, length));
}

// Takes the axes from the first or from the last, whichever has the larger strides.
static bool is_strided_element(struct graph *graph, const struct environment_buffer *buffer,
                               int rank, const struct term *offset, bool is_reversed) {
    for (int i = 0; i < rank; i++) {
        int axis = is_reversed ? rank - 1 - i : i;
        const struct term *index = integer_divide(graph, offset, buffer->strides[axis]);
        if (!logic_holds(graph, is_index(graph, index, buffer->shape[axis]))) {
            return false;
        }
        offset = poly_minus(graph, offset, poly_times(graph, index, buffer->strides[axis]));
    }
    return term_is_integer(offset, 0);
}

bool environment_contains(struct graph *graph, const struct environment *environment, size_t index,
                          const struct term *address) {
    const struct subject_buffer *buffer = &environment->subject->buffers.items[index];
    const struct environment_buffer *layout = &environment->buffers[index];
    const struct term *size = term_integer(graph, (wide)format_size(buffer->format));
    const struct term *bytes = poly_minus(graph, address, layout->base);
    refuter *solver = graph_mute(graph);
    const struct term *offset = integer_divide(graph, bytes, size);
    graph->solver = solver;
    if (format_bits(buffer->format) == 4 || poly_times(graph, offset, size) != bytes) {
        return false;
    }
    if (layout->is_dense) {
        return logic_holds(graph, is_index(graph, offset, layout->count));
    }
    return is_strided_element(graph, layout, buffer->rank, offset, false) ||
           is_strided_element(graph, layout, buffer->rank, offset, true);
}
