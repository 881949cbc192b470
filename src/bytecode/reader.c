#include "bytecode/reader.h"

#include "bytecode/decoder.h"

bool bytecode_has_magic(const void *bytes, size_t size) {
    return size >= sizeof BYTECODE_MAGIC &&
           memcmp(bytes, BYTECODE_MAGIC, sizeof BYTECODE_MAGIC) == 0;
}

static bool read_header(struct cursor *in, int *version) {
    struct source *source = in->source;
    if (!bytecode_has_magic(in->at, cursor_left(in))) {
        return error_at(source->error, source->path, 0, 0, "this is not Tile IR bytecode");
    }
    if (cursor_left(in) > IR_MAX_FILE_BYTES) {
        return error_at(source->error, source->path, 0, 0, "the file is larger than %d MiB",
                        IR_MAX_FILE_BYTES >> 20);
    }
    cursor_take(in, sizeof BYTECODE_MAGIC);
    int major = (int)cursor_fixed(in, 1);
    int minor = (int)cursor_fixed(in, 1);
    int tag = (int)cursor_fixed(in, 2);
    if (!cursor_ok(in)) {
        return false;
    }
    if (major != BYTECODE_MAJOR || minor < IR_OLDEST_VERSION || minor > IR_NEWEST_VERSION || tag) {
        return error_at(source->error, source->path, 0, 0,
                        "bytecode %d.%d%s is not supported: export the kernel as 13.%d to 13.%d",
                        major, minor, tag ? " with preview features" : "", IR_OLDEST_VERSION,
                        IR_NEWEST_VERSION);
    }
    *version = minor;
    return true;
}

// A section that the file lacks keeps its null source.
static void find_sections(struct cursor *in, struct cursor sections[SECTION_COUNT]) {
    for (uint64_t head = cursor_fixed(in, 1); head != SECTION_END; head = cursor_fixed(in, 1)) {
        int id = (int)(head & ~(uint64_t)BYTECODE_SECTION_IS_ALIGNED);
        if (id == SECTION_END || id >= SECTION_COUNT || sections[id].source) {
            cursor_fail(in, "section %d is unknown or repeated", id);
            return;
        }
        uint64_t size = cursor_varint(in);
        if (head & BYTECODE_SECTION_IS_ALIGNED) {
            cursor_align(in, cursor_varint(in));
        }
        sections[id] = cursor_take(in, size);
    }
    cursor_finish(in, "the last section");
    if (!sections[SECTION_STRINGS].source || !sections[SECTION_FUNCTIONS].source) {
        cursor_fail(in, "the string or the function section is missing");
    }
}

static void read_tables(struct decoder *decoder, struct cursor sections[SECTION_COUNT]) {
    decoder->strings = cursor_table(&sections[SECTION_STRINGS], 4);
    if (sections[SECTION_TYPES].source) {
        decoder->types = cursor_table(&sections[SECTION_TYPES], 4);
    }
    if (decoder->types.count > BYTECODE_MAX_TYPES) {
        cursor_fail(&sections[SECTION_TYPES], "more than %d types", BYTECODE_MAX_TYPES);
    }
    if (sections[SECTION_CONSTANTS].source) {
        decoder->constants = cursor_table(&sections[SECTION_CONSTANTS], 8);
    }
    if (sections[SECTION_DEBUG].source) {
        decode_debug_section(decoder, &sections[SECTION_DEBUG]);
    }
}

static MlirAttribute read_symbol(struct decoder *decoder, struct cursor *in) {
    MlirStringRef name = decode_string(decoder, in);
    if (name.length == 0 || memchr(name.data, '\0', name.length)) {
        cursor_fail(in, "the name of an entry or a global is empty or holds a NUL");
    }
    return ir_string_attr(decoder->context, name.data, name.length);
}

static void read_global(struct decoder *decoder, struct cursor *in, MlirBlock body) {
    static const enum ir_attr fields[] = {IR_ATTR_VALUE, IR_ATTR_ALIGNMENT, IR_ATTR_VISIBILITY,
                                          IR_ATTR_CONSTANT};
    struct ir_draft draft = {.opcode = IR_GLOBAL};
    draft.attrs[IR_ATTR_NAME] = read_symbol(decoder, in);
    draft.results[0] = decode_type(decoder, in);
    if (!cursor_ok(in)) {
        return;
    }
    draft.attrs[IR_ATTR_TYPE] = mlirTypeAttrGet(draft.results[0]->mlir);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (ir_find_attr_use(IR_GLOBAL, fields[i])->since <= decoder->version) {
            draft.attrs[fields[i]] = decode_attribute(decoder, in, fields[i], &draft);
        }
    }
    decode_build(decoder, in, body, NULL, &draft);
}

