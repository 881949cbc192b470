#include "bytecode/encoder.h"

void encode_require(struct encoder *encoder, int since, const char *format, ...) {
    if (since <= encoder->version || encoder->failed) {
        return;
    }
    encoder->failed = true;
    struct buffer what = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&what, format, arguments);
    va_end(arguments);
    const struct ir_location *at = ir_location_of(encoder->op);
    // Debug information does not say whether its columns count from 0 or from 1.
    int column = at && !at->scope ? (int)at->column : 0;
    error_at(encoder->error, at ? at->file : encoder->module->path, at ? (int)at->line : 0, column,
             "%s needs bytecode 13.%d, but 13.%d was asked for", buffer_string(&what), since,
             encoder->version);
    buffer_free(&what);
}

void encode_string(struct encoder *encoder, struct buffer *out, MlirStringRef text) {
    emit_varint(out, item_pool_add(&encoder->strings, text.length ? text.data : "", text.length));
}
