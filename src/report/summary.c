// summary.md: the verdict, then tables of defects, problems, findings, survivors, omissions and
// classes, each cut to a few rows.
#include "base/utf8.h"
#include "report/defects.h"
#include "report/findings.h"
#include "report/formats.h"
#include "report/gaps.h"
#include "result/omission.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// A comment on a pull request holds 65,536 characters.
enum {
    MOST_ROWS = 25,
    LONGEST_CELL = 250,
    MOST_CLASSES = 32,
};

static bool could_be_markup(const char *text, const char *at) {
    // Between letters or digits an underscore is no emphasis, and names are full of them.
    if (*at == '_') {
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    }
    bool starts_link = (*at == ':' && at[1] == '/') ||
                       (*at == '.' && at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0);
    return starts_link || strchr("\\`*[]<>|&~#!$@", *at);
}

// Escapes markup as entities, so that users' text cannot become Markdown, HTML, a mention or a
// link.
static void write_text(struct buffer *markdown, const char *raw) {
    struct buffer visible = {0};
    utf8_append_visible(&visible, raw ? raw : "");
    size_t start = markdown->size;
    const char *at = buffer_string(&visible);
    while (*at && markdown->size - start < LONGEST_CELL) {
        bool is_markup = could_be_markup(buffer_string(&visible), at);
        uint32_t character = utf8_next(&at);
        if (is_markup) {
            buffer_format(markdown, character == '@' ? "&#%u;&#8203;" : "&#%u;", character);
        } else {
            utf8_append(markdown, character);
        }
    }
    buffer_text(markdown, *at ? "..." : "");
    buffer_free(&visible);
}

static void write_row(struct buffer *markdown, size_t count, const char *const *cells) {
    for (size_t i = 0; i < count; i++) {
        buffer_text(markdown, "| ");
        write_text(markdown, cells[i]);
        buffer_byte(markdown, ' ');
    }
    buffer_text(markdown, "|\n");
}

static void write_headline(struct buffer *markdown, const struct run_result *run,
                           const struct tally *tally) {
    struct page page = {0};
    findings_verdict(&page, run);
    buffer_format(markdown, "## tileref-mutate: %s\n\n", page.text.data);
    buffer_truncate(&page.text, 0);
    findings_counts(&page, tally);
    buffer_format(markdown, "Backend `%s`. %zu case%s, %s.\n", backend_name(run->backend),
                  tally->cases, tally->cases == 1 ? "" : "s", page.text.data);
    buffer_free(&page.text);
    if (tally->triton_cases) {
        buffer_text(markdown, "Triton's kernels had their mutants made and compiled as Tile IR.\n");
    }
    if (tally->interpreter_only) {
        buffer_format(markdown, "Of the trapped, %zu did harm that only the interpreter sees.\n",
                      tally->interpreter_only);
    }
    if (run->backend == BACKEND_BOTH) {
        buffer_format(markdown, "Disagreements between the backends: %zu.\n", tally->disagreements);
    }
    if (run->is_compared) {
        buffer_format(markdown, "Against the baseline: %zu new, %zu fixed, %zu still there.\n",
                      tally->by_status[STATUS_SURVIVED] - tally->known, run->fixed.count,
                      tally->known);
    }
    if (run->backend & BACKEND_CUDA) {
        const struct machine *machine = &run->machine;
        buffer_text(markdown, "\n| GPU | Target | Driver | tileiras |\n|---|---|---|---|\n");
        write_row(
            markdown, 4,
            (const char *[]){machine->gpu, machine->arch, machine->driver, machine->compiler});
    }
}

struct table {
    const char *title;
    const char *header;
    struct buffer rows;
    size_t count;
};

static void add_row(struct table *table, size_t count, const char *const *cells) {
    if (table->count++ < MOST_ROWS) {
        write_row(&table->rows, count, cells);
    }
}

static void write_table(struct buffer *markdown, struct table *table) {
    if (table->count) {
        buffer_format(markdown, "\n### %s\n\n%s\n%s", table->title, table->header,
                      table->rows.data);
    }
    if (table->count > MOST_ROWS) {
        buffer_format(markdown, "\nreport.html has the other %zu.\n", table->count - MOST_ROWS);
    }
    buffer_free(&table->rows);
}

static const char *place_text(struct arena *arena, struct place place) {
    return place.line ? arena_format(arena, "%s:%d", place.file, place.line) : place.file;
}

