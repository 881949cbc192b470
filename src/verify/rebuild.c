// One case of the receipt against its files.
#include "verify/claims.h"

#include "case/yaml/load.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"
#include "prove/prove.h"
#include "source/changes.h"
#include "verify/replay.h"

#include <stdlib.h>

struct rebuilt {
    struct case_claims *claims;
    struct case_file *file;
    struct replayer replayer; // has the inputs
    struct mutant_set set;
    struct prover *prover;
    bool replay;
    bool has_other_inputs; // than those that the receipt has hashes of
};

static bool check_files(struct case_claims *claims, const struct case_file *file) {
    const json_t *listed = json_object_get(claims->receipt, "files");
    size_t before = claims->differences.count;
    // The built-in cases come with the release, and may change with it.
    enum doubt doubt = claims->is_built_in ? DOUBT_CORPUS : DOUBT_NONE;
    if (json_array_size(listed) != file->dependencies.count) {
        claims_doubt(claims, doubt, "%s: the receipt does not list the case's files", claims->name);
    }
    for (size_t i = 0; i < file->dependencies.count; i++) {
        const char *path = file->dependencies.items[i];
        if (!claims_say_hash_of(json_array_get(listed, i), "hash", path)) {
            claims_doubt(claims, doubt, "%s is not the file that was judged", path);
        }
    }
    return claims->differences.count == before;
}

static struct tolerance tolerance_used(const struct case_file *file, const name_list *given) {
    if (given->count == 0) {
        return file->tolerance;
    }
    const char *text = given->items[given->count - 1];
    const char *comma = strchr(text, ',');
    return (struct tolerance){strcmp(text, "exact") == 0, strtod(text, NULL),
                              comma ? strtod(comma + 1, NULL) : 0, .overrides = true};
}

// Returns false if one cannot be made.
static bool check_inputs(struct rebuilt *r) {
    struct case_claims *claims = r->claims;
    const json_t *listed = json_object_get(claims->receipt, "inputs");
    struct tolerance tolerance = tolerance_used(r->file, &claims->scope->tolerances);
    bool accepts_idleness = true;
    LIST_EACH (input, r->file->inputs) {
        if (!claims_allow(&claims->scope->inputs, input->name, false)) {
            continue;
        }
        struct error error = {0};
        struct trial *trial = trial_create(r->file, input, tolerance, &error);
        if (!trial) {
            claims_refute(claims, "%s: %s", claims->name, error.message);
            return false;
        }
        const json_t *entry = json_array_get(listed, r->replayer.trials.count);
        LIST_ADD(&claims->arena, r->replayer.trials, trial);
        bool is_named = claims_say(entry, "name", input->name);
        if (!is_named || !claims_say(entry, "hash", hash_hex(trial_input_hash(trial)).text) ||
            !claims_say(entry, "expected", hash_hex(trial_expected_hash(trial)).text)) {
            claims_doubt(claims, is_named ? DOUBT_INPUTS : DOUBT_NONE,
                         "%s: input '%s', or its expected output, is not the one judged",
                         claims->name, input->name);
            r->has_other_inputs = true;
        }
        accepts_idleness &= trial_accepts_idleness(trial);
    }
    if (json_array_size(listed) != r->replayer.trials.count) {
        claims_refute(claims, "%s: the receipt has inputs that the case lacks", claims->name);
    }
    claims->is_flawed |= accepts_idleness && !r->has_other_inputs;
    return true;
}

// An opt-in mutator runs if an option names it, or one of its mutants.
static bool was_named(const struct scope *scope, const struct mutator *mutator) {
    bool named = scope->mutators.count && claims_allow(&scope->mutators, mutator->name, false);
    for (size_t i = 0; i < scope->mutants.count; i++) {
        named |= catalogue_find_in_id(scope->mutants.items[i]) == mutator;
    }
    return named;
}

static void find_mutants(struct rebuilt *r) {
    const struct scope *scope = r->claims->scope;
    LIST(const struct mutator *) mutators = {0};
    for (const struct mutator *each = catalogue; each < catalogue + catalogue_size; each++) {
        if (claims_allow(&scope->mutators, each->name, true) &&
            (!each->opt_in || was_named(scope, each))) {
            LIST_ADD(&r->set.arena, mutators, each);
        }
    }
    mutant_find_all(&r->set, &r->file->subject, mutators.items, mutators.count);
}

// Release 0.1 judged each copy of a site alone, and its receipts are held to that.
static void unmerge_if_claimed(struct rebuilt *r) {
    bool lists_copy = false;
    LIST_EACH (mutant, r->set.mutants) {
        for (size_t i = 0; mutant->copies.count > 1 && i < mutant->copies.count; i++) {
            const char *id = mutant->copies.items[i]->id;
            lists_copy = lists_copy || claims_find(r->claims->receipt, "mutants", "id", id);
        }
    }
    if (lists_copy) {
        r->set.mutants.items = r->set.unmerged.items;
        r->set.mutants.count = r->set.mutants.capacity = r->set.unmerged.count;
    }
}

