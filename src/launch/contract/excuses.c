// Every relation that the launches suggest is assumed at once, which shows the survivors that a
// contract can account for. Delta debugging then drops the relations that none of their proofs
// needs. The proofs are those that a run would find once the contract is declared, and like those
// they are checked on the recorded launches.
#include "launch/contract/excuses.h"

#include "base/clock.h"
#include "base/pool.h"
#include "engine/comparison.h"
#include "launch/arrays.h"
#include "launch/contract/relations.h"

// Judging the mutants sought up to one proof for each, and it was a small part of that.
enum {
    PROOFS_A_MUTANT = 16,
    LEAST_PROOFS = 1024,
};

struct survivor {
    const struct row *row;
    struct mutant *members; // a built copy for each kernel; zeroed where that lacks the site
    bool is_proved;
};

struct search {
    struct arena arena;
    const struct tileref_study_options *function;
    struct pool *pool;
    atomic_bool is_stopped;
    LIST(struct survivor) survivors;
    struct contract candidates;
    bool *is_dropped;   // for each of those
    size_t proofs_left; // for dropping candidates; an attempt counts one for each survivor

    // Of the attempt in hand:
    struct prover **provers;
    bool needs_all;        // so that the first failure ends it
    atomic_size_t failure; // one more than the index of a survivor that has no proof, or 0
};

static void release(const struct search *search, const struct survivor *survivor) {
    for (size_t k = 0; k < search->function->kernel_count; k++) {
        if (survivor->members[k].subject) {
            mutant_release(&survivor->members[k]);
        }
    }
}

static void add_survivor(struct search *search, const struct row *row) {
    const struct tileref_study_options *function = search->function;
    struct survivor survivor = {
        row, .members = ARENA_NEW(&search->arena, struct mutant, function->kernel_count)};
    bool is_built = true;
    for (size_t k = 0; is_built && k < function->kernel_count; k++) {
        const struct mutant *member = kernel_find_mutant(function->kernels[k], row->key.text);
        if (member) {
            survivor.members[k] = *member;
            survivor.members[k].variant.module = NULL;
            is_built = mutant_build(&survivor.members[k], &(struct error){0});
        }
        is_built &= !member == !row->members[k];
    }
    if (is_built) {
        LIST_ADD(&search->arena, search->survivors, survivor);
    } else {
        release(search, &survivor);
    }
}

static void prove_survivor(void *context, size_t index) {
    struct search *search = context;
    struct survivor *survivor = &search->survivors.items[index];
    bool is_proved = true;
    for (size_t k = 0; is_proved && k < search->function->kernel_count; k++) {
        if (search->needs_all && atomic_load(&search->failure)) {
            return;
        }
        const struct mutant *member = &survivor->members[k];
        is_proved = !member->subject || prover_equivalent(search->provers[k], &member->variant);
    }
    if (!is_proved) {
        atomic_store(&search->failure, index + 1);
    }
    survivor->is_proved = search->needs_all || is_proved;
}

// Under the candidates that are not dropped. Returns whether every survivor has a proof.
static bool attempt(struct search *search) {
    const struct tileref_study_options *function = search->function;
    struct arena arena = {0};
    clause_list kept = {0};
    for (size_t i = 0; i < search->candidates.requirements.count; i++) {
        if (!search->is_dropped[i]) {
            LIST_ADD(&arena, kept, search->candidates.requirements.items[i]);
        }
    }
    search->provers = ARENA_NEW(&arena, struct prover *, function->kernel_count);
    for (size_t k = 0; k < function->kernel_count; k++) {
        search->provers[k] = prover_create_without(
            contracts_apply(&arena, function->kernels[k], &kept), function_contradicted(function));
        prover_heed(search->provers[k], &search->is_stopped);
    }
    atomic_store(&search->failure, 0);
    pool_for(search->pool, search->survivors.count, prove_survivor, search);
    for (size_t k = 0; k < function->kernel_count; k++) {
        prover_destroy(search->provers[k]);
    }
    arena_free(&arena);
    return !atomic_load(&search->failure);
}

static void check_proofs(struct search *search) {
    for (size_t k = 0; k < search->function->kernel_count; k++) {
        const struct tileref_kernel *kernel = search->function->kernels[k];
        struct bench bench = {0};
        LIST_EACH (survivor, search->survivors) {
            if (!survivor->is_proved || !survivor->members[k].subject) {
                continue;
            }
            if (!bench.subject) {
                recording_open_bench(&kernel->recording, &kernel->subject, &bench);
            }
            survivor->is_proved = !comparison_finds_difference(
                &bench, NULL, &survivor->members[k], !(kernel->subject.pins & PIN_SIGNED_ZERO),
                &(struct difference){0});
        }
        bench_close(&bench);
    }
}

