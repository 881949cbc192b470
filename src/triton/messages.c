// `tl.device_assert` and `tl.device_print`.
#include "triton/importer.h"

bool import_assert(struct importer *importer, struct step *step) {
    const char *message = step->statement->string ? step->statement->string : "";
    struct ir_draft draft = {.opcode = IR_ASSERT};
    ir_draft_add(&draft, IR_CONDITION, step->tiles[0]);
    draft.attrs[IR_ATTR_MESSAGE] = ir_string_attr(importer->here.context, message, strlen(message));
    ir_build(&importer->here, &draft);
    return true;
}

// A line for each block, where Triton prints one for each lane.
bool import_print(struct importer *importer, struct step *step) {
    struct buffer format = {0};
    for (const char *at = step->statement->string; at && *at; at++) {
        buffer_append(&format, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    }
    struct ir_draft draft = {.opcode = IR_PRINT_TKO};
    for (int i = 0; i < step->count; i++) {
        const struct ir_type *type = ir_type_of(step->tiles[i]);
        buffer_text(&format, i ? " " : "");
        buffer_text(&format, type->is_pointer             ? "%p"
                             : ir_type_is_float(type)     ? "%f"
                             : type->format == FORMAT_I64 ? "%lld"
                                                          : "%d");
        ir_draft_add(&draft, IR_VALUES, step->tiles[i]);
    }
    buffer_text(&format, "\n");
    ir_draft_result(&draft, ir_type_token(importer->here.context));
    draft.attrs[IR_ATTR_MESSAGE] = ir_string_attr(importer->here.context, format.data, format.size);
    buffer_free(&format);
    ir_build(&importer->here, &draft);
    return true;
}
