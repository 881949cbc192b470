// Entries, and the calls that are inlined into them.
#include "base/heap.h"
#include "triton/importer.h"

static bool run(struct importer *importer, struct frame *frame, struct step *call, bool is_entry) {
    struct frame *caller = importer->frame;
    frame->slots = heap_alloc(frame->function->slot_count + 1, sizeof *frame->slots);
    importer->frame = frame;
    bool ok = importer_charge(importer, call->statement, frame->function->slot_count / 64) &&
              branches_import(importer, call, is_entry, &call->results);
    importer->frame = caller;
    free(frame->slots);
    return ok;
}

bool import_call(struct importer *importer, struct step *step) {
    const char *name = step->statement->symbol ? step->statement->symbol : "";
    struct frame frame = {.function = LIST_FIND_NAMED(importer->file->functions, name)};
    if (!frame.function) {
        return importer_fail(importer, step->statement, "there is no function @%s", name);
    }
    return importer_charge(importer, step->statement, importer->file->functions.count / 1024) &&
           places_enter(importer, &frame, importer->frame) && run(importer, &frame, step, false);
}

// A descriptor that the host made is passed as its base. Its sizes and strides follow that, since
// Triton makes them parameters too.
static bool add_parameters(struct importer *importer, MlirBlock body, struct step *entry) {
    const struct ttir_statement *function = entry->statement;
    for (size_t i = 0; i < function->bound.count; i++) {
        struct ttir_type type = function->types.items[i];
        struct ir_type tile = *type.tile;
        if (type.kind == TTIR_DESCRIPTOR) {
            tile = (struct ir_type){IR_TYPE_TILE, tile.format, .is_pointer = true};
        }
        ir_add_argument(body, ir_type_get(importer->here.context, &tile));
    }
    for (size_t i = 0; i < function->bound.count; i++) {
        struct ttir_type type = function->types.items[i];
        struct value value = {ir_argument(body, (int)i), NULL};
        places_name(importer, value.tile, function->bound.items[i].name);
        if (type.kind != TTIR_TILE) {
            struct window window = {type, IR_PAD_ZERO, .part_count = 1 + 2 * type.tile->rank};
            if (type.kind != TTIR_DESCRIPTOR || type.tile->rank > WINDOW_MAX_RANK ||
                i + (size_t)window.part_count > function->bound.count) {
                return importer_malformed(importer, entry);
            }
            for (int part = 0; part < window.part_count; part++) {
                window.parts[part] = ir_argument(body, (int)i + part);
            }
            value = (struct value){.window = arena_copy(importer->arena, &window, sizeof window)};
        }
        LIST_ADD(importer->arena, entry->operands, value);
    }
    return true;
}

bool import_entry(struct importer *importer, const struct ttir_statement *function) {
    struct frame frame = {.function = function};
    struct step step = {.statement = function};
    if (!places_enter(importer, &frame, NULL)) {
        return false;
    }
    struct ir_draft draft = {.opcode = IR_ENTRY};
    draft.attrs[IR_ATTR_NAME] =
        ir_string_attr(importer->here.context, function->symbol, strlen(function->symbol));
    importer->here.block = ir_body(ir_build(&importer->here, &draft), 0);
    struct ir_builder lowering = places_lowering(importer);
    MlirValue start = ir_make(&lowering, IR_MAKE_TOKEN, ir_type_token(lowering.context), 0, NULL);
    importer->order = (struct order){start, start};
    return add_parameters(importer, importer->here.block, &step) &&
           run(importer, &frame, &step, true);
}
