#include "engine/places.h"

#include "text/printer.h"

void places_locate_mutant(struct case_result *result, const struct subject *subject,
                          const struct ir_location *location, struct mutant_result *mutant) {
    location = ir_users_frame(location);
    mutant->place = place_of(&result->arena, subject, location);
    while (location && (location = ir_users_frame(location->caller))) {
        struct place caller = place_of(&result->arena, subject, location);
        LIST_ADD(&result->arena, mutant->callers, caller);
    }
}

// A place in a bytecode file is a line of the text that it prints as.
static const char *list_bytecode(struct arena *arena, const struct subject *subject,
                                 const char *path) {
    struct buffer text = {0};
    for (size_t i = 0; i < subject->modules.count; i++) {
        const struct ir_module *module = subject->modules.items[i];
        if (module->is_binary && strcmp(module->path, path) == 0) {
            text_print(module, &(struct text_style){.stable_names = true}, &text);
        }
    }
    const char *listing = arena_string(arena, text.data);
    buffer_free(&text);
    return listing;
}

void places_read_source(struct case_result *result, const struct subject *subject,
                        struct place place) {
    if (!place.file || place.line == 0 || LIST_FIND_NAMED(result->sources, place.file)) {
        return;
    }
    const char *listing = list_bytecode(&result->arena, subject, place.file);
    struct source source = {place.file,
                            listing ? listing : place_read_source(&result->arena, place.file),
                            listing != NULL};
    if (source.text) {
        LIST_ADD(&result->arena, result->sources, source);
    }
}

void places_read_sources(struct case_result *result, const struct subject *subject) {
    for (size_t i = 0; i < result->mutants.count; i++) {
        places_read_source(result, subject, result->mutants.items[i].place);
    }
    const remark_list *lists[] = {&result->warnings, &result->stale_waivers, &result->notes};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            places_read_source(result, subject, lists[list]->items[i].place);
        }
    }
    LIST_EACH (waiver, result->broad_waivers) {
        if (!waiver->is_needed) {
            places_read_source(result, subject, waiver->remark.place);
        }
    }
    places_read_source(result, subject, result->original_remark.place);
}
