#include "verify/verify.h"

#include "base/file.h"
#include "base/stop.h"
#include "verify/claims.h"

// What every run writes beside its receipt.
static const char *const report_names[] = {"report.html", "report.json",  "mutation.json",
                                           "junit.xml",   "report.sarif", "summary.md"};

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

static name_list values_of(struct arena *arena, const json_t *stated, const char *option) {
    const json_t *words = json_object_get(stated, "options");
    name_list values = {0};
    for (size_t i = 0; json_is_string(json_array_get(words, i + 1)); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        if (word && strcmp(word, option) == 0) {
            LIST_ADD(arena, values, json_string_value(json_array_get(words, ++i)));
        }
    }
    return values;
}

static struct scope read_scope(struct arena *arena, const json_t *receipt, const char *build) {
    const json_t *stated = json_object_get(receipt, "scope");
    struct scope scope = {
        .mutators = values_of(arena, stated, "--mutator"),
        .mutants = values_of(arena, stated, "--mutant"),
        .inputs = values_of(arena, stated, "--input"),
        .tolerances = values_of(arena, stated, "--tolerance"),
        .since = json_string_value(json_object_get(stated, "since")),
        .cases = count_at(stated, "cases"),
        .shard = count_at(stated, "shard"),
        .shards = count_at(stated, "shards") ? count_at(stated, "shards") : 1,
        .is_all = json_is_true(json_object_get(stated, "all")),
        .is_interrupted = json_is_true(json_object_get(stated, "interrupted")),
        .is_of_another_build = !claims_say(json_object_get(receipt, "tool"), "hash", build),
    };
    scope.is_of_first_release = scope.is_of_another_build && !json_object_get(receipt, "left_out");
    scope.is_partial = scope.shards > 1 || scope.mutators.count || scope.mutants.count ||
                       scope.inputs.count || scope.since;
    return scope;
}

static void check_report_file(struct case_claims *whole, const char *folder, const char *name) {
    const json_t *files = json_object_get(whole->receipt, "reports");
    const char *path = file_join(&whole->arena, folder, file_name(name));
    if (!file_exists(path)) {
        claims_doubt(whole, whole->scope->is_of_first_release ? DOUBT_REPORTS : DOUBT_NONE,
                     "%s is missing", path);
    } else if (!claims_say_hash_of(files, name, path)) {
        claims_refute(whole, "%s has changed since the receipt was written", path);
    }
}

static void check_is_vouched_for(struct case_claims *whole, const char *name) {
    if (!json_object_get(json_object_get(whole->receipt, "reports"), name)) {
        claims_refute(whole, "the receipt does not vouch for %s", name);
    }
}

// Those that the receipt names, and those that it must.
static void check_report_files(struct case_claims *whole, const char *folder) {
    json_t *files = json_object_get(whole->receipt, "reports");
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        check_report_file(whole, folder, json_object_iter_key(at));
    }
    for (size_t i = 0; i < COUNT_OF(report_names); i++) {
        check_is_vouched_for(whole, report_names[i]);
    }
    if (count_at(json_object_get(whole->receipt, "scope"), "shards")) {
        check_is_vouched_for(whole, "shard.json");
    }
}

// Marks the cases that are this built-in one. A run of `--all` must have it, from whatever folder.
static void find_built_in_case(struct auditing *auditing, const char *path) {
    bool is_missing = auditing->scope.is_all && !auditing->scope.is_partial;
    for (size_t i = 0; i < auditing->count; i++) {
        const char *own = json_get_text(auditing->cases[i].receipt, "file");
        auditing->cases[i].is_built_in |= strcmp(own, path) == 0;
        is_missing &= strcmp(file_name(own), file_name(path)) != 0;
    }
    if (is_missing) {
        claims_doubt(&auditing->whole, DOUBT_CORPUS, "the run is of --all, but lacks %s", path);
    }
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
    for (size_t i = 0; i < auditing->options->corpus_count; i++) {
        find_built_in_case(auditing, auditing->options->corpus[i]);
    }
    if (!claims_say(whole->report, "backend", json_get_text(whole->receipt, "backend"))) {
        claims_refute(whole, "the report and the receipt name different backends");
    }
}

