// The top level of a case file. Its parts are read in the order in which they may refer to each
// other, whatever their order in the file: params, args, launches, domain and then inputs.
#include "case/yaml/load.h"

#include "base/file.h"
#include "base/heap.h"
#include "base/map.h"
#include "case/reference/server.h"
#include "case/strides.h"
#include "case/yaml/reader.h"

#include <stdlib.h>

static bool read_settings(struct reader *reader, struct case_file *file, const struct node *root) {
    const struct node *version = node_find(root, "version");
    const struct node *pins = node_find(root, "pins");
    if (!version->text || strcmp(version->text, "1") != 0) {
        return reader_fail(reader, version, "this release reads only version 1 of the case file");
    }
    struct subject *subject = &file->subject;
    subject->opt_level = 3;
    struct node stem = {.line = root->line,
                        .column = root->column,
                        .text = file_stem(reader->arena, subject->path)};
    const struct node *name = node_find(root, "name");
    bool ok = reader_label(reader, name ? name : &stem, &subject->name) &&
              reader_word(reader, node_find(root, "opt-level"), WORDS("0", "1", "2", "3"),
                          &subject->opt_level) &&
              tolerance_read(reader, node_find(root, "tolerance"), &file->tolerance) &&
              reader_list(reader, pins, CASE_MAX_ARGS);
    subject->pins = file->tolerance.exact ? PIN_ROUNDING : 0;
    NODE_EACH (pin, pins) {
        int bit = 0;
        ok = ok && reader_word(reader, pin, subject_pin_names, &bit);
        subject->pins |= 1U << bit;
    }
    return ok;
}

static bool has_names(const struct expression *expression) {
    return expression->name ||
           (expression->left && (has_names(expression->left) || has_names(expression->right)));
}

static bool read_params(struct reader *reader, struct case_file *file, const struct node *params) {
    if (!reader_map(reader, params, NULL)) {
        return false;
    }
    if (params && params->items.count > CASE_MAX_ARGS) {
        return reader_fail(reader, params, "the case is past the limit of %d params",
                           CASE_MAX_ARGS);
    }
    NODE_EACH (node, params) {
        struct binding param = {0};
        const struct expression *value = NULL;
        if (!reader_new_name(reader, node->key, &param.name) ||
            !reader_expression(reader, node, &value)) {
            return false;
        }
        if (!expression_evaluate(value, &file->subject.params, &param.value, reader->error)) {
            return reader_locate(reader, node);
        }
        LIST_ADD(reader->arena, file->subject.params, param);
        if (has_names(value)) {
            LIST_ADD(reader->arena, file->subject.derived,
                     (struct subject_derived){param.name, node_place(node), value});
        }
    }
    return true;
}

static void depend_on_data(struct case_file *file, const struct generator *const *generators) {
    for (size_t i = 0; generators && i < file->subject.buffers.count; i++) {
        case_depend(file, generators[i] ? generators[i]->path : NULL);
    }
}

static bool read_inputs(struct reader *reader, struct case_file *file, const struct node *inputs) {
    if (!reader_list(reader, inputs, CASE_MAX_INPUTS)) {
        return false;
    }
    NODE_EACH (node, inputs) {
        struct case_input input;
        if (!input_read(reader, node, &input)) {
            return false;
        }
        const struct case_input *namesake = LIST_FIND_NAMED(file->inputs, input.name);
        if (namesake) {
            return reader_fail(reader, node, "the input on line %d is also called '%s'",
                               namesake->place.line, input.name);
        }
        LIST_ADD(reader->arena, file->inputs, input);
        depend_on_data(file, input.data);
        depend_on_data(file, input.expected);
    }
    LIST_EACH (structure, file->subject.domain.structures) {
        const struct generator *fixed = file->fixed_data[structure->buffer];
        case_depend(file, fixed ? fixed->path : NULL);
    }
    if (file->inputs.count == 0) {
        return reader_fail(reader, inputs, "a case needs an input");
    }
    strides_release(file);
    file->subject.first_params = file->inputs.items[0].params;
    return true;
}

