// A study: the specialisations of one source function, their mutants merged by source site,
// and what the caller's tests made of each.
#ifndef TILEREF_STUDY_H
#define TILEREF_STUDY_H

#include "kernel.h"
#include "settings.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
