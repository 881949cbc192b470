// One run: maps memory copy-on-write, takes the plan's steps in order, and hands back what is left.
#include "exec/cpu/interpreter.h"

#include "base/die.h"
#include "base/heap.h"
#include "exec/cpu/machine.h"
#include "exec/cpu/races.h"
#include "exec/memory/fuel.h"

#include <stdlib.h>

enum {
    MUTANT_WORK_FACTOR = 16,
};

// Storages share the workload's bytes until they are written.
static void map_storages(struct machine *machine) {
    const struct image *initial = &machine->request->workload->initial;
    machine->image = (struct image){.count = initial->count};
    machine->image.storages = heap_alloc(initial->count, sizeof *initial->storages);
    for (size_t i = 0; i < initial->count; i++) {
        const struct image_storage *storage = &initial->storages[i];
        machine->image.storages[i] = *storage;
        machine->image.storages[i].guards = NULL;
        LIST_PUSH(machine->regions, (struct region){
                                        .base = region_base(i, 0),
                                        .size = storage->size,
                                        .bytes = storage->bytes,
                                        .is_borrowed = true,
                                        .is_only_read = storage->is_input,
                                        .kind = storage->bytes ? REGION_STORAGE : REGION_UNMAPPED,
                                        .format = storage->format,
                                        .name = storage->name,
                                    });
    }
}

static void load_globals(struct machine *machine) {
    machine_keep_regions(machine, machine->image.count);
    for (size_t module = 0; module < machine->request->workload->subject->modules.count; module++) {
        const struct cpu_program *program = machine->request->programs[module];
        for (size_t i = 0; i < program->globals.count; i++) {
            struct region region = program->globals.items[i];
            region.base += (uint64_t)machine->regions.count << REGION_SHIFT;
            LIST_PUSH(machine->regions, region);
        }
    }
}

// `direction` is 1 to turn offsets into addresses, and -1 to turn them back.
static void relocate(struct machine *machine, int direction) {
    const relocation_list *relocations = &machine->request->workload->relocations;
    LIST_EACH (relocation, *relocations) {
        uint8_t *word =
            region_own(&machine->regions.items[relocation->storage]) + relocation->offset;
        uint64_t change = machine->regions.items[relocation->target].base * (uint64_t)direction;
        lane_store(word, sizeof change, 0, lane_load(word, sizeof change, 0) + change);
    }
}

static void launch(struct machine *machine, const struct plan_step *step) {
    const struct cpu_request *request = machine->request;
    const struct subject_launch *declared =
        &request->workload->subject->launches.items[step->launch];
    const struct cpu_program *program = request->programs[declared->module];
    machine->step = step;
    machine->vocabulary = vocabulary_of(declared);
    machine->probes = declared->module == request->probed_module ? request->probes : NULL;
    machine->first_global = machine->image.count;
    for (size_t i = 0; i < declared->module; i++) {
        machine->first_global += request->programs[i]->globals.count;
    }
    machine->entry = LIST_FIND_NAMED(program->entries, declared->entry);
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

// Moves the storages out of their regions.
static struct image take_image(struct machine *machine) {
    struct image image = machine->image;
    for (size_t i = 0; i < image.count; i++) {
        struct region *region = &machine->regions.items[i];
        image.storages[i].bytes = region->bytes;
        image.storages[i].is_borrowed = region->is_borrowed;
        region->bytes = NULL;
    }
    image.printed = heap_string(buffer_string(&machine->printed));
    return image;
}

struct cpu_request cpu_request_for_mutant(const struct outcome *original) {
    uint64_t work = MUTANT_WORK_FACTOR * original->work;
    return (struct cpu_request){.fuel = fuel_for_mutant(original->trips),
                                .work = work > CPU_MAX_WORK ? work : CPU_MAX_WORK};
}

void cpu_run(const struct cpu_request *request, struct outcome *outcome) {
    *outcome = (struct outcome){.finding = FINDING_NOT_RUN};
    struct machine machine = {.request = request, .outcome = outcome};
    machine.work_limit = request->work ? request->work : CPU_MAX_WORK;
    machine.races = request->find_races ? races_create() : NULL;
    map_storages(&machine);
    load_globals(&machine);
    relocate(&machine, 1);
    for (size_t i = 0; i < request->plan->steps.count && !machine_has_halted(&machine); i++) {
        take_step(&machine, &request->plan->steps.items[i]);
    }
    relocate(&machine, -1);
    outcome->finding = machine_has_halted(&machine) ? outcome->finding : FINDING_ACCEPTED;
    outcome->work = machine.work;
    if (stop_is_set(request->stop)) {
        *outcome = (struct outcome){.finding = FINDING_NOT_RUN, .evidence.text = "it was stopped"};
    }
    struct image after = take_image(&machine);
    if (request->after) {
        *request->after = after;
    } else {
        image_free(&after);
    }

    machine_keep_regions(&machine, 0);
    free(machine.regions.items);
    races_destroy(machine.races);
    buffer_free(&machine.printed);
    free(machine.scratch);
}

void cpu_run_checked(const struct oracle *oracle, struct cpu_request request,
                     struct outcome *outcome) {
    struct image own = {0};
    request.workload = oracle->workload;
    request.after = request.after ? request.after : &own;
    cpu_run(&request, outcome);
    if (outcome->finding != FINDING_NOT_RUN) {
        oracle_check(oracle, request.after, outcome);
    }
    image_free(&own);
}
