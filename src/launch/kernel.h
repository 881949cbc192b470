// One specialisation that a test launches, with its mutants in the forms that executors take.
#pragma once

#include "engine/findings/tested.h"
#include "engine/interpretation.h"
#include "engine/schedule/log.h"
#include "engine/selection.h"
#include "exec/gpu/resident.h"
#include "exec/gpu/schema/index.h"
#include "launch/premises.h"
#include "launch/recording.h"
#include "subject/contract.h"

struct tileref_device {
    struct resident gpu;
};

// The original or a mutant, in the forms that have been asked for so far.
struct executable {
    struct mutant *mutant; // NULL for the original
    struct variant variant;
    struct interpreted interpreted; // zeroed until it is lowered
    struct cubin cubin;
    const struct resident *gpu; // that the cubin is for; NULL if there is none yet
    struct schema_place place;  // if it has been found in one
};

struct tileref_kernel {
    struct subject subject;
    struct selection selection;
    const char *case_name; // that it was first saved under, or NULL
    const char *case_path;
    uint64_t work; // of the original on the interpreter, as in a request; 0 unless it was set
    atomic_bool is_stopped;  // the bench's stop
    bool spares_device;      // see tileref_kernel_spare_device
    uint64_t inspected_work; // spent on finding defects in small launches that a GPU ran
    bool has_defect;         // as an inspector has found

    const struct contract *contract; // the caller's, or NULL
    struct bindings constants;       // that were compiled in, if they have been declared

    // Of the launches that have been recorded:
    struct premises premises;
    struct recording recording;
    struct tested tested;

    // A shallow copy that also pins `nan`, for a function that the tests give a NaN.
    struct subject with_nan;
    struct kernel_mutants {
        bool are_found; // when first needed
        struct mutant_set set;
    } mutants[2];       // of the subject, and of that copy
    struct bench bench; // opened when the interpreter is first needed

    struct executable original;
    struct executable latest; // the mutant that ran last
    struct map fuel;          // that sufficed on a GPU, for each form of launch and each cubin
    char *printed;            // in the last run on the interpreter
};

// The caller closes the kernel either way.
bool kernel_open(struct tileref_kernel *kernel, const struct tileref_kernel_options *options,
                 const struct tileref_launch *launch, struct error *error);
void kernel_close(struct tileref_kernel *kernel);

// Notes what the launch contradicts, and keeps a copy of it if that is affordable.
bool kernel_record(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                   struct error *error);

// A test may read what a kernel prints, and an address that was an integer may lie anywhere.
bool kernel_reaches_past_arrays(const struct tileref_kernel *kernel);

// A key from `with_nan` starts with this in place of its first digit, so that a process which has
// recorded nothing knows where to look.
#define KERNEL_NAN_MARK 'n'

// NULL if it has none at that site. The kernel owns it, and it may not be built.
struct mutant *kernel_find_mutant(struct tileref_kernel *kernel, const char *site);
// The mutant at that site, or the original if there is none. NULL if it cannot be built.
struct executable *kernel_select(struct tileref_kernel *kernel, const char *site,
                                 struct error *error);

// The cached schema that the log says the launch is to run in. Its selector is 0 if there is none.
struct schema_place kernel_find_schema(struct tileref_kernel *kernel,
                                       const struct tileref_launch *launch,
                                       const struct launch_log *log);

// After runs on the interpreter: fails if they may have been cut short.
bool kernel_check_running(const struct tileref_kernel *kernel, struct error *error);

// Each makes that form of the executable, unless it has it.
bool kernel_lower(struct tileref_kernel *kernel, struct executable *executable,
                  struct error *error);
bool kernel_compile(struct tileref_kernel *kernel, struct executable *executable,
                    struct resident *gpu, struct error *error);
