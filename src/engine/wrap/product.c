// An address is read as a sum of products. One whose factor has the value of a stride steps along
// that axis. The outermost of those passes over all the others, so it is the first to wrap. Its
// size is bounded twice: by the array, and by interval analysis of the ops that compute it.
#include "engine/wrap/product.h"

#include "mutate/access.h"
#include "mutate/carry.h"
#include "mutate/match.h"
#include "mutate/parameter.h"
#include "numeric/codec.h"
#include "subject/plan.h"

#include <math.h>

double wrap_evaluate(const struct wrap_sizes *sizes, const struct expression *expression) {
    struct number value;
    return expression_evaluate(expression, &sizes->params, &value, &(struct error){0})
               ? number_real(value)
               : NAN;
}

// NaN unless it comes of constants and parameters alone.
static double fixed_value(const struct wrap_sizes *sizes, MlirValue value, int depth) {
    value = match_index_source(value);
    MlirOperation op = ir_definer(value);
    const struct subject_operand *operand = parameter_operand(sizes->launch, value);
    if (operand) {
        return wrap_evaluate(sizes, operand->value);
    }
    if (depth == 0 || !(ir_is(op, IR_MULI) || ir_is(op, IR_ADDI))) {
        return match_number(value);
    }
    double a = fixed_value(sizes, ir_operand_at(op, 0), depth - 1);
    double b = fixed_value(sizes, ir_operand_at(op, 1), depth - 1);
    return ir_is(op, IR_MULI) ? a * b : a + b;
}

static double blocks_on(const struct wrap_sizes *sizes, int axis) {
    double blocks = sizes->determine_launch ? wrap_evaluate(sizes, sizes->launch->grid[axis]) : NAN;
    return fmin(blocks, plan_grid_limit(axis));
}

static double largest_loaded(const struct wrap_sizes *sizes, MlirOperation load) {
    const struct subject_buffer *buffer =
        access_buffer(sizes->subject, sizes->launch, access_target(load));
    const struct subject_range *range =
        buffer ? subject_find_range(sizes->subject, buffer->name) : NULL;
    return fmin(range ? wrap_evaluate(sizes, range->high) : NAN, INFINITY);
}

static double largest(const struct wrap_sizes *sizes, MlirValue value, int depth);

// Indices are taken not to be negative.
static double largest_of_two(const struct wrap_sizes *sizes, MlirOperation op, int depth) {
    int count = ir_operand_count(op);
    MlirValue rhs = ir_operand_at(op, count - 1);
    double a = largest(sizes, ir_operand_at(op, count - 2), depth);
    double b = largest(sizes, rhs, depth);
    switch (ir_opcode(op)) {
    case IR_ADDI:
        return a + b;
    case IR_SUBI:
        return a - fmax(match_number(rhs), 0);
    case IR_MULI:
        return a == 0 || b == 0 ? 0 : a * b;
    case IR_DIVI:
        a /= fmax(fixed_value(sizes, rhs, depth), 1);
        return ir_number(op, IR_ATTR_ROUNDING) == ROUND_POSITIVE_INF ? ceil(a) : floor(a);
    case IR_REMI:
        return fmin(a, b - 1);
    case IR_MINI:
        return fmin(a, b);
    case IR_ANDI:
        return fmin(a < 0 ? INFINITY : a, b < 0 ? INFINITY : b);
    case IR_MAXI:
    case IR_SELECT:
        return fmax(a, b);
    default:
        return INFINITY;
    }
}

static double largest(const struct wrap_sizes *sizes, MlirValue value, int depth) {
    value = match_index_source(value);
    MlirOperation op = ir_definer(value);
    MlirOperation owner = ir_argument_owner(value);
    if (match_is_constant(value) || (ir_is(owner, IR_ENTRY) && sizes->determine_launch)) {
        return fmin(fixed_value(sizes, value, 0), INFINITY);
    }
    if (ir_is(op, IR_GET_TILE_BLOCK_ID) || ir_is(op, IR_GET_NUM_TILE_BLOCKS)) {
        return blocks_on(sizes, ir_value_index(value)) - ir_is(op, IR_GET_TILE_BLOCK_ID);
    }
    if (ir_is(op, IR_IOTA)) {
        return (double)ir_type_of(value)->lanes - 1;
    }
    if (access_is_load(op)) {
        return largest_loaded(sizes, op);
    }
    if (depth == 0) {
        return INFINITY;
    }
    if (ir_is(owner, IR_FOR) && ir_value_index(value) == 0) {
        return largest(sizes, ir_operand_at(owner, 1), depth - 1) - 1;
    }
    if (match_floored_remainder(op).ptr) {
        op = match_floored_remainder(op);
    }
    bool has_two = ir_has_trait(op, IR_TRAIT_LANEWISE) && ir_operand_count(op) >= 2;
    return has_two ? largest_of_two(sizes, op, depth - 1) : INFINITY;
}

static double stride_of(const struct wrap_sizes *sizes, const struct subject_buffer *buffer,
                        int axis) {
    if (buffer->strides[axis]) {
        return wrap_evaluate(sizes, buffer->strides[axis]);
    }
    double stride = 1;
    for (int later = axis + 1; later < buffer->rank; later++) {
        stride *= wrap_evaluate(sizes, buffer->shape[later]);
    }
    return stride;
}

