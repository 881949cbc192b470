#include "source/waiver.h"

#include "base/file.h"
#include "mutators/catalogue.h"
#include "subject/lines.h"

#include <fnmatch.h>

#define BLANKS " \t"

bool waiver_may_be_glob(const char *mutant) {
    return strpbrk(mutant, "*?[");
}

bool waiver_covers(const struct waiver *waiver, const char *id, struct place place) {
    if (!waiver_is_comment(waiver)) {
        return fnmatch(waiver->mutant, id, 0) == 0;
    }
    if (place.line < waiver->first_line || place.line > waiver->last_line || !place.file ||
        strcmp(place.file, waiver->place.file) != 0) {
        return false;
    }
    const struct mutator *mutator = catalogue_find_in_id(id);
    return mutator && fnmatch(waiver->mutant, mutator->name, 0) == 0;
}

bool waiver_is_of_opt_in(const struct waiver *waiver) {
    if (!waiver_is_comment(waiver)) {
        const struct mutator *mutator = catalogue_find_in_id(waiver->mutant);
        return mutator && mutator->opt_in;
    }
    for (size_t i = 0; i < catalogue_size; i++) {
        if (!catalogue[i].opt_in && fnmatch(waiver->mutant, catalogue[i].name, 0) == 0) {
            return false;
        }
    }
    return true;
}

struct hash waiver_identity(const struct waiver *waiver, const char *owner) {
    struct hash hash = waiver_is_comment(waiver) ? waiver->file_hash : hash_text(owner);
    hash_add_string(&hash, waiver->mutant);
    hash_add_word(&hash, (uint64_t)waiver->place.line);
    return hash;
}

// Cuts the first word off the text, and returns it.
static char *take_word(char **text) {
    char *word = *text + strspn(*text, BLANKS);
    char *end = word + strcspn(word, BLANKS);
    *text = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

static char *trimmed(struct arena *arena, const char *text, size_t length) {
    while (length && strchr(BLANKS, text[length - 1])) {
        length--;
    }
    return arena_substring(arena, text, length);
}

bool waiver_read_line(struct arena *arena, const char *line, struct place place,
                      struct waiver *waiver, struct error *error) {
    char *rest = trimmed(arena, line, strlen(line));
    const char *mutant = take_word(&rest);
    place.file = arena_string(arena, place.file);
    *waiver = (struct waiver){mutant, rest, .place = place};
    return (*rest && (waiver_may_be_glob(mutant) || strchr(mutant, '/') != strrchr(mutant, '/'))) ||
           error_at(error, place.file, place.line, place.column,
                    "'%s' is not a mutant's id and a reason, or a glob of ids and a reason", line);
}

// `rest` is what follows "tileref:".
static bool read_directive(char *rest, struct waiver *waiver, struct error *error) {
    const char *verb = take_word(&rest);
    waiver->mutant = take_word(&rest);
    waiver->reason = rest;
    if (strcmp(verb, "waive") != 0 || !*waiver->mutant) {
        return error_set(error, ERROR_INPUT,
                         "this comment must read 'tileref: waive MUTATOR-GLOB reason'");
    }
    return catalogue_check_glob(waiver->mutant, error) &&
           (*rest || error_set(error, ERROR_INPUT, "a waiver must give a reason"));
}

static bool has_line_in(const int *lines, size_t count, const struct waiver *waiver) {
    for (size_t i = 0; i < count; i++) {
        if (lines[i] >= waiver->first_line && lines[i] <= waiver->last_line) {
            return true;
        }
    }
    return false;
}

// A line with no op may have some in another specialisation, unless it is Tile IR.
static bool is_for_subject(const struct origin_file *file, const struct waiver *waiver) {
    return has_line_in(file->lines.items, file->lines.count, waiver) ||
           (file->is_module &&
            !has_line_in(file->idle_lines.items, file->idle_lines.count, waiver));
}

struct reading {
    struct arena *arena;
    const struct origin_file *file;
    struct hash file_hash;
    bool takes_all;
    waiver_list *waivers;
};

// A line of code that was commented out takes its waiver with it.
static bool read_comment(const struct reading *reading, const struct source_line *line, int number,
                         struct error *error) {
    const char *path = reading->file->path;
    size_t words = 0;
    size_t start = lines_find_directive(line, 0, &words);
    bool has_code = strspn(line->text, BLANKS) < line->code;
    while (start < line->length && (has_code || start == line->code)) {
        size_t own_words = words;
        size_t end = lines_find_directive(line, words, &words);
        struct waiver waiver = {.place = {path, number, (int)start + 1},
                                line->first,
                                line->last,
                                reading->file_hash,
                                .is_broad = true};
        char *text = trimmed(reading->arena, line->text + own_words, end - own_words);
        if (!read_directive(text, &waiver, error)) {
            return error_locate(error, path, number, waiver.place.column);
        }
        if (!has_code && line->first == line->last) {
            return error_at(error, path, number, waiver.place.column,
                            "a waiver goes at the end of the line of code that it is for");
        }
        if (reading->takes_all || is_for_subject(reading->file, &waiver)) {
            LIST_ADD(reading->arena, *reading->waivers, waiver);
        }
        start = end;
    }
    return true;
}

bool waiver_read_comments(struct arena *arena, const origin_files *files, bool takes_all,
                          waiver_list *waivers, struct error *error) {
    bool ok = true;
    for (size_t f = 0; ok && f < files->count; f++) {
        const struct origin_file *file = &files->items[f];
        struct arena scratch = {0};
        struct reading reading = {arena, file, .takes_all = takes_all, waivers};
        const char *text = place_read_hashed_source(&scratch, file->path, &reading.file_hash);
        if (text && strstr(text, "tileref:")) {
            source_lines lines = lines_scan(&scratch, file->path, text);
            for (size_t i = 0; ok && i < lines.count; i++) {
                ok = read_comment(&reading, &lines.items[i], (int)i + 1, error);
            }
        }
        arena_free(&scratch);
    }
    return ok;
}