static void keep_proved(struct search *search) {
    size_t kept = 0;
    LIST_EACH (survivor, search->survivors) {
        if (survivor->is_proved) {
            search->survivors.items[kept++] = *survivor;
        } else {
            release(search, survivor);
        }
    }
    search->survivors.count = kept;
}

// Drops the candidates in [first, end) if the proofs do without them, or else tries each half. The
// later half goes first, so that the plainer relations stay.
static void drop_needless(struct search *search, size_t first, size_t end) {
    if (search->proofs_left < search->survivors.count) {
        return;
    }
    search->proofs_left -= search->survivors.count;
    memset(search->is_dropped + first, true, end - first);
    if (attempt(search)) {
        return;
    }
    memset(search->is_dropped + first, false, end - first);
    // The proof that needed one of these is the likeliest to fail again, so it goes first.
    struct survivor *needy = &search->survivors.items[atomic_load(&search->failure) - 1];
    struct survivor other = search->survivors.items[0];
    search->survivors.items[0] = *needy;
    *needy = other;
    if (end - first > 1) {
        size_t middle = first + (end - first) / 2;
        drop_needless(search, middle, end);
        drop_needless(search, first, middle);
    }
}

static int by_row(const void *first, const void *second) {
    const struct row *a = ((const struct survivor *)first)->row;
    const struct row *b = ((const struct survivor *)second)->row;
    return (a > b) - (a < b);
}

static void find_requirements(struct search *search, struct arena *arena, struct excuses *found) {
    const clause_list *candidates = &search->candidates.requirements;
    search->is_dropped = ARENA_NEW(&search->arena, bool, candidates->count);
    attempt(search);
    check_proofs(search);
    keep_proved(search);
    if (!search->survivors.count) {
        return;
    }
    search->needs_all = true;
    drop_needless(search, 0, candidates->count);
    for (size_t i = 0; i < candidates->count; i++) {
        if (!search->is_dropped[i]) {
            LIST_ADD(arena, found->requirements, arena_string(arena, candidates->items[i].text));
        }
    }
    LIST_SORT(search->survivors, by_row);
    for (size_t i = 0; found->requirements.count && i < search->survivors.count; i++) {
        const char *id = search->survivors.items[i].row->record.id;
        LIST_ADD(arena, found->proved, arena_string(arena, id));
    }
}

// The array that the row was seen to change, if it could be declared readonly; else NULL.
static const char *changed_input(const struct tileref_study_options *function,
                                 const struct row *row) {
    const struct harm_instance *harm =
        harm_find(&row->facts.seen.diagnosis.harm, 1U << HARM_INPUT_CHANGED);
    const char *name = harm ? arrays_changed_input(harm) : NULL;
    for (size_t k = 0; name && k < function->kernel_count; k++) {
        const struct subject_buffer *buffer =
            subject_find_buffer(&function->kernels[k]->subject, name);
        name = buffer && buffer->role == ROLE_IN ? name : NULL;
    }
    return name;
}

static bool is_asked_for(const struct tileref_proposal_options *options, const struct row *row) {
    bool found = false;
    for (size_t i = 0; i < options->survivor_count; i++) {
        found |= mutant_result_answers_to(&row->record, options->survivors[i]);
    }
    return found;
}

struct excuses excuses_find(struct arena *arena, const struct tileref_study *study,
                            const struct tileref_proposal_options *options) {
    const struct tileref_study_options *function = options->function;
    struct excuses found = {0};
    struct search search = {.function = function,
                            .proofs_left =
                                LEAST_PROOFS + PROOFS_A_MUTANT * study->table.rows.count};
    relations_find(&search.candidates, options);
    LIST_EACH (row, study->table.rows) {
        if (!is_asked_for(options, row) ||
            row_verdict(&study->table, row).status != STATUS_SURVIVED) {
            continue;
        }
        const char *input = changed_input(function, row);
        // A readonly array traps as a stray write does, which none does that the original makes.
        if (input && !(study->table.policy.original_harm & 1U << HARM_STRAY_WRITE)) {
            if (!list_has_name(&found.readonly, input)) {
                LIST_ADD(arena, found.readonly, arena_string(arena, input));
            }
            LIST_ADD(arena, found.trapped, arena_string(arena, row->record.id));
        } else if (search.candidates.requirements.count) {
            add_survivor(&search, row);
        }
    }
    if (search.survivors.count) {
        double seconds = function->proof_seconds;
        struct stop_timer *timer =
            stop_timer_start(&search.is_stopped, seconds > 0 ? clock_seconds() + seconds : 0,
                             study->table.options->interrupt);
        search.pool = pool_create(function->threads > 1 ? function->threads : 1);
        find_requirements(&search, arena, &found);
        pool_destroy(search.pool);
        stop_timer_end(timer);
    }
    LIST_EACH (survivor, search.survivors) {
        release(&search, survivor);
    }
    arena_free(&search.candidates.arena);
    arena_free(&search.arena);
    return found;
}
