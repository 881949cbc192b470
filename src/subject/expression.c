#include "subject/expression.h"

#include <math.h>
#include <string.h>

const struct number *bindings_find(const struct bindings *bindings, const char *name) {
    const struct binding *binding = LIST_FIND_NAMED(*bindings, name);
    return binding ? &binding->value : NULL;
}

struct bindings bindings_copy(struct arena *arena, const struct bindings *bindings) {
    void *items = arena_copy(arena, bindings->items, bindings->count * sizeof *bindings->items);
    return (struct bindings){items, bindings->count, bindings->count};
}

const struct expression *expression_number(struct arena *arena, struct number number) {
    struct expression made = {.kind = EXPRESSION_NUMBER, .number = number};
    return arena_copy(arena, &made, sizeof made);
}

const struct expression *expression_whole(struct arena *arena, int64_t value) {
    return expression_number(arena, number_of_integer(value));
}

const struct expression *expression_name(struct arena *arena, const char *name) {
    struct expression made = {.kind = EXPRESSION_NAME, .name = name};
    return arena_copy(arena, &made, sizeof made);
}

const struct expression *expression_binary(struct arena *arena, enum expression_kind kind,
                                           const struct expression *left,
                                           const struct expression *right) {
    struct expression made = {.kind = kind, .left = left, .right = right};
    return arena_copy(arena, &made, sizeof made);
}

bool expression_same(const struct expression *a, const struct expression *b) {
    if (a == b || !a || !b || a->kind != b->kind) {
        return a == b;
    }
    if (a->kind == EXPRESSION_NUMBER) {
        return a->number.is_real == b->number.is_real && number_at_most(a->number, b->number) &&
               number_at_most(b->number, a->number);
    }
    if (a->kind == EXPRESSION_NAME) {
        return strcmp(a->name, b->name) == 0;
    }
    return expression_same(a->left, b->left) && expression_same(a->right, b->right);
}

static bool overflow(struct error *error) {
    return error_set(error, ERROR_INPUT, "an integer overflows 64 bits");
}

static bool divide(enum expression_kind kind, int64_t a, int64_t b, int64_t *result,
                   struct error *error) {
    if (b == 0) {
        return error_set(error, ERROR_INPUT, "a division by zero");
    }
    if (a == INT64_MIN && b == -1) {
        return overflow(error);
    }
    int64_t rest = a % b;
    bool is_negative = rest != 0 && (rest < 0) != (b < 0);
    if (kind == EXPRESSION_REMAINDER) {
        *result = is_negative ? rest + b : rest;
    } else {
        *result = a / b - is_negative + (kind == EXPRESSION_CDIV && rest != 0);
    }
    return true;
}

static bool integer_power(int64_t base, int64_t exponent, int64_t *result, struct error *error) {
    for (*result = 1; exponent > 0; exponent /= 2) {
        if ((exponent % 2 && __builtin_mul_overflow(*result, base, result)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base))) {
            return overflow(error);
        }
    }
    return true;
}

static bool apply_integers(enum expression_kind kind, int64_t a, int64_t b, int64_t *result,
                           struct error *error) {
    switch (kind) {
    case EXPRESSION_ADD:
        return !__builtin_add_overflow(a, b, result) || overflow(error);
    case EXPRESSION_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result) || overflow(error);
    case EXPRESSION_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result) || overflow(error);
    case EXPRESSION_ABS:
        return !__builtin_mul_overflow(a, a < 0 ? -1 : 1, result) || overflow(error);
    case EXPRESSION_POWER:
        return integer_power(a, b, result, error);
    case EXPRESSION_MIN:
    case EXPRESSION_MAX:
        *result = (a < b) == (kind == EXPRESSION_MIN) ? a : b;
        return true;
    case EXPRESSION_FLOOR:
        *result = a;
        return true;
    default:
        return divide(kind, a, b, result, error);
    }
}

// By squaring, since pow() differs from one C library to the next.
static double real_power(double base, int64_t exponent) {
    double result = 1;
    base = exponent < 0 ? 1 / base : base;
    for (; exponent != 0; exponent /= 2) {
        result *= exponent % 2 ? base : 1;
        base *= base;
    }
    return result;
}

