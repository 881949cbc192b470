// mutation.json, in version 2 of Stryker's schema: mutants by source file, and inputs as tests.
#include "base/file.h"
#include "report/diagnostic.h"
#include "report/formats.h"
#include "report/json.h"

#include <string.h>

static const char *stryker_status(const struct mutant_result *mutant) {
    static const char *const statuses[STATUS_COUNT] = {
        [STATUS_KILLED] = "Killed",        [STATUS_TRAPPED] = "Killed",
        [STATUS_SURVIVED] = "Survived",    [STATUS_EQUIVALENT] = "Ignored",
        [STATUS_DUPLICATE] = "Ignored",    [STATUS_WAIVED] = "Ignored",
        [STATUS_INVALID] = "CompileError", [STATUS_SKIPPED] = "Pending",
    };
    bool is_timeout = mutant->status == STATUS_TRAPPED &&
                      strcmp(mutant->reason, finding_name(FINDING_TIMEOUT)) == 0;
    return is_timeout ? "Timeout" : statuses[mutant->status];
}

// The line that was last looked up. Mutants come mostly in the order of their lines, so the search
// for the next starts there.
struct cursor {
    const char *source;
    int line;
    const char *text;
};

static const char *find_line(struct cursor *cursor, const char *source, int line) {
    bool goes_on = cursor->source == source && cursor->line <= line;
    const char *text =
        goes_on ? place_line(cursor->text, line - cursor->line + 1) : place_line(source, line);
    *cursor = (struct cursor){source, line, text};
    return text;
}

// From the place to the end of its line.
static json_t *location(struct cursor *cursor, struct place place, const char *source) {
    int line = place.line > 0 ? place.line : 1;
    int column = place.column > 0 ? place.column : 1;
    const char *text = find_line(cursor, source, line);
    size_t length = text ? strcspn(text, "\r\n") : 0;
    json_int_t end = (length > (size_t)column ? (json_int_t)length : column) + 1;
    return json_pack("{s{si si} s{si sI}}", "start", "line", line, "column", column, "end", "line",
                     line, "column", end);
}

static json_t *test_id(struct arena *arena, const struct case_result *result, size_t input) {
    return json_from_text(
        arena_format(arena, "%s/%s", result->name, result->inputs.items[input].name));
}

// Returns the object under `path`, first putting `fresh` there if there is none. Releases `fresh`.
static json_t *entry_for(json_t *files, const char *path, json_t *fresh) {
    json_t *key = json_from_text(path ? path : "");
    if (!json_object_get(files, json_string_value(key))) {
        json_object_set(files, json_string_value(key), fresh);
    }
    json_t *entry = json_object_get(files, json_string_value(key));
    json_decref(fresh);
    json_decref(key);
    return entry;
}

static const char *language_of(const char *path) {
    if (path && file_has_extension(path, ".py")) {
        return "python";
    }
    return path && file_has_extension(path, ".yaml") ? "yaml" : "mlir";
}

static void add_mutant(struct arena *arena, json_t *files, const struct case_result *result,
                       const struct mutant_result *mutant, struct cursor *cursor) {
    const char *source = diagnostic_source(result, mutant->place);
    json_t *file = entry_for(files, mutant->place.file, json_object());
    if (json_object_size(file) == 0) {
        json_set_text(file, "language", language_of(mutant->place.file));
        json_set_text(file, "source", source ? source : "");
        json_object_set_new(file, "mutants", json_array());
    }
    json_t *object = json_object();
    json_set_text(object, "id", mutant->id);
    json_set_text(object, "mutatorName", mutant->mutator);
    json_set_text(object, "description", mutant->description);
    json_object_set_new(object, "location", location(cursor, mutant->place, source));
    json_set_text(object, "status", stryker_status(mutant));
    json_set_text(object, "statusReason",
                  arena_format(arena, "%s: %s", status_name(mutant->status), mutant->reason));
    json_t *killers = json_set_array(object, "killedBy");
    for (size_t i = 0; status_detects(mutant->status) && i < mutant->cells.count; i++) {
        if (mutant->cells.items[i].detects) {
            json_array_append_new(killers, test_id(arena, result, i));
        }
    }
    json_array_append_new(json_object_get(file, "mutants"), object);
}

void report_stryker(const struct run_result *run, struct buffer *text) {
    struct arena arena = {0};
    json_t *files = json_object();
    json_t *test_files = json_object();
    struct cursor cursor = {0};
    LIST_EACH (result, run->cases) {
        for (size_t i = 0; i < result->mutants.count; i++) {
            add_mutant(&arena, files, result, &result->mutants.items[i], &cursor);
        }
        json_t *tests = json_object_get(
            entry_for(test_files, result->path, json_pack("{s[]}", "tests")), "tests");
        for (size_t i = 0; i < result->inputs.count; i++) {
            json_array_append_new(tests,
                                  json_pack("{so so}", "id", test_id(&arena, result, i), "name",
                                            json_from_text(result->inputs.items[i].name)));
        }
    }
    arena_free(&arena);
    json_t *report =
        json_pack("{ss s{si si} s{ss so} s{ss so so} so so}", "schemaVersion", "2", "thresholds",
                  "high", 100, "low", 90, "framework", "name", "tileref-mutate", "version",
                  json_from_text(run->tool_version), "config", "backend",
                  backend_name(run->backend), "defects", report_json_defects(run), "leftOut",
                  report_json_left_out(run), "files", files, "testFiles", test_files);
    json_append_document(text, report, JSON_COMPACT);
}
