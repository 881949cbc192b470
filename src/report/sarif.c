// report.sarif, in SARIF 2.1.0: a result for each survivor and error, under its mutator as the
// rule.
#include "base/json.h"
#include "mutators/catalogue.h"
#include "report/faults.h"
#include "report/findings.h"
#include "report/formats.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

struct log {
    struct arena arena;
    name_list rule_ids;
    json_t *rules;
    json_t *results;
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

static json_t *location(struct place place) {
    const char *path = place.file ? place.file : "";
    // A file URI may have no ".", ".." or empty segment.
    char real[PATH_MAX];
    path = *path == '/' && realpath(path, real) ? real : path;
    struct buffer uri = {0};
    buffer_text(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        buffer_format(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    }
    json_t *physical = json_pack("{s{ss}}", "artifactLocation", "uri", buffer_string(&uri));
    buffer_free(&uri);
    if (place.line > 0) {
        json_object_set_new(physical, "region",
                            json_pack("{si si}", "startLine", place.line, "startColumn",
                                      place.column > 0 ? place.column : 1));
    }
    return json_pack("{so}", "physicalLocation", physical);
}

// Returns the result, which the log owns, for the caller to add to.
static json_t *add_result(struct log *log, const char *rule, const char *level, struct place place,
                          const char *text) {
    if (!list_has_name(&log->rule_ids, rule)) {
        LIST_ADD(&log->arena, log->rule_ids, rule);
        const struct mutator *mutator = catalogue_find(rule);
        json_array_append_new(log->rules,
                              json_pack("{ss so}", "id", rule, "shortDescription",
                                        message(mutator ? mutator->description : rule)));
    }
    json_t *result = json_pack("{ss ss so s[o]}", "ruleId", rule, "level", level, "message",
                               message(text), "locations", location(place));
    json_array_append_new(log->results, result);
    return result;
}

static void add_mutant(struct log *log, const struct run_result *run,
                       const struct mutant_result *mutant) {
    bool is_error = mutant->disagrees || mutant->status == STATUS_INVALID;
    if (!is_error && mutant->status != STATUS_SURVIVED) {
        return;
    }
    struct buffer text = {0};
    findings_describe(&text, mutant);
    const char *level = is_error ? "error" : mutant->is_known ? "note" : "warning";
    json_t *result = add_result(log, mutant->mutator, level, mutant->place, text.data);
    buffer_free(&text);
    json_object_set_new(result, "partialFingerprints",
                        json_pack("{so}", "mutantId/v1", json_from_text(mutant->id)));
    json_object_set_new(result, "properties",
                        json_pack("{so ss}", "mutant", json_from_text(mutant->id), "status",
                                  status_name(mutant->status)));
    if (run->is_compared) {
        json_set_text(result, "baselineState", mutant->is_known ? "unchanged" : "new");
    }
    json_t *callers = json_set_array(result, "relatedLocations");
    for (size_t i = 0; i < mutant->callers.count; i++) {
        json_t *caller = location(mutant->callers.items[i]);
        json_set_count(caller, "id", i + 1);
        json_object_set_new(caller, "message", message("called from here"));
        json_array_append_new(callers, caller);
    }
}

static void add_case(struct log *log, const struct run_result *run,
                     const struct case_result *result) {
    for (size_t i = 0; i < result->mutants.count; i++) {
        add_mutant(log, run, &result->mutants.items[i]);
    }
    fault_list faults = faults_of_case(&log->arena, run, result);
    LIST_EACH (fault, faults) {
        json_t *added = add_result(log, fault->kind, "error", fault->place, fault->text);
        // SARIF wants a baselineState on all results or none. --baseline excuses only survivors.
        json_set_text_if_any(added, "baselineState", run->is_compared ? "new" : NULL);
    }
}

void report_sarif(const struct run_result *run, struct buffer *text) {
    struct log log = {.rules = json_array(), .results = json_array()};
    for (size_t i = 0; i < run->cases.count; i++) {
        add_case(&log, run, &run->cases.items[i]);
    }
    arena_free(&log.arena);
    bool is_finished = !run->interrupted && tally_run(run).by_status[STATUS_SKIPPED] == 0;
    json_t *sarif_run = json_pack("{s{s{ss so so}} s[{sb}] ss so s{ss}}", "tool", "driver", "name",
                                  "tileref-mutate", "version", json_from_text(run->tool_version),
                                  "rules", log.rules, "invocations", "executionSuccessful",
                                  is_finished, "columnKind", "unicodeCodePoints", "results",
                                  log.results, "properties", "backend", backend_name(run->backend));
    json_append_document(text,
                         json_pack("{ss ss s[o]}", "$schema",
                                   "https://json.schemastore.org/sarif-2.1.0.json", "version",
                                   "2.1.0", "runs", sarif_run),
                         JSON_INDENT(1));
}
