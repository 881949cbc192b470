#include "engine/schedule/memo.h"

#include "base/store.h"
#include "engine/schedule/controls.h"
#include "engine/schedule/early.h"
#include "engine/schedule/task.h"

// A key covers the build of the library, so the layout may change freely. The evidence follows it.
struct entry {
    enum finding finding;
    bool needed_poison;
    bool ignores_poison;
    bool is_early;      // it is of the first round, and yet has the examination that ended the task
    bool needs_vetting; // if it is found under another key than that of all the code
    int line;           // of the mutant, since the evidence of a race names a line
    uint64_t intake;    // of its judge
    struct launch_log log;
};

// The other part of a key, where that is no task's.
static const struct hash of_control = {.low = 1};
static const struct hash of_intake = {.low = 2};

// A test that launches no other kernel has the same key for each reliance.
static bool is_distinct(const struct judge *judge, int reliance) {
    return !reliance || !hash_equal(judge->keys[reliance].test, judge->keys[reliance - 1].test);
}

static struct hash join(const struct judge *judge, int reliance, struct hash part) {
    struct hash key = judge->keys[reliance].test;
    hash_add_word(&key, judge->keys[reliance].lapses);
    hash_add(&key, part);
    return key;
}

static void put(const struct tileref_schedule *schedule, const struct judge *judge,
                enum reliance least, struct hash part, const void *bytes, size_t size) {
    struct error ignored; // a failing disk costs only time
    for (int i = 0; i <= (int)least && !schedule->is_cache_frozen; i++) {
        if (is_distinct(judge, i)) {
            store_put(schedule->cache, join(judge, i, part), bytes, size, &ignored);
        }
    }
}

static bool load(const struct tileref_schedule *schedule, struct hash key, void *head, size_t size,
                 struct buffer *bytes) {
    buffer_free(bytes);
    bool is_found = store_get(schedule->cache, key, bytes) && bytes->size >= size;
    if (is_found) {
        memcpy(head, bytes->data, size);
    }
    return is_found;
}

// Returns the reliance of the key that it was found under, or RELIANCE_COUNT.
static enum reliance get(const struct tileref_schedule *schedule, const struct judge *judge,
                         struct hash part, void *head, size_t size, struct buffer *bytes) {
    int i = 0;
    while (i < RELIANCE_COUNT &&
           !(is_distinct(judge, i) && load(schedule, join(judge, i, part), head, size, bytes))) {
        i++;
    }
    return (enum reliance)i;
}

void memo_open_judge(struct tileref_schedule *schedule, struct suite *suite, struct judge *judge,
                     const struct hash test[RELIANCE_COUNT]) {
    struct buffer bytes = {0};
    for (int i = 0; i < RELIANCE_COUNT; i++) {
        judge->keys[i].test = test[i];
        load(schedule, test[i], &judge->keys[i].lapses, sizeof judge->keys[i].lapses, &bytes);
    }
    judge->has_intake = load(schedule, join(judge, RELIES_ON_CODE, of_intake), &judge->intake,
                             sizeof judge->intake, &bytes);
    struct launch_log log;
    if (get(schedule, judge, of_control, &log, sizeof log, &bytes) != RELIANCE_COUNT) {
        controls_note_original(schedule, suite, judge, &log);
    }
    buffer_free(&bytes);
}

void memo_keep_control(const struct tileref_schedule *schedule, const struct judge *judge,
                       const struct launch_log *log) {
    put(schedule, judge, RELIES_ON_NONE, of_control, log, sizeof *log);
}

static void add_lapse(const struct tileref_schedule *schedule, const struct judge *judge) {
    struct error ignored;
    for (int i = 0; i < RELIANCE_COUNT; i++) {
        uint64_t lapses = judge->keys[i].lapses + 1;
        store_put(schedule->cache, judge->keys[i].test, &lapses, sizeof lapses, &ignored);
    }
}

void memo_forget_test(const struct tileref_schedule *schedule, const char *test) {
    for (size_t t = 0; t < schedule->suite_count; t++) {
        const struct suite *suite = &schedule->suites[t];
        for (size_t i = 0; i < suite->table->result->inputs.count; i++) {
            if (strcmp(suite->judges[i].name, test) == 0) {
                add_lapse(schedule, &suite->judges[i]);
            }
        }
    }
}

