#include "report/audit.h"

#include "audit/amend.h"
#include "report/findings.h"
#include "report/gaps.h"

static size_t count_remedy(const struct audit *audit, enum audit_remedy remedy) {
    size_t count = 0;
    LIST_EACH (survivor, audit->survivors) {
        count += survivor->mutant->status == STATUS_SURVIVED && survivor->remedy == remedy;
    }
    return count;
}

static void write_headline(struct page *page, const struct audit *audit) {
    struct tally tally = tally_case(&audit->result);
    size_t survivors = tally.by_status[STATUS_SURVIVED];
    page_write(page, INK_BOLD, "%s: ", audit->result.name);
    page_write(page, survivors ? INK_RED : INK_GREEN, "%zu of %zu mutants survive", survivors,
               tally.mutants);
    if (survivors) {
        page_write(page, INK_PLAIN, "; new inputs kill %zu, a tighter tolerance %zu (%zu tried)",
                   count_remedy(audit, AUDIT_KILLED), count_remedy(audit, AUDIT_TOLERANCE),
                   audit->counts.tried);
    }
    page_end_line(page);
}

static void write_inputs(struct page *page, const struct audit *audit, bool written) {
    page_write(page, INK_PLAIN, written ? "added to %s:\n" : "add these to %s, or give --write:\n",
               audit->result.path);
    struct buffer items = {0};
    buffer_text(&items, "inputs:\n");
    amend_write_items(audit, 2, "\n", &items);
    for (const char *line = items.data; *line; line += strcspn(line, "\n") + 1) {
        page_write(page, INK_GREEN, "%.*s\n", (int)strcspn(line, "\n"), line);
    }
    buffer_free(&items);
}

static void write_survivor(struct page *page, const struct audit *audit,
                           const struct audit_survivor *survivor) {
    const struct mutant_result *mutant = survivor->mutant;
    bool is_waived = mutant->status == STATUS_WAIVED;
    if (is_waived != (survivor->remedy == AUDIT_KILLED)) {
        return;
    }
    if (is_waived) {
        findings_mutant(page, &audit->result, mutant, SEVERITY_ERROR,
                        "waived, but a new input kills it");
    } else if (survivor->remedy == AUDIT_TOLERANCE) {
        findings_mutant(page, &audit->result, mutant, SEVERITY_NOTE, "hidden by the tolerance");
    } else {
        findings_mutant(page, &audit->result, mutant, SEVERITY_WARNING,
                        "no input was found that kills it");
        diagnostic_detail(page, "note", "%s (%s)", mutant->diagnosis, mutant->reason);
    }
    if (!is_waived && survivor->error > audit->original_error) {
        diagnostic_detail(page, "error", "%.2g of the tolerance", survivor->error);
    }
    diagnostic_detail(page, "id", "%s", mutant->id);
}

static void write_tolerance(struct page *page, const struct audit *audit) {
    page_write(page, INK_PLAIN,
               "tolerance window: the original uses %.2g of it, and needs %.2g with room for "
               "another order of summation",
               audit->original_error, audit->floor);
    if (audit->smallest_error > 0) {
        page_write(page, INK_PLAIN, "; the nearest survivor uses %.2g\n", audit->smallest_error);
        page_write(page, INK_PLAIN, "suggested ");
        page_write(page, INK_GREEN, "tolerance: {rtol: %g, atol: %g}", audit->suggested.rtol,
                   audit->suggested.atol);
        page_write(page, INK_PLAIN, ", or --tolerance %g,%g", audit->suggested.rtol,
                   audit->suggested.atol);
    }
    page_end_line(page);
}

static void write_notes(struct page *page, const struct audit *audit) {
    for (size_t i = 0; i < audit->idle_inputs.count; i++) {
        diagnostic_detail(page, "note", "input '%s' kills nothing of its own",
                          audit->idle_inputs.items[i]);
    }
    if (audit->counts.rejected) {
        diagnostic_detail(page, "note",
                          "the original fails on %zu inputs in the domain, which were passed over; "
                          "the first is %s",
                          audit->counts.rejected, audit->counts.first_rejection);
    }
    if (audit->counts.unanswered) {
        struct buffer text = {0};
        buffer_format(
            &text,
            "the reference failed on %zu of the inputs in the domain%s; mend it, or narrow "
            "the domain\none is %s",
            audit->counts.unanswered,
            audit->counts.is_reference_lost ? ", and the search ended there" : "",
            audit->counts.unanswered_example);
        struct position at = audit->file->reference.place;
        diagnostic_heading(page, (struct place){audit->result.path, at.line, at.column},
                           SEVERITY_ERROR, text.data);
        buffer_free(&text);
    }
    if (audit->stopped) {
        diagnostic_detail(page, "note", "the audit was cut short (%s)", audit->stopped);
    } else if (audit->survivors.count && audit->counts.tried == 0) {
        diagnostic_detail(page, "note", "with no `reference`, no new input can be judged");
    }
}

void report_audit(struct page *page, const struct audit *audit, bool written) {
    if (audit->result.original != ORIGINAL_ACCEPTED) {
        findings_of_case(page, &(struct run_result){0}, &audit->result);
        return;
    }
    write_headline(page, audit);
    gaps_show(page, &audit->result, false);
    for (size_t i = 0; i < audit->survivors.count; i++) {
        write_survivor(page, audit, &audit->survivors.items[i]);
    }
    if (audit->inputs.count) {
        write_inputs(page, audit, written);
    }
    if (audit->floor > 0) {
        write_tolerance(page, audit);
    }
    write_notes(page, audit);
}
