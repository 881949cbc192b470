// What a run of studies is to judge, and what lets it pass: the program's options, for a library.
#pragma once

#include "base/json.h"
#include "engine/options.h"
#include "result/result.h"
#include "source/waiver.h"

struct tileref_settings {
    struct arena arena;
    struct selection selection; // with no mutators, which are the kernels'
    struct shard shard;
    waiver_list waivers;
    remark_list never_launched;
    json_t *baseline;
    name_list inputs; // the baseline's file, which may lie among the old reports
    const double *min_score;
    bool is_verbose;
    const char *working_folder; // as a run's result has these two
    name_list command;
    struct hash work;  // of what else the caller says that all shards must share
    const char *cache; // as a table has these two
    struct hash tool;
    atomic_bool is_stopped;
};

// `name` is that of the program's option, without its dashes.
bool settings_set(struct tileref_settings *settings, const char *name, const char *value,
                  struct error *error);
void settings_free(struct tileref_settings *settings);
