// Invariant detection by templates, as in Daikon. Each quantity is a column with a value for every
// launch. To have held is not enough, since a gap in the tests holds too: a relation is taken only
// if it held while its sides varied, or the kernel went wrong where it did not. Nothing is ever
// said of divisibility. What the templates find is then checked as a declared contract would be.
#include "launch/contract/relations.h"

#include "launch/contract/grid.h"

#include <inttypes.h>

static void offer(struct quantity_search *search, const char *left, const char *sign,
                  const char *right) {
    const char *text = arena_format(&search->arena, "%s %s %s", left, sign, right);
    LIST_ADD(&search->arena, search->texts, text);
}

// The sizes of an array follow one another. NULL unless it has one for every axis.
static const struct quantity *sizes_of(const struct quantity_search *search,
                                       const struct contract_argument *array) {
    const struct quantity *first = NULL;
    int count = 0;
    LIST_EACH (each, search->quantities) {
        if (each->kind == QUANTITY_SIZE && each->array == array->name) {
            first = count++ ? first : each;
        }
    }
    return count == array->rank ? first : NULL;
}

static bool vary_in_one_shape(const struct quantity_search *search,
                              const struct contract_argument *a,
                              const struct contract_argument *b) {
    const struct quantity *left = sizes_of(search, a);
    const struct quantity *right = sizes_of(search, b);
    bool is_same = left && right && a->rank == b->rank;
    bool has_varied = false;
    for (int axis = 0; is_same && axis < a->rank; axis++) {
        bool tells = quantities_vary(search, left[axis].values) &&
                     !quantities_are_ambiguous(search, left[axis].values);
        is_same = tells ? left[axis].group == right[axis].group
                        : quantities_are_same(search, left[axis].values, right[axis].values) &&
                              !quantities_are_apart(search, &left[axis], &right[axis]);
        has_varied |= tells;
    }
    return is_same && has_varied;
}

// Returns the arrays that have the shape of an earlier one.
static name_list relate_shapes(struct quantity_search *search) {
    name_list related = {0};
    const struct contract_scope *scope = search->scopes;
    LIST_EACH (array, scope->arguments) {
        const struct contract_argument *other = scope->arguments.items;
        while (other < array && !vary_in_one_shape(search, other, array)) {
            other++;
        }
        if (other < array) {
            offer(search, arena_format(&search->arena, "%s.shape", array->name),
                  "==", arena_format(&search->arena, "%s.shape", other->name));
            LIST_ADD(&search->arena, related, array->name);
        }
    }
    return related;
}

// A constant that is always a power of two may be the extent of a tile. That a size equals it says
// only that no test has a partial tile.
static void relate_equals(struct quantity_search *search, const name_list *related) {
    LIST_EACH (each, search->quantities) {
        const struct quantity *first = quantities_first_of_group(search, each);
        bool is_news = each->kind == QUANTITY_SIZE     ? !list_has_name(related, each->array)
                       : each->kind == QUANTITY_STRIDE ? first->kind != QUANTITY_SIZE
                                                       : true;
        bool may_be_tile = (each->kind == QUANTITY_CONSTANT || first->kind == QUANTITY_CONSTANT) &&
                           quantities_are_powers_of_two(search, each->values);
        if (first != each && first->kind != QUANTITY_STRIDE && is_news && !may_be_tile &&
            quantities_vary(search, each->values) && quantities_is_representative(search, first)) {
            offer(search, each->text, "==", first->text);
        }
    }
}

// Two sizes may have to agree except where a constant says that one array is broadcast.
static void relate_switched(struct quantity_search *search) {
    LIST_EACH (size, search->quantities) {
        for (const struct quantity *other = search->quantities.items; other < size; other++) {
            bool is_pair = size->kind == QUANTITY_SIZE && quantities_vary(search, size->values) &&
                           quantities_are_same(search, size->values, other->values) &&
                           quantities_is_representative(search, size) &&
                           quantities_is_representative(search, other);
            const struct binding *flag =
                is_pair ? indexing_find_switch(search->options->function, quantities_axis(size),
                                               quantities_axis(other))
                        : NULL;
            if (flag) {
                offer(search,
                      arena_format(&search->arena, "%s == %s or %s", flag->name,
                                   number_text(flag->value).text, size->text),
                      "==", other->text);
            }
        }
    }
}

// A tile that never grew with a size says only that no test has more than one tile.
static void relate_tiles(struct quantity_search *search) {
    LIST_EACH (tile, search->quantities) {
        LIST_EACH (size, search->quantities) {
            if (tile->kind == QUANTITY_CONSTANT && size->kind <= QUANTITY_SCALAR &&
                quantities_are_powers_of_two(search, tile->values) &&
                quantities_is_representative(search, size) &&
                quantities_is_tight_bound(search, size->values, tile->values, 2)) {
                offer(search, tile->text, ">=", size->text);
            }
        }
    }
}

