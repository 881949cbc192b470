// Faults of the memory class that lie in how a kernel's parameters are passed.
#include "mutators/catalogue.h"

#include "numeric/codec.h"

static MlirValue parameter(struct site *site, int index) {
    return ir_argument(ir_body(site->op, 0), index);
}

static const struct subject_operand *operand(struct site *site, int index) {
    return &site->launch->operands.items[index];
}

static int parameter_count(struct site *site) {
    return ir_is(site->op, IR_ENTRY) ? ir_argument_count(ir_body(site->op, 0)) : 0;
}

static struct product passed(struct site *site, int index) {
    return product_of_value(site->subject, site->launch, parameter(site, index));
}

static bool are_alike(struct site *site, int a, int b) {
    if (!operand(site, a)->is_pointer) {
        return product_equal(passed(site, a), passed(site, b));
    }
    return operand(site, a)->buffer == operand(site, b)->buffer && !operand(site, a)->value &&
           !operand(site, b)->value;
}

static bool may_be_swapped(struct site *site, int index) {
    return !parameter_is_implicit(operand(site, index)) &&
           site_is_used(site, parameter(site, index));
}

// What was assumed of one parameter need not hold of the other, so the swap is made after that.
static MlirValue as_assumed(MlirValue value) {
    for (MlirOpOperand use = mlirValueGetFirstUse(value);
         use.ptr && !mlirOpOperandGetNextUse(use).ptr &&
         ir_is(mlirOpOperandGetOwner(use), IR_ASSUME);
         use = mlirValueGetFirstUse(value)) {
        value = ir_result(mlirOpOperandGetOwner(use), 0);
    }
    return value;
}

static void swap_parameters(struct site *site, MlirValue a, MlirValue b) {
    MlirValue old_a = as_assumed(a);
    MlirValue old_b = as_assumed(b);
    struct ir_builder start = ir_at_start(ir_body(site->op, 0));
    MlirValue aside = ir_make_unary(&start, IR_RESHAPE, b);
    site_replace_value(old_a, aside);
    site_replace_value(old_b, a);
    ir_replace_uses(aside, b);
    ir_erase(ir_definer(aside));
}

// Each parameter changes places with the next of its type, so n parameters give fewer than n
// mutants. The sizes and strides that an ABI adds are left to the mutators of the index class.
void mutate_args_swapped(struct site *site) {
    int count = parameter_count(site);
    for (int a = 0; a < count; a++) {
        int b = a + 1;
        while (b < count && (ir_type_of(parameter(site, b)) != ir_type_of(parameter(site, a)) ||
                             !may_be_swapped(site, b))) {
            b++;
        }
        if (b == count || !may_be_swapped(site, a) || are_alike(site, a, b)) {
            continue;
        }
        const char *pair =
            arena_format(site->arena, "%s and %s", operand(site, a)->name, operand(site, b)->name);
        site_name_offers(site, pair);
        if (site_offer(site, phrase_key(site, a), "%s change places", pair)) {
            swap_parameters(site, parameter(site, a), parameter(site, b));
            return;
        }
    }
}

// The scalar's bits at the first launch of the first input.
static bool first_bits(struct site *site, int index, uint64_t *bits) {
    const struct subject *subject = site->subject;
    const struct bindings *params = &subject->first_params;
    struct bindings bindings = {0};
    for (size_t i = 0; i < params->count; i++) {
        LIST_ADD(site->arena, bindings, params->items[i]);
    }
    for (size_t i = 0; i < subject->repeats.count; i++) {
        if (subject->repeats.items[i].counter) {
            LIST_ADD(site->arena, bindings,
                     (struct binding){subject->repeats.items[i].counter, {0}});
        }
    }
    struct number number;
    struct error ignored = {0};
    enum format format = operand(site, index)->format;
    if (!expression_evaluate(operand(site, index)->value, &bindings, &number, &ignored)) {
        return false;
    }
    *bits = format_is_float(format) ? codec_encode(format, number_real(number), ROUND_NEAREST_EVEN)
                                    : (uint64_t)number.integer & format_mask(format);
    return true;
}

static bool varies(struct site *site, int index) {
    if (operand(site, index)->is_pointer || !site_is_used(site, parameter(site, index))) {
        return false;
    }
    struct bounds bounds = parameter_bounds(site->subject, site->launch, parameter(site, index));
    return bounds.low != bounds.high && passed(site, index).unknowns;
}

static bool is_copy(struct site *site, int a, int b) {
    return varies(site, b) && operand(site, a)->format == operand(site, b)->format &&
           are_alike(site, a, b);
}

// Parameters that are always passed the same, such as the lengths of two arrays, freeze together.
void mutate_scalar_frozen(struct site *site) {
    int count = parameter_count(site);
    for (int i = 0; i < count; i++) {
        bool is_first = varies(site, i);
        for (int earlier = 0; earlier < i && is_first; earlier++) {
            is_first = !is_copy(site, i, earlier);
        }
        uint64_t bits;
        site_name_offers(site, operand(site, i)->name);
        if (!is_first || !first_bits(site, i, &bits) ||
            !site_offer(site, phrase_key(site, i), "%s is always %s, as in %s",
                        operand(site, i)->name, phrase_number(site, operand(site, i)->format, bits),
                        phrase_words(site)->first_input)) {
            continue;
        }
        struct ir_builder start = ir_at_start(ir_body(site->op, 0));
        MlirValue frozen = ir_make_bits(&start, ir_type_of(parameter(site, i)), bits);
        for (int copy = i; copy < count; copy++) {
            if (is_copy(site, i, copy)) {
                site_replace_value(parameter(site, copy), frozen);
            }
        }
        return;
    }
}
