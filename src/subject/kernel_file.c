#include "subject/kernel_file.h"

#include "base/file.h"
#include "bytecode/reader.h"
#include "ir/verify.h"
#include "text/parser.h"
#include "triton/reader.h"

static struct ir_module *read_any(struct ir_context *context, const char *path, const void *bytes,
                                  size_t size, struct error *error) {
    if (bytecode_has_magic(bytes, size)) {
        return bytecode_read(context, path, bytes, size, error);
    }
    return (triton_is_ttir(bytes, size) ? triton_read : text_parse)(context, path, bytes, size,
                                                                    error);
}

struct ir_module *kernel_file_parse(struct ir_context *context, const char *path, const void *bytes,
                                    size_t size, struct error *error) {
    struct ir_module *module = read_any(context, path, bytes, size, error);
    if (!module || !ir_verify(module, error)) {
        ir_module_destroy(module);
        return NULL;
    }
    ir_module_number(module);
    return module;
}

struct ir_module *kernel_file_load(struct ir_context *context, const char *path,
                                   struct error *error) {
    struct buffer contents = {0};
    struct ir_module *module = NULL;
    if (file_read(path, IR_MAX_FILE_BYTES, &contents, error)) {
        module = kernel_file_parse(context, path, buffer_string(&contents), contents.size, error);
    }
    buffer_free(&contents);
    return module;
}
