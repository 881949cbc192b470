#include "report/gaps.h"

#include "base/file.h"
#include "report/findings.h"

enum {
    MOST_EXAMPLES = 3,
    WIDEST_CHANGE = 72,
};

enum severity gaps_severity(const struct gap *gap) {
    return !gap->new_count              ? SEVERITY_NOTE
           : gap_wants_test(gap)        ? SEVERITY_GAP
           : gap->kind == NEED_CONTRACT ? SEVERITY_CONTRACT
                                        : SEVERITY_REVIEW;
}

const char *gaps_count(struct arena *arena, const struct gap *gap) {
    size_t count = gap->survivors.count;
    const char *all = arena_format(arena, "%zu survivor%s in %s", count, count == 1 ? "" : "s",
                                   gap->result->name);
    return gap->new_count == count ? all
           : gap->new_count        ? arena_format(arena, "%s, %zu new", all, gap->new_count)
                                   : arena_format(arena, "%s, none new", all);
}

const char *gaps_change(struct arena *arena, const struct mutant_result *mutant) {
    return mutant->before && mutant->after
               ? arena_format(arena, "%s  ->  %s", mutant->before, mutant->after)
               : mutant->description;
}

survivor_list gaps_examples(struct arena *arena, const struct gap *gap) {
    survivor_list examples = {0};
    size_t count = gap->new_count ? gap->new_count : gap->survivors.count;
    for (int repeats = 0; repeats < 2; repeats++) {
        for (size_t i = 0; i < count && examples.count < MOST_EXAMPLES; i++) {
            const struct mutant_result *survivor = gap->survivors.items[i];
            bool is_shown = false;
            LIST_EACH (example, examples) {
                is_shown |= *example == survivor ||
                            (!repeats && strcmp((*example)->mutator, survivor->mutator) == 0);
            }
            if (!is_shown) {
                LIST_ADD(arena, examples, survivor);
            }
        }
    }
    return examples;
}

const char *gaps_remedy(struct arena *arena, const struct gap *gap) {
    struct buffer text = {0};
    for (const char *at = gap->remedy; *at; at++) {
        buffer_format(&text, *at == '\n' ? "; " : "%c", *at);
    }
    const char *line = arena_string(arena, buffer_string(&text));
    buffer_free(&text);
    return line;
}

static void show_remedy(struct page *page, const struct gap *gap) {
    for (const char *line = gap->remedy; line;) {
        int length = (int)strcspn(line, "\n");
        diagnostic_detail(page, gap->is_verified ? "fix, verified" : "fix", "%.*s", length, line);
        line = line[length] ? line + length + 1 : NULL;
    }
}

// A long change has its two sides one above the other.
static void show_example(struct arena *arena, struct page *page,
                         const struct mutant_result *mutant) {
    const char *file = mutant->place.file ? file_name(mutant->place.file) : "";
    const char *where = arena_format(arena, "  %s:%d  ", file, mutant->place.line);
    const char *change = gaps_change(arena, mutant);
    page_write(page, INK_FAINT, "%s", where);
    if (change != mutant->description && strlen(change) > WIDEST_CHANGE) {
        page_write(page, INK_PLAIN, "%s\n", mutant->before);
        page_write(page, INK_PLAIN, "%*s%s", (int)strlen(where), "->  ", mutant->after);
    } else {
        page_write(page, INK_PLAIN, "%s", change);
    }
    page_write(page, INK_FAINT, "  [%s]\n", mutant->mutator);
}

static void show_examples(struct arena *arena, struct page *page, const struct gap *gap) {
    survivor_list examples = gaps_examples(arena, gap);
    if (!gap->survivors.items[0]->before) {
        struct place place = gap->survivors.items[0]->place;
        diagnostic_excerpt(page, place, diagnostic_source(gap->result, place));
    }
    LIST_EACH (example, examples) {
        show_example(arena, page, *example);
    }
}

void gaps_show(struct page *page, const struct case_result *result, bool lists_all) {
    struct arena arena = {0};
    gap_list gaps = gaps_of_case(&arena, result);
    LIST_EACH (gap, gaps) {
        diagnostic_heading(page, gap_place(gap), gaps_severity(gap),
                           arena_format(&arena, "%s (%s)", gap->title, gaps_count(&arena, gap)));
        if (!lists_all) {
            show_examples(&arena, page, gap);
        }
        show_remedy(page, gap);
        page_end_line(page);
        for (size_t i = 0; lists_all && i < gap->survivors.count; i++) {
            findings_explain(page, result, gap->survivors.items[i]);
        }
    }
    arena_free(&arena);
}
