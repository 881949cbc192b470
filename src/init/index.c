// Pattern matching on an index's definition, a few ops deep. The index is read as `source * step`
// plus smaller terms, where the source is a block id, a loop's counter or loaded data, much as in
// induction-variable analysis. Whatever does not match is unknown.
#include "init/index.h"

#include "ir/walk.h"

#include <inttypes.h>

enum {
    MAX_WRAPPERS = 32,
    MAX_FOLDS = 4,
    MAX_DEPTH = 6,
    MAX_BOUNDS = 4096,
    MAX_STEP = 1 << 20,
};

static MlirValue unwrapped(MlirValue value) {
    for (int i = 0; i < MAX_WRAPPERS; i++) {
        MlirOperation op = ir_definer(value);
        if (!ir_is(op, IR_ASSUME) && !ir_is(op, IR_RESHAPE) && !ir_is(op, IR_BROADCAST) &&
            !ir_is(op, IR_EXTI) && !ir_is(op, IR_TRUNCI)) {
            break;
        }
        value = ir_operand_at(op, 0);
    }
    return value;
}

// nvcc picks the size of axis `a` as 0 + (a == 0) * m + (a == 1) * n, and leaves that unfolded.
static bool fold(MlirValue value, int depth, int64_t *number) {
    MlirOperation op = ir_definer(unwrapped(value));
    if (ir_is(op, IR_CONSTANT) && ir_dense(op).count == 1) {
        uint64_t bits = ir_dense_bits(ir_dense(op), 0);
        enum format format = ir_dense(op).format;
        *number = format == FORMAT_I1 ? (int64_t)bits : format_signed(format, bits);
        return true;
    }
    bool is_equality = ir_is(op, IR_CMPI) && ir_number(op, IR_ATTR_PREDICATE) == IR_EQUAL;
    if (depth == MAX_FOLDS || !(is_equality || ir_is(op, IR_MULI) || ir_is(op, IR_ADDI))) {
        return false;
    }
    int64_t left = 1;
    int64_t right = 1;
    bool has_left = fold(ir_operand_at(op, 0), depth + 1, &left);
    bool has_right = fold(ir_operand_at(op, 1), depth + 1, &right);
    bool is_zero = ir_is(op, IR_MULI) ? !left || !right : !left && !right;
    if (is_equality ? has_left && has_right : is_zero) {
        *number = is_equality && left == right;
        return true;
    }
    return false;
}

bool index_constant(MlirValue value, int64_t *number) {
    return fold(value, 0, number);
}

MlirValue index_plain(MlirValue value) {
    for (int i = 0; i < MAX_WRAPPERS; i++) {
        value = unwrapped(value);
        MlirOperation op = ir_definer(value);
        int64_t identity = ir_is(op, IR_MULI);
        int64_t number = 0;
        if (!ir_is(op, IR_MULI) && !ir_is(op, IR_ADDI)) {
            break;
        }
        if (index_constant(ir_operand_at(op, 0), &number) && number == identity) {
            value = ir_operand_at(op, 1);
        } else if (index_constant(ir_operand_at(op, 1), &number) && number == identity) {
            value = ir_operand_at(op, 0);
        } else {
            break;
        }
    }
    return value;
}

bool index_is_parameter(MlirValue value) {
    return value.ptr && ir_is(ir_argument_owner(value), IR_ENTRY);
}

static const struct index_motion unknown = {INDEX_UNKNOWN, {NULL}, 1};

static struct index_motion scaled(struct index_motion motion, int64_t factor) {
    bool is_sane = factor > 0 && factor <= MAX_STEP && motion.step <= MAX_STEP / factor;
    motion.step *= is_sane ? factor : 1;
    return is_sane ? motion : unknown;
}

static struct index_motion motion_of(MlirValue index, int depth) {
    MlirValue value = index_plain(index);
    MlirOperation op = ir_definer(value);
    MlirOperation owner = ir_argument_owner(value);
    struct index_motion fixed = {INDEX_FIXED, {NULL}, 1};
    int64_t number = 1;
    if (ir_is(owner, IR_FOR) && ir_value_index(value) == 0) {
        index_constant(ir_operand(owner, IR_STEP), &number);
        return scaled((struct index_motion){INDEX_LOOP, value, 1}, number);
    }
    if (ir_is(op, IR_GET_TILE_BLOCK_ID)) {
        return (struct index_motion){INDEX_BLOCK, value, 1};
    }
    if (ir_has_trait(op, IR_TRAIT_READS)) {
        return (struct index_motion){INDEX_LOADED, value, 1};
    }
    if (ir_is(op, IR_IOTA)) {
        return scaled(fixed, ir_type_of(value)->lanes);
    }
    if (index_constant(value, &number)) {
        return number > 0 && number < MAX_STEP ? scaled(fixed, number + 1) : fixed;
    }
    if (depth == MAX_DEPTH || !(ir_is(op, IR_ADDI) || ir_is(op, IR_MULI))) {
        return unknown;
    }
    if (ir_is(op, IR_MULI)) {
        int side = index_constant(ir_operand_at(op, 0), &number);
        return side || index_constant(ir_operand_at(op, 1), &number)
                   ? scaled(motion_of(ir_operand_at(op, side), depth + 1), number)
                   : unknown;
    }
    struct index_motion left = motion_of(ir_operand_at(op, 0), depth + 1);
    struct index_motion right = motion_of(ir_operand_at(op, 1), depth + 1);
    bool is_left = left.kind == right.kind ? left.step > right.step : left.kind > right.kind;
    return is_left ? left : right;
}

