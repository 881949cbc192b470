#include "exec/gpu/device/layout.h"

#include "base/heap.h"
#include "exec/gpu/device/stage.h"
#include "exec/memory/poison.h"

#include <stdlib.h>

static size_t whole_pages(size_t size) {
    return (size + PROTOCOL_PAGE - 1) / PROTOCOL_PAGE * PROTOCOL_PAGE;
}

void layout_create(struct layout *layout, const struct oracle *oracle) {
    const struct image *image = &oracle->workload->initial;
    // The first page belongs to no storage, so that even a subject with no buffers has memory.
    *layout =
        (struct layout){oracle, heap_alloc(image->count, sizeof(size_t)), PROTOCOL_PAGE, NULL};
    for (size_t i = 0; i < image->count; i++) {
        if (image->storages[i].bytes || image->storages[i].device_address) {
            layout->offsets[i] = layout->size + IMAGE_GUARD;
            layout->size = whole_pages(layout->offsets[i] + image->storages[i].size + IMAGE_GUARD);
        }
    }
}

void layout_fill(struct layout *layout) {
    const struct image *image = &layout->oracle->workload->initial;
    layout->bytes = memset(heap_resize(layout->bytes, layout->size, 1), STAGE_FILLER, layout->size);
    for (size_t i = 0; i < image->count; i++) {
        const struct image_storage *storage = &image->storages[i];
        if (storage->bytes) {
            enum format format = storage->format;
            uint8_t *start = layout->bytes + layout->offsets[i];
            poison_fill(format, i, -IMAGE_GUARD, start - IMAGE_GUARD, IMAGE_GUARD);
            memcpy(start, storage->bytes, storage->size);
            poison_fill(format, i, (int64_t)storage->size, start + storage->size, IMAGE_GUARD);
        }
    }
}

void layout_free(struct layout *layout) {
    free(layout->offsets);
    free(layout->bytes);
    *layout = (struct layout){0};
}

static void add_to_word(void *word, uint64_t amount) {
    format_store(FORMAT_I64, word, 0, format_load(FORMAT_I64, word, 0) + amount);
}

void layout_place(const struct layout *layout, uint64_t base, struct buffer *bytes) {
    char *copy = memcpy(buffer_extend(bytes, layout->size), layout->bytes, layout->size);
    const relocation_list *relocations = &layout->oracle->workload->relocations;
    LIST_EACH (each, *relocations) {
        add_to_word(copy + layout->offsets[each->storage] + each->offset,
                    base + layout->offsets[each->target]);
    }
}

void layout_relocate(const struct layout *layout, uint64_t base, bool undo, struct image *image) {
    const relocation_list *relocations = &layout->oracle->workload->relocations;
    LIST_EACH (each, *relocations) {
        uint64_t address = base + layout->offsets[each->target];
        add_to_word(image->storages[each->storage].bytes + each->offset, undo ? -address : address);
    }
}

// The part of a page that lies in some range of the layout.
struct overlap {
    size_t size;
    size_t in_range;
    const uint8_t *got;
    const uint8_t *before;
};

static struct overlap overlap(const struct layout *layout, const struct layout_page *page,
                              size_t start, size_t size) {
    size_t page_start = page->index * PROTOCOL_PAGE;
    size_t low = start > page_start ? start : page_start;
    size_t high =
        start + size < page_start + PROTOCOL_PAGE ? start + size : page_start + PROTOCOL_PAGE;
    if (low >= high) {
        return (struct overlap){0};
    }
    return (struct overlap){high - low, low - start, page->bytes + (low - page_start),
                            layout->bytes + low};
}

static bool is_changed(struct overlap part) {
    return part.size > 0 && memcmp(part.got, part.before, part.size) != 0;
}

// Returns whether the filler after the storage's second band is as it was.
static bool read_storage(const struct layout *layout, const struct layout_page *page, size_t index,
                         struct image *after) {
    size_t start = layout->offsets[index];
    size_t end = start + after->storages[index].size;
    struct overlap part = overlap(layout, page, start, end - start);
    if (part.size > 0) {
        memcpy(after->storages[index].bytes + part.in_range, part.got, part.size);
    }
    size_t bands[] = {start - IMAGE_GUARD, end};
    for (size_t band = 0; band < COUNT_OF(bands); band++) {
        part = overlap(layout, page, bands[band], IMAGE_GUARD);
        if (is_changed(part)) {
            memcpy(image_guards(after, index) + band * IMAGE_GUARD + part.in_range, part.got,
                   part.size);
        }
    }
    size_t filler = end + IMAGE_GUARD;
    return !is_changed(overlap(layout, page, filler, whole_pages(filler) - filler));
}

bool layout_read(const struct layout *layout, uint64_t base, const struct layout_page *pages,
                 size_t page_count, struct image *after) {
    image_copy(after, &layout->oracle->workload->initial);
    layout_relocate(layout, base, false, after);
    bool is_inside = true;
    for (size_t p = 0; p < page_count; p++) {
        is_inside &= pages[p].index != 0;
        for (size_t i = 0; i < after->count; i++) {
            is_inside &= !after->storages[i].bytes || read_storage(layout, &pages[p], i, after);
        }
    }
    layout_relocate(layout, base, true, after);
    return is_inside;
}
