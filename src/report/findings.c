#include "report/findings.h"

#include "report/defects.h"
#include "report/gaps.h"
#include "result/defect.h"
#include "result/omission.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CASES_NAMED = 10,
};

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void show(struct page *page, const struct case_result *result, struct place place,
                 enum severity severity, const char *message) {
    diagnostic_heading(page, place, severity, message ? message : "");
    diagnostic_excerpt(page, place, diagnostic_source(result, place));
}

void findings_mutant(struct page *page, const struct case_result *result,
                     const struct mutant_result *mutant, enum severity severity, const char *what) {
    struct buffer message = {0};
    buffer_format(&message, "%s: %s [%s]", what, mutant->description, mutant->mutator);
    show(page, result, mutant->place, severity, message.data);
    buffer_free(&message);
    for (size_t i = 0; i < mutant->callers.count; i++) {
        struct place caller = mutant->callers.items[i];
        diagnostic_detail(page, "from", "%s:%d", caller.file ? caller.file : "", caller.line);
    }
}

void findings_explain(struct page *page, const struct case_result *result,
                      const struct mutant_result *mutant) {
    if (mutant->disagrees) {
        findings_mutant(page, result, mutant, SEVERITY_ERROR, "the backends disagree");
        diagnostic_detail(page, "note", "%s on the interpreter, %s on the GPU",
                          status_name(mutant->cpu_status), status_name(mutant->cuda_status));
    } else if (mutant->status == STATUS_SURVIVED) {
        findings_mutant(page, result, mutant, mutant->is_known ? SEVERITY_NOTE : SEVERITY_WARNING,
                        mutant->is_known ? "still survives" : "survived");
        diagnostic_detail(page, "note", "%s (%s)", mutant->diagnosis ? mutant->diagnosis : "",
                          mutant->reason);
        diagnostic_detail(page, "help", "%s", mutant->advice ? mutant->advice : "");
    } else if (mutant->status == STATUS_WAIVED && page->is_verbose) {
        findings_mutant(page, result, mutant, SEVERITY_NOTE, "waived");
        diagnostic_detail(page, "reason", "%s", mutant->reason);
        if (mutant->diagnosis) {
            diagnostic_detail(page, "note", "%s", mutant->diagnosis);
        }
    } else if (mutant->status == STATUS_INVALID) {
        findings_mutant(page, result, mutant, SEVERITY_ERROR, "a mutator made invalid IR");
        diagnostic_detail(page, "note", "%s", mutant->reason);
    } else if (mutant->status == STATUS_SKIPPED && mutant->evidence) {
        findings_mutant(page, result, mutant, SEVERITY_ERROR, "not judged");
        diagnostic_detail(page, "note", "%s (%s)", mutant->evidence, mutant->reason);
    } else {
        return;
    }
    if (mutant->before && mutant->after) {
        diagnostic_detail(page, "change", "%s  ->  %s", mutant->before, mutant->after);
    }
    diagnostic_detail(page, "id", "%s", mutant->id);
    if (page->is_verbose) {
        LIST_EACH (alias, mutant->aliases) {
            diagnostic_detail(page, "alias", "%s", *alias);
        }
        diagnostic_diff(page, mutant->diff ? mutant->diff : "");
    }
    page_end_line(page);
}

// What a note says of the mutant whose id it starts with, or of the code that it quotes; or NULL.
static const char *predicate_of(const struct remark *note) {
    if (!note->text || !note->subject) {
        return note->text ? strstr(note->text, " is a ") : NULL;
    }
    size_t length = strlen(note->subject);
    return length && strncmp(note->text, note->subject, length) == 0 ? note->text + length : NULL;
}

// After a semicolon, a note on code goes into its own details.
static bool say_the_same(const struct remark *a, const struct remark *b) {
    const char *first = predicate_of(a);
    const char *second = predicate_of(b);
    return first && second &&
           strncmp(first, second, strcspn(first, a->subject ? "" : ";") + 1) == 0;
}

