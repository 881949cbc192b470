// Quantities that were equal in every launch form a group, of which relations name one member. Two
// sizes that the kernel shows to be apart are never in one group.
#include "launch/contract/quantities.h"

int64_t *quantities_new_column(struct quantity_search *search) {
    return ARENA_NEW(&search->arena, int64_t, search->count);
}

bool quantities_are_same(const struct quantity_search *search, const int64_t *a, const int64_t *b) {
    return memcmp(a, b, search->count * sizeof *a) == 0;
}

bool quantities_vary(const struct quantity_search *search, const int64_t *values) {
    return memcmp(values, values + 1, (search->count - 1) * sizeof *values) != 0;
}

bool quantities_are_powers_of_two(const struct quantity_search *search, const int64_t *values) {
    bool are = true;
    for (size_t i = 0; i < search->count; i++) {
        are &= values[i] > 0 && (values[i] & (values[i] - 1)) == 0;
    }
    return are;
}

// Unless some launch lacks it, or gives it a value that no size could have.
static void add_quantity(struct quantity_search *search, const struct contract_argument *first,
                         enum quantity_kind kind, int axis) {
    struct quantity quantity = {first->name, kind, .values = quantities_new_column(search)};
    if (!first->value) {
        quantity.array = first->name;
        quantity.axis = axis;
        quantity.text = arena_format(&search->arena, "%s.%s[%d]", first->name,
                                     kind == QUANTITY_SIZE ? "shape" : "strides", axis);
    }
    for (size_t i = 0; i < search->count; i++) {
        const struct contract_argument *own =
            LIST_FIND_NAMED(search->scopes[i].arguments, first->name);
        if (!own || own->rank != first->rank || !own->value != !first->value) {
            return;
        }
        struct number value = (own->value              ? own->value
                               : kind == QUANTITY_SIZE ? own->shape[axis]
                                                       : own->strides[axis])
                                  ->number;
        if (value.is_real || value.integer < 0 || value.integer > INT32_MAX) {
            return;
        }
        quantity.values[i] = value.integer;
    }
    LIST_ADD(&search->arena, search->quantities, quantity);
}

bool quantities_is_constant(const struct tileref_sizes *call, const char *name) {
    bool found = false;
    for (size_t i = 0; i < call->constant_count; i++) {
        found |= strcmp(call->constants[i].name, name) == 0;
    }
    return found;
}

// In the order of their kinds, so that a relation is said of a size where it can be.
static void add_quantities(struct quantity_search *search) {
    for (enum quantity_kind kind = QUANTITY_SIZE; kind <= QUANTITY_STRIDE; kind++) {
        LIST_EACH (argument, search->scopes[0].arguments) {
            bool is_fixed = quantities_is_constant(search->options->calls, argument->name);
            if (argument->value && kind == (is_fixed ? QUANTITY_CONSTANT : QUANTITY_SCALAR)) {
                add_quantity(search, argument, kind, 0);
            }
            bool has_axes = kind == QUANTITY_SIZE || kind == QUANTITY_STRIDE;
            for (int axis = 0; has_axes && axis < argument->rank; axis++) {
                add_quantity(search, argument, kind, axis);
            }
        }
    }
}

struct array_axis quantities_axis(const struct quantity *size) {
    return (struct array_axis){size->array, size->axis};
}

static enum indexing compare_axes(const struct quantity_search *search, const struct quantity *a,
                                  const struct quantity *b) {
    return a->kind == QUANTITY_SIZE && b->kind == QUANTITY_SIZE
               ? indexing_compare(search->options->function, quantities_axis(a), quantities_axis(b))
               : INDEXING_UNKNOWN;
}

static bool is_given(const struct quantity_search *search, const struct quantity *size) {
    return size->kind == QUANTITY_SIZE && indexing_is_read(search->options->function, size->array);
}

bool quantities_are_apart(const struct quantity_search *search, const struct quantity *a,
                          const struct quantity *b) {
    return compare_axes(search, a, b) == INDEXING_APART && is_given(search, a) &&
           is_given(search, b);
}

static bool may_join(const struct quantity_search *search, const struct quantity *quantity,
                     int group) {
    LIST_EACH (member, search->quantities) {
        if (member->group == group && quantities_are_apart(search, member, quantity)) {
            return false;
        }
    }
    return true;
}