static void add_view(struct arena *arena, index_bound_list *bounds, MlirOperation access) {
    MlirValue view = ir_operand(access, IR_VIEW);
    const struct ir_type *type = ir_type_of(view);
    struct tensor tensor = view_tensor(view);
    struct ir_span indices = ir_operands(access, IR_INDICES);
    for (int i = 0; tensor.op.ptr && i < indices.count; i++) {
        bool is_gather = type->kind == IR_TYPE_GATHER_VIEW;
        int axis = is_gather ? i : type->dim_map[i];
        struct index_motion motion = motion_of(ir_operand_at(access, indices.first + i), 0);
        // A gather view's indices count elements.
        int64_t step = type->kind == IR_TYPE_STRIDED_VIEW ? type->strides[i] : type->shape[i];
        if (is_gather && (i == type->sparse_dim || motion.kind != INDEX_FIXED)) {
            step = 1;
        }
        struct extent size = {tensor.sizes[axis].fixed, index_plain(tensor.sizes[axis].value)};
        LIST_ADD(arena, *bounds,
                 (struct index_bound){.size = size, .motion = scaled(motion, step)});
    }
}

static void add_bound(struct arena *arena, index_bound_list *bounds, MlirValue index,
                      MlirValue size) {
    LIST_ADD(arena, *bounds,
             (struct index_bound){
                 index_plain(index), {IR_DYNAMIC, index_plain(size)}, motion_of(index, 0)});
}

index_bound_list index_find_bounds(struct arena *arena, MlirOperation entry) {
    index_bound_list bounds = {0};
    IR_EACH_NESTED_OP (op, entry) {
        int64_t predicate = ir_is(op, IR_CMPI) ? ir_number(op, IR_ATTR_PREDICATE) : IR_EQUAL;
        if (bounds.count >= MAX_BOUNDS) {
            break;
        }
        if (ir_takes_role(ir_opcode(op), IR_VIEW)) {
            add_view(arena, &bounds, op);
        } else if (ir_is(op, IR_FOR)) {
            add_bound(arena, &bounds, ir_argument(ir_body(op, 0), 0), ir_operand(op, IR_UPPER));
        } else if (predicate == IR_LESS || predicate == IR_GREATER_EQUAL) {
            add_bound(arena, &bounds, ir_operand_at(op, 0), ir_operand_at(op, 1));
        } else if (predicate == IR_GREATER || predicate == IR_LESS_EQUAL) {
            add_bound(arena, &bounds, ir_operand_at(op, 1), ir_operand_at(op, 0));
        }
    }
    return bounds;
}

struct index_size index_size_of(struct arena *arena, int64_t number) {
    return (struct index_size){.text = arena_format(arena, "%" PRId64, number),
                               .weight = (double)number,
                               .divisor = number};
}

static const char *factor_text(struct arena *arena, struct index_size size) {
    return size.is_sum ? arena_format(arena, "(%s)", size.text) : size.text;
}

struct index_size index_product(struct arena *arena, struct index_size a, struct index_size b) {
    if (!a.text || !b.text) {
        return (struct index_size){0};
    }
    if (strcmp(a.text, "1") == 0 || strcmp(b.text, "1") == 0) {
        return strcmp(a.text, "1") == 0 ? b : a;
    }
    struct index_size product = {
        .text = arena_format(arena, "%s * %s", factor_text(arena, a), factor_text(arena, b)),
        .weight = a.weight * b.weight};
    if (__builtin_mul_overflow(a.divisor, b.divisor, &product.divisor)) {
        product.divisor = 1;
    }
    return product;
}

struct index_size index_steps(struct arena *arena, struct index_size size, int64_t step) {
    if (!size.text || step == 1) {
        return size;
    }
    return (struct index_size){.text =
                                   arena_format(arena, "cdiv(%s, %" PRId64 ")", size.text, step),
                               .weight = size.weight / (double)step,
                               .divisor = 1};
}
