#include "case/yaml/reader.h"

#include "base/buffer.h"
#include "base/character.h"
#include "base/file.h"
#include "base/suggest.h"

#include <math.h>

enum {
    MAX_NAME = 200,
};

bool reader_fail(struct reader *reader, const struct node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_at_list(reader->error, NULL, 0, 0, format, arguments);
    va_end(arguments);
    return reader_locate(reader, node);
}

bool reader_locate(struct reader *reader, const struct node *node) {
    if (node->text && !reader->error->file[0]) {
        character_blame(reader->error, node->text, strlen(node->text));
    }
    return error_locate(reader->error, reader->file->subject.path, node->line, node->column);
}

static bool wrong_kind(struct reader *reader, const struct node *node, const char *wanted) {
    if (node->key) {
        return reader_fail(reader, node, "'%s' must be %s", node->key->text, wanted);
    }
    return reader_fail(reader, node, "expected %s", wanted);
}

static bool find_word(struct reader *reader, const struct node *node, const char *what,
                      const char *const *words, int *index) {

    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], node->text) == 0) {
            *index = i;
            return true;
        }
    }
    struct suggestion suggestion = {.typed = node->text};
    struct buffer known = {0};
    for (int i = 0; words[i]; i++) {
        suggest_offer(&suggestion, words[i]);
        buffer_format(&known, "%s%s", i == 0 ? "; expected one of: " : ", ", words[i]);
    }
    reader_fail(reader, node, "unknown %s '%s'%s", what, node->text,
                suggestion.text[0] ? suggestion.text : buffer_string(&known));
    buffer_free(&known);
    return false;
}

bool reader_map(struct reader *reader, const struct node *node, const char *const *keys) {
    if (node_is_null(node)) {
        return true;
    }
    if (node->kind != NODE_MAP) {
        return wrong_kind(reader, node, "a map, as in {key: value}");
    }
    bool ok = true;
    NODE_EACH (item, node) {
        ok = ok && (!keys || find_word(reader, item->key, "key", keys, &(int){0}));
    }
    return ok;
}

bool reader_list(struct reader *reader, const struct node *node, size_t limit) {
    if (node_is_null(node)) {
        return true;
    }
    if (node->kind != NODE_LIST) {
        return wrong_kind(reader, node, "a list, as in [a, b]");
    }
    return node->items.count <= limit ||
           reader_fail(reader, node, "this list is past the limit of %zu items", limit);
}

bool reader_needs(struct reader *reader, const struct node *map, const char *const *keys) {
    for (; *keys; keys++) {
        if (node_is_null(node_find(map, *keys))) {
            return reader_fail(reader, map, "'%s' is missing", *keys);
        }
    }
    return true;
}

bool reader_text(struct reader *reader, const struct node *node, const char **text) {
    if (node && node->kind != NODE_SCALAR) {
        return wrong_kind(reader, node, "a single value, not a list or a map");
    }
    *text = node ? node->text : *text;
    return true;
}

bool reader_word(struct reader *reader, const struct node *node, const char *const *words,
                 int *index) {
    const char *text = NULL;
    return !node || (reader_text(reader, node, &text) &&
                     find_word(reader, node, node->key ? node->key->text : "word", words, index));
}

bool reader_flag(struct reader *reader, const struct node *node, bool *flag) {
    int index = *flag;
    bool ok =
        reader_word(reader, node, WORDS("false", "true", "False", "True", "FALSE", "TRUE"), &index);
    *flag = index % 2;
    return ok;
}

static bool check_names(struct reader *reader, const struct node *node,
                        const struct expression *expression) {
    if (expression->left) {
        return check_names(reader, node, expression->left) &&
               check_names(reader, node, expression->right);
    }
    const struct subject *subject = &reader->file->subject;
    const char *name = expression->name;
    if (!name || bindings_find(&subject->params, name) ||
        (reader->names_buffers && subject_find_buffer(subject, name))) {
        return true;
    }
    for (const char *const *local = reader->locals; local && *local; local++) {
        if (strcmp(*local, name) == 0) {
            return true;
        }
    }
    struct suggestion suggestion = {.typed = name};
    SUGGEST_OFFER_ALL(&suggestion, subject->params);
    if (reader->names_buffers) {
        SUGGEST_OFFER_ALL(&suggestion, subject->buffers);
    }
    return reader_fail(reader, node, "'%s' is not among the case's params%s%s", name,
                       reader->names_buffers ? " or buffers" : "", suggestion.text);
}

