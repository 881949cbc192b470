// The file is edited as text, at the byte offsets of its parsed nodes, so that the user's comments,
// layout and line endings all stay as they are.
#include "audit/amend.h"

#include "base/file.h"
#include "case/yaml/document.h"
#include "case/yaml/load.h"
#include "case/yaml/writer.h"

enum {
    MUTATORS_IN_A_COMMENT = 2,
};

static void write_comment(const struct audit_input *input, struct buffer *text) {
    buffer_text(text, input->kills.count    ? "# kills "
                      : input->is_unreduced ? "# the same kind of data, at full size"
                                            : "# for a tighter tolerance");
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

void amend_write_items(const struct audit *audit, int indent, const char *newline,
                       struct buffer *text) {
    LIST_EACH (each, audit->inputs) {
        buffer_format(text, "%*s", indent, "");
        write_comment(each, text);
        buffer_text(text, newline);
        writer_list_item(&audit->file->subject, &each->input, indent, newline, text);
    }
}

// The next two functions append the old text as far as the end of `inputs`, and then the new
// items. They return how much of the old text that was. This one is for a list in brackets.
static size_t extend_inline_list(const struct audit *audit, const char *old,
                                 const struct node *root, const char *newline,
                                 struct buffer *text) {
    const struct node *inputs = node_find(root, "inputs");
    const struct node *last = inputs->items.items[inputs->items.count - 1];
    const char *line_break = memrchr(old, '\n', last->begin);
    size_t line = line_break ? (size_t)(line_break + 1 - old) : 0;
    bool has_own_line = line + strspn(old + line, " \t") == last->begin;
    enum writer_dialect dialect =
        root->is_inline && !inputs->key->is_plain ? WRITER_JSON : WRITER_YAML;
    buffer_append(text, old, last->end);
    LIST_EACH (each, audit->inputs) {
        buffer_format(text, ",%s%.*s", has_own_line ? newline : " ",
                      has_own_line ? (int)(last->begin - line) : 0, old + line);
        writer_inline(&audit->file->subject, &each->input, dialect, text);
    }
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

static bool loads_with_new_inputs(const struct audit *audit, const char *path,
                                  const struct buffer *text, size_t count, struct error *error) {
    struct case_file *file = case_load_text(path, text->data, text->size, error);
    bool ok = file && file->inputs.count == count + audit->inputs.count;
    case_destroy(file);
    return ok || error_at(error, path, 0, 0,
                          "cannot add to `inputs` as it is laid out, so the file is unchanged");
}

bool amend_case_file(const struct audit *audit, struct error *error) {
    const char *path = audit->file->subject.path;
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
        ok = loads_with_new_inputs(audit, path, &text, inputs->items.count, error) &&
             file_write_through(path, text.data, text.size, error);
    }
    buffer_free(&old);
    buffer_free(&text);
    arena_free(&arena);
    return ok;
}
