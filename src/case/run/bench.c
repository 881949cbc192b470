#include "case/run/bench.h"

#include "base/heap.h"

#include <stdlib.h>

bool bench_open(struct bench *bench, const struct case_file *file, struct error *error) {
    *bench = (struct bench){.file = file};
    bench->programs = heap_alloc(file->subject.modules.count, sizeof *bench->programs);
    for (size_t i = 0; i < file->subject.modules.count; i++) {
        bench->programs[i] = cpu_lower(file->subject.modules.items[i], error);
        if (!bench->programs[i]) {
            return false;
        }
    }
    return true;
}

void bench_close(struct bench *bench) {
    while (bench->inputs.count > 0) {
        bench_drop_last_input(bench);
    }
    for (size_t i = 0; bench->programs && i < bench->file->subject.modules.count; i++) {
        if (bench->programs[i]) {
            cpu_program_destroy(bench->programs[i]);
        }
    }
    free(bench->inputs.items);
    free(bench->programs);
    *bench = (struct bench){0};
}

bool bench_add_input(struct bench *bench, const struct case_input *input,
                     struct tolerance tolerance, struct error *error) {
    struct trial *trial = trial_create(bench->file, input, tolerance, error);
    if (trial) {
        LIST_PUSH(bench->inputs, (struct bench_input){.trial = trial});
    }
    return trial;
}

void bench_drop_last_input(struct bench *bench) {
    struct bench_input *input = &bench->inputs.items[--bench->inputs.count];
    for (size_t i = 0; input->probes && i < bench->file->subject.modules.count; i++) {
        free(input->probes[i]);
    }
    free(input->probes);
    image_free(&input->after);
    trial_destroy(input->trial);
}

void bench_run_original(struct bench *bench, size_t index) {
    struct bench_input *input = &bench->inputs.items[index];
    const struct case_file *file = bench->file;
    input->probes = heap_alloc(file->subject.modules.count, sizeof *input->probes);
    // A run probes one module. The first run also gives the outcome.
    for (size_t m = 0; m < file->subject.modules.count; m++) {
        size_t origins = (size_t)file->subject.modules.items[m]->origin_count;
        input->probes[m] = heap_alloc(origins, sizeof *input->probes[m]);
        struct cpu_request request = {
            .programs = (const struct cpu_program *const *)bench->programs,
            .plan = &input->trial->sample.plan,
            .fuel = BENCH_ORIGINAL_FUEL,
            .find_races = m == 0,
            .probes = input->probes[m],
            .probed_module = m,
            .after = m == 0 ? &input->after : NULL,
        };
        struct outcome repeated = {0};
        cpu_run_checked(&input->trial->oracle, request, m == 0 ? &input->outcome : &repeated);
        for (size_t origin = 0; origin < origins; origin++) {
            input->coverage += input->probes[m][origin].visits > 0;
        }
    }
}

bool bench_has_hazard(const struct bench *bench, enum hazard hazard) {
    for (size_t i = 0; i < bench->inputs.count; i++) {
        if (bench->inputs.items[i].outcome.hazards[hazard].text[0]) {
            return true;
        }
    }
    return false;
}

bool bench_accepts_idleness(const struct bench *bench) {
    for (size_t i = 0; i < bench->inputs.count; i++) {
        if (!trial_accepts_idleness(bench->inputs.items[i].trial)) {
            return false;
        }
    }
    return true;
}
