// What a run found. It is plain data that no longer needs the kernels, so it can be stored, merged
// and reported. A string that does not apply is NULL.
#pragma once

#include "base/list.h"
#include "exec/memory/outcome.h"
#include "result/need.h"
#include "subject/place.h"

enum status {
    STATUS_KILLED,
    STATUS_TRAPPED,
    STATUS_SURVIVED,
    STATUS_EQUIVALENT,
    STATUS_DUPLICATE,
    STATUS_WAIVED,
    STATUS_INVALID,
    STATUS_SKIPPED,
    STATUS_COUNT,
};

// How the unmutated kernel fared. Stored files have it under the key "baseline".
enum original_status {
    ORIGINAL_ACCEPTED,
    ORIGINAL_REJECTED,
    ORIGINAL_UNSUPPORTED,
    ORIGINAL_SKIPPED, // the original was not run: the run was stopped, or the machine failed
};

enum backend {
    BACKEND_CPU = 1,
    BACKEND_CUDA = 2,
    BACKEND_BOTH = BACKEND_CPU | BACKEND_CUDA,
};

// The names that reports use.
const char *status_name(enum status status);
const char *original_status_name(enum original_status original);
const char *backend_name(enum backend backend);
const char *finding_name(enum finding finding);

static inline bool status_detects(enum status status) {
    return status == STATUS_KILLED || status == STATUS_TRAPPED;
}

// One mutant on one input.
struct cell {
    enum finding finding;
    bool detects; // by the finding, or by a hazard that counts
    double error; // over the tolerance, as in `struct outcome`
};

struct mutant_result {
    size_t ordinal; // among all the mutants of its case, whichever shard judged them
    const char *id;
    name_list aliases;      // its other ids
    name_list unlisted_ids; // those that it has where another kernel of its name is launched too
    const char *mutator;
    const char *class_name;
    const char *description;
    // The change as an expression of the source, such as "ct.exp(x - top)" and "ct.exp(x)". Each is
    // one line. Both are NULL where the source cannot say it.
    const char *before;
    const char *after;
    const char *hash; // of its module, or of its change to the launches
    const char *diff; // unified hunks against the original's text; NULL for a launch mutant
    struct place place;
    LIST(struct place) callers; // the calls that `place` was inlined through, innermost first

    enum status status;
    const char *reason;
    const char *evidence;    // of a kill or a trap, such as "out[17]: got 0.5, want 0.25"
    name_list assumes;       // what the proof of an equivalent mutant leans on
    const char *diagnosis;   // why it survived, in a sentence
    const char *advice;      // what would kill it, in a line
    struct need need;        // of a survivor
    double error;            // the largest in `cells`
    LIST(struct cell) cells; // one for each input; empty if it was never run
    bool interpreter_only;   // trapped by harm that no reference rejected
    const char *off_device;  // why the interpreter judged it in the device's place

    bool is_known; // it survived in the earlier report that this run is compared with

    // Under `--backend both`:
    enum status cpu_status;
    enum status cuda_status;
    bool disagrees;
};

// What a test's source passes to one comparison. It is shown, and decides nothing.
struct stated_tolerance {
    struct place place;
    const char *text; // such as "rtol=0, atol=0.01"
    double rtol;      // each is 0 if it is not stated, or its value is not known
    double atol;
};

struct input_result {
    const char *name;
    const char *hash; // of memory and the launches before the run
    const char *expected_hash;
    double error; // the original's
    LIST(struct stated_tolerance) tolerances;
};

// Something to tell the user about a case, at a line.
struct remark {
    struct place place;
    const char *subject; // the input or the mutant that it is about
    const char *text;
};

typedef LIST(struct remark) remark_list;

// A glob or a comment, as one case or one shard of it found it.
struct broad_waiver {
    struct remark remark; // for if it is stale
    const char *identity; // the same in every case and shard that has it
    bool is_needed;       // it covers a survivor here, or there is no telling
    bool is_home;         // it is about this case's mutants
};

enum defect_kind {
    DEFECT_STRAY_READ,
    DEFECT_STRAY_WRITE,
    DEFECT_UNDEFINED,
    DEFECT_RACE,
    DEFECT_UNDETERMINED_LANES,
    DEFECT_OVERLAP,
    DEFECT_FAILS_INPUT,
    DEFECT_FAILS_VARIANT,
    DEFECT_LARGE_ERROR,
    DEFECT_KIND_COUNT,
};

