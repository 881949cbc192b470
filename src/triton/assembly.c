// Inline PTX, where it is one instruction on one f32: a move, which authors use to stop a fusion,
// or an approximate function. As elsewhere, the precise function stands for an approximate one.
#include "triton/importer.h"

#include <stdio.h>
#include <string.h>

static const struct instruction {
    const char *name;
    const char *function; // of libdevice; NULL for a move
} instructions[] = {
    {"mov.f32", NULL},
    {"mov.b32", NULL},
    {"ex2.approx.f32", "__nv_exp2f"},
    {"ex2.approx.ftz.f32", "__nv_exp2f"},
    {"lg2.approx.f32", "__nv_log2f"},
    {"lg2.approx.ftz.f32", "__nv_log2f"},
    {"rcp.approx.f32", "__nv_frcp_rn"},
    {"rcp.approx.ftz.f32", "__nv_frcp_rn"},
    {"sin.approx.f32", "__nv_sinf"},
    {"cos.approx.f32", "__nv_cosf"},
    {"tanh.approx.f32", "__nv_tanhf"},
};

static const struct instruction *find_instruction(const char *text) {
    char name[32];
    int length = 0;
    bool is_one = text && sscanf(text, " %31[a-z0-9.] $0 , $1 ; %n", name, &length) == 1 &&
                  length > 0 && !text[length];
    return is_one ? ARRAY_FIND_NAMED(instructions, name) : NULL;
}

// What older releases make in the place of `tt.grid_dependency_wait` and its fellow.
static bool orders_launches(const char *text) {
    return text && (strcmp(text, "griddepcontrol.wait; // dummy $0") == 0 ||
                    strcmp(text, "griddepcontrol.launch_dependents; // dummy $0") == 0);
}

static bool is_f32(const struct ir_type *type) {
    return ir_type_is_number(type) && type->format == FORMAT_F32;
}

bool import_assembly(struct importer *importer, struct step *step) {
    const struct ttir_statement *statement = step->statement;
    if (orders_launches(statement->string) && ir_type_is_integer(step->type.tile)) {
        struct ir_builder lowering = places_lowering(importer);
        return importer_give(importer, step, ir_make_bits(&lowering, step->type.tile, 0));
    }
    const struct instruction *instruction = find_instruction(statement->string);
    if (!instruction || step->count != 1 || statement->results.count != 1 ||
        !is_f32(ir_type_of(step->tiles[0])) || step->type.tile != ir_type_of(step->tiles[0]) ||
        !importer_says(importer, step, "packed_element", "1 :")) {
        return importer_fail(importer, statement,
                             "Triton's op '%s' has no counterpart in Tile IR, unless it is one "
                             "move or approximate function of an f32",
                             statement->op);
    }
    return instruction->function ? libdevice_call(importer, step, instruction->function)
                                 : importer_give(importer, step, step->tiles[0]);
}
