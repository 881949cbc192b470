#include "base/clock.h"
#include "base/process.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 60,
};

static double deadline(void) {
    return clock_seconds() + PATIENCE_SECONDS;
}

static struct process start(const char *script, const char *const *environment) {
    struct process process;
    struct error error = {0};
    struct process_command command = {.arguments = (const char *[]){"sh", "-c", script, NULL},
                                      .environment = environment};
    assert_ok(process_start(&process, &command, &error), &error);
    return process;
}

static void assert_ends(struct process *process, double when, const char *how,
                        const char *printed) {
    struct buffer text = {0};
    process_describe(process_finish(process, when), &text);
    assert_contains(text.data, how);
    assert_string_equal(buffer_string(&process->printed), printed);
    buffer_free(&text);
    buffer_free(&process->printed);
}

static void the_status_and_both_streams_come_back(void **state) {
    (void)state;
    struct process process = start("cat; echo out; echo err >&2; exit 3", NULL);
    assert_ends(&process, deadline(), "exited with status 3", "out\nerr\n");
    process = start("kill -TERM $$", NULL);
    assert_ends(&process, deadline(), "was killed by signal 15", "");
}

static void the_environment_is_changed_for_the_child_alone(void **state) {
    (void)state;
    setenv("KEPT", "kept", true);
    setenv("KEPT_NOT", "old", true);
    setenv("CHANGED", "old", true);
    struct process process = start("echo $KEPT ${KEPT_NOT-unset} $CHANGED",
                                   (const char *[]){"KEPT_NOT", "CHANGED=new", NULL});
    assert_ends(&process, deadline(), "status 0", "kept unset new\n");
    assert_string_equal(getenv("CHANGED"), "old");
}

static void a_program_that_is_not_there_is_the_machines_failure(void **state) {
    (void)state;
    struct process process;
    struct error error = {0};
    struct process_command command = {.arguments = (const char *[]){"/no/such/program", NULL}};
    assert_false(process_start(&process, &command, &error));
    assert_int_equal(error.kind, ERROR_MACHINE);
    assert_contains(error.message, "cannot run /no/such/program");
}

static void the_channel_works_both_ways_while_the_child_floods_its_output(void **state) {
    (void)state;
    struct process process = start("head -c 3000000 /dev/zero; head -c 5 <&3 >&3", NULL);
    char echo[6] = "";
    assert_int_equal(process_send(&process, "hello", 5, deadline()), PROCESS_DONE);
    assert_int_equal(process_receive(&process, echo, 5, deadline()), PROCESS_DONE);
    assert_string_equal(echo, "hello");
    assert_int_equal(process_receive(&process, echo, 1, deadline()), PROCESS_CLOSED);
    assert_int_equal(process_send(&process, "hello", 5, deadline()), PROCESS_CLOSED);
    assert_in_range(process.printed.size, 1 << 20, 2 << 20);
    assert_ends(&process, deadline(), "status 0", "");
}

static void a_late_child_is_killed_with_all_that_it_started(void **state) {
    (void)state;
    struct process process = start("sleep 600 & echo >&3; wait", NULL);
    char byte;
    assert_int_equal(process_receive(&process, &byte, 1, deadline()), PROCESS_DONE);
    assert_int_equal(process_receive(&process, &byte, 1, 0), PROCESS_LATE);
    // The pipe hangs up once no process holds its other end.
    struct pollfd output = {.fd = fcntl(process.output, F_DUPFD_CLOEXEC, 0)};
    assert_ends(&process, 0, "did not end in time", "");
    assert_int_equal(poll(&output, 1, 1000 * PATIENCE_SECONDS), 1);
    assert_true(output.revents & POLLHUP);
    close(output.fd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_status_and_both_streams_come_back),
        cmocka_unit_test(the_environment_is_changed_for_the_child_alone),
        cmocka_unit_test(a_program_that_is_not_there_is_the_machines_failure),
        cmocka_unit_test(the_channel_works_both_ways_while_the_child_floods_its_output),
        cmocka_unit_test(a_late_child_is_killed_with_all_that_it_started),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