bool reader_expression(struct reader *reader, const struct node *node,
                       const struct expression **expression) {
    if (!node) {
        return true;
    }
    if (node->kind != NODE_SCALAR || node_is_null(node)) {
        return wrong_kind(reader, node, "a number or an expression");
    }
    *expression = expression_parse(reader->arena, node->text, reader->error);
    return *expression ? check_names(reader, node, *expression) : reader_locate(reader, node);
}

bool reader_amount(struct reader *reader, const struct node *node, double *amount) {
    const struct expression *expression = NULL;
    struct number value = number_of_real(*amount);
    if (!reader_expression(reader, node, &expression)) {
        return false;
    }
    if (expression &&
        !(expression_evaluate(expression, &(struct bindings){0}, &value, reader->error) &&
          isfinite(number_real(value)) && number_real(value) >= 0)) {
        return wrong_kind(reader, node, "a finite number from 0 up");
    }
    *amount = number_real(value);
    return true;
}

bool reader_pair(struct reader *reader, const struct node *node, const struct expression **low,
                 const struct expression **high) {
    if (node->kind != NODE_LIST || node->items.count != 2) {
        return wrong_kind(reader, node, "a list of two numbers");
    }
    return reader_expression(reader, node->items.items[0], low) &&
           reader_expression(reader, node->items.items[1], high);
}

bool reader_new_name(struct reader *reader, const struct node *node, const char **name) {
    if (!node || !reader_text(reader, node, name)) {
        return !node;
    }
    const struct expression *parsed = expression_parse(reader->arena, *name, reader->error);
    if (!parsed || !parsed->name || strcmp(parsed->name, *name) != 0 || strlen(*name) > MAX_NAME) {
        return reader_fail(reader, node,
                           "'%s' cannot be a name: use up to %d letters, digits and '_', with no "
                           "digit first",
                           *name, MAX_NAME);
    }
    if (bindings_find(&reader->file->subject.params, *name) ||
        subject_find_buffer(&reader->file->subject, *name)) {
        return reader_fail(reader, node, "'%s' already names a param or a buffer", *name);
    }
    return true;
}

bool reader_label(struct reader *reader, const struct node *node, const char **label) {
    if (!node || !reader_text(reader, node, label)) {
        return !node;
    }
    const char *text = *label;
    bool ok = text[0] != '\0' && text[0] != '.' && strlen(text) <= MAX_NAME;
    for (; ok && *text; text++) {
        ok = (unsigned char)*text >= ' ' && !strchr("/\\\x7f", *text);
    }
    return ok || reader_fail(reader, node,
                             "a name has 1 to %d bytes, with no '.' first and no slash or control "
                             "character",
                             MAX_NAME);
}

bool reader_path(struct reader *reader, const struct node *node, const char **path) {
    if (!node || !reader_text(reader, node, path)) {
        return !node;
    }
    *path = file_join(reader->arena, file_folder(reader->arena, reader->file->subject.path), *path);
    // Reading a pipe or a device might never end.
    return !file_exists(*path) || file_is_regular(*path) ||
           reader_fail(reader, node, "'%s' is not a regular file", *path);
}

const struct subject_buffer *reader_buffer(struct reader *reader, const struct node *name) {
    const char *text = NULL;
    if (!reader_text(reader, name, &text)) {
        return NULL;
    }
    const struct subject_buffer *buffer = subject_find_buffer(&reader->file->subject, text);
    if (!buffer) {
        struct suggestion suggestion = {.typed = text};
        SUGGEST_OFFER_ALL(&suggestion, reader->file->subject.buffers);
        reader_fail(reader, name, "there is no buffer '%s'%s", text, suggestion.text);
    }
    return buffer;
}
