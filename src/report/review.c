#include "report/review.h"

#include "base/map.h"
#include "mutators/catalogue.h"
#include "report/defects.h"
#include "report/findings.h"
#include "report/repository.h"

#include <limits.h>

struct review {
    struct arena *arena;
    struct repository repository; // of the case at hand
    review_comment_list comments;
};

static struct place from_root(struct review *review, struct place place) {
    if (place.file) {
        place.file = repository_path(review->arena, &review->repository, place.file);
    }
    return place;
}

// A shard of another release may name a mutator that this one lacks.
static void set_rule(struct arena *arena, struct review_comment *comment, const char *name) {
    const struct mutator *mutator = catalogue_find(name);
    comment->title = mutator ? mutator->description : name;
    comment->rank = mutator ? (int)mutator->rank : 0;
    comment->rule = (struct fault_kind){
        name,
        arena_format(arena, "The tests still pass with this fault in the kernel: %s.",
                     comment->title),
        arena_format(arena, "To kill the mutant: %s. If no test can, waive it with a reason.",
                     mutator ? mutator->advice : "add an input that shows the fault"),
    };
}

// A finding's best example stands for it, and comes before all other survivors.
static void set_gap(struct review *review, struct review_comment *comment, const struct gap *gap) {
    comment->gap = gap;
    comment->leads = gap->survivors.items[0] == comment->mutant;
    if (comment->leads) {
        comment->rank = INT_MAX - 1 - (int)gap->kind;
        for (size_t i = 1; i < gap->survivors.count; i++) {
            LIST_ADD(review->arena, comment->others,
                     from_root(review, gap->survivors.items[i]->place));
        }
    }
}

static void add_mutant(struct review *review, const struct mutant_result *mutant,
                       const struct gap *gap) {
    bool is_error = mutant->disagrees || mutant->status == STATUS_INVALID;
    if (!is_error && mutant->status != STATUS_SURVIVED) {
        return;
    }
    struct buffer text = {0};
    findings_describe(&text, mutant);
    struct review_comment comment = {
        .severity = is_error           ? SEVERITY_ERROR
                    : mutant->is_known ? SEVERITY_NOTE
                                       : SEVERITY_WARNING,
        .place = from_root(review, mutant->place),
        .text = arena_string(review->arena, text.data),
        .identity = mutant->id,
        .mutant = mutant,
        .order = review->comments.count,
    };
    buffer_free(&text);
    set_rule(review->arena, &comment, mutant->mutator);
    if (gap) {
        set_gap(review, &comment, gap);
    }
    LIST_EACH (caller, mutant->callers) {
        LIST_ADD(review->arena, comment.callers, from_root(review, *caller));
    }
    LIST_ADD(review->arena, review->comments, comment);
}

// A fault comes before all other errors, or after all other warnings.
static void add_faults(struct review *review, const char *case_name, fault_list faults) {
    LIST_EACH (fault, faults) {
        struct review_comment comment = {
            .rule = *fault->kind,
            .title = fault->kind->name,
            .severity = fault->fails ? SEVERITY_ERROR : SEVERITY_WARNING,
            .place = from_root(review, fault->place),
            .text = fault->text,
            .identity = arena_format(review->arena, "%s\n%s\n%s", fault->kind->name, case_name,
                                     fault->subject),
            .rank = fault->fails ? INT_MAX : -1,
            .order = review->comments.count,
        };
        LIST_ADD(review->arena, review->comments, comment);
    }
}

static int by_falling_weight(const void *first, const void *second) {
    const struct review_comment *a = first;
    const struct review_comment *b = second;
    if (a->severity != b->severity) {
        return a->severity < b->severity ? -1 : 1;
    }
    if (a->rank != b->rank) {
        return a->rank > b->rank ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

review_comment_list review_comments(struct arena *arena, const struct run_result *run) {
    struct review review = {.arena = arena};
    LIST_EACH (result, run->cases) {
        review.repository = repository_of(arena, run, result);
        gap_list gaps = gaps_of_case(arena, result);
        struct map gap_of = {0};
        LIST_EACH (gap, gaps) {
            LIST_EACH (survivor, gap->survivors) {
                map_put_pointer(&gap_of, *survivor, gap);
            }
        }
        LIST_EACH (mutant, result->mutants) {
            add_mutant(&review, mutant, map_pointer(&gap_of, mutant));
        }
        map_free(&gap_of);
        add_faults(&review, result->name, faults_of_case(arena, run, result));
    }
    review.repository = repository_of(arena, run, run->cases.count ? run->cases.items : NULL);
    add_faults(&review, "", faults_of_omissions(arena, run));
    LIST_SORT(review.comments, by_falling_weight);
    review_comment_list others = review.comments;
    review.comments = (review_comment_list){0};
    add_faults(&review, "", defects_as_faults(arena, run));
    LIST_EACH (comment, others) {
        LIST_ADD(arena, review.comments, *comment);
    }
    return review.comments;
}
