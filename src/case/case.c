#include "case/case.h"

#include "base/file.h"

void case_depend(struct case_file *file, const char *path) {
    if (path && !LIST_FIND_NAMED(file->dependencies, path)) {
        LIST_ADD(&file->subject.arena, file->dependencies, path);
    }
}

void case_depend_on_bytes(struct case_file *file, const char *path, const void *bytes,
                          size_t size) {
    case_depend(file, path);
    LIST_ADD(&file->subject.arena, file->snapshots,
             (struct case_snapshot){path, hash_bytes(bytes, size)});
}

bool case_hash_dependency(const struct case_file *file, size_t index, struct hash *hash,
                          struct error *error) {
    const char *path = file->dependencies.items[index];
    const struct case_snapshot *snapshot = LIST_FIND_NAMED(file->snapshots, path);
    if (snapshot) {
        *hash = snapshot->hash;
        return true;
    }
    return file_hash(path, hash, error);
}

bool case_derive_params(const struct subject *subject, struct bindings *params,
                        struct error *error) {
    LIST_EACH (param, *params) {
        const struct subject_derived *derived = subject_find_derived(subject, param->name);
        if (derived && !expression_evaluate(derived->value, params, &param->value, error)) {
            return error_prefix(error, "the param '%s': ", param->name);
        }
    }
    return true;
}

bool case_param_is_default(const struct subject *subject, const struct binding *param) {
    struct number usual = *bindings_find(&subject->params, param->name);
    return number_at_most(param->value, usual) && number_at_most(usual, param->value);
}

bool case_evaluate_range(const struct subject *subject, const char *name,
                         const struct bindings *params, struct number ends[2],
                         struct error *error) {
    const struct subject_range *range = subject_find_range(subject, name);
    struct number found[2];
    if (!range) {
        return true;
    }
    bool has_core = range->also.count > 0;
    if (!expression_evaluate(has_core ? range->core[0] : range->low, params, &found[0], error) ||
        !expression_evaluate(has_core ? range->core[1] : range->high, params, &found[1], error)) {
        return false;
    }
    memcpy(ends, found, sizeof found);
    return true;
}

bool case_check_reference(const struct case_file *file, struct error *error) {
    const struct case_reference *reference = &file->reference;
    return !reference->path || file_exists(reference->path) ||
           error_at(error, file->subject.path, reference->place.line, reference->place.column,
                    "the reference '%s' names %s, which does not exist", reference->name,
                    reference->path);
}

const char *const generator_index_names[] = {"index", "i0", "i1", "i2", "i3",
                                             "i4",    "i5", "i6", "i7", NULL};

const struct subject_buffer *generator_address(struct arena *arena, const struct case_file *file,
                                               const struct expression *operand,
                                               const struct expression **offset) {
    const struct subject_buffer *buffer = NULL;
    const struct expression *rest = NULL;
    if (operand->kind == EXPRESSION_NAME) {
        buffer = subject_find_buffer(&file->subject, operand->name);
    } else if (operand->kind == EXPRESSION_ADD || operand->kind == EXPRESSION_SUBTRACT) {
        buffer = generator_address(arena, file, operand->left, &rest);
        if (buffer && !rest && operand->kind == EXPRESSION_ADD) {
            rest = operand->right;
        } else if (buffer) {
            rest = rest ? rest : expression_whole(arena, 0);
            rest = expression_binary(arena, operand->kind, rest, operand->right);
        }
    }
    if (buffer) {
        *offset = rest;
    }
    return buffer;
}
