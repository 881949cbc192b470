// Hash-consing. A term's 128-bit hash covers its label, its range and its operands' hashes, and is
// its identity: the same in every graph, thread and run. A mutant's graph looks in the original's
// first, so the two share every term that the mutation leaves alone.
#include "prove/term/term.h"

#include "base/die.h"

#include <math.h>

enum {

    RANK_OF_VARIABLE = 4000,
    RANK_OF_LANE = 8000,
    MAX_WEIGHT = 30000,
};

void graph_free(struct graph *graph) {
    arena_free(&graph->arena);
    map_free(&graph->terms);
    map_free(&graph->answers);
    map_free(&graph->memo);
}

void graph_assume(struct graph *graph, const struct term *condition) {
    if (term_is(condition, TERM_ALL)) {
        for (int i = 0; i < condition->count; i++) {
            graph_assume(graph, condition->operands[i]);
        }
    } else if (!term_is_integer(condition, 1)) {
        struct facts *facts = ARENA_NEW(&graph->arena, struct facts, 1);
        uint64_t before = graph->facts ? graph->facts->key : 0;
        *facts = (struct facts){condition, graph->facts, hash_mix(before + condition->hash.high)};
        graph->facts = facts;
    }
}

// The length of what is hashed tells a float from an integer.
static struct hash hash_draft(const struct term *draft) {
    size_t factor_bytes = (size_t)(draft->count + 1) * sizeof(wide);
    struct hash parts =
        draft->factors ? hash_bytes(draft->factors, factor_bytes) : (struct hash){0};
    for (int i = 0; i < draft->count; i++) {
        struct hash each = draft->operands[i]->hash;
        parts = (struct hash){hash_mix(parts.high + each.high), hash_mix(parts.low + each.low)};
    }
    unsigned char bytes[sizeof parts + sizeof draft->label + sizeof draft->interval];
    void *range = mempcpy(mempcpy(bytes, &parts, sizeof parts), &draft->label, sizeof draft->label);
    memcpy(range, &draft->interval, sizeof draft->interval);
    return hash_bytes(bytes, sizeof parts + sizeof draft->label + term_range_size(draft));
}

static uint16_t least_rank(enum term_kind kind) {
    if (kind == TERM_LANE || kind == TERM_BOUND || kind == TERM_CHOSEN) {
        return RANK_OF_LANE;
    }
    return kind > TERM_PARAM && kind <= TERM_RESULT ? RANK_OF_VARIABLE : 0;
}

static uint16_t larger(uint16_t a, int b) {
    return a > b ? a : (uint16_t)b;
}

static void derive_fields(struct term *term) {
    enum term_kind kind = term->label.kind;
    bool binds = kind == TERM_FOLD || kind == TERM_PRODUCTS;
    int weight = 1;
    term->rank = least_rank(kind);
    term->depth = 0;
    bool is_of_loop = kind == TERM_TRIP || kind == TERM_CARRIED || kind == TERM_RESULT;
    term->free = (kind == TERM_LANE ? FREE_LANES : 0) |
                 (kind == TERM_BOUND ? FREE_BOUND(term->label.level) : 0) |
                 (is_of_loop ? FREE_LOOPS_TO(term->label.level) : 0);
    term->height = binds ? term->label.level : 0;
    for (int i = 0; i < term->count; i++) {
        const struct term *operand = term->operands[i];
        // The solver needs a remainder to rank above its quotient.
        term->rank = larger(term->rank, operand->rank + (kind == TERM_REMAINDER ? 2 : 1));
        term->depth = larger(term->depth, operand->depth + 1);
        if (kind == TERM_SEALED && i == 0) {
            term->free |= operand->free & ~FREE_LANES;
            continue;
        }
        term->free |= operand->free;
        term->height = larger(term->height, operand->height);
        weight += operand->weight;
    }
    term->free &= binds ? ~FREE_BOUND(term->label.level) : UINT64_MAX;
    term->weight = term->free & FREE_LANES ? (weight < MAX_WEIGHT ? weight : MAX_WEIGHT) : 0;
}

