// Guesses which scalars are sizes, the grid, and each buffer's shape. A scalar that bounds an index
// is a size, and two sizes that bound indices which move together are merged, as in union-find. The
// grid has enough blocks to cover each size that a block id steps along. A bare pointer gets its
// shape by delinearising its offsets: `row * columns + column` gives [rows, columns]. A factor that
// is a parameter and bounds nothing is a stride.
#include "init/inference.h"
#include "ir/walk.h"

enum {
    MAX_DEPTH = 5,
    MAX_ADDRESSES = 64,
    PARAMETER_WEIGHT = 1000,
};

static struct inference_operand *operand_of(const struct inference *kernel, MlirValue value) {
    return index_is_parameter(value)
               ? inference_first_twin(&kernel->operands.items[ir_value_index(value)])
               : NULL;
}

static bool move_together(struct index_motion a, struct index_motion b) {
    bool same_axis = a.kind == INDEX_BLOCK && b.kind == INDEX_BLOCK &&
                     ir_value_index(a.source) == ir_value_index(b.source);
    return a.kind == b.kind && a.kind <= INDEX_BLOCK && a.step == b.step &&
           (same_axis || ir_same(a.source, b.source));
}

static bool is_free_axis(const struct inference_operand *size) {
    return size && size->is_implied && size->is_size && size->low != size->high;
}

// cuTile passes each array's sizes separately. Two axes that one index runs along get one size.
static void join_sizes(struct inference_operand *a, struct inference_operand *b) {
    struct inference_operand *first = a < b ? a : b;
    struct inference_operand *second = a < b ? b : a;
    if (first != second) {
        second->twin = first;
        first->divisor = second->divisor > first->divisor ? second->divisor : first->divisor;
        first->low = second->low > first->low ? second->low : first->low;
        first->high = second->high < first->high ? second->high : first->high;
    }
}

void inference_find_sizes(struct inference *kernel) {
    kernel->bounds = index_find_bounds(kernel->arena, kernel->entry);
    const struct index_bound *bounds = kernel->bounds.items;
    size_t count = kernel->bounds.count;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i && is_free_axis(operand_of(kernel, bounds[i].size.value)); j++) {
            if (move_together(bounds[i].motion, bounds[j].motion) &&
                is_free_axis(operand_of(kernel, bounds[j].size.value))) {
                join_sizes(operand_of(kernel, bounds[i].size.value),
                           operand_of(kernel, bounds[j].size.value));
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct inference_operand *size = operand_of(kernel, bounds[i].size.value);
        struct index_motion motion = bounds[i].motion;
        // A scalar that is compared with data is a threshold.
        if (size && (size->is_size || !bounds[i].index.ptr || motion.kind != INDEX_LOADED)) {
            size->is_size = true;
            size->is_walked |= motion.kind != INDEX_FIXED;
            size->tile = motion.step > size->tile ? motion.step : size->tile;
        }
    }
}

static struct index_size size_of_operand(struct inference *kernel,
                                         struct inference_operand *operand) {
    operand = inference_first_twin(operand);
    if (operand->is_implied && operand->low == operand->high) {
        return index_size_of(kernel->arena, operand->low);
    }
    size_t position = (size_t)(operand - kernel->operands.items);
    struct index_size size = {operand->name, false, PARAMETER_WEIGHT, operand->divisor, {NULL}};
    if (position < kernel->parameter_count) {
        size.value = ir_argument(ir_body(kernel->entry, 0), (int)position);
    }
    return size;
}

// A value that depends only on the entry's parameters.
static struct index_size size_of_value(struct inference *kernel, MlirValue value, int depth) {
    value = index_plain(value);
    MlirOperation op = ir_definer(value);
    int64_t number = 0;
    if (index_is_parameter(value)) {
        return size_of_operand(kernel, operand_of(kernel, value));
    }
    if (index_constant(value, &number) && number >= 0) {
        return index_size_of(kernel->arena, number);
    }
    if (depth == MAX_DEPTH || !ir_has_trait(op, IR_TRAIT_LANEWISE) || ir_operand_count(op) != 2) {
        return (struct index_size){0};
    }
    struct index_size left = size_of_value(kernel, ir_operand_at(op, 0), depth + 1);
    struct index_size right = size_of_value(kernel, ir_operand_at(op, 1), depth + 1);
    bool by_constant = index_constant(ir_operand_at(op, 1), &number) && number > 0;
    if (!left.text || !right.text || ir_is(op, IR_MULI)) {
        return index_product(kernel->arena, left, right);
    }
    // Subtracting or dividing by a param could make the size 0 or negative at the guessed values.
    const char *sign = ir_is(op, IR_ADDI) ? "+" : by_constant && ir_is(op, IR_SUBI) ? "-" : NULL;
    if (sign) {
        const char *text = arena_format(kernel->arena, "%s %s %s", left.text, sign, right.text);
        double weight = left.weight + (*sign == '+' ? right.weight : -right.weight);
        return (struct index_size){text, .is_sum = true, .weight = weight, .divisor = 1};
    }
    return by_constant && ir_is(op, IR_DIVI) ? index_steps(kernel->arena, left, number)
                                             : (struct index_size){0};
}

