// Settings: which mutants a run judges, and what lets it pass.
#ifndef TILEREF_SETTINGS_H
#define TILEREF_SETTINGS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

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

// Has the reports list a kernel that no test launches.
void tileref_settings_list_unlaunched(struct tileref_settings *settings, const char *name,
                                      const char *file, int line);

#ifdef __cplusplus
}
#endif

#endif
