// git says which files may differ, and gives their old bytes. The lines are compared here, so that
// neither ends of lines nor anyone's settings for diffs have a say.
#include "source/changes.h"

#include "base/diff.h"
#include "base/file.h"
#include "base/heap.h"
#include "source/git.h"
#include "source/origins.h"
#include "subject/lines.h"

struct changed_file {
    const char *path;
    bool exists;
    bool is_known; // to the repository
    bool differs;
    size_t line_count;
    bool *is_changed; // each line's statement, by the line's number
};

struct changes {
    struct arena arena;
    struct git_tree tree;
    LIST(struct changed_file) files;
};

struct changes *changes_open(const char *revision, struct error *error) {
    struct changes *changes = heap_alloc(1, sizeof *changes);
    if (!git_open(&changes->tree, &changes->arena, revision, error)) {
        changes_close(changes);
        return NULL;
    }
    return changes;
}

void changes_close(struct changes *changes) {
    if (changes) {
        git_close(&changes->tree);
        arena_free(&changes->arena);
        free(changes);
    }
}

const char *changes_commit(const struct changes *changes) {
    return changes->tree.commit;
}

// Without a byte order mark or carriage returns.
static const char *plain_text(struct arena *arena, const char *text) {
    char *plain = arena_string(arena, text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
    char *end = plain;
    for (const char *at = plain; *at; at++) {
        *end = *at;
        end += at[0] != '\r' || at[1] != '\n';
    }
    *end = '\0';
    return plain;
}

// Of the two versions' lines, the share that they have in common. It is 1 for equal bytecode.
static double likeness(const struct buffer *before, const struct buffer *after) {
    if (before->size == after->size &&
        memcmp(buffer_string(before), buffer_string(after), after->size) == 0) {
        return 1;
    }
    if (strlen(buffer_string(after)) < after->size) {
        return 0;
    }
    struct arena arena = {0};
    const char *marks = diff_marks(&arena, plain_text(&arena, buffer_string(before)),
                                   plain_text(&arena, buffer_string(after)));
    size_t common = 0;
    for (const char *mark = marks; *mark; mark++) {
        common += *mark == ' ';
    }
    double share = *marks ? 2.0 * (double)common / (double)(strlen(marks) + common) : 1;
    arena_free(&arena);
    return share;
}

// A new file was renamed from the file of its kind that is gone and is most like it, if they have
// half of their lines in common. git itself sees no renaming that is not staged.
static bool read_former_self(const struct git_tree *tree, const char *path,
                             const struct buffer *now, struct buffer *before, struct error *error) {
    const char *extension = strrchr(file_name(path), '.');
    double best = 0;
    bool ok = true;
    LIST_EACH (file, tree->suspects) {
        if (!ok || !file->is_gone || !file->blob ||
            (extension && !file_has_extension(file->path, extension))) {
            continue;
        }
        struct buffer bytes = {0};
        ok = git_read_blob(tree, file->blob, &bytes, error);
        double share = likeness(&bytes, now);
        if (share >= 0.5 && share > best) {
            best = share;
            buffer_truncate(before, 0);
            buffer_append(before, buffer_string(&bytes), bytes.size);
        }
        buffer_free(&bytes);
    }
    return ok;
}

// Lines that were deleted change only a statement that goes on around them.
static void mark_lines(struct arena *arena, struct changed_file *file, const char *before,
                       const char *after) {
    struct arena scratch = {0};
    after = plain_text(&scratch, after);
    source_lines lines = lines_scan(&scratch, file->path, after);
    file->line_count = lines.count;
    file->is_changed = ARENA_NEW(arena, bool, lines.count + 1);
    int number = 1; // of the next line
    for (const char *mark = diff_marks(&scratch, plain_text(&scratch, before), after); *mark;
         number += *mark++ != '-') {
        const struct source_line *line = lines_at(&lines, number);
        if (line && (*mark == '+' || (*mark == '-' && line->first < number))) {
            file->is_changed[line->first] = true;
        }
    }
    for (size_t i = 0; i < lines.count; i++) {
        file->is_changed[i + 1] = file->is_changed[lines.items[i].first];
    }
    arena_free(&scratch);
}

static bool read_file(struct changes *changes, const char *path, struct error *error) {
    if (LIST_FIND_NAMED(changes->files, path)) {
        return true;
    }
    const struct git_tree *tree = &changes->tree;
    bool exists = file_is_regular(path);
    const char *inside = exists ? git_path_of(tree, &changes->arena, path) : NULL;
    const struct git_file *suspect = inside ? LIST_FIND_NAMED(tree->suspects, inside) : NULL;
    struct changed_file file = {arena_string(&changes->arena, path), exists, .is_known = inside};
    struct buffer before = {0};
    struct buffer now = {0};
    bool ok = !suspect || (file_read(path, IR_MAX_FILE_BYTES, &now, error) &&
                           (suspect->blob ? git_read_blob(tree, suspect->blob, &before, error)
                                          : read_former_self(tree, inside, &now, &before, error)));
    file.differs = ok && suspect && likeness(&before, &now) < 1;
    if (file.differs) {
        mark_lines(&changes->arena, &file, buffer_string(&before), buffer_string(&now));
    }
    LIST_ADD(&changes->arena, changes->files, file);
    buffer_free(&before);
    buffer_free(&now);
    return ok;
}

bool changes_read(struct changes *changes, const struct subject *subject, const char *file,
                  struct error *error) {
    struct arena scratch = {0};
    origin_files origins = {0};
    origins_add(&scratch, subject, &origins);
    bool ok =
        read_file(changes, subject->path, error) && (!file || read_file(changes, file, error));
    LIST_EACH (module, subject->modules) {
        ok = ok && read_file(changes, (*module)->path, error);
    }
    LIST_EACH (origin, origins) {
        ok = ok && read_file(changes, origin->path, error);
    }
    arena_free(&scratch);
    return ok;
}

static struct changed_file file_at(const struct changes *changes, const char *path) {
    const struct changed_file *file = LIST_FIND_NAMED(changes->files, path);
    return file ? *file : (struct changed_file){0};
}

bool changes_touch_place(const struct changes *changes, struct place place) {
    struct changed_file file = file_at(changes, place.file);
    return place.line > 0 && (size_t)place.line <= file.line_count && file.is_changed[place.line];
}

static bool touch_copy(const struct changes *changes, const struct mutant *mutant) {
    struct arena scratch = {0};
    bool has_source = false;
    bool is_touched = false;
    for (const struct ir_location *frame = ir_users_frame(mutant->location); frame;
         frame = ir_users_frame(frame->caller)) {
        struct place place = place_of(&scratch, mutant->subject, frame);
        has_source |= place.line > 0 && file_at(changes, place.file).exists;
        is_touched |= changes_touch_place(changes, place);
    }
    arena_free(&scratch);
    const struct ir_module *module = mutant->subject->modules.items[mutant->variant.module_index];
    return has_source ? is_touched : file_at(changes, module->path).differs;
}

bool changes_touch_mutant(const struct changes *changes, const struct mutant *mutant) {
    bool is_touched = false;
    LIST_EACH (copy, mutant->copies) {
        is_touched = is_touched || touch_copy(changes, *copy);
    }
    return is_touched;
}

const char *changes_why_untouched(const struct changes *changes, const struct subject *subject) {
    struct arena scratch = {0};
    origin_files origins = {0};
    origins_add(&scratch, subject, &origins);
    bool has_source = false;
    bool is_known = false;
    LIST_EACH (origin, origins) {
        has_source |= file_at(changes, origin->path).exists;
        is_known |= file_at(changes, origin->path).is_known;
    }
    arena_free(&scratch);
    LIST_EACH (module, subject->modules) {
        is_known |= !has_source && file_at(changes, (*module)->path).is_known;
    }
    return is_known ? "none of its mutants lies on a changed line"
                    : "its source is outside the git repository or ignored by it, so no line of it "
                      "counts as changed";
}
