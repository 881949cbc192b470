#include "engine/listing.h"

#include "base/diff.h"
#include "base/heap.h"
#include "text/printer.h"

#include <stdlib.h>

struct listing *listing_create(const struct subject *subject) {
    struct listing *listings = heap_alloc(subject->modules.count, sizeof *listings);
    for (size_t i = 0; i < subject->modules.count; i++) {
        const struct ir_module *module = subject->modules.items[i];
        listings[i].origin_lines = heap_alloc((size_t)module->origin_count, sizeof(int));
        struct text_style style = {.stable_names = true, .origin_lines = listings[i].origin_lines};
        text_print(module, &style, &listings[i].text);
    }
    return listings;
}

void listing_destroy(struct listing *listings, const struct subject *subject) {
    for (size_t i = 0; listings && i < subject->modules.count; i++) {
        buffer_free(&listings[i].text);
        free(listings[i].origin_lines);
    }
    free(listings);
}

void listing_diff(const struct listing *listings, const struct mutant *mutant, int context,
                  struct buffer *hunks) {
    if (!mutant->variant.module) {
        return;
    }
    struct mutant first = *mutant->copies.items[0];
    bool shows_first = mutant->copies.count > 1 && mutant_build(&first, &(struct error){0});
    struct buffer text = {0};
    text_print((shows_first ? &first : mutant)->variant.module,
               &(struct text_style){.stable_names = true}, &text);
    diff_lines(buffer_string(&listings[mutant->variant.module_index].text), buffer_string(&text),
               context, hunks);
    buffer_free(&text);
    if (shows_first) {
        mutant_release(&first);
    }
}

void listing_shorten(struct buffer *hunks, size_t most_lines) {
    size_t lines = 0;
    size_t end = 0;
    for (size_t i = 0; i < hunks->size; i++) {
        end = hunks->data[i] == '\n' && ++lines == most_lines ? i + 1 : end;
    }
    if (lines > most_lines) {
        struct buffer shorter = {0};
        buffer_append(&shorter, hunks->data, end);
        buffer_format(&shorter, "\\ and %zu more lines\n", lines - most_lines);
        buffer_free(hunks);
        *hunks = shorter;
    }
}

const struct ir_location *listing_locate(const struct listing *listings,
                                         const struct mutant *mutant) {
    const struct subject *subject = mutant->subject;
    if (mutant->location && mutant->location->line > 0) {
        return mutant->location;
    }
    size_t module = mutant->variant.module_index;
    struct ir_location line = {.file = subject->modules.items[module]->path,
                               .line = (uint32_t)listings[module].origin_lines[mutant->blamed]};
    return ir_location_get(subject->context, &line);
}
