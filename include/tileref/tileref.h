// libtileref: mutation testing for a host program that launches kernels and judges them itself, as
// a test runner does. docs/reference/c-api.md has a worked example.
//
// A function that can fail takes an error last, and returns false or NULL. Nothing that is passed
// in is kept, unless a comment says so. Use each object from one thread at a time.
#ifndef TILEREF_TILEREF_H
#define TILEREF_TILEREF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    TILEREF_MAX_RANK = 8,
    TILEREF_MAX_ARGUMENTS = 4096,
    TILEREF_TEXT_SIZE = 256,
    TILEREF_MESSAGE_SIZE = 4096,
    TILEREF_LOG_WORDS = 1024,
    TILEREF_MAX_REPLAYS = 64, // in one job
};

struct tileref_error {
    char message[TILEREF_MESSAGE_SIZE];
};

// The library's TILEREF_VERSION.
const char *tileref_version(void);

// The folder that tileref-mutate keeps its cache in by default, or NULL. Release it with free().
char *tileref_cache_folder(void);

// ---- A GPU, used from this process. A fault ends CUDA for the process, so run mutants in a child.
// Every call leaves the thread's current CUDA context as it found it.

struct tileref_device;

// Cubins are kept under `cache`, which may be NULL. It makes no context before the first launch.
struct tileref_device *tileref_device_open(int ordinal, const char *cache,
                                           struct tileref_error *error);
void tileref_device_close(struct tileref_device *device);
// Gives back the GPU memory that a large launch took, which is otherwise kept for the next.
bool tileref_device_trim(struct tileref_device *device, struct tileref_error *error);
// Such as "sm_90".
const char *tileref_device_arch(const struct tileref_device *device);
// Finds the GPU whose memory holds the address. Fails for one that the driver does not know.
bool tileref_device_of(uint64_t address, int *ordinal, struct tileref_error *error);

// ---- A launch, in cuTile's calling convention.

enum tileref_kind {
    TILEREF_SCALAR,
    TILEREF_ARRAY, // passed as a pointer, sizes and strides
    TILEREF_LIST,  // of the next `value` arguments, which are arrays
};

struct tileref_argument {
    enum tileref_kind kind;
    const char *name;
    const char *type; // as a case file spells it, such as "f32" or "bfloat16"; NULL for a list
    uint64_t value;   // a scalar's bits, an array's address or a list's length

    // Of an array:
    int rank;
    int64_t shape[TILEREF_MAX_RANK];
    int64_t strides[TILEREF_MAX_RANK]; // in elements, and not negative
    // The allocation that it is a view of; a size of 0 stands for the array's own span. A stray
    // write lands here, up to 64 KiB from the array. One that goes further reaches nothing.
    uint64_t allocation;
    uint64_t allocation_size;
    bool is_read_only; // never written, whatever the kernel does
};

struct tileref_launch {
    uint32_t grid[3];
    const struct tileref_argument *arguments;
    size_t argument_count;
    struct tileref_device *device; // whose memory the arrays are in; NULL for the interpreter
};

// ---- A kernel: one specialisation of a source function, and its mutants.

struct tileref_kernel;