static struct index_size size_of_extent(struct inference *kernel, struct extent extent) {
    return extent.value.ptr ? size_of_value(kernel, extent.value, 0)
                            : index_size_of(kernel->arena, extent.fixed);
}

static void find_grid(struct inference *kernel) {
    bool is_used[3] = {false};
    IR_EACH_NESTED_OP (op, kernel->entry) {
        for (int axis = 0; ir_is(op, IR_GET_TILE_BLOCK_ID) && axis < 3; axis++) {
            is_used[axis] |= ir_is_used(ir_result(op, axis));
        }
    }
    // Stores come last, and say best what the blocks must cover.
    LIST_EACH (bound, kernel->bounds) {
        struct index_size size = size_of_extent(kernel, bound->size);
        if (bound->motion.kind == INDEX_BLOCK && size.text) {
            struct index_size *blocks = &kernel->grid[ir_value_index(bound->motion.source)];
            size = index_steps(kernel->arena, size, bound->motion.step);
            *blocks = size.weight >= blocks->weight ? size : *blocks;
        }
    }
    kernel->is_grid_known = true;
    for (size_t axis = 0; axis < 3; axis++) {
        struct inference_operand *blocks = &kernel->operands.items[kernel->parameter_count + axis];
        if (!is_used[axis]) {
            kernel->grid[axis] = index_size_of(kernel->arena, 1);
        } else if (!kernel->grid[axis].text) {
            blocks->name = inference_new_name(kernel, "blocks");
            blocks->is_size = true;
            kernel->grid[axis] = size_of_operand(kernel, blocks);
            kernel->is_grid_known = false;
        }
    }
}

// The row-major shape that an offset runs over. A rank of -1 means that it is not known.
struct footprint {
    int rank;
    struct index_size shape[SUBJECT_MAX_RANK];
};

static double footprint_weight(const struct footprint *footprint) {
    double weight = footprint->rank < 0 ? 0 : 1;
    for (int axis = 0; axis < footprint->rank; axis++) {
        weight *= footprint->shape[axis].weight;
    }
    return weight;
}

// In `row * columns + column`, the heavier term spans the other.
static struct footprint footprint_of_sum(struct footprint a, struct footprint b) {
    if (a.rank < 0 || b.rank < 0) {
        return (struct footprint){.rank = -1};
    }
    return footprint_weight(&a) >= footprint_weight(&b) ? a : b;
}

static struct footprint footprint_of(struct inference *kernel, MlirValue offset, int depth) {
    MlirValue value = index_plain(offset);
    MlirOperation op = ir_definer(value);
    struct index_size size = {0};
    if (size_of_value(kernel, value, 0).text || index_is_parameter(value)) {
        return (struct footprint){0};
    }
    LIST_EACH (bound, kernel->bounds) {
        if (!size.text && ir_same(bound->index, value)) {
            size = size_of_extent(kernel, bound->size);
        }
    }
    if (!size.text && ir_is(op, IR_IOTA)) {
        size = index_size_of(kernel->arena, ir_type_of(value)->lanes);
    } else if (!size.text && ir_is(op, IR_GET_TILE_BLOCK_ID)) {
        size = kernel->grid[ir_value_index(value)];
    }
    if (size.text) {
        return (struct footprint){1, {size}};
    }
    if (depth < MAX_DEPTH && (ir_is(op, IR_ADDI) || ir_is(op, IR_OFFSET))) {
        return footprint_of_sum(footprint_of(kernel, ir_operand_at(op, 0), depth + 1),
                                footprint_of(kernel, ir_operand_at(op, 1), depth + 1));
    }
    for (int side = 0; depth < MAX_DEPTH && ir_is(op, IR_MULI) && side < 2; side++) {
        size = size_of_value(kernel, ir_operand_at(op, side), 0);
        struct footprint rows = {.rank = -1};
        if (size.text) {
            rows = footprint_of(kernel, ir_operand_at(op, 1 - side), depth + 1);
        }
        if (rows.rank >= 0 && rows.rank < SUBJECT_MAX_RANK) {
            rows.shape[rows.rank++] = size;
            return rows;
        }
    }
    return (struct footprint){.rank = -1};
}

