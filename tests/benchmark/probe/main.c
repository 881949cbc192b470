#include "exec/gpu/backend.h"
#include "tests/benchmark/probe/probe.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int least_words;
    bool (*run)(int count, char **words, struct error *error);
} commands[] = {
    {"contest", 2, probe_contest},
    {"originals", 3, probe_originals},
    {"prepare", 3, probe_prepare},
    {"plain", 3, probe_plain},
};

int main(int count, char **words) {
    if (count == 2 && strcmp(words[1], CUDA_WORKER_ARGUMENT) == 0) {
        return cuda_worker_main();
    }
    struct error error = {.message = "see tests/benchmark/probe/probe.h for the commands"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (count >= 2 + commands[i].least_words && strcmp(words[1], commands[i].name) == 0 &&
            commands[i].run(count - 2, words + 2, &error)) {
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "benchmark-probe: %s\n", error.message);
    return EXIT_FAILURE;
}
