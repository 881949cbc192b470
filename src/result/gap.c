#include "result/gap.h"

#include "base/buffer.h"
#include "mutators/catalogue.h"
#include "result/wording.h"

enum {
    MOST_CAUSES_NAMED = 3, // in the title of a finding that an audit made
};

static bool is_same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool shares_output(const struct need *a, const struct need *b) {
    return is_same_text(a->output, b->output) && is_same_text(a->type, b->type);
}

static bool shares_clue(const struct need *a, const struct need *b) {
    return a->clues.count == 1 && LIST_FIND_NAMED(b->clues, a->clues.items[0].name);
}

// A proper check of an output also closes its tolerance, and a ragged size is another value of the
// scalar that gives it.
static enum need_kind kind_among(const struct mutant_result *survivor, survivor_list all) {
    enum need_kind kind = need_kind_of(&survivor->need);
    for (size_t i = 0; (kind == NEED_TOLERANCE || kind == NEED_SCALAR) && i < all.count; i++) {
        const struct need *other = &all.items[i]->need;
        enum need_kind wider = need_kind_of(other);
        if (kind == NEED_TOLERANCE
                ? wider == NEED_CHECK && shares_output(&survivor->need, other)
                : wider == NEED_PARTIAL_TILE && shares_clue(&survivor->need, other)) {
            return wider;
        }
    }
    return kind;
}

// A shard of another release may name a mutator that this one lacks.
static int rank_of(const struct mutant_result *survivor) {
    const struct mutator *mutator = catalogue_find(survivor->mutator);
    return mutator ? (int)mutator->rank : 0;
}

static double harm_of(const struct mutant_result *survivor) {
    const struct need *need = &survivor->need;
    return need_kind_of(need) > NEED_TOLERANCE ? 0
           : need->output                      ? need->change / need->magnitude
                                               : survivor->error;
}

static int by_best_example(const void *first, const void *second) {
    const struct mutant_result *a = *(const struct mutant_result *const *)first;
    const struct mutant_result *b = *(const struct mutant_result *const *)second;
    if (a->is_known != b->is_known) {
        return a->is_known ? 1 : -1;
    }
    if (harm_of(a) != harm_of(b)) {
        return harm_of(a) > harm_of(b) ? -1 : 1;
    }
    if (rank_of(a) != rank_of(b)) {
        return rank_of(b) - rank_of(a);
    }
    return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
}

static int by_seriousness(const void *first, const void *second) {
    const struct gap *a = first;
    const struct gap *b = second;
    if (a->is_verified != b->is_verified) {
        return a->is_verified ? -1 : 1;
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    if (a->survivors.count != b->survivors.count) {
        return a->survivors.count > b->survivors.count ? -1 : 1;
    }
    return a->survivors.items[0]->ordinal < b->survivors.items[0]->ordinal ? -1 : 1;
}

static bool belongs(const struct gap *gap, const struct mutant_result *survivor,
                    enum need_kind kind, bool by_remedy) {
    const struct mutant_result *first = gap->survivors.items[0];
    if (by_remedy && (first->need.remedy || survivor->need.remedy)) {
        return is_same_text(first->need.remedy, survivor->need.remedy) &&
               first->need.is_verified == survivor->need.is_verified;
    }
    return gap->kind == kind &&
           (kind != NEED_OTHER || is_same_text(first->advice, survivor->advice));
}

static gap_list group(struct arena *arena, const struct case_result *result,
                      survivor_list survivors, bool by_remedy) {
    gap_list gaps = {0};
    LIST_EACH (each, survivors) {
        enum need_kind kind = kind_among(*each, survivors);
        size_t at = 0;
        while (at < gaps.count && !belongs(&gaps.items[at], *each, kind, by_remedy)) {
            at++;
        }
        if (at == gaps.count) {
            bool is_verified = by_remedy && (*each)->need.remedy && (*each)->need.is_verified;
            LIST_ADD(arena, gaps, (struct gap){result, kind, .is_verified = is_verified});
        }
        gaps.items[at].kind = kind < gaps.items[at].kind ? kind : gaps.items[at].kind;
        LIST_ADD(arena, gaps.items[at].survivors, *each);
    }
    LIST_SORT(gaps, by_seriousness);
    return gaps;
}

// One remedy may close several causes, and the title names them.
static void describe_remedied(struct arena *arena, struct gap *gap) {
    gap_list causes = group(arena, gap->result, gap->survivors, false);
    struct buffer title = {0};
    for (size_t i = 0; i < causes.count && i < MOST_CAUSES_NAMED; i++) {
        wording_describe(arena, &causes.items[i]);
        buffer_format(&title, "%s%s", i ? "; " : "", causes.items[i].title);
    }
    gap->title = arena_string(arena, title.data);
    gap->remedy = gap->survivors.items[0]->need.remedy;
    buffer_free(&title);
}

// A contract is one decision, and often accounts for the most survivors, so it stays apart.
static void fold_rest(struct arena *arena, gap_list *gaps) {
    struct gap *first = &gaps->items[GAP_MOST - 1];
    for (struct gap *gap = first; gap < gaps->items + gaps->count; gap++) {
        if (gap->kind == NEED_CONTRACT) {
            struct gap contract = *gap;
            memmove(first, first - 1, (size_t)(gap - first + 1) * sizeof *gap);
            first[-1] = contract;
        }
    }
    size_t count = gaps->count - (GAP_MOST - 1);
    struct gap rest = {first->result, NEED_REST, .is_verified = true};
    for (const struct gap *gap = first; gap < first + count; gap++) {
        rest.is_verified &= gap->is_verified;
        LIST_EACH (survivor, gap->survivors) {
            LIST_ADD(arena, rest.survivors, *survivor);
        }
    }
    wording_describe_rest(arena, &rest, first, count);
    *first = rest;
    gaps->count = GAP_MOST;
}

// The words are chosen before the examples, so that a baseline changes none of them.
gap_list gaps_of_case(struct arena *arena, const struct case_result *result) {
    survivor_list survivors = {0};
    LIST_EACH (mutant, result->mutants) {
        if (mutant->status == STATUS_SURVIVED) {
            LIST_ADD(arena, survivors, mutant);
        }
    }
    gap_list gaps = group(arena, result, survivors, true);
    LIST_EACH (gap, gaps) {
        (gap->survivors.items[0]->need.remedy ? describe_remedied : wording_describe)(arena, gap);
    }
    if (gaps.count > GAP_MOST) {
        fold_rest(arena, &gaps);
    }
    LIST_EACH (gap, gaps) {
        LIST_SORT(gap->survivors, by_best_example);
        LIST_EACH (survivor, gap->survivors) {
            gap->new_count += !(*survivor)->is_known;
        }
    }
    return gaps;
}

gap_list gaps_of_run(struct arena *arena, const struct run_result *run) {
    gap_list all = {0};
    LIST_EACH (result, run->cases) {
        gap_list gaps = gaps_of_case(arena, result);
        LIST_EACH (gap, gaps) {
            LIST_ADD(arena, all, *gap);
        }
    }
    return all;
}

static int by_kind_and_case(const void *first, const void *second) {
    const struct gap *a = first;
    const struct gap *b = second;
    return a->kind != b->kind || a->result == b->result ? by_seriousness(a, b)
           : a->result < b->result                      ? -1
                                                        : 1;
}

gap_list gaps_by_seriousness(struct arena *arena, const struct run_result *run) {
    gap_list all = gaps_of_run(arena, run);
    LIST_SORT(all, by_kind_and_case);
    return all;
}
