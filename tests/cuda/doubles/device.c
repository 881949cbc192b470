#include "tests/cuda/doubles/device.h"

#include "base/heap.h"
#include "bytecode/reader.h"
#include "exec/cpu/interpreter.h"
#include "exec/gpu/device/driver.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "tests/cuda/doubles/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The storages that the interpreter sees. One for each global follows.
enum {
    STAGE,
    STATUS_WORD,
    FIRST_GLOBAL,
};

struct device_module {
    struct ir_context *context;
    struct ir_module *module;
    struct cpu_program *program;
    LIST(struct device_range) globals;
};

// The interpreter resets globals for each run, and here a run is one launch. So each global becomes
// memory of the module's, and a last parameter of every entry.
static void lift_global(struct device_module *loaded, MlirOperation global) {
    const struct ir_type *type = ir_global_type(global);
    size_t size = (size_t)type->lanes * format_size(type->format);
    struct device_range memory = {heap_alloc(size, 1), size};
    for (int64_t lane = 0; lane < type->lanes; lane++) {
        image_store(type->format, memory.start, lane,
                    ir_dense_bits(ir_dense(global), (size_t)lane));
    }
    LIST_PUSH(loaded->globals, memory);
    struct ir_type pointer = {.kind = IR_TYPE_TILE, .format = type->format, .is_pointer = true};
    IR_EACH_OP (entry, ir_body(loaded->module->op, 0)) {
        if (!ir_is(entry, IR_ENTRY)) {
            continue;
        }
        MlirValue address =
            ir_add_argument(ir_body(entry, 0), ir_type_get(loaded->context, &pointer));
        IR_EACH_NESTED_OP (op, entry) {
            if (ir_is(op, IR_GET_GLOBAL) &&
                ir_attr(op, IR_ATTR_NAME).ptr == ir_attr(global, IR_ATTR_NAME).ptr) {
                ir_replace_uses(ir_result(op, 0), address);
            }
        }
    }
}

struct device_module *device_load(const void *cubin) {
    const char *bytecode = (const char *)cubin + sizeof(uint64_t);
    uint64_t size = format_load(FORMAT_I64, cubin, 0);
    struct device_module *loaded = heap_alloc(1, sizeof *loaded);
    struct error error = {0};
    loaded->context = ir_context_create();
    loaded->module = bytecode_read(loaded->context, "cubin", bytecode, size, &error);
    if (loaded->module && ir_verify(loaded->module, &error)) {
        IR_EACH_OP (op, ir_body(loaded->module->op, 0)) {
            if (ir_is(op, IR_GLOBAL)) {
                lift_global(loaded, op);
            }
        }
        ir_module_number(loaded->module);
        loaded->program = cpu_lower(loaded->module, &error);
    }
    if (!loaded->program) {
        device_unload(loaded);
        return NULL;
    }
    return loaded;
}

void device_unload(struct device_module *module) {
    for (size_t i = 0; i < module->globals.count; i++) {
        free(module->globals.items[i].start);
    }
    free(module->globals.items);
    cpu_program_destroy(module->program);
    ir_module_destroy(module->module);
    ir_context_destroy(module->context);
    free(module);
}

bool device_has_entry(const struct device_module *module, const char *entry) {
    return ir_module_find(module->module, IR_ENTRY, entry).ptr;
}

// One launch, as a workload.
struct launch {
    struct arena arena;
    LIST(struct device_range) ranges;
    struct subject subject;
    struct workload workload;
};

static void add_storage(struct launch *launch, struct device_range range) {
    LIST_ADD(&launch->arena, launch->ranges, range);
}

static void add_relocated(struct launch *launch, uint8_t *bytes, bool undo) {
    uint64_t base = (uintptr_t)launch->ranges.items[STAGE].start;
    for (size_t i = 0; i < launch->workload.relocations.count; i++) {
        uint8_t *word = bytes + launch->workload.relocations.items[i].offset;
        format_store(FORMAT_I64, word, 0, format_load(FORMAT_I64, word, 0) + (undo ? -base : base));
    }
}

// The interpreter has addresses of its own, so any word that points into the stage is relocated.
static void describe_memory(struct launch *launch) {
    size_t count = launch->ranges.count;
    struct image *image = &launch->workload.initial;
    *image = (struct image){.count = count};
    image->storages = ARENA_NEW(&launch->arena, struct image_storage, count);
    for (size_t i = 0; i < count; i++) {
        struct device_range range = launch->ranges.items[i];
        image->storages[i] =
            (struct image_storage){range.size, range.start, .name = "memory", .format = FORMAT_I8};
    }
    struct device_range stage = launch->ranges.items[STAGE];
    for (size_t at = 0; at < stage.size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, stage.start + at, sizeof word);
        if (word - (uintptr_t)stage.start < stage.size) {
            LIST_ADD(&launch->arena, launch->workload.relocations,
                     (struct relocation){STAGE, at, STAGE});
        }
    }
    add_relocated(launch, stage.start, true);
}

