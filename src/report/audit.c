#include "report/audit.h"

#include "audit/amend.h"
#include "case/yaml/writer.h"
#include "report/defects.h"
#include "report/findings.h"
#include "report/gaps.h"
#include "result/defect.h"

static size_t count_remedy(const struct audit *audit, enum audit_remedy remedy) {
    size_t count = 0;
    LIST_EACH (survivor, audit->survivors) {
        count += survivor->mutant->status == STATUS_SURVIVED && survivor->remedy == remedy;
    }
    return count;
}

static void write_lines(struct page *page, enum ink ink, const char *text) {
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1) {
        page_write(page, ink, "%.*s\n", (int)strcspn(line, "\n"), line);
    }
}

static void write_defect(struct page *page, const struct audit *audit,
                         const struct audit_defect *shown) {
    const struct defect *defect = &shown->defect;
    const struct defect_info *info = &defect_table[defect->kind];
    struct arena arena = {0};
    diagnostic_heading(page, defect->place, SEVERITY_DEFECT,
                       arena_format(&arena, "%s [%s]", defect->message, info->name));
    diagnostic_excerpt(page, defect->place, diagnostic_source(&audit->result, defect->place));
    diagnostic_detail(page, "help", "%s", info->help);
    if (shown->input.name) {
        struct buffer item = {0};
        writer_list_item(&audit->file->subject, &shown->input, 2, "\n", &item);
        page_write(page, INK_PLAIN, "  the smallest input that shows it, for the inputs of %s:\n",
                   audit->result.path);
        write_lines(page, INK_MAGENTA, item.data);
        buffer_free(&item);
    } else {
        page_write(page, INK_PLAIN, "  %s\n", defects_where_seen(&arena, defect));
    }
    page_end_line(page);
    arena_free(&arena);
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
    } else if (audit->counts.tried && !audit->defects.count) {
        page_write(page, INK_PLAIN, "; no defect was found (%zu tried)", audit->counts.tried);
    }
    if (audit->defects.count) {
        page_write(page, INK_RED, "; %zu defect%s", audit->defects.count,
                   audit->defects.count == 1 ? "" : "s");
    }
    page_end_line(page);
    if (audit->file->reference.kind == CASE_NO_REFERENCE) {
        diagnostic_detail(page, "note", "with no `reference`, no new input can be judged");
    }
}

static void write_inputs(struct page *page, const struct audit *audit, bool written) {
    page_write(page, INK_PLAIN, written ? "added to %s:\n" : "add these to %s, or give --write:\n",
               audit->result.path);
    struct buffer items = {0};
    buffer_text(&items, "inputs:\n");
    amend_write_items(audit, 2, "\n", &items);
    write_lines(page, INK_GREEN, items.data);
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
        page_write(page, INK_GREEN, "tolerance: {rtol: %g, atol: %g", audit->suggested.rtol,
                   audit->suggested.atol);
        if (audit->suggested.backward > 0) {
            page_write(page, INK_GREEN, ", backward: %g}", audit->suggested.backward);
        } else {
            page_write(page, INK_GREEN, "}");
        }
        if (audit->least_atol_factor > 0) {
            page_write(page, INK_PLAIN, ", with least-atol times %g", audit->least_atol_factor);
        } else if (audit->suggested.backward == 0) {
            page_write(page, INK_PLAIN, ", or --tolerance %g,%g", audit->suggested.rtol,
                       audit->suggested.atol);
        }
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
                          "the original fails on %zu of the %zu inputs that were tried",
                          audit->counts.rejected, audit->counts.tried);
    }
    if (audit->counts.unfinished) {
        diagnostic_detail(page, "note",
                          "the interpreter gave up on the original on %zu inputs, which were "
                          "passed over",
                          audit->counts.unfinished);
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
    }
}

void report_audit(struct page *page, const struct audit *audit, bool written) {
    LIST_EACH (defect, audit->defects) {
        write_defect(page, audit, defect);
    }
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
