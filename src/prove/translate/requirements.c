// Equalities are solved by unification: each one gives a param that is still free a definition,
// unless that would lead back to it. So `a == b` and `a == c` leave one variable for all three,
// whichever way round they are written.
#include "prove/translate/requirements.h"

const struct expression *requirements_definition(const struct requirements *requirements,
                                                 const char *name) {
    const struct subject_derived *derived =
        subject_find_derived(requirements->params->subject, name);
    const struct definition *definition = LIST_FIND_NAMED(requirements->definitions, name);
    return derived ? derived->value : definition ? definition->value : NULL;
}

// An equal expression that is not the name of a defined param.
static const struct expression *resolve(const struct requirements *requirements,
                                        const struct expression *expression) {
    const struct expression *value = expression->kind == EXPRESSION_NAME
                                         ? requirements_definition(requirements, expression->name)
                                         : NULL;
    return value ? resolve(requirements, value) : expression;
}

// `budget` bounds the work, since definitions share parts. Once that is spent, it says yes.
static bool may_mention(const struct requirements *requirements,
                        const struct expression *expression, const char *name, int *budget) {
    expression = resolve(requirements, expression);
    return --*budget < 0 || params_is_name(expression, name) ||
           (expression->left && (may_mention(requirements, expression->left, name, budget) ||
                                 may_mention(requirements, expression->right, name, budget)));
}

static bool define(struct requirements *requirements, const struct expression *param,
                   const struct expression *value) {
    enum {
        MOST_NODES = 4096
    };
    if (param->kind != EXPRESSION_NAME || !params_is_whole(requirements->params, param->name) ||
        may_mention(requirements, value, param->name, &(int){MOST_NODES})) {
        return false;
    }
    LIST_ADD(requirements->params->arena, requirements->definitions,
             (struct definition){param->name, value});
    return true;
}

static bool has_range(const struct requirements *requirements, const struct expression *param) {
    return param->kind == EXPRESSION_NAME &&
           subject_find_range(requirements->params->subject, param->name);
}

// Of two params, one with a range stays, since the variable takes its interval from that.
static void unify(struct requirements *requirements, const struct expression *equality) {
    const struct expression *left = resolve(requirements, equality->left);
    const struct expression *right = resolve(requirements, equality->right);
    bool keeps_left = has_range(requirements, left) && !has_range(requirements, right);
    if (!(keeps_left && define(requirements, right, left)) && !define(requirements, left, right)) {
        define(requirements, right, left);
    }
}

static void add_condition(struct requirements *requirements, const struct expression *condition) {
    if (condition->kind == EXPRESSION_AND) {
        add_condition(requirements, condition->left);
        add_condition(requirements, condition->right);
        return;
    }
    LIST_ADD(requirements->params->arena, requirements->conditions, condition);
    if (condition->kind == EXPRESSION_EQUAL) {
        unify(requirements, condition);
    }
}

struct requirements requirements_read(const struct params *params) {
    struct requirements requirements = {.params = params};
    LIST_EACH (requirement, params->subject->domain.requirements) {
        add_condition(&requirements, requirement->condition);
    }
    return requirements;
}

static bool is_whole_constant(const struct requirements *requirements,
                              const struct expression *expression, int64_t *value) {
    return expression_integer(resolve(requirements, expression), &(struct bindings){0}, value,
                              &(struct error){0});
}

wide requirements_step(const struct requirements *requirements, const char *name) {
    wide most = 1;
    LIST_EACH (each, requirements->conditions) {
        const struct expression *left = (*each)->left;
        int64_t step;
        int64_t rest;
        if ((*each)->kind == EXPRESSION_EQUAL && left->kind == EXPRESSION_REMAINDER &&
            params_is_name(resolve(requirements, left->left), name) &&
            is_whole_constant(requirements, left->right, &step) &&
            is_whole_constant(requirements, (*each)->right, &rest) && rest == 0) {
            most = wide_max(most, step);
        }
    }
    return most;
}

struct interval requirements_bounds(const struct requirements *requirements, const char *name) {
    wide low = -WIDE_LIMIT;
    wide high = WIDE_LIMIT;
    LIST_EACH (each, requirements->conditions) {
        enum expression_kind kind = (*each)->kind;
        if (kind < EXPRESSION_LESS || kind > EXPRESSION_GREATER_EQUAL) {
            continue;
        }
        bool rises = kind == EXPRESSION_LESS || kind == EXPRESSION_LESS_EQUAL;
        const struct expression *smaller = rises ? (*each)->left : (*each)->right;
        const struct expression *larger = rises ? (*each)->right : (*each)->left;
        wide gap = kind == EXPRESSION_LESS || kind == EXPRESSION_GREATER;
        int64_t bound;
        if (params_is_name(resolve(requirements, smaller), name) &&
            is_whole_constant(requirements, larger, &bound)) {
            high = wide_min(high, bound - gap);
        } else if (params_is_name(resolve(requirements, larger), name) &&
                   is_whole_constant(requirements, smaller, &bound)) {
            low = wide_max(low, bound + gap);
        }
    }
    return low <= high ? interval_between(low, high) : interval_any();
}