static struct plan_argument read_argument(const struct launch *launch, const struct ir_type *type,
                                          const void *value) {
    if (!type->is_pointer) {
        return (struct plan_argument){.bits = format_load(type->format, value, 0)};
    }
    uint64_t address = format_load(FORMAT_I64, value, 0);
    size_t storage =
        address == (uintptr_t)launch->ranges.items[STATUS_WORD].start ? STATUS_WORD : STAGE;
    uint64_t offset = address - (uintptr_t)launch->ranges.items[storage].start;
    return (struct plan_argument){true, storage, (int64_t)offset, 0};
}

static struct plan make_plan(struct launch *launch, const struct device_module *module,
                             const char *entry, const unsigned grid[3], void **values) {
    MlirBlock body = ir_body(ir_module_find(module->module, IR_ENTRY, entry), 0);
    size_t count = (size_t)ir_argument_count(body);
    size_t declared = count - module->globals.count;
    struct plan_argument *arguments = ARENA_NEW(&launch->arena, struct plan_argument, count);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = i < declared
                           ? read_argument(launch, ir_type_of(ir_argument(body, (int)i)), values[i])
                           : (struct plan_argument){true, .storage = FIRST_GLOBAL + i - declared};
    }
    struct plan plan = {0};
    struct plan_step step = {PLAN_LAUNCH, .grid = {grid[0], grid[1], grid[2]},
                             .argument_count = count, .arguments = arguments};
    LIST_ADD(&launch->arena, plan.steps, step);
    return plan;
}

static void write_back(struct launch *launch, const struct image *after) {
    for (size_t i = 0; i < after->count; i++) {
        memmove(launch->ranges.items[i].start, after->storages[i].bytes, after->storages[i].size);
    }
    struct device_range stage = launch->ranges.items[STAGE];
    add_relocated(launch, stage.start, false);
    const uint8_t *got = after->storages[STAGE].guards;
    if (got) {
        const uint8_t *poison = image_guards(&launch->workload.initial, STAGE);
        for (size_t i = 0; i < (size_t)2 * IMAGE_GUARD; i++) {
            if (got[i] != poison[i]) {
                (stage.start - IMAGE_GUARD)[i < IMAGE_GUARD ? i : i + stage.size] = got[i];
            }
        }
        free(launch->workload.initial.storages[STAGE].guards);
    }
}

int device_launch(struct device_module *module, const char *entry, const unsigned grid[3],
                  void **arguments, struct device_range stage, struct device_range status_word) {
    if (ir_holds(module->module->op, IR_ASSERT)) {
        script_log("real-assert", 0);
        fprintf(stderr, "%s was launched with a real assert, which can hang a driver\n", entry);
        _exit(EXIT_FAILURE);
    }
    struct launch launch = {.subject = {.context = module->context}};
    launch.workload.subject = &launch.subject;
    LIST_ADD(&launch.arena, launch.subject.modules, module->module);
    LIST_ADD(&launch.arena, launch.subject.launches, (struct subject_launch){.entry = entry});
    add_storage(&launch, stage);
    add_storage(&launch, status_word);
    for (size_t i = 0; i < module->globals.count; i++) {
        add_storage(&launch, module->globals.items[i]);
    }
    describe_memory(&launch);
    struct plan plan = make_plan(&launch, module, entry, grid, arguments);
    struct image after = {0};
    struct outcome outcome = {0};
    const struct cpu_program *program = module->program;
    // Like a GPU, it has no fuel of its own.
    cpu_run(&(struct cpu_request){&launch.workload, &program, &plan, UINT64_MAX / 2,
                                  .after = &after, .zero_unspecified = true},
            &outcome);
    fputs(after.printed, stdout);
    int result = DRIVER_SUCCESS;
    if (outcome.finding == FINDING_FAULT) {
        result = DRIVER_ILLEGAL_ADDRESS;
    } else if (outcome.finding == FINDING_TIMEOUT) {
        pause();
    } else {
        write_back(&launch, &after);
    }
    image_free(&after);
    arena_free(&launch.arena);
    return result;
}
