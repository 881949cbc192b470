#include "engine/schedule/memo.h"

#include "base/store.h"
#include "engine/schedule/controls.h"
#include "engine/schedule/task.h"

// A key covers the build of the library, so the layout may change freely. The evidence follows it.
struct entry {
    enum finding finding;
    bool needed_poison;
    bool ignores_poison;
    int line; // of the mutant, since the evidence of a race names a line
    struct launch_log log;
};

static void put(const struct tileref_schedule *schedule, struct hash key, const void *bytes,
                size_t size) {
    struct error ignored; // a failing disk costs only time
    store_put(schedule->is_cache_frozen ? NULL : schedule->cache, key, bytes, size, &ignored);
}

static bool get(const struct tileref_schedule *schedule, struct hash key, void *head, size_t size,
                struct buffer *bytes) {
    bool is_found = store_get(schedule->cache, key, bytes) && bytes->size >= size;
    if (is_found) {
        memcpy(head, bytes->data, size);
    }
    return is_found;
}

void memo_open_judge(struct tileref_schedule *schedule, struct suite *suite, struct judge *judge,
                     struct hash test) {
    struct buffer bytes = {0};
    get(schedule, test, &judge->lapses, sizeof judge->lapses, &bytes);
    buffer_free(&bytes);
    judge->test_key = judge->key = test;
    hash_add_word(&judge->key, judge->lapses);
    struct launch_log log;
    if (get(schedule, judge->key, &log, sizeof log, &bytes)) {
        controls_note_original(suite->table, judge, &log);
    }
    buffer_free(&bytes);
}

void memo_keep_control(const struct tileref_schedule *schedule, const struct judge *judge,
                       const struct launch_log *log) {
    put(schedule, judge->key, log, sizeof *log);
}

void memo_forget_test(const struct tileref_schedule *schedule, const char *test) {
    struct error ignored;
    for (size_t t = 0; t < schedule->suite_count; t++) {
        const struct suite *suite = &schedule->suites[t];
        for (size_t i = 0; i < suite->table->result->inputs.count; i++) {
            uint64_t lapses = suite->judges[i].lapses + 1;
            if (strcmp(suite->judges[i].name, test) == 0) {
                store_put(schedule->cache, suite->judges[i].test_key, &lapses, sizeof lapses,
                          &ignored);
            }
        }
    }
}

// The specialisations are numbered in the order in which a run meets them, so theirs is a sum.
// Two of them may have the same code, and then only the id tells their mutants apart.
struct hash memo_key(const struct task *task, const struct judge *judge) {
    struct hash members = {0};
    for (size_t k = 0; k < task->suite->table->specialisations.count; k++) {
        if (judge->launches[k] && task->row->members[k]) {
            members.high += task->row->hashes[k].high;
            members.low += task->row->hashes[k].low;
        }
    }
    struct hash key = judge->key;
    hash_add(&key, members);
    hash_add_string(&key, task->row->record.id);
    hash_add_word(&key, task_is_in_second_round(task));
    hash_add_word(&key, task_is_in_second_round(task) && task_may_examine(task));
    return key;
}

void memo_keep(const struct tileref_schedule *schedule, const struct task *task,
               const struct launch_log *examination) {
    const struct observations *seen = &task->row->facts.seen;
    size_t test = task->judge->use.test;
    struct entry entry = {seen->cells[test].finding, seen->needed_poison,
                          task->ignores_poison[test], task->row->record.place.line, *examination};
    struct buffer bytes = {0};
    buffer_append(&bytes, &entry, sizeof entry);
    buffer_text(&bytes, seen->evidence ? seen->evidence : "");
    put(schedule, task->key, bytes.data, bytes.size);
    buffer_free(&bytes);
}

bool memo_recall(const struct tileref_schedule *schedule, const struct task *task,
                 const struct judge *judge, bool only_kill) {
    struct observations *seen = &task->row->facts.seen;
    struct buffer bytes = {0};
    struct entry entry;
    bool is_known = get(schedule, memo_key(task, judge), &entry, sizeof entry, &bytes) &&
                    (!only_kill || finding_detects(entry.finding)) &&
                    (entry.line == task->row->record.place.line ||
                     !(entry.log.diagnosis.harm.kinds & 1U << HARM_RACE));
    if (is_known) {
        if (task_is_in_second_round(task)) {
            controls_note_original(task->suite->table, judge, &entry.log);
            observations_add_diagnosis(seen, judge->use.test, &entry.log.diagnosis);
        }
        observations_add_finding(seen, judge->use.test, entry.finding,
                                 buffer_string(&bytes) + sizeof entry);
        seen->needed_poison = entry.needed_poison;
        task->ignores_poison[judge->use.test] = entry.ignores_poison;
    }
    buffer_free(&bytes);
    return is_known;
}
