#include "prove/term/term.h"

#include "base/die.h"

#include <math.h>

enum {
    HASH_BYTES = 512,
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

struct digest {
    size_t size;
    unsigned char bytes[HASH_BYTES];
};

static inline void digest_add(struct digest *digest, const void *bytes, size_t size) {
    if (digest->size + size > HASH_BYTES) {
        struct hash so_far = hash_bytes(digest->bytes, digest->size);
        memcpy(digest->bytes, &so_far, sizeof so_far);
        digest->size = sizeof so_far;
    }
    memcpy(digest->bytes + digest->size, bytes, size);
    digest->size += size;
}

static struct hash hash_draft(const struct term *draft) {
    struct digest digest;
    digest.size = 0;
    digest_add(&digest, &draft->label, sizeof draft->label);
    if (draft->is_float) {
        digest_add(&digest, &draft->range, sizeof draft->range);
        digest_add(&digest, &draft->is_float, sizeof draft->is_float);
    } else {
        digest_add(&digest, &draft->interval, sizeof draft->interval);
    }
    for (int i = 0; i < draft->count; i++) {
        digest_add(&digest, &draft->operands[i]->hash, sizeof(struct hash));
    }
    for (int i = 0; draft->factors && i <= draft->count; i++) {
        digest_add(&digest, &draft->factors[i], sizeof(wide));
    }
    return hash_bytes(digest.bytes, digest.size);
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

static const struct term *find(const struct graph *graph, struct hash hash) {
    uint64_t address = 0;
    map_find(&graph->terms, hash.low, &address);
    return (const struct term *)(uintptr_t)address;
}

const struct term *term_make(struct graph *graph, const struct term *draft) {
    graph->steps--;
    struct hash hash = hash_draft(draft);
    const struct term *known = graph->base ? find(graph->base, hash) : NULL;
    known = known ? known : find(graph, hash);
    if (known) {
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
    if (model->is_float) {
        draft->range = model->range;
    } else {
        draft->interval = model->interval;
    }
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
