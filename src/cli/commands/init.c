// `init`: a case file to start from.
#include "cli/command.h"
#include "init/template.h"
#include "subject/kernel_file.h"

#include <stdio.h>

enum exit_code command_init(const struct arguments *arguments, struct error *error) {
    const char *entry = arguments->operands.count == 2 ? arguments->operands.items[1] : NULL;
    struct ir_context *context = ir_context_create();
    struct ir_module *module = kernel_file_load(context, arguments->operands.items[0], error);
    struct buffer text = {0};
    bool ok = module && template_write(module, entry, &text, error);
    fputs(buffer_string(&text), stdout);
    buffer_free(&text);
    ir_module_destroy(module);
    ir_context_destroy(context);
    return ok ? EXIT_DONE : EXIT_ERROR;
}
