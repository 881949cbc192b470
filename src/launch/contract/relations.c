// Invariant detection by templates, as in Daikon. Each quantity is a column with a value for every
// launch. To have held is not enough, since a gap in the tests holds too: a relation is taken only
// if it held while its sides varied, or the kernel went wrong where it did not. Nothing is ever
// said of divisibility. What the templates find is then checked as a declared contract would be.
#include "launch/contract/relations.h"

#include "ir/walk.h"
#include "mutate/parameter.h"

#include <inttypes.h>

enum {
    LARGEST_TILE = 1 << 16, // that is tried as a literal
    FEWEST_PROCESSORS = 20, // that a GPU has
    MOST_FACTORS = 256,     // whose products are tried
};

enum quantity_kind {
    QUANTITY_SIZE,
    QUANTITY_SCALAR,
    QUANTITY_CONSTANT,
    QUANTITY_STRIDE,
    QUANTITY_FORMULA,
};

struct quantity {
    const char *text;
    enum quantity_kind kind;
    const char *array; // of a size or a stride
    int64_t *values;
    const struct quantity *tile; // of a number of tiles, unless that is a literal
};

typedef LIST(struct quantity) quantity_list;

struct search {
    struct arena arena;
    const struct tileref_proposal_options *options;
    size_t count; // of launches
    struct contract_scope *scopes;
    quantity_list quantities;
    name_list texts;
};

static int64_t *new_column(struct search *search) {
    return ARENA_NEW(&search->arena, int64_t, search->count);
}

static bool same_column(const struct search *search, const int64_t *a, const int64_t *b) {
    return memcmp(a, b, search->count * sizeof *a) == 0;
}

static bool varies(const struct search *search, const int64_t *values) {
    return memcmp(values, values + 1, (search->count - 1) * sizeof *values) != 0;
}

static bool are_powers_of_two(const struct search *search, const int64_t *values) {
    bool are = true;
    for (size_t i = 0; i < search->count; i++) {
        are &= values[i] > 0 && (values[i] & (values[i] - 1)) == 0;
    }
    return are;
}

