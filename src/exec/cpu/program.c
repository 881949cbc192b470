#include "exec/cpu/program.h"

#include "base/heap.h"
#include "exec/cpu/ops/semantics.h"
#include "ir/verify.h"
#include "ir/walk.h"

#include <stdlib.h>

// The verifier keeps these out of an entry, so they are never lowered as instructions.
const struct semantics cpu_module, cpu_entry, cpu_global;
// ir_verify_runnable refuses these.
const struct semantics cpu_multimem_load_reduce_view_tko, cpu_multimem_reduce_view_tko,
    cpu_multimem_store_view_tko;

static bool refuse(MlirOperation op, const char *path, const char *what, struct error *error) {
    const struct ir_location *location = ir_location_of(op);
    return error_at(error, location ? location->file : path, location ? (int)location->line : 0,
                    location ? (int)location->column : 0,
                    "%s need more than %d MiB, which is the interpreter's limit", what,
                    CPU_MAX_FRAME_BYTES >> 20);
}

// `room` is what the module's globals may still take.
static bool add_global(struct cpu_program *program, MlirOperation op, size_t *room) {
    const struct ir_type *type = ir_global_type(op);
    struct ir_dense dense = ir_dense(op);
    if ((uint64_t)type->lanes > *room / format_size(dense.format)) {
        return false;
    }
    size_t lanes = (size_t)type->lanes;
    size_t size =
        format_bits(dense.format) == 4 ? (lanes + 1) / 2 : lanes * format_size(dense.format);
    uint8_t *bytes = ARENA_NEW(&program->arena, uint8_t, size);
    for (size_t i = 0; i < lanes; i++) {
        image_store(dense.format, bytes, (int64_t)i, ir_dense_bits(dense, i));
    }
    *room -= size;
    struct region global = {
        .base = region_base(0, (uint64_t)ir_number(op, IR_ATTR_ALIGNMENT)),
        .size = size,
        .bytes = bytes,
        .is_borrowed = true,
        .is_constant = ir_number(op, IR_ATTR_CONSTANT),
        .is_only_read = ir_number(op, IR_ATTR_CONSTANT),
        .kind = REGION_GLOBAL,
        .format = dense.format,
        .name = arena_format(&program->arena, "@%s", ir_string(op, IR_ATTR_NAME).data),
    };
    LIST_ADD(&program->arena, program->globals, global);
    return true;
}

struct cpu_program *cpu_lower(const struct ir_module *module, struct error *error) {
    struct cpu_program *program = heap_alloc(1, sizeof *program);
    struct map globals = {0};
    size_t room = CPU_MAX_FRAME_BYTES;
    bool ok = ir_verify_runnable(module, error);
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        if (ok && ir_is(op, IR_GLOBAL)) {
            map_put(&globals, (uintptr_t)ir_attr(op, IR_ATTR_NAME).ptr, program->globals.count);
            ok = add_global(program, op, &room) || refuse(op, module->path, "the globals", error);
        }
    }
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        if (ok && ir_is(op, IR_ENTRY)) {
            ok = lowering_add_entry(program, &globals, op) ||
                 refuse(op, module->path, "the tiles and allocations of one block", error);
        }
    }
    map_free(&globals);
    if (!ok) {
        cpu_program_destroy(program);
        return NULL;
    }
    return program;
}

void cpu_program_destroy(struct cpu_program *program) {
    if (!program) {
        return;
    }
    for (size_t i = 0; i < program->entries.count; i++) {
        free(program->entries.items[i].code);
    }
    arena_free(&program->arena);
    free(program);
}