// The terms of a pointer: those that have a stride of their own, and the sum of the rest.
struct terms {
    struct footprint strided;
    struct index_size strides[SUBJECT_MAX_RANK];
    struct footprint packed;
};

static bool is_bounded(const struct inference *kernel, MlirValue index) {
    bool is = false;
    LIST_EACH (bound, kernel->bounds) {
        is |= ir_same(bound->index, index);
    }
    return is;
}

// An index that has a bound of its own is one term, whatever it is made of.
static bool has_terms(const struct inference *kernel, MlirValue value) {
    MlirOperation op = ir_definer(value);
    return (ir_is(op, IR_ADDI) || ir_is(op, IR_OFFSET)) && !is_bounded(kernel, value);
}

static bool add_strided_term(struct inference *kernel, struct terms *terms, MlirOperation op) {
    struct footprint *axes = &terms->strided;
    for (int side = 0; ir_is(op, IR_MULI) && axes->rank < SUBJECT_MAX_RANK && side < 2; side++) {
        struct inference_operand *stride = operand_of(kernel, index_plain(ir_operand_at(op, side)));
        MlirValue factor = index_plain(ir_operand_at(op, 1 - side));
        struct footprint index = footprint_of(kernel, factor, 0);
        if (stride && !stride->is_size && index.rank == 1 && !has_terms(kernel, factor)) {
            terms->strides[axes->rank] = size_of_operand(kernel, stride);
            axes->shape[axes->rank++] = index.shape[0];
            return true;
        }
    }
    return false;
}

static void add_terms(struct inference *kernel, struct terms *terms, MlirValue sum, int depth) {
    MlirValue value = index_plain(sum);
    MlirOperation op = ir_definer(value);
    if (depth < MAX_DEPTH && has_terms(kernel, value)) {
        add_terms(kernel, terms, ir_operand_at(op, 0), depth + 1);
        add_terms(kernel, terms, ir_operand_at(op, 1), depth + 1);
    } else if (is_bounded(kernel, value) || !add_strided_term(kernel, terms, op)) {
        terms->packed = footprint_of_sum(terms->packed, footprint_of(kernel, value, depth));
    }
}

// The axes that have strides come first. The other strides are left unknown.
static struct footprint footprint_of_pointer(struct inference *kernel, MlirValue pointer,
                                             struct index_size *strides) {
    struct terms terms = {0};
    add_terms(kernel, &terms, pointer, 0);
    struct footprint whole = terms.strided;
    if (terms.packed.rank < 0 || whole.rank + terms.packed.rank > SUBJECT_MAX_RANK) {
        return (struct footprint){.rank = -1};
    }
    memcpy(strides, terms.strides, sizeof terms.strides);
    for (int axis = 0; axis < terms.packed.rank; axis++) {
        whole.shape[whole.rank++] = terms.packed.shape[axis];
    }
    return whole;
}

static void find_flat_shape(struct inference *kernel, struct inference_operand *buffer) {
    double heaviest = 0;
    for (size_t i = 0; i < buffer->addresses.count && i < MAX_ADDRESSES; i++) {
        MlirOperation op = buffer->addresses.items[i];
        MlirValue pointer = ir_operand(op, IR_POINTER);
        struct index_size strides[SUBJECT_MAX_RANK] = {0};
        struct footprint footprint = ir_is(op, IR_MAKE_TENSOR_VIEW)
                                         ? footprint_of(kernel, pointer, 0)
                                         : footprint_of_pointer(kernel, pointer, strides);
        bool is_view = ir_is(op, IR_MAKE_TENSOR_VIEW) && footprint.rank == 0;
        struct tensor tensor = is_view ? view_tensor(ir_result(op, 0)) : (struct tensor){0};
        for (int axis = 0; axis < tensor.rank && footprint.rank >= 0; axis++) {
            footprint.shape[axis] = size_of_extent(kernel, tensor.sizes[axis]);
            strides[axis] = size_of_extent(kernel, tensor.strides[axis]);
            bool is_known = footprint.shape[axis].text && strides[axis].text;
            footprint.rank = is_known && tensor.rank <= SUBJECT_MAX_RANK ? tensor.rank : -1;
        }
        if (footprint_weight(&footprint) > heaviest) {
            heaviest = footprint_weight(&footprint);
            buffer->rank = footprint.rank;
            memcpy(buffer->shape, footprint.shape, sizeof buffer->shape);
            memcpy(buffer->strides, strides, sizeof buffer->strides);
        }
    }
    for (int axis = 0; axis < buffer->rank; axis++) {
        struct inference_operand *size = operand_of(kernel, buffer->shape[axis].value);
        if (size) {
            size->is_size = true;
        }
    }
}

