#include "verify/rebuild.h"

#include "base/file.h"
#include "case/yaml/load.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"
#include "prove/prove.h"
#include "verify/replay.h"

#include <stdlib.h>

struct rebuilt {
    struct case_claims *claims;
    struct case_file *file;
    struct replayer replayer; // has the inputs
    struct mutant_set set;
    struct prover *prover;
    bool replay;
};

static bool check_files(struct case_claims *claims, const struct case_file *file) {
    const json_t *listed = json_object_get(claims->receipt, "files");
    size_t before = claims->differences.count;
    if (json_array_size(listed) != file->dependencies.count) {
        claims_refute(claims, "%s: the receipt does not list the case's files", claims->name);
    }
    for (size_t i = 0; i < file->dependencies.count; i++) {
        struct hash hash;
        struct error error = {0};
        if (!file_hash(file->dependencies.items[i], &hash, &error) ||
            !claims_say(json_array_get(listed, i), "hash", hash_hex(hash).text)) {
            claims_refute(claims, "%s is not the file that was judged",
                          file->dependencies.items[i]);
        }
    }
    return claims->differences.count == before;
}

static struct tolerance tolerance_used(const struct rebuilt *r) {
    struct tolerance tolerance = r->file->tolerance;
    size_t position = 0;
    for (const char *text;
         (text = claims_next_option(r->claims->scope, "--tolerance", &position));) {
        char *comma;
        tolerance =
            (struct tolerance){strcmp(text, "exact") == 0, strtod(text, &comma), .overrides = true};
        tolerance.atol = *comma == ',' ? strtod(comma + 1, NULL) : 0;
    }
    return tolerance;
}

static bool check_inputs(struct rebuilt *r) {
    struct case_claims *claims = r->claims;
    const json_t *listed = json_object_get(claims->receipt, "inputs");
    size_t before = claims->differences.count;
    bool accepts_idleness = true;
    for (size_t i = 0; i < r->file->inputs.count; i++) {
        const struct case_input *input = &r->file->inputs.items[i];
        if (!claims_allow(claims->scope, "--input", input->name, false)) {
            continue;
        }
        struct error error = {0};
        struct trial *trial = trial_create(r->file, input, tolerance_used(r), &error);
        if (!trial) {
            claims_refute(claims, "%s: %s", claims->name, error.message);
            return false;
        }
        const json_t *entry = json_array_get(listed, r->replayer.trials.count);
        LIST_PUSH(r->replayer.trials, trial);
        if (!claims_say(entry, "name", input->name) ||
            !claims_say(entry, "hash", hash_hex(trial_input_hash(trial)).text) ||
            !claims_say(entry, "expected", hash_hex(trial_expected_hash(trial)).text)) {
            claims_refute(claims, "%s: input '%s', or its expected output, is not the one judged",
                          claims->name, input->name);
        }
        accepts_idleness &= trial_accepts_idleness(trial);
    }
    if (json_array_size(listed) != r->replayer.trials.count) {
        claims_refute(claims, "%s: the receipt has inputs that the case lacks", claims->name);
    }
    claims->is_flawed |= accepts_idleness;
    return claims->differences.count == before;
}

static bool was_named(const struct scope *scope, const struct mutator *mutator) {
    bool named = false;
    for (size_t i = 0; i < json_array_size(scope->options); i++) {
        const char *word = json_string_value(json_array_get(scope->options, i));
        named |= word && (catalogue_find(word) == mutator || catalogue_find_in_id(word) == mutator);
    }
    return named;
}

static void find_mutants(struct rebuilt *r) {
    const struct scope *scope = r->claims->scope;
    LIST(const struct mutator *) mutators = {0};
    for (const struct mutator *each = catalogue; each < catalogue + catalogue_size; each++) {
        if (claims_allow(scope, "--mutator", each->name, true) &&
            (!each->opt_in || was_named(scope, each))) {
            LIST_ADD(&r->set.arena, mutators, each);
        }
    }
    mutant_find_all(&r->set, &r->file->subject, mutators.items, mutators.count);
}

static struct mutant *find_mutant(const struct rebuilt *r, const char *id) {
    for (size_t i = 0; i < r->set.mutants.count; i++) {
        if (strcmp(r->set.mutants.items[i].id, id) == 0) {
            return &r->set.mutants.items[i];
        }
    }
    return NULL;
}

static const struct case_waiver *find_waiver(const struct rebuilt *r, const char *id) {
    for (size_t i = 0; i < r->file->waivers.count; i++) {
        if (strcmp(r->file->waivers.items[i].mutant, id) == 0) {
            return &r->file->waivers.items[i];
        }
    }
    return NULL;
}

