// report.sarif, in SARIF 2.1.0: a result for each survivor, error and omission. A mutant's rule is
// its mutator. Where the standard leaves a choice, this does what GitHub's code scanning needs.
#include "base/json.h"
#include "mutators/catalogue.h"
#include "report/faults.h"
#include "report/findings.h"
#include "report/formats.h"
#include "report/repository.h"

#include <ctype.h>
#include <limits.h>

enum {
    MOST_RESULTS = 5000, // GitHub shows no more
};

struct entry {
    json_t *result;
    enum severity severity;
    int rank; // of its mutator; a fault comes before all errors, or after all warnings
    size_t order;
};

struct log {
    const struct run_result *run;
    struct arena arena;
    struct repository repository; // of the case at hand
    name_list rule_ids;
    json_t *rules;
    LIST(struct entry) entries;
};

// SARIF reads braces as placeholders, and [text](target) as a link.
static json_t *message(const char *raw) {
    struct buffer text = {0};
    for (const char *at = raw; *at; at++) {
        buffer_byte(&text, (uint8_t)*at);
        if (*at == '{' || *at == '}') {
            buffer_byte(&text, (uint8_t)*at);
        } else if (*at == ']' && at[1] == '(') {
            buffer_byte(&text, ' ');
        }
    }
    json_t *object = json_pack("{so}", "text", json_from_text(buffer_string(&text)));
    buffer_free(&text);
    return object;
}

