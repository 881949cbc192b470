// The sizes are found by exponential search, from ones that were tested. The rows double for as
// long as that is legal, then the product's factors do, and then the rows' length. Once the product
// wraps, bisection takes each param back as far as it can go.
#include "engine/wrap/note.h"

#include "engine/wrap/product.h"
#include "ir/walk.h"
#include "mutate/parameter.h"
#include "mutate/wording/alignment.h"
#include "mutate/wording/code.h"
#include "subject/plan.h"

#include <math.h>

enum {
    MOST_STEPS =
        1 << 12, // from a size that wraps to one that the domain admits, such as a multiple
};

static const int64_t largest_size = (int64_t)1 << 40;

struct search {
    struct wrap_sizes sizes;
    const struct bindings *tested;
    struct wrap_product product;
};

// A param that the search changes, and what that is to make larger.
struct growth {
    size_t param;
    wrap_measure *measure;
};

static bool fits(const struct wrap_sizes *sizes, const struct subject_operand *operand) {
    if (operand->is_pointer || format_is_float(operand->format) || operand->format == FORMAT_I1) {
        return true;
    }
    int bits = format_bits(operand->format) - !operand->is_unsigned;
    return !(wrap_evaluate(sizes, operand->value) >= ldexp(1, bits));
}

// The other sizes of a test's launch would follow the one that grows, so equalities do not count.
static bool is_legal(const struct wrap_sizes *sizes) {
    const struct subject *subject = sizes->subject;
    bool is_case = sizes->determine_launch;
    bool holds = true;
    LIST_EACH (launch, subject->launches) {
        LIST_EACH (operand, launch->operands) {
            holds &= fits(sizes, operand);
        }
        for (int axis = 0; is_case && axis < 3; axis++) {
            holds &= !(wrap_evaluate(sizes, launch->grid[axis]) > plan_grid_limit(axis));
        }
    }
    LIST_EACH (range, subject->domain.ranges) {
        const struct number *value = is_case ? bindings_find(&sizes->params, range->name) : NULL;
        holds &= !value || !(number_real(*value) < wrap_evaluate(sizes, range->low) ||
                             number_real(*value) > wrap_evaluate(sizes, range->high));
    }
    LIST_EACH (requirement, subject->domain.requirements) {
        enum expression_kind kind = requirement->condition->kind;
        bool counts = is_case || (kind >= EXPRESSION_LESS && kind <= EXPRESSION_GREATER_EQUAL);
        holds &= !counts || wrap_evaluate(sizes, requirement->condition) != 0;
    }
    return holds;
}

static bool is_outer_size(const struct search *search, const char *name) {
    bool found = false;
    for (int axis = 0; axis <= search->product.axis; axis++) {
        const struct expression *size = search->product.buffer->shape[axis];
        found |= size->kind == EXPRESSION_NAME && strcmp(size->name, name) == 0;
    }
    return found;
}

// In a test's launch, the numbers that equalled a stride are taken to be that stride.
static void set(struct search *search, struct growth growth, int64_t value) {
    struct wrap_sizes *sizes = &search->sizes;
    const struct binding *tested = search->tested->items;
    for (size_t i = 0; i < sizes->params.count; i++) {
        struct binding *param = &sizes->params.items[i];
        const struct subject_derived *derived = subject_find_derived(sizes->subject, param->name);
        bool follows = growth.measure == wrap_stride && !sizes->determine_launch &&
                       !tested[i].value.is_real &&
                       tested[i].value.integer == tested[growth.param].value.integer &&
                       !is_outer_size(search, param->name);
        if (derived) {
            expression_evaluate(derived->value, &sizes->params, &param->value, &(struct error){0});
        } else if (i == growth.param || follows) {
            param->value = number_of_integer(value);
        }
    }
}

static int64_t value_of(const struct search *search, struct growth growth) {
    return search->sizes.params.items[growth.param].value.integer;
}

static bool wraps(const struct search *search) {
    return wrap_happens(&search->sizes, &search->product);
}

static double measure(const struct search *search, struct growth growth) {
    return growth.measure(&search->sizes, &search->product);
}

// Returns whether it changed the param.
static bool grow(struct search *search, struct growth growth) {
    const struct wrap_sizes *sizes = &search->sizes;
    const struct binding *param = &sizes->params.items[growth.param];
    const struct subject_range *range =
        sizes->determine_launch ? subject_find_range(sizes->subject, param->name) : NULL;
    if (param->value.is_real || param->value.integer < 0 || param->value.integer >= largest_size) {
        return false;
    }
    int64_t start = value_of(search, growth);
    for (int64_t value = start; value < largest_size && !wraps(search);
         value = value_of(search, growth)) {
        double before = measure(search, growth);
        double next = fmin(fmax(2 * (double)value, 1),
                           range ? fmax(wrap_evaluate(sizes, range->high), 0) : INFINITY);
        set(search, growth, (int64_t)next);
        if (!(measure(search, growth) > before) || !is_legal(sizes)) {
            set(search, growth, value);
            break;
        }
    }
    return value_of(search, growth) != start;
}