static void show_notes(struct page *page, const struct case_result *result) {
    LIST_EACH (note, result->notes) {
        size_t earlier = 0;
        size_t later = 0;
        LIST_EACH (other, result->notes) {
            bool is_alike = !page->is_verbose && say_the_same(note, other);
            earlier += is_alike && other < note;
            later += is_alike && other > note;
        }
        if (!earlier) {
            show(page, result, note->place, SEVERITY_NOTE, note->text);
        }
        if (!earlier && later) {
            diagnostic_detail(page, "note", "the same holds for %zu more", later);
        }
    }
    if (result->notes.count) {
        page_end_line(page);
    }
}

void findings_of_case(struct page *page, const struct run_result *run,
                      const struct case_result *result) {
    LIST_EACH (warning, result->warnings) {
        if (!defect_covers_warning(result, warning)) {
            show(page, result, warning->place, SEVERITY_WARNING, warning->text);
        }
    }
    bool lists_all = page->is_verbose || tally_case(result).by_status[STATUS_SURVIVED] == 1;
    gaps_show(page, result, lists_all);
    show_notes(page, result);
    LIST_EACH (mutant, result->mutants) {
        if (mutant->status != STATUS_SURVIVED || (mutant->disagrees && !lists_all)) {
            findings_explain(page, result, mutant);
        }
    }
    struct arena arena = {0};
    fault_list faults = faults_of_case(&arena, run, result);
    // After an interrupt, the cases that never started need no word each.
    for (size_t i = 0;
         i < faults.count && !(run->interrupted && result->original == ORIGINAL_SKIPPED); i++) {
        show(page, result, faults.items[i].place, SEVERITY_ERROR, faults.items[i].text);
    }
    arena_free(&arena);
}

void findings_describe(struct buffer *text, const struct mutant_result *mutant) {
    buffer_format(text, "%s: %s (%s)", mutant->description, status_name(mutant->status),
                  mutant->reason);
    if (mutant->disagrees) {
        buffer_format(text, "; the backends disagree: %s on the interpreter, %s on the GPU",
                      status_name(mutant->cpu_status), status_name(mutant->cuda_status));
    }
    const char *details[] = {mutant->evidence, mutant->diagnosis, mutant->advice};
    for (size_t i = 0; i < COUNT_OF(details); i++) {
        if (details[i]) {
            buffer_format(text, "; %s", details[i]);
        }
    }
}

void findings_counts(struct page *page, const struct tally *tally) {
    page_write(page, INK_PLAIN, "%zu mutant%s", tally->mutants, plural(tally->mutants));
    const char *separator = ": ";
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        if (tally->by_status[status] == 0) {
            continue;
        }
        bool is_bad = status == STATUS_SURVIVED || status >= STATUS_INVALID;
        page_write(page, INK_PLAIN, "%s", separator);
        page_write(page, is_bad ? INK_RED : INK_PLAIN, "%zu %s", tally->by_status[status],
                   status_name(status));
        separator = ", ";
    }
}

static void write_notes(struct page *page, const struct tally *tally) {
    const struct {
        size_t count;
        const char *noun;
        const char *what;
    } notes[] = {
        {tally->interpreter_only, "trapped mutant", "did harm that only the interpreter sees"},
        {tally->off_device, "mutant", "had to be judged on the interpreter"},
        {tally->triton_cases, "Triton kernel",
         "had mutants made and compiled as Tile IR, not by Triton"},
        {tally->unpinned, "site", "would need a pin"},
        {tally->by_original[ORIGINAL_UNSUPPORTED], "case", "cannot run on this GPU"},
    };
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (notes[i].count) {
            page_write(page, INK_FAINT, "  %zu %s%s %s\n", notes[i].count, notes[i].noun,
                       plural(notes[i].count), notes[i].what);
        }
    }
}

static void write_findings(struct page *page, const struct run_result *run,
                           const struct tally *tally) {
    struct arena arena = {0};
    size_t count = gaps_of_run(&arena, run).count;
    if (count) {
        bool are_all_shown = page->is_verbose || tally->by_status[STATUS_SURVIVED] == 1;
        page_write(page, INK_FAINT, "  %zu finding%s%s\n", count, plural(count),
                   are_all_shown ? "" : "; -v lists every survivor, with its id");
    }
    arena_free(&arena);
}

