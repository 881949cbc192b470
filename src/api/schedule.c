// The engine's schedule, over studies.
#include "api/objects.h"
#include "base/heap.h"

#include <stdlib.h>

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

void tileref_schedule_destroy(struct tileref_schedule *schedule) {
    schedule_destroy(schedule);
}

bool tileref_schedule_next(struct tileref_schedule *schedule, size_t worker,
                           struct tileref_job *job) {
    return schedule_next(schedule, worker, job);
}

void tileref_schedule_record(struct tileref_schedule *schedule, size_t worker,
                             const struct tileref_result *result) {
    struct launch_log log;
    memcpy(&log, result->log.opaque, sizeof log);
    schedule_record(schedule, worker, result, &log);
}

size_t tileref_schedule_remaining(const struct tileref_schedule *schedule) {
    return schedule_remaining(schedule);
}

const char *tileref_schedule_complaint(const struct tileref_schedule *schedule, const char *test) {
    return schedule_complaint(schedule, test);
}
