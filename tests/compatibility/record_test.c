// A shard stores the names of C members and the numbers of enums. These are release 0.1's, with
// every field that a shard can have, and none that came later.
#include "base/json.h"
#include "result/record.h"
#include "tests/support/unit.h"

#define PLACE "{'file': 'k.mlir', 'line': 1, 'column': 2}"
#define REMARK "{'place': " PLACE ", 'subject': 's', 'text': 't'}"
#define MUTANT                                                                                     \
    "{'ordinal': 1, 'id': 'i', 'mutator': 'm', 'class_name': 'c', 'description': 'd',"             \
    " 'hash': 'h', 'diff': 'f', 'place': " PLACE ", 'callers': [" PLACE "], 'status': 7,"          \
    " 'reason': 'r', 'evidence': 'e', 'diagnosis': 'g', 'advice': 'a', 'error': 0.5,"              \
    " 'cells': [{'finding': 9, 'detects': true, 'error': null}], 'interpreter_only': true,"        \
    " 'off_device': 'o', 'is_known': true, 'cpu_status': 1, 'cuda_status': 2, 'disagrees': true}"
#define CASE                                                                                       \
    "{'ordinal': 1, 'name': 'n', 'path': 'p', 'reference': 'r', 'exact': true, 'rtol': 0.5,"       \
    " 'atol': 0.25, 'files': [{'path': 'p', 'hash': 'h'}],"                                        \
    " 'inputs': [{'name': 'n', 'hash': 'h', 'expected_hash': 'e', 'error': 0.5}], 'baseline': 3,"  \
    " 'baseline_remark': " REMARK ", 'checks_nothing': true, 'warnings': [" REMARK "],"            \
    " 'stale_waivers': [" REMARK "], 'unpinned': 2, 'mutant_total': 3, 'mutants': [" MUTANT "],"   \
    " 'sources': [{'path': 'p', 'text': 't', 'is_listing': true}], 'seconds': 1.5,"                \
    " 'from_cache': true}"
#define RUN                                                                                        \
    "{'version': 1, 'backend': 3, 'tool_version': '0.1.0', 'tool_hash': 't', 'work_hash': 'w',"    \
    " 'machine': {'gpu': 'g', 'arch': 'a', 'driver': 'd', 'compiler': 'c'},"                       \
    " 'options': [{'text': 'o'}], 'narrowed': true, 'whole_corpus': true, 'interrupted': true,"    \
    " 'shard': 1, 'shard_count': 2, 'case_total': 3, 'cases': [" CASE "], 'is_compared': true,"    \
    " 'fixed': [{'text': 'f'}], 'seconds': 1.5, 'compiler_seconds': 0.5}"

static void every_field_is_read_and_written_again(void **state) {
    (void)state;
    char stored[] = RUN;
    for (char *at = stored; *at; at++) {
        *at = (char)(*at == '\'' ? '"' : *at);
    }
    struct run_result run = {0};
    struct error error = {0};
    assert_ok(record_read_run(unit_file(unit_folder(), "shard.json", stored), &run, &error),
              &error);
    struct buffer text = {0};
    record_write_run(&run, &text);
    json_t *then = json_loads(stored, 0, NULL);
    json_t *now = json_loads(buffer_string(&text), 0, NULL);
    assert_true(json_equal(now, then));
    json_decref(then);
    json_decref(now);
    buffer_free(&text);
    run_result_free(&run);
}

static void stored_numbers_keep_their_meanings(void **state) {
    (void)state;
    const char *statuses[] = {"killed",    "trapped", "survived", "equivalent",
                              "duplicate", "waived",  "invalid",  "skipped"};
    const char *findings[] = {"not-run", "accepted",       "mismatch", "guard",  "input-changed",
                              "stdout",  "assert-missing", "fault",    "assert", "timeout"};
    const char *originals[] = {"accepted", "rejected", "unsupported", "skipped"};
    const char *backends[] = {"auto", "cpu", "cuda", "both"};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_string_equal(status_name((enum status)i), statuses[i]);
    }
    for (size_t i = 0; i < COUNT_OF(findings); i++) {
        assert_string_equal(finding_name((enum finding)i), findings[i]);
    }
    for (size_t i = 0; i < COUNT_OF(originals); i++) {
        assert_string_equal(original_status_name((enum original_status)i), originals[i]);
    }
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        assert_string_equal(backend_name((enum backend)i), backends[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_is_read_and_written_again),
        cmocka_unit_test(stored_numbers_keep_their_meanings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
