#include "launch/contract/contracts.h"

static bool read_scalar(const struct tileref_argument *argument, struct number *value) {
    struct element_type type;
    if (argument->kind != TILEREF_SCALAR ||
        !element_type_find(argument->type ? argument->type : "", &type, &(struct error){0})) {
        return false;
    }
    *value = element_value(type, argument->value & format_mask(type.format));
    return true;
}

static void add_argument(struct arena *arena, struct contract_scope *scope,
                         const struct tileref_argument *argument) {
    struct contract_argument own = {.name = argument->name};
    struct number value;
    if (read_scalar(argument, &value)) {
        own.value = expression_number(arena, value);
    } else if (argument->kind == TILEREF_ARRAY && (unsigned)argument->rank <= SUBJECT_MAX_RANK) {
        own.rank = argument->rank;
    } else {
        return;
    }
    for (int axis = 0; axis < own.rank; axis++) {
        own.shape[axis] = expression_whole(arena, argument->shape[axis]);
        own.strides[axis] = expression_whole(arena, argument->strides[axis]);
    }
    LIST_ADD(arena, scope->arguments, own);
}

struct contract_scope contracts_scope_of_call(struct arena *arena,
                                              const struct tileref_sizes *call) {
    struct contract_scope scope = {0};
    for (int axis = 0; axis < 3; axis++) {
        scope.grid[axis] = expression_whole(arena, call->launch.grid[axis]);
    }
    for (size_t i = 0; i < call->constant_count; i++) {
        add_argument(arena, &scope, &call->constants[i]);
    }
    for (size_t i = 0; i < call->launch.argument_count; i++) {
        const struct tileref_argument *argument = &call->launch.arguments[i];
        add_argument(arena, &scope, argument);
        i += argument->kind == TILEREF_LIST ? argument->value : 0;
    }
    return scope;
}

static struct contract_scope scope_of_subject(struct arena *arena, const struct subject *subject,
                                              const struct bindings *constants) {
    struct contract_scope scope = {0};
    memcpy(scope.grid, subject->launches.items[0].grid, sizeof scope.grid);
    LIST_EACH (constant, *constants) {
        LIST_ADD(arena, scope.arguments,
                 (struct contract_argument){constant->name,
                                            .value = expression_number(arena, constant->value)});
    }
    LIST_EACH (scalar, subject->scalars) {
        LIST_ADD(arena, scope.arguments,
                 (struct contract_argument){scalar->name,
                                            .value = expression_name(arena, scalar->name)});
    }
    LIST_EACH (buffer, subject->buffers) {
        struct contract_argument array = {buffer->name, .rank = buffer->rank};
        memcpy(array.shape, buffer->shape, sizeof array.shape);
        memcpy(array.strides, buffer->strides, sizeof array.strides);
        if (!buffer->is_flat) {
            LIST_ADD(arena, scope.arguments, array);
        }
    }
    return scope;
}

bool contracts_declare(struct tileref_kernel *kernel, const struct contract *contract,
                       const struct tileref_sizes *call, struct error *error) {
    struct subject *subject = &kernel->subject;
    for (size_t i = 0; i < call->constant_count; i++) {
        struct binding constant = {.name = arena_string(&subject->arena, call->constants[i].name)};
        if (read_scalar(&call->constants[i], &constant.value)) {
            LIST_ADD(&subject->arena, kernel->constants, constant);
        }
    }
    kernel->contract = contract;
    for (size_t i = 0; contract && i < contract->readonly.count; i++) {
        const struct contract_clause *clause = &contract->readonly.items[i];
        struct subject_buffer *buffer =
            (struct subject_buffer *)subject_find_buffer(subject, clause->text);
        if (!buffer || buffer->role != ROLE_IN) {
            return error_at(error, clause->place.file, clause->place.line, 0,
                            buffer ? "'%s' cannot be readonly: a store of the kernel may reach it"
                                   : "in readonly, the kernel takes no array '%s'",
                            clause->text);
        }
        buffer->is_read_only = true;
    }
    return true;
}

// To leave out a requirement that cannot be bound only allows more launches.
static void add_requirements(struct arena *arena, const clause_list *clauses,
                             const struct contract_scope *scope, struct subject_domain *domain) {
    LIST_EACH (clause, *clauses) {
        const struct expression *condition =
            contract_bind(arena, clause, scope, &(struct error){0});
        if (condition && !clause->is_broken) {
            LIST_ADD(arena, domain->requirements,
                     (struct subject_requirement){.text = clause->text, .condition = condition});
        }
    }
}

void contracts_require(struct arena *arena, const struct tileref_kernel *kernel,
                       struct subject *subject) {
    struct contract_scope scope = scope_of_subject(arena, subject, &kernel->constants);
    if (kernel->contract) {
        add_requirements(arena, &kernel->contract->requirements, &scope, &subject->domain);
    }
}

const struct subject *contracts_apply(struct arena *arena, const struct tileref_kernel *kernel,
                                      const clause_list *more) {
    struct subject *legal = arena_copy(arena, &kernel->premises.legal, sizeof *legal);
    struct contract_scope scope = scope_of_subject(arena, legal, &kernel->constants);
    // That the tests have one block on an axis is chance. Through `grid[1] == n` it would fix n,
    // so such an axis gets a name of which nothing is known.
    for (int axis = 0; axis < 3; axis++) {
        if (scope.grid[axis]->kind == EXPRESSION_NUMBER) {
            scope.grid[axis] = expression_name(arena, arena_format(arena, "grid[%d]", axis));
        }
    }
    if (kernel->contract) {
        add_requirements(arena, &kernel->contract->requirements, &scope, &legal->domain);
    }
    if (more) {
        add_requirements(arena, more, &scope, &legal->domain);
    }
    return legal;
}
