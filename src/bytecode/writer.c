#include "bytecode/writer.h"

#include "bytecode/encoder.h"
#include "ir/walk.h"

enum {
    USUAL_VERSION = 3,
};

static void write_global(struct encoder *encoder, struct buffer *out, MlirOperation global) {
    static const enum ir_attr fields[] = {IR_ATTR_NAME,      IR_ATTR_TYPE,       IR_ATTR_VALUE,
                                          IR_ATTR_ALIGNMENT, IR_ATTR_VISIBILITY, IR_ATTR_CONSTANT};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (encode_has_place(encoder, global, ir_find_attr_use(IR_GLOBAL, fields[i]))) {
            encode_attribute(encoder, out, global, fields[i]);
        }
    }
}

static void write_entry(struct encoder *encoder, struct buffer *out, MlirOperation entry) {
    bool needs_hints = encoder->version >= SINCE_HINTS_ALWAYS;
    bool flags_hints = !needs_hints && ir_attr(entry, IR_ATTR_HINTS).ptr;
    encode_attribute(encoder, out, entry, IR_ATTR_NAME);
    encode_signature(encoder, out, ir_body(entry, 0));
    buffer_byte(out, BYTECODE_FUNCTION_IS_ENTRY | (flags_hints ? BYTECODE_FUNCTION_HAS_HINTS : 0));
    emit_varint(out, encoder->debug_info ? encode_entry_location(encoder, entry) : 0);
    if (needs_hints || flags_hints) {
        emit_varint(out, ATTRIBUTE_TAG_HINTS);
        encode_attribute(encoder, out, entry, IR_ATTR_HINTS);
    }
    if (encode_has_place(encoder, entry, ir_find_attr_use(IR_ENTRY, IR_ATTR_ARGUMENTS))) {
        encode_attribute(encoder, out, entry, IR_ATTR_ARGUMENTS);
    }
    struct buffer body = {0};
    encode_body(encoder, &body, ir_body(entry, 0));
    emit_varint(out, body.size);
    buffer_append(out, buffer_string(&body), body.size);
    buffer_free(&body);
}

// Writes each entry or each global, after their count, and returns that.
static uint64_t write_symbols(struct encoder *encoder, struct buffer *out, enum ir_opcode kind) {
    uint64_t count = 0;
    IR_EACH_OP (op, ir_body(encoder->module->op, 0)) {
        count += ir_is(op, kind);
    }
    emit_varint(out, count);
    IR_EACH_OP (op, ir_body(encoder->module->op, 0)) {
        encoder->op = op;
        if (ir_is(op, kind)) {
            (kind == IR_ENTRY ? write_entry : write_global)(encoder, out, op);
        }
    }
    return count;
}

static void write_pool(struct buffer *file, enum section id, const struct item_pool *pool,
                       size_t width) {
    struct buffer contents = {0};
    emit_table(&contents, pool, width);
    emit_section(file, id, width, &contents);
}

static void write_file(struct encoder *encoder, struct buffer *file) {
    MlirOperation module = encoder->module->op;
    struct buffer contents = {0};
    buffer_append(file, BYTECODE_MAGIC, sizeof BYTECODE_MAGIC);
    buffer_byte(file, BYTECODE_MAJOR);
    buffer_byte(file, (uint8_t)encoder->version);
    emit_fixed(file, 0, 2); // a release, with no preview features
    // Globals are numbered first wherever they stand, as in a module that has been read back.
    struct buffer globals = {0};
    bool has_globals = write_symbols(encoder, &globals, IR_GLOBAL);
    write_symbols(encoder, &contents, IR_ENTRY);
    emit_section(file, SECTION_FUNCTIONS, 8, &contents);
    if (has_globals) {
        emit_section(file, SECTION_GLOBALS, 1, &globals);
    }
    buffer_free(&globals);
    write_pool(file, SECTION_CONSTANTS, &encoder->constants, 8);
    if (encoder->debug_starts.size) {
        encode_debug_section(encoder, &contents);
        emit_section(file, SECTION_DEBUG, 8, &contents);
    }
    write_pool(file, SECTION_TYPES, &encoder->types, 4);
    encoder->op = module;
    if (encode_has_place(encoder, module, ir_find_attr_use(IR_MODULE, IR_ATTR_PRODUCER)) &&
        ir_attr(module, IR_ATTR_PRODUCER).ptr) {
        encode_attribute(encoder, &contents, module, IR_ATTR_PRODUCER);
        emit_section(file, SECTION_PRODUCER, 1, &contents);
    }
    write_pool(file, SECTION_STRINGS, &encoder->strings, 4);
    buffer_byte(file, SECTION_END);
}

// `bytes` may be NULL, to learn only whether the version can hold the module.
static bool write_version(const struct ir_module *module, int version, bool debug_info,
                          struct buffer *bytes, struct error *error) {
    if (version < IR_OLDEST_VERSION || version > IR_NEWEST_VERSION) {
        return error_set(error, ERROR_INPUT, "bytecode 13.%d is not supported: use 13.%d to 13.%d",
                         version, IR_OLDEST_VERSION, IR_NEWEST_VERSION);
    }
    struct encoder encoder = {module, version, debug_info, .error = error};
    struct buffer file = {0};
    write_file(&encoder, &file);
    if (bytes && !encoder.failed) {
        buffer_append(bytes, file.data, file.size);
    }
    buffer_free(&file);
    item_pool_free(&encoder.strings);
    item_pool_free(&encoder.types);
    item_pool_free(&encoder.constants);
    item_pool_free(&encoder.debug_records);
    map_free(&encoder.indices);
    map_free(&encoder.numbers);
    buffer_free(&encoder.debug_starts);
    buffer_free(&encoder.debug_indices);
    return !encoder.failed;
}

bool bytecode_can_hold(const struct ir_module *module, int version, struct error *refusal) {
    return write_version(module, version, false, NULL, refusal);
}

int bytecode_default_version(const struct ir_module *module) {
    if (module->version) {
        return module->version;
    }
    struct error refusal;
    int version = USUAL_VERSION;
    while (version < IR_NEWEST_VERSION && !write_version(module, version, true, NULL, &refusal)) {
        version++;
    }
    return version;
}

bool bytecode_write(const struct ir_module *module, const struct bytecode_style *style,
                    struct buffer *bytes, struct error *error) {
    int version = style->version ? style->version : bytecode_default_version(module);
    return write_version(module, version, style->debug_info, bytes, error);
}
