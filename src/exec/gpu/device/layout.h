// An input's memory as the one run of pages that a runner sees. Each storage has its two guard
// bands around it, and starts on a page.
#pragma once

#include "exec/gpu/device/protocol.h"
#include "exec/memory/oracle.h"

struct layout {
    const struct oracle *oracle;
    size_t *offsets; // of each storage's first byte
    size_t size;
    uint8_t *bytes; // before a run; NULL until layout_fill
};

void layout_create(struct layout *layout, const struct oracle *oracle);
// Makes `bytes`, which the functions below need, from a workload in host memory.
void layout_fill(struct layout *layout);
void layout_free(struct layout *layout);

// Appends the bytes, with the addresses that they hold made right for memory at `base`.
void layout_place(const struct layout *layout, uint64_t base, struct buffer *bytes);

// Makes the addresses that an image holds right for memory at `base`, or undoes that.
void layout_relocate(const struct layout *layout, uint64_t base, bool undo, struct image *image);

struct layout_page {
    uint64_t index;
    uint8_t bytes[PROTOCOL_PAGE];
};

// Makes the image that a run at `base` left, from the pages that it changed. Returns whether every
// change lies in a storage or its bands.
bool layout_read(const struct layout *layout, uint64_t base, const struct layout_page *pages,
                 size_t page_count, struct image *after);
