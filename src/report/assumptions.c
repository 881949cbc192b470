#include "report/assumptions.h"

#include "result/assumes.h"
#include "subject/subject.h"

struct use {
    const char *name;
    size_t mutants;
};

typedef LIST(struct use) use_list;

static const struct lift {
    const char *name;
    enum subject_pin pin;
} lifts[] = {
    {ASSUMES_FINITE, PIN_NAN},
    {ASSUMES_NO_NAN, PIN_NAN},
    {ASSUMES_ANY_ZERO, PIN_SIGNED_ZERO},
};

static void count_uses(use_list *uses, const name_list *assumes) {
    LIST_EACH (name, *assumes) {
        struct use *use = (struct use *)LIST_FIND_NAMED(*uses, *name);
        if (use) {
            use->mutants++;
        } else {
            LIST_PUSH(*uses, (struct use){*name, 1});
        }
    }
}

void assumptions_note(struct page *page, const struct run_result *run, const char *how_to_pin) {
    use_list uses = {0};
    LIST_EACH (result, run->cases) {
        LIST_EACH (mutant, result->mutants) {
            count_uses(&uses, &mutant->assumes);
        }
    }
    LIST_EACH (use, uses) {
        const struct lift *lift = ARRAY_FIND_NAMED(lifts, use->name);
        page_write(page, INK_FAINT, "%s %s (%zu", use == uses.items ? "proofs assume" : ",",
                   use->name, use->mutants);
        if (use == uses.items) {
            page_write(page, INK_FAINT, use->mutants == 1 ? " mutant" : " mutants");
        }
        if (lift) {
            page_write(page, INK_FAINT, "; lift it with %s%s", how_to_pin,
                       subject_pin_name(lift->pin));
        }
        page_write(page, INK_FAINT, ")");
    }
    if (uses.count) {
        page_end_line(page);
    }
    free(uses.items);
}