struct tileref_kernel_options {
    const char *path; // Tile IR bytecode or text, with one entry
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

// ---- A contract: what holds of every launch of a function. Proofs may assume it.

struct tileref_contract;

struct tileref_contract *tileref_contract_create(void);
void tileref_contract_destroy(struct tileref_contract *contract);

// `text` is a condition, such as "grid[0] == x.shape[0]". It is written in `file`, at `line` or 0.
bool tileref_contract_require(struct tileref_contract *contract, const char *text, const char *file,
                              int line, struct tileref_error *error);
// A mutant that changes the array of that name is then trapped.
void tileref_contract_make_readonly(struct tileref_contract *contract, const char *name,
                                    const char *file, int line);

// A launch as a contract sees it. No address or device is used.
struct tileref_sizes {
    struct tileref_launch launch;
    const struct tileref_argument *constants; // scalars, whose values are compiled into the kernel
    size_t constant_count;
};

// Call it before every launch. If the launch breaks a requirement, `breach` says which, and with
// what values, and proofs no longer assume that one. Otherwise its message is empty. Fails if the
// contract names something that the launch lacks.
bool tileref_contract_check(struct tileref_contract *contract, const struct tileref_sizes *call,
                            struct tileref_error *breach, struct tileref_error *error);

// Once, before the kernel is used. It takes its constants from `call`, and keeps `contract`, which
// may be NULL. Fails if the kernel has a store into an array that is to be readonly.
bool tileref_kernel_declare(struct tileref_kernel *kernel, const struct tileref_contract *contract,
                            const struct tileref_sizes *call, struct tileref_error *error);

// ---- Settings: which mutants a run judges, and what lets it pass.

struct tileref_settings;

struct tileref_settings *tileref_settings_create(void);
void tileref_settings_destroy(struct tileref_settings *settings);

// Takes an option of tileref-mutate without its dashes, and reads the value as the program does:
// "mutant", which may repeat, "since", "shard", "baseline", "min-score", or "verbose", whose value
// is passed over. git and the baseline are read now, from the current folder. "work" is any text
// that all shards of a run must share, such as a hash of its tests; it may repeat.
// "command" is the next word of the pytest command that report.html offers for a rerun.
bool tileref_settings_set(struct tileref_settings *settings, const char *name, const char *value,
                          struct tileref_error *error);
// `text` is an id or a glob of ids, and then a reason. It is written in `file`, at `line` or 0.
bool tileref_settings_waive(struct tileref_settings *settings, const char *text, const char *file,
                            int line, struct tileref_error *error);
// Studies then take from the folder `cache` what building and proving found before, and keep there
// what they find now. `build` must change with the build of this library, as a hash of its file
// does.
void tileref_settings_use_cache(struct tileref_settings *settings, const char *cache,
                                const char *build);
// From now on, tileref_study_open soon ends, and skips the mutants that it has not done with.
// Another thread or a signal handler may call this while that runs.
void tileref_settings_stop(struct tileref_settings *settings);

// ---- An inspector: it gathers the defects that launches of unmutated kernels show, each once.

struct tileref_inspector;

// Places are given relative to `root`, which may be NULL. If it is strict, a certain defect keeps
// a summary from being clean.
struct tileref_inspector *tileref_inspector_create(const char *root, bool is_strict);
void tileref_inspector_destroy(struct tileref_inspector *inspector);

// Where a launch comes from.
struct tileref_source {
    const char *function; // its name
    const char *file;     // where it is defined, as its study will say
    int line;
    const char *test; // NULL outside any
};

// As tileref_kernel_run of the original, for a launch with no device.
bool tileref_inspector_run(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_outcome *outcome, struct tileref_error *error);
// Before a launch that the caller makes itself, as on a GPU. It interprets a copy, and passes over
// a launch of more than 2 MiB, and all of a kernel's after 2^28 lanes of work or 64 launches.
bool tileref_inspector_try(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_error *error);

// Has the reports list a kernel that no test launches.
void tileref_settings_list_unlaunched(struct tileref_settings *settings, const char *name,
                                      const char *file, int line);

// ---- A study: the specialisations of one source function, their mutants merged by source site,
// and what the caller's tests made of each.

struct tileref_study;

struct tileref_waiver {
    const char *mutant; // its id, or a glob of ids
    const char *reason;
};

struct tileref_study_options {
    const char *name; // starts each id
    const char *file; // where the function is defined
    int line;
    const char *root; // places are given relative to this folder; may be NULL
    struct tileref_kernel *const *kernels;
    size_t kernel_count;
    const char *const *tests; // their names
    size_t test_count;
    const struct tileref_waiver *waivers; // those of other studies are passed over
    size_t waiver_count;
    const char *waiver_file;
    int threads;
    double proof_seconds; // after which mutants that await a proof are skipped; 0 for no limit
};

// Sets aside the mutants that are equivalent or duplicates in every specialisation. The study does
// not need the kernels afterwards.
struct tileref_study *tileref_study_create(const struct tileref_study_options *options);
void tileref_study_destroy(struct tileref_study *study);

// As tileref_study_create, but only the mutants that the settings pick are live, and it has their
// waivers and those in the source's comments. It fails on a bad comment. The ids also answer to
// `other_name` in the place of the study's name, unless that is NULL.
struct tileref_study *tileref_study_open(const struct tileref_study_options *options,
                                         const struct tileref_settings *settings,
                                         const char *other_name, struct tileref_error *error);
// Once all are open: fails if the settings name a mutant that none of the studies has.
bool tileref_settings_check(const struct tileref_settings *settings,
                            struct tileref_study *const *studies, size_t count,
                            struct tileref_error *error);

// Once, after the last save: adds the ids of such a study to the cases that its kernels were saved
// as, which then answer to them.
bool tileref_study_save_aliases(const struct tileref_study_options *options,
                                struct tileref_error *error);

// Says that only some of the tests ran. Others may launch other specialisations, so a waiver is
// then stale only if its mutant is detected.
void tileref_study_narrow(struct tileref_study *study);

// What a test passes to one comparison. Reports show it, and no verdict rests on it.
struct tileref_tolerance {
    const char *text; // such as "rtol=0, atol=0.01"
    const char *file;
    int line;
    int column;
    double rtol; // each is 0 if it is not known
    double atol;
};

void tileref_study_add_tolerance(struct tileref_study *study, size_t test,
                                 const struct tileref_tolerance *tolerance);

// The strings are the study's.
struct tileref_site {
    const char *id;  // NAME/MUTATOR/SITE, which outlasts moved lines
    const char *key; // the same in every process that opens these kernels
    bool is_live;    // it is not set aside, so the tests must judge it
    int rank;        // the higher, the more its fault is one that people make; for a short budget
};

size_t tileref_study_site_count(const struct tileref_study *study);
struct tileref_site tileref_study_site(const struct tileref_study *study, size_t site);
// Whether `kernels[kernel]` has a mutant at the site.
bool tileref_study_has_mutant(const struct tileref_study *study, size_t site, size_t kernel);

// What came of a live site. One of which nothing is said was skipped for want of budget. The ending
// of a kill is TILEREF_FINISHED if the test's own check failed.
void tileref_study_pass(struct tileref_study *study, size_t site, size_t test);
void tileref_study_kill(struct tileref_study *study, size_t site, size_t test,
                        enum tileref_ending ending, const char *evidence);
void tileref_study_skip(struct tileref_study *study, size_t site, const char *reason,
                        const char *evidence);
void tileref_study_survive(struct tileref_study *study, size_t site,
                           const struct tileref_examination *launches, size_t launch_count);

// ---- A proposal: a contract that the user might declare. It changes no verdict.

struct tileref_proposal_options {
    const struct tileref_study_options *function; // as the study was opened with
    const struct tileref_sizes *calls; // every launch of the tests, and of variants that passed
    size_t call_count;
    const char *const *survivors; // the ids of those that no test or variant killed
    size_t survivor_count;
    bool has_tried_views; // a variant gave the wrapper arrays that are not contiguous
    const struct tileref_sizes *failed_calls; // of variants on which the original was wrong
    size_t failed_count;
};

struct tileref_texts {
    const char *const *items;
    size_t count;
};

// It owns its strings. All are empty if there is nothing to propose.
struct tileref_proposal {
    struct tileref_texts requirements; // each held in every call
    struct tileref_texts proved;       // the survivors that are equivalent once those are declared
    struct tileref_texts readonly;     // arrays that the original only reads
    struct tileref_texts trapped;      // the survivors that were seen to change one of those
};

// The study's kernels must still be open, and declared. The function's `proof_seconds` limits the
// search, and what is returned then is true but may be longer.
struct tileref_proposal *tileref_study_propose(const struct tileref_study *study,
                                               const struct tileref_proposal_options *options);
void tileref_proposal_destroy(struct tileref_proposal *proposal);

// ---- A schedule: it judges the live sites of several studies, in place of the four calls above.
// Each of the caller's workers asks it for a job, runs that test, and records the result. It
// decides the order, the controls that make a failure a kill, and when to stop.

struct tileref_schedule;

// That a test launches a kernel of a study. The first three are indices, as they were given.
struct tileref_use {
    size_t study;
    size_t test;
    size_t kernel;
    size_t launches;
    uint64_t bytes; // of the arrays in all the test's launches
    double seconds; // that the whole test takes
};

// One run of a test. Every launch of the study's function goes to tileref_kernel_substitute.
struct tileref_job {
    size_t study;
    size_t test;
    const char *site; // NULL for a control, which runs the original; the string is the study's
    bool examines;
    bool needs_new_worker; // the last one may have been damaged
    double seconds;        // after which the run has hung
    double budget; // the seconds after which to give it up and record nothing; may be infinite
};

// What the launches of one job showed. It starts as zeros, and may be copied between processes.
struct tileref_log {
    bool is_device_lost; // CUDA has ended for this process
    uint64_t opaque[TILEREF_LOG_WORDS];
};

struct tileref_result {
    bool passed;
    const char *failure; // why the test failed, or NULL
    const char *trouble; // why the run says nothing, or NULL
    bool is_worker_lost;
    struct tileref_log log;
};

// The studies must outlast it. `budget` is in seconds from now, or 0 for no limit.
struct tileref_schedule *tileref_schedule_create(struct tileref_study *const *studies,
                                                 size_t study_count, const struct tileref_use *uses,
                                                 size_t use_count, size_t workers, double budget);
void tileref_schedule_destroy(struct tileref_schedule *schedule);

// Returns false once there is no more work for that worker.
bool tileref_schedule_next(struct tileref_schedule *schedule, size_t worker,
                           struct tileref_job *job);
void tileref_schedule_record(struct tileref_schedule *schedule, size_t worker,
                             const struct tileref_result *result);

// More about the job that a worker was last given.
struct tileref_terms {
    bool poisons; // uninitialised arrays hold poison, not the zeros of the ordinary run
    // Once the mutant has run, the test has hung if it passes either of these.
    size_t most_launches;   // of any kernel
    double host_seconds;    // outside launches
    struct tileref_log log; // to start from, in place of zeros, if the job is to use schemata
};

struct tileref_terms tileref_schedule_terms(const struct tileref_schedule *schedule, size_t worker);
// Says that the caller heeds `poisons`. A mutant that passes every test is then tried under poison.
void tileref_schedule_allow_poison(struct tileref_schedule *schedule);
// Every mutant then runs from a cubin of its own, even if the cache has a schema that holds it.
void tileref_schedule_forbid_schemata(struct tileref_schedule *schedule);

// What only the caller can see of a run.
enum tileref_event {
    TILEREF_OTHER_BYTES, // a launch's digest is not the ordinary run's; the result's `trouble` says
                         // so
    TILEREF_HUNG,        // it was ended by the terms; the result's `failure` says how
};

void tileref_log_note(struct tileref_log *log, enum tileref_event event);

// Before the first job: takes from the folder `cache` what tests said before, and keeps there what
// they say now. `keys` has a text for each test of each study, in their order. It must change with
// all that bears on that test but the mutant: its code and data, the kernels that it launches, and
// the build of this library. `device` may be NULL.
void tileref_schedule_use_cache(struct tileref_schedule *schedule, const char *cache,
                                const struct tileref_device *device, const char *const *keys);
// Keeps nothing more, since the keys may no longer be true.
void tileref_schedule_freeze_cache(struct tileref_schedule *schedule);

// Counts of the live sites.
struct tileref_progress {
    size_t total;
    size_t done;
    // Among those that are done:
    size_t recalled; // wholly from the cache
    size_t detected;
    size_t survived;
};

struct tileref_progress tileref_schedule_progress(const struct tileref_schedule *schedule);
// The live sites that have no verdict yet.
size_t tileref_schedule_remaining(const struct tileref_schedule *schedule);
// Why the test of that name was found unreliable and left out, or NULL.
const char *tileref_schedule_complaint(const struct tileref_schedule *schedule, const char *test);

// As tileref_kernel_run, for a job's `site` and `examines`. It adds to the log even if it fails.
bool tileref_kernel_substitute(struct tileref_kernel *kernel, const char *site, bool examines,
                               const struct tileref_launch *launch, struct tileref_log *log,
                               struct tileref_outcome *outcome, struct tileref_error *error);

// ---- Replays. A mutant that leaves the same bytes as the original in every launch of a test
// passes that test, so one run with the original can speak for many. Such a job is a control whose
// launches go to tileref_kernel_replay. The caller must compare their digests under poison too.

// Before the first job. Says that a worker which gets no job while the schedule is busy asks again
// once another's result is recorded. Tests with large launches then take turns, to save memory.
void tileref_schedule_allow_waiting(struct tileref_schedule *schedule);
// Whether a job is out, and there is time left.
bool tileref_schedule_is_busy(const struct tileref_schedule *schedule);
// Before the first job. It allows waiting too.
void tileref_schedule_allow_replays(struct tileref_schedule *schedule);

// Gives a site and a log for each mutant that the worker's job replays, and returns their number,
// which is 0 for any other job. Both arrays must have room for TILEREF_MAX_REPLAYS.
size_t tileref_schedule_replays(const struct tileref_schedule *schedule, size_t worker,
                                const char **sites, struct tileref_log *logs);
// As tileref_kernel_substitute of the original, but each of those mutants runs on a copy first.
bool tileref_kernel_replay(struct tileref_kernel *kernel, struct tileref_log *replays, size_t count,
                           bool examines, const struct tileref_launch *launch,
                           struct tileref_log *log, struct tileref_outcome *outcome,
                           struct tileref_error *error);
// As tileref_schedule_record, with all those logs.
void tileref_schedule_record_replays(struct tileref_schedule *schedule, size_t worker,
                                     const struct tileref_result *result,
                                     const struct tileref_log *replays, size_t count);

// ---- A precompiler: threads that compile kernels' mutants into schemata, many to a cubin, while
// the caller does other work. Workers whose device has the same cache find them there. Any thread
// may call these functions.

struct tileref_precompiler;

// It compiles for that device, and keeps the cubins under `cache`.
struct tileref_precompiler *tileref_precompiler_open(const struct tileref_device *device,
                                                     const char *cache, int threads,
                                                     struct tileref_error *error);
// Gives up what is under way. Call it before the kernels are closed.
void tileref_precompiler_close(struct tileref_precompiler *precompiler);

// The original is compiled at once. With `speculates` so are all its mutants, unless the cache had
// the original. Otherwise they wait for a schedule.
void tileref_precompiler_add(struct tileref_precompiler *precompiler,
                             const struct tileref_kernel *kernel, bool speculates);
// From now on it compiles only the mutants that the schedule has yet to judge. Call it again now
// and then, and not while another thread uses the schedule.
void tileref_precompiler_follow(struct tileref_precompiler *precompiler,
                                const struct tileref_schedule *schedule);
// Puts that mutant first, and waits up to `seconds` for it, or for the original if `site` is NULL.
// Returns whether it is done with it; what failed is left for the worker to compile.
bool tileref_precompiler_wait(struct tileref_precompiler *precompiler,
                              const struct tileref_kernel *kernel, const char *site,
                              double seconds);

// ---- An audit: once the schedule is done, the caller varies its tests in search of ones that kill
// the survivors, and says what it found.

// Whether the site's mutant has passed every test, and no waiver covers it.
bool tileref_study_survives(const struct tileref_study *study, size_t site);

// Starts a log for tileref_kernel_replay, where that examines. Only the interpreter then runs the
// mutant, unless the launch is on a GPU and too large for it.
void tileref_log_open(struct tileref_log *log, const char *site);

// What the launches of one run of a test showed.
struct tileref_sighting {
    size_t launches; // that tileref_kernel_substitute made with the mutant, or in a control
    // Of those that were examined:
    bool may_fail;    // the mutant did not finish, or changed memory by more than rounding
    const char *trap; // the name of harm that it did and that would trap it, or NULL
    bool original_harms;
};

struct tileref_sighting tileref_log_read(const struct tileref_log *log);

// As tileref_inspector_try, but earlier launches do not count against its limit. Returns a line for
// each defect, with its kind and place, which the caller must free; or NULL on an error.
char *tileref_kernel_vet(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                         struct tileref_error *error);

struct tileref_remedy {
    const char *text;
    const char *file; // with the line and the column, the finding's place; may be NULL
    int line;
    int column;
    bool is_verified;    // with it, the original passed and this mutant failed
    bool is_requirement; // it declares what every launch keeps to, so that the mutant has a proof
};

// Survivors whose remedies have the same text share a finding.
void tileref_study_remedy(struct tileref_study *study, size_t site,
                          const struct tileref_remedy *remedy);

// The root of the git repository that the folder is in, or else the folder. Release it with free().
char *tileref_repository_root(const char *folder);

// ---- Reports.

struct tileref_report_options {
    const char *folder;
    const struct tileref_device *device; // NULL if the interpreter ran every kernel
    bool is_partial;                     // something was left out, so nothing is certified
    bool is_interrupted;
    bool colour;
    double seconds;
};

struct tileref_summary {
    char *findings; // for a terminal; release it with free()
    bool is_clean;  // no survivor, stale waiver or work left undone
};

// Writes the files that tileref-mutate writes, with a case for each study and an input for each
// test. The summary is filled in even if that fails.
bool tileref_report(struct tileref_study *const *studies, size_t count,
                    const struct tileref_report_options *options, struct tileref_summary *summary,
                    struct tileref_error *error);

// A kernel, test or file that was not judged. Neither string may be NULL.
struct tileref_omission {
    const char *name;
    const char *cause;
    bool fails; // the summary is then not clean
};

// As tileref_report, and every report lists the omissions. With any, nothing is certified. With no
// study the reports are still written, and the summary is not clean. `settings` are those that the
// studies were opened with, or NULL.
// Every report starts with the defects of `inspector`, which may be NULL.
bool tileref_report_omitting(struct tileref_study *const *studies, size_t count,
                             const struct tileref_omission *omissions, size_t omission_count,
                             const struct tileref_settings *settings,
                             const struct tileref_inspector *inspector,
                             const struct tileref_report_options *options,
                             struct tileref_summary *summary, struct tileref_error *error);

// The defects alone, for a run that mutates nothing. Its findings are empty if there are none.
struct tileref_summary tileref_inspector_summary(const struct tileref_inspector *inspector,
                                                 bool colour);

// Removes the reports of an earlier run, and no other file. Call it when a run starts, so that they
// cannot pass for this run's if it fails. The folder need not exist. It spares the baseline of
// `settings`, which may be NULL.
bool tileref_report_clear(const char *folder, const struct tileref_settings *settings,
                          struct tileref_error *error);

#ifdef __cplusplus
}
#endif

#endif
