#include "launch/contract/grid.h"

#include "ir/walk.h"
#include "mutate/parameter.h"

enum {
    LARGEST_TILE = 1 << 16, // that is tried as a literal
    FEWEST_PROCESSORS = 20, // that a GPU has
    MOST_FACTORS = 256,     // whose products are tried
};

// Unless it is 1 in every launch, and so might be left out of any product.
static void add_factor(struct quantity_search *search, quantity_list *factors,
                       struct quantity factor) {
    if (quantities_vary(search, factor.values) || factor.values[0] > 1) {
        LIST_ADD(&search->arena, *factors, factor);
    }
}

// With no `tile` the extent is the literal.
static void add_tile_count(struct quantity_search *search, quantity_list *factors,
                           const struct quantity *size, const struct quantity *tile, int literal) {
    struct quantity count = {
        tile ? arena_format(&search->arena, "cdiv(%s, %s)", size->text, tile->text)
             : arena_format(&search->arena, "cdiv(%s, %d)", size->text, literal),
        QUANTITY_FORMULA, .values = quantities_new_column(search), .tile = tile};
    for (size_t i = 0; i < search->count; i++) {
        int64_t extent = tile ? tile->values[i] : literal;
        if (extent == 0) {
            return;
        }
        count.values[i] = (size->values[i] + extent - 1) / extent;
    }
    add_factor(search, factors, count);
}

static bool follows_block(const struct quantity_search *search, int group, int axis) {
    bool follows = false;
    LIST_EACH (size, search->quantities) {
        follows = follows ||
                  (size->group == group && size->kind == QUANTITY_SIZE &&
                   indexing_follows_block(search->options->function, quantities_axis(size), axis));
    }
    return follows;
}

// Of equal sizes that are apart, the grid goes with the one that the blocks share out.
static bool is_outdone(const struct quantity_search *search, const struct quantity *size,
                       int axis) {
    LIST_EACH (other, search->quantities) {
        if (other->group != size->group &&
            quantities_are_same(search, other->values, size->values) &&
            follows_block(search, other->group, axis)) {
            return !follows_block(search, size->group, axis);
        }
    }
    return false;
}

// What a wrapper may work that axis of a grid out from: sizes, then numbers of tiles.
static quantity_list list_factors(struct quantity_search *search, int axis) {
    quantity_list factors = {0};
    LIST_EACH (size, search->quantities) {
        if (size->kind < QUANTITY_STRIDE && quantities_is_representative(search, size) &&
            !is_outdone(search, size, axis)) {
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

static bool fits(const struct quantity_search *search, const int64_t *blocks,
                 const int64_t *formula, bool is_exact) {
    return is_exact ? quantities_are_same(search, blocks, formula)
                    : quantities_is_tight_bound(search, blocks, formula, 1);
}

// The first factor, or else product of two, that `blocks` equals, or never exceeds; or NULL. Tiles
// of equal extents are taken to go with the sizes in order, as in cdiv(m, TM) * cdiv(n, TN).
static const char *find_formula(struct quantity_search *search, const quantity_list *factors,
                                const int64_t *blocks, bool is_exact) {
    LIST_EACH (factor, *factors) {
        if (fits(search, blocks, factor->values, is_exact)) {
            return factor->text;
        }
    }
    const char *found = NULL;
    int64_t *product = quantities_new_column(search);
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

// The first quantity with those values, or NULL.
static const struct quantity *first_like(const struct quantity_search *search,
                                         const int64_t *values) {
    LIST_EACH (each, search->quantities) {
        if (quantities_are_same(search, each->values, values)) {
            return each;
        }
    }
    return NULL;
}

// A grid that never varied may be the number of processors, with a row of scratch for each block.
// Returns such a size, if it is too odd to be the grid by chance and other sizes varied; or NULL.
static const char *find_fixed_size(const struct quantity_search *search, const int64_t *blocks) {
    bool has_varied = false;
    LIST_EACH (each, search->quantities) {
        has_varied |= each->kind == QUANTITY_SIZE && quantities_vary(search, each->values);
    }
    const struct quantity *size = first_like(search, blocks);
    return has_varied && size && size->kind == QUANTITY_SIZE &&
                   quantities_is_representative(search, size) && blocks[0] >= FEWEST_PROCESSORS &&
                   !quantities_are_powers_of_two(search, blocks)
               ? size->text
               : NULL;
}

// A kernel that asks how many blocks it has is meant to be given fewer than it has work for, so a
// block for each piece of work says only that the tests are small.
const char *grid_find_relation(struct quantity_search *search, int axis) {
    quantity_list factors = list_factors(search, axis);
    int64_t *blocks = quantities_new_column(search);
    for (size_t i = 0; i < search->count; i++) {
        blocks[i] = search->scopes[i].grid[axis]->number.integer;
    }
    bool is_persistent = asks_for_blocks(search->options->function, axis);
    const char *formula = quantities_vary(search, blocks)
                              ? find_formula(search, &factors, blocks, true)
                              : find_fixed_size(search, blocks);
    if (!formula && is_persistent) {
        formula = find_formula(search, &factors, blocks, false);
    }
    return formula ? arena_format(&search->arena, "grid[%d] %s %s", axis,
                                  is_persistent ? "<=" : "==", formula)
                   : NULL;
}
