#include "tests/fuzz/targets.h"

#include "base/die.h"
#include "base/file.h"
#include "bytecode/reader.h"
#include "bytecode/writer.h"
#include "case/generate/npy.h"
#include "case/yaml/document.h"
#include "case/yaml/load.h"
#include "ir/walk.h"
#include "subject/kernel_file.h"
#include "tests/fuzz/condition.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/stand_in.h"
#include "text/generic.h"
#include "text/printer.h"
#include "triton/reader.h"

#include <glob.h>

static void put_file(const struct fuzz_rig *rig, const char *name, const void *bytes, size_t size) {
    struct arena arena = {0};
    struct error error = {0};
    if (!file_write(file_join(&arena, rig->scratch, name), bytes, size, &error)) {
        DIE("%s: %s", error.file, error.message);
    }
    arena_free(&arena);
}

void fuzz_fill_scratch(const struct fuzz_rig *rig) {
    glob_t found;
    REQUIRE(glob(SOURCE_ROOT "/{kernels/*,examples/*,tests/mutators/*}/*.{mlir,tileirbc}",
                 GLOB_BRACE, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct buffer bytes = {0};
        struct error error = {0};
        REQUIRE(file_read(found.gl_pathv[i], IR_MAX_FILE_BYTES, &bytes, &error));
        put_file(rig, file_name(found.gl_pathv[i]), bytes.data, bytes.size);
        buffer_free(&bytes);
    }
    globfree(&found);
}

static enum fuzz_depth refused(const struct error *error) {
    if (error->kind != ERROR_INPUT || !error->file[0] || !error->message[0]) {
        DIE("a refusal lacks its kind, its file or its cause: %s", error->message);
    }
    return FUZZ_REFUSED;
}

static enum fuzz_depth run_case_text(const struct fuzz_rig *rig, const char *text, size_t size,
                                     struct hash seed) {
    struct arena arena = {0};
    struct error error = {0};
    struct case_file *file =
        case_load_text(file_join(&arena, rig->scratch, "fuzzed.yaml"), text, size, &error);
    enum fuzz_depth depth = file ? exercise_case(file, seed, rig->tries_all) : refused(&error);
    case_destroy(file);
    arena_free(&arena);
    return depth;
}

static void require_same(const struct ir_module *module, const struct buffer *bytes,
                         const char *form) {
    struct error error = {0};
    struct ir_module *copy =
        kernel_file_parse(module->context, form, bytes->data, bytes->size, &error);
    if (!copy) {
        DIE("its own %s is refused: %d:%d: %s", form, error.line, error.column, error.message);
    }
    if (!bytecode_has_magic(bytes->data, bytes->size) &&
        !hash_equal(ir_module_hash(copy), ir_module_hash(module))) {
        DIE("its own %s reads back as another module", form);
    }
    ir_module_destroy(copy);
}

static void convert(const struct ir_module *module) {
    struct buffer text = {0};
    struct buffer bytecode = {0};
    struct error error = {0};
    text_print(module, &(struct text_style){.debug_info = true}, &text);
    require_same(module, &text, "text");
    buffer_truncate(&text, 0);
    if (generic_print(module, &text, &error)) {
        require_same(module, &text, "generic form");
    }
    if (bytecode_write(module, &(struct bytecode_style){.debug_info = true}, &bytecode, &error)) {
        require_same(module, &bytecode, "bytecode");
    }
    buffer_free(&text);
    buffer_free(&bytecode);
}

static enum fuzz_depth run_kernel(const struct fuzz_rig *rig, const void *bytes, size_t size) {
    struct ir_context *context = ir_context_create();
    struct error error = {0};
    struct hash seed = hash_bytes(bytes, size);
    struct buffer text = {0};
    buffer_append(&text, bytes, size);
    struct ir_module *module =
        kernel_file_parse(context, "fuzzed", buffer_string(&text), size, &error);
    buffer_truncate(&text, 0);
    enum fuzz_depth depth = module ? FUZZ_READ : refused(&error);
    if (module) {
        convert(module);
    }
    if (module && stand_in_write(module, "fuzzed.kernel", seed, &text)) {
        put_file(rig, "fuzzed.kernel", bytes, size);
        enum fuzz_depth further = run_case_text(rig, text.data, text.size, seed);
        depth = further > depth ? further : depth;
    }
    buffer_free(&text);
    ir_module_destroy(module);
    ir_context_destroy(context);
    return depth;
}

static enum fuzz_depth run_bytecode(const struct fuzz_rig *rig, const void *bytes, size_t size) {
    return bytecode_has_magic(bytes, size) ? run_kernel(rig, bytes, size) : FUZZ_REFUSED;
}

static enum fuzz_depth run_text(const struct fuzz_rig *rig, const void *bytes, size_t size) {
    return bytecode_has_magic(bytes, size) ? FUZZ_REFUSED : run_kernel(rig, bytes, size);
}

static enum fuzz_depth run_generic(const struct fuzz_rig *rig, const void *bytes, size_t size) {
    struct buffer text = {0};
    buffer_append(&text, bytes, size);
    bool is_marked = generic_is_marked(buffer_string(&text), size);
    buffer_free(&text);
    return is_marked ? run_text(rig, bytes, size) : FUZZ_REFUSED;
}

static enum fuzz_depth run_ttir(const struct fuzz_rig *rig, const void *bytes, size_t size) {
    struct buffer text = {0};
    buffer_append(&text, bytes, size);
    bool is_ttir = triton_is_ttir(buffer_string(&text), size);
    buffer_free(&text);
    return is_ttir ? run_text(rig, bytes, size) : FUZZ_REFUSED;
}

// Whether any scalar, taken as a path, could leave the case's folder.
static bool looks_outside(const struct node *node) {
    bool found = node->text && (node->text[0] == '/' || strstr(node->text, ".."));
    for (size_t i = 0; !found && i < node->items.count; i++) {
        found = looks_outside(node->items.items[i]);
    }
    return found;
}

static enum fuzz_depth run_case(const struct fuzz_rig *rig, const void *bytes, size_t size) {
    struct arena arena = {0};
    struct error error = {0};
    const struct node *root = document_parse(&arena, "fuzzed.yaml", bytes, size, &error);
    enum fuzz_depth depth = root ? FUZZ_REFUSED : refused(&error);
    if (root && !looks_outside(root)) {
        depth = run_case_text(rig, bytes, size, hash_bytes(bytes, size));
    }
    arena_free(&arena);
    return depth;
}

static void require_same_array(struct arena *arena, const struct npy_array *array) {
    struct buffer bytes = {0};
    struct error error = {0};
    struct npy_array copy;
    npy_encode(array, &bytes);
    REQUIRE(npy_parse(arena, "copy.npy", bytes.data, bytes.size, &copy, &error));
    REQUIRE(copy.format == array->format && copy.count == array->count);
    REQUIRE(memcmp(copy.shape, array->shape, sizeof copy.shape) == 0);
    REQUIRE(memcmp(copy.elements, array->elements,
                   (size_t)array->count * format_size(array->format)) == 0);
    buffer_free(&bytes);
}

// The array goes on to be the data and the answer of a buffer of some type.
static enum fuzz_depth run_npy(const struct fuzz_rig *rig, const void *bytes, size_t size) {
    struct arena arena = {0};
    struct error error = {0};
    struct npy_array array;
    enum fuzz_depth depth = FUZZ_READ;
    if (npy_parse(&arena, "fuzzed.npy", bytes, size, &array, &error)) {
        require_same_array(&arena, &array);
        struct hash seed = hash_bytes(bytes, size);
        const char *type = format_name((enum format)(seed.high % FORMAT_COUNT));
        const char *kernel =
            arena_format(&arena, "module @m { entry @idle(%%x: tile<ptr<%s>>) { return } }", type);
        const char *text = arena_format(
            &arena,
            "{version: 1, kernel: fuzzed.kernel, grid: [1],\n"
            " args: [{name: x, type: %s, shape: [%d], role: inout}],\n"
            " inputs: [{name: a, data: {x: {npy: fuzzed.npy}}, expect: {x: {npy: fuzzed.npy}}}]}",
            type, (int)array.count);
        put_file(rig, "fuzzed.npy", bytes, size);
        put_file(rig, "fuzzed.kernel", kernel, strlen(kernel));
        enum fuzz_depth further = run_case_text(rig, text, strlen(text), seed);
        depth = further > depth ? further : depth;
    } else {
        depth = refused(&error);
    }
    arena_free(&arena);
    return depth;
}

const struct fuzz_target *fuzz_find_target(const char *name) {
    static const struct fuzz_target targets[] = {
        {"bytecode", run_bytecode},  {"text", run_text}, {"generic", run_generic},
        {"case", run_case},          {"npy", run_npy},   {"ttir", run_ttir},
        {"contract", condition_run},
    };
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(targets[i].name, name) == 0) {
            return &targets[i];
        }
    }
    return NULL;
}
