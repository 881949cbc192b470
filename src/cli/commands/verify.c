// `verify`: a report against its receipt.
#include "verify/verify.h"
#include "cli/command.h"
#include "cli/corpus.h"
#include "cli/terminal.h"

enum {
    MOST_DIFFERENCES_SHOWN = 50,
};

static void report(const char *folder, const struct verification *found) {
    struct page page = terminal_page(stdout);
    for (size_t i = 0; i < found->differences.count && i < MOST_DIFFERENCES_SHOWN; i++) {
        diagnostic_heading(&page, (struct place){folder, 0, 0}, SEVERITY_ERROR,
                           found->differences.items[i]);
    }
    if (found->differences.count) {
        page_write(&page, INK_RED, "not verified: %zu difference%s", found->differences.count,
                   found->differences.count == 1 ? "" : "s");
    } else {
        page_write(&page, INK_GREEN, "consistent");
        page_write(&page, INK_PLAIN,
                   ": %zu mutants in %zu case%s, %zu kills replayed; the run is %s", found->mutants,
                   found->cases, found->cases == 1 ? "" : "s", found->replayed,
                   found->certified ? "certified" : "not certified");
        page_end_line(&page);
        page_write(&page, INK_FAINT, "a receipt shows consistency; it is not a signature");
    }
    page_end_line(&page);
    terminal_flush(&page, stdout);
}

enum exit_code command_verify(const struct arguments *arguments, struct error *error) {
    if (!arguments_expect(arguments, 1, error)) {
        return EXIT_ERROR;
    }
    struct verification found = {0};
    name_list corpus = {0};
    struct error ignored = {0};
    corpus_find_all(&found.arena, &corpus, &ignored);
    struct verify_options options = {
        .replay = arguments->replay,
        .pool = pool_create(arguments->jobs ? arguments->jobs : pool_processors()),
        .corpus = corpus.items,
        .corpus_count = corpus.count,
    };
    enum exit_code code = EXIT_ERROR;
    if (verify_folder(arguments->operands.items[0], &options, &found, error)) {
        report(arguments->operands.items[0], &found);
        code = found.differences.count ? EXIT_NOT_CERTIFIED : EXIT_DONE;
    }
    pool_destroy(options.pool);
    arena_free(&found.arena);
    return code;
}