// Unless some launch lacks it, or gives it a value that no size could have.
static void add_quantity(struct search *search, const struct contract_argument *first,
                         enum quantity_kind kind, int axis) {
    struct quantity quantity = {first->name, kind, .values = new_column(search)};
    if (!first->value) {
        quantity.array = first->name;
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

static bool is_constant(const struct tileref_sizes *call, const char *name) {
    bool found = false;
    for (size_t i = 0; i < call->constant_count; i++) {
        found |= strcmp(call->constants[i].name, name) == 0;
    }
    return found;
}

// In the order of their kinds, so that a relation is said of a size where it can be.
static void add_quantities(struct search *search) {
    for (enum quantity_kind kind = QUANTITY_SIZE; kind <= QUANTITY_STRIDE; kind++) {
        LIST_EACH (argument, search->scopes[0].arguments) {
            bool is_fixed = is_constant(search->options->calls, argument->name);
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

// The first quantity with those values, or NULL.
static const struct quantity *first_like(const struct search *search, const int64_t *values) {
    LIST_EACH (each, search->quantities) {
        if (same_column(search, each->values, values)) {
            return each;
        }
    }
    return NULL;
}

// Where an array was square in every launch, nothing tells which of its axes a value goes with.
static bool is_ambiguous(const struct search *search, const int64_t *values) {
    const char *latest = NULL;
    LIST_EACH (each, search->quantities) {
        if (each->kind == QUANTITY_SIZE && same_column(search, each->values, values)) {
            if (each->array == latest) {
                return true;
            }
            latest = each->array;
        }
    }
    return false;
}

// Whether relations are to be said of this one, among all that have its values.
static bool is_representative(const struct search *search, const struct quantity *quantity) {
    return first_like(search, quantity->values) == quantity &&
           !is_ambiguous(search, quantity->values);
}

static void offer(struct search *search, const char *left, const char *sign, const char *right) {
    const char *text = arena_format(&search->arena, "%s %s %s", left, sign, right);
    LIST_ADD(&search->arena, search->texts, text);
}

// The sizes of an array follow one another. NULL unless it has one for every axis.
static const struct quantity *sizes_of(const struct search *search,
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

static bool vary_in_one_shape(const struct search *search, const struct contract_argument *a,
                              const struct contract_argument *b) {
    const struct quantity *left = sizes_of(search, a);
    const struct quantity *right = sizes_of(search, b);
    bool is_same = left && right && a->rank == b->rank;
    bool has_varied = false;
    for (int axis = 0; is_same && axis < a->rank; axis++) {
        is_same = same_column(search, left[axis].values, right[axis].values);
        has_varied |= varies(search, left[axis].values) && !is_ambiguous(search, left[axis].values);
    }
    return is_same && has_varied;
}

// Returns the arrays that have the shape of an earlier one.
static name_list relate_shapes(struct search *search) {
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
static void relate_equals(struct search *search, const name_list *related) {
    LIST_EACH (each, search->quantities) {
        const struct quantity *first = first_like(search, each->values);
        bool is_news = each->kind == QUANTITY_SIZE     ? !list_has_name(related, each->array)
                       : each->kind == QUANTITY_STRIDE ? first->kind != QUANTITY_SIZE
                                                       : true;
        bool may_be_tile = (each->kind == QUANTITY_CONSTANT || first->kind == QUANTITY_CONSTANT) &&
                           are_powers_of_two(search, each->values);
        if (first != each && first->kind != QUANTITY_STRIDE && is_news && !may_be_tile &&
            varies(search, each->values) && is_representative(search, first)) {
            offer(search, each->text, "==", first->text);
        }
    }
}

// Whether `bound` is never below `values`, and less than `slack` times them at two of its own
// values, so that it moves with them. With a slack of 1 it must equal them there.
static bool is_tight_bound(const struct search *search, const int64_t *values, const int64_t *bound,
                           int64_t slack) {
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

// A tile that never grew with a size says only that no test has more than one tile.
static void relate_tiles(struct search *search) {
    LIST_EACH (tile, search->quantities) {
        LIST_EACH (size, search->quantities) {
            if (tile->kind == QUANTITY_CONSTANT && size->kind <= QUANTITY_SCALAR &&
                are_powers_of_two(search, tile->values) && is_representative(search, size) &&
                is_tight_bound(search, size->values, tile->values, 2)) {
                offer(search, tile->text, ">=", size->text);
            }
        }
    }
}

// Unless it is 1 in every launch, and so might be left out of any product.
static void add_factor(struct search *search, quantity_list *factors, struct quantity factor) {
    if (varies(search, factor.values) || factor.values[0] > 1) {
        LIST_ADD(&search->arena, *factors, factor);
    }
}

// With no `tile` the extent is the literal.
static void add_tile_count(struct search *search, quantity_list *factors,
                           const struct quantity *size, const struct quantity *tile, int literal) {
    struct quantity count = {
        tile ? arena_format(&search->arena, "cdiv(%s, %s)", size->text, tile->text)
             : arena_format(&search->arena, "cdiv(%s, %d)", size->text, literal),
        QUANTITY_FORMULA, .values = new_column(search), .tile = tile};
    for (size_t i = 0; i < search->count; i++) {
        int64_t extent = tile ? tile->values[i] : literal;
        if (extent == 0) {
            return;
        }
        count.values[i] = (size->values[i] + extent - 1) / extent;
    }
    add_factor(search, factors, count);
}

// What a wrapper may work a grid out from: sizes, then numbers of tiles.
static quantity_list list_factors(struct search *search) {
    quantity_list factors = {0};
    LIST_EACH (size, search->quantities) {
        if (size->kind < QUANTITY_STRIDE && is_representative(search, size)) {
            add_factor(search, &factors, *size);
        }
    }
    size_t sizes = factors.count;
    for (size_t i = 0; i < sizes; i++) {
        struct quantity size = factors.items[i];
        LIST_EACH (tile, search->quantities) {
            if (tile->kind == QUANTITY_CONSTANT || tile->kind == QUANTITY_SCALAR) {
                add_tile_count(search, &factors, &size, tile, 0);
            }
        }
    }
    for (size_t i = 0; i < sizes; i++) {
        struct quantity size = factors.items[i];
        for (int literal = 2; literal <= LARGEST_TILE; literal *= 2) {
            add_tile_count(search, &factors, &size, NULL, literal);
        }
    }
    return factors;
}

static bool fits(const struct search *search, const int64_t *blocks, const int64_t *formula,
                 bool is_exact) {
    return is_exact ? same_column(search, blocks, formula)
                    : is_tight_bound(search, blocks, formula, 1);
}

// The first factor, or else product of two, that `blocks` equals, or never exceeds; or NULL. Tiles
// of equal extents are taken to go with the sizes in order, as in cdiv(m, TM) * cdiv(n, TN).
static const char *find_formula(struct search *search, const quantity_list *factors,
                                const int64_t *blocks, bool is_exact) {
    LIST_EACH (factor, *factors) {
        if (fits(search, blocks, factor->values, is_exact)) {
            return factor->text;
        }
    }
    const char *found = NULL;
    int64_t *product = new_column(search);
    for (size_t second = 1; second < factors->count && second < MOST_FACTORS; second++) {
        const struct quantity *b = &factors->items[second];
        for (const struct quantity *a = factors->items; a < b; a++) {
            for (size_t i = 0; i < search->count; i++) {
                product[i] = a->values[i] * b->values[i];
            }
            if (fits(search, blocks, product, is_exact)) {
                const char *text = arena_format(&search->arena, "%s * %s", a->text, b->text);
                if (a->tile && b->tile && a->tile < b->tile) {
                    return text;
                }
                found = found ? found : text;
            }
        }
    }
    return found;
}

static bool asks_for_blocks(const struct tileref_study_options *function, int axis) {
    bool asks = false;
    for (size_t k = 0; k < function->kernel_count; k++) {
        const struct subject *subject = &function->kernels[k]->subject;
        IR_EACH_NESTED_OP (op, parameter_entry(subject, subject->launches.items)) {
            asks |= ir_is(op, IR_GET_NUM_TILE_BLOCKS) && ir_is_used(ir_result(op, axis));
        }
    }
    return asks;
}

// A grid that never varied may be the number of processors, with a row of scratch for each block.
// Returns such a size, if it is too odd to be the grid by chance and other sizes varied; or NULL.
static const char *find_fixed_size(const struct search *search, const int64_t *blocks) {
    bool has_varied = false;
    LIST_EACH (each, search->quantities) {
        has_varied |= each->kind == QUANTITY_SIZE && varies(search, each->values);
    }
    const struct quantity *size = first_like(search, blocks);
    return has_varied && size && size->kind == QUANTITY_SIZE && is_representative(search, size) &&
                   blocks[0] >= FEWEST_PROCESSORS && !are_powers_of_two(search, blocks)
               ? size->text
               : NULL;
}

// A kernel that asks how many blocks it has is meant to be given fewer than it has work for, so a
// block for each piece of work says only that the tests are small.
static void relate_grid(struct search *search) {
    quantity_list factors = list_factors(search);
    for (int axis = 0; axis < 3; axis++) {
        int64_t *blocks = new_column(search);
        for (size_t i = 0; i < search->count; i++) {
            blocks[i] = search->scopes[i].grid[axis]->number.integer;
        }
        bool is_persistent = asks_for_blocks(search->options->function, axis);
        const char *formula = varies(search, blocks) ? find_formula(search, &factors, blocks, true)
                                                     : find_fixed_size(search, blocks);
        if (!formula && is_persistent) {
            formula = find_formula(search, &factors, blocks, false);
        }
        if (formula) {
            offer(search, arena_format(&search->arena, "grid[%d]", axis),
                  is_persistent ? "<=" : "==", formula);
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
static bool is_launched_alike(const struct search *search, const struct tileref_sizes *failed) {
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

static bool breaks(struct search *search, const struct tileref_sizes *call, const char *text) {
    struct contract_scope scope = contracts_scope_of_call(&search->arena, call);
    return !holds_in(&scope, 1, text);
}

// A kernel may be written for one size, such as a head of 64 that it loads as one tile. The sign of
// that is a launch with another size, which the wrapper did not adapt and the kernel got wrong.
// An axis of one element may be broadcast, and then only certain other sizes are legal.
static void relate_fixed_sizes(struct search *search) {
    LIST_EACH (size, search->quantities) {
        if (size->kind != QUANTITY_SIZE || varies(search, size->values) || size->values[0] == 1 ||
            !are_powers_of_two(search, size->values)) {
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
static int64_t count_whole_tiles(const struct search *search, const int64_t *size,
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
static void relate_whole_tiles(struct search *search) {
    LIST_EACH (tile, search->quantities) {
        if (tile->kind != QUANTITY_CONSTANT || !are_powers_of_two(search, tile->values) ||
            !varies(search, tile->values)) {
            continue;
        }
        LIST_EACH (size, search->quantities) {
            int64_t tiles = size->kind == QUANTITY_SIZE && is_representative(search, size)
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
static void relate_signs(struct search *search) {
    LIST_EACH (scalar, search->quantities) {
        if (scalar->kind == QUANTITY_SCALAR && first_like(search, scalar->values) == scalar) {
            offer(search, scalar->text, ">=", "0");
        }
    }
}

void relations_find(struct contract *found, const struct tileref_proposal_options *options) {
    if (!options->call_count) {
        return;
    }
    struct search search = {.options = options, .count = options->call_count};
    search.scopes = ARENA_NEW(&search.arena, struct contract_scope, search.count);
    for (size_t i = 0; i < search.count; i++) {
        search.scopes[i] = contracts_scope_of_call(&search.arena, &options->calls[i]);
    }
    add_quantities(&search);
    relate_grid(&search);
    name_list related = relate_shapes(&search);
    relate_tiles(&search);
    relate_equals(&search, &related);
    relate_signs(&search);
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