static void write_obstacles(struct page *page, const struct tally *tally) {
    const struct {
        size_t count;
        const char *noun;
    } obstacles[] = {
        {tally->by_original[ORIGINAL_REJECTED], "rejected original"},
        {tally->disagreements, "disagreement"},
        {tally->by_status[STATUS_SURVIVED], "survivor"},
        {tally->stale_waivers, "stale waiver"},
        {tally->by_status[STATUS_INVALID], "invalid mutant"},
        {tally->by_status[STATUS_SKIPPED], "skipped mutant"},
        {tally->left_out, "omission"},
    };
    const char *separator = ": ";
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        if (obstacles[i].count) {
            page_write(page, INK_PLAIN, "%s%zu %s%s", separator, obstacles[i].count,
                       obstacles[i].noun, plural(obstacles[i].count));
            separator = ", ";
        }
    }
}

bool findings_verdict(struct page *page, const struct run_result *run) {
    struct tally tally = tally_run(run);
    bool is_good = tally_is_complete(run) && tally.by_status[STATUS_SURVIVED] == 0;
    if (is_good && run->since && run->case_total == 0) {
        page_write(page, INK_GREEN, "no mutant lies on a line that has changed since %.12s",
                   run->since);
    } else if (is_good) {
        page_write(page, INK_GREEN,
                   tally_certifies_run(run) ? "certified" : "no survivor in this part");
    } else {
        page_write(page, INK_RED, run->interrupted ? "interrupted" : "not certified");
        write_obstacles(page, &tally);
    }
    if (tally_live(&tally)) {
        // Rounded down, so that only a perfect score reads as 100.
        page_write(page, INK_PLAIN, " (score %.1f%%)", floor(10 * tally_score(&tally)) / 10);
    }
    return is_good;
}

static void write_comparison(struct page *page, const struct run_result *run,
                             const struct tally *tally) {
    for (size_t i = 0; i < run->fixed.count; i++) {
        diagnostic_detail(page, "fixed", "%s", run->fixed.items[i]);
    }
    page_write(page, INK_PLAIN, "against the baseline: %zu new, %zu fixed, %zu still there\n",
               tally->by_status[STATUS_SURVIVED] - tally->known, run->fixed.count, tally->known);
}

// A filter or a signal may leave out hundreds of cases.
static void write_omissions(struct page *page, const struct run_result *run) {
    struct arena arena = {0};
    omission_list omissions = omission_list_all(&arena, run);
    size_t cases = 0;
    LIST_EACH (omission, omissions) {
        if (!omission->is_case || page->is_verbose || cases++ < MOST_CASES_NAMED) {
            page_write(page, omission->fails ? INK_RED : INK_MAGENTA, "left out: ");
            page_write(page, INK_PLAIN, "%s: %s\n", omission->name, omission->cause);
        }
    }
    if (cases > MOST_CASES_NAMED) {
        page_write(page, INK_FAINT, "  and %zu more, which report.json lists\n",
                   cases - MOST_CASES_NAMED);
    }
    arena_free(&arena);
}

static void write_never_launched(struct page *page, const struct run_result *run) {
    size_t count = run->never_launched.count;
    size_t shown = count < MOST_CASES_NAMED || page->is_verbose ? count : MOST_CASES_NAMED;
    for (size_t i = 0; i < shown; i++) {
        const struct remark *kernel = &run->never_launched.items[i];
        page_write(page, INK_FAINT, "never launched: %s (%s:%d)\n", kernel->subject,
                   kernel->place.file, kernel->place.line);
    }
    if (shown < count) {
        page_write(page, INK_FAINT, "  and %zu more, which report.json lists\n", count - shown);
    }
}

void findings_summary(struct page *page, const struct run_result *run) {
    struct tally tally = tally_run(run);
    page_write(page, INK_PLAIN, "%zu case%s on %s, ", tally.cases, plural(tally.cases),
               run->backend == BACKEND_BOTH ? "both backends" : backend_name(run->backend));
    findings_counts(page, &tally);
    page_end_line(page);
    write_findings(page, run, &tally);
    write_notes(page, &tally);
    defects_count(page, run);
    write_never_launched(page, run);
    write_omissions(page, run);
    if (run->is_compared) {
        write_comparison(page, run, &tally);
    }
    findings_verdict(page, run);
    page_end_line(page);
}
