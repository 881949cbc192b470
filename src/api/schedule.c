// The functions of the engine's schedule whose arguments need translating.
#include "api/objects.h"
#include "base/heap.h"

#include <stdlib.h>
#include <tileref/version.h>

struct tileref_schedule *tileref_schedule_create(struct tileref_study *const *studies,
                                                 size_t study_count, const struct tileref_use *uses,
                                                 size_t use_count, size_t workers, double budget) {
    struct table **tables = heap_alloc(study_count, sizeof(struct table *));
    for (size_t i = 0; i < study_count; i++) {
        tables[i] = &studies[i]->table;
    }
    struct tileref_schedule *schedule =
        schedule_create(tables, study_count, uses, use_count, workers, budget);
    free(tables);
    return schedule;
}

void tileref_schedule_use_cache(struct tileref_schedule *schedule, const char *cache,
                                const struct tileref_device *device, const char *const *keys) {
    struct hash machine = hash_text(TILEREF_VERSION);
    hash_add_word(&machine, sizeof(struct launch_log));
    if (device) {
        hash_add_string(&machine, device->gpu.description.gpu);
        hash_add_string(&machine, device->gpu.description.driver);
        hash_add_string(&machine, device->gpu.description.compiler);
    }
    schedule_use_cache(schedule, cache, machine, keys);
}

struct tileref_terms tileref_schedule_terms(const struct tileref_schedule *schedule,
                                            size_t worker) {
    struct tileref_terms terms = schedule_terms(schedule, worker);
    struct launch_log log = schedule_start_log(schedule, worker);
    memcpy(terms.log.opaque, &log, sizeof log);
    return terms;
}

void tileref_log_note(struct tileref_log *log, enum tileref_event event) {
    struct launch_log own;
    memcpy(&own, log->opaque, sizeof own);
    own.differs |= event == TILEREF_OTHER_BYTES;
    own.has_hung |= event == TILEREF_HUNG;
    memcpy(log->opaque, &own, sizeof own);
}

void tileref_schedule_record(struct tileref_schedule *schedule, size_t worker,
                             const struct tileref_result *result) {
    struct launch_log log;
    memcpy(&log, result->log.opaque, sizeof log);
    schedule_record(schedule, worker, result, &log);
}