static double apply_reals(enum expression_kind kind, double a, double b) {
    switch (kind) {
    case EXPRESSION_ADD:
        return a + b;
    case EXPRESSION_SUBTRACT:
        return a - b;
    case EXPRESSION_MULTIPLY:
        return a * b;
    case EXPRESSION_DIVIDE:
        return a / b;
    case EXPRESSION_REMAINDER:
        return a - b * floor(a / b);
    case EXPRESSION_CDIV:
        return ceil(a / b);
    case EXPRESSION_MIN:
        return b < a ? b : a;
    case EXPRESSION_MAX:
        return b > a ? b : a;
    case EXPRESSION_ABS:
        return fabs(a);
    case EXPRESSION_FLOOR:
        return floor(a);
    default:
        return sqrt(a);
    }
}

static bool compare(enum expression_kind kind, struct number a, struct number b) {
    bool at_most = number_at_most(a, b);
    bool at_least = number_at_most(b, a);
    switch (kind) {
    case EXPRESSION_EQUAL:
        return at_most && at_least;
    case EXPRESSION_NOT_EQUAL:
        return !(at_most && at_least);
    case EXPRESSION_LESS:
        return at_most && !at_least;
    case EXPRESSION_LESS_EQUAL:
        return at_most;
    case EXPRESSION_GREATER:
        return at_least && !at_most;
    case EXPRESSION_GREATER_EQUAL:
        return at_least;
    default: // `and` and `or`, where the left operand has not decided
        return number_real(b) != 0;
    }
}

static bool apply(enum expression_kind kind, struct number a, struct number b, struct number *value,
                  struct error *error) {
    *value = number_of_integer(0);
    if (kind >= EXPRESSION_EQUAL && kind <= EXPRESSION_OR) {
        value->integer = compare(kind, a, b);
        return true;
    }
    if (a.is_wide || b.is_wide) {
        return overflow(error);
    }
    if (kind == EXPRESSION_POWER && b.is_real) {
        return error_set(error, ERROR_INPUT, "the exponent of pow must be an integer");
    }
    if (kind == EXPRESSION_POWER && (a.is_real || b.integer < 0)) {
        *value = number_of_real(real_power(number_real(a), b.integer));
        return true;
    }
    if (!a.is_real && !b.is_real && kind != EXPRESSION_SQRT) {
        return apply_integers(kind, a.integer, b.integer, &value->integer, error);
    }
    double real = apply_reals(kind, number_real(a), number_real(b));
    if (kind != EXPRESSION_FLOOR) {
        *value = number_of_real(real);
        return true;
    }
    if (!(fabs(real) < 0x1p63)) {
        return overflow(error);
    }
    value->integer = (int64_t)real;
    return true;
}

bool expression_evaluate(const struct expression *expression, const struct bindings *bindings,
                         struct number *value, struct error *error) {
    enum expression_kind kind = expression->kind;
    if (kind == EXPRESSION_NUMBER) {
        *value = expression->number;
        return true;
    }
    if (kind == EXPRESSION_NAME) {
        const struct number *found = bindings_find(bindings, expression->name);
        *value = found ? *found : number_of_integer(0);
        return found || error_set(error, ERROR_INPUT, "'%s' has no value", expression->name);
    }
    struct number left = {0};
    struct number right = {0};
    if (!expression_evaluate(expression->left, bindings, &left, error)) {
        return false;
    }
    if (kind == (number_real(left) != 0 ? EXPRESSION_OR : EXPRESSION_AND)) {
        *value = number_of_integer(kind == EXPRESSION_OR);
        return true;
    }
    return expression_evaluate(expression->right, bindings, &right, error) &&
           apply(kind, left, right, value, error);
}

bool expression_integer(const struct expression *expression, const struct bindings *bindings,
                        int64_t *value, struct error *error) {
    struct number number = {0};
    if (!expression_evaluate(expression, bindings, &number, error)) {
        return false;
    }
    *value = number.integer;
    if (number.is_wide) {
        return overflow(error);
    }
    return !number.is_real ||
           error_set(error, ERROR_INPUT, "%s is not an integer", number_text(number).text);
}
