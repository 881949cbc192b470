// receipt.json: each verdict, with the hashes of the files, inputs and mutants that it rests on.
// src/verify holds a report to it.
#include "report/formats.h"
#include "report/json.h"

enum {
    RECEIPT_VERSION = 1,
};

static json_t *mutant_entry(const struct case_result *result, const struct mutant_result *mutant) {
    json_t *entry = json_object();
    json_set_text(entry, "id", mutant->id);
    json_set_text(entry, "hash", mutant->hash);
    json_set_text(entry, "status", status_name(mutant->status));
    json_set_text(entry, "reason", mutant->reason);
    if (status_detects(mutant->status)) {
        json_object_set_new(entry, "killed_by", report_json_killers(result, mutant));
        json_set_text(entry, "evidence", mutant->evidence);
    }
    return entry;
}

static json_t *case_entry(const struct case_result *result) {
    json_t *entry = json_object();
    json_set_text(entry, "name", result->name);
    json_set_text(entry, "file", result->path);
    json_set_text(entry, "baseline", original_status_name(result->original));
    json_object_set_new(entry, "seconds", json_from_double(result->seconds));
    json_object_set_new(entry, "from_cache", json_boolean(result->from_cache));
    json_t *files = json_set_array(entry, "files");
    LIST_EACH (file, result->files) {
        json_array_append_new(
            files, json_pack("{so ss}", "path", json_from_text(file->path), "hash", file->hash));
    }
    json_t *inputs = json_set_array(entry, "inputs");
    LIST_EACH (input, result->inputs) {
        json_array_append_new(inputs,
                              json_pack("{so ss ss}", "name", json_from_text(input->name), "hash",
                                        input->hash, "expected", input->expected_hash));
    }
    json_t *mutants = json_set_array(entry, "mutants");
    for (size_t i = 0; i < result->mutants.count; i++) {
        json_array_append_new(mutants, mutant_entry(result, &result->mutants.items[i]));
    }
    return entry;
}

static json_t *scope(const struct run_result *run) {
    json_t *stated =
        json_pack("{sb sI so si si sb}", "all", run->whole_corpus, "cases",
                  (json_int_t)run->case_total, "options", json_from_names(&run->options), "shard",
                  run->shard, "shards", run->shard_count, "interrupted", run->interrupted);
    json_set_text_if_any(stated, "since", run->since);
    return stated;
}

void report_receipt(const struct run_result *run, const struct report_file *files, size_t count,
                    struct buffer *text) {
    struct tally tally = tally_run(run);
    json_t *receipt = json_pack("{si ss ss}", "version", RECEIPT_VERSION, "notice",
                                "A receipt shows that a report is consistent with its cases. It is "
                                "not a signature: anyone can write one.",
                                "hash_function", "XXH3-128");
    json_object_set_new(receipt, "tool",
                        json_pack("{so so}", "version", json_from_text(run->tool_version), "hash",
                                  json_from_text(run->tool_hash)));
    json_set_text(receipt, "backend", backend_name(run->backend));
    if (run->backend & BACKEND_CUDA) {
        json_object_set_new(receipt, "device", report_json_device(&run->machine));
    }
    json_object_set_new(receipt, "scope", scope(run));
    json_object_set_new(receipt, "seconds", json_from_double(run->seconds));
    json_object_set_new(receipt, "compiler_seconds", json_from_double(run->compiler_seconds));
    json_object_set_new(receipt, "certified", json_boolean(tally_certifies_run(run)));
    json_object_set_new(receipt, "summary", report_json_summary(&tally));
    json_object_set_new(receipt, "left_out", report_json_left_out(run));
    json_t *reports = json_object();
    for (size_t i = 0; i < count; i++) {
        json_set_text(reports, files[i].name, hash_hex(files[i].hash).text);
    }
    json_object_set_new(receipt, "reports", reports);
    json_t *cases = json_set_array(receipt, "cases");
    for (size_t i = 0; i < run->cases.count; i++) {
        json_array_append_new(cases, case_entry(&run->cases.items[i]));
    }
    json_append_document(text, receipt, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
}
