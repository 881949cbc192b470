// The reports of a run.
#ifndef TILEREF_REPORT_H
#define TILEREF_REPORT_H

#include "inspector.h"
#include "study.h"

#ifdef __cplusplus
extern "C" {
#endif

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
