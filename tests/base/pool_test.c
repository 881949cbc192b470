#include "base/pool.h"
#include "tests/support/unit.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    SIDE = 40,
};

struct grid {
    struct pool *pool;
    int visits[SIDE][SIDE];
    atomic_int unfinished_rows;
};

static void visit_cell(void *row, size_t index) {
    ((int *)row)[index]++;
}

static void visit_row(void *context, size_t index) {
    struct grid *grid = context;
    pool_for(grid->pool, SIDE, visit_cell, grid->visits[index]);
    for (size_t i = 0; i < SIDE; i++) {
        grid->unfinished_rows += grid->visits[index][i] != 1;
    }
}

static void nested_loops_run_each_iteration_once_before_they_return(void **state) {
    (void)state;
    for (int threads = 0; threads <= 5; threads++) {
        struct grid grid = {.pool = threads ? pool_create(threads) : NULL};
        pool_for(grid.pool, 0, visit_row, &grid);
        pool_for(grid.pool, SIDE, visit_row, &grid);
        assert_int_equal(grid.unfinished_rows, 0);
        for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
            assert_int_equal(grid.visits[i / SIDE][i % SIDE], 1);
        }
        pool_destroy(grid.pool);
    }
}

static void meet(void *barrier, size_t index) {
    (void)index;
    pthread_barrier_wait(barrier);
}

// No task ends until all three have started, so a pool that runs fewer at once hangs.
static void a_pool_runs_as_many_tasks_at_once_as_it_has_threads(void **state) {
    (void)state;
    pthread_barrier_t barrier;
    assert_int_equal(pthread_barrier_init(&barrier, NULL, 3), 0);
    struct pool *pool = pool_create(3);
    pool_for(pool, 3, meet, &barrier);
    pool_destroy(pool);
    assert_int_equal(pthread_barrier_destroy(&barrier), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_run_each_iteration_once_before_they_return),
        cmocka_unit_test(a_pool_runs_as_many_tasks_at_once_as_it_has_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
