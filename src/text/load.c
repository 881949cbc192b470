#include "text/load.h"

#include "base/file.h"
#include "bytecode/reader.h"
#include "ir/verify.h"
#include "text/parser.h"

struct ir_module *text_load_bytes(struct ir_context *context, const char *path, const void *bytes,
                                  size_t size, struct error *error) {
    struct ir_module *module = bytecode_has_magic(bytes, size)
                                   ? bytecode_read(context, path, bytes, size, error)
                                   : text_parse(context, path, bytes, size, error);
    if (!module || !ir_verify(module, error)) {
        ir_module_destroy(module);
        return NULL;
    }
    ir_module_number(module);
    return module;
}

struct ir_module *text_load(struct ir_context *context, const char *path, struct error *error) {
    struct buffer contents = {0};
    struct ir_module *module = NULL;
    if (file_read(path, IR_MAX_FILE_BYTES, &contents, error)) {
        module = text_load_bytes(context, path, buffer_string(&contents), contents.size, error);
    }
    buffer_free(&contents);
    return module;
}