static void shrink(struct search *search, struct growth growth) {
    int64_t legal = value_of(search, growth);
    int64_t low = search->tested->items[growth.param].value.integer;
    for (int64_t high = legal; low < high;) {
        int64_t middle = low + (high - low) / 2;
        set(search, growth, middle);
        if (wraps(search)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    for (int64_t value = low; value < legal && value < low + MOST_STEPS; value++) {
        set(search, growth, value);
        if (is_legal(&search->sizes) && wraps(search)) {
            return;
        }
    }
    set(search, growth, legal);
}

// Returns whether the product can wrap, and then leaves the params at the least that it takes.
static bool find_sizes(struct arena *arena, struct search *search) {
    static wrap_measure *const measures[] = {wrap_rows, wrap_reach, wrap_stride};
    LIST(struct growth) grown = {0};
    size_t count = search->tested->count;
    search->sizes.params = bindings_copy(arena, search->tested);
    for (size_t i = 0; i < COUNT_OF(measures) * count; i++) {
        struct growth growth = {i % count, measures[i / count]};
        if (grow(search, growth)) {
            LIST_ADD(arena, grown, growth);
        }
    }
    while (wraps(search) && grown.count) {
        shrink(search, grown.items[--grown.count]);
    }
    return wraps(search);
}

// Such as "65,537".
static const char *in_thousands(struct arena *arena, double number) {
    return number < 1000
               ? arena_format(arena, "%.0f", number)
               : arena_format(arena, "%s,%03.0f", in_thousands(arena, floor(number / 1000)),
                              fmod(number, 1000));
}

static const char *name_product(struct arena *arena, const struct search *search) {
    MlirOperation op = search->product.op;
    const struct alignment *alignment =
        alignment_create(arena, search->sizes.subject, search->sizes.launch->module);
    const char *code = code_brief(arena, alignment_op(alignment, op)->node).text;
    const char *name = ir_value_name(ir_result(op, 0));
    return code      ? arena_format(arena, "`%s`", code)
           : name[0] ? arena_format(arena, "%%%s", name)
                     : "this";
}

static const char *describe_sizes(struct arena *arena, const struct search *search) {
    const struct wrap_product *product = &search->product;
    const char *rows = in_thousands(arena, wrap_rows(&search->sizes, product));
    const char *stride = in_thousands(arena, wrap_stride(&search->sizes, product));
    int inner_axes = product->buffer->rank - 1 - product->axis;
    if (inner_axes == 0) {
        return arena_format(arena, "%s%s elements", product->axis ? "rows of " : "", rows);
    }
    return arena_format(arena, inner_axes == 1 ? "%s rows of %s" : "%s slices of %s elements", rows,
                        stride);
}

static bool has_note(const remark_list *notes, struct place place) {
    bool found = false;
    LIST_EACH (note, *notes) {
        found |= place_compare(note->place, place) == 0;
    }
    return found;
}

static void note_access(struct arena *arena, struct search search, MlirOperation access,
                        remark_list *notes) {
    struct arena scratch = {0};
    search.sizes.params = *search.tested;
    search.product = wrap_find_product(&search.sizes, access);
    if (search.product.op.ptr && find_sizes(&scratch, &search)) {
        struct place place =
            place_of(arena, search.sizes.subject, ir_location_of(search.product.op));
        if (!has_note(notes, place)) {
            const char *text = arena_format(
                arena, "%s is a 32-bit product that feeds an address; it wraps once %s has %s",
                name_product(&scratch, &search), search.product.buffer->name,
                describe_sizes(&scratch, &search));
            LIST_ADD(arena, *notes, (struct remark){place, .text = text});
        }
    }
    arena_free(&scratch);
}

// A case's first input may be too small to tell a stride by, so its default params are tried too.
void wrap_add_notes(struct arena *arena, const struct subject *subject, bool is_case,
                    remark_list *notes) {
    const struct bindings *starts[] = {&subject->params, &subject->first_params};
    for (int i = is_case; i >= 0; i--) {
        LIST_EACH (launch, subject->launches) {
            struct search search = {{subject, launch, .determine_launch = is_case},
                                    .tested = starts[i]};
            MlirOperation entry = parameter_entry(subject, launch);
            IR_EACH_NESTED_OP (op, entry) {
                note_access(arena, search, op, notes);
            }
        }
    }
}
