#include "cpu/interpreter.h"

#include "base/die.h"
#include "base/heap.h"
#include "cpu/machine.h"
#include "cpu/races.h"

#include <stdlib.h>

static const struct case_file *file_of(const struct machine *machine) {
    return machine->request->trial->sample.file;
}

// Storages share the trial's bytes until they are written.
static void map_storages(struct machine *machine) {
    const struct case_file *file = file_of(machine);
    const struct image *initial = &machine->request->trial->initial;
    machine->image = (struct image){.file = file, .count = initial->count};
    machine->image.storages = heap_alloc(initial->count, sizeof *initial->storages);
    for (size_t i = 0; i < initial->count; i++) {
        const struct case_buffer *buffer = &file->buffers.items[i];
        machine->image.storages[i].size = initial->storages[i].size;
        LIST_PUSH(machine->regions,
                  (struct region){
                      .base = region_base(i, 0),
                      .size = initial->storages[i].size,
                      .bytes = initial->storages[i].bytes,
                      .is_borrowed = true,
                      .is_only_read = true,
                      .kind = buffer->storage == i ? REGION_STORAGE : REGION_UNMAPPED,
                      .format = buffer->format,
                      .name = buffer->name,
                  });
    }
    for (size_t i = 0; i < initial->count; i++) {
        const struct case_buffer *buffer = &file->buffers.items[i];
        machine->regions.items[buffer->storage].is_only_read &= buffer->role == CASE_IN;
    }
}

static void load_globals(struct machine *machine) {
    while (machine->regions.count > machine->image.count) {
        region_release(&machine->regions.items[--machine->regions.count]);
    }
    for (size_t module = 0; module < file_of(machine)->modules.count; module++) {
        const struct cpu_program *program = machine->request->programs[module];
        for (size_t i = 0; i < program->globals.count; i++) {
            const struct program_global *global = &program->globals.items[i];
            struct region region = {
                .base = region_base(machine->regions.count, global->alignment),
                .size = global->size,
                .bytes = (uint8_t *)global->bytes,
                .is_borrowed = true,
                .is_constant = global->is_constant,
                .is_only_read = global->is_constant,
                .kind = REGION_GLOBAL,
                .format = global->format,
                .name = global->name,
            };
            LIST_PUSH(machine->regions, region);
        }
    }
}

// `direction` is 1 to turn offsets into addresses, and -1 to turn them back.
static void relocate(struct machine *machine, int direction) {
    const struct sample *sample = &machine->request->trial->sample;
    for (size_t i = 0; i < sample->relocations.count; i++) {
        const struct sample_relocation *relocation = &sample->relocations.items[i];
        uint8_t *word =
            region_own(&machine->regions.items[relocation->storage]) + relocation->offset;
        uint64_t change = machine->regions.items[relocation->target].base * (uint64_t)direction;
        lane_store(word, sizeof change, 0, lane_load(word, sizeof change, 0) + change);
    }
}

static void launch(struct machine *machine, const struct plan_step *step) {
    const struct cpu_request *request = machine->request;
    const struct case_launch *declared = &file_of(machine)->launches.items[step->launch];
    const struct cpu_program *program = request->programs[declared->module];
    machine->step = step;
    machine->probes = declared->module == request->probed_module ? request->probes : NULL;
    machine->first_global = machine->image.count;
    for (size_t i = 0; i < declared->module; i++) {
        machine->first_global += request->programs[i]->globals.count;
    }
    machine->entry = NULL;
    for (size_t i = 0; i < program->entries.count; i++) {
        if (strcmp(program->entries.items[i].name, declared->entry) == 0) {
            machine->entry = &program->entries.items[i];
        }
    }
    REQUIRE(machine->entry);
    races_forget(machine->races);
    machine_launch(machine);
}

static void save(struct region *region) {
    region->saved = heap_resize(region->saved, region->size + 1, 1);
    memcpy(region->saved, region->bytes, region->size);
}

static void exchange(struct region *region) {
    REQUIRE(region->saved);
    uint8_t *bytes = region_own(region);
    region->bytes = region->saved;
    region->saved = bytes;
}

static void take_step(struct machine *machine, const struct plan_step *step) {
    switch (step->action) {
    case PLAN_LAUNCH:
        launch(machine, step);
        break;
    case PLAN_RELOAD:
        load_globals(machine);
        break;
    case PLAN_SAVE:
        save(&machine->regions.items[step->storage]);
        break;
    case PLAN_EXCHANGE:
        exchange(&machine->regions.items[step->storage]);
        break;
    }
}

static void check(struct machine *machine) {
    const struct cpu_request *request = machine->request;
    struct image *image = &machine->image;
    for (size_t i = 0; i < image->count; i++) {
        image->storages[i].bytes = machine->regions.items[i].bytes;
    }
    trial_check(request->trial, image, buffer_string(&machine->printed), machine->outcome);
    if (request->after) {
        image_copy(request->after, image);
        request->after->printed = heap_string(buffer_string(&machine->printed));
    }
    if (request->printed) {
        buffer_append(request->printed, buffer_string(&machine->printed), machine->printed.size);
    }
    for (size_t i = 0; i < image->count; i++) {
        image->storages[i].bytes = NULL; // they are the regions'
    }
}

void cpu_run(const struct cpu_request *request, struct outcome *outcome) {
    *outcome = (struct outcome){.finding = FINDING_NOT_RUN};
    struct machine machine = {.request = request, .outcome = outcome};
    machine.races = request->find_races ? races_create() : NULL;
    map_storages(&machine);
    load_globals(&machine);
    relocate(&machine, 1);
    for (size_t i = 0; i < request->plan->steps.count && !machine_has_halted(&machine); i++) {
        take_step(&machine, &request->plan->steps.items[i]);
    }
    relocate(&machine, -1);
    check(&machine);

    for (size_t i = 0; i < machine.regions.count; i++) {
        region_release(&machine.regions.items[i]);
    }
    free(machine.regions.items);
    image_free(&machine.image);
    races_destroy(machine.races);
    buffer_free(&machine.printed);
    free(machine.scratch);
}
