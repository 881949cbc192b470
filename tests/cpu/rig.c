#include "tests/cpu/rig.h"

#include "base/heap.h"
#include "case/yaml/load.h"

#include <stdlib.h>

static const char aliases[] = "!s = tile<i32> !b = tile<i1> !q = tile<ptr<i32>> !i = tile<4xi32> "
                              "!f = tile<4xf32> !k = tile<4xi1> !p = tile<4xptr<i32>> ";

static const char prelude[] =
    "%c0 = constant <i32: 0> : !s %c1 = constant <i32: 1> : !s %c2 = constant <i32: 2> : !s "
    "%c3 = constant <i32: 3> : !s %yes = constant <i1: 1> : !b %t = make_token : token "
    "%bx, %by, %bz = get_tile_block_id : !s %lane = iota : !i "
    "%x1 = reshape %x : !q -> tile<1xptr<i32>> %x4 = broadcast %x1 : tile<1xptr<i32>> -> !p "
    "%m1 = reshape %m : !q -> tile<1xptr<i32>> %m4 = broadcast %m1 : tile<1xptr<i32>> -> !p "
    "%xs = offset %x4, %lane : !p, !i -> !p %ms = offset %m4, %lane : !p, !i -> !p";

static const char usual_yaml[] =
    "args:\n"
    "  - {name: x, type: i32, shape: [16]}\n"
    "  - {name: m, type: i32, shape: [16], role: inout}\n"
    "inputs:\n"
    "  - {name: only, data: {x: {formula: index}, m: {constant: 0}}, expect: {m: {constant: 0}}}\n";

static void load_case(struct rig *rig, const struct rig_setup *setup) {
    const char *folder = unit_folder();
    char *kernel = heap_format("%scuda_tile.module @rig { %s entry @test(%s) { %s\n%s\n} }\n",
                               aliases, setup->globals ? setup->globals : "",
                               setup->parameters ? setup->parameters : "%x: !q, %m: !q",
                               setup->parameters ? "" : prelude, setup->body);
    char *yaml = heap_format("version: 1\nkernel: test.mlir\n%s\n%s",
                             setup->launch ? setup->launch : "grid: [1]",
                             setup->yaml ? setup->yaml : usual_yaml);
    unit_file(folder, "test.mlir", kernel);
    struct error error = {0};
    rig->file = case_load(unit_file(folder, "test.yaml", yaml), &error);
    free(kernel);
    free(yaml);
    assert_ok(rig->file, &error);
    rig->trial = trial_create(rig->file, rig->file->inputs.items, rig->file->tolerance, &error);
    assert_ok(rig->trial, &error);
}

void rig_run(struct rig *rig, const struct rig_setup *setup) {
    *rig = (struct rig){0};
    load_case(rig, setup);
    const struct ir_module *module = rig->file->subject.modules.items[0];
    struct error error = {0};
    struct cpu_program *program = cpu_lower(module, &error);
    assert_ok(program, &error);
    if (setup->probes) {
        rig->probes = heap_alloc((size_t)module->origin_count, sizeof *rig->probes);
    }
    struct arena arena = {0};
    struct plan plan = plan_apply(&arena, &rig->trial->sample.plan, &setup->edit);
    struct cpu_request request = {
        .programs = (const struct cpu_program *const[]){program},
        .plan = &plan,
        .fuel = setup->fuel ? setup->fuel : 10000,
        .work = setup->work,
        .foresees = setup->work,
        .find_races = true,
        .probes = rig->probes,
        .after = &rig->after,
        .stop = setup->stop,
    };
    cpu_run_checked(&rig->trial->oracle, request, &rig->outcome);
    arena_free(&arena);
    cpu_program_destroy(program);
}

void rig_free(struct rig *rig) {
    image_free(&rig->after);
    free(rig->probes);
    trial_destroy(rig->trial);
    case_destroy(rig->file);
}

int32_t rig_word(const struct rig *rig, size_t index) {
    return (int32_t)format_load(FORMAT_I32, rig->after.storages[1].bytes, index);
}

static void assert_only_hazard(const struct rig *rig, enum hazard allowed) {
    if (rig->outcome.finding >= FINDING_FAULT) {
        fail_msg("the launch ended badly: %s", rig->outcome.evidence.text);
    }
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        if (hazard != allowed) {
            assert_string_equal(rig->outcome.hazards[hazard].text, "");
        }
    }
}

void rig_assert_clean(const struct rig *rig) {
    assert_only_hazard(rig, HAZARD_COUNT);
}

void assert_prints(const char *body, const char *expected) {
    struct rig rig;
    rig_run(&rig, SETUP(body));
    rig_assert_clean(&rig);
    assert_string_equal(rig.after.printed, expected);
    rig_free(&rig);
}

static void assert_incident(const struct incident *incident, int line, const char *words) {
    assert_contains(incident->text, words);
    if (line) {
        assert_non_null(incident->location);
        assert_int_equal(incident->location->line, line);
    }
}

void assert_hazard(const struct rig_setup *setup, enum hazard hazard, int line, const char *words) {
    struct rig rig;
    rig_run(&rig, setup);
    assert_only_hazard(&rig, hazard);
    assert_incident(&rig.outcome.hazards[hazard], line, words);
    rig_free(&rig);
}

void assert_finding(const struct rig_setup *setup, enum finding finding, int line,
                    const char *words) {
    struct rig rig;
    rig_run(&rig, setup);
    assert_int_equal(rig.outcome.finding, finding);
    assert_incident(&rig.outcome.evidence, line, words);
    rig_free(&rig);
}

void assert_clean(const struct rig_setup *setup) {
    struct rig rig;
    rig_run(&rig, setup);
    rig_assert_clean(&rig);
    rig_free(&rig);
}