void memo_record_vetting(const struct tileref_schedule *schedule, struct judge *judge,
                         const struct tileref_result *result, const struct launch_log *log) {
    judge->is_vetted = true;
    if (result->passed && !result->failure && !result->trouble) {
        memo_note_intake(judge, log->intake);
        put(schedule, judge, RELIES_ON_CODE, of_intake, &judge->intake, sizeof judge->intake);
    }
}

// The specialisations are numbered in the order in which a run meets them, so theirs is a sum.
// Two of them may have the same code, and then only the id tells their mutants apart.
struct hash memo_key(const struct task *task, const struct judge *judge) {
    struct hash key = {0};
    for (size_t k = 0; k < task->suite->table->specialisations.count; k++) {
        if (judge->launches[k] && task->row->members[k]) {
            key.high += task->row->hashes[k].high;
            key.low += task->row->hashes[k].low;
        }
    }
    bool is_second = task_is_in_second_round(task) && !task->is_early;
    hash_add_string(&key, task->row->record.id);
    hash_add_word(&key, is_second);
    hash_add_word(&key, is_second && task_may_examine(task));
    return key;
}

void memo_keep(const struct tileref_schedule *schedule, const struct task *task,
               const struct launch_log *examination, enum reliance reliance) {
    const struct observations *seen = &task->row->facts.seen;
    if (task->is_early && !early_detects(task, seen->finding, &seen->diagnosis)) {
        return;
    }
    size_t test = task->judge->use.test;
    struct entry entry = {
        .finding = seen->cells[test].finding,
        .needed_poison = seen->needed_poison,
        .ignores_poison = task->ignores_poison[test] && !finding_detects(seen->finding),
        .is_early = task->is_early,
        .line = task->row->record.place.line,
        .intake = task->judge->intake,
        .log = *examination,
    };
    if (seen->needed_poison || task_needs_poison(schedule, task)) {
        entry.needs_vetting = true;
    } else if (task_is_in_second_round(task) && schedule->may_poison && !entry.ignores_poison) {
        reliance = RELIES_ON_CODE; // any kernel may be why the test fails under poison
    } else {
        entry.needs_vetting = entry.ignores_poison && (entry.intake || !task->judge->has_intake);
    }
    reliance = entry.needs_vetting && !task->judge->has_intake ? RELIES_ON_CODE : reliance;
    struct buffer bytes = {0};
    buffer_append(&bytes, &entry, sizeof entry);
    buffer_text(&bytes, seen->evidence ? seen->evidence : "");
    put(schedule, task->judge, reliance, task->key, bytes.data, bytes.size);
    buffer_free(&bytes);
}

// Whether an entry that was found under that key still says the truth. It may ask for a vetting.
static bool holds(const struct task *task, const struct entry *entry, enum reliance key) {
    struct judge *judge = task->judge;
    if (entry->needs_vetting && key != RELIES_ON_CODE &&
        !(judge->has_intake && judge->intake == entry->intake)) {
        judge->needs_vetting = true;
        return false;
    }
    return entry->line == task->row->record.place.line ||
           !(entry->log.diagnosis.harm.kinds & 1U << HARM_RACE);
}

static void take(struct tileref_schedule *schedule, struct task *task, const struct entry *entry,
                 const char *evidence, bool ends_early) {
    struct observations *seen = &task->row->facts.seen;
    struct judge *judge = task->judge;
    if (task_is_in_second_round(task) || ends_early) {
        controls_note_original(schedule, task->suite, judge, &entry->log);
        observations_add_diagnosis(seen, judge->use.test, &entry->log.diagnosis);
    }
    observations_add_finding(seen, judge->use.test, entry->finding, evidence);
    seen->needed_poison = entry->needed_poison;
    task->ignores_poison[judge->use.test] = entry->ignores_poison;
    if (ends_early) {
        early_conclude(schedule, task);
    }
}

bool memo_recall(struct tileref_schedule *schedule, struct task *task, bool only_detection) {
    struct buffer bytes = {0};
    struct entry entry;
    enum reliance key =
        get(schedule, task->judge, memo_key(task, task->judge), &entry, sizeof entry, &bytes);
    bool is_known = key != RELIANCE_COUNT && holds(task, &entry, key);
    bool ends_early = is_known && only_detection && entry.is_early &&
                      !task->suite->table->has_defect &&
                      early_detects(task, entry.finding, &entry.log.diagnosis);
    is_known = is_known && (!only_detection || ends_early || finding_detects(entry.finding));
    if (is_known) {
        take(schedule, task, &entry, buffer_string(&bytes) + sizeof entry, ends_early);
    }
    buffer_free(&bytes);
    return is_known;
}