// Where every entry has hints, empty ones stand for none.
static MlirAttribute read_entry_hints(struct decoder *decoder, struct cursor *in, uint64_t flags) {
    bool are_required = decoder->version >= SINCE_HINTS_ALWAYS;
    if (!are_required && !(flags & BYTECODE_FUNCTION_HAS_HINTS)) {
        return (MlirAttribute){NULL};
    }
    decode_tag(in, ATTRIBUTE_TAG_HINTS, "optimization hints");
    MlirAttribute hints = decode_attribute(decoder, in, IR_ATTR_HINTS, NULL);
    bool is_empty = hints.ptr && mlirDictionaryAttrGetNumElements(hints) == 0;
    return are_required && is_empty ? (MlirAttribute){NULL} : hints;
}

static void read_entry(struct decoder *decoder, struct cursor *in, MlirBlock body) {
    struct ir_draft draft = {.opcode = IR_ENTRY};
    draft.attrs[IR_ATTR_NAME] = read_symbol(decoder, in);
    struct cursor signature = decode_signature(decoder, in);
    uint64_t flags = cursor_fixed(in, 1);
    if (!(flags & BYTECODE_FUNCTION_IS_ENTRY)) {
        cursor_fail(in, "a function is not an entry");
    }
    decode_entry_locations(decoder, in);
    draft.attrs[IR_ATTR_HINTS] = read_entry_hints(decoder, in, flags);
    if (ir_find_attr_use(IR_ENTRY, IR_ATTR_ARGUMENTS)->since <= decoder->version) {
        draft.attrs[IR_ATTR_ARGUMENTS] = decode_attribute(decoder, in, IR_ATTR_ARGUMENTS, &draft);
    }
    struct cursor ops = cursor_take(in, cursor_varint(in));
    MlirOperation entry = decode_build(decoder, in, body, decode_location(decoder), &draft);
    if (!entry.ptr) {
        return;
    }
    decoder->values.count = 0;
    decode_arguments(decoder, &signature, ir_body(entry, 0), IR_MAX_ARGUMENTS);
    cursor_bounded(&signature, 0, "the number of an entry's results");
    decode_body(decoder, &ops, ir_body(entry, 0));
}

typedef void symbol_reader(struct decoder *decoder, struct cursor *in, MlirBlock body);

static void read_symbols(struct decoder *decoder, struct cursor *in, MlirBlock body,
                         symbol_reader *read_one) {
    uint64_t count = cursor_bounded(in, IR_MAX_OPS, "the number of entries or globals");
    for (uint64_t i = 0; i < count && cursor_ok(in); i++) {
        read_one(decoder, in, body);
    }
    while (cursor_ok(in) && cursor_left(in) && *in->at == BYTECODE_PADDING) {
        cursor_take(in, 1);
    }
    cursor_finish(in, "the last entry or global");
}

static void read_module(struct decoder *decoder, struct cursor *in, struct ir_module *module) {
    struct cursor sections[SECTION_COUNT] = {0};
    find_sections(in, sections);
    if (!cursor_ok(in)) {
        return;
    }
    read_tables(decoder, sections);
    if (sections[SECTION_PRODUCER].source) {
        struct cursor *producer = &sections[SECTION_PRODUCER];
        decode_require(decoder, producer, ir_find_attr_use(IR_MODULE, IR_ATTR_PRODUCER)->since,
                       "producer");
        ir_set_attr(module->op, IR_ATTR_PRODUCER,
                    decode_attribute(decoder, producer, IR_ATTR_PRODUCER, NULL));
    }
    if (sections[SECTION_GLOBALS].source) {
        read_symbols(decoder, &sections[SECTION_GLOBALS], ir_body(module->op, 0), read_global);
    }
    read_symbols(decoder, &sections[SECTION_FUNCTIONS], ir_body(module->op, 0), read_entry);
}

struct ir_module *bytecode_read(struct ir_context *context, const char *path, const void *bytes,
                                size_t size, struct error *error) {
    struct source source = {path, size ? bytes : "", error, false};
    struct cursor in = {&source, source.start, source.start + size};
    struct decoder decoder = {.context = context};
    if (!read_header(&in, &decoder.version)) {
        return NULL;
    }
    struct ir_module *module = ir_module_create(context, path);
    module->version = decoder.version;
    module->is_binary = true;
    read_module(&decoder, &in, module);
    map_free(&decoder.known_types);
    map_free(&decoder.known_records);
    arena_free(&decoder.arena);
    if (source.failed) {
        ir_module_destroy(module);
        return NULL;
    }
    return module;
}
