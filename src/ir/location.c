#include "ir/location.h"

#include "ir/note.h"

const char *const ir_scope_names[IR_SCOPE_LEXICAL_BLOCK + 1] = {
    "di_file",
    "di_compile_unit",
    "di_subprogram",
    "di_lexical_block",
};

static const char *kept(struct ir_context *context, const char *text) {
    return text ? ir_context_string(context, text, strlen(text)) : NULL;
}

const struct ir_scope *ir_scope_get(struct ir_context *context, const struct ir_scope *wanted) {
    struct ir_scope scope = *wanted;
    scope.name = kept(context, scope.name);
    scope.directory = kept(context, scope.directory);
    scope.linkage_name = kept(context, scope.linkage_name);
    return ir_context_intern(context, &scope, sizeof scope, NULL);
}

const struct ir_location *ir_location_get(struct ir_context *context,
                                          const struct ir_location *wanted) {
    struct ir_location location = *wanted;
    location.file = kept(context, location.file ? location.file : "");
    return ir_context_intern(context, &location, sizeof location, NULL);
}

const struct ir_location *ir_location_of(MlirOperation op) {
    return ir_note(op)->location;
}

MlirLocation ir_location_mlir(struct ir_context *context, const struct ir_location *location) {
    MlirContext mlir = ir_context_mlir(context);
    if (!location) {
        return mlirLocationUnknownGet(mlir);
    }
    MlirLocation place = mlirLocationFileLineColGet(
        mlir, mlirStringRefCreateFromCString(location->file), location->line, location->column);
    if (!location->caller) {
        return place;
    }
    return mlirLocationCallSiteGet(place, ir_location_mlir(context, location->caller));
}