// The group of a size that is indexed like it, or else the only one that it may join; or 0.
static int find_group(const struct quantity_search *search, const struct quantity *quantity) {
    int found = 0;
    bool has_choice = false;
    LIST_EACH (other, search->quantities) {
        if (!other->group || other->is_untried || quantity->is_untried ||
            !quantities_are_same(search, other->values, quantity->values) ||
            !may_join(search, quantity, other->group)) {
            continue;
        }
        if (compare_axes(search, other, quantity) == INDEXING_SHARED) {
            return other->group;
        }
        has_choice |= found && found != other->group;
        found = other->group;
    }
    return has_choice ? 0 : found;
}

// A constant is gone from the kernel's code, so only its name can tell.
static bool is_stride(const struct quantity_search *search, const struct quantity *quantity) {
    bool equals_one = false;
    LIST_EACH (other, search->quantities) {
        equals_one |= other->kind == QUANTITY_STRIDE &&
                      quantities_are_same(search, other->values, quantity->values);
    }
    return equals_one && quantity->kind != QUANTITY_SIZE &&
           (quantity->kind == QUANTITY_STRIDE || strcasestr(quantity->text, "stride") ||
            indexing_only_steps_by(search->options->function, quantity->text));
}

// Whether some array has these values on two of its axes.
static bool is_on_two_axes(const struct quantity_search *search, enum quantity_kind kind,
                           const int64_t *values) {
    const char *latest = NULL;
    LIST_EACH (each, search->quantities) {
        if (each->kind == kind && quantities_are_same(search, each->values, values)) {
            if (each->array == latest) {
                return true;
            }
            latest = each->array;
        }
    }
    return false;
}

// Unless a variant had arrays with gaps, a stride may equal a size or another stride only because
// the tests' arrays are contiguous. So may two of one array, around an axis that always had one
// element.
static void part_untried_strides(struct quantity_search *search) {
    LIST_EACH (quantity, search->quantities) {
        quantity->is_untried = is_stride(search, quantity) &&
                               (!search->options->has_tried_views ||
                                is_on_two_axes(search, QUANTITY_STRIDE, quantity->values));
    }
}

// The caller's sizes go first, so that nothing else comes to join two that are apart.
static void group_quantities(struct quantity_search *search) {
    int groups = 0;
    for (int pass = 0; pass < 2; pass++) {
        LIST_EACH (quantity, search->quantities) {
            if (!quantity->group && (pass == 1 || is_given(search, quantity))) {
                int group = find_group(search, quantity);
                quantity->group = group ? group : ++groups;
            }
        }
    }
}

const struct quantity *quantities_first_of_group(const struct quantity_search *search,
                                                 const struct quantity *quantity) {
    const struct quantity *first = search->quantities.items;
    while (first->group != quantity->group) {
        first++;
    }
    return first;
}

bool quantities_are_ambiguous(const struct quantity_search *search, const int64_t *values) {
    return is_on_two_axes(search, QUANTITY_SIZE, values);
}

bool quantities_is_representative(const struct quantity_search *search,
                                  const struct quantity *quantity) {
    return quantities_first_of_group(search, quantity) == quantity && !quantity->is_untried &&
           !quantities_are_ambiguous(search, quantity->values);
}

bool quantities_is_tight_bound(const struct quantity_search *search, const int64_t *values,
                               const int64_t *bound, int64_t slack) {
    const int64_t *tight = NULL;
    bool has_moved = false;
    for (size_t i = 0; i < search->count; i++) {
        if (values[i] > bound[i]) {
            return false;
        }
        if (bound[i] == values[i] || bound[i] < slack * values[i]) {
            has_moved |= tight && *tight != bound[i];
            tight = &bound[i];
        }
    }
    return has_moved;
}

void quantities_open(struct quantity_search *search,
                     const struct tileref_proposal_options *options) {
    *search = (struct quantity_search){.options = options, .count = options->call_count};
    search->scopes = ARENA_NEW(&search->arena, struct contract_scope, search->count);
    for (size_t i = 0; i < search->count; i++) {
        search->scopes[i] = contracts_scope_of_call(&search->arena, &options->calls[i]);
    }
    add_quantities(search);
    part_untried_strides(search);
    group_quantities(search);
}
