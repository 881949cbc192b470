#include "triton/importer.h"

#include "base/file.h"
#include "ir/module.h"
#include "ir/walk.h"

// The vocabulary of ops.def.
#define ANY TTIR_MAX_VALUES
#define BARE .opcode = IR_NO_OP
#define AS(name) .opcode = IR_##name
#define WITH(name, value) .attr = IR_ATTR_##name, .number = (value)
#define UNSIGNED WITH(SIGNEDNESS, IR_UNSIGNED)
#define WINDOWS .takes_windows = true

static const struct rule rules[] = {
#define TRITON_OP(name, form, ...) {name, import_##form, __VA_ARGS__},
#include "triton/ops.def"
#undef TRITON_OP
};

static const char *const terminators[] = {
    "scf.yield", "scf.condition", "tt.reduce.return", "tt.scan.return",
    "tt.return", "cf.br",         "cf.cond_br",
};

bool importer_fail(struct importer *importer, const struct ttir_statement *statement,
                   const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_format_list(importer->arena, format, arguments);
    va_end(arguments);
    const struct ir_location *frame = ir_users_frame(importer->here.location);
    if (frame && frame->scope) {
        cause =
            arena_format(importer->arena, "%s (%s:%u)", cause, file_name(frame->file), frame->line);
    }
    return scanner_fail(&importer->file->scanner, statement->at, "%s", cause);
}

bool importer_malformed(struct importer *importer, const struct step *step) {
    return importer_fail(importer, step->statement, "this '%s' is not as Triton prints one",
                         step->statement->op);
}

bool importer_charge(struct importer *importer, const struct ttir_statement *statement,
                     size_t work) {
    importer->work += work;
    return importer->work <= IR_MAX_OPS ||
           importer_fail(importer, statement,
                         "the kernel has more than %d ops once its calls are inlined", IR_MAX_OPS);
}

bool importer_give(struct importer *importer, struct step *step, MlirValue tile) {
    LIST_ADD(importer->arena, step->results, (struct value){tile, NULL});
    return true;
}

bool importer_look_up(struct importer *importer, ttir_values names, value_list *values) {
    *values = (value_list){0};
    LIST_EACH (name, names) {
        struct value value = importer->frame->slots[name->slot];
        if (!value.tile.ptr && !value.window) {
            return scanner_fail(&importer->file->scanner, name->at, "%%%s is not defined",
                                name->name);
        }
        LIST_ADD(importer->arena, *values, value);
    }
    return true;
}

bool importer_bind(struct importer *importer, const struct ttir_statement *owner, ttir_values names,
                   value_list values) {
    if (names.count != values.count) {
        return importer_fail(importer, owner, "'%s' names %zu values where there are %zu",
                             owner->op, names.count, values.count);
    }
    for (size_t i = 0; i < names.count; i++) {
        importer->frame->slots[names.items[i].slot] = values.items[i];
    }
    return true;
}

static bool prepare(struct importer *importer, struct step *step) {
    const struct ttir_statement *statement = step->statement;
    if (!step->rule) {
        return importer_fail(importer, statement, "Triton's op '%s' has no counterpart in Tile IR",
                             statement->op);
    }
    if (!importer_look_up(importer, statement->operands, &step->operands)) {
        return false;
    }
    step->count = (int)step->operands.count;
    // Every op may look at its first three.
    MlirValue *tiles = ARENA_NEW(importer->arena, MlirValue, step->operands.count + 3);
    bool fits = step->count >= step->rule->least && step->count <= step->rule->most;
    for (int i = 0; i < step->count; i++) {
        tiles[i] = step->operands.items[i].tile;
        fits &= tiles[i].ptr || step->rule->takes_windows;
    }
    step->tiles = tiles;
    step->type =
        statement->types.count
            ? statement->types.items[statement->types.count - 1]
            : (struct ttir_type){.tile = ir_type_scalar(importer->here.context, FORMAT_I1)};
    return fits || importer_malformed(importer, step);
}

static bool import(struct importer *importer, const struct ttir_statement *statement) {
    struct step step = {statement, .rule = ARRAY_FIND_NAMED(rules, statement->op)};
    if (!prepare(importer, &step) || !step.rule->import(importer, &step) ||
        !importer_bind(importer, statement, statement->results, step.results)) {
        return false;
    }
    if (step.results.count == 1 && step.results.items[0].tile.ptr) {
        places_name(importer, step.results.items[0].tile, statement->results.items[0].name);
    }
    return true;
}

bool importer_run(struct importer *importer, const struct ttir_block *block,
                  const struct ttir_statement **terminator) {
    LIST_EACH (statement, block->statements) {
        if (!places_move_to(importer, statement) || !importer_charge(importer, statement, 1)) {
            return false;
        }
        if (statement == &block->statements.items[block->statements.count - 1] &&
            ARRAY_FIND_NAMED(terminators, statement->op)) {
            *terminator = statement;
            return true;
        }
        if (!import(importer, statement)) {
            return false;
        }
    }
    static const struct ttir_statement implied = {.op = "scf.yield"};
    *terminator = &implied;
    return true;
}

bool importer_run_region(struct importer *importer, const struct step *step, int region,
                         value_list arguments, const char *terminator, value_list *yielded) {
    const struct ttir_statement *owner = step->statement;
    if ((size_t)region >= owner->regions.count || owner->regions.items[region].count != 1) {
        return importer_malformed(importer, step);
    }
    if (++importer->depth > TTIR_MAX_DEPTH) {
        return importer_fail(importer, owner, "this nests more than %d deep", TTIR_MAX_DEPTH);
    }
    const struct ttir_block *block = owner->regions.items[region].items;
    const struct ir_location *location = importer->here.location;
    ttir_values names = block->label || region > 0 ? block->arguments : owner->bound;
    const struct ttir_statement *last;
    bool ok = importer_bind(importer, owner, names, arguments) &&
              importer_run(importer, block, &last) &&
              (strcmp(last->op, terminator) == 0 || importer_malformed(importer, step)) &&
              importer_look_up(importer, last->operands, yielded);
    importer->depth--;
    importer->here.location = location;
    return ok;
}

int importer_choose(const struct step *step, const char *const *choices) {
    LIST_EACH (word, step->statement->words) {
        for (int i = 0; choices[i]; i++) {
            if (strcmp(*word, choices[i]) == 0) {
                return i;
            }
        }
    }
    return -1;
}

bool importer_says(struct importer *importer, const struct step *step, const char *name,
                   const char *tokens) {
    return ttir_seek(importer->file, step->statement, name) &&
           scanner_accept(&importer->file->scanner, tokens);
}

bool importer_integer(struct importer *importer, const struct step *step, const char *name,
                      int64_t low, int64_t high, int64_t *number) {
    return ttir_seek(importer->file, step->statement, name)
               ? scanner_integer_between(&importer->file->scanner, low, high, number)
               : importer_malformed(importer, step);
}

bool importer_axes(struct importer *importer, const struct step *step, const char *name, int rank,
                   int64_t *axes, int *count) {
    struct scanner *scanner = &importer->file->scanner;
    *count = 0;
    if (!ttir_seek(importer->file, step->statement, name)) {
        return true;
    }
    bool ok = scanner_expect(scanner, "array < i32");
    while (ok && *count < rank && (scanner_accept(scanner, ":") || scanner_accept(scanner, ","))) {
        ok = scanner_integer_between(scanner, 0, rank - 1, &axes[(*count)++]);
    }
    return ok && scanner_expect(scanner, ">");
}

bool import_nothing(struct importer *importer, struct step *step) {
    (void)importer;
    (void)step;
    return true;
}