// By any of its ids; NULL if the case has no such mutant.
static struct mutant *find_mutant(const struct rebuilt *r, const char *id) {
    for (size_t i = 0; i < r->set.mutants.count; i++) {
        if (mutant_answers_to(&r->set.mutants.items[i], id)) {
            return &r->set.mutants.items[i];
        }
    }
    return NULL;
}

// The id that a receipt has for it.
static const char *own_id(const struct rebuilt *r, const char *id) {
    const struct mutant *mutant = find_mutant(r, id);
    return mutant ? mutant->id : id;
}

static struct mutant *build_mutant(const struct rebuilt *r, const char *id) {
    struct mutant *mutant = find_mutant(r, id);
    return mutant && mutant_build(mutant, &(struct error){0}) ? mutant : NULL;
}

static bool is_twin(const struct rebuilt *r, const struct mutant *mutant, const char *id) {
    struct hash fingerprint = prover_fingerprint(r->prover, &mutant->variant);
    struct mutant *other = build_mutant(r, id);
    bool is_same = other && hash_equal(fingerprint, prover_fingerprint(r->prover, &other->variant));
    if (other && other != mutant) {
        mutant_release(other);
    }
    return is_same;
}

// The proof or the kill is sought even if the hash differs, as it does when only printing changed.
static void check_mutant(struct rebuilt *r, const json_t *entry) {
    struct case_claims *claims = r->claims;
    const char *id = json_get_text(entry, "id");
    const char *reason = json_get_text(entry, "reason");
    struct mutant *mutant = build_mutant(r, id);
    if (!mutant) {
        claims_doubt(claims, DOUBT_MUTANT_LIST, "%s is not a mutant of the case", id);
        return;
    }
    bool is_same = claims_say(entry, "hash", hash_hex(mutant_hash(mutant)).text);
    if (!is_same) {
        claims_doubt(claims, DOUBT_MUTANT_CODE, "%s is not the mutant that was judged", id);
    }
    if (claims_say(entry, "status", "equivalent") &&
        !prover_equivalent(r->prover, &mutant->variant)) {
        claims_doubt(claims, DOUBT_PROOFS, "%s is said to be equivalent, but has no proof", id);
    } else if (claims_say(entry, "status", "duplicate") && !is_twin(r, mutant, reason)) {
        claims_doubt(claims, DOUBT_PROOFS, "%s is not a duplicate of %s", id, reason);
    } else if (claims_detected(entry) && r->replay) {
        enum doubt doubt = is_same && !r->has_other_inputs ? DOUBT_NONE : DOUBT_KILLS;
        replay_kill(&r->replayer, mutant, entry, doubt, claims);
    }
    mutant_release(mutant);
}

static bool was_asked_for(const struct scope *scope, const struct mutant *mutant) {
    bool is_named = false;
    for (size_t i = 0; i <= mutant->copies.count; i++) {
        const struct mutant *each = i ? mutant->copies.items[i - 1] : mutant;
        is_named = is_named || claims_allow(&scope->mutants, each->id, false) ||
                   (each->source_id && claims_allow(&scope->mutants, each->source_id, false));
    }
    return is_named;
}

static void check_none_is_missing(struct rebuilt *r) {
    const struct scope *scope = r->claims->scope;
    size_t sharers = scope->cases < scope->shards ? scope->shards : 1;
    size_t selected = 0;
    struct error error = {0};
    struct changes *changes = scope->since ? changes_open(scope->since, &error) : NULL;
    if (scope->since && !(changes && changes_read(changes, &r->file->subject, NULL, &error))) {
        claims_refute(r->claims, "%s: the run was of changed lines: %s", r->claims->name,
                      error.message);
        changes_close(changes);
        return;
    }
    for (size_t i = 0; i < r->set.mutants.count; i++) {
        const char *id = r->set.mutants.items[i].id;
        bool is_due = was_asked_for(scope, &r->set.mutants.items[i]) &&
                      (!changes || changes_touch_mutant(changes, &r->set.mutants.items[i])) &&
                      selected++ % sharers == scope->shard % sharers;
        if (is_due != (claims_find(r->claims->receipt, "mutants", "id", id) != NULL)) {
            claims_doubt(r->claims, DOUBT_MUTANT_LIST, "%s is %s", id,
                         is_due ? "missing from the receipt" : "not in this part of the run");
        }
    }
    changes_close(changes);
}

// A waiver of a mutant whose harm only the interpreter sees, need not be stale.
static bool may_keep_its_waiver(const json_t *entry) {
    return claims_say(entry, "status", "trapped") &&
           (claims_say(entry, "reason", "stray-read") || claims_say(entry, "reason", "undefined") ||
            claims_say(entry, "reason", "race"));
}

static bool is_broad(const struct rebuilt *r, const struct waiver *waiver) {
    return waiver_is_comment(waiver) ||
           (waiver_may_be_glob(waiver->mutant) && !find_mutant(r, waiver->mutant));
}

