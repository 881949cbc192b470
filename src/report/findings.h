// A run as it reads in a terminal or a log.
#pragma once

#include "report/diagnostic.h"
#include "result/tally.h"

// "WHAT: its description [its mutator]", at its line and under the calls that lead there.
void findings_mutant(struct page *page, const struct case_result *result,
                     const struct mutant_result *mutant, enum severity severity, const char *what);

// A survivor, or a mutant that is in error, with its id. Of any other it says nothing, unless that
// is waived and the page is verbose.
void findings_explain(struct page *page, const struct case_result *result,
                      const struct mutant_result *mutant);

// All that stands between the case and a certificate, and its warnings.
void findings_of_case(struct page *page, const struct run_result *run,
                      const struct case_result *result);

// The mutant, its status and all that explains it, as raw text for another format to escape.
void findings_describe(struct buffer *text, const struct mutant_result *mutant);

// "41 mutants: 35 killed, 3 trapped, 3 equivalent", with no end of line.
void findings_counts(struct page *page, const struct tally *tally);

// "not certified: 2 survivors (score 95.0%)", with no end of line. Returns whether it is good news.
bool findings_verdict(struct page *page, const struct run_result *run);

// The counts, the score and the verdict.
void findings_summary(struct page *page, const struct run_result *run);