static bool read_waivers(struct reader *reader, struct case_file *file,
                         const struct node *waivers) {
    if (!reader_list(reader, waivers, CASE_MAX_INPUTS)) {
        return false;
    }
    NODE_EACH (node, waivers) {
        struct position at = node_place(node);
        struct waiver waiver = {.place = {file->subject.path, at.line, at.column}};
        if (!reader_map(reader, node, WORDS("mutant", "reason")) ||
            !reader_needs(reader, node, WORDS("mutant", "reason")) ||
            !reader_text(reader, node_find(node, "mutant"), &waiver.mutant) ||
            !reader_text(reader, node_find(node, "reason"), &waiver.reason)) {
            return false;
        }
        if (waiver.reason[strspn(waiver.reason, " \t\n")] == '\0') {
            return reader_fail(reader, node, "a waiver must give a reason");
        }
        LIST_EACH (earlier, file->waivers) {
            if (strcmp(earlier->mutant, waiver.mutant) == 0) {
                return reader_fail(reader, node, "'%s' is already waived on line %d", waiver.mutant,
                                   earlier->place.line);
            }
        }
        LIST_ADD(reader->arena, file->waivers, waiver);
    }
    return true;
}

// A source that holds a waiver bears on the verdicts, as the files that the case names do.
static bool read_comments(struct case_file *file, struct error *error) {
    struct arena *arena = &file->subject.arena;
    origin_files origins = {0};
    origins_add(arena, &file->subject, &origins);
    bool ok = waiver_read_comments(arena, &origins, false, &file->waivers, error);
    LIST_EACH (waiver, file->waivers) {
        if (waiver_is_comment(waiver) && !LIST_FIND_NAMED(file->dependencies, waiver->place.file)) {
            case_depend(file, waiver->place.file);
            LIST_ADD(arena, file->snapshots,
                     (struct case_snapshot){waiver->place.file, waiver->file_hash});
        }
    }
    return ok;
}

// Each names one mutant, so that no waiver excuses several.
static bool read_aliases(struct reader *reader, struct case_file *file,
                         const struct node *aliases) {
    if (!reader_map(reader, aliases, NULL)) {
        return false;
    }
    struct map taken = {0};
    bool ok = true;
    NODE_EACH (node, aliases) {
        struct subject_alias alias = {node->key->text, ""};
        ok = ok && reader_text(reader, node, &alias.id) &&
             (map_add(&taken, hash_text(alias.id).low) ||
              reader_fail(reader, node, "'%s' is already the alias of another mutant", alias.id));
        LIST_ADD(reader->arena, file->subject.aliases, alias);
    }
    map_free(&taken);
    return ok;
}

static bool read_case(struct case_file *file, const struct node *root, struct error *error) {
    struct reader reader = {.arena = &file->subject.arena, .file = file, .error = error};
    if (root->kind != NODE_MAP) {
        return reader_fail(&reader, root, "a case file is a map that starts with 'version: 1'");
    }
    return reader_map(&reader, root,
                      WORDS("version", "name", "kernel", "entry", "abi", "reference", "tolerance",
                            "pins", "opt-level", "params", "args", "grid", "launches", "domain",
                            "inputs", "waivers", "aliases")) &&
           reader_needs(&reader, root, WORDS("version", "inputs")) &&
           read_settings(&reader, file, root) &&
           read_params(&reader, file, node_find(root, "params")) &&
           args_read(&reader, file, node_find(root, "args")) &&
           tolerance_read_least(&reader, node_find(root, "tolerance"), &file->tolerance) &&
           launches_read(&reader, file, root) &&
           reference_read(&reader, file, node_find(root, "reference")) &&
           domain_read(&reader, file, node_find(root, "domain")) &&
           read_inputs(&reader, file, node_find(root, "inputs")) &&
           read_waivers(&reader, file, node_find(root, "waivers")) && read_comments(file, error) &&
           read_aliases(&reader, file, node_find(root, "aliases"));
}

struct case_file *case_load_text(const char *path, const char *text, size_t size,
                                 struct error *error) {
    struct case_file *file = heap_alloc(1, sizeof *file);
    subject_open(&file->subject, path);
    case_depend_on_bytes(file, file->subject.path, text, size);
    const struct node *root = document_parse(&file->subject.arena, path, text, size, error);
    if (!root || !read_case(file, root, error)) {
        case_destroy(file);
        return NULL;
    }
    return file;
}

struct case_file *case_load(const char *path, struct error *error) {
    struct buffer text = {0};
    struct case_file *file = NULL;
    if (file_read(path, DOCUMENT_MAX_BYTES, &text, error)) {
        file = case_load_text(path, buffer_string(&text), text.size, error);
    }
    buffer_free(&text);
    return file;
}

void case_destroy(struct case_file *file) {
    if (file) {
        server_destroy(file->reference.server);
        subject_close(&file->subject);
        free(file);
    }
}
