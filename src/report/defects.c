#include "report/defects.h"

#include "result/defect.h"

#include <string.h>

static const char *with_detail(struct arena *arena, const char *text, const struct defect *defect) {
    return defect->detail ? arena_format(arena, "%s, where %s", text, defect->detail) : text;
}

// A test's id starts with its file, which report.json has.
const char *defects_where_seen(struct arena *arena, const struct defect *defect) {
    const char *name = defect->input ? strstr(defect->input, "::") : NULL;
    const char *text =
        !defect->input ? "seen outside any test"
        : defect->is_test
            ? arena_format(arena, "seen in %s", name ? name + 2 : defect->input)
            : arena_format(arena, "seen on input '%s' of %s", defect->input, defect->case_name);
    text = defect->variant ? arena_format(arena, "%s with %s", text, defect->variant) : text;
    text = defect->is_sampled ? arena_format(arena, "%s, in sampled blocks", text) : text;
    return with_detail(arena, text, defect);
}

const char *defects_scrutiny(struct arena *arena, const struct run_result *run) {
    const struct scrutiny *own = &run->scrutiny;
    return own->sampled || own->passed_over
               ? arena_format(arena,
                              "the search for defects covered %zu of the %zu launches in full, and "
                              "%zu by a sample of their blocks",
                              own->whole, own->whole + own->sampled + own->passed_over,
                              own->sampled)
               : NULL;
}

void defects_show(struct page *page, const struct run_result *run) {
    struct arena arena = {0};
    defect_list defects = defect_list_all(&arena, run);
    LIST_EACH (defect, defects) {
        diagnostic_heading(page, defect->place,
                           defect_is_certain(defect) ? SEVERITY_DEFECT : SEVERITY_SUSPICION,
                           defect->message);
        page_write(page, INK_PLAIN, "  %s\n", defects_where_seen(&arena, defect));
        page_end_line(page);
    }
    arena_free(&arena);
}

void defects_count(struct page *page, const struct run_result *run) {
    struct arena arena = {0};
    const char *scrutiny = defects_scrutiny(&arena, run);
    if (scrutiny) {
        page_write(page, INK_FAINT, "%s\n", scrutiny);
    }
    size_t count = defect_list_all(&arena, run).count;
    bool fails = defect_fails_run(run);
    if (count) {
        page_write(page, fails ? INK_RED : INK_MAGENTA, "%zu defect%s in the unmutated code%s\n",
                   count, count == 1 ? "" : "s", fails ? ", so this strict run fails" : "");
    }
    arena_free(&arena);
}

const char *defects_evidence(struct arena *arena, const struct defect *defect) {
    return with_detail(arena, defect->message, defect);
}

// It has no line in it, so that it outlasts moved lines.
static const char *subject_of(struct arena *arena, const defect_list *all,
                              const struct defect *defect) {
    size_t number = 1;
    LIST_EACH (other, *all) {
        number += other->kind == defect->kind && strcmp(other->case_name, defect->case_name) == 0 &&
                  place_compare(other->place, defect->place) < 0;
    }
    return arena_format(arena, "%s/%s/%zu", defect->case_name, defect_table[defect->kind].name,
                        number);
}

fault_list defects_as_faults(struct arena *arena, const struct run_result *run) {
    defect_list defects = defect_list_all(arena, run);
    fault_list faults = {0};
    LIST_EACH (defect, defects) {
        const struct defect_info *info = &defect_table[defect->kind];
        struct fault_kind kind = {info->name, info->meaning, info->help};
        struct fault fault = {
            arena_copy(arena, &kind, sizeof kind),
            defect->place,
            subject_of(arena, &defects, defect),
            arena_format(arena, "%s; %s", defect->message, defects_where_seen(arena, defect)),
            defect_fails(run, defect),
        };
        LIST_ADD(arena, faults, fault);
    }
    return faults;
}