static bool holds_in(const struct contract_scope *scopes, size_t count, const char *text) {
    struct contract contract = {0};
    struct error breach = {0};
    struct error ignored = {0};
    bool has = contract_require(&contract, text, (struct place){0}, &ignored);
    for (size_t i = 0; has && i < count; i++) {
        has = contract_check(&contract, &scopes[i], &breach, &ignored) && breach.kind == ERROR_NONE;
    }
    arena_free(&contract.arena);
    return has;
}

// Whether a launch that passed has the same grid and constants.
static bool is_launched_alike(const struct quantity_search *search,
                              const struct tileref_sizes *failed) {
    for (size_t i = 0; i < search->count; i++) {
        const struct tileref_sizes *passed = &search->options->calls[i];
        bool is_alike =
            passed->constant_count == failed->constant_count &&
            !memcmp(passed->launch.grid, failed->launch.grid, sizeof passed->launch.grid);
        for (size_t k = 0; is_alike && k < failed->constant_count; k++) {
            is_alike = passed->constants[k].value == failed->constants[k].value;
        }
        if (is_alike) {
            return true;
        }
    }
    return false;
}

static bool breaks(struct quantity_search *search, const struct tileref_sizes *call,
                   const char *text) {
    struct contract_scope scope = contracts_scope_of_call(&search->arena, call);
    return !holds_in(&scope, 1, text);
}

// A kernel may be written for one size, such as a head of 64 that it loads as one tile. The sign of
// that is a launch with another size, which the wrapper did not adapt and the kernel got wrong.
// An axis of one element may be broadcast, and then only certain other sizes are legal.
static void relate_fixed_sizes(struct quantity_search *search) {
    LIST_EACH (size, search->quantities) {
        if (size->kind != QUANTITY_SIZE || quantities_vary(search, size->values) ||
            size->values[0] == 1 || !quantities_are_powers_of_two(search, size->values)) {
            continue;
        }
        const char *text =
            arena_format(&search->arena, "%s == %" PRId64, size->text, size->values[0]);
        for (size_t i = 0; i < search->options->failed_count; i++) {
            const struct tileref_sizes *failed = &search->options->failed_calls[i];
            if (is_launched_alike(search, failed) && breaks(search, failed, text)) {
                LIST_ADD(&search->arena, search->texts, text);
                break;
            }
        }
    }
}

// The most tiles that fit within the size in every launch, if they fill it in some; or else 0.
static int64_t count_whole_tiles(const struct quantity_search *search, const int64_t *size,
                                 const int64_t *tile) {
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < search->count; i++) {
        least = size[i] / tile[i] < least ? size[i] / tile[i] : least;
    }
    for (size_t i = 0; i < search->count; i++) {
        if (size[i] == least * tile[i]) {
            return least;
        }
    }
    return 0;
}

// A kernel may need a tile or two to be whole, such as the halves of a rotation. The sign of that
// is a tile that follows the size, and a wrong result where it overhangs.
static void relate_whole_tiles(struct quantity_search *search) {
    LIST_EACH (tile, search->quantities) {
        if (tile->kind != QUANTITY_CONSTANT ||
            !quantities_are_powers_of_two(search, tile->values) ||
            !quantities_vary(search, tile->values)) {
            continue;
        }
        LIST_EACH (size, search->quantities) {
            int64_t tiles =
                size->kind == QUANTITY_SIZE && quantities_is_representative(search, size)
                    ? count_whole_tiles(search, size->values, tile->values)
                    : 0;
            const char *text = arena_format(&search->arena, "%s >= %s%s", size->text,
                                            tiles == 2 ? "2 * " : "", tile->text);
            bool matters = false;
            for (size_t i = 0; (tiles == 1 || tiles == 2) && i < search->options->failed_count;
                 i++) {
                matters |= breaks(search, &search->options->failed_calls[i], text);
            }
            if (matters) {
                LIST_ADD(&search->arena, search->texts, text);
            }
        }
    }
}

// Variants try -1 for a scalar, and it is a quantity only if none of those passed.
static void relate_signs(struct quantity_search *search) {
    LIST_EACH (scalar, search->quantities) {
        if (scalar->kind == QUANTITY_SCALAR &&
            quantities_first_of_group(search, scalar) == scalar) {
            offer(search, scalar->text, ">=", "0");
        }
    }
}

