#include "subject/contract.h"

#include "base/suggest.h"

#include <inttypes.h>

struct binder {
    struct arena *arena;
    const struct contract_scope *scope;
    struct error *error;
};

static struct contract_clause make_clause(struct contract *contract, const char *text,
                                          struct place place) {
    place.file = arena_string(&contract->arena, place.file);
    return (struct contract_clause){arena_string(&contract->arena, text), place, NULL, false};
}

static bool is_named(const struct expression *expression, const char *member) {
    return expression->kind == EXPRESSION_MEMBER && strcmp(expression->name, member) == 0;
}

// A whole shape, or all the strides.
static bool is_tuple(const struct expression *expression) {
    return (is_named(expression, "shape") || is_named(expression, "strides")) && !expression->right;
}

static bool compares_tuples(const struct expression *expression) {
    return (expression->kind == EXPRESSION_EQUAL || expression->kind == EXPRESSION_NOT_EQUAL) &&
           is_tuple(expression->left) && is_tuple(expression->right);
}

// What can be refused before any launch is known.
static bool check_form(const struct expression *expression, struct error *error) {
    if (is_tuple(expression)) {
        return error_set(error, ERROR_INPUT,
                         "%s.%s needs an axis, or == or != and another array's %s",
                         expression->left->name, expression->name, expression->name);
    }
    if (is_named(expression, "grid")) {
        return (expression->right->number.integer >= 0 && expression->right->number.integer < 3) ||
               error_set(error, ERROR_INPUT, "a grid has the axes 0, 1 and 2");
    }
    return !expression->left || expression->kind == EXPRESSION_MEMBER ||
           compares_tuples(expression) ||
           (check_form(expression->left, error) && check_form(expression->right, error));
}

static bool blame(const struct contract_clause *clause, struct error *error) {
    error_prefix(error, "in '%s', ", clause->text);
    return error_locate(error, clause->place.file, clause->place.line, 0);
}

bool contract_require(struct contract *contract, const char *text, struct place place,
                      struct error *error) {
    struct contract_clause clause = make_clause(contract, text, place);
    clause.condition = expression_parse_contract(&contract->arena, text, error);
    if (!clause.condition) {
        return error_locate(error, place.file, place.line, 0);
    }
    if (!check_form(clause.condition, error)) {
        return blame(&clause, error);
    }
    LIST_ADD(&contract->arena, contract->requirements, clause);
    return true;
}

void contract_make_readonly(struct contract *contract, const char *name, struct place place) {
    struct contract_clause clause = make_clause(contract, name, place);
    LIST_ADD(&contract->arena, contract->readonly, clause);
}

static const struct contract_argument *find(const struct binder *binder, const char *name,
                                            bool is_array) {
    const struct contract_argument *found = LIST_FIND_NAMED(binder->scope->arguments, name);
    if (found && !found->value == is_array) {
        return found;
    }
    if (found) {
        error_set(binder->error, ERROR_INPUT, "'%s' is %s", name,
                  is_array ? "a number, not an array" : "an array, not a number");
        return NULL;
    }
    struct suggestion suggestion = {.typed = name};
    SUGGEST_OFFER_ALL(&suggestion, binder->scope->arguments);
    error_set(binder->error, ERROR_INPUT, "the kernel takes no array or number '%s'%s", name,
              suggestion.text);
    return NULL;
}

static const struct expression *whole(const struct binder *binder, int64_t value) {
    return expression_whole(binder->arena, value);
}

// `left` may be NULL, to start a chain.
static const struct expression *join(const struct binder *binder, enum expression_kind kind,
                                     const struct expression *left,
                                     const struct expression *right) {
    return left ? expression_binary(binder->arena, kind, left, right) : right;
}

// Of the axes from `first` on.
static const struct expression *count_elements(const struct binder *binder,
                                               const struct contract_argument *array, int first) {
    const struct expression *count = NULL;
    for (int axis = first; axis < array->rank; axis++) {
        count = join(binder, EXPRESSION_MULTIPLY, count, array->shape[axis]);
    }
    return count ? count : whole(binder, 1);
}

// As PyTorch and NumPy have it: a stride does not matter on an axis of one element, nor in an array
// of none.
static const struct expression *bind_contiguous(const struct binder *binder,
                                                const struct contract_argument *array) {
    const struct expression *all = NULL;
    for (int axis = 0; axis < array->rank; axis++) {
        const struct expression *dense = count_elements(binder, array, axis + 1);
        if (expression_same(array->strides[axis], dense)) {
            continue;
        }
        const struct expression *holds =
            join(binder, EXPRESSION_EQUAL, array->strides[axis], dense);
        holds = join(binder, EXPRESSION_OR, holds,
                     join(binder, EXPRESSION_EQUAL, array->shape[axis], whole(binder, 1)));
        holds = join(
            binder, EXPRESSION_OR, holds,
            join(binder, EXPRESSION_EQUAL, count_elements(binder, array, 0), whole(binder, 0)));
        all = join(binder, EXPRESSION_AND, all, holds);
    }
    return all ? all : whole(binder, 1);
}

static const struct expression *const *axes_of(const struct contract_argument *array,
                                               const struct expression *member) {
    return is_named(member, "shape") ? array->shape : array->strides;
}

static const struct expression *bind_member(const struct binder *binder,
                                            const struct expression *member) {
    if (!member->left) {
        return binder->scope->grid[member->right->number.integer];
    }
    const struct contract_argument *array = find(binder, member->left->name, true);
    if (!array) {
        return NULL;
    }
    if (!member->right) {
        return is_named(member, "ndim")   ? whole(binder, array->rank)
               : is_named(member, "size") ? count_elements(binder, array, 0)
                                          : bind_contiguous(binder, array);
    }
    int64_t axis = member->right->number.integer;
    if (axis < -array->rank || axis >= array->rank) {
        error_set(binder->error, ERROR_INPUT, "%s has no axis %" PRId64 ": its ndim is %d",
                  array->name, axis, array->rank);
        return NULL;
    }
    return axes_of(array, member)[axis < 0 ? axis + array->rank : axis];
}

