#include "exec/cpu/copy.h"

#include "exec/cpu/lanes.h"

// With a constant size the call to memcpy becomes a move or two.
#define ROWS_OF(bytes)                                                                             \
    for (size_t row = 0; row < rows; row++) {                                                      \
        memcpy(to + row * to_step, from + row * from_step, bytes);                                 \
    }                                                                                              \
    return

VECTORISED static void copy_apart(uint8_t *to, size_t to_step, const uint8_t *from,
                                  size_t from_step, size_t size, size_t rows) {
    switch (size) {
    case 1:
        ROWS_OF(1);
    case 2:
        ROWS_OF(2);
    case 4:
        ROWS_OF(4);
    case 8:
        ROWS_OF(8);
    case 16:
        ROWS_OF(16);
    case 32:
        ROWS_OF(32);
    case 64:
        ROWS_OF(64);
    case 128:
        ROWS_OF(128);
    default:
        ROWS_OF(size);
    }
}

#define FILL_WITH(type)                                                                            \
    for (size_t i = 0; i < count; i++) {                                                           \
        ((type *)to)[i] = (type)bits;                                                              \
    }                                                                                              \
    return

VECTORISED static void fill(void *to, uint64_t bits, size_t lane_size, size_t count) {
    switch (lane_size) {
    case 1:
        FILL_WITH(uint8_t);
    case 2:
        FILL_WITH(uint16_t);
    case 4:
        FILL_WITH(uint32_t);
    default:
        FILL_WITH(uint64_t);
    }
}

void copy_fill(void *to, uint64_t bits, size_t lane_size, size_t count) {
    fill(to, bits, lane_size, count);
}

void copy_rows(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step, size_t size,
               size_t rows) {
    if (rows == 1 || (to_step == size && from_step == size)) {
        memcpy(to, from, size * rows);
    } else if (to_step == size && from_step == 0 && size <= sizeof(uint64_t)) {
        fill(to, lane_load(from, size, 0), size, rows);
    } else {
        copy_apart(to, to_step, from, from_step, size, rows);
    }
}

void copy_add_axis(struct copy_plan *plan, struct copy_axis axis) {
    struct copy_axis *inner = plan->rank ? &plan->axes[plan->rank - 1] : NULL;
    if (axis.count == 1) {
        return;
    }
    if (!inner && axis.to_step == plan->size && axis.from_step == plan->size) {
        plan->size *= axis.count;
    } else if (inner && axis.to_step == inner->to_step * inner->count &&
               axis.from_step == inner->from_step * inner->count) {
        inner->count *= axis.count;
    } else {
        plan->axes[plan->rank++] = axis;
    }
}

static void copy_axes(const struct copy_plan *plan, int rank, uint8_t *to, const uint8_t *from) {
    const struct copy_axis *axis = &plan->axes[rank - 1];
    if (rank == 1) {
        copy_rows(to, axis->to_step, from, axis->from_step, plan->size, axis->count);
        return;
    }
    for (size_t i = 0; i < axis->count; i++) {
        copy_axes(plan, rank - 1, to + i * axis->to_step, from + i * axis->from_step);
    }
}

void copy_run(const struct copy_plan *plan, uint8_t *to, const uint8_t *from) {
    if (plan->rank == 0) {
        memcpy(to, from, plan->size);
    } else {
        copy_axes(plan, plan->rank, to, from);
    }
}
