#include "audit/amend.h"

#include "base/file.h"
#include "case/yaml/load.h"
#include "case/yaml/writer.h"

#include <stdlib.h>

enum {
    WIDEST_LINE = 100,
    MUTATORS_IN_A_COMMENT = 2,
};

static const struct node *parse_input(struct arena *arena, const struct audit_input *input) {
    struct error ignored = {0};
    return document_parse(arena, "", input->text, strlen(input->text), &ignored);
}

static void write_comment(const struct audit_input *input, struct buffer *text) {
    buffer_text(text, input->kills.count ? "# kills " : "# for a tighter tolerance");
    size_t named = 0;
    for (size_t i = 0; i < input->kills.count && named < MUTATORS_IN_A_COMMENT; i++) {
        const char *mutator = input->kills.items[i]->mutator;
        if (i == 0 || strcmp(mutator, input->kills.items[0]->mutator) != 0) {
            buffer_format(text, "%s%s", named++ ? ", " : "", mutator);
        }
    }
    if (input->kills.count > named) {
        buffer_format(text, " and %zu more", input->kills.count - named);
    }
}

// On one line if it fits, else with a line for each key.
static void write_item(struct arena *arena, const struct node *node, int column,
                       const char *newline, struct buffer *text) {
    const char *line = writer_line(arena, node, WRITER_YAML);
    int used = column + (node->key ? (int)strlen(node->key->text) + 2 : 0);
    if (node->kind != NODE_MAP || used + (int)strlen(line) <= WIDEST_LINE) {
        buffer_format(text, " %s%s", line, newline);
        return;
    }
    column += node->key ? 2 : 0;
    buffer_text(text, node->key ? newline : "");
    for (size_t i = 0; i < node->items.count; i++) {
        const struct node *item = node->items.items[i];
        buffer_format(text, "%*s%s:", i == 0 && !node->key ? 1 : column, "",
                      writer_line(arena, item->key, WRITER_YAML));
        write_item(arena, item, column, newline, text);
    }
}

void amend_write_items(const struct audit *audit, int indent, const char *newline,
                       struct buffer *text) {
    struct arena arena = {0};
    for (size_t i = 0; i < audit->inputs.count; i++) {
        buffer_format(text, "%*s", indent, "");
        write_comment(&audit->inputs.items[i], text);
        buffer_format(text, "%s%*s-", newline, indent, "");
        write_item(&arena, parse_input(&arena, &audit->inputs.items[i]), indent + 2, newline, text);
    }
    arena_free(&arena);
}

static size_t start_of_line(const char *text, size_t at) {
    while (at > 0 && text[at - 1] != '\n') {
        at--;
    }
    return at;
}

// Each of these appends the old text up to the new items, and those, and returns where it stopped.
static size_t extend_inline_list(const struct audit *audit, const char *old,
                                 const struct node *root, const char *newline,
                                 struct buffer *text) {
    const struct node *inputs = node_find(root, "inputs");
    const struct node *last = inputs->items.items[inputs->items.count - 1];
    size_t line = start_of_line(old, last->begin);
    bool has_own_line = line + strspn(old + line, " \t") == last->begin;
    enum writer_dialect dialect =
        root->is_inline && !inputs->key->is_plain ? WRITER_JSON : WRITER_YAML;
    struct arena arena = {0};
    buffer_append(text, old, last->end);
    for (size_t i = 0; i < audit->inputs.count; i++) {
        buffer_format(text, ",%s%.*s%s", has_own_line ? newline : " ",
                      has_own_line ? (int)(last->begin - line) : 0, old + line,
                      writer_line(&arena, parse_input(&arena, &audit->inputs.items[i]), dialect));
    }
    arena_free(&arena);
    return last->end;
}

static size_t extend_block_list(const struct audit *audit, const char *old, const struct node *root,
                                const char *newline, struct buffer *text) {
    const struct node *inputs = node_find(root, "inputs");
    size_t end = inputs->items.items[inputs->items.count - 1]->end;
    if (old[end - 1] != '\n') {
        end += strcspn(old + end, "\n");
        end += old[end] == '\n';
    }
    buffer_append(text, old, end);
    buffer_text(text, old[end - 1] == '\n' ? "" : newline);
    // The first item's dash is the first one that starts a line after the key.
    const char *line_end = strchr(old + inputs->key->end, '\n');
    while (line_end && line_end[1 + strspn(line_end + 1, " ")] != '-') {
        line_end = strchr(line_end + 1, '\n');
    }
    amend_write_items(audit, line_end ? (int)strspn(line_end + 1, " ") : 0, newline, text);
    return end;
}

static bool has_inputs(const struct audit *audit, const char *path, const struct buffer *text,
                       size_t count, struct error *error) {
    struct case_file *file = case_load_text(path, text->data, text->size, error);
    bool ok = file && file->inputs.count == count + audit->inputs.count;
    if (file) {
        case_destroy(file);
    }
    return ok || error_at(error, path, 0, 0,
                          "cannot add to `inputs` as it is laid out, so the file is unchanged");
}

bool amend_case_file(const struct audit *audit, const char *path, struct error *error) {
    struct arena arena = {0};
    struct buffer old = {0};
    struct buffer text = {0};
    const struct node *root = file_read(path, DOCUMENT_MAX_BYTES, &old, error)
                                  ? document_parse(&arena, path, old.data, old.size, error)
                                  : NULL;
    const struct node *inputs = node_find(root, "inputs");
    bool ok = root && ((inputs && inputs->kind == NODE_LIST && inputs->items.count > 0) ||
                       error_at(error, path, 0, 0, "the file changed while it was being audited"));
    if (ok) {
        const char *newline = strstr(old.data, "\r\n") ? "\r\n" : "\n";
        size_t kept = inputs->is_inline ? extend_inline_list(audit, old.data, root, newline, &text)
                                        : extend_block_list(audit, old.data, root, newline, &text);
        buffer_append(&text, old.data + kept, old.size - kept);
        ok = has_inputs(audit, path, &text, inputs->items.count, error) &&
             file_write_through(path, text.data, text.size, error);
    }
    buffer_free(&old);
    buffer_free(&text);
    arena_free(&arena);
    return ok;
}
