#include "ir/location.h"

#include "base/file.h"
#include "base/list.h"
#include "ir/attribute.h"

// clang-format off
#define AT(member)                 offsetof(struct ir_scope, member)
#define NUMBER(name, member)       {name, AT(member), IR_FIELD_NUMBER, 0, false}
#define OPTIONAL(name, member)     {name, AT(member), IR_FIELD_NUMBER, 0, true}
#define FLAGS(name, member)        {name, AT(member), IR_FIELD_FLAGS, 0, true}
#define STRING(name, member)       {name, AT(member), IR_FIELD_STRING, 0, false}
#define SCOPE(name, member, kinds) {name, AT(member), IR_FIELD_SCOPE, kinds, false}
#define IN_FILE                    SCOPE("file", file, 1 << IR_SCOPE_FILE)

const struct ir_scope_info ir_scope_table[] = {
    {"di_file",          {STRING("name", name), STRING("directory", directory)}},
    {"di_compile_unit",  {IN_FILE}},
    {"di_subprogram",    {IN_FILE, NUMBER("line", line), STRING("name", name),
                          STRING("linkageName", linkage_name),
                          SCOPE("compileUnit", parent, 1 << IR_SCOPE_COMPILE_UNIT),
                          OPTIONAL("scopeLine", scope_line), FLAGS("flags", flags)}},
    {"di_lexical_block", {SCOPE("scope", parent, IR_LOCAL_SCOPES), IN_FILE, NUMBER("line", line),
                          OPTIONAL("column", column)}},
};
// clang-format on

const char *ir_scope_choices(unsigned kinds) {
    return kinds == IR_LOCAL_SCOPES ? "di_subprogram or di_lexical_block"
                                    : ir_scope_table[__builtin_ctz(kinds)].name;
}

static const char *kept(struct ir_context *context, const char *text) {
    return ir_context_string(context, text, text ? strlen(text) : 0);
}

static MlirAttribute field_attr(struct ir_context *context, const struct ir_scope *scope,
                                const struct ir_scope_field *field) {
    if (field->type == IR_FIELD_STRING) {
        const char *text = IR_SCOPE_MEMBER(const char *, scope, field);
        return ir_string_attr(context, text, strlen(text));
    }
    if (field->type == IR_FIELD_FLAGS) {
        return ir_number_attr(context, (int64_t)scope->flags);
    }
    return field->type == IR_FIELD_SCOPE
               ? IR_SCOPE_MEMBER(const struct ir_scope *, scope, field)->mlir
               : ir_number_attr(context, IR_SCOPE_MEMBER(uint32_t, scope, field));
}

static void complete_scope(struct ir_context *context, void *description) {
    struct ir_scope *scope = description;
    MlirNamedAttribute fields[COUNT_OF(ir_scope_table->fields)];
    int count = 0;
    IR_EACH_SCOPE_FIELD (field, scope->kind) {
        if (field->type != IR_FIELD_FLAGS || scope->flags) {
            fields[count++] = mlirNamedAttributeGet(ir_identifier(context, field->name),
                                                    field_attr(context, scope, field));
        }
    }
    MlirNamedAttribute whole = {ir_identifier(context, ir_scope_table[scope->kind].name),
                                mlirDictionaryAttrGet(ir_context_mlir(context), count, fields)};
    scope->mlir = mlirDictionaryAttrGet(ir_context_mlir(context), 1, &whole);
    scope->depth = scope->kind == IR_SCOPE_LEXICAL_BLOCK ? scope->parent->depth + 1 : 0;
}

const struct ir_scope *ir_scope_get(struct ir_context *context, const struct ir_scope *wanted) {
    struct ir_scope scope = *wanted;
    scope.depth = 0;
    scope.mlir.ptr = NULL;
    scope.name = kept(context, scope.name);
    scope.directory = kept(context, scope.directory);
    scope.linkage_name = kept(context, scope.linkage_name);
    return ir_context_intern(context, &scope, sizeof scope, complete_scope);
}

static void complete_location(struct ir_context *context, void *description) {
    struct ir_location *location = description;
    MlirContext mlir = ir_context_mlir(context);
    MlirLocation place = mlirLocationFileLineColGet(
        mlir, mlirStringRefCreateFromCString(location->file), location->line, location->column);
    if (location->scope) {
        place = mlirLocationFusedGet(mlir, 1, &place, location->scope->mlir);
    }
    const struct ir_location *caller = location->caller;
    location->mlir = caller ? mlirLocationCallSiteGet(place, caller->mlir) : place;
    location->depth = caller ? caller->depth + 1 : 1;
    ir_context_describe(context, location->mlir.ptr, location);
}

const struct ir_location *ir_location_get(struct ir_context *context,
                                          const struct ir_location *wanted) {
    struct ir_location location = {kept(context, wanted->file), wanted->line, wanted->column,
                                   .scope = wanted->scope, .caller = wanted->caller};
    return ir_context_intern(context, &location, sizeof location, complete_location);
}

const struct ir_location *ir_location_join(struct ir_context *context,
                                           const struct ir_location *callee,
                                           const struct ir_location *caller) {
    if (!callee) {
        return caller;
    }
    struct ir_location link = *callee;
    link.caller = ir_location_join(context, callee->caller, caller);
    return ir_location_get(context, &link);
}

// The packages of cuTile Python and of Triton's language, and the header of CUDA C++.
static bool is_front_ends(const char *file) {
    return strstr(file, "cuda/tile/") || strstr(file, "triton/language/") ||
           strcmp(file_name(file), "cuda_tile.h") == 0 || strcmp(file, IR_LOWERING_FILE) == 0;
}

const struct ir_location *ir_users_frame(const struct ir_location *location) {
    while (location && location->caller && is_front_ends(location->file)) {
        location = location->caller;
    }
    return location;
}

const struct ir_scope *ir_location_subprogram(const struct ir_location *location) {
    while (location && location->caller) {
        location = location->caller;
    }
    const struct ir_scope *scope = location ? location->scope : NULL;
    while (scope && scope->kind == IR_SCOPE_LEXICAL_BLOCK) {
        scope = scope->parent;
    }
    return scope;
}