// Whether a launch that went wrong had the size in the constant, although that was no power of two.
static bool is_passed_as_it_is(struct quantity_search *search, const struct quantity *constant,
                               const char *equality) {
    const struct tileref_proposal_options *options = search->options;
    for (size_t i = 0; i < options->failed_count + options->refused_count; i++) {
        const struct tileref_sizes *call = i < options->failed_count
                                               ? &options->failed_calls[i]
                                               : &options->refused_calls[i - options->failed_count];
        struct contract_scope scope = contracts_scope_of_call(&search->arena, call);
        const struct contract_argument *own = LIST_FIND_NAMED(scope.arguments, constant->text);
        int64_t value = own && own->value ? own->value->number.integer : 0;
        if (value > 0 && (value & (value - 1)) && holds_in(&scope, 1, equality)) {
            return true;
        }
    }
    return false;
}

// A wrapper may make a size the extent of a tile, without rounding it up. Then every size that
// passes is a power of two, and no test can have a partial tile.
static void relate_exact_tiles(struct quantity_search *search) {
    LIST_EACH (tile, search->quantities) {
        if (tile->kind != QUANTITY_CONSTANT ||
            !quantities_are_powers_of_two(search, tile->values)) {
            continue;
        }
        const struct quantity *first = NULL;
        LIST_EACH (size, search->quantities) {
            const char *text = arena_format(&search->arena, "%s == %s", size->text, tile->text);
            if (size->kind == QUANTITY_SIZE &&
                quantities_are_same(search, size->values, tile->values) &&
                !(first && quantities_are_apart(search, first, size)) &&
                is_passed_as_it_is(search, tile, text)) {
                LIST_ADD(&search->arena, search->texts, text);
                first = first ? first : size;
            }
        }
    }
}

static bool is_sum(const struct quantity_search *search, const int64_t *a, const int64_t *b,
                   const int64_t *sum) {
    bool is = true;
    for (size_t i = 0; i < search->count; i++) {
        is &= a[i] + b[i] == sum[i];
    }
    return is;
}

// A scalar may say where one array lies along another, as the queries of a chunk do among all the
// keys. If it was always 0, only the kernel's comparisons tell which lies within which. It is then
// not offered as 0, since only the tests may have kept the two sizes equal.
static void relate_offset(struct quantity_search *search, const struct quantity *offset,
                          const struct quantity *window) {
    LIST_EACH (whole, search->quantities) {
        if (whole->kind == QUANTITY_SIZE && whole->group != window->group &&
            quantities_is_representative(search, whole) &&
            is_sum(search, offset->values, window->values, whole->values) &&
            (quantities_vary(search, offset->values) ||
             indexing_places_within(search->options->function, offset->text,
                                    quantities_axis(window), quantities_axis(whole)))) {
            offer(search, arena_format(&search->arena, "%s + %s", offset->text, window->text),
                  "<=", whole->text);
        }
    }
}

static void relate_offsets(struct quantity_search *search) {
    LIST_EACH (offset, search->quantities) {
        LIST_EACH (window, search->quantities) {
            if (offset->kind == QUANTITY_SCALAR && window->kind == QUANTITY_SIZE &&
                quantities_vary(search, window->values) &&
                quantities_is_representative(search, window)) {
                relate_offset(search, offset, window);
            }
        }
    }
}

// That a scalar never varied is no ground, since it may be a default that no test overrides.
static void relate_literals(struct quantity_search *search) {
    for (size_t i = 0; i < search->options->literal_count; i++) {
        const char *name = search->options->literals[i];
        const struct contract_argument *own = LIST_FIND_NAMED(search->scopes[0].arguments, name);
        if (own && own->value && !own->value->number.is_real &&
            !quantities_is_constant(search->options->calls, name)) {
            offer(search, name, "==", number_text(own->value->number).text);
        }
    }
}

void relations_find(struct contract *found, const struct tileref_proposal_options *options) {
    if (!options->call_count) {
        return;
    }
    struct quantity_search search;
    quantities_open(&search, options);
    for (int axis = 0; axis < 3; axis++) {
        const char *text = grid_find_relation(&search, axis);
        if (text) {
            LIST_ADD(&search.arena, search.texts, text);
        }
    }
    name_list related = relate_shapes(&search);
    relate_tiles(&search);
    relate_equals(&search, &related);
    relate_switched(&search);
    relate_exact_tiles(&search);
    relate_literals(&search);
    relate_signs(&search);
    relate_offsets(&search);
    relate_fixed_sizes(&search);
    relate_whole_tiles(&search);
    LIST_EACH (argument, search.scopes[0].arguments) {
        if (options->has_tried_views && argument->rank > 0) {
            const char *text = arena_format(&search.arena, "contiguous(%s)", argument->name);
            LIST_ADD(&search.arena, search.texts, text);
        }
    }
    LIST_EACH (text, search.texts) {
        if (holds_in(search.scopes, search.count, *text)) {
            contract_require(found, *text, (struct place){0}, &(struct error){0});
        }
    }
    arena_free(&search.arena);
}
