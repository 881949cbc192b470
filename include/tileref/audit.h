// An audit: once the schedule is done, the caller varies its tests in search of ones that kill
// the survivors, and says what it found.
#ifndef TILEREF_AUDIT_H
#define TILEREF_AUDIT_H

#include "contract.h"
#include "inspector.h"
#include "schedule.h"

#ifdef __cplusplus
extern "C" {
#endif

// Whether the site's mutant has passed every test, and no waiver covers it.
bool tileref_study_survives(const struct tileref_study *study, size_t site);

// Whether it is equivalent by a proof that holds only for the tests' constants.
bool tileref_study_leans_on_constants(const struct tileref_study *study, size_t site);
// Makes such a mutant a survivor, once a variant with other constants has killed it.
void tileref_study_revive(struct tileref_study *study, size_t site);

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

// While this is on, the interpreter makes and examines small launches on a GPU's arrays, and
// nothing is compiled for them. A search is then quick, but what it finds has yet to be confirmed.
void tileref_kernel_spare_device(struct tileref_kernel *kernel, bool spares);

struct tileref_effort {
    uint64_t trips; // of loops, the most that one block made
    double lanes;   // that the whole launch takes the interpreter; an estimate unless all of it ran
};

// As tileref_inspector_try, but the kernel's earlier launches do not count against its limit.
bool tileref_inspector_vet(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_effort *effort, struct tileref_error *error);
// The same with an inspector of its own. Returns a line for each defect, with its kind and place,
// which the caller must free; or NULL on an error.
char *tileref_kernel_vet(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                         struct tileref_error *error);

// The unit in the last place of 1, in the coarsest type that the kernel's matrix products take. It
// is 0 if there are none of floats.
double tileref_kernel_product_precision(const struct tileref_kernel *kernel);
// Whether it rounds floats to whole numbers, or to 8 bits or fewer. The least error before that may
// then move a result by a whole step.
bool tileref_kernel_quantises(const struct tileref_kernel *kernel);
// Finds the last op that writes the array of that name. Returns its file, which the caller must
// free, or NULL if no op with a known place does.
char *tileref_kernel_find_store(const struct tileref_kernel *kernel, const char *array, int *line,
                                int *column);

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
    // Of variants that ended in another error, as when the front end refuses a tile's extent.
    const struct tileref_sizes *refused_calls;
    size_t refused_count;
    const char *const *literals; // the scalars that every launch's source gives as a literal
    size_t literal_count;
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

#ifdef __cplusplus
}
#endif

#endif
