// The interpreter against the C reference, on one input.
#include "case/reference/answer.h"
#include "case/run/trials.h"
#include "case/yaml/load.h"
#include "refs/builtin.h"
#include "tests/benchmark/probe/probe.h"
#include "tests/support/input.h"

#include <stdio.h>
#include <time.h>

// Stands in for the reference, so that converting its arguments is left out of its time.
static struct {
    tileref_reference *function;
    double seconds;
} timed;

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void call_timed(struct tileref_call *call) {
    double start = processor_seconds();
    timed.function(call);
    timed.seconds = processor_seconds() - start;
}

static bool time_reference(const struct bench *bench, double *seconds, struct error *error) {
    struct answer answer;
    bool ok = answer_create(&answer, (struct sample *)&trials_at(bench, 0)->sample, 0, error);
    answer_free(&answer);
    *seconds = timed.seconds;
    return ok;
}

// As a mutant is run: the check is included, and there is no search for races.
static bool time_interpreter(const struct bench *bench, double *seconds, struct error *error) {
    const struct trial *trial = trials_at(bench, 0);
    struct cpu_request request = {NULL, (const struct cpu_program *const *)bench->programs,
                                  &trial->sample.plan, .fuel = FUEL_ORIGINAL};
    struct outcome outcome = {0};
    double start = processor_seconds();
    cpu_run_checked(&trial->oracle, request, &outcome);
    *seconds = processor_seconds() - start;
    return outcome.finding == FINDING_ACCEPTED ||
           error_set(error, ERROR_INPUT, "%s fails: %s", bench->subject->name,
                     outcome.evidence.text);
}

static bool serve(const struct bench *bench, struct error *error) {
    char line[32];
    while (fgets(line, sizeof line, stdin)) {
        double seconds;
        bool is_reference = strcmp(line, "reference\n") == 0;
        if (!(is_reference ? time_reference : time_interpreter)(bench, &seconds, error)) {
            return false;
        }
        printf("%.9f\n", seconds);
        fflush(stdout);
    }
    return true;
}

static bool hold_contest(struct case_file *file, const char *text, struct error *error) {
    static const struct builtin_reference stand_in = {"timed", call_timed};
    if (file->reference.kind != CASE_BUILTIN) {
        return error_set(error, ERROR_INPUT, "%s has no built-in reference", file->subject.name);
    }
    timed.function = file->reference.builtin->function;
    file->reference.builtin = &stand_in;
    struct case_input input;
    struct bench bench = {0};
    bool ok = input_from_text(file, &file->subject.arena, text, &input, error) &&
              bench_open(&bench, &file->subject, error) &&
              trials_add(&bench, file, &input, file->tolerance, error) && serve(&bench, error);
    bench_close(&bench);
    return ok;
}

bool probe_contest(int count, char **words, struct error *error) {
    (void)count;
    struct case_file *file = case_load(words[0], error);
    if (!file) {
        return false;
    }
    bool ok = hold_contest(file, words[1], error);
    case_destroy(file);
    return ok;
}