static bool is_twin(const struct rebuilt *r, const struct mutant *mutant, struct mutant *other) {
    struct error ignored = {0};
    return other && other != mutant && mutant_build(other, &r->file->subject, &ignored) &&
           hash_equal(prover_fingerprint(r->prover, &mutant->variant),
                      prover_fingerprint(r->prover, &other->variant));
}

// A duplicate's keeper must itself have been judged, or two could vouch for each other.
static bool is_a_duplicate(const struct rebuilt *r, const char *id) {
    const json_t *entry;
    CLAIMS_EACH (entry, r->claims->receipt, "mutants") {
        if (claims_say(entry, "id", id)) {
            return claims_say(entry, "status", "duplicate");
        }
    }
    return false;
}

static void check_status(struct rebuilt *r, struct mutant *mutant, const json_t *entry) {
    const char *reason = json_get_text(entry, "reason");
    const struct case_waiver *waiver = find_waiver(r, mutant->id);
    r->claims->is_flawed |= waiver && !claims_say(entry, "status", "waived");
    if (claims_say(entry, "status", "waived") && !waiver) {
        claims_refute(r->claims, "%s is said to be waived, but has no waiver", mutant->id);
    } else if (claims_say(entry, "status", "equivalent") &&
               !prover_equivalent(r->prover, &mutant->variant)) {
        claims_refute(r->claims, "%s is said to be equivalent, but has no proof", mutant->id);
    } else if (claims_say(entry, "status", "duplicate") &&
               (!is_twin(r, mutant, find_mutant(r, reason)) || is_a_duplicate(r, reason))) {
        claims_refute(r->claims, "%s is not a duplicate of %s", mutant->id, reason);
    } else if (claims_detected(entry) && r->replay) {
        replay_kill(&r->replayer, mutant, entry, r->claims);
    }
}

static void check_mutant(struct rebuilt *r, struct mutant *mutant, const json_t *entry) {
    struct error ignored = {0};
    if (claims_say(entry, "status", "skipped") || claims_say(entry, "status", "invalid")) {
        return;
    }
    if (!mutant_build(mutant, &r->file->subject, &ignored) ||
        !claims_say(entry, "hash", hash_hex(mutant_hash(mutant)).text)) {
        claims_refute(r->claims, "%s is not the mutant that was judged", mutant->id);
    } else {
        check_status(r, mutant, entry);
    }
}

static bool is_opt_in(const char *id) {
    const struct mutator *mutator = catalogue_find_in_id(id);
    return mutator && mutator->opt_in;
}

static void check_mutants(struct rebuilt *r) {
    struct case_claims *claims = r->claims;
    const struct scope *scope = claims->scope;
    const json_t *listed = json_object_get(claims->receipt, "mutants");
    size_t sharers = scope->cases < scope->shards ? scope->shards : 1;
    size_t selected = 0;
    size_t matched = 0;
    for (size_t i = 0; i < r->set.mutants.count; i++) {
        struct mutant *mutant = &r->set.mutants.items[i];
        if (!claims_allow(scope, "--mutant", mutant->id, false) ||
            selected++ % sharers != scope->shard % sharers) {
            continue;
        }
        const json_t *entry = json_array_get(listed, matched);
        if (!claims_say(entry, "id", mutant->id)) {
            claims_refute(claims, "%s is missing from the receipt", mutant->id);
            continue;
        }
        matched++;
        check_mutant(r, mutant, entry);
    }
    if (matched < json_array_size(listed)) {
        claims_refute(claims, "%s is not a mutant of the case, or is repeated",
                      json_get_text(json_array_get(listed, matched), "id"));
    }
    for (size_t i = 0; i < r->file->waivers.count; i++) {
        const char *id = r->file->waivers.items[i].mutant;
        claims->is_flawed |= !find_mutant(r, id) && !is_opt_in(id);
    }
}

void rebuild_case(struct case_claims *claims, bool replay) {
    struct error error = {0};
    struct rebuilt r = {claims, case_load(json_get_text(claims->receipt, "file"), &error),
                        .replay = replay};
    if (!r.file) {
        claims_refute(claims, "%s: %s", error.file, error.message);
        return;
    }
    r.replayer.file = r.file;
    bool has_mutants = claims_say(claims->receipt, "baseline", "accepted") ||
                       claims_say(claims->receipt, "baseline", "skipped");
    if (check_files(claims, r.file) && check_inputs(&r) && has_mutants) {
        r.prover = prover_create(&r.file->subject);
        r.replay = replay && claims_say(claims->receipt, "baseline", "accepted") &&
                   replay_original(&r.replayer, claims);
        find_mutants(&r);
        check_mutants(&r);
        prover_destroy(r.prover);
    }
    mutant_set_free(&r.set);
    replay_close(&r.replayer);
    case_destroy(r.file);
}