static void write_gaps(struct arena *arena, struct buffer *markdown, const struct run_result *run) {
    struct table table = {run->is_compared ? "Findings with new survivors" : "Findings",
                          "| Where | Finding | Survivors | For example | What to do |\n"
                          "|---|---|---|---|---|",
                          .count = 0};
    gap_list gaps = gaps_by_seriousness(arena, run);
    LIST_EACH (gap, gaps) {
        if (gap->new_count) {
            add_row(&table, 5,
                    (const char *[]){
                        place_text(arena, gap_place(gap)), gap->title, gaps_count(arena, gap),
                        gaps_change(arena, gap->survivors.items[0]), gaps_remedy(arena, gap)});
        }
    }
    write_table(markdown, &table);
}

static void write_findings(struct buffer *markdown, const struct run_result *run) {
    struct table defects = {"Defects", "| Where | Kind | What |\n|---|---|---|", .count = 0};
    struct table problems = {"Problems", "| Where | What |\n|---|---|", .count = 0};
    struct table left_out = {"Left out", "| What | Why |\n|---|---|", .count = 0};
    struct table survivors = {run->is_compared ? "New survivors" : "Survivors",
                              "| Where | Mutant | Change | Why it survived | What to do |\n"
                              "|---|---|---|---|---|",
                              .count = 0};
    struct arena arena = {0};
    fault_list of_originals = defects_as_faults(&arena, run);
    LIST_EACH (fault, of_originals) {
        add_row(&defects, 3,
                (const char *[]){place_text(&arena, fault->place), fault->kind->name, fault->text});
    }
    LIST_EACH (result, run->cases) {
        fault_list faults = faults_of_case(&arena, run, result);
        LIST_EACH (fault, faults) {
            add_row(&problems, 2, (const char *[]){place_text(&arena, fault->place), fault->text});
        }
        LIST_EACH (m, result->mutants) {
            if (m->disagrees || m->status == STATUS_INVALID) {
                add_row(
                    &problems, 2,
                    (const char *[]){m->id, m->disagrees ? "the backends disagree" : m->reason});
            } else if (m->status == STATUS_SURVIVED && !m->is_known) {
                add_row(&survivors, 5,
                        (const char *[]){place_text(&arena, m->place), m->id, m->description,
                                         m->diagnosis, m->advice});
            }
        }
    }
    omission_list omissions = omission_list_all(&arena, run);
    LIST_EACH (omission, omissions) {
        add_row(&left_out, 2, (const char *[]){omission->name, omission->cause});
    }
    struct table unlaunched = {"Never launched", "| Where | Kernel |\n|---|---|", .count = 0};
    LIST_EACH (kernel, run->never_launched) {
        add_row(&unlaunched, 2,
                (const char *[]){place_text(&arena, kernel->place), kernel->subject});
    }
    write_table(markdown, &defects);
    const char *scrutiny = defects_scrutiny(&arena, run);
    if (scrutiny) {
        buffer_format(markdown, "\nNote: %s.\n", scrutiny);
    }
    write_table(markdown, &problems);
    write_gaps(&arena, markdown, run);
    bool folds = survivors.count;
    buffer_text(markdown, folds ? "\n<details><summary>Each survivor</summary>\n" : "");
    write_table(markdown, &survivors);
    buffer_text(markdown, folds ? "\n</details>\n" : "");
    write_table(markdown, &left_out);
    write_table(markdown, &unlaunched);
    arena_free(&arena);
}

struct class_row {
    const char *name;
    size_t counts[STATUS_COUNT];
};

static void write_classes(struct buffer *markdown, const struct run_result *run) {
    struct class_row rows[MOST_CLASSES] = {0};
    for (size_t c = 0; c < run->cases.count; c++) {
        LIST_EACH (mutant, run->cases.items[c].mutants) {
            struct class_row *row = rows;
            while (row < rows + MOST_CLASSES - 2 && row->name &&
                   strcmp(row->name, mutant->class_name) != 0) {
                row++;
            }
            row->name = mutant->class_name;
            row->counts[mutant->status]++;
        }
    }
    buffer_text(markdown, "\n### By class of fault\n\n| Class |");
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        buffer_format(markdown, " %s |", status_name(status));
    }
    buffer_text(markdown, "\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    for (const struct class_row *row = rows; row->name; row++) {
        buffer_text(markdown, "| ");
        write_text(markdown, row->name);
        for (enum status status = 0; status < STATUS_COUNT; status++) {
            buffer_format(markdown, " | %zu", row->counts[status]);
        }
        buffer_text(markdown, " |\n");
    }
}

void report_summary(const struct run_result *run, struct buffer *text) {
    struct tally tally = tally_run(run);
    write_headline(text, run, &tally);
    write_findings(text, run);
    if (tally.mutants) {
        write_classes(text, run);
    }
}
