#include "case/reference/library.h"
#include "cli/finish.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "exec/gpu/backend.h"

#include <errno.h>
#include <tileref/version.h>

static enum exit_code dispatch(const struct arguments *arguments, struct error *error) {
    if (arguments->help) {
        help_print(arguments->command);
        return EXIT_DONE;
    }
    if (arguments->version) {
        puts("tileref-mutate " TILEREF_VERSION);
        return EXIT_DONE;
    }
    const struct command *command = arguments->command;
    // With neither a case nor --all it is a mistake of usage, and no run starts.
    if (command->writes_reports && (arguments->all || arguments->operands.count)) {
        interrupt_watch();
        if (!finish_clear_reports(arguments, error)) {
            return EXIT_ERROR;
        }
    }
    if (command->run) {
        return command->run(arguments, error);
    }
    struct invocation invocation;
    size_t case_words = command->most == COMMAND_ANY ? arguments->operands.count : 1;
    enum exit_code code = invocation_open(&invocation, arguments, case_words, error)
                              ? command->run_on_cases(&invocation, error)
                              : EXIT_ERROR;
    invocation_close(&invocation);
    return code;
}

int main(int count, char **words) {
    static const enum exit_code codes[] = {
        [ERROR_NONE] = EXIT_INTERNAL,           [ERROR_INPUT] = EXIT_BAD_INPUT,
        [ERROR_MACHINE] = EXIT_MACHINE,         [ERROR_INTERNAL] = EXIT_INTERNAL,
        [ERROR_INTERRUPTED] = EXIT_INTERRUPTED,
    };
    if (count == 2 && strcmp(words[1], CUDA_WORKER_ARGUMENT) == 0) {
        return cuda_worker_main();
    }
    if (count == 4 && strcmp(words[1], LIBRARY_SERVE_ARGUMENT) == 0) {
        return library_serve(words[2], words[3]);
    }
    interrupt_report_crashes();
    struct arguments arguments;
    struct error error = {0};
    enum exit_code code = arguments_read(&arguments, count, words, &error)
                              ? dispatch(&arguments, &error)
                              : EXIT_ERROR;
    if (code == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        error_set(&error, ERROR_MACHINE, "cannot write to standard output: %s", strerror(errno));
        code = EXIT_ERROR;
    }
    if (code == EXIT_ERROR) {
        terminal_error(&error);
        code = codes[error.kind];
    }
    arena_free(&arguments.arena);
    return code;
}
