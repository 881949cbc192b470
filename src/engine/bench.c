#include "engine/bench.h"

#include "base/heap.h"

#include <stdlib.h>

bool bench_open(struct bench *bench, const struct subject *subject, struct error *error) {
    *bench = (struct bench){.subject = subject};
    bench->programs = heap_alloc(subject->modules.count, sizeof *bench->programs);
    for (size_t i = 0; i < subject->modules.count; i++) {
        bench->programs[i] = cpu_lower(subject->modules.items[i], error);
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
    for (size_t i = 0; bench->programs && i < bench->subject->modules.count; i++) {
        if (bench->programs[i]) {
            cpu_program_destroy(bench->programs[i]);
        }
    }
    free(bench->inputs.items);
    free(bench->programs);
    *bench = (struct bench){0};
}

void bench_drop_last_input(struct bench *bench) {
    struct bench_input *input = &bench->inputs.items[--bench->inputs.count];
    for (size_t i = 0; input->probes && i < bench->subject->modules.count; i++) {
        free(input->probes[i]);
    }
    free(input->probes);
    image_free(&input->after);
    if (input->release) {
        input->release((void *)input->oracle.context);
    }
}

void bench_run_original(struct bench *bench, size_t index) {
    struct bench_input *input = &bench->inputs.items[index];
    const struct subject *subject = bench->subject;
    input->probes = heap_alloc(subject->modules.count, sizeof *input->probes);
    // A run probes one module. The first run also gives the outcome.
    for (size_t m = 0; m < subject->modules.count; m++) {
        size_t origins = (size_t)subject->modules.items[m]->origin_count;
        input->probes[m] = heap_alloc(origins, sizeof *input->probes[m]);
        struct cpu_request request = {
            .programs = (const struct cpu_program *const *)bench->programs,
            .plan = &input->oracle.workload->plan,
            .fuel = FUEL_ORIGINAL,
            .work = bench->work,
            .find_races = m == 0,
            .zero_unspecified = bench->zero_unspecified,
            .edges_only = bench->edges_only,
            .probes = input->probes[m],
            .probed_module = m,
            .after = m == 0 ? &input->after : NULL,
            .stop = bench->stop,
        };
        struct outcome repeated = {0};
        cpu_run_checked(&input->oracle, request, m == 0 ? &input->outcome : &repeated);
        for (size_t origin = 0; origin < origins; origin++) {
            input->coverage += input->probes[m][origin].visits > 0;
        }
    }
}

unsigned bench_hazards(const struct bench *bench) {
    unsigned hazards = 0;
    for (size_t i = 0; i < bench->inputs.count; i++) {
        hazards |= outcome_hazards(&bench->inputs.items[i].outcome);
    }
    return hazards;
}