static const struct expression *bind_tuples(const struct binder *binder,
                                            const struct expression *comparison) {
    const struct contract_argument *left = find(binder, comparison->left->left->name, true);
    const struct contract_argument *right =
        left ? find(binder, comparison->right->left->name, true) : NULL;
    if (!right) {
        return NULL;
    }
    const struct expression *same = NULL;
    for (int axis = 0; left->rank == right->rank && axis < left->rank; axis++) {
        same = join(binder, EXPRESSION_AND, same,
                    join(binder, EXPRESSION_EQUAL, axes_of(left, comparison->left)[axis],
                         axes_of(right, comparison->right)[axis]));
    }
    same = same ? same : whole(binder, left->rank == right->rank);
    return comparison->kind == EXPRESSION_EQUAL
               ? same
               : join(binder, EXPRESSION_EQUAL, same, whole(binder, 0));
}

static const struct expression *bind(const struct binder *binder,
                                     const struct expression *expression) {
    if (expression->kind == EXPRESSION_NUMBER) {
        return expression_number(binder->arena, expression->number);
    }
    if (expression->kind == EXPRESSION_NAME) {
        const struct contract_argument *number = find(binder, expression->name, false);
        return number ? number->value : NULL;
    }
    if (expression->kind == EXPRESSION_MEMBER) {
        return bind_member(binder, expression);
    }
    if (compares_tuples(expression)) {
        return bind_tuples(binder, expression);
    }
    const struct expression *left = bind(binder, expression->left);
    const struct expression *right = left ? bind(binder, expression->right) : NULL;
    return right ? join(binder, expression->kind, left, right) : NULL;
}

const struct expression *contract_bind(struct arena *arena, const struct contract_clause *clause,
                                       const struct contract_scope *scope, struct error *error) {
    const struct expression *bound = bind(&(struct binder){arena, scope, error}, clause->condition);
    if (!bound) {
        blame(clause, error);
    }
    return bound;
}

static void tell(const struct binder *binder, name_list *told, const char *owner,
                 const char *member, const struct expression *const *values, int count) {
    struct buffer text = {0};
    buffer_format(&text, "%s%s is (", owner, member);
    for (int i = 0; i < count; i++) {
        buffer_format(&text, "%s%s", i ? ", " : "", number_text(values[i]->number).text);
    }
    const char *fact = arena_format(binder->arena, "%s%s)", text.data, count == 1 ? "," : "");
    if (!list_has_name(told, fact)) {
        LIST_ADD(binder->arena, *told, fact);
    }
    buffer_free(&text);
}

// Adds the value of each name in an expression that has been bound to this scope of numbers.
static void tell_values(const struct binder *binder, const struct expression *expression,
                        name_list *told) {
    if (expression->kind == EXPRESSION_NAME) {
        const char *fact = arena_format(binder->arena, "%s is %s", expression->name,
                                        number_text(bind(binder, expression)->number).text);
        if (!list_has_name(told, fact)) {
            LIST_ADD(binder->arena, *told, fact);
        }
    } else if (is_named(expression, "grid")) {
        tell(binder, told, "grid", "", binder->scope->grid, 3);
    } else if (expression->kind == EXPRESSION_MEMBER) {
        const struct contract_argument *array = find(binder, expression->left->name, true);
        if (!is_named(expression, "strides")) {
            tell(binder, told, array->name, ".shape", array->shape, array->rank);
        }
        if (is_named(expression, "strides") || is_named(expression, "contiguous")) {
            tell(binder, told, array->name, ".strides", array->strides, array->rank);
        }
    } else if (expression->left) {
        tell_values(binder, expression->left, told);
        tell_values(binder, expression->right, told);
    }
}

// `cause` has no message unless the condition has no value.
static void describe_breach(const struct binder *binder, const struct contract_clause *clause,
                            const struct error *cause, struct error *breach) {
    name_list told = {0};
    struct buffer text = {0};
    tell_values(binder, clause->condition, &told);
    LIST_EACH (fact, told) {
        buffer_format(&text, "%s%s", text.size ? ", " : ": ", *fact);
    }
    error_at(breach, clause->place.file, clause->place.line, 0, "a launch breaks '%s'%s%s%s",
             clause->text, cause->message[0] ? " with " : "", cause->message, buffer_string(&text));
    buffer_free(&text);
}

bool contract_check(struct contract *contract, const struct contract_scope *scope,
                    struct error *breach, struct error *error) {
    struct arena arena = {0};
    struct binder binder = {&arena, scope, error};
    bool ok = true;
    breach->kind = ERROR_NONE;
    LIST_EACH (clause, contract->readonly) {
        if (ok && !find(&binder, clause->text, true)) {
            error_prefix(error, "in readonly, ");
            ok = error_locate(error, clause->place.file, clause->place.line, 0);
        }
    }
    LIST_EACH (clause, contract->requirements) {
        const struct expression *bound = ok ? contract_bind(&arena, clause, scope, error) : NULL;
        struct error cause = {0};
        struct number value;
        ok = bound;
        if (ok && expression_evaluate(bound, &(struct bindings){0}, &value, &cause) &&
            number_real(value) != 0) {
            continue;
        }
        clause->is_broken = true;
        if (ok && breach->kind == ERROR_NONE) {
            describe_breach(&binder, clause, &cause, breach);
        }
    }
    arena_free(&arena);
    return ok;
}
