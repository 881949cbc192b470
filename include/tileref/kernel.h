// A kernel: one specialisation of a source function, and its mutants.
#ifndef TILEREF_KERNEL_H
#define TILEREF_KERNEL_H

#include "launch.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tileref_kernel;

struct tileref_kernel_options {
    const char *path; // Tile IR bytecode or text, or TTIR, with one entry
    int opt_level;    // for tileiras
    // Globs of the mutators to use; none for all that are not opt-in.
    const char *const *mutators;
    size_t mutator_count;
    const char *pins; // as a case file lists them, such as "nan, rounding"; may be NULL
};

// Fails unless the glob matches a mutator of the catalogue.
bool tileref_mutator_check(const char *glob, struct tileref_error *error);
// Fails if a launch with this grid would be refused for its size, as it is on a GPU.
bool tileref_grid_check(const uint32_t grid[3], struct tileref_error *error);

// Later launches must have arguments of the same names, types and ranks. A mutant that freezes a
// scalar takes its value from this one.
struct tileref_kernel *tileref_kernel_open(const struct tileref_kernel_options *options,
                                           const struct tileref_launch *launch,
                                           struct tileref_error *error);
void tileref_kernel_close(struct tileref_kernel *kernel);

// Whether the original holds an `assert`. One that fails on a GPU can hang the driver, so prefer
// tileref_kernel_run for such a kernel: it reports the failure and does not trap.
bool tileref_kernel_has_assertion(const struct tileref_kernel *kernel);

enum tileref_ending {
    TILEREF_FINISHED,
    TILEREF_FAULT,
    TILEREF_ASSERT,
    TILEREF_TIMEOUT,
    // Only for a kernel that has been given a limit on work. Any other times out, or fails.
    TILEREF_PAST_WORK_LIMIT, // the original is, on this launch
    TILEREF_UNSUPPORTED,     // the interpreter cannot run the original at all
};

// Sets the lanes that the interpreter may compute in one launch of the original: 2^35 until then,
// and 0 for no limit. A mutant may compute 16 times as many as its original did, and at least 2^35.
void tileref_kernel_limit_work(struct tileref_kernel *kernel, uint64_t lanes);

// From now on a call that runs the kernel on the interpreter soon fails, and changes no array.
// Another thread or a signal handler may call this while that runs.
void tileref_kernel_stop(struct tileref_kernel *kernel);
// Undoes that, once no such call is under way.
void tileref_kernel_resume(struct tileref_kernel *kernel);

struct tileref_outcome {
    enum tileref_ending ending; // unless it finished, the arrays are as they were
    bool ran_mutant;            // false if this specialisation has no mutant at the site
    bool blames_mutant;         // it did not finish, and the original does on the same memory
    // Why it did not finish; or else, on the interpreter, an access outside every allocation.
    char evidence[TILEREF_TEXT_SIZE];
    const char *printed; // by the interpreter; it lasts until the kernel's next call
};

// Runs the mutant at `site`, a key from a study, or the original for NULL, and waits for it. It
// works on a copy of the memory, and every loop is bounded. A failure says nothing of the mutant.
// Lanes that a load leaves undetermined hold zero on the interpreter.
bool tileref_kernel_run(struct tileref_kernel *kernel, const char *site,
                        const struct tileref_launch *launch, struct tileref_outcome *outcome,
                        struct tileref_error *error);

// A hash of the original's code, without its source lines, and of which arrays are readonly.
uint64_t tileref_kernel_hash(const struct tileref_kernel *kernel);
// A hash of what the original is given: the grid, the scalars, the arrays' shapes, and the elements
// of those that it reads. It is the same in every process.
bool tileref_kernel_digest(const struct tileref_kernel *kernel, const struct tileref_launch *launch,
                           uint64_t *digest, struct tileref_error *error);
// A hash of the rest that it can reach: the arrays that it writes, and what lies around any. It is
// 0 if the kernel prints, makes up addresses, or has a `loop` that may wait for the host.
bool tileref_kernel_digest_memory(const struct tileref_kernel *kernel,
                                  const struct tileref_launch *launch, uint64_t *digest,
                                  struct tileref_error *error);

// How far a mutant's change gets. Each is further than the one before.
enum tileref_reach {
    TILEREF_NOT_EXAMINED, // the launch is too large
    TILEREF_NOT_REACHED,
    TILEREF_NOT_INFECTED,
    TILEREF_NOT_PROPAGATED,
    TILEREF_SAME_OUTPUT, // one of the last three: the launch is too large for the interpreter
    TILEREF_OUTPUT_CHANGED,
};

// Harm that no look at the outputs shows. All but a changed input trap the mutant.
enum tileref_harm {
    TILEREF_HARMLESS,
    TILEREF_STRAY_READ,
    TILEREF_UNDEFINED,
    TILEREF_RACE,
    TILEREF_INPUT_CHANGED,
    TILEREF_STRAY_WRITE,
};

struct tileref_examination {
    enum tileref_reach reach;
    enum tileref_harm harm;
    // Of the output that changes most:
    double change;    // the largest; infinite where one of the two is not finite
    double magnitude; // the original's largest finite one
    double precision; // the relative error of rounding to its type; 0 for an integer
    char output[TILEREF_TEXT_SIZE];
    char evidence[TILEREF_TEXT_SIZE]; // of the harm
};

// Compares the mutant with the original on this launch, and changes no array.
bool tileref_kernel_examine(struct tileref_kernel *kernel, const char *site,
                            const struct tileref_launch *launch,
                            struct tileref_examination *examination, struct tileref_error *error);

// Before each launch that the tests make of the original. Proofs then assume nothing that it
// contradicts, such as finite data, and are checked on a copy of it, if it is small enough to keep.
// tileref_kernel_run does this itself when it runs the original.
bool tileref_kernel_record(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                           struct tileref_error *error);

// Before a launch: writes FOLDER/NAME.yaml, a case that repeats it, and the files that this names.
// The case expects what the original gives on the interpreter. Fails if it would reject that.
bool tileref_kernel_save(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                         const char *folder, const char *name, struct tileref_error *error);

#ifdef __cplusplus
}
#endif

#endif
