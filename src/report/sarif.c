// report.sarif, in SARIF 2.1.0: a result for each survivor, error and omission. A mutant's rule is
// its mutator, and a finding is told by its best example. Where the standard leaves a choice, this
// does what GitHub's code scanning needs.
#include "base/json.h"
#include "report/formats.h"
#include "report/gaps.h"
#include "report/json.h"
#include "report/review.h"
#include "result/tally.h"

#include <ctype.h>

enum {
    // GitHub shows no more.
    MOST_RESULTS = 5000,
    MOST_RELATED = 100,
};

struct log {
    const struct run_result *run;
    struct arena arena;
    review_comment_list comments;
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
static json_t *location(struct place place) {
    const char *path = place.file ? place.file : ".";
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

static json_t *rules(struct log *log) {
    json_t *all = json_array();
    name_list ids = {0};
    LIST_EACH (comment, log->comments) {
        const struct fault_kind *rule = &comment->rule;
        if (!list_has_name(&ids, rule->name)) {
            LIST_ADD(&log->arena, ids, rule->name);
            json_array_append_new(all, json_pack("{so so so so}", "id", json_from_text(rule->name),
                                                 "shortDescription", message(comment->title),
                                                 "fullDescription", message(rule->meaning), "help",
                                                 message(rule->help)));
        }
    }
    return all;
}

static void add_related(json_t *all, struct place place, const char *text) {
    json_t *related = location(place);
    json_set_count(related, "id", json_array_size(all) + 1);
    json_object_set_new(related, "message", message(text));
    json_array_append_new(all, related);
}

static void add_mutant(struct log *log, json_t *result, const struct review_comment *comment) {
    const struct mutant_result *mutant = comment->mutant;
    const struct gap *gap = comment->gap;
    json_set_text(json_object_get(result, "partialFingerprints"), "mutantId/v1", mutant->id);
    json_t *properties = json_pack("{so ss}", "mutant", json_from_text(mutant->id), "status",
                                   status_name(mutant->status));
    json_object_set_new(result, "properties", properties);
    json_t *related = json_set_array(result, "relatedLocations");
    LIST_EACH (caller, comment->callers) {
        add_related(related, *caller, "called from here");
    }
    if (comment->leads) {
        json_object_set_new(properties, "finding", report_json_finding(gap));
        json_object_set_new(result, "message",
                            message(arena_format(&log->arena, "%s (%s). Fix: %s. For example, %s",
                                                 gap->title, gaps_count(&log->arena, gap),
                                                 gaps_remedy(&log->arena, gap), comment->text)));
    }
    for (size_t i = 0; i < comment->others.count && json_array_size(related) < MOST_RELATED; i++) {
        add_related(related, comment->others.items[i],
                    gaps_change(&log->arena, gap->survivors.items[i + 1]));
    }
}

// GitHub follows a result from commit to commit by the one fingerprint that it reads.
static json_t *result_of(struct log *log, const struct review_comment *comment) {
    static const char *const levels[] = {"error", "warning", "note"};
    const char *fingerprint =
        arena_format(&log->arena, "%.16s:1", hash_hex(hash_text(comment->identity)).text);
    json_t *result = json_pack(
        "{so ss so s[o] s{ss}}", "ruleId", json_from_text(comment->rule.name), "level",
        levels[comment->severity], "message", message(comment->text), "locations",
        location(comment->place), "partialFingerprints", "primaryLocationLineHash", fingerprint);
    // SARIF wants a baselineState on all results or none.
    if (log->run->is_compared) {
        json_set_text(result, "baselineState",
                      comment->severity == SEVERITY_NOTE ? "unchanged" : "new");
    }
    if (comment->mutant) {
        add_mutant(log, result, comment);
    }
    return result;
}

static json_t *results(struct log *log) {
    json_t *all = json_array();
    for (size_t i = 0; i < log->comments.count && i < MOST_RESULTS; i++) {
        json_array_append_new(all, result_of(log, &log->comments.items[i]));
    }
    return all;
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
    if (log->comments.count > MOST_RESULTS) {
        notify(notifications,
               arena_format(&log->arena,
                            "these are the %d most serious of %zu results; report.json has all",
                            MOST_RESULTS, log->comments.count));
    }
    return json_pack("{sb so}", "executionSuccessful", true, "toolExecutionNotifications",
                     notifications);
}

void report_sarif(const struct run_result *run, struct buffer *text) {
    struct log log = {.run = run};
    log.comments = review_comments(&log.arena, run);
    json_t *sarif_run =
        json_pack("{s{s{ss so so}} s[o] ss so s{ss}}", "tool", "driver", "name", "tileref-mutate",
                  "version", json_from_text(run->tool_version), "rules", rules(&log), "invocations",
                  invocation(&log), "columnKind", "unicodeCodePoints", "results", results(&log),
                  "properties", "backend", backend_name(run->backend));
    arena_free(&log.arena);
    json_append_document(text,
                         json_pack("{ss ss s[o]}", "$schema",
                                   "https://json.schemastore.org/sarif-2.1.0.json", "version",
                                   "2.1.0", "runs", sarif_run),
                         JSON_INDENT(1));
}
