#include "triton/reader.h"

#include "ir/verify.h"
#include "triton/importer.h"
#include "triton/tidy.h"

static const char producer[] = "Triton";

bool triton_produced(const struct ir_module *module) {
    return strcmp(ir_string(module->op, IR_ATTR_PRODUCER).data, producer) == 0;
}

bool triton_is_ttir(const char *text, size_t size) {
    struct error ignored;
    struct scanner scanner = scanner_start("", text, size, &ignored);
    while (!strchr("@%", *scanner.at) && !scanner_sees(&scanner, "tt.func")) {
        if (!scanner_skip_token(&scanner)) {
            return false;
        }
    }
    return scanner_sees(&scanner, "tt.func");
}

static bool import_file(struct importer *importer, struct ir_module *module) {
    ir_set_attr(module->op, IR_ATTR_PRODUCER,
                ir_string_attr(module->context, producer, strlen(producer)));
    LIST_EACH (function, importer->file->functions) {
        importer->here = ir_at_end(ir_body(module->op, 0));
        if (!list_has_name(&function->words, "private") && !import_entry(importer, function)) {
            return false;
        }
    }
    struct scanner *scanner = &importer->file->scanner;
    return mlirBlockGetFirstOperation(ir_body(module->op, 0)).ptr ||
           scanner_fail(scanner, scanner->start, "the file has no public tt.func");
}

struct ir_module *triton_read(struct ir_context *context, const char *path, const char *text,
                              size_t size, struct error *error) {
    if (size > TTIR_MAX_BYTES) {
        error_at(error, path, 0, 0, "the TTIR has more than %d bytes", TTIR_MAX_BYTES);
        return NULL;
    }
    struct ttir_file file = {context, .scanner = scanner_start(path, text, size, error)};
    struct importer importer = {&file, .arena = &file.arena};
    struct ir_module *module = ir_module_create(context, path);
    // The translation checks only what it must not crash on, and leaves types to the verifier.
    if (ttir_parse(&file) && import_file(&importer, module) && ir_verify(module, error)) {
        tidy_module(module);
    } else {
        ir_module_destroy(module);
        module = NULL;
    }
    ttir_close(&file);
    return module;
}
