// The formats of a report, a file each. json.h has report.json.
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "result/result.h"

// junit.xml: a test for each mutant.
void report_junit(const struct run_result *run, struct buffer *text);
// report.sarif: survivors on their source lines.
void report_sarif(const struct run_result *run, struct buffer *text);
// annotations.txt: the same for a step of GitHub Actions to print.
void report_annotations(const struct run_result *run, struct buffer *text);
// summary.md: short enough for a comment on a pull request.
void report_summary(const struct run_result *run, struct buffer *text);
// mutation.json: the schema of the Stryker project's report viewers.
void report_stryker(const struct run_result *run, struct buffer *text);
// report.html: one page that needs no network.
void report_page(const struct run_result *run, struct buffer *text);

struct report_file {
    const char *name;
    struct hash hash;
};

// receipt.json, which also vouches for the report's other files.
void report_receipt(const struct run_result *run, const struct report_file *files, size_t count,
                    struct buffer *text);