// A stride that is the caller's to choose packs the axes as tightly as its divisor allows.
static struct index_size choose_stride(struct inference *kernel, struct index_size stride,
                                       struct index_size span) {
    struct inference_operand *chosen = operand_of(kernel, stride.value);
    if (!chosen || chosen->is_size || chosen->low == chosen->high) {
        return stride.text ? stride : span;
    }
    if (chosen->formula.text) {
        return chosen->formula;
    }
    if (span.divisor % chosen->divisor != 0) {
        span = index_product(kernel->arena, index_steps(kernel->arena, span, chosen->divisor),
                             index_size_of(kernel->arena, chosen->divisor));
    }
    chosen->formula = span;
    return span;
}

static void lay_out(struct inference *kernel, struct inference_operand *buffer) {
    int last = buffer->rank - 1;
    int inner = last;
    for (int axis = 0; axis <= last; axis++) {
        const char *stride = buffer->strides[axis].text;
        inner = stride && strcmp(stride, "1") == 0 ? axis : inner;
    }
    struct index_size span = index_size_of(kernel->arena, 1);
    for (int i = 0; i <= last; i++) {
        // Column-major if the first axis is contiguous; else that axis, then the rest backwards.
        int axis = inner == 0 ? i : i == 0 ? inner : last - i + (last - i + 1 > inner);
        struct inference_operand *below = operand_of(kernel, span.value);
        struct index_size stride = choose_stride(kernel, buffer->strides[axis], span);
        // A row must fit in a constant stride.
        if (buffer->is_array && below && stride.weight == (double)stride.divisor &&
            stride.divisor > 1 && !stride.value.ptr && stride.divisor < below->high) {
            below->high = stride.divisor;
        }
        buffer->strides[axis] = stride;
        span = index_product(kernel->arena, buffer->shape[axis], stride);
    }
    span = index_size_of(kernel->arena, 1);
    for (int axis = last; axis >= 0; axis--) {
        buffer->has_strides |= strcmp(buffer->strides[axis].text, span.text) != 0;
        span = index_product(kernel->arena, buffer->shape[axis], span);
    }
}

static void find_index_buffers(struct inference *kernel) {
    LIST_EACH (bound, kernel->bounds) {
        const struct inference_operand *size = operand_of(kernel, bound->size.value);
        if (bound->motion.kind != INDEX_LOADED || !size || !size->is_size) {
            continue;
        }
        struct inference_operand *buffer =
            map_pointer(&kernel->loads, ir_definer(bound->motion.source).ptr);
        if (buffer && !buffer->is_written && format_bits(buffer->type.format) >= 16) {
            buffer->bound =
                index_steps(kernel->arena, size_of_extent(kernel, bound->size), bound->motion.step)
                    .text;
        }
    }
}

void inference_find_shapes(struct inference *kernel) {
    find_grid(kernel);
    LIST_EACH (buffer, kernel->operands) {
        for (int axis = 0; buffer->is_array && axis < buffer->rank; axis++) {
            buffer->shape[axis] = size_of_operand(kernel, buffer + 1 + axis);
            buffer->strides[axis] = size_of_operand(kernel, buffer + 1 + buffer->rank + axis);
        }
        if (buffer->is_buffer && !buffer->is_array && !buffer->is_table) {
            find_flat_shape(kernel, buffer);
        }
    }
    LIST_EACH (buffer, kernel->operands) {
        lay_out(kernel, buffer);
    }
    find_index_buffers(kernel);
}
