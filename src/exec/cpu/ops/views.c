// Memory through views. A tiled view has the same value as its tensor view: the rest is its type.
#include "exec/cpu/access.h"
#include "exec/cpu/copy.h"
#include "exec/cpu/ops/semantics.h"
#include "numeric/codec.h"

#include <inttypes.h>

static void run_make_tensor_view(struct block *block, const struct instruction *instruction) {
    const struct ir_type *type = instruction->results->type;
    uint64_t *view = block_result(block, instruction, 0);
    int operand = 0;
    view[0] = block_scalar(block, instruction, operand++);
    for (int i = 0; i < 2 * type->rank; i++) {
        int64_t known = i < type->rank ? type->shape[i] : type->strides[i - type->rank];
        view[1 + i] =
            known == IR_DYNAMIC ? block_scalar(block, instruction, operand++) : (uint64_t)known;
    }
}

// The elements between the tiles of neighbouring indices.
static uint64_t traversal(const struct ir_type *type, int axis) {
    if (type->kind == IR_TYPE_GATHER_VIEW) {
        return 1;
    }
    return (uint64_t)(type->kind == IR_TYPE_STRIDED_VIEW ? type->strides[axis] : type->shape[axis]);
}

static uint64_t index_count(const struct ir_type *type, const uint64_t *view, int axis) {
    uint64_t size = view[1 + type->dim_map[axis]];
    return size / traversal(type, axis) + (size % traversal(type, axis) != 0);
}

static void run_shape_query(struct block *block, const struct instruction *instruction) {
    const struct ir_type *type = instruction->operands->type;
    const uint64_t *view = block_operand(block, instruction, 0);
    for (int axis = 0; axis < instruction->result_count; axis++) {
        block_give(block, instruction, axis,
                   ir_type_is_tiled_view(type) ? index_count(type, view, axis) : view[1 + axis]);
    }
}

// One axis of the tile that an access touches. Positions and strides are in elements.
struct window_axis {
    size_t length;
    size_t inside; // the leading lanes that are in the tensor
    size_t lanes;  // between neighbours in the tile
    uint64_t start;
    uint64_t size;
    uint64_t stride;
    const struct slot *sparse; // the index that has a position for each lane, or NULL
};

struct window {
    struct access access;
    const struct ir_type *type;
    uint64_t base;
    uint64_t padding;
    struct window_axis axes[IR_MAX_RANK];
};

// Of several edges it notes the last, along which a product or a reduction most often runs.
static void note_edge(const struct window *window, struct open_access *open) {
    const struct machine *machine = window->access.block->machine;
    size_t storage = (size_t)(window->base >> REGION_SHIFT) - 1;
    for (int number = 0; storage < machine->image.count && number < window->type->rank; number++) {
        const struct window_axis *axis = &window->axes[number];
        if (!axis->sparse && axis->inside < axis->length) {
            open->length = axis->length;
            open->size = axis->size;
            open->axis = (int)window->type->dim_map[number];
            open->rank = window->type->rank;
            open->storage = storage;
            open->offset = window->base - machine->regions.items[storage].base;
        }
    }
}

static void pad(struct window *window, size_t lane, size_t count) {
    struct access *access = &window->access;
    if (count == 0 || !access->loaded) {
        return;
    }
    if (window->type->padding != IR_PAD_UNSPECIFIED) {
        copy_fill(access->loaded + lane * access->size, window->padding, access->size, count);
    } else if (access_leave_open(access, lane, count)) {
        note_edge(window, access->open);
    }
}

static void touch(struct window *window, uint64_t element, uint64_t stride, size_t lane,
                  size_t count) {
    struct access *access = &window->access;
    if (format_bits(window->type->format) != 4) {
        access_span(access, window->base + element * access->size,
                    (count > 1 ? stride : 1) * access->size, lane, count);
        return;
    }
    for (size_t i = 0; i < count; i++, element += stride) {
        access_nibble(access, window->base + element / 2, element % 2, lane + i);
    }
}

// Tries to access the last two axes in one copy. Returns false, having done nothing, unless the
// rows are contiguous and need no check lane by lane.
static bool touch_rows(struct window *window, int depth, uint64_t element, size_t lane) {
    const struct window_axis *rows = &window->axes[depth];
    const struct window_axis *row = rows + 1;
    size_t size = window->access.size;
    if (depth + 2 != window->type->rank || !rows->inside || !row->inside || row->stride != 1 ||
        format_bits(window->type->format) == 4 ||
        !access_rows(&window->access, window->base + (element + row->start) * size,
                     rows->stride * size, rows->inside, lane, row->length, row->inside)) {
        return false;
    }
    for (size_t i = 0; row->inside < row->length && i < rows->inside; i++) {
        pad(window, lane + i * row->length + row->inside, row->length - row->inside);
    }
    return true;
}