// A waiver of one copy covers a merged mutant that survives, but does not say that it must.
static bool has_waiver(const struct rebuilt *r, const char *id, bool of_a_copy_too) {
    LIST_EACH (waiver, r->file->waivers) {
        const struct mutant *mutant = find_mutant(r, waiver->mutant);
        if (strcmp(mutant ? mutant->id : waiver->mutant, id) == 0 &&
            (of_a_copy_too || !mutant || mutant_has_id(mutant, waiver->mutant))) {
            return true;
        }
    }
    return false;
}

static bool covers(const struct rebuilt *r, const struct waiver *waiver, const char *id) {
    const struct mutant *mutant = find_mutant(r, id);
    struct arena scratch = {0};
    struct place place = place_of(&scratch, &r->file->subject, mutant ? mutant->location : NULL);
    bool found = waiver_covers(waiver, id, place);
    for (size_t i = 0; mutant && i <= mutant->copies.count; i++) {
        const struct mutant *each = i ? mutant->copies.items[i - 1] : mutant;
        found = found || waiver_covers(waiver, each->id, place) ||
                (each->source_id && waiver_covers(waiver, each->source_id, place));
    }
    arena_free(&scratch);
    return found;
}

// Marks the entries that it covers.
static void check_broad_waiver(const struct rebuilt *r, const struct waiver *waiver,
                               bool *is_covered) {
    struct case_claims *claims = r->claims;
    struct broad_claim claim = {waiver_identity(waiver, claims->name),
                                .is_needed = waiver_is_of_opt_in(waiver)};
    const json_t *entry;
    CLAIMS_EACH (entry, claims->receipt, "mutants") {
        if (covers(r, waiver, json_get_text(entry, "id"))) {
            is_covered[entry_index] = claim.is_home = true;
            claim.is_needed |=
                claims_say(entry, "status", "waived") || claims_say(entry, "status", "skipped");
        }
    }
    LIST_ADD(&claims->arena, claims->broad_waivers, claim);
}

static void check_waivers(const struct rebuilt *r) {
    struct case_claims *claims = r->claims;
    size_t count = json_array_size(json_object_get(claims->receipt, "mutants"));
    bool *is_covered = ARENA_NEW(&claims->arena, bool, count + 1);
    LIST_EACH (waiver, r->file->waivers) {
        if (is_broad(r, waiver)) {
            check_broad_waiver(r, waiver, is_covered);
            continue;
        }
        const char *id = own_id(r, waiver->mutant);
        const struct mutator *mutator = catalogue_find_in_id(id);
        claims->is_flawed |=
            !claims_find(claims->receipt, "mutants", "id", id) && !(mutator && mutator->opt_in);
    }
    const json_t *entry;
    CLAIMS_EACH (entry, claims->receipt, "mutants") {
        const char *id = json_get_text(entry, "id");
        if (!claims_say(entry, "status", "waived")) {
            claims->is_flawed |= has_waiver(r, id, false) &&
                                 (!may_keep_its_waiver(entry) || claims_admit_a_flaw(claims));
        } else if (!has_waiver(r, id, true) && !is_covered[entry_index]) {
            claims_refute(claims, "%s is said to be waived, but has no waiver", id);
        }
    }
}

// Any of them might have been needed.
static void excuse_waivers(const struct rebuilt *r) {
    LIST_EACH (waiver, r->file->waivers) {
        LIST_ADD(&r->claims->arena, r->claims->broad_waivers,
                 (struct broad_claim){waiver_identity(waiver, r->claims->name), .is_needed = true});
    }
}

void rebuild_case(struct case_claims *claims, const struct verify_options *options) {
    struct error error = {0};
    struct rebuilt r = {claims, .file = case_load(json_get_text(claims->receipt, "file"), &error)};
    if (!r.file) {
        claims_refute(claims, "%s: %s", error.file, error.message);
        return;
    }
    r.file->stop = r.replayer.stop = options->stop;
    r.replayer.subject = &r.file->subject;
    r.replayer.work = options->work;
    bool has_mutants = claims_say(claims->receipt, "baseline", "accepted") ||
                       claims_say(claims->receipt, "baseline", "skipped");
    // A stop may have come before the inputs were made.
    bool lacks_inputs = claims_say(claims->receipt, "baseline", "skipped") &&
                        json_array_size(json_object_get(claims->receipt, "inputs")) == 0;
    if (check_files(claims, r.file) && (lacks_inputs || check_inputs(&r)) && has_mutants) {
        r.prover = prover_create(&r.file->subject);
        prover_heed(r.prover, options->stop);
        r.replay = options->replay && claims_say(claims->receipt, "baseline", "accepted") &&
                   replay_original(&r.replayer, claims);
        find_mutants(&r);
        unmerge_if_claimed(&r);
        check_none_is_missing(&r);
        check_waivers(&r);
        const json_t *entry;
        CLAIMS_EACH (entry, claims->receipt, "mutants") {
            if (!stop_is_set(options->stop) && !claims_say(entry, "status", "skipped") &&
                !claims_say(entry, "status", "invalid")) {
                check_mutant(&r, entry);
            }
        }
        prover_destroy(r.prover);
    } else {
        excuse_waivers(&r);
    }
    mutant_set_free(&r.set);
    replay_close(&r.replayer);
    case_destroy(r.file);
}
