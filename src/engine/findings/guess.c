// Gathers what the tests did at each survivor's sites, and has the rules say what it needs.
#include "engine/findings/inquiry.h"

enum {
    MOST_COPIES = 16, // of a site in one specialisation, from the last
};

static void add_spot(struct inquiry *inquiry, const struct background *background,
                     const struct mutant *copy) {
    const struct subject *subject = background->subject;
    struct spot spot = {background, &subject->launches.items[copy->variant.edit.launch],
                        .mutant = copy};
    if (copy->site) {
        spot.op = background->ops[copy->variant.module_index][copy->site];
        spot.launch = parameter_launch(subject, copy->variant.module_index, spot.op);
    }
    LIST_EACH (step, background->tested->launches) {
        const struct subject_launch *launch = &subject->launches.items[step->launch];
        if (spot.launch && launch->module == spot.launch->module &&
            strcmp(launch->entry, spot.launch->entry) == 0) {
            LIST_ADD(&inquiry->scratch, spot.steps, step);
        }
    }
    LIST_ADD(&inquiry->scratch, inquiry->spots, spot);
}

// Without every launch, nothing can be said of all the tests.
static void guess_row(struct table *table, const struct background *backgrounds, struct row *row) {
    struct inquiry inquiry = {&table->result->arena, .has_tests = table->function.name,
                              .guess = &row->guess};
    bool knows_launches = true;
    for (size_t k = row->first; k < table->specialisations.count; k++) {
        const struct mutant *member = row->members[k];
        for (size_t i = 0; member && i < member->copies.count && i < MOST_COPIES; i++) {
            add_spot(&inquiry, &backgrounds[k], member->copies.items[member->copies.count - 1 - i]);
            knows_launches &= !backgrounds[k].tested->has_too_many;
        }
    }
    inquiry.first = inquiry.spots.items;
    inquiry.op = inquiry.first->op;
    if (knows_launches && inquiry.first->steps.count) {
        rules_decide(&inquiry);
    } else {
        inquiry_decide(&inquiry, NEED_OTHER);
    }
    arena_free(&inquiry.scratch);
}

static bool wants_guess(const struct table *table, const struct row *row) {
    enum status status = row_verdict(table, row).status;
    return row_is_live(row) && !row->guess.need.kind &&
           (status == STATUS_SURVIVED || (status == STATUS_SKIPPED && table->function.name));
}

void needs_guess(struct table *table) {
    size_t count = table->specialisations.count;
    bool is_wanted = false;
    for (size_t i = 0; count && table->specialisations.items[0].subject && i < table->rows.count;
         i++) {
        is_wanted = is_wanted || wants_guess(table, &table->rows.items[i]);
    }
    if (!is_wanted) {
        return;
    }
    struct arena arena = {0};
    struct background *backgrounds = ARENA_NEW(&arena, struct background, count);
    struct tested *of_benches = ARENA_NEW(&arena, struct tested, count);
    for (size_t k = 0; k < count; k++) {
        const struct specialisation *own = &table->specialisations.items[k];
        if (!own->tested) {
            tested_add_bench(&of_benches[k], own->bench);
        }
        background_open(&arena, &backgrounds[k], own, own->tested ? own->tested : &of_benches[k]);
    }
    LIST_EACH (row, table->rows) {
        if (wants_guess(table, row)) {
            guess_row(table, backgrounds, row);
        }
    }
    for (size_t k = 0; k < count; k++) {
        background_close(&backgrounds[k]);
        tested_free(&of_benches[k]);
    }
    arena_free(&arena);
}
