// junit.xml: a suite for each case, with a test for each mutant and for each fault of the case. One
// more suite has the defects, and one what the run left out.
#include "base/utf8.h"
#include "report/defects.h"
#include "report/findings.h"
#include "report/formats.h"

#include <string.h>

enum result_element {
    PASSED,
    FAILURE,
    ERROR,
    SKIPPED,
};

struct suite {
    struct buffer tests;
    size_t counts[SKIPPED + 1];
};

// XML 1.0 has no way to hold most control characters, even escaped.
static void write_attribute(struct buffer *xml, const char *name, const char *value) {
    buffer_format(xml, " %s=\"", name);
    while (value && *value) {
        uint32_t character = utf8_next(&value);
        if (character < 0x80 && strchr("<>&\"\t\n\r", (int)character)) {
            buffer_format(xml, "&#%u;", character);
        } else {
            bool is_allowed = character >= 0x20 && character != 0xfffe && character != 0xffff;
            utf8_append(xml, is_allowed ? character : UTF8_REPLACEMENT);
        }
    }
    buffer_byte(xml, '"');
}

static void write_test(struct suite *suite, const char *group, const char *name, struct place place,
                       enum result_element element, const char *status, const char *message) {
    static const char *const elements[] = {NULL, "failure", "error", "skipped"};
    struct buffer *xml = &suite->tests;
    suite->counts[element]++;
    buffer_text(xml, "    <testcase");
    write_attribute(xml, "classname", group);
    write_attribute(xml, "name", name);
    write_attribute(xml, "file", place.file);
    buffer_format(xml,
                  " line=\"%d\"><properties><property name=\"status\" value=\"%s\"/>"
                  "</properties>",
                  place.line, status);
    if (element != PASSED) {
        buffer_format(xml, "<%s", elements[element]);
        write_attribute(xml, "message", message);
        buffer_text(xml, "/>");
    }
    buffer_text(xml, "</testcase>\n");
}

static enum result_element element_for(const struct mutant_result *mutant) {
    if (mutant->disagrees || mutant->status >= STATUS_INVALID) {
        return ERROR;
    }
    if (mutant->status == STATUS_SURVIVED && !mutant->is_known) {
        return FAILURE;
    }
    return status_detects(mutant->status) ? PASSED : SKIPPED;
}

static void fill_suite(struct suite *suite, const struct run_result *run,
                       const struct case_result *result) {
    struct buffer message = {0};
    LIST_EACH (mutant, result->mutants) {
        buffer_truncate(&message, 0);
        findings_describe(&message, mutant);
        write_test(suite, result->name, mutant->id, mutant->place, element_for(mutant),
                   status_name(mutant->status), message.data);
    }
    buffer_free(&message);
    struct arena arena = {0};
    fault_list faults = faults_of_case(&arena, run, result);
    for (size_t i = 0; i < faults.count; i++) {
        const struct fault *fault = &faults.items[i];
        write_test(suite, result->name, arena_format(&arena, "%s %zu", fault->kind->name, i + 1),
                   fault->place, ERROR, fault->kind->name, fault->text);
    }
    arena_free(&arena);
}

static void write_counts(struct buffer *xml, const size_t *counts) {
    buffer_format(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                  counts[PASSED] + counts[FAILURE] + counts[ERROR] + counts[SKIPPED],
                  counts[FAILURE], counts[ERROR], counts[SKIPPED]);
}

// Frees the suite.
static void add_suite(struct suite *all, const char *name, struct suite *suite) {
    buffer_text(&all->tests, "  <testsuite");
    write_attribute(&all->tests, "name", name);
    write_counts(&all->tests, suite->counts);
    buffer_text(&all->tests, buffer_string(&suite->tests));
    buffer_text(&all->tests, "  </testsuite>\n");
    for (enum result_element element = PASSED; element <= SKIPPED; element++) {
        all->counts[element] += suite->counts[element];
    }
    buffer_free(&suite->tests);
}

static void add_faults(struct suite *all, const char *name, fault_list faults) {
    struct suite suite = {0};
    LIST_EACH (fault, faults) {
        write_test(&suite, name, fault->subject, fault->place, fault->fails ? ERROR : SKIPPED,
                   fault->kind->name, fault->text);
    }
    if (faults.count) {
        add_suite(all, name, &suite);
    }
}

void report_junit(const struct run_result *run, struct buffer *text) {
    struct arena arena = {0};
    struct suite all = {0};
    add_faults(&all, "defects", defects_as_faults(&arena, run));
    LIST_EACH (result, run->cases) {
        struct suite suite = {0};
        fill_suite(&suite, run, result);
        add_suite(&all, result->name, &suite);
    }
    add_faults(&all, "left out", faults_of_omissions(&arena, run));
    arena_free(&arena);
    buffer_format(text,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<testsuites name=\"tileref-mutate on %s\"",
                  backend_name(run->backend));
    write_counts(text, all.counts);
    buffer_text(text, buffer_string(&all.tests));
    buffer_text(text, "</testsuites>\n");
    buffer_free(&all.tests);
}
