// Settings, and the ids that they ask for.
#include "api/objects.h"
#include "base/heap.h"
#include "base/suggest.h"
#include "report/repository.h"

#include <tileref/version.h>

// Jansson reads the baseline. It names `stdin` only in json_loadf, which nothing calls, and the
// linker gives it this in the place of libc's.
FILE *const settings_no_stdin __asm__("__wrap_stdin") = NULL;

struct tileref_settings *tileref_settings_create(void) {
    struct tileref_settings *settings = heap_alloc(1, sizeof *settings);
    settings->working_folder = repository_working_folder(&settings->arena);
    return settings;
}

void tileref_settings_destroy(struct tileref_settings *settings) {
    if (settings) {
        settings_free(settings);
        free(settings);
    }
}

bool tileref_settings_set(struct tileref_settings *settings, const char *name, const char *value,
                          struct tileref_error *error) {
    struct error cause = {0};
    return export_error(settings_set(settings, name, value, &cause), &cause, error);
}

bool tileref_settings_waive(struct tileref_settings *settings, const char *text, const char *file,
                            int line, struct tileref_error *error) {
    struct error cause = {0};
    struct waiver waiver;
    bool ok =
        waiver_read_line(&settings->arena, text, (struct place){file, line, 0}, &waiver, &cause);
    if (ok) {
        LIST_ADD(&settings->arena, settings->waivers, waiver);
    }
    return export_error(ok, &cause, error);
}

void tileref_settings_use_cache(struct tileref_settings *settings, const char *cache,
                                const char *build) {
    settings->cache = arena_format(&settings->arena, "%s/" VERDICT_STORE, cache);
    settings->tool = hash_text(TILEREF_VERSION);
    hash_add_string(&settings->tool, build);
}

void tileref_settings_stop(struct tileref_settings *settings) {
    atomic_store(&settings->is_stopped, true);
}

void tileref_settings_list_unlaunched(struct tileref_settings *settings, const char *name,
                                      const char *file, int line) {
    struct arena *arena = &settings->arena;
    struct remark kernel = {{arena_string(arena, file), line, 1},
                            .subject = arena_string(arena, name)};
    LIST_ADD(arena, settings->never_launched, kernel);
}

static bool check_mutant(const char *id, struct tileref_study *const *studies, size_t count,
                         struct error *error) {
    struct suggestion suggestion = {.typed = id};
    for (size_t i = 0; i < count; i++) {
        LIST_EACH (row, studies[i]->table.rows) {
            if (mutant_result_answers_to(&row->record, id)) {
                return true;
            }
            suggest_offer(&suggestion, row->record.id);
        }
    }
    return error_set(error, ERROR_INPUT, "there is no mutant '%s'%s", id,
                     suggestion.text[0] ? suggestion.text
                                        : " in the kernels that these tests launch; the "
                                          "report.json of a run gives the ids");
}

bool tileref_settings_check(const struct tileref_settings *settings,
                            struct tileref_study *const *studies, size_t count,
                            struct tileref_error *error) {
    struct error cause = {0};
    bool ok = true;
    LIST_EACH (id, settings->selection.mutants) {
        ok = ok && check_mutant(*id, studies, count, &cause);
    }
    return export_error(ok, &cause, error);
}
