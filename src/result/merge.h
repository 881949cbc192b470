// The shards of one run, joined into the result that the whole run would have given.
#pragma once

#include "base/error.h"
#include "result/result.h"

// What a shard leaves in its folder for this.
#define MERGE_SHARD_FILE "shard.json"

struct merger {
    struct run_result whole; // points into the shards
    LIST(struct run_result) shards;
};

// Refuses a shard that is missing, repeated or of another run. Fills a zeroed merger, which the
// caller frees either way.
bool merge_folders(struct merger *merger, const char *const *folders, size_t count,
                   struct error *error);
void merge_free(struct merger *merger);
