#include "bytecode/decoder.h"

bool decode_expand(struct decoder *decoder, const struct cursor *at, size_t size) {
    if (size > BYTECODE_MAX_EXPANDED_BYTES - decoder->expanded_bytes) {
        return cursor_fail(at, "the module's strings and constants come to more than %d MiB",
                           BYTECODE_MAX_EXPANDED_BYTES >> 20);
    }
    decoder->expanded_bytes += size;
    return cursor_ok(at);
}

void decode_require(const struct decoder *decoder, const struct cursor *at, int since,
                    const char *what) {
    if (since > decoder->version) {
        cursor_fail(at, "'%s' needs bytecode 13.%d, but this file is 13.%d", what, since,
                    decoder->version);
    }
}

MlirStringRef decode_string(struct decoder *decoder, struct cursor *in) {
    struct cursor text = cursor_item(in, &decoder->strings, cursor_varint(in), "string");
    bool ok = decode_expand(decoder, in, cursor_left(&text));
    return mlirStringRefCreate((const char *)text.at, ok ? cursor_left(&text) : 0);
}
