// `verify`: a report against its receipt.
#include "verify/verify.h"
#include "base/file.h"
#include "cli/command.h"
#include "cli/corpus.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

enum {
    MOST_DIFFERENCES_SHOWN = 50,
    MOST_DOUBTS_SHOWN = 5, // of each kind
    MOST_OMISSIONS_SHOWN = 10,
};

static const char *const unchecked[DOUBT_COUNT] = {
    [DOUBT_REPORTS] = "could not check reports that were not kept",
    [DOUBT_CORPUS] = "could not check built-in cases that this build has in another form",
    [DOUBT_INPUTS] = "could not check inputs, or expected outputs, that now come out differently",
    [DOUBT_MUTANT_LIST] = "could not check that no mutant was left out or made up",
    [DOUBT_MUTANT_CODE] = "could not check the code of mutants that this build hashes differently",
    [DOUBT_PROOFS] = "could not check proofs that this build does not find",
    [DOUBT_KILLS] = "could not check kills that this build does not repeat",
};

// Lists the differences of one kind, and returns how many there are.
static size_t list(struct page *page, const char *folder, const struct verification *found,
                   enum doubt doubt) {
    struct place place = {folder, 0, 0};
    size_t most = doubt == DOUBT_NONE ? MOST_DIFFERENCES_SHOWN : MOST_DOUBTS_SHOWN;
    size_t count = 0;
    for (size_t i = 0; i < found->differences.count; i++) {
        struct difference difference = found->differences.items[i];
        if (difference.doubt != doubt || count++ >= most) {
            continue;
        }
        if (doubt == DOUBT_NONE) {
            diagnostic_heading(page, place, SEVERITY_ERROR, difference.text);
            continue;
        }
        if (count == 1) {
            diagnostic_heading(page, place, SEVERITY_WARNING, unchecked[doubt]);
        }
        diagnostic_detail(page, "note", "to this build, %s", difference.text);
    }
    if (count > most) {
        diagnostic_detail(page, "note", "and %zu more", count - most);
    }
    return count;
}

static void list_omissions(struct page *page, const name_list *left_out) {
    for (size_t i = 0; i < left_out->count && i < MOST_OMISSIONS_SHOWN; i++) {
        page_write(page, INK_MAGENTA, "left out: ");
        page_write(page, INK_PLAIN, "%s\n", left_out->items[i]);
    }
    if (left_out->count > MOST_OMISSIONS_SHOWN) {
        diagnostic_detail(page, "note", "and %zu more", left_out->count - MOST_OMISSIONS_SHOWN);
    }
}

static enum exit_code report(const char *folder, const struct verification *found) {
    struct page page = terminal_page(stdout);
    if (found->other_release) {
        page_write(&page, INK_PLAIN, "another build, of release %s, wrote this receipt\n",
                   found->other_release);
    }
    size_t errors = list(&page, folder, found, DOUBT_NONE);
    size_t doubts = 0;
    for (enum doubt doubt = DOUBT_NONE + 1; doubt < DOUBT_COUNT; doubt++) {
        doubts += list(&page, folder, found, doubt);
    }
    list_omissions(&page, &found->left_out);
    if (errors) {
        page_write(&page, INK_RED, "not verified: %zu difference%s", errors,
                   errors == 1 ? "" : "s");
    } else {
        const char *certified = doubts ? "certified by its own account" : "certified";
        page_write(&page, doubts ? INK_MAGENTA : INK_GREEN, "consistent%s",
                   doubts ? " as far as it could be checked" : "");
        page_write(&page, INK_PLAIN,
                   ": %zu mutants in %zu case%s, %zu kills replayed; the run is %s\n",
                   found->mutants, found->cases, found->cases == 1 ? "" : "s", found->replayed,
                   found->certified ? certified : "not certified");
        page_write(&page, INK_FAINT, "a receipt shows consistency; it is not a signature");
    }
    page_end_line(&page);
    terminal_flush(&page, stdout);
    return errors ? EXIT_NOT_CERTIFIED : EXIT_DONE;
}

enum exit_code command_verify(const struct arguments *arguments, struct error *error) {
    struct hash program;
    if (!file_hash("/proc/self/exe", &program, error)) {
        return EXIT_ERROR;
    }
    struct verification found = {0};
    name_list corpus = {0};
    struct error ignored = {0};
    corpus_find_all(&found.arena, &corpus, &ignored);
    struct verify_options options = {
        .replay = arguments->replay,
        .work = arguments->work,
        .pool = pool_create(arguments->jobs),
        .stop = interrupt_watch(),
        .corpus = corpus.items,
        .corpus_count = corpus.count,
        .build = arena_string(&found.arena, hash_hex(program).text),
    };
    enum exit_code code = EXIT_ERROR;
    if (verify_folder(arguments->operands.items[0], &options, &found, error)) {
        code = report(arguments->operands.items[0], &found);
    }
    pool_destroy(options.pool);
    arena_free(&found.arena);
    return code;
}