static void walk(struct window *window, int depth, uint64_t element, size_t lane) {
    if (depth == window->type->rank) {
        touch(window, element, 1, lane, 1);
        return;
    }
    const struct window_axis *axis = &window->axes[depth];
    if (axis->sparse) {
        const uint8_t *positions = window->access.block->values + axis->sparse->offset;
        for (size_t i = 0; i < axis->length; i++) {
            uint64_t position = format_load(axis->sparse->type->format, positions, i);
            if (position < axis->size) {
                walk(window, depth + 1, element + position * axis->stride, lane + i * axis->lanes);
            } else {
                pad(window, lane + i * axis->lanes, axis->lanes);
            }
        }
        return;
    }
    element += axis->start * axis->stride;
    if (depth + 1 < window->type->rank) {
        size_t left = touch_rows(window, depth, element, lane) ? 0 : axis->inside;
        for (size_t i = 0; i < left; i++) {
            walk(window, depth + 1, element + i * axis->stride, lane + i * axis->lanes);
        }
    } else if (axis->inside) {
        touch(window, element, axis->stride, lane, axis->inside);
    }
    pad(window, lane + axis->inside * axis->lanes, (axis->length - axis->inside) * axis->lanes);
}

// Works out which lanes of one axis lie in the tensor. An index past the last tile is reported as
// undefined behaviour, and its lanes are then padded like any others outside.
static void place_axis(struct window *window, int number, const uint64_t *view) {
    const struct access *access = &window->access;
    const struct ir_type *type = window->type;
    struct window_axis *axis = &window->axes[number];
    int operand = access->form->at[IR_INDICES] + number;
    axis->size = view[1 + type->dim_map[number]];
    axis->stride = view[1 + type->rank + type->dim_map[number]];
    if (type->kind == IR_TYPE_GATHER_VIEW && number == type->sparse_dim) {
        axis->sparse = &access->instruction->operands[operand];
        return;
    }
    uint64_t index = block_scalar(access->block, access->instruction, operand);
    if (!__builtin_mul_overflow(index, traversal(type, number), &axis->start) &&
        axis->start < axis->size) {
        uint64_t left = axis->size - axis->start;
        axis->inside = left < axis->length ? left : axis->length;
    } else if (type->kind != IR_TYPE_GATHER_VIEW) {
        block_report(access->block, access->instruction, HAZARD_UNDEFINED,
                     "%s %" PRIu64 " on axis %d, which has %" PRIu64 " tiles",
                     access->block->machine->vocabulary->view_index, index, number,
                     index_count(type, view, number));
    }
    if (axis->inside < axis->length && access->instruction->attrs[IR_ATTR_INBOUNDS] >> number & 1) {
        block_report(access->block, access->instruction, HAZARD_UNDEFINED,
                     "inbounds is false on axis %d: only %zu of %zu lanes are in the tensor",
                     number, axis->inside, axis->length);
    }
}

static void run_view_access(struct block *block, const struct instruction *instruction) {
    struct window window;
    access_begin(&window.access, block, instruction);
    const uint64_t *view = block_operand(block, instruction, window.access.form->at[IR_VIEW]);
    window.type = instruction->operands[window.access.form->at[IR_VIEW]].type;
    window.base = view[0];
    window.padding = window.type->padding > IR_PAD_ZERO
                         ? codec_encode(window.type->format,
                                        ir_padding_values[window.type->padding], ROUND_NEAREST_EVEN)
                         : 0;
    size_t lanes = 1;
    for (int axis = window.type->rank - 1; axis >= 0; axis--) {
        size_t length = (size_t)window.type->shape[axis];
        window.axes[axis] = (struct window_axis){.length = length, .lanes = lanes};
        place_axis(&window, axis, view);
        lanes *= length;
    }
    walk(&window, 0, 0, 0);
    access_end(&window.access);
}

const struct semantics cpu_make_tensor_view = {.run = run_make_tensor_view};
const struct semantics cpu_make_partition_view = {.lower = lowering_alias};
const struct semantics cpu_make_strided_view = {.lower = lowering_alias};
const struct semantics cpu_make_gather_scatter_view = {.lower = lowering_alias};
const struct semantics cpu_get_tensor_shape = {.run = run_shape_query};
const struct semantics cpu_get_index_space_shape = {.run = run_shape_query};
const struct semantics cpu_load_view_tko = {.run = run_view_access, .prepare = access_prepare};
const struct semantics cpu_store_view_tko = {.run = run_view_access, .prepare = access_prepare};
const struct semantics cpu_atomic_red_view_tko = {.run = run_view_access,
                                                  .prepare = access_prepare};