const struct term *term_make(struct graph *graph, const struct term *draft) {
    graph->steps--;
    struct hash hash = hash_draft(draft);
    uint64_t address;
    if ((graph->base && map_find(&graph->base->terms, hash.low, &address)) ||
        map_find(&graph->terms, hash.low, &address)) {
        const struct term *known = (const struct term *)(uintptr_t)address;
        // The table is keyed by half of the hash. A collision there ends the proof.
        graph->is_too_deep |= !hash_equal(known->hash, hash);
        return known;
    }
    size_t count = (size_t)draft->count;
    struct term *term = arena_copy(&graph->arena, draft, sizeof *draft);
    term->operands = arena_copy(&graph->arena, draft->operands, count * sizeof *draft->operands);
    if (draft->factors) {
        term->factors = arena_copy(&graph->arena, draft->factors, (count + 1) * sizeof(wide));
    }
    term->hash = hash;
    term->id = (uint32_t)(graph->terms.count + (graph->base ? graph->base->terms.count : 0));
    derive_fields(term);
    graph->is_too_deep |= term->depth > TERM_MAX_DEPTH;
    map_put(&graph->terms, hash.low, (uintptr_t)term);
    return term;
}

const struct term *term_integer(struct graph *graph, wide value) {
    REQUIRE(wide_abs(value) < WIDE_LIMIT);
    return term_make(graph, &(struct term){.interval = {value, value, value}});
}

const struct term *term_float(struct graph *graph, double value) {
    return term_make(graph, &(struct term){.is_float = true, .range = float_range_of_value(value)});
}

const struct term *term_of_bits(struct graph *graph, enum format format, uint64_t bits) {
    if (!format_is_float(format)) {
        return term_integer(graph, format == FORMAT_I1 ? bits != 0 : format_signed(format, bits));
    }
    double value = codec_decode(format, bits);
    bool is_plain = !isnan(value) && codec_encode(format, value, ROUND_NEAREST_EVEN) == bits;
    if (is_plain) {
        return term_float(graph, value);
    }
    // A NaN, or a tf32 with low bits set, is more than its value, so it is known by its bits.
    struct term draft = {.label = {.kind = TERM_OPAQUE, .key = {format, bits}}, .is_float = true};
    draft.range = isnan(value) ? float_range_of_value(value) : float_range_of_format(format);
    return term_make(graph, &draft);
}

const struct term *term_settle(struct graph *graph, const struct term *draft) {
    if (draft->is_float && float_range_is_single(draft->range)) {
        return term_float(graph, draft->range.negative_zero ? -0.0 : draft->range.low);
    }
    if (!draft->is_float && interval_is_single(draft->interval)) {
        return term_integer(graph, draft->interval.low);
    }
    return term_make(graph, draft);
}

const struct term *term_node(struct graph *graph, struct label label, struct interval interval,
                             const struct term *a, const struct term *b) {
    struct term draft = {label, .interval = interval, .count = (a != NULL) + (b != NULL)};
    draft.operands = (const struct term *[]){a ? a : b, b};
    return term_settle(graph, &draft);
}

const struct term *term_any(struct graph *graph, struct label label, enum format format,
                            const struct term *a, const struct term *b) {
    label.operation.format = (uint8_t)format;
    struct term draft = {label, .count = (a != NULL) + (b != NULL)};
    draft.operands = (const struct term *[]){a ? a : b, b};
    term_set_format(&draft, format);
    return term_make(graph, &draft);
}

void term_set_format(struct term *draft, enum format format) {
    draft->is_float = format_is_float(format);
    if (draft->is_float) {
        draft->range = float_range_of_format(format);
    } else {
        draft->interval = interval_of_format(format);
    }
}

void term_copy_range(struct term *draft, const struct term *model) {
    draft->is_float = model->is_float;
    memcpy(&draft->interval, &model->interval, term_range_size(model));
}

void term_widen_range(struct term *draft, const struct term *other) {
    if (draft->is_float) {
        draft->range = float_range_hull(draft->range, other->range);
    } else {
        draft->interval = interval_hull(draft->interval, other->interval);
    }
}

int term_sort(const struct term **terms, int count, bool is_set) {
    for (int i = 1; i < count; i++) {
        const struct term *term = terms[i];
        int at = i;
        for (; at > 0 && term_precedes(term, terms[at - 1]); at--) {
            terms[at] = terms[at - 1];
        }
        terms[at] = term;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (!is_set || kept == 0 || terms[kept - 1] != terms[i]) {
            terms[kept++] = terms[i];
        }
    }
    return kept;
}
