// `show`: one mutant, as a diff at its source line.
#include "cli/command.h"
#include "cli/terminal.h"
#include "engine/listing.h"
#include "engine/places.h"
#include "mutate/wording/rewrite.h"

enum {
    DIFF_CONTEXT = 3,
};

static void print_mutant(const struct case_file *file, const struct mutant *mutant) {
    struct listing *listings = listing_create(&file->subject);
    struct case_result result = {.path = file->subject.path};
    struct mutant_result record = {0};
    places_locate_mutant(&result, &file->subject, listing_locate(listings, mutant), &record);
    LIST_ADD(&result.arena, result.mutants, record);
    places_read_sources(&result, &file->subject);

    struct page page = terminal_page(stdout);
    diagnostic_heading(
        &page, record.place, SEVERITY_NOTE,
        arena_format(&result.arena, "%s [%s]", mutant->description, mutant->mutator->name));
    diagnostic_excerpt(&page, record.place, diagnostic_source(&result, record.place));
    for (size_t i = 0; i < record.callers.count; i++) {
        diagnostic_heading(&page, record.callers.items[i], SEVERITY_NOTE, "called from here");
    }
    struct rewrite rewrite = rewrite_find(&result.arena, mutant);
    if (rewrite.before) {
        page_write(&page, INK_PLAIN, "before: %s\n after: %s\n", rewrite.before, rewrite.after);
    }
    struct buffer hunks = {0};
    listing_diff(listings, mutant, DIFF_CONTEXT, &hunks);
    if (hunks.size) {
        page_write(&page, INK_BOLD, "--- %s\n",
                   file->subject.modules.items[mutant->variant.module_index]->path);
        page_write(&page, INK_BOLD, "+++ %s\n", mutant->id);
        diagnostic_diff(&page, hunks.data);
    }
    terminal_flush(&page, stdout);
    buffer_free(&hunks);
    case_result_free(&result);
    listing_destroy(listings, &file->subject);
}

enum exit_code command_show(struct invocation *invocation, struct error *error) {
    const char *id = invocation->arguments->operands.items[1];
    // The case is already named, so its part of the id may be left out.
    if (invocation->file_count == 1 && strchr(id, '/') == strrchr(id, '/')) {
        id = arena_format(&invocation->arena, "%s/%s", invocation->files[0]->subject.name, id);
    }
    struct selection selection = {.mutants = {&id, 1, 1}};
    bool ok = selection_check(&selection, invocation->files, invocation->file_count, error);
    for (size_t f = 0; ok && f < invocation->file_count; f++) {
        const struct case_file *file = invocation->files[f];
        struct mutant_set set = {0};
        selection_find_mutants(&selection, &file->subject, &set);
        ok = set.mutants.count == 0 || mutant_build(set.mutants.items, error);
        if (ok && set.mutants.count) {
            print_mutant(file, set.mutants.items);
        }
        mutant_set_free(&set);
    }
    return ok ? EXIT_DONE : EXIT_ERROR;
}
