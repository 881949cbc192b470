#include "verify/verify.h"

#include "base/file.h"
#include "verify/rebuild.h"
#include "verify/recount.h"

struct auditing {
    const struct verify_options *options;
    struct scope scope;
    struct case_claims whole;
    struct case_claims *cases;
    size_t count;
};

static size_t count_at(const json_t *object, const char *key) {
    json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (size_t)count : 0;
}

static struct scope read_scope(const json_t *stated) {
    struct scope scope = {
        .options = json_object_get(stated, "options"),
        .cases = count_at(stated, "cases"),
        .shard = count_at(stated, "shard"),
        .shards = count_at(stated, "shards") ? count_at(stated, "shards") : 1,
        .is_all = json_is_true(json_object_get(stated, "all")),
        .is_interrupted = json_is_true(json_object_get(stated, "interrupted")),
    };
    static const char *const narrowing[] = {"--mutator", "--mutant", "--input"};
    scope.is_partial = scope.shards > 1;
    for (size_t i = 0; i < COUNT_OF(narrowing); i++) {
        scope.is_partial |= claims_next_option(&scope, narrowing[i], &(size_t){0}) != NULL;
    }
    return scope;
}

// Only report.json must still be there: the others may have been left out of an archive.
static void check_report_files(struct case_claims *whole, const char *folder) {
    json_t *files = json_object_get(whole->receipt, "reports");
    if (!json_object_get(files, "report.json")) {
        claims_refute(whole, "the receipt does not vouch for report.json");
    }
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        const char *name = json_object_iter_key(at);
        const char *path = file_join(&whole->arena, folder, file_name(name));
        struct hash hash;
        struct error ignored = {0};
        if (file_exists(path) &&
            (!file_hash(path, &hash, &ignored) || !claims_say(files, name, hash_hex(hash).text))) {
            claims_refute(whole, "%s has changed since the receipt was written", path);
        }
    }
}

static bool has_case_file(const struct auditing *auditing, const char *path) {
    for (size_t i = 0; i < auditing->count; i++) {
        const char *own = json_get_text(auditing->cases[i].receipt, "file");
        if (strcmp(file_name(own), file_name(path)) == 0) {
            return true;
        }
    }
    return false;
}

static void check_no_case_is_missing(struct auditing *auditing) {
    const struct scope *scope = &auditing->scope;
    struct case_claims *whole = &auditing->whole;
    size_t expected = scope->cases < scope->shards
                          ? scope->cases
                          : (scope->cases - scope->shard + scope->shards - 1) / scope->shards;
    size_t reported = json_array_size(json_object_get(whole->report, "cases"));
    if (auditing->count != expected || reported != expected) {
        claims_refute(whole, "the run had %zu cases, but the receipt has %zu and the report %zu",
                      expected, auditing->count, reported);
    }
    for (size_t i = 0; scope->is_all && !scope->is_partial && i < auditing->options->corpus_count;
         i++) {
        if (!has_case_file(auditing, auditing->options->corpus[i])) {
            claims_refute(whole, "the run is of --all, but lacks %s", auditing->options->corpus[i]);
        }
    }
    if (!claims_say(whole->report, "backend", json_get_text(whole->receipt, "backend"))) {
        claims_refute(whole, "the report and the receipt name different backends");
    }
}

static void check_case(void *context, size_t index) {
    struct auditing *auditing = context;
    recount_case(&auditing->cases[index]);
    rebuild_case(&auditing->cases[index], auditing->options->replay);
}

static void collect(struct verification *verification, struct case_claims *claims) {
    for (size_t i = 0; i < claims->differences.count; i++) {
        const char *text = arena_string(&verification->arena, claims->differences.items[i]);
        LIST_ADD(&verification->arena, verification->differences, text);
    }
    verification->replayed += claims->replayed;
    verification->mutants += json_array_size(json_object_get(claims->receipt, "mutants"));
    arena_free(&claims->arena);
}

static void audit(const char *folder, const json_t *receipt, const json_t *report,
                  const struct verify_options *options, struct verification *verification) {
    struct auditing auditing = {options, read_scope(json_object_get(receipt, "scope")),
                                .count = json_array_size(json_object_get(receipt, "cases"))};
    auditing.whole = (struct case_claims){&auditing.scope, receipt, report, .name = "the run"};
    auditing.cases = ARENA_NEW(&verification->arena, struct case_claims, auditing.count);
    const json_t *entry;
    CLAIMS_EACH (entry, receipt, "cases") {
        auditing.cases[entry_index] = (struct case_claims){
            &auditing.scope, entry, json_array_get(json_object_get(report, "cases"), entry_index),
            .name = json_get_text(entry, "name")};
    }
    check_report_files(&auditing.whole, folder);
    check_no_case_is_missing(&auditing);
    pool_for(options->pool, auditing.count, check_case, &auditing);
    verification->certified = recount_run(&auditing.whole, auditing.cases, auditing.count);
    verification->cases = auditing.count;
    for (size_t i = 0; i < auditing.count; i++) {
        collect(verification, &auditing.cases[i]);
    }
    collect(verification, &auditing.whole);
}

static json_t *read_document(struct arena *arena, const char *folder, const char *name,
                             struct error *error) {
    const char *path = file_join(arena, folder, name);
    json_t *document = json_read_file(path, error);
    if (document && json_integer_value(json_object_get(document, "version")) != 1) {
        error_at(error, path, 1, 0, "this release reads version 1 only");
        json_decref(document);
        return NULL;
    }
    return document;
}

bool verify_folder(const char *folder, const struct verify_options *options,
                   struct verification *verification, struct error *error) {
    json_t *receipt = read_document(&verification->arena, folder, "receipt.json", error);
    json_t *report =
        receipt ? read_document(&verification->arena, folder, "report.json", error) : NULL;
    bool ok = report;
    if (ok) {
        audit(folder, receipt, report, options, verification);
    }
    json_decref(receipt);
    json_decref(report);
    return ok;
}
