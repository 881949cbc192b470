// Runs a few lines of Tile IR on the interpreter, through a real case file.
#pragma once

#include "case/check/trial.h"
#include "exec/cpu/interpreter.h"
#include "tests/support/unit.h"

// Unless `parameters` is given, the entry takes %x, 16 i32s that count from 0, and %m, 16 i32s that
// start as 0 and are expected to stay so. Its body then has these too:
//   %c0, %c1, %c2, %c3  i32 constants         %yes  an i1 that is set
//   %bx, %by, %bz       the block's id        %t    a token
//   %lane               0 to 3, a !i          %xs, %ms  pointers to the first four elements, a !p
// !s is tile<i32>, !b tile<i1>, !q tile<ptr<i32>>, and !i, !f, !k and !p are tiles of four i32s,
// f32s, i1s and pointers. The body starts on line 2.
struct rig_setup {
    const char *body;
    const char *globals;
    const char *parameters;
    const char *yaml;   // with `parameters`: the case's args and inputs
    const char *launch; // "grid: [1]" if NULL
    uint64_t fuel;      // 10,000 if 0
    uint64_t work;      // if not 0, the limit, which the run then foresees
    struct plan_edit edit;
    bool probes;
    const atomic_bool *stop;
};

struct rig {
    struct case_file *file;
    struct trial *trial;
    struct outcome outcome;
    struct image after;
    struct cpu_probe *probes;
};

// Always looks for races.
void rig_run(struct rig *rig, const struct rig_setup *setup);
void rig_free(struct rig *rig);

// An element of %m after the run.
int32_t rig_word(const struct rig *rig, size_t index);

// Fails unless every launch finished, with no hazard.
void rig_assert_clean(const struct rig *rig);

// The body must be clean, and print exactly this.
void assert_prints(const char *body, const char *expected);

// The run must finish with that hazard alone, blamed on that line and with those words in it.
void assert_hazard(const struct rig_setup *setup, enum hazard hazard, int line, const char *words);
void assert_finding(const struct rig_setup *setup, enum finding finding, int line,
                    const char *words);
void assert_clean(const struct rig_setup *setup);

#define SETUP(...) (&(const struct rig_setup){.body = __VA_ARGS__})
