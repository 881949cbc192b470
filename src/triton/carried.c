// The values that pass into and out of regions. Each region carries the order, whether or not it
// accesses memory, and every part of a window. tidy.c takes out what was not needed.
#include "ir/walk.h"
#include "triton/importer.h"

static tile_list flatten(struct importer *importer, value_list values) {
    tile_list tiles = {0};
    LIST_EACH (value, values) {
        for (int i = 0; i < (value->window ? value->window->part_count : 1); i++) {
            LIST_ADD(importer->arena, tiles, value->window ? value->window->parts[i] : value->tile);
        }
    }
    LIST_ADD(importer->arena, tiles, importer->order.stored);
    LIST_ADD(importer->arena, tiles, importer->order.accessed);
    return tiles;
}

bool carried_flatten(struct importer *importer, const struct step *step, value_list values,
                     tile_list *tiles) {
    *tiles = flatten(importer, values);
    return tiles->count <= IR_MAX_RESULTS
               ? importer_charge(importer, step->statement, tiles->count / 8)
               : importer_fail(importer, step->statement, "this carries more than %d values",
                               IR_MAX_RESULTS);
}

static value_list unflatten(struct importer *importer, value_list like, const MlirValue *tiles) {
    value_list values = {0};
    LIST_EACH (value, like) {
        struct window *window =
            value->window ? arena_copy(importer->arena, value->window, sizeof *window) : NULL;
        for (int i = 0; window && i < window->part_count; i++) {
            window->parts[i] = *tiles++;
        }
        LIST_ADD(importer->arena, values,
                 (struct value){window ? (MlirValue){NULL} : *tiles++, window});
    }
    importer->order = (struct order){tiles[0], tiles[1]};
    return values;
}

value_list carried_add_arguments(struct importer *importer, MlirBlock block, value_list like) {
    tile_list tiles = flatten(importer, like);
    LIST_EACH (tile, tiles) {
        *tile = ir_add_argument(block, ir_type_of(*tile));
    }
    return unflatten(importer, like, tiles.items);
}

value_list carried_add_results(struct importer *importer, MlirOperation op, value_list like) {
    tile_list tiles = flatten(importer, like);
    struct ir_draft draft = ir_draft_of(op);
    LIST_EACH (tile, tiles) {
        ir_draft_result(&draft, ir_type_of(*tile));
    }
    op = ir_rebuild(op, &draft);
    for (size_t i = 0; i < tiles.count; i++) {
        tiles.items[i] = ir_result(op, (int)i);
    }
    return unflatten(importer, like, tiles.items);
}

bool carried_end_block(struct importer *importer, const struct step *step,
                       enum ir_opcode terminator, value_list values, value_list like) {
    bool fits = values.count == like.count;
    for (size_t i = 0; fits && i < values.count; i++) {
        fits = (values.items[i].tile.ptr && like.items[i].tile.ptr) ||
               windows_are_alike(values.items[i].window, like.items[i].window);
    }
    if (!fits) {
        return importer_fail(importer, step->statement,
                             "the paths through '%s' give values of different kinds",
                             step->statement->op);
    }
    tile_list tiles;
    if (!carried_flatten(importer, step, values, &tiles)) {
        return false;
    }
    ir_make_terminator(&importer->here, terminator, (int)tiles.count, tiles.items);
    return true;
}
