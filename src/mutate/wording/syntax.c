#include "mutate/wording/syntax.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "mutate/wording/parser.h"

// What has been read of one line.
struct reading {
    const char *text; // where the line starts in the copy of its statement; NULL until it is read
    const struct syntax *statement;
};

struct syntax_file {
    struct arena *arena;
    source_lines lines;
    struct reading *readings; // by the number of the line
};

struct syntax_file *syntax_open(struct arena *arena, const char *path, const char *source) {
    struct syntax_file *file = ARENA_NEW(arena, struct syntax_file, 1);
    file->arena = arena;
    file->lines = lines_scan(arena, path, source);
    file->readings = ARENA_NEW(arena, struct reading, file->lines.count + 1);
    return file;
}

// Python counts columns in the bytes of UTF-8, whatever the file's encoding.
static bool is_utf8(const char *text) {
    bool is_valid = true;
    while (is_valid && *text) {
        is_valid = utf8_next(&text) != UTF8_REPLACEMENT;
    }
    return is_valid;
}

static struct reading read_line(struct syntax_file *file, int number) {
    const struct source_line *line = lines_at(&file->lines, number);
    if (!line || file->readings[number].text) {
        return line ? file->readings[number] : (struct reading){0};
    }
    struct buffer code = {0};
    for (int at = line->first; at <= line->last; at++) {
        buffer_append(&code, lines_at(&file->lines, at)->text, lines_at(&file->lines, at)->code);
        buffer_byte(&code, '\n');
    }
    const char *text = arena_string(file->arena, buffer_string(&code));
    buffer_free(&code);
    const struct syntax *statement =
        is_utf8(text) ? parser_read_statement(file->arena, text) : NULL;
    for (int at = line->first; at <= line->last; at++) {
        file->readings[at] = (struct reading){text, statement};
        text += lines_at(&file->lines, at)->code + 1;
    }
    return file->readings[number];
}

static const struct syntax *find_start(const struct syntax *node, const char *start) {
    if (node->text.start == start) {
        return node;
    }
    LIST_EACH (child, node->children) {
        if ((*child)->text.start <= start && start < (*child)->text.end) {
            return find_start(*child, start);
        }
    }
    return NULL;
}

const struct syntax *syntax_at(struct syntax_file *file, int line, int column) {
    struct reading reading = read_line(file, line);
    return reading.statement && column >= 0 && (size_t)column < lines_at(&file->lines, line)->code
               ? find_start(reading.statement, reading.text + column)
               : NULL;
}

bool syntax_defines(struct syntax_file *file, int line, const char *name) {
    const struct source_line *own = lines_at(&file->lines, line);
    const char *keyword = own ? strstr(read_line(file, own->first).text, "def ") : NULL;
    const char *defined =
        keyword ? keyword + strlen("def") + strspn(keyword + strlen("def"), " ") : "";
    return keyword && strncmp(defined, name, strlen(name)) == 0 &&
           strchr("( ", defined[strlen(name)]);
}

static bool mentions(const struct syntax *node, const char *name) {
    bool is_found = syntax_is(node, SYNTAX_NAME, name);
    LIST_EACH (child, node->children) {
        is_found = is_found || mentions(*child, name);
    }
    return is_found;
}

static bool assigns(const struct syntax *statement, const char *name) {
    return (statement->kind == SYNTAX_ASSIGNMENT || statement->kind == SYNTAX_FOR ||
            statement->is_augmented) &&
           mentions(statement->children.items[0], name);
}

bool syntax_is_local(struct syntax_file *file, int line, const char *name) {
    for (int at = line - 1; at > 0 && !strstr(read_line(file, at).text, "def "); at--) {
        const struct syntax *statement = read_line(file, at).statement;
        if (statement && assigns(statement, name)) {
            return true;
        }
    }
    return false;
}

static size_t indent_of(const struct source_line *line) {
    return strspn(line->text, " \t");
}

// Only the statements of the same block are sure to have run.
const struct syntax *syntax_definition(struct syntax_file *file, int line, const char *name) {
    int at = lines_at(&file->lines, line)->first;
    size_t own = indent_of(lines_at(&file->lines, at));
    while (at > 1) {
        at = lines_at(&file->lines, at - 1)->first;
        size_t indent = indent_of(lines_at(&file->lines, at));
        if (indent >= lines_at(&file->lines, at)->code) {
            continue;
        }
        const struct syntax *statement = read_line(file, at).statement;
        if (!statement || indent < own) {
            return NULL;
        }
        if (assigns(statement, name)) {
            const struct syntax *value =
                statement->is_augmented ? statement : statement->children.items[1];
            return indent == own && syntax_assigned_name(value) ? value : NULL;
        }
    }
    return NULL;
}

bool syntax_contains(const struct syntax *outer, const struct syntax *inner) {
    while (inner && inner != outer) {
        inner = inner->parent;
    }
    return inner;
}

const char *syntax_assigned_name(const struct syntax *node) {
    const struct syntax *statement = node->is_augmented ? node : node->parent;
    if (!node->is_augmented && !syntax_is(statement, SYNTAX_ASSIGNMENT, NULL)) {
        return NULL;
    }
    const struct syntax *target = statement->children.items[0];
    return target != node && target->kind == SYNTAX_NAME ? target->word : NULL;
}

const struct syntax *syntax_argument(const struct syntax *call, int position, const char *keyword) {
    for (size_t i = 1; i < call->children.count; i++) {
        const struct syntax *argument = call->children.items[i];
        if (syntax_is(argument, SYNTAX_UNARY, "*")) {
            position = -1;
        } else if (argument->kind != SYNTAX_KEYWORD && (int)i == position + 1) {
            return argument;
        } else if (keyword && syntax_is(argument, SYNTAX_KEYWORD, keyword)) {
            return argument->children.items[0];
        }
    }
    return NULL;
}

bool syntax_is_literal(const struct syntax *node) {
    return syntax_is(syntax_is(node, SYNTAX_UNARY, "-") ? node->children.items[0] : node,
                     SYNTAX_NUMBER, NULL);
}
