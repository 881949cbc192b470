// Block pointers and tensor descriptors. Each access to one becomes a tile of pointers and a mask.
#include "ir/walk.h"
#include "triton/importer.h"

#include <math.h>

bool windows_are_alike(const struct window *a, const struct window *b) {
    return a && b && a->type.tile == b->type.tile && a->part_count == b->part_count &&
           a->padding == b->padding;
}

static bool give_window(struct importer *importer, struct step *step, struct window window) {
    struct value value = {.window = arena_copy(importer->arena, &window, sizeof window)};
    LIST_ADD(importer->arena, step->results, value);
    return true;
}

static enum ir_padding padding_of(struct importer *importer, const struct step *step,
                                  enum ir_padding otherwise) {
    return importer_says(importer, step, "padding", "1")   ? IR_PAD_ZERO
           : importer_says(importer, step, "padding", "2") ? IR_PAD_NAN
                                                           : otherwise;
}

bool import_make_window(struct importer *importer, struct step *step) {
    int rank = step->type.tile->rank;
    int lists = strcmp(step->rule->name, "tt.make_tensor_ptr") == 0 ? 3 : 2;
    if (rank > WINDOW_MAX_RANK || step->count != 1 + lists * rank) {
        return importer_malformed(importer, step);
    }
    struct window window = {step->type, padding_of(importer, step, IR_PAD_ZERO),
                            .part_count = step->count};
    memcpy(window.parts, step->tiles, (size_t)step->count * sizeof *step->tiles);
    return give_window(importer, step, window);
}

// The first operand, if it is a window with so many lists of parts, and the operands after it are
// tiles: `indices` for each axis, and then `more`.
static const struct window *find_window(const struct step *step, int lists, int indices, int more) {
    const struct window *window = step->operands.items[0].window;
    int rank = window ? window->type.tile->rank : 0;
    bool fits = window && window->part_count == 1 + lists * rank &&
                step->count == 1 + indices * rank + more;
    for (int i = 1; i < step->count; i++) {
        fits = fits && step->tiles[i].ptr;
    }
    return fits ? window : NULL;
}

bool import_advance(struct importer *importer, struct step *step) {
    const struct window *old = find_window(step, 3, 1, 0);
    if (!old) {
        return importer_malformed(importer, step);
    }
    struct window window = *old;
    int rank = window.type.tile->rank;
    for (int axis = 0; axis < rank; axis++) {
        MlirValue *offset = &window.parts[1 + 2 * rank + axis];
        MlirOperation distance = ir_definer(step->tiles[1 + axis]);
        if (!ir_is(distance, IR_CONSTANT) || ir_dense_bits(ir_dense(distance), 0) != 0) {
            *offset = ir_make_binary(&importer->here, IR_ADDI, *offset, step->tiles[1 + axis]);
        }
    }
    return give_window(importer, step, window);
}

// Along one axis of the tile, with a size of 1 on the others.
static const struct ir_type *line_of(const struct ir_type *tile, int axis) {
    int64_t shape[WINDOW_MAX_RANK];
    for (int i = 0; i < tile->rank; i++) {
        shape[i] = i == axis ? tile->shape[i] : 1;
    }
    return ir_type_tile(tile->context, FORMAT_I64, tile->rank, shape);
}

static MlirValue spread(const struct ir_builder *builder, MlirValue scalar,
                        const struct ir_type *line) {
    return ir_make_splat(builder, ir_make_convert(builder, scalar, FORMAT_I64), line);
}

static MlirValue broadcast(const struct ir_builder *builder, MlirValue line,
                           const struct ir_type *tile) {
    return ir_make(builder, IR_BROADCAST, ir_type_as(tile, ir_type_of(line)->format), 1, &line);
}

