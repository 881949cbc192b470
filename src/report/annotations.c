// annotations.txt: workflow commands of GitHub Actions. A step that prints them marks source lines
// in the review, and needs no permission to. GitHub keeps only a step's first ten of each severity,
// so the comments on one line share an annotation, whose title names the first one's finding.
#include "base/utf8.h"
#include "report/formats.h"
#include "report/gaps.h"
#include "report/review.h"

#include <string.h>

enum {
    MOST_ANNOTATIONS = 10,
    // GitHub cuts a message at 4,096 characters. These two keep the whole below that.
    MOST_COMMENTS = 5,
    LONGEST_COMMENT = 700,
    LONGEST_TITLE = 200,
};

struct annotation {
    const struct review_comment *comments[MOST_COMMENTS];
    size_t count; // those that do not fit too
};

struct shelf {
    struct annotation annotations[MOST_ANNOTATIONS];
    size_t count;
};

// A command is one line, and the runner decodes percent signs in it. `special` has the characters
// that have a meaning in this part of the command.
static void append_escaped(struct buffer *text, const char *raw, const char *special,
                           size_t longest) {
    struct buffer visible = {0};
    utf8_append_visible(&visible, raw);
    const char *start = buffer_string(&visible);
    const char *at = start;
    while (*at && (size_t)(at - start) < longest) {
        if (strchr(special, *at)) {
            buffer_format(text, "%%%02X", *at++);
        } else {
            utf8_append(text, utf8_next(&at));
        }
    }
    buffer_text(text, *at ? "..." : "");
    buffer_free(&visible);
}

static void write_annotation(struct arena *arena, struct buffer *text,
                             const struct annotation *annotation) {
    static const char *const commands[] = {"error", "warning", "notice"};
    const struct review_comment *first = annotation->comments[0];
    struct place place = first->place;
    bool is_in_repository = place.file && *place.file != '/';
    buffer_format(text, "::%s ", commands[first->severity]);
    if (is_in_repository) {
        buffer_text(text, "file=");
        append_escaped(text, place.file, "%:,", SIZE_MAX);
        buffer_format(text, ",line=%d,", place.line > 0 ? place.line : 1);
    }
    buffer_text(text, "title=tileref-mutate");
    if (first->gap) {
        append_escaped(text, ": ", "%:,", SIZE_MAX);
        append_escaped(text, first->gap->title, "%:,", LONGEST_TITLE);
    }
    buffer_text(text, "::");
    if (place.file && !is_in_repository) {
        append_escaped(text, place.file, "%", LONGEST_COMMENT / 2);
        buffer_format(text, ":%d%%0A", place.line > 0 ? place.line : 1);
    }
    for (size_t i = 0; i < annotation->count && i < MOST_COMMENTS; i++) {
        const struct review_comment *comment = annotation->comments[i];
        struct buffer line = {0};
        buffer_format(&line, "%s [%s]", comment->text,
                      comment->mutant ? comment->mutant->id : comment->rule.name);
        if (comment->leads) {
            buffer_format(&line, "; to close the finding (%s): %s", gaps_count(arena, comment->gap),
                          gaps_remedy(arena, comment->gap));
        }
        buffer_text(text, i ? "%0A" : "");
        append_escaped(text, line.data, "%", LONGEST_COMMENT);
        buffer_free(&line);
    }
    if (annotation->count > MOST_COMMENTS) {
        buffer_format(text, "%%0Aand %zu more on this line", annotation->count - MOST_COMMENTS);
    }
    buffer_byte(text, '\n');
}

static bool is_same_line(struct place a, struct place b) {
    a.column = b.column;
    return !a.file == !b.file && place_compare(a, b) == 0;
}

// Returns false if the comment needs a new annotation, and the shelf already has `room` of them.
static bool put_on_shelf(struct shelf *shelf, size_t room, const struct review_comment *comment) {
    size_t at = 0;
    while (at < shelf->count &&
           !is_same_line(shelf->annotations[at].comments[0]->place, comment->place)) {
        at++;
    }
    if (at == room) {
        return false;
    }
    shelf->count += at == shelf->count;
    struct annotation *annotation = &shelf->annotations[at];
    if (annotation->count < MOST_COMMENTS) {
        annotation->comments[annotation->count] = comment;
    }
    annotation->count++;
    return true;
}

// Under --since every unchanged kernel is one of these, and a reviewer needs no warning of that.
static bool is_harmless_omission(const struct review_comment *comment) {
    return comment->severity != SEVERITY_ERROR && strcmp(comment->rule.name, FAULT_LEFT_OUT) == 0;
}

void report_annotations(const struct run_result *run, struct buffer *text) {
    struct arena arena = {0};
    struct shelf shelves[SEVERITY_NOTE + 1] = {0};
    review_comment_list comments = review_comments(&arena, run);
    size_t left = 0;
    LIST_EACH (comment, comments) {
        // One notice is kept for the count of what is left.
        size_t room = MOST_ANNOTATIONS - (comment->severity == SEVERITY_NOTE);
        left += !is_harmless_omission(comment) &&
                !put_on_shelf(&shelves[comment->severity], room, comment);
    }
    for (size_t i = 0; i < COUNT_OF(shelves); i++) {
        for (size_t j = 0; j < shelves[i].count; j++) {
            write_annotation(&arena, text, &shelves[i].annotations[j]);
        }
    }
    if (left) {
        buffer_format(text,
                      "::notice title=tileref-mutate::GitHub has no room for %zu more; "
                      "report.html has all\n",
                      left);
    }
    arena_free(&arena);
}