// GitHub wants a file and a line on every result.
static json_t *location(struct log *log, struct place place) {
    const char *path =
        place.file ? repository_path(&log->arena, &log->repository, place.file) : ".";
    struct buffer uri = {0};
    buffer_text(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        buffer_format(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    }
    json_t *object =
        json_pack("{s{s{ss} s{si si}}}", "physicalLocation", "artifactLocation", "uri",
                  buffer_string(&uri), "region", "startLine", place.line > 0 ? place.line : 1,
                  "startColumn", place.column > 0 ? place.column : 1);
    buffer_free(&uri);
    return object;
}

static void add_rule(struct log *log, const char *id, const char *title, const char *meaning,
                     const char *help) {
    if (!list_has_name(&log->rule_ids, id)) {
        LIST_ADD(&log->arena, log->rule_ids, id);
        json_array_append_new(log->rules,
                              json_pack("{so so so so}", "id", json_from_text(id),
                                        "shortDescription", message(title), "fullDescription",
                                        message(meaning), "help", message(help)));
    }
}

// Returns the entry, for the caller to add to. GitHub follows a result from commit to commit by the
// one fingerprint that it reads, so that is a hash of `identity`, which outlasts moved lines.
static struct entry *add_result(struct log *log, const char *rule, enum severity severity,
                                struct place place, const char *text, const char *identity) {
    static const char *const levels[] = {"error", "warning", "note"};
    const char *fingerprint =
        arena_format(&log->arena, "%.16s:1", hash_hex(hash_text(identity)).text);
    json_t *result =
        json_pack("{so ss so s[o] s{ss}}", "ruleId", json_from_text(rule), "level",
                  levels[severity], "message", message(text), "locations", location(log, place),
                  "partialFingerprints", "primaryLocationLineHash", fingerprint);
    // SARIF wants a baselineState on all results or none. Only a known survivor is a note.
    if (log->run->is_compared) {
        json_set_text(result, "baselineState", severity == SEVERITY_NOTE ? "unchanged" : "new");
    }
    struct entry entry = {result, severity, severity == SEVERITY_ERROR ? INT_MAX : -1,
                          log->entries.count};
    LIST_ADD(&log->arena, log->entries, entry);
    return &log->entries.items[entry.order];
}

// A shard of another release may name a mutator that this one lacks.
static void add_mutators_rule(struct log *log, const char *name, const struct mutator *mutator) {
    const char *title = mutator ? mutator->description : name;
    const char *meaning =
        arena_format(&log->arena, "The tests still pass with this fault in the kernel: %s.", title);
    const char *help =
        arena_format(&log->arena, "To kill the mutant: %s. If no test can, waive it with a reason.",
                     mutator ? mutator->advice : "add an input that shows the fault");
    add_rule(log, name, title, meaning, help);
}

static void add_mutant(struct log *log, const struct mutant_result *mutant) {
    bool is_error = mutant->disagrees || mutant->status == STATUS_INVALID;
    if (!is_error && mutant->status != STATUS_SURVIVED) {
        return;
    }
    const struct mutator *mutator = catalogue_find(mutant->mutator);
    add_mutators_rule(log, mutant->mutator, mutator);
    struct buffer text = {0};
    findings_describe(&text, mutant);
    enum severity severity = is_error           ? SEVERITY_ERROR
                             : mutant->is_known ? SEVERITY_NOTE
                                                : SEVERITY_WARNING;
    struct entry *entry =
        add_result(log, mutant->mutator, severity, mutant->place, text.data, mutant->id);
    buffer_free(&text);
    entry->rank = mutator ? (int)mutator->rank : 0;
    json_set_text(json_object_get(entry->result, "partialFingerprints"), "mutantId/v1", mutant->id);
    json_object_set_new(entry->result, "properties",
                        json_pack("{so ss}", "mutant", json_from_text(mutant->id), "status",
                                  status_name(mutant->status)));
    json_t *callers = json_set_array(entry->result, "relatedLocations");
    for (size_t i = 0; i < mutant->callers.count; i++) {
        json_t *caller = location(log, mutant->callers.items[i]);
        json_set_count(caller, "id", i + 1);
        json_object_set_new(caller, "message", message("called from here"));
        json_array_append_new(callers, caller);
    }
}

// `result` may be NULL.
static void add_faults(struct log *log, const struct case_result *result, fault_list faults) {
    LIST_EACH (fault, faults) {
        const struct fault_kind *kind = fault->kind;
        add_rule(log, kind->name, kind->name, kind->meaning, kind->help);
        const char *identity = arena_format(&log->arena, "%s\n%s\n%s", kind->name,
                                            result ? result->name : "", fault->subject);
        add_result(log, kind->name, fault->fails ? SEVERITY_ERROR : SEVERITY_WARNING, fault->place,
                   fault->text, identity);
    }
}

static int by_falling_weight(const void *first, const void *second) {
    const struct entry *a = first;
    const struct entry *b = second;
    if (a->severity != b->severity) {
        return a->severity < b->severity ? -1 : 1;
    }
    if (a->rank != b->rank) {
        return a->rank > b->rank ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static json_t *take_results(struct log *log) {
    LIST_SORT(log->entries, by_falling_weight);
    json_t *results = json_array();
    LIST_EACH (entry, log->entries) {
        if (json_array_size(results) < MOST_RESULTS) {
            json_array_append(results, entry->result);
        }
        json_decref(entry->result);
    }
    return results;
}

static void notify(json_t *notifications, const char *text) {
    json_array_append_new(notifications,
                          json_pack("{ss so}", "level", "warning", "message", message(text)));
}

// GitHub rejects a run that was not successful, so an unfinished one says so in a notification.
static json_t *invocation(struct log *log) {
    json_t *notifications = json_array();
    size_t skipped = tally_run(log->run).by_status[STATUS_SKIPPED];
    if (log->run->interrupted || skipped) {
        notify(notifications,
               arena_format(&log->arena, "the run was %s, and skipped %zu of its mutants",
                            log->run->interrupted ? "interrupted" : "not finished", skipped));
    }
    if (log->entries.count > MOST_RESULTS) {
        notify(notifications,
               arena_format(&log->arena,
                            "these are the %d most serious of %zu results; report.json has all",
                            MOST_RESULTS, log->entries.count));
    }
    return json_pack("{sb so}", "executionSuccessful", true, "toolExecutionNotifications",
                     notifications);
}

void report_sarif(const struct run_result *run, struct buffer *text) {
    struct log log = {run, .rules = json_array()};
    LIST_EACH (result, run->cases) {
        log.repository = repository_of(&log.arena, run, result);
        LIST_EACH (mutant, result->mutants) {
            add_mutant(&log, mutant);
        }
        add_faults(&log, result, faults_of_case(&log.arena, run, result));
    }
    log.repository = repository_of(&log.arena, run, run->cases.count ? run->cases.items : NULL);
    add_faults(&log, NULL, faults_of_omissions(&log.arena, run));
    json_t *sarif_run =
        json_pack("{s{s{ss so so}} s[o] ss so s{ss}}", "tool", "driver", "name", "tileref-mutate",
                  "version", json_from_text(run->tool_version), "rules", log.rules, "invocations",
                  invocation(&log), "columnKind", "unicodeCodePoints", "results",
                  take_results(&log), "properties", "backend", backend_name(run->backend));
    arena_free(&log.arena);
    json_append_document(text,
                         json_pack("{ss ss s[o]}", "$schema",
                                   "https://json.schemastore.org/sarif-2.1.0.json", "version",
                                   "2.1.0", "runs", sarif_run),
                         JSON_INDENT(1));
}
