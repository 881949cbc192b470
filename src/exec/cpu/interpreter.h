// The `cpu` backend, and the specification that the device is held to. It is deterministic: blocks
// run in order, and a block that waits on another lets it run.
#pragma once

#include "base/stop.h"
#include "exec/cpu/open_lanes.h"
#include "exec/memory/oracle.h"

enum {
    CPU_MAX_FRAME_BYTES = 256 << 20, // the live tiles and allocations of one block; also globals
    CPU_MAX_WAITING_BLOCKS = 8192,   // more than any GPU holds at once
    CPU_MAX_PRINTED_BYTES = 16 << 20,
};

// By default, a run that has computed this many lanes times out, whatever its fuel.
#define CPU_MAX_WORK (UINT64_C(1) << 35)

// A request's `work`, from the limit that a user set, where 0 is none.
static inline uint64_t cpu_work_of_setting(uint64_t lanes) {
    return lanes ? lanes : UINT64_MAX;
}

// A module lowered to flat code. It no longer needs the module, only its context. Threads may
// share it.
struct cpu_program;

// Fails only for a module past the interpreter's limits.
struct cpu_program *cpu_lower(const struct ir_module *module, struct error *error);
void cpu_program_destroy(struct cpu_program *program);

// What the ops of one origin did over a whole run, so that two runs can be compared.
struct cpu_probe {
    uint64_t visits;
    uint64_t operands; // a digest of every operand's value, visit by visit, tokens apart
    uint64_t effects;  // a digest of the addresses and bytes written, and of the text printed
};

struct cpu_request {
    const struct workload *workload;
    const struct cpu_program *const *programs; // one for each of the subject's modules
    const struct plan *plan;
    uint64_t fuel; // the loop trips that a block may make in one launch
    uint64_t work; // the lanes that the run may compute; 0 for CPU_MAX_WORK

    // Looking for races costs time, and matters only if the check accepts the run.
    bool find_races;
    bool spares_repeats; // two stores do not race if the second leaves what the first did
    // Lanes that the specification leaves open hold zero, as they often do on a GPU, and not
    // poison.
    bool zero_unspecified;
    // If not NULL, it lists the accesses that gave such lanes, and may fill some otherwise.
    struct open_lanes *open_lanes;

    // For a plan of one launch: times out as soon as it is plain that `work` will not do.
    bool foresees;
    uint32_t sampled_blocks; // if not 0, only so many run, drawn from the whole grid
    bool edges_only;         // on each axis of the grid, only the first two blocks and the last run

    // If not NULL, zeroed probes for each origin of the module at `probed_module`.
    struct cpu_probe *probes;
    size_t probed_module;
    // If not NULL, receives memory after the run and the printed text. The caller frees it. It
    // borrows from the workload each storage that was never written.
    struct image *after;

    // Once it is set the run soon ends, with FINDING_NOT_RUN and nothing else. It may be NULL.
    const atomic_bool *stop;
};

// The fuel and the work of a mutant, from its original's run on the same memory and no setting.
struct cpu_request cpu_request_for_mutant(const struct outcome *original);

// Follows the evidence of a case's original: the setting that would let it finish, or "".
static inline const char *cpu_advice(const struct outcome *outcome) {
    return outcome->is_past_work_limit ? "; --work-limit=0 lifts the limit" : "";
}

// Runs the plan on a copy of the workload's memory, and says how it ended and what harm it did.
void cpu_run(const struct cpu_request *request, struct outcome *outcome);
// The same on an oracle's workload, which then checks what the run left.
void cpu_run_checked(const struct oracle *oracle, struct cpu_request request,
                     struct outcome *outcome);
