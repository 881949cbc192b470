// Linear-scan allocation, with bytes of the frame for registers. Values are visited in the order in
// which they are born. Each takes a place that a dead value of its size class has left, or else new
// room at the end. Sharing keeps the frame small enough to stay in the processor's cache.
#include "exec/cpu/frame.h"

enum {
    SMALLEST_CLASS = 3,
    CLASS_COUNT = 64,
};

// A place holds 2^class bytes.
static int size_class(uint64_t size) {
    return size <= 1U << SMALLEST_CLASS ? SMALLEST_CLASS : 64 - __builtin_clzll(size - 1);
}

static uint32_t last_use(const struct lowering *lowering, const struct lowered_value *value) {
    uint32_t held = value->held_until ? lowering->labels.items[value->held_until] - 1 : 0;
    return held > value->last ? held : value->last;
}

uint64_t frame_lay_out(struct lowering *lowering, uint32_t *offsets) {
    // Lists of values, linked by their numbers plus one: first by the instruction at which they
    // die, and from then on by the class of the place that they have left free.
    uint32_t *links = ARENA_NEW(&lowering->scratch, uint32_t, lowering->values.count);
    uint32_t *dying = ARENA_NEW(&lowering->scratch, uint32_t, lowering->code.count + 1);
    uint32_t vacant[CLASS_COUNT] = {0};
    uint32_t swept = 0;
    uint64_t end = 0;
    for (uint32_t number = 0; number < lowering->values.count; number++) {
        const struct lowered_value *value = &lowering->values.items[number];
        for (; swept < value->first; swept++) {
            while (dying[swept]) {
                uint32_t dead = dying[swept] - 1;
                uint32_t *list = &vacant[size_class(lowering->values.items[dead].size)];
                dying[swept] = links[dead];
                links[dead] = *list;
                *list = dead + 1;
            }
        }
        int class = size_class(value->size);
        if (vacant[class] && !value->is_fixed) {
            offsets[number] = offsets[vacant[class] - 1];
            vacant[class] = links[vacant[class] - 1];
        } else {
            uint64_t size = UINT64_C(1) << class;
            uint64_t alignment = size < FRAME_ALIGNMENT ? size : FRAME_ALIGNMENT;
            end = (end + alignment - 1) & -alignment;
            offsets[number] = (uint32_t)end;
            end += size;
        }
        if (!value->is_fixed) {
            links[number] = dying[last_use(lowering, value)];
            dying[last_use(lowering, value)] = number + 1;
        }
    }
    return (end + FRAME_ALIGNMENT) & -(uint64_t)FRAME_ALIGNMENT;
}
