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
    struct buffer text = {0};
    text_print(mutant->variant.module, &(struct text_style){.stable_names = true}, &text);
    diff_lines(buffer_string(&listings[mutant->variant.module_index].text), buffer_string(&text),
               context, hunks);
    buffer_free(&text);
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