static void check_case(void *context, size_t index) {
    struct auditing *auditing = context;
    recount_case(&auditing->cases[index]);
    if (!stop_is_set(auditing->options->stop)) {
        rebuild_case(&auditing->cases[index], auditing->options);
    }
}

static void collect(struct verification *verification, struct case_claims *claims) {
    for (size_t i = 0; i < claims->differences.count; i++) {
        struct difference difference = claims->differences.items[i];
        difference.text = arena_string(&verification->arena, difference.text);
        LIST_ADD(&verification->arena, verification->differences, difference);
    }
    verification->replayed += claims->replayed;
    verification->mutants += json_array_size(json_object_get(claims->receipt, "mutants"));
    arena_free(&claims->arena);
}

// The tolerance is taken from the options, since release 0.1 did not list it.
static void collect_omissions(struct verification *verification, const struct case_claims *whole) {
    struct arena *arena = &verification->arena;
    const name_list *tolerances = &whole->scope->tolerances;
    if (tolerances->count) {
        LIST_ADD(arena, verification->left_out,
                 arena_format(arena, "--tolerance: the cases' own tolerance was overridden by %s",
                              tolerances->items[tolerances->count - 1]));
    }
    const json_t *entry;
    CLAIMS_EACH (entry, whole->receipt, "left_out") {
        if (!tolerances->count || !claims_say(entry, "name", "--tolerance")) {
            LIST_ADD(arena, verification->left_out,
                     arena_format(arena, "%s: %s", json_get_text(entry, "name"),
                                  json_get_text(entry, "cause")));
        }
    }
}

static void audit(const char *folder, const json_t *receipt, const json_t *report,
                  const struct verify_options *options, struct verification *verification) {
    struct auditing auditing = {options, read_scope(&verification->arena, receipt, options->build),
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
    const char *release = json_get_text(json_object_get(receipt, "tool"), "version");
    verification->other_release =
        auditing.scope.is_of_another_build ? arena_string(&verification->arena, release) : NULL;
    for (size_t i = 0; i < auditing.count; i++) {
        collect(verification, &auditing.cases[i]);
    }
    collect_omissions(verification, &auditing.whole);
    collect(verification, &auditing.whole);
}

// A folder that has some of the files has lost the others. One that has none is a wrong path.
static bool has_lost_a_document(const char *folder, struct verification *verification) {
    static const char *const documents[] = {"receipt.json", "report.json"};
    struct arena *arena = &verification->arena;
    bool has_any = file_exists(file_join(arena, folder, documents[0]));
    for (size_t i = 0; i < COUNT_OF(report_names); i++) {
        has_any |= file_exists(file_join(arena, folder, report_names[i]));
    }
    for (size_t i = 0; has_any && i < COUNT_OF(documents); i++) {
        const char *path = file_join(arena, folder, documents[i]);
        if (!file_exists(path)) {
            struct difference difference = {DOUBT_NONE, arena_format(arena, "%s is missing", path)};
            LIST_ADD(arena, verification->differences, difference);
        }
    }
    return verification->differences.count > 0;
}

bool verify_folder(const char *folder, const struct verify_options *options,
                   struct verification *verification, struct error *error) {
    if (has_lost_a_document(folder, verification)) {
        return true;
    }
    struct arena *arena = &verification->arena;
    json_t *receipt = json_read_file(file_join(arena, folder, "receipt.json"), 1, error);
    json_t *report =
        receipt ? json_read_file(file_join(arena, folder, "report.json"), 1, error) : NULL;
    bool ok = report;
    if (ok) {
        audit(folder, receipt, report, options, verification);
    }
    json_decref(receipt);
    json_decref(report);
    return ok && stop_check(options->stop, error);
}