// `checked` has a bit for each axis on which lanes outside the array are left out.
static bool add_lanes(struct importer *importer, const struct step *step,
                      const struct window *window, const MlirValue *offsets, unsigned checked,
                      enum ir_padding padding, struct ir_draft *draft) {
    struct ir_builder lowering = places_lowering(importer);
    const struct ir_builder *own = &lowering;
    const struct ir_type *tile = window->type.tile;
    MlirValue pointers = ir_make_splat(own, window->parts[0], tile);
    MlirValue mask = {NULL};
    for (int axis = 0; axis < tile->rank; axis++) {
        const struct ir_type *line = line_of(tile, axis);
        MlirValue index = ir_make_binary(own, IR_ADDI, spread(own, offsets[axis], line),
                                         ir_make_lane_index(own, line, axis));
        MlirValue stride = spread(own, window->parts[1 + tile->rank + axis], line);
        pointers =
            ir_make_binary(own, IR_OFFSET, pointers,
                           broadcast(own, ir_make_binary(own, IR_MULI, index, stride), tile));
        if (checked >> axis & 1) {
            MlirValue size = spread(own, window->parts[1 + axis], line);
            MlirValue inside = ir_make_binary(
                own, IR_ANDI,
                ir_make_compare(own, IR_GREATER_EQUAL, index, ir_make_bits(own, line, 0)),
                ir_make_compare(own, IR_LESS, index, size));
            inside = broadcast(own, inside, tile);
            mask = mask.ptr ? ir_make_binary(own, IR_ANDI, mask, inside) : inside;
        }
    }
    ir_draft_add(draft, IR_POINTER, pointers);
    ir_draft_add(draft, IR_MASK, mask);
    if (mask.ptr && padding && draft->opcode == IR_LOAD_PTR_TKO) {
        bool is_nan = padding == IR_PAD_NAN && format_is_float(tile->format);
        ir_draft_add(draft, IR_PADDING, ir_make_number(own, tile, is_nan ? NAN : 0));
    }
    return importer_charge(importer, step->statement, 24 * (size_t)tile->rank);
}

bool windows_address(struct importer *importer, const struct step *step, struct ir_draft *draft) {
    const struct window *window = find_window(step, 3, 0, draft->opcode == IR_STORE_PTR_TKO);
    if (!window) {
        return importer_malformed(importer, step);
    }
    int rank = window->type.tile->rank;
    int64_t axes[WINDOW_MAX_RANK];
    int count;
    if (!importer_axes(importer, step, "boundaryCheck", rank, axes, &count)) {
        return false;
    }
    unsigned checked = 0;
    for (int i = 0; i < count; i++) {
        checked |= 1U << axes[i];
    }
    return add_lanes(importer, step, window, &window->parts[1 + 2 * rank], checked,
                     padding_of(importer, step, IR_PAD_UNSPECIFIED), draft);
}

static int reduction_mode(const struct step *step, struct ttir_type type) {
    // In the order of `enum ir_atomic_mode`.
    int mode =
        importer_choose(step, (const char *[]){"and", "or", "xor", "add", "", "max", "min", NULL});
    if (mode == IR_ATOMIC_ADD && format_is_float(type.tile->format)) {
        return IR_ATOMIC_ADDF;
    }
    return mode >= IR_ATOMIC_MAX && type.is_unsigned ? mode + IR_ATOMIC_UMAX - IR_ATOMIC_MAX : mode;
}

bool import_descriptor_access(struct importer *importer, struct step *step) {
    struct ir_draft draft = {.opcode = step->rule->opcode};
    bool loads = draft.opcode == IR_LOAD_PTR_TKO;
    const struct window *window = find_window(step, 2, 1, !loads);
    int mode = window && draft.opcode == IR_ATOMIC_RMW_TKO ? reduction_mode(step, window->type) : 0;
    if (!window || mode < 0) {
        return importer_malformed(importer, step);
    }
    if (!add_lanes(importer, step, window, &step->tiles[1], ~0U, window->padding, &draft)) {
        return false;
    }
    if (!loads) {
        ir_draft_add(&draft, IR_VALUE, step->tiles[step->count - 1]);
    }
    if (draft.opcode == IR_ATOMIC_RMW_TKO) {
        draft.attrs[IR_ATTR_MODE] = ir_number_attr(importer->here.context, mode);
        memory_set_order(importer, &draft, IR_RELAXED, IR_DEVICE_SCOPE);
    }
    MlirValue result = memory_access(importer, &draft);
    return !loads || importer_give(importer, step, result);
}
