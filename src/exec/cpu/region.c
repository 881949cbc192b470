#include "exec/cpu/region.h"

#include "base/heap.h"

#include <stdlib.h>

uint64_t region_base(size_t index, uint64_t alignment) {
    uint64_t middle = UINT64_C(1) << (REGION_SHIFT - 1);
    uint64_t skew = alignment > IMAGE_ALIGNMENT ? alignment : IMAGE_ALIGNMENT;
    return (((uint64_t)index + 1) << REGION_SHIFT) + middle + skew % middle;
}

uint8_t *region_own(struct region *region) {
    if (region->is_borrowed) {
        region->bytes = memcpy(heap_resize(NULL, region->size + 1, 1), region->bytes, region->size);
        region->is_borrowed = false;
    }
    return region->bytes;
}

void region_release(struct region *region) {
    if (!region->is_borrowed && region->kind != REGION_ALLOCA) {
        free(region->bytes);
    }
    free(region->saved);
    free(region->written);
    free(region->cells);
    *region = (struct region){0};
}
