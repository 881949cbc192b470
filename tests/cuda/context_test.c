// The library beside a caller that uses CUDA itself, on the doubles with two GPUs.
#include "tests/support/unit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tileref/tileref.h>

#define SAXPY SOURCE_ROOT "/examples/cutile/saxpy.tileirbc"

static struct {
    int (*retain)(void **context, int device);
    int (*get)(void **context);
    int (*set)(void *context);
    void (*move_to_second_gpu)(void *start, size_t size);
} cuda;

static void find(void *member, const char *symbol) {
    void *function = dlsym(dlopen(DOUBLES "/libcuda.so", RTLD_NOW), symbol);
    memcpy(member, &function, sizeof function);
}

static void *current_context(void) {
    void *context = NULL;
    cuda.get(&context);
    return context;
}

// y += 2 * x, on the second GPU.
struct saxpy {
    _Alignas(16) float memory[2][4];
    struct tileref_argument arguments[3];
    struct tileref_launch launch;
    struct tileref_kernel *kernel;
    struct tileref_error error;
    struct tileref_outcome outcome;
};

static void open_saxpy(struct saxpy *saxpy) {
    *saxpy = (struct saxpy){.memory = {{1, 2, 3, 4}, {10, 20, 30, 40}}};
    for (int i = 0; i < 2; i++) {
        saxpy->arguments[i] = (struct tileref_argument){
            TILEREF_ARRAY, i ? "y" : "x", "f32",         (uintptr_t)saxpy->memory[i],
            .rank = 1,     .shape = {4},  .strides = {1}};
    }
    saxpy->arguments[2] =
        (struct tileref_argument){.name = "alpha", .type = "f32", .value = 0x40000000};
    saxpy->launch = (struct tileref_launch){
        {1, 1, 1}, saxpy->arguments, 3, tileref_device_open(1, NULL, &saxpy->error)};
    assert_non_null(saxpy->launch.device);
    saxpy->kernel = tileref_kernel_open(&(struct tileref_kernel_options){.path = SAXPY},
                                        &saxpy->launch, &saxpy->error);
    assert_non_null(saxpy->kernel);
}

static bool run(struct saxpy *saxpy) {
    return tileref_kernel_run(saxpy->kernel, NULL, &saxpy->launch, &saxpy->outcome, &saxpy->error);
}

static void close_saxpy(struct saxpy *saxpy) {
    tileref_kernel_close(saxpy->kernel);
    tileref_device_close(saxpy->launch.device);
}

static void every_call_leaves_the_context_that_it_found(void **state) {
    (void)state;
    void *contexts[3] = {NULL};
    cuda.retain(&contexts[1], 0);
    cuda.retain(&contexts[2], 1);
    for (int i = 0; i < 3; i++) {
        struct saxpy saxpy;
        struct tileref_examination examination;
        cuda.set(contexts[i]);
        open_saxpy(&saxpy);
        assert_true(run(&saxpy) && saxpy.memory[1][3] == 48);
        assert_ptr_equal(current_context(), contexts[i]);
        assert_true(
            tileref_kernel_examine(saxpy.kernel, NULL, &saxpy.launch, &examination, &saxpy.error));
        assert_ptr_equal(current_context(), contexts[i]);
        assert_true(
            tileref_kernel_save(saxpy.kernel, &saxpy.launch, unit_folder(), "k", &saxpy.error));
        assert_ptr_equal(current_context(), contexts[i]);
        close_saxpy(&saxpy);
        assert_ptr_equal(current_context(), contexts[i]);
    }
}

// Returns the caller's own context, which is current.
static void *open_beside_first_gpu(struct saxpy *saxpy) {
    void *context = NULL;
    cuda.retain(&context, 0);
    cuda.set(context);
    open_saxpy(saxpy);
    return context;
}

// Returns the context that the thread is left with.
static void *run_on_thread(void *saxpy) {
    run(saxpy);
    return current_context();
}

static void another_thread_may_run_and_keeps_having_none(void **state) {
    (void)state;
    struct saxpy saxpy;
    void *context = open_beside_first_gpu(&saxpy);
    assert_true(run(&saxpy));
    pthread_t thread;
    pthread_create(&thread, NULL, run_on_thread, &saxpy);
    pthread_join(thread, &context);
    assert_null(context);
    assert_true(saxpy.memory[1][3] == 56);
    close_saxpy(&saxpy);
}

static void a_failure_leaves_the_context_too(void **state) {
    (void)state;
    struct saxpy saxpy;
    void *context = open_beside_first_gpu(&saxpy);
    setenv("DOUBLE_TROUBLE", "out-of-memory", true);
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_false(run(&saxpy));
        assert_contains(saxpy.error.message, "out of memory");
        assert_ptr_equal(current_context(), context);
    }
    unsetenv("DOUBLE_TROUBLE");
    close_saxpy(&saxpy);
    assert_ptr_equal(current_context(), context);
}

static void an_address_tells_its_gpu(void **state) {
    (void)state;
    char memory[2][16] = {0};
    struct tileref_error error;
    cuda.move_to_second_gpu(memory[1], sizeof memory[1]);
    for (int i = 0, ordinal = -1; i < 2; i++) {
        assert_true(tileref_device_of((uintptr_t)&memory[i][5], &ordinal, &error));
        assert_int_equal(ordinal, i);
    }
    assert_false(tileref_device_of(16, &(int){0}, &error));
    assert_string_equal(error.message, "the address 0x10 is in no GPU's memory");
}

int main(void) {
    setenv("TILEREF_TILEIRAS", DOUBLES "/tileiras", true);
    setenv("TILEREF_LIBCUDA", DOUBLES "/libcuda.so", true);
    setenv("DOUBLE_GPUS", "2", true);
    find(&cuda.retain, "cuDevicePrimaryCtxRetain");
    find(&cuda.get, "cuCtxGetCurrent");
    find(&cuda.set, "cuCtxSetCurrent");
    find(&cuda.move_to_second_gpu, "double_move_to_second_gpu");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_leaves_the_context_that_it_found),
        cmocka_unit_test(another_thread_may_run_and_keeps_having_none),
        cmocka_unit_test(a_failure_leaves_the_context_too),
        cmocka_unit_test(an_address_tells_its_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
