#include "tests/fuzz/condition.h"

#include "base/buffer.h"
#include "base/die.h"
#include "subject/contract.h"
#include "subject/expression.h"

static struct contract_scope make_scope(struct arena *arena, int64_t rows, int64_t columns) {
    const struct expression *one = expression_whole(arena, 1);
    const struct expression *height = expression_whole(arena, rows);
    const struct expression *width = expression_whole(arena, columns);
    const struct expression *eps =
        expression_number(arena, (struct number){.is_real = true, .real = 1e-5});
    const struct contract_argument arguments[] = {
        {"x", .rank = 2, .shape = {height, width}, .strides = {width, one}},
        {"out", .rank = 1, .shape = {height}, .strides = {width}},
        {"n", .value = width},
        {"eps", .value = eps},
    };
    struct contract_scope scope = {.grid = {height, one, one}};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        LIST_ADD(arena, scope.arguments, arguments[i]);
    }
    return scope;
}

static void require_place(const struct error *error) {
    if (error->kind != ERROR_INPUT || !error->file[0] || !error->line || !error->message[0]) {
        DIE("an error lacks its kind, its place or its cause: %s", error->message);
    }
}

enum fuzz_depth condition_run(const struct fuzz_rig *rig, const void *bytes, size_t size) {
    (void)rig;
    static const int64_t sizes[][2] = {{4, 5}, {0, 1}, {INT64_MAX, INT64_MAX}};
    struct buffer text = {0};
    struct contract contract = {0};
    struct error error = {0};
    buffer_append(&text, bytes, size);
    bool ok = contract_require(&contract, buffer_string(&text),
                               (struct place){"pyproject.toml", 1, 0}, &error);
    for (size_t i = 0; ok && i < COUNT_OF(sizes); i++) {
        struct contract_scope scope = make_scope(&contract.arena, sizes[i][0], sizes[i][1]);
        struct error breach = {0};
        ok = contract_check(&contract, &scope, &breach, &error);
        if (ok && breach.kind != ERROR_NONE) {
            require_place(&breach);
            REQUIRE(contract.requirements.items[0].is_broken);
        }
    }
    if (!ok) {
        require_place(&error);
    }
    arena_free(&contract.arena);
    buffer_free(&text);
    return ok ? FUZZ_READ : FUZZ_REFUSED;
}
