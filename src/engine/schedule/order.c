#include "engine/schedule/order.h"

#include "base/die.h"

#include <math.h>
#include <stdlib.h>

enum {
    // The first cohorts of all the tables have about so many tasks, and later ones twice the last.
    FIRST_COHORTS = 64,
    LEAST_COHORT = 2,
    MOST_COHORT = 128,
};

static int compare(double a, double b, const void *first, const void *second) {
    return a != b ? (a > b) - (a < b) : (first > second) - (first < second);
}

static int by_size(const void *first, const void *second) {
    const struct judge *a = *(struct judge *const *)first;
    const struct judge *b = *(struct judge *const *)second;
    return compare((double)a->use.bytes, (double)b->use.bytes, a, b);
}

static int by_cost(const void *first, const void *second) {
    const struct judge *a = *(struct judge *const *)first;
    const struct judge *b = *(struct judge *const *)second;
    return a->cost == b->cost ? by_size(first, second) : compare(a->cost, b->cost, a, b);
}

// The cases of one test function miss much the same faults. So its second cheapest counts double,
// its third treble, and other functions get an early turn.
static void order_by_cost(struct judge **judges, size_t count) {
    struct map cases = {0};
    qsort(judges, count, sizeof(struct judge *), by_cost);
    for (size_t i = 0; i < count; i++) {
        uint64_t function = hash_bytes(judges[i]->name, strcspn(judges[i]->name, "[")).low;
        uint64_t earlier = 0;
        map_find(&cases, function, &earlier);
        map_put(&cases, function, earlier + 1);
        judges[i]->cost *= (double)(earlier + 1);
    }
    qsort(judges, count, sizeof(struct judge *), by_cost);
    map_free(&cases);
}

static int by_turn(const void *first, const void *second) {
    const struct task *a = *(struct task *const *)first;
    const struct task *b = *(struct task *const *)second;
    return a->cohort != b->cohort || a->suite != b->suite
               ? compare((double)a->cohort, (double)b->cohort, a->suite, b->suite)
               : compare((double)a->turn, (double)b->turn, a, b);
}

static void add_judges(struct arena *arena, struct suite *suite, size_t index,
                       const struct tileref_use *uses, size_t use_count) {
    const struct table *table = suite->table;
    size_t count = table->result->inputs.count;
    suite->judges = ARENA_NEW(arena, struct judge, count + 1);
    suite->cheapest_first = ARENA_NEW(arena, struct judge *, count + 1);
    suite->smallest_first = ARENA_NEW(arena, struct judge *, count + 1);
    for (size_t i = 0; i < count; i++) {
        suite->judges[i] =
            (struct judge){table->result->inputs.items[i].name,
                           {index, .test = i},
                           .launches = ARENA_NEW(arena, bool, table->specialisations.count)};
        suite->cheapest_first[i] = suite->smallest_first[i] = &suite->judges[i];
    }
    for (const struct tileref_use *use = uses; use < uses + use_count; use++) {
        if (use->study == index) {
            REQUIRE(use->test < count && use->kernel < table->specialisations.count);
            struct judge *judge = &suite->judges[use->test];
            judge->launches[use->kernel] = true;
            judge->use.launches += use->launches;
            judge->use.bytes = use->bytes;
            judge->use.seconds = use->seconds;
            judge->cost = fmax(use->seconds, 0);
        }
    }
    for (size_t i = 0; i < count; i++) {
        suite->seconds += suite->judges[i].use.seconds;
    }
    order_by_cost(suite->cheapest_first, count);
    qsort(suite->smallest_first, count, sizeof(struct judge *), by_size);
}

static void count_all_launches(struct tileref_schedule *schedule) {
    struct map totals = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t t = 0; t < schedule->suite_count; t++) {
            for (size_t i = 0; i < schedule->suites[t].table->result->inputs.count; i++) {
                struct judge *judge = &schedule->suites[t].judges[i];
                uint64_t test = hash_text(judge->name).low;
                uint64_t total = 0;
                map_find(&totals, test, &total);
                map_put(&totals, test, pass ? total : total + judge->use.launches);
                judge->all_launches = total;
            }
        }
    }
    map_free(&totals);
}

// So that a short budget is well spent, each turn goes to a mutant whose line and class of fault
// have had the fewest, and among those to a fault that people make. Kernels take turns too.
static void add_tasks(struct tileref_schedule *schedule, struct suite *suite) {
    struct candidate {
        struct row *row;
        int line;
        const char *class_name;
        size_t shared; // with those that have had their turn
    };
    LIST(struct candidate) left = {0};
    LIST_EACH (row, suite->table->rows) {
        if (row_is_live(row)) {
            LIST_PUSH(left,
                      (struct candidate){row, row->record.place.line, row->mutator->class_name, 0});
        }
    }
    for (size_t turn = 0; left.count; turn++) {
        struct candidate *best = left.items;
        LIST_EACH (each, left) {
            bool is_better = each->shared != best->shared
                                 ? each->shared < best->shared
                                 : each->row->mutator->rank > best->row->mutator->rank;
            best = is_better ? each : best;
        }
        struct candidate taken = *best;
        memmove(best, best + 1, (size_t)(left.items + --left.count - best) * sizeof *best);
        struct task task = {suite, taken.row, turn, .cohort = turn};
        struct task *kept = arena_copy(&schedule->arena, &task, sizeof task);
        LIST_ADD(&schedule->arena, schedule->tasks, kept);
        LIST_ADD(&schedule->arena, suite->tasks, kept);
        LIST_EACH (each, left) {
            each->shared +=
                (each->line == taken.line) + (strcmp(each->class_name, taken.class_name) == 0);
        }
    }
    free(left.items);
}

void order_work(struct tileref_schedule *schedule, struct table *const *tables,
                const struct tileref_use *uses, size_t use_count) {
    schedule->suites = ARENA_NEW(&schedule->arena, struct suite, schedule->suite_count);
    for (size_t t = 0; t < schedule->suite_count; t++) {
        struct suite *suite = &schedule->suites[t];
        suite->table = tables[t];
        add_judges(&schedule->arena, suite, t, uses, use_count);
        add_tasks(schedule, suite);
    }
    LIST_SORT(schedule->tasks, by_turn);
    count_all_launches(schedule);
}

void order_cohorts(struct tileref_schedule *schedule) {
    struct task **open = schedule->tasks.items + schedule->recalled;
    size_t count = schedule->tasks.count - schedule->recalled;
    struct cohort {
        size_t first;
        size_t size;
        size_t taken; // of its table's open tasks, in all its cohorts
    } *latest = ARENA_NEW(&schedule->arena, struct cohort, schedule->suite_count + 1);
    for (size_t i = 0; i < count; i++) {
        struct cohort *cohort = &latest[open[i]->suite - schedule->suites];
        if (cohort->taken == cohort->first + cohort->size) {
            size_t size = cohort->size ? 2 * cohort->size : FIRST_COHORTS / schedule->suite_count;
            cohort->first = cohort->taken;
            cohort->size = size < LEAST_COHORT  ? LEAST_COHORT
                           : size > MOST_COHORT ? MOST_COHORT
                                                : size;
        }
        open[i]->cohort = cohort->first;
        cohort->taken++;
    }
    if (count) {
        qsort(open, count, sizeof(struct task *), by_turn);
    }
}