// Of a chain of `muli` in one format.
struct factors {
    double fixed;    // the product of those that have a fixed value
    double index;    // the largest that the product of the rest can be
    bool has_stride; // one of them equals the stride
    bool has_parameter;
};

static void add_factors(const struct wrap_sizes *sizes, MlirOperation product, double stride,
                        int depth, struct factors *factors) {
    for (int i = 0; i < 2; i++) {
        MlirValue factor = ir_operand_at(product, i);
        double value = fixed_value(sizes, factor, MATCH_DEPTH);
        if (!isnan(value)) {
            factors->fixed *= value;
            factors->has_stride |= value == stride;
            factors->has_parameter |= !match_is_constant(match_index_source(factor));
        }
        if (isnan(value) && depth > 0 && ir_is(match_op(factor), IR_MULI)) {
            add_factors(sizes, match_op(factor), stride, depth - 1, factors);
        } else if (isnan(value)) {
            factors->index *= largest(sizes, factor, MATCH_DEPTH);
        }
    }
}

static struct factors factors_of(const struct wrap_sizes *sizes,
                                 const struct wrap_product *product) {
    double stride = wrap_stride(sizes, product);
    struct factors factors = {.fixed = 1, .index = 1};
    add_factors(sizes, product->op, stride, MATCH_DEPTH, &factors);
    factors.has_stride = (stride > 1 && (factors.has_stride || factors.fixed == stride)) ||
                         product->axis == product->buffer->rank - 1;
    return factors;
}

struct search {
    const struct wrap_sizes *sizes;
    struct wrap_product best;
    int merit;
};

static bool is_narrow(MlirOperation op) {
    return ir_type_of(ir_result(op, 0))->format == FORMAT_I32;
}

// A tile's extent may equal a stride by chance. So on one axis a parameter counts for more than a
// constant, and then a wide product for more than a narrow one. Returns whether it has a stride.
static bool consider(struct search *search, MlirOperation op, double limit) {
    struct wrap_product product = {op, search->best.buffer, .limit = limit};
    struct factors factors = factors_of(search->sizes, &product);
    while (!factors.has_stride) {
        product.axis++;
        factors = factors_of(search->sizes, &product);
    }
    bool has_stride = product.axis < product.buffer->rank - 1;
    int merit = 4 * (SUBJECT_MAX_RANK - product.axis) + 2 * factors.has_parameter + !is_narrow(op);
    if (merit > search->merit && (has_stride || is_narrow(op))) {
        search->best = product;
        search->merit = merit;
    }
    return has_stride;
}

static void search_sum(struct search *search, MlirValue value, double limit, int depth) {
    MlirOperation op = match_op(value);
    if (ir_is(op, IR_EXTI)) {
        limit = ir_number(op, IR_ATTR_SIGNEDNESS) == IR_SIGNED ? 0x1p31 : 0x1p32;
    }
    bool goes_on = ir_is(op, IR_EXTI) || ir_is(op, IR_ADDI) || ir_is(op, IR_SUBI);
    if (ir_is(op, IR_MULI)) {
        goes_on = !consider(search, op, limit) && !is_narrow(op);
    }
    for (int i = 0; goes_on && depth > 0 && i < ir_operand_count(op); i++) {
        search_sum(search, ir_operand_at(op, i), limit, depth - 1);
    }
}

struct wrap_product wrap_find_product(const struct wrap_sizes *sizes, MlirOperation access) {
    MlirValue target = access_target(access);
    struct search search = {sizes,
                            .best.buffer = access_buffer(sizes->subject, sizes->launch, target)};
    while (search.best.buffer && search.best.buffer->rank > 0 && target.ptr) {
        MlirOperation op = ir_definer(target);
        struct carry carry = carry_of(target);
        if (ir_is(op, IR_OFFSET)) {
            search_sum(&search, ir_operand_at(op, 1), 0x1p31, MATCH_DEPTH);
        }
        bool is_derived = ir_has_trait(op, IR_TRAIT_PURE) && ir_operand_count(op) > 0;
        target = carry.loop.ptr ? carry_initial(carry)
                 : is_derived   ? ir_operand_at(op, ir_is(op, IR_SELECT))
                                : (MlirValue){NULL};
    }
    return search.best.op.ptr && is_narrow(search.best.op) ? search.best : (struct wrap_product){0};
}

// One product may take the outer axes together, as in (batch * heads + head) * width.
double wrap_rows(const struct wrap_sizes *sizes, const struct wrap_product *product) {
    const struct subject_buffer *buffer = product->buffer;
    double rows = 1;
    for (int axis = product->axis < buffer->rank - 1 ? 0 : product->axis; axis <= product->axis;
         axis++) {
        rows *= wrap_evaluate(sizes, buffer->shape[axis]);
    }
    return rows;
}

double wrap_stride(const struct wrap_sizes *sizes, const struct wrap_product *product) {
    return product->axis < product->buffer->rank - 1
               ? stride_of(sizes, product->buffer, product->axis)
               : 1;
}

double wrap_reach(const struct wrap_sizes *sizes, const struct wrap_product *product) {
    struct factors factors = factors_of(sizes, product);
    return factors.has_stride ? factors.fixed * factors.index : 0;
}

bool wrap_happens(const struct wrap_sizes *sizes, const struct wrap_product *product) {
    return (wrap_rows(sizes, product) - 1) * wrap_stride(sizes, product) >= product->limit &&
           wrap_reach(sizes, product) >= product->limit;
}