// A fault in the unmutated kernel.
struct defect {
    enum defect_kind kind;
    const char *case_name;
    struct place place;
    const char *message; // such as "out depends on lanes that this ct.load leaves undetermined"
    const char *input;   // the first that showed it; NULL for a launch outside any test
    bool is_test;        // the input is a test
    const char *detail;  // of that input, such as "k has 100 rows and the tile 128"
    const char *variant; // what an audit changed in that test, such as "n=100"; or NULL
    bool is_doubted;     // that variant may not be legal, or the harm may be meant
    bool is_sampled;     // in the blocks at the edges of a large launch's grid
};

// How closely the launches of the tests were searched for defects.
struct scrutiny {
    size_t whole;
    size_t sampled;     // only some of the blocks
    size_t passed_over; // not at all, or on the interpreter not for races
};

typedef LIST(struct defect) defect_list;

struct source {
    const char *path;
    const char *text;
    bool is_listing; // the text of a bytecode file that has no debug information
};

struct hashed_file {
    const char *path;
    const char *hash;
};

struct case_result {
    struct arena arena; // owns all that the case points to
    size_t ordinal;     // among all the cases of the run, whichever shard judged them
    const char *name;
    const char *path;
    const char *root; // what its places are relative to, if not the run's folder; never stored
    const char *reference;
    bool exact;
    double rtol;
    double atol;
    double last_place; // one unit in it, of 1 in the coarsest float output; never stored
    LIST(struct hashed_file) files; // the case file, and each file that it names
    LIST(struct input_result) inputs;

    enum original_status original;
    struct remark original_remark; // why it is not `accepted`
    bool checks_nothing;           // every input accepted the kernel with no effects
    remark_list warnings;          // harm that the original does
    defect_list defects;
    remark_list stale_waivers;
    LIST(struct broad_waiver) broad_waivers;
    remark_list notes;   // on waivers, discarded proofs, poison, and products that may wrap
    bool is_triton;      // so its mutants were compiled from Tile IR, and not by Triton
    size_t unpinned;     // sites left out for want of a pin
    size_t mutant_total; // in all shards
    LIST(struct mutant_result) mutants;

    LIST(struct source) sources; // the files that places point into, where they could be read
    double seconds;
    bool from_cache;
};

struct machine {
    const char *gpu;
    const char *arch;
    const char *driver;
    const char *compiler;
};

// A kernel, test or file that was not judged, or a rule of the cases that was not applied.
struct omission {
    const char *name;
    const char *cause;
    bool fails;   // the run, which otherwise only goes without a certificate
    bool is_case; // it is one case, so the others may still be certified
};

typedef LIST(struct omission) omission_list;

struct run_result {
    struct arena arena;
    enum backend backend;
    struct machine machine;
    const char *tool_version;
    const char *tool_hash;
    // Of the tool's version, the cases and the options that bear on verdicts. The shards of one
    // run share it.
    const char *work_hash;
    // Where the run was, from the root of its repository: "." at the root, and NULL outside any.
    const char *working_folder;
    // The options that narrowed the run or changed its verdicts, as they were typed.
    name_list options;
    // The program, as it was called. Under pytest: what runs the same tests again, with no choice
    // of mutants.
    name_list command;
    bool narrowed;
    const char *since; // the commit that `--since` named
    bool whole_corpus; // `--all`, under which a case that the GPU cannot run is passed over
    bool interrupted;
    int shard;
    int shard_count;   // 0 if the run is not a shard
    size_t case_total; // in all shards
    LIST(struct case_result) cases;
    omission_list left_out; // any entry keeps the run from being certified
    // Those that the tests' ordinary run showed. Their kernels need not be among the cases.
    defect_list defects;
    struct scrutiny scrutiny;
    bool is_strict;             // a certain defect fails the run
    remark_list never_launched; // kernels that the project defines; `text` is NULL
    bool is_compared;           // with an earlier report
    name_list fixed;            // the ids that survived there and do not now
    double seconds;
    double compiler_seconds;
};

// Whether that is any of its ids.
bool mutant_result_answers_to(const struct mutant_result *mutant, const char *id);

// Whether tests judged it, in the place of a case file.
static inline bool case_result_is_function(const struct case_result *result) {
    return result->files.count == 0;
}

// The largest, over its inputs.
double case_result_original_error(const struct case_result *result);

// Puts the remarks on waivers in the order of the case file.
void case_result_sort_waivers(struct case_result *result);

void case_result_free(struct case_result *result);
void run_result_free(struct run_result *result);
